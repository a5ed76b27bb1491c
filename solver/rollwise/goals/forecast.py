"""What play for points will bring from a state, exactly."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.goals.cost import Cost, check_fits, cost_of
from rollwise.goals.points import whole_table
from rollwise.kernel.states import (
    ceilings,
    columns_below,
    rows_below,
    states,
    states_below,
    unpack,
)
from rollwise.kernel.threads import Team
from rollwise.progress import Progress
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules

#: A state of a distribution takes about as long as this many states of a solve.
_DISTRIBUTION_WORK = 10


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
