"""Unrelated states in the lanes, with their options' worth from a solved table of points."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.model.states import ILLEGAL
from rollwise.native.processor import lanes_of
from rollwise.native.routes import Routes, bonuses, next_line, next_tally, parts_of, routes_of
from rollwise.native.turn import Turn, forbid_all, new_turn
from rollwise.native.vectors import inline, numbers
from rollwise.rules.lattice import Ints


class States(NamedTuple):
    turn: Turn
    routes: Routes
    state: Ints
    #: The table, and where each of its lines starts.
    values: NDArray[np.floating[Any]]
    starts: Ints


def new_states(table: PointsTable, state: Ints) -> States:
    return States(
        turn=new_turn(table.model, lanes_of(np.float64), None, table.model.never_loses_points),
        routes=routes_of(table.model),
        state=np.ascontiguousarray(state, np.int64),
        values=np.asarray(table.values),
        starts=table.layout.starts,
    )


@inline
def fill_worth(states: States, first: int, count: int, rerolls: int) -> None:
    """What `count` states from the first get for each option, with so many rerolls in hand."""
    routes, worth = states.routes, states.turn.worth
    forbid_all(states.turn)
    for lane in range(count):
        row, tally, _, most_carried = parts_of(routes, states.state[first + lane])
        for route in range(routes.total):
            after = next_tally(routes, row, tally, route)
            if after != ILLEGAL:
                line = next_line(routes, row, route, min(rerolls, most_carried))
                later = states.values[states.starts[line] + after]
                bonus = bonuses(routes, row, tally, route)
                for option in range(routes.starts[route], routes.starts[route + 1]):
                    numbers(worth, option)[lane] = (bonus + routes.points[option]) + later
