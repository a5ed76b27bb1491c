"""What every goal has."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, Sentence, Worded, say
from rollwise.cards.card import Card, card_at, scorings
from rollwise.cards.moves import Announce, Move
from rollwise.model.budget import Moment
from rollwise.model.turn import CardTurn, Turn
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules

if TYPE_CHECKING:
    from rollwise.store.cost import Cost
    from rollwise.store.resources import Resources


class Margin(NamedTuple):
    """The error that 19 in 20 estimates of a chance stay within. It is widest at even chances."""

    at_evens: float
    least: float
    #: What the estimate stands on: "points", "endgame" or "bells".
    basis: str = "points"

    def at(self, chance: float) -> float:
        evenness = 2 * math.sqrt(max(chance * (1 - chance), 0))
        return max(self.at_evens * evenness, self.least)


class Outlook(NamedTuple):
    """A turn under a goal. A move's value is `base` plus what the turn gives for it."""

    turn: Turn
    base: float = 0
    exact: bool = True
    #: For an estimate: the command that would make it exact, if there is one.
    exact_with: str | None = None
    #: For an estimated chance.
    margin: Margin | None = None


class Solved(NamedTuple):
    """A stored table. `seconds` is the solve, without compiling or writing the table."""

    game: str
    goal: str
    #: Of the empty card: its expected score, or the first player's chance. None for targets.
    value: float | None
    states: int
    seconds: float
    path: str
    #: False if the table was there already.
    built: bool
    #: False for a learned table. `value` is then what its play averaged over fresh games,
    exact: bool = True
    #: and 19 such averages in 20 are within this of the truth.
    margin: float = 0.0
    #: The games that this call learned from.
    games: int = 0

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


class Goal(ABC):
    #: As in the JSON.
    name: ClassVar[str]
    #: Whether values are chances.
    is_chance: ClassVar[bool] = True
    #: A goal that only looks at the dice needs no card, and so no table.
    needs_card: ClassVar[bool] = True

    @property
    @abstractmethod
    def aim(self) -> Sentence | None:
        """What the player plays for, such as "to win". None for points."""

    @abstractmethod
    def outlook(self, card: Card, progress: Progress | None) -> Outlook:
        """The card's turn."""

    def stops(
        self, card: Card, roll: Dice, now: Moment, turn: Turn
    ) -> tuple[list[Move], list[float]]:
        """The moves with this roll that are not keeps, and what the turn gives for them."""
        assert isinstance(turn, CardTurn)
        scores = scorings(card, roll, now)
        moves: list[Move] = list(scores.values())
        values: list[float] = list(map(turn.worth(now).item, scores))
        for box, by_roll in turn.announcing(now).items():
            moves.append(Announce(card.game.boxes[box].id))
            values.append(by_roll.item(turn.keeps.roll_number(roll)))
        return moves, values

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.aim)

    def __repr__(self) -> str:
        return f"<Goal {self.name}>"


class TableGoal(Goal):
    """A goal with a table that `solve` builds."""

    @classmethod
    def for_table(cls, up_to: int | None) -> Self:
        if up_to is not None:
            raise InputError(
                say("Only a table for targets has a highest target."),
                code="up-to-without-target",
                fix=say(
                    "{up_to} goes with {goal} target alone.",
                    up_to=Argument("up_to"),
                    goal=Argument("goal"),
                ),
            )
        return cls()

    @abstractmethod
    def cost(self, rules: Rules, resources: Resources) -> Cost: ...

    @abstractmethod
    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None: ...

    @abstractmethod
    def result(self, value: float | None) -> Sentence:
        """What a finished solve with this value says."""

    def is_served_by(self, meta: Mapping[str, Any]) -> bool:
        """Whether a stored table with this metadata reaches far enough."""
        return True


def outlook_on(goal: Goal, card: Card, now: Moment, progress: Progress | None = None) -> Outlook:
    """The card's turn under the goal, ready to be asked about this moment."""
    return goal.outlook(card_at(card, now), progress)


def aim_in_words(goal: Goal) -> str:
    """Such as "to reach 250". Empty for points."""
    return Worded(goal.aim) if goal.aim else ""


def total_of(card: Card, is_own: bool = True) -> int:
    if card.total is not None:
        return card.total
    cause = say("This goal depends on the score so far.")
    if is_own:
        raise InputError(cause, code="needs-total", fix=say("Add total=N to your card."))
    fix = say("Add total=N to each opponent's card.")
    raise InputError(cause, code="needs-opponents-total", fix=fix)
