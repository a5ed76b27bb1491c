"""The exact values of a card with columns, and of all the cards that can follow it.

Each column's futures are listed by themselves. A later card is one future of each column, so the
values are a grid with an axis for each column.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from rollwise.model.columns.cards import BITS, DIFFERENCE, UPPER, ColumnModel
from rollwise.model.columns.turn import ColumnTurn
from rollwise.model.ties import POINTS_TIE
from rollwise.model.turn import LANES
from rollwise.rules.lattice import Floats, Ints, lattice

#: Numpy does about this much work in a second: see `_work_per_card`.
SMALL = 24_000_000
#: So little liking for risk changes only the choice between moves that are as good as tied.
_NUDGE = 1e-9


class _Futures(NamedTuple):
    """The states that one column can reach, its own included."""

    #: Sorted, with the state for each.
    codes: Ints
    states: Ints


def _code(model: ColumnModel, states: Ints) -> Ints:
    uppers, differences = (np.int64(len(part.after)) for part in model.parts)
    return (states[..., BITS] * uppers + states[..., UPPER]) * differences + states[..., DIFFERENCE]


def _futures(model: ColumnModel, column: int, state: Ints, most: int) -> _Futures | None:
    """All the states that one column can still reach, or None if there are more than `most`."""
    layers = [state[None]]
    while len(layers[-1]):
        if sum(map(len, layers)) > most:
            return None
        which, fill = np.nonzero(model.may_fill(layers[-1][:, BITS], column)[:, model.box])
        after = model.step(layers[-1][which], fill)[0]
        layers.append(after[np.unique(_code(model, after), return_index=True)[1]])
    states = np.concatenate(layers)
    states = states[_code(model, states).argsort()]
    return _Futures(_code(model, states), states)


def _work_per_card(model: ColumnModel, card: Ints) -> int:
    """In keeps of a turn. A later card has about half of this one's announcements."""
    is_open = np.bitwise_count(card[:, BITS] & ~model.armed)
    lanes = 1 + int(is_open[model.announces].sum()) / 2
    sweeps = lanes * len(lattice(model.dice).keeps) * model.rolls
    return int(sweeps) + model.columns * len(model.fill)


def exact_values(model: ColumnModel, card: Ints) -> ExactValues | None:
    """The card's values, which are solved when first read, or None if it has too many futures."""
    most = SMALL // _work_per_card(model, card)
    # However points fall, each set of the boxes that are legal now can be the next to be filled.
    if 2 ** int(model.legal_boxes(card).sum()) > most:
        return None
    found = []
    for column, state in enumerate(card):
        futures = _futures(model, column, state, most)
        if futures is None:
            return None
        found.append(futures)
        most //= len(futures.codes)
    return ExactValues(model, found)


class _Steps(NamedTuple):
    """[future, fill] for one column: how far it moves in the flat grid, and its gain or -inf."""

    jump: Ints
    gain: Floats


class ExactValues:
    """Made by `exact_values`."""

    exact = True

    def __init__(self, model: ColumnModel, futures: list[_Futures]) -> None:
        self.model, self._futures = model, futures
        self._shape = tuple(len(each.codes) for each in futures)
        self.states = prod(self._shape)

    def holds(self, card: Ints) -> bool:
        """If it holds a card, it also holds all that can follow."""
        codes = _code(self.model, card)
        return all(code in each.codes for code, each in zip(codes, self._futures, strict=True))

    def means(self, cards: Ints) -> Floats:
        return np.asarray(self._means[self._places(cards)])

    def spreads(self, cards: Ints) -> Floats:
        return np.asarray(np.sqrt(self._variances[self._places(cards)]))

    def _places(self, cards: Ints) -> Ints:
        codes = _code(self.model, cards)
        along = [each.codes.searchsorted(codes[..., n]) for n, each in enumerate(self._futures)]
        return np.asarray(np.ravel_multi_index(along, self._shape))

    @cached_property
    def _means(self) -> Floats:
        means = np.zeros(self.states)
        for places, cards, after, gain in self._backwards():
            means[places] = self._turn_values(cards, gain + means[after])
        return means

    @cached_property
    def _variances(self) -> Floats:
        """Add a nudge of any payoff to each worth, and the turn gains that nudge of its mean."""
        means, variances = self._means, np.zeros(len(self._means))
        for places, cards, after, gain in self._backwards():
            luck = gain + means[after] - means[places, None, None]
            payoff = np.where(gain > -np.inf, luck**2 + variances[after], 0)
            nudged = self._turn_values(cards, luck + _NUDGE * payoff)
            variances[places] = np.maximum(nudged / _NUDGE, 0)
        return variances

    def _turn_values(self, cards: Ints, worth: Floats) -> Floats:
        """[card]: what its turn is worth, from worth[card, column, fill]."""
        by_ending = np.column_stack([worth.reshape(len(cards), -1), np.full(len(cards), -np.inf)])
        turn = ColumnTurn(self.model, cards, by_ending, POINTS_TIE)
        return np.asarray(turn.value(self.model.first_moment(cards)))

    def _backwards(self) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
        """From the last turn back, some cards at a time.

        Each time: their places, the cards, and by [card, column, fill] the next place and the gain.
        """
        model, steps = self.model, list(map(self._steps, range(self.model.columns)))
        along = np.unravel_index(np.arange(self.states), self._shape)
        cards = np.stack([each.states[along[n]] for n, each in enumerate(self._futures)], axis=1)
        turns_left = model.turns_left(cards)
        for turns in range(1, turns_left.max() + 1):
            layer = np.flatnonzero(turns_left == turns)
            for first in range(0, len(layer), LANES):
                places = layer[first : first + LANES]
                futures = [each[places] for each in along]
                jump = np.stack([each.jump[futures[n]] for n, each in enumerate(steps)], axis=1)
                gain = np.stack([each.gain[futures[n]] for n, each in enumerate(steps)], axis=1)
                gain += model.extra_gains(cards[places])
                yield places, cards[places], places[:, None, None] + jump, gain

    def _steps(self, column: int) -> _Steps:
        model, (codes, states) = self.model, self._futures[column]
        is_legal = model.may_fill(states[:, BITS], column)[:, model.box]
        future, fill = np.nonzero(is_legal)
        after, gain = model.step(states[future], fill)
        steps = _Steps(np.zeros(is_legal.shape, np.intp), np.full(is_legal.shape, -np.inf))
        stride = prod(self._shape[column + 1 :])
        steps.jump[is_legal] = (codes.searchsorted(_code(model, after)) - future) * stride
        steps.gain[is_legal] = gain * model.times[column]
        return steps
