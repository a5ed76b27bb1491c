"""How scores spread under play for points: whole distributions forwards, and moments backwards."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from rollwise.kernel.compiler import kernel
from rollwise.kernel.flow import option_chances
from rollwise.kernel.race import find
from rollwise.kernel.states import States, ceilings, states, step, unpack
from rollwise.kernel.threads import Team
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
    top = int(ceilings(s, turns[0])[0])
    crowd = Crowd(turns[0], np.arange(2), np.ones(1))
    # The last place counts the upper bonus.
    taken = np.zeros(len(s.box) + 1)
    for state in turns[1:]:
        starts = np.concatenate([[0], np.cumsum(top - ceilings(s, state) + 1)])
        later = Crowd(state, starts, np.zeros(starts[-1]))
        reached = np.flatnonzero(np.add.reduceat(crowd.mass, crowd.starts[:-1]))
        for part, chances in _blocks(rules, table, crowd.state[reached], team):
            team.call(_pass_on, s, crowd, reached[part], chances, later, taken)
        crowd = later
    return crowd.mass.reshape(-1, top + 1).sum(axis=0), taken[:-1], float(taken[-1])


def fill_moments(
    rules: Rules, table: Floats, moments: Floats, turns: list[Ints], team: Team
) -> None:
    """Set moments[state] to the variance and third central moment of the points to come."""
    for state in reversed(turns[:-1]):
        for part, chances in _blocks(rules, table, state, team):
            job = partial(_moments, states(rules), table, state[part], chances, moments)
            team.run(job, len(chances), 0)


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
def _moments(
    s: States, table: Floats, state: Ints, chances: Floats, moments: Floats, start: int, stop: int
) -> None:
    for n in range(start, stop):
        bits, need = unpack(s, state[n])
        second = third = 0.0
        for option in range(len(s.box)):
            if chances[n, option] > 0:
                after, gain = step(s, bits, need, option)
                luck = gain + table[after] - table[state[n]]
                second += chances[n, option] * (luck * luck + moments[after, 0])
                third += chances[n, option] * (
                    luck * (luck * luck + 3 * moments[after, 0]) + moments[after, 1]
                )
        moments[state[n], 0], moments[state[n], 1] = second, third
