"""The one rule for ties.

Moves whose values are within the goal's tolerance of the best are equally good. If there is a
second payoff, such as the expected points of a player who plays to win, it decides among them.
Of those still equal, stopping comes first, and in the first box of the card. Then comes the keep
with the most dice, and then the highest: the lattice numbers its keeps in that order.

Each function here applies the rule to one shape of data. Kernels cannot call them, so
`native.positions` and `native.endings` each have a twin.
"""

from __future__ import annotations

from functools import cache
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.rules.lattice import Dice, Floats, Ints, Lattice, keeps_of, lattice

#: Values closer than these differ only by rounding.
POINTS_TIE = 1e-9
CHANCE_TIE = 1e-12

KeepNumbers = NDArray[np.int16]


@cache
def keeps_in_order(roll: Dice) -> Ints:
    """The numbers of a sorted roll's keeps, the preferred first. The whole roll leads: it stops."""
    index = lattice(len(roll)).index
    return np.array(sorted((index[keep] for keep in (roll, *keeps_of(roll))), reverse=True))


def first_good(values: list[float], tie: float) -> int:
    """The best of a few moves, which are given with the preferred first."""
    enough, place = max(values) - tie, 0
    while values[place] < enough:
        place += 1
    return place


def first_good_in_lanes(values: Floats, tie: float, points: Floats | None = None) -> Ints:
    """The same for values[move, ...], where `points` decide among equals."""
    is_good = values >= values.max(axis=0) - tie
    if points is not None:
        is_good = _with_most_points(is_good, points)[0]
    chosen: Ints = is_good.argmax(axis=0)
    return chosen


def _with_most_points(is_good: NDArray[np.bool_], points: Floats) -> tuple[Any, Floats]:
    """Which of the good moves along the first axis have the most points, and those points."""
    among_good = np.where(is_good, points, -np.inf)
    most = among_good.max(axis=0)
    return is_good & (among_good >= most - POINTS_TIE), most


def choose_keeps(
    keeps: Lattice, values: Floats, tie: float, points: Floats | None = None
) -> tuple[Floats, KeepNumbers]:
    """[roll]: the highest value of any keep in it, and that keep, from values[keep, ...]."""
    best = values.copy()
    chosen = np.empty(best.shape, np.int16)
    chosen.T[:] = np.arange(len(best), dtype=np.int16)
    points = None if points is None else points.copy()
    for level, parts in keeps.parts:
        within = best.take(parts, axis=0)
        np.maximum.reduce(within, axis=0, out=best[level])
        is_good = within >= best[level] - tie
        if points is not None:
            is_good, points[level] = _with_most_points(is_good, points.take(parts, axis=0))
        good = chosen.take(parts, axis=0)
        good *= is_good
        np.maximum.reduce(good, axis=0, out=chosen[level])
    rolls = keeps.levels[-1]
    return best[rolls], chosen[rolls]


def best_numbers(by_hold: Floats, keeps: Ints, by_box: Floats) -> Ints:
    """[position]: the number of the move with most points. keeps[position, hold] are the keeps."""
    values = np.hstack([by_hold, by_box])
    is_good = values >= values.max(axis=1, keepdims=True) - POINTS_TIE
    box_ranks = keeps.max() + np.arange(by_box.shape[1], 0, -1)
    ranks = np.hstack([keeps, np.broadcast_to(box_ranks, by_box.shape)])
    best: Ints = np.where(is_good, ranks, -1).argmax(axis=1)
    return best


def best_first(
    values: list[float], tie: float, points: list[float] | None = None
) -> tuple[list[int], list[float]]:
    """The moves' indexes from the best down, and their losses. The preferred is given first."""
    order, levels = _levels(values, tie)
    best = values[order[0]]
    if points is not None:
        by_points = _levels(points, POINTS_TIE)[1]
        order.sort(key=lambda n: (-levels[n], -by_points[n], n))
    elif levels != values:
        order = sorted(range(len(values)), key=levels.__getitem__, reverse=True)
    return order, [0.0 if levels[n] == best else best - values[n] for n in order]


def _levels(values: list[float], tie: float) -> tuple[list[int], list[float]]:
    """The indexes from the highest value down, and each value raised to the highest it ties."""
    order = sorted(range(len(values)), key=values.__getitem__, reverse=True)
    levels, level = values.copy(), inf
    for n in order:
        if values[n] < level - tie:
            level = values[n]
        else:
            levels[n] = level
    return order, levels


def points_lost(best: Floats, values: Floats) -> Floats:
    """The loss of moves with these values. A move that ties with the best loses nothing."""
    loss: Floats = best - values
    loss[loss <= POINTS_TIE] = 0
    return loss
