"""What each way to end a turn is worth. A turn needs nothing else."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from rollwise.model.budget import Moment
from rollwise.model.points import PointsTable
from rollwise.model.states import Model
from rollwise.model.ties import CHANCE_TIE
from rollwise.model.turn import CardTurn, TurnRules
from rollwise.rules.lattice import Floats, Ints


class Values(NamedTuple):
    rules: TurnRules
    #: [rerolls carried on, option]: what it is worth to end the turn so, or -inf if not legal.
    worth: Floats
    exact: bool = True
    #: What `Turn.values` gives, if that is worked out already.
    solved: Mapping[Moment, Floats] | None = None

    def turn(self, tie: float) -> CardTurn:
        return CardTurn(self.rules, self.worth.__getitem__, tie, self.solved)


class Steps(NamedTuple):
    """[legal option]: its number, the state that it leads to, and its gain.

    Where rerolls can be carried on, `after` is [rerolls carried on, legal option].
    """

    option: Ints
    after: Ints
    gain: Ints


#: The values of a state, whose turn begins with this moment.
ValuesAt = Callable[[int, Moment], Values]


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


def bind_values(table: PointsTable) -> ValuesAt:
    """For points: each option's gain, plus what the table holds for the next state."""

    def worth(steps: Steps) -> Floats:
        later: Floats = table.take(steps.after)
        return steps.gain + later

    return lambda state, first: values_of_steps(table.model, state, worth)
