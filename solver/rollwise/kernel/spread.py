"""How scores spread under play for points: one card's exactly, or many cards' in bins."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.kernel.compiler import kernel
from rollwise.kernel.flow import option_chances
from rollwise.kernel.race import find
from rollwise.kernel.states import States, ceilings, states, step, unpack
from rollwise.kernel.threads import Team
from rollwise.kernel.vectors import LANES, load, splat, store, vectors
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules

#: States whose option chances are held at once: about 15 MB.
_BLOCK = 8192


class Crowd(NamedTuple):
    """The chance of being in each state with each gain so far: mass[starts[n] + gain]."""

    state: Ints
    starts: Ints
    mass: Floats


def _blocks(rules: Rules, table: Floats, state: Ints, team: Team) -> Iterator[tuple[slice, Floats]]:
    for start in range(0, len(state), _BLOCK):
        part = slice(start, start + _BLOCK)
        yield part, option_chances(rules, table, state[part], team)


def distribution(
    rules: Rules, table: Floats, turns: list[Ints], team: Team
) -> tuple[Floats, Floats, float]:
    """The chance of each gain, of each option and of the upper bonus, from turns[0][0] on."""
    s = states(rules)
    crowd = Crowd(turns[0], np.arange(2), np.ones(1))
    # The last place counts the upper bonus.
    taken = np.zeros(len(s.box) + 1)
    for state in turns[1:]:
        starts = np.concatenate([[0], np.cumsum(_most_gained(s, turns[0], state) + 1)])
        later = Crowd(state, starts, np.zeros(starts[-1]))
        reached = np.flatnonzero(np.add.reduceat(crowd.mass, crowd.starts[:-1]))
        for part, chances in _blocks(rules, table, crowd.state[reached], team):
            team.call(_pass_on, s, crowd, reached[part], chances, later, taken)
        crowd = later
    gains = np.concatenate([np.arange(size) for size in np.diff(crowd.starts)])
    return np.bincount(gains, crowd.mass).astype(np.float64), taken[:-1], float(taken[-1])


def _most_gained(s: States, first: Ints, state: Ints) -> Ints:
    """Only a card that is armed now can have earned extra bonuses on the way."""
    plain = s._replace(extra=0 * s.extra)
    armed, unarmed = (ceilings(some, first) - ceilings(some, state) for some in (s, plain))
    return np.where(unpack(s, state)[0] >> s.boxes, armed, unarmed)


def histograms(
    rules: Rules, table: Floats, turns: list[Ints], bins: int, size: int, team: Team
) -> Iterator[tuple[Ints, NDArray[np.float32]]]:
    """Each turn's states, last turn first, with their chances to gain 0, size, 2 * size and so on.

    A gain between two of those is split between them, which keeps the mean. Chances beyond the
    last bin are left out. `bins` is a multiple of LANES.
    """
    s = states(rules)
    # Each row begins with a vector of zeros, which a shifted load may run into.
    later = np.zeros((len(turns[-1]), LANES + bins), np.float32)
    later[:, LANES] = 1
    yield turns[-1], later[:, LANES:]
    for after, state in pairwise(reversed(turns)):
        rows = np.zeros((len(state), LANES + bins), np.float32)
        for part, chances in _blocks(rules, table, state, team):
            job = partial(_pull_back, s, state[part], chances, after, later, size, rows[part])
            team.run(partial(_with_sum, job, bins), len(chances), 0)
        later = rows
        yield state, rows[:, LANES:]


def _with_sum(job: Callable[[Floats, int, int], None], bins: int, start: int, stop: int) -> None:
    job(vectors(bins // LANES), start, stop)


@kernel
def _pass_on(
    s: States, crowd: Crowd, members: Ints, chances: Floats, later: Crowd, taken: Floats
) -> None:
    for n in range(len(members)):
        origin, end = crowd.starts[members[n]], crowd.starts[members[n] + 1]
        first = origin
        while crowd.mass[first] == 0:
            first += 1
        while crowd.mass[end - 1] == 0:
            end -= 1
        mass = 0.0
        for place in range(first, end):
            mass += crowd.mass[place]
        bits, need = unpack(s, crowd.state[members[n]])
        for option in range(len(s.box)):
            chance = chances[n, option]
            if chance > 0:
                after, gain = step(s, bits, need, option)
                taken[option] += mass * chance
                if 0 < need <= s.upper[option]:
                    taken[-1] += mass * chance
                goal = later.starts[find(later.state, after)] + first - origin + gain
                for i in range(end - first):
                    later.mass[np.uint64(goal + i)] += chance * crowd.mass[np.uint64(first + i)]


@kernel
def _pull_back(
    s: States,
    state: Ints,
    chances: Floats,
    later_state: Ints,
    later: NDArray[np.float32],
    size: int,
    rows: NDArray[np.float32],
    total: Floats,
    start: int,
    stop: int,
) -> None:
    for n in range(start, stop):
        bits, need = unpack(s, state[n])
        last, first = -1, 0
        for option in range(len(s.box)):
            if chances[n, option] > 0:
                after, gain = step(s, bits, need, option)
                if after != last:
                    last, first = after, find(later_state, after) * later.shape[1] + LANES
                shift = int(gain / size)
                over = chances[n, option] * (gain / size - shift)
                near, far = splat(chances[n, option] - over), splat(over)
                for i in range(shift // LANES * LANES, len(total), LANES):
                    place = first + i - shift
                    both = near * load(later, place) + far * load(later, place - 1)
                    store(total, i, load(total, i) + both)
        for i in range(len(total)):
            rows[n, LANES + i], total[i] = total[i], 0
