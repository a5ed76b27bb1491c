"""What can go wrong. Every message names the cause and, where there is one, the fix.

A message names an argument in backticks, as `rolls_left=`. A front end puts its own flag or
control in that place.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self


class Solve(NamedTuple):
    """A solve that would help. Its text is the library's call."""

    game: str
    goal: str = "points"
    up_to: int | None = None
    force: bool = False

    def __str__(self) -> str:
        return f"rollwise.solve({', '.join(f'{name}={value!r}' for name, value in self._given())})"

    @property
    def command(self) -> str:
        words = ["rollwise", "solve"]
        for name, value in self._given():
            words += ["--" + name.replace("_", "-")] + ([] if value is True else [str(value)])
        return command_line(words)

    def _given(self) -> list[tuple[str, object]]:
        pairs = self._asdict().items()
        return [(name, value) for name, value in pairs if value != self._field_defaults.get(name)]


class RollwiseError(Exception):
    """The base of every error that Rollwise raises on purpose."""

    #: The solve that would mend it, if one would. `args[0]` is the message without that advice.
    solve: Solve | None = None

    def fixed_by(self, solve: Solve) -> Self:
        self.solve = solve
        return self

    def __str__(self) -> str:
        return super().__str__() + (f" To build it, call {self.solve}." if self.solve else "")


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


def command_line(words: list[str]) -> str:
    """A command as this system's shell reads it."""
    if sys.platform == "win32":
        # Only double quotes hide a space or an & from cmd, and no path there can hold one.
        return " ".join(w if re.fullmatch(r"[\w.:/\\+=~-]+", w) else f'"{w}"' for w in words)
    import shlex

    return shlex.join(words)
