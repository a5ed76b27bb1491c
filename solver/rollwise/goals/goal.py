"""What every goal has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.cards.card import Card, scorings
from rollwise.cards.moves import Move
from rollwise.model.states import Model
from rollwise.model.turn import CHANCE_TIE, CardTurn, Moment, Turn
from rollwise.rules.lattice import Dice, Floats, Ints
from rollwise.rules.rules import Rules

if TYPE_CHECKING:
    from rollwise.store.cost import Cost
    from rollwise.store.resources import Resources


class Outlook(NamedTuple):
    """A turn under a goal. A move's value is `base` plus what the turn gives for it."""

    turn: Turn
    base: float = 0
    exact: bool = True
    #: For an estimate: the command that would make it exact, if there is one.
    exact_with: str | None = None


class Goal(ABC):
    #: As in the JSON.
    name: ClassVar[str]
    #: Whether values are chances. Moves with equal chances are ranked by their expected points.
    is_chance: ClassVar[bool] = True
    #: A goal that ends with this turn needs no card, and so no state and no table.
    needs_card: ClassVar[bool] = True

    @property
    @abstractmethod
    def aim(self) -> str:
        """What the player plays for, in words such as "to win". Empty for points."""

    @abstractmethod
    def outlook(self, card: Card, state: int, progress: Progress | None) -> Outlook:
        """The card's turn. `state` is the card's, with the rerolls that are in hand."""

    def stops(
        self, card: Card, roll: Dice, now: Moment, turn: Turn
    ) -> tuple[Sequence[Move], Floats]:
        """The moves that end the turn with this roll, and what the turn gives for them."""
        assert isinstance(turn, CardTurn)
        scores = scorings(card, roll, now.rerolls)
        return list(scores.values()), turn.worth(now.rerolls).take(list(scores))

    def standing(self, card: Card) -> str:
        """Where a move that leads to this card leaves the player, as in "12 short". Or empty."""
        return ""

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
            raise InputError("`up_to=` is the highest target: it goes with `goal=` target alone.")
        return cls()

    @abstractmethod
    def cost(self, rules: Rules, resources: Resources) -> Cost: ...

    @abstractmethod
    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None: ...

    @abstractmethod
    def result(self, value: float | None) -> str:
        """What a finished solve with this value says, in words."""

    def is_served_by(self, meta: Mapping[str, Any]) -> bool:
        """Whether a stored table with this metadata reaches far enough."""
        return True


class Steps(NamedTuple):
    """[legal option]: its number, the state that it leads to, and its gain.

    Where rerolls are saved, `after` is [rerolls in hand, legal option].
    """

    option: Ints
    after: Ints
    gain: Ints


def turn_of_steps(
    model: Model, state: int, value: Callable[[Steps], Floats], tie: float = CHANCE_TIE
) -> CardTurn:
    """The state's turn, from a value for each step. It keeps no hold on where they came from."""
    legal = model.legal(state)
    saved = np.arange(model.rerolls(state) + 1)[:, None] if model.saves else 0
    worth = np.full((np.size(saved), len(model.box)), -np.inf)
    worth[:, legal] = value(Steps(legal, *model.step(state, legal, saved)))
    return CardTurn(model, worth.__getitem__, tie)


def total_of(card: Card, whose: str) -> int:
    if card.total is None:
        raise InputError(f"This goal depends on the score so far: add total=N to {whose} card.")
    return card.total
