"""What can go wrong. Every message names the cause and, where there is one, the fix.

A message names an argument in backticks, as `rolls_left=`. A front end puts its own flag or
control in that place.
"""

from collections.abc import Iterator
from contextlib import contextmanager


class RollwiseError(Exception):
    """The base of every error that Rollwise raises on purpose."""


class InputError(RollwiseError, ValueError):
    """Dice, a card, a rule file or a record that cannot be right."""


class TableError(RollwiseError):
    """A table cannot be written, or is damaged and too costly to rebuild unasked."""


class TooLargeError(RollwiseError):
    """The work cannot fit in this machine's memory or on its disk."""


class TableNeededError(RollwiseError):
    """The answer needs a slow solve: `solve(game, goal, up_to=up_to)`."""

    def __init__(self, message: str, goal: str = "points", up_to: int | None = None) -> None:
        super().__init__(message)
        self.goal = goal
        self.up_to = up_to


class RollwiseWarning(UserWarning):
    """The answer is right, but something on the way deserves a look."""


@contextmanager
def prefixed(prefix: str) -> Iterator[None]:
    """Start the message of any bad input in the block with where it was found."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{prefix}{error}") from None
