"""Where the values of a game with columns come from: a small exact solve, or a learned table."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from rollwise.base.errors import TableNeededError
from rollwise.base.sentences import say
from rollwise.cards.card import Card
from rollwise.cards.columns import announced_box, column_state
from rollwise.model.columns.cards import ColumnSteps, column_model
from rollwise.model.columns.exact import ExactValues, exact_values
from rollwise.model.columns.net import LearnedValues
from rollwise.model.columns.turn import ColumnTurn
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.cache import cache
from rollwise.store.learned import GOAL, find_learned
from rollwise_tables import DamagedTableError

#: Exact solves that are remembered for a game: one for each player.
_MOST_SOLVES = 10


class ToCome(Protocol):
    """The points that play for points still brings, on cards[card, column, 3]."""

    @property
    def exact(self) -> bool: ...

    def means(self, cards: Ints) -> Floats: ...

    def spreads(self, cards: Ints) -> Floats:
        """The standard deviations."""


class ColumnValues(NamedTuple):
    """What each ending of a turn is worth, on a card with columns."""

    card: Card
    #: [ending]: what it is worth to end the turn so, or -inf if its box is not legal.
    worth: Floats
    exact: bool

    def turn(self, tie: float) -> ColumnTurn:
        model, state = column_model(self.card.game), column_state(self.card)
        return ColumnTurn(model, state, self.worth, tie, announced_box(self.card))


def values_of_endings(
    card: Card, value: Callable[[ColumnSteps], Floats], exact: bool
) -> ColumnValues:
    model = column_model(card.game)
    steps = model.steps(column_state(card))
    worth = np.full(model.no_ending + 1, -np.inf)
    worth[steps.ending] = value(steps)
    return ColumnValues(card, worth, exact)


def column_points(card: Card) -> ColumnValues:
    """Each ending's gain, plus the points that are to come after it."""
    later = to_come(card)
    return values_of_endings(card, lambda steps: steps.gain + later.means(steps.after), later.exact)


def to_come(card: Card) -> ToCome:
    """For the card and all that can follow it. It is exact if they are few enough."""
    rules, state = card.game, column_state(card)
    key = ("exact", rules)
    known: list[ExactValues] = cache.get(key) or []
    for values in known:
        if values.holds(state):
            return values
    solved = exact_values(column_model(rules), state)
    if solved is None:
        return learned_values(rules)
    cache.put(key, [solved, *known][:_MOST_SOLVES])
    return solved


def learned_values(rules: Rules) -> LearnedValues:
    def find() -> LearnedValues:
        try:
            values = find_learned(rules)
        except DamagedTableError as error:
            raise files.too_costly_to_rebuild(rules, GOAL, error) from None
        if values is None:
            cause = say(
                "{game} needs a learned table for so early a card. Learning takes a few minutes.",
                game=rules.name,
            )
            raise TableNeededError(cause).fixed_by(files.to_solve(rules))
        return values

    return cache.kept(("learned", files.folder(), rules), find)
