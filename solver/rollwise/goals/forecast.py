"""What play for points will bring from a state, exactly."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rollwise.base.progress import Meter, Progress
from rollwise.model.futures import count_below, states_below
from rollwise.model.states import model_of
from rollwise.model.turn import Moment
from rollwise.native.executors import need_compiler
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules
from rollwise.store.cost import Cost, check_fits, cost_of, work
from rollwise.store.points import points_table

if TYPE_CHECKING:
    from rollwise.native.scores import Forecast

#: A state of a distribution takes about as long as this many states of a solve.
_DISTRIBUTION_WORK = 10


def forecast_work(rules: Rules, state: int) -> float:
    model = model_of(rules)
    return work(model, sum(count_below(model, state)), state)


def forecast_cost(rules: Rules, state: int) -> Cost:
    model = model_of(rules)
    counts, (least, most) = count_below(model, state), model.bounds(state)
    # Two turns are held at once, each with about half of all gains possible so far.
    memory = 8 * max(counts) * int(most - least)
    return cost_of(sum(counts), forecast_work(rules, state) * _DISTRIBUTION_WORK, memory, 0, None)


def forecast(
    rules: Rules, state: int, now: Moment, rolls: Floats, progress: Progress | None = None
) -> Forecast:
    """The exact distribution of the points to come, from the chance of each roll at a moment."""
    cost = forecast_cost(rules, state)
    need_compiler("The distribution of final scores")
    check_fits(cost, f"The distribution from so early a card of {rules.name}")
    from rollwise.native.scores import distribution

    table = points_table(rules, state, progress)
    model, endings = table.model, np.zeros((now.rerolls + 1, len(table.model.box)))
    for rerolls, chances in table.turn(state).option_chances(now, rolls):
        endings[rerolls] = chances
    left, option = (index.astype(np.int64) for index in np.nonzero(endings))
    after, gain = model.step(state, option, left)
    chance, turns = endings[left, option], states_below(model, state)[1:]
    with Meter(progress, "Working out the odds", cost.states) as meter:
        future = distribution(table, turns, (after, gain, chance), None, meter.report)
    np.add.at(future.options, option, chance)
    np.add.at(future.steps, (model.effect[option], model.column(state)), chance)
    return future
