"""What the cards that can follow a card are worth, and whether that is exact.

A turn needs nothing else, so every goal with a card comes down to `Values`. Points ask
`points_values`, which alone knows where such values come from.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rollwise.base.progress import Progress
from rollwise.cards.card import Card, state_of
from rollwise.model.states import Model, model_of
from rollwise.model.ties import CHANCE_TIE
from rollwise.model.turn import CardTurn, TurnRules
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import has_columns
from rollwise.store.points import read_points

if TYPE_CHECKING:
    from rollwise.goals.columns import ColumnValues


class Values(NamedTuple):
    rules: TurnRules
    #: [rerolls carried on, option]: what it is worth to end the turn so, or -inf if not legal.
    worth: Floats
    exact: bool = True

    def turn(self, tie: float) -> CardTurn:
        return CardTurn(self.rules, self.worth.__getitem__, tie)


class Steps(NamedTuple):
    """[legal option]: its number, the state that it leads to, and its gain.

    Where rerolls can be carried on, `after` is [rerolls carried on, legal option].
    """

    option: Ints
    after: Ints
    gain: Ints


def values_of_steps(model: Model, state: int, value: Callable[[Steps], Floats]) -> Values:
    """The values of a state that has a number. They keep no hold on the table behind them."""
    legal, most = model.legal(state), model.most_carried(state)
    carried = np.arange(most + 1)[:, None] if model.budget.carries else 0
    worth = np.empty((most + 1, len(model.box)))
    worth.fill(-np.inf)
    worth[:, legal] = value(Steps(legal, *model.step(state, legal, carried)))
    return Values(model, worth)


def turn_of_steps(model: Model, state: int, chance: Callable[[Steps], Floats]) -> CardTurn:
    """The state's turn, from a chance for each step."""
    return values_of_steps(model, state, chance).turn(CHANCE_TIE)


def has_exact_values(card: Card) -> bool:
    """Whether the points to come are exact for the card, and so for all that can follow it."""
    if not has_columns(card.game):
        return True
    from rollwise.goals.columns import to_come

    return to_come(card).exact


def points_values(card: Card, progress: Progress | None = None) -> Values | ColumnValues:
    """Each option's gain, plus the points that best play can expect after it."""
    if has_columns(card.game):
        # Only here, so that other games start without it.
        from rollwise.goals.columns import column_points

        return column_points(card)
    rules, state = card.game, state_of(card)

    def value(steps: Steps) -> Floats:
        later: Floats = read_points(rules, state, lambda table: table.take(steps.after), progress)
        return steps.gain + later

    return values_of_steps(model_of(rules), state, value)
