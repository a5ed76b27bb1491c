"""The model's step from state to state, as kernels take it.

A *route* is a run of options that differ only in their points: they are legal on the same cards,
and lead to the same card. A kernel tests a route once, and reads the next card's value once.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.states import ILLEGAL, Model
from rollwise.native.vectors import inline
from rollwise.rules.lattice import Floats, Ints


class Routes(NamedTuple):
    """The fields are the model's, but for each route where those are for each option."""

    total: int
    #: A route's options run from starts[route] to starts[route + 1].
    starts: Ints
    row_mask: Ints
    row_want: Ints
    row_toggle: Ints
    extra: Ints
    effect: Ints
    #: For each option. Kernels that add them to a vector need no conversion from the second.
    points: Ints
    real_points: Floats
    #: [tally][effect]
    next_tally: NDArray[np.int32]
    bonus: NDArray[np.int32]
    height: int
    width: int
    armed: int
    #: [row] and [tally]: their open boxes, which add up to the turns left.
    open_lowers: Ints
    open_uppers: Ints
    #: [turns left]: the rerolls that the turn brings with it.
    free: Ints
    saves: bool


@lru_cache(maxsize=64)
def routes_of(model: Model) -> Routes:
    alike = np.array([model.row_mask, model.row_want, model.row_toggle, model.extra, model.effect])
    starts = np.flatnonzero(np.diff(alike, prepend=-1, append=-1).any(axis=0))
    row_mask, row_want, row_toggle, extra, effect = alike[:, starts[:-1]].copy()
    return Routes(
        total=len(starts) - 1,
        starts=starts,
        row_mask=row_mask,
        row_want=row_want,
        row_toggle=row_toggle,
        extra=extra,
        effect=effect,
        points=model.points,
        real_points=model.points.astype(float),
        next_tally=model.next_tally.T.copy(),
        bonus=model.bonus.T.copy(),
        height=model.height,
        width=model.width,
        armed=model.armed,
        open_lowers=model.open_lowers,
        open_uppers=model.upper.level.astype(np.int64),
        free=np.array([model.budget.free(turns) for turns in range(model.boxes + 1)], np.int64),
        saves=model.budget.saves,
    )


@inline
def free_rerolls(routes: Routes, row: int, tally: int) -> int:
    free: int = routes.free[routes.open_lowers[row] + routes.open_uppers[tally]]
    return free


@inline
def parts_of(routes: Routes, state: int) -> tuple[int, int, int, int]:
    """The row, the tally, the rerolls in hand after the first roll, and the most carried on."""
    line = state // routes.width
    carried = line // routes.height
    row, tally = line - carried * routes.height, state - line * routes.width
    free = free_rerolls(routes, row, tally)
    return row, tally, carried + free, carried + free * routes.saves


@inline
def row_allows(routes: Routes, row: int, route: int) -> bool:
    allowed: bool = (row & routes.row_mask[route]) == routes.row_want[route]
    return allowed


@inline
def next_tally(routes: Routes, row: int, tally: int, route: int) -> int:
    """It is ILLEGAL if the row or the tally does not allow the route."""
    after: int = routes.next_tally[tally][routes.effect[route]]
    return after if row_allows(routes, row, route) else ILLEGAL


@inline
def line_of(routes: Routes, row: int, carried: int) -> int:
    return carried * routes.height + row


@inline
def next_line(routes: Routes, row: int, route: int, carried: int) -> int:
    return line_of(routes, row ^ routes.row_toggle[route], carried)


@inline
def next_state(routes: Routes, row: int, tally: int, route: int, carried: int) -> int:
    """For a legal route."""
    line = next_line(routes, row, route, carried)
    return line * routes.width + next_tally(routes, row, tally, route)


@inline
def extra_in_row(routes: Routes, row: int, route: int) -> int:
    extra: int = routes.extra[route] * ((row & routes.armed) > 0)
    return extra


@inline
def bonuses(routes: Routes, row: int, tally: int, route: int) -> int:
    """What the route gains on top of an option's points."""
    upper: int = routes.bonus[tally][routes.effect[route]]
    return upper + extra_in_row(routes, row, route)
