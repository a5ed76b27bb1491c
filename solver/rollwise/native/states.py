"""Unrelated states in the lanes, with their options' worth from a solved table of points."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.model.states import ILLEGAL
from rollwise.native.processor import lanes_of
from rollwise.native.routes import Routes, bonuses, next_line, parts_of, routes_of, row_allows
from rollwise.native.turn import Turn, forbid_all, new_turn
from rollwise.native.vectors import inline, numbers
from rollwise.rules.lattice import Floats, Ints


class States(NamedTuple):
    turn: Turn
    routes: Routes
    state: Ints
    #: The table, and where each of its lines starts.
    values: NDArray[np.floating[Any]]
    starts: Ints
    #: Room to list the routes that a state allows, each with its bonuses and the next card's value.
    legal: Ints
    bonuses: Ints
    later: Floats


def new_states(table: PointsTable, state: Ints) -> States:
    routes = routes_of(table.model)
    return States(
        turn=new_turn(table.model, lanes_of(np.float64), None, table.model.never_loses_points),
        routes=routes,
        state=np.ascontiguousarray(state, np.int64),
        values=np.asarray(table.values),
        starts=table.layout.starts,
        legal=np.zeros(routes.total, np.int64),
        bonuses=np.zeros(routes.total, np.int64),
        later=np.zeros(routes.total),
    )


@inline
def _list_routes(states: States, state: int, rerolls: int) -> int:
    """Returns how many are legal. No branch asks which, so the reads of the table overlap."""
    routes, count = states.routes, 0
    row, tally, _, most_carried = parts_of(routes, state)
    next_tallies = routes.next_tally[tally]
    for route in range(routes.total):
        states.legal[count] = route
        count += (next_tallies[routes.effect[route]] != ILLEGAL) & row_allows(routes, row, route)
    for n in range(count):
        route = states.legal[n]
        line = next_line(routes, row, route, min(rerolls, most_carried))
        states.later[n] = states.values[states.starts[line] + next_tallies[routes.effect[route]]]
        states.bonuses[n] = bonuses(routes, row, tally, route)
    return count


@inline
def fill_worth(states: States, first: int, count: int, rerolls: int) -> None:
    """What `count` states from the first get for each option, with so many rerolls in hand."""
    routes, worth = states.routes, states.turn.worth
    forbid_all(states.turn)
    for lane in range(count):
        for n in range(_list_routes(states, states.state[first + lane], rerolls)):
            route, bonus, later = states.legal[n], states.bonuses[n], states.later[n]
            for option in range(routes.starts[route], routes.starts[route + 1]):
                numbers(worth, option)[lane] = (bonus + routes.points[option]) + later
