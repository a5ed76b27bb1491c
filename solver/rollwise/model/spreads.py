"""How the points to come are spread under play for points, worked backwards in numpy.

    spread[state] = sum over the turn's endings of chance * (spread[next state], moved by the gain)

A spread is kept relative to its state's mean, which the table of points knows. So where states are
too many, one can *stand in* for others that are like it: it lends its shape, and no mean is off.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.model.policy import CardPolicy
from rollwise.model.states import Model
from rollwise.model.turn import LANES
from rollwise.rules.lattice import Floats, Ints, lattice

Chances = NDArray[np.float32]

#: A reroll that is carried on changes a spread about as much as a box with a gap of so many points.
_REROLL_WEIGHT = 1.5
#: The upper bonus that is still to be expected is told apart to so many binary digits.
_BONUS_DIGITS = 5
_CARRIED_DIGITS = 5


class Links(NamedTuple):
    """The ways in which play for points ends the turns of some states, state by state."""

    #: For each ending: the indexes of its state and of the next, its gain and its chance.
    source: Ints
    later: Ints
    gain: Ints
    chance: Floats


class MixJob(NamedTuple):
    """Each ending adds a row of `later`, times its chance and from its shift on, to its state's."""

    #: [state]: where its endings start, and at last their count.
    starts: Ints
    row: Ints
    shift: Ints
    chance: Chances
    later: Chances


def links_of(table: PointsTable, states: Ints, reached: Ints) -> Links:
    """`reached` is sorted, and holds all that the states can step to."""
    model, parts = table.model, []
    for first, numbers in model.by_moment(states, model.rerolls(states)):
        for start in range(0, len(numbers), LANES):
            some = numbers[start : start + LANES]
            policy = CardPolicy(table.turn(states[some]))
            chances = policy.option_chances(first, lattice(model.dice).chances[0])
            carried, option, lane = np.nonzero(chances)
            after, gain = model.step(states[some[lane]], option, carried)
            later = np.searchsorted(reached, after)
            parts.append(Links(some[lane], later, gain, chances[carried, option, lane]))
    links = Links._make(map(np.concatenate, zip(*parts, strict=True)))
    order = np.argsort(links.source, kind="stable")
    return Links._make(field[order] for field in links)


def mix(job: MixJob, rows: Chances) -> None:
    """Fill in rows[state, bin], which starts as zeros and has room for the largest shift."""
    room = rows.shape[1] - job.later.shape[1]
    padded = np.pad(job.later, [(0, 0), (room, room)])
    windows, firsts = sliding_window_view(padded, rows.shape[1], axis=1), room - job.shift
    for state, (start, stop) in enumerate(pairwise(job.starts.tolist())):
        rows[state] = job.chance[start:stop] @ windows[job.row[start:stop], firsts[start:stop]]


def likeness(table: PointsTable, states: Ints) -> Ints:
    """A number for each state. The more leading bits two share, the more alike are their spreads.

    Each bit is a trait of the card, and those that can make the widest gap in a score come first.
    """
    model = table.model
    traits = [(float(model.extra.max()), model.is_armed(states))]
    traits += zip(_widest_gaps(model), model.is_open(states).T, strict=True)

    bonus = float(np.ptp(model.bonus))
    if bonus:
        expected = np.abs(table.take(states) - table.take(model.with_bonus_settled(states)))
        traits += _digits(np.minimum(expected / bonus, 0.999), _BONUS_DIGITS, bonus)
    if most := model.most_ever_carried:
        traits += _digits(
            model.carried(states) / (most + 1), _CARRIED_DIGITS, most * _REROLL_WEIGHT
        )

    number = np.zeros(len(states), np.int64)
    for _, bit in sorted(traits, key=lambda trait: -trait[0]):
        number = 2 * number + bit
    return number


@lru_cache(maxsize=16)
def _widest_gaps(model: Model) -> list[float]:
    """For each box: the widest gap between its scores, and a little for their range."""
    scores = [np.unique(model.points[model.box == box]) for box in range(model.boxes)]
    return [np.diff(some).max(initial=0) + np.ptp(some) / 8 for some in scores]


def _digits(fraction: Floats, count: int, weight: float) -> list[tuple[float, Ints]]:
    """The first binary digits of a fraction, each with half the weight of the one before."""
    digits = (fraction * 2**count).astype(np.int64)
    return [(weight / 2**n, (digits >> (count - 1 - n)) & 1) for n in range(count)]
