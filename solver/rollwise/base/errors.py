"""What can go wrong. An error is data, which each front end words for its own reader.

    raise InputError(
        say("{box} is already filled.", box=name),
        code="box-filled",
        fix=say("Choose an open box."),
    )

The cause is true for every reader. Only the fix names an `Argument`, a `Command` or a `Solve`, so
a front end that has none of them can leave the fix out, or give its own for that code.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Self

from rollwise.base.sentences import LIBRARY, Sentence, Solve, Voice, paragraph, say, verbatim


class Problem(Exception):
    """What errors and warnings share: a code, a cause, a place and a fix."""

    #: A short name for the kind of problem, which stays the same in later releases.
    code = "error"

    def __init__(
        self, cause: Sentence | str = "", *, code: str | None = None, fix: Sentence | None = None
    ) -> None:
        self.cause = cause if isinstance(cause, Sentence) else verbatim(cause)
        self.code = code or self.code
        self.fix = fix
        #: Where it was found, from the outside in: a file, a line of it, a player's card.
        self.place: tuple[Sentence, ...] = ()
        super().__init__(str(self))

    @property
    def values(self) -> dict[str, Any]:
        """The values of the place, the cause and the fix, by name."""
        sentences = [*self.place, self.cause, self.fix]
        return {name: value for each in sentences if each for name, value in each.parts}

    @property
    def placed_cause(self) -> Sentence:
        """The cause, after the places where it was found."""
        found = self.cause
        for place in reversed(self.place):
            found = say("{place}: {problem}", place=place, problem=found)
        return found

    def worded(self, voice: Voice, with_fix: bool = True) -> str:
        fix = f" {voice.words(self.fix)}" if self.fix and with_fix else ""
        return voice.words(self.placed_cause) + fix

    def put_within(self, place: Sentence) -> None:
        """Add a place round those that it has, as a file is round its line."""
        self.place = (place, *self.place)
        self.args = (str(self),)

    def __str__(self) -> str:
        return self.worded(LIBRARY)


class RollwiseError(Problem):
    """The base of every error that Rollwise raises on purpose."""

    #: The solve that would mend it, if one would.
    solve: Solve | None = None

    def fixed_by(self, solve: Solve) -> Self:
        self.solve, self.fix = solve, say("To build it, run: {solve}", solve=solve)
        return self

    def as_warning(self, meanwhile: Sentence) -> "RollwiseWarning":
        """For an error that the work goes on in spite of. `meanwhile` says how."""
        advice = paragraph([self.fix, meanwhile]) if self.fix else meanwhile
        return RollwiseWarning(self.placed_cause, code=self.code, fix=advice)


class InputError(RollwiseError, ValueError):
    """Dice, a card, a rule file or a record that cannot be right."""

    code = "bad-input"


class TableError(RollwiseError):
    """A table cannot be written, or is damaged and too costly to rebuild unasked."""

    code = "bad-table"


class TooLargeError(RollwiseError):
    """The work cannot fit in this machine's memory or on its disk."""

    code = "too-large"


class TableNeededError(RollwiseError):
    """The answer needs a slow solve: `solve(game, goal, up_to=up_to)`."""

    code = "table-needed"

    def __init__(
        self, message: Sentence | str, goal: str = "points", up_to: int | None = None
    ) -> None:
        super().__init__(message)
        self.goal = goal
        self.up_to = up_to


class RollwiseWarning(Problem, UserWarning):
    """The answer is right, but something on the way deserves a look."""

    code = "warning"


@contextmanager
def at(place: Sentence) -> Iterator[None]:
    """Give any bad input in the block this place."""
    try:
        yield
    except InputError as error:
        error.put_within(place)
        raise


def on_line(number: int) -> AbstractContextManager[None]:
    return at(say("line {line}", line=number))
