"""One state's values for points (see `model.values`), with its whole turn solved in one call."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from rollwise.model.budget import Moment
from rollwise.model.points import PointsTable
from rollwise.model.values import Values, ValuesAt
from rollwise.native.kernels import bind
from rollwise.native.routes import parts_of
from rollwise.native.states import States, fill_worth, new_states
from rollwise.native.threads import compile_only
from rollwise.native.turn import add_reroll
from rollwise.native.vectors import numbers, run
from rollwise.rules.lattice import Floats


class _Job(NamedTuple):
    states: States
    #: [rerolls in hand]: each keep's value, and then each option's worth.
    found: Floats


def bind_values(table: PointsTable) -> ValuesAt:
    """For one thread at a time."""
    compile_only(partial(_bound, table))
    return _bound(table)


def _bound(table: PointsTable) -> ValuesAt:
    model, states = table.model, new_states(table, np.zeros(1, np.int64))
    keeps, most_rerolls = states.turn.keeps, states.routes.free.max() + model.most_ever_carried
    room = np.empty((most_rerolls + 1, keeps + len(model.box)))
    solve = bind(_solve_turn, _Job(states, room))

    def values_at(state: int, first: Moment) -> Values:
        solve(state, state + 1)
        found = room[: first.rerolls + 1].copy()
        solved = {now: found[now.rerolls, :keeps] for now in first.onward()}
        return Values(model, found[:, keeps:], True, solved)

    return values_at


def _solve_turn(job: _Job, state: int, _: int) -> None:
    states, turn = job.states, job.states.turn
    states.state[0] = state
    _row, _tally, most_rerolls, most_carried = parts_of(states.routes, state)
    for rerolls in range(most_rerolls + 1):
        if rerolls <= most_carried:
            fill_worth(states, 0, 1, rerolls)
        run(turn.settle_first_roll if rerolls == most_rerolls else turn.settle, turn.values)
        found = job.found[rerolls]
        for keep in range(turn.keeps):
            may_be_held = rerolls > 0 or keep >= turn.first_roll
            found[keep] = numbers(turn.values, keep)[0] if may_be_held else -np.inf
        for option in range(turn.options):
            found[turn.keeps + option] = numbers(turn.worth, option)[0]
        if rerolls < most_rerolls:
            add_reroll(turn, rerolls, False)
