"""Moves with their values, and the one order in which they are ranked."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from rollwise.cards.moves import Keep, Move
from rollwise.rules.lattice import Dice, Floats, Ints, keeps_of, lattice

#: Values closer than these differ only by rounding.
POINTS_TIE = 1e-9
CHANCE_TIE = 1e-12


class Ranked(NamedTuple):
    """A move, its value under the goal, and its loss: the best move's value minus this one's."""

    move: Move
    value: float
    loss: float
    #: For a target or a duel: the expected final score, if play for points follows this move.
    expected: float | None = None
    #: For classic poker dice: the chances to win alone, to split the pot, and to lose.
    win: float | None = None
    tie: float | None = None
    lose: float | None = None

    def to_json(self) -> dict[str, Any]:
        data = self.move.to_json()
        data["value"], data["loss"] = self.value, self.loss
        if self.expected is not None:
            data["expected"] = self.expected
        if self.win is not None:
            data.update(win=self.win, tie=self.tie, lose=self.lose)
        return data


@cache
def keep_moves(roll: Dice) -> tuple[list[Move], Ints]:
    """The keeps of a sorted roll, and their numbers. Of equal keeps the largest goes first."""
    index = lattice(len(roll)).index
    numbers = sorted((index[keep] for keep in keeps_of(roll)), reverse=True)
    return [_keep(lattice(len(roll)).keeps[number]) for number in numbers], np.array(numbers)


_keep = cache(Keep)


def places(values: Floats, tie: float) -> Ints:
    """Each value's place from the top, from 0. Values that are tied share a place."""
    order = (-values).argsort()
    ordered = values[order]
    place = np.zeros(len(values), np.int64)
    place[order[1:]] = (ordered[:-1] - ordered[1:] > tie).cumsum()
    return place


def ranked(
    moves: Sequence[Move], values: Floats, tie: float, expected: Floats | None = None
) -> tuple[Ranked, ...]:
    """Best first. Equal moves go by expected points, and then stay in the order given."""
    place = places(values, tie)
    key = place if expected is None else place * len(moves) + places(expected, POINTS_TIE)
    order = key.argsort(kind="stable")
    worth, behind = values.tolist(), place.tolist()
    best, points = max(worth), [None] * len(moves) if expected is None else expected.tolist()
    rows = [
        (moves[n], worth[n], best - worth[n] if behind[n] else 0.0, points[n], None, None, None)
        for n in order.tolist()
    ]
    # Ranked's own constructor is a Python function, and far slower.
    return tuple(map(tuple.__new__, repeat(Ranked), rows))
