"""What play for points will bring from a state: exactly, or as a curve fitted to its moments."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rollwise.goals.cost import Cost, check_fits, cost_of, work
from rollwise.goals.points import count_states, whole_table
from rollwise.kernel.states import (
    by_turn,
    ceilings,
    columns_below,
    pack,
    rows_below,
    states,
    states_below,
    unpack,
)
from rollwise.kernel.threads import Progress, Team
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules

#: A state of a distribution takes about as long as this many states of a solve.
_DISTRIBUTION_WORK = 10
#: The most states whose moments an estimate waits for: about a second.
_MOST_MOMENTS = 1_000_000
#: A card with more open boxes than this has a smooth enough future for a fitted curve.
_LUMPY = 3


class Forecast(NamedTuple):
    #: The chance of each gain, from 0.
    gains: Floats
    #: How often each option is taken.
    options: Floats
    upper_bonus: float


def forecast_cost(rules: Rules, state: int) -> Cost:
    s = states(rules)
    rows, columns = rows_below(s, int(unpack(s, state)[0])), columns_below(s, state)
    counts = np.convolve([len(some) for some in rows], [len(some) for some in columns])
    # Two turns are held at once, each with about half of all gains possible so far.
    memory = 8 * counts.max() * ceilings(s, np.array([state]))[0]
    cost = cost_of(rules, counts.sum(), memory, 0, None)
    return cost._replace(seconds=cost.seconds * _DISTRIBUTION_WORK)


def forecast(rules: Rules, state: int, progress: Progress | None = None) -> Forecast:
    """The exact distribution of the points to come."""
    cost = forecast_cost(rules, state)
    check_fits(cost, f"The distribution from so early a card of {rules.name}")
    table = whole_table(rules, state, progress)
    with Team(None, progress, "Working out the odds", cost.states) as team:
        from rollwise.kernel.spread import distribution

        return Forecast(*distribution(rules, table, states_below(states(rules), state), team))


def rough_gains(rules: Rules, state: int, after: Ints, progress: Progress | None) -> list[Floats]:
    """For states that follow `state`, the chance of each gain: exact only late in the game."""
    s = states(rules)
    boxes = (1 << s.boxes) - 1
    is_open = (int(unpack(s, after[0])[0]) & boxes).bit_count()
    if is_open <= _LUMPY:
        return [_exact_gains(rules, int(one)) for one in after]
    table = whole_table(rules, state, progress)
    moments = _moments(rules, state, after, table, progress)
    rows = zip(table[after], *moments.T, ceilings(s, after), strict=True)
    return [_fitted(*row) for row in rows]


@lru_cache(maxsize=4096)
def _exact_gains(rules: Rules, state: int) -> Floats:
    return forecast(rules, state).gains


@lru_cache(maxsize=4)
def _known_moments(rules: Rules) -> tuple[Floats, Floats]:
    """Moments by state, and a mark on each row that has them. They outlive a turn."""
    s = states(rules)
    return np.zeros((s.height * s.width, 2)), np.zeros(s.height)


def _moments(
    rules: Rules, state: int, after: Ints, table: Floats, progress: Progress | None
) -> Floats:
    s = states(rules)
    bits, need = map(int, unpack(s, state))
    # A card too large to wait for borrows the moments of one with fewer lower boxes, scaled up.
    lower = [1 << box for box in range(s.uppers, s.boxes) if bits >> box & 1]
    dropped, spare = 0, lower[::2] + lower[1::2]
    while spare and work(rules, count_states(rules, pack(s, bits ^ dropped, need))) > _MOST_MOMENTS:
        dropped |= spare.pop(0)
    moments, has_row = _known_moments(rules)
    rows = [some[has_row[some] == 0] for some in rows_below(s, bits ^ dropped)]
    if count := sum(map(len, rows)) * s.width:
        with Team(None, progress, "Estimating", count) as team:
            from rollwise.kernel.spread import fill_moments

            columns = np.split(np.arange(s.width), s.levels[1:-1])
            fill_moments(rules, table, moments, by_turn(s, rows, columns), team)
        has_row[np.concatenate(rows)] = 1
    after_bits, after_need = unpack(s, after)
    smaller = pack(s, after_bits & ~dropped, after_need)
    scaled: Floats = moments[smaller] * (table[after] / np.maximum(table[smaller], 1e-9))[:, None]
    return scaled


def _fitted(mean: float, variance: float, third: float, ceiling: int) -> Floats:
    """A shifted gamma with these moments, by the Wilson-Hilferty cube root, in whole points."""
    sd = math.sqrt(max(variance, 1e-6))
    skew = math.copysign(min(max(abs(third) / sd**3, 1e-6), 2.0), third)
    edges = (np.arange(ceiling) + 0.5 - mean) / sd
    normal = 6 / skew * (np.cbrt(1 + skew * edges / 2) - 1) + skew / 6
    below = [math.erfc(-z / math.sqrt(2)) / 2 for z in normal.tolist()]
    return np.diff([0.0, *below, 1.0])
