"""A learned value: a small neural net that says what is still to come on a card.

    inputs   for each column: its bits, and what side tables say of each part; then the clock
    first    a hidden layer over the inputs
    second   a hidden layer over the clock and the first
    value    a weighted sum of all three, with weights that follow the clock

The clock is the turns left, as shares of a few fixed moments of the game. All the cards that can
end one turn have the same clock, so it costs a player nothing.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.columns.cards import BITS, UPPER, ColumnModel
from rollwise.model.upper import flags
from rollwise.rules.lattice import Floats, Ints

Singles = NDArray[np.float32]

FIRST_UNITS = 128
SECOND_UNITS = 32


class Inputs(NamedTuple):
    """How a card becomes the net's inputs. It is fixed before learning starts."""

    model: ColumnModel
    #: For each of the model's parts: [state, input].
    side_tables: tuple[Singles, Singles]
    #: [turns left, moment]. A row adds up to 1, but for the full card's, which is 0.
    clock: Singles

    @property
    def bits(self) -> int:
        """In each column."""
        return self.model.boxes + (self.model.armed > 0)

    @property
    def per_column(self) -> int:
        return self.bits + sum(len(table.T) for table in self.side_tables)

    @property
    def size(self) -> int:
        return self.model.columns * self.per_column + len(self.clock.T)

    def of(self, cards: NDArray[Any]) -> Singles:
        """[card, input]"""
        by_column = [flags(cards[..., BITS], self.bits).astype(np.float32)]
        for place, table in enumerate(self.side_tables, UPPER):
            by_column.append(table.take(cards[..., place], axis=0))
        columns = np.concatenate(by_column, axis=-1).reshape(len(cards), -1)
        return np.hstack([columns, self.clock[self.model.turns_left(cards)]])


class Weights(NamedTuple):
    #: [input, unit of the first layer]
    first: Singles
    #: [moment or unit of the first layer, unit of the second]
    second: Singles
    #: [input or unit of either layer, moment]
    last: Singles


class Layers(NamedTuple):
    """[card, ...]: what the net works out. A unit passes on its sum only if that is above 0."""

    #: The inputs and then the units of both layers.
    signals: Singles
    clock: Singles
    first: Singles
    second: Singles
    value: Singles


def layers_of(weights: Weights, inputs: Singles) -> Layers:
    moments = weights.last.shape[1]
    clock = inputs[:, -moments:]
    first = np.maximum(inputs @ weights.first, 0)
    second = np.maximum(clock @ weights.second[:moments] + first @ weights.second[moments:], 0)
    signals = np.hstack([inputs, first, second])
    value = np.einsum("cm,cm->c", signals @ weights.last, clock)
    return Layers(signals, clock, first, second, value)


class Net(NamedTuple):
    inputs: Inputs
    weights: Weights
    #: The points that a value of 1 stands for.
    scale: float
    #: The games that it has learned from.
    games: int = 0

    @property
    def is_whole(self) -> bool:
        """Whether its weights are numbers, and have the shapes that its inputs and layers need."""
        size, moments = self.inputs.size, self.inputs.clock.shape[1]
        shapes = [
            (size, FIRST_UNITS),
            (moments + FIRST_UNITS, SECOND_UNITS),
            (size + FIRST_UNITS + SECOND_UNITS, moments),
        ]
        are_numbers = all(np.isfinite(each).all() for each in self.weights)
        return are_numbers and [each.shape for each in self.weights] == shapes


class Strength(NamedTuple):
    """What play by a net averages, over games that it did not learn from."""

    mean: float
    #: The error that 19 such means in 20 stay within.
    margin: float
    games: int


@dataclass(frozen=True, eq=False)
class LearnedValues:
    """A net with what was measured of it. Its answers are estimates."""

    net: Net
    #: The weights of `variance_traits`.
    variance: Singles
    strength: Strength
    exact = False

    @property
    def model(self) -> ColumnModel:
        return self.net.inputs.model

    def means(self, cards: Ints) -> Floats:
        return np.asarray(self._layers(cards).value.astype(float) * self.net.scale)

    def spreads(self, cards: Ints) -> Floats:
        per_turn = variance_traits(self.model, cards) @ self.variance
        # A straight line through the variances can fall below 0 on cards unlike any in play.
        return np.asarray(np.sqrt(np.maximum(per_turn, 1.0) * self.model.turns_left(cards)))

    def _layers(self, cards: Ints) -> Layers:
        return layers_of(self.net.weights, self.net.inputs.of(cards))


def variance_traits(model: ColumnModel, cards: NDArray[Any]) -> Floats:
    """[card, trait]: what the variance to come is fitted on, for each turn that is left.

    These are only the open boxes and the clock. A fit to the points would be wild on the cards
    that good play avoids, and play to win would then seek those cards out.
    """
    is_open = (cards[..., BITS, None] >> np.arange(model.boxes) & 1).reshape(len(cards), -1)
    turns = model.turns_left(cards)[:, None]
    return np.hstack([is_open / np.maximum(turns, 1), turns / model.turns])
