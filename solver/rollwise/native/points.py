"""The table of expected points (see `model.points`), with the tallies of a row in the lanes.

A tally needs only tallies with fewer open boxes, so a vector holds tallies of one level.
"""

from __future__ import annotations

from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.model.states import ILLEGAL, Model
from rollwise.native.kernels import bind
from rollwise.native.processor import Lanes, lanes_of
from rollwise.native.routes import (
    Routes,
    extra_in_row,
    free_rerolls,
    line_of,
    next_line,
    routes_of,
    row_allows,
)
from rollwise.native.sweeps import tight_places
from rollwise.native.threads import Report, Work, compile_only, in_chunks
from rollwise.native.turn import Turn, forbid_all, new_turn, offer, solve_branch, solve_moment
from rollwise.native.vectors import any_above, gather, inline, load, numbers, width
from rollwise.rules.lattice import Ints


class _Groups(NamedTuple):
    """The tallies in groups of one vector. The last of a level repeats a tally to fill up."""

    total: int
    #: A group's tallies run from starts[group] to starts[group + 1].
    starts: Ints
    #: [group][effect * lanes + lane]. Where it is not legal, the bonus is -inf and the tally 0.
    next_tally: NDArray[np.unsignedinteger[Any]]
    bonus: NDArray[np.float32]


class _Job(NamedTuple):
    turn: Turn
    routes: Routes
    groups: _Groups
    starts: Ints
    ends: Ints
    values: NDArray[np.floating[Any]]
    rows: Ints
    #: Room to list the routes that a row allows.
    allowed: Ints


def prepare(table: PointsTable) -> None:
    """Compile the code or load it, so that a solve can be timed alone."""
    compile_only(partial(_work, table, table.layout.layers[0]))


def solve_rows(
    table: PointsTable, rows: Ints, threads: int | None = None, report: Report | None = None
) -> None:
    """Fill in some rows of one layer, given the layer before."""
    in_chunks(partial(_work, table, rows), len(rows), table.count_states(rows), threads, report)


def _work(table: PointsTable, rows: Ints) -> Work:
    model, layout, lanes = table.model, table.layout, lanes_of(np.float64)
    job = _Job(
        turn=new_turn(model, lanes, tight_places(model), model.never_loses_points),
        routes=routes_of(model),
        groups=_groups_of(model, lanes),
        starts=layout.starts,
        ends=layout.ends,
        values=table.values,
        rows=np.ascontiguousarray(rows, np.int64),
        allowed=np.empty(len(model.box), np.int64),
    )
    return bind(_solve_rows, job)


@lru_cache(maxsize=16)
def _groups_of(model: Model, lanes: Lanes) -> _Groups:
    firsts = [np.arange(first, end, lanes.width) for first, end in pairwise(model.upper.levels)]
    starts = np.concatenate([*firsts, [model.width]])
    tallies = np.minimum(starts[:-1, None] + np.arange(lanes.width), starts[1:, None] - 1)
    after, bonus = (
        by_effect.take(tallies, axis=1).transpose(1, 0, 2).reshape(len(tallies), -1)
        for by_effect in (model.next_tally, model.bonus)
    )
    # These are read through for every row, so the smaller they are the better.
    small = np.uint16 if model.width <= 1 << 16 else np.uint32
    return _Groups(
        total=len(tallies),
        starts=starts,
        next_tally=np.ascontiguousarray(np.maximum(after, 0), small),
        bonus=np.ascontiguousarray(np.where(after == ILLEGAL, -np.inf, bonus), np.float32),
    )


@inline
def _fill_worth(job: _Job, row: int, group: int, carried: int, allowed: int) -> None:
    routes, lanes = job.routes, job.turn.lanes
    next_tally, bonus = job.groups.next_tally[group], job.groups.bonus[group]
    forbid_all(job.turn)
    for n in range(allowed):
        route = job.allowed[n]
        effect = routes.effect[route] * width(lanes)
        later = load(lanes, bonus, effect)
        if any_above(later, -np.inf):
            line_start = job.starts[next_line(routes, row, route, carried)]
            later = later + extra_in_row(routes, row, route)
            later = later + gather(lanes, job.values, line_start, next_tally, effect)
            for option in range(routes.starts[route], routes.starts[route + 1]):
                offer(job.turn, option, later + routes.real_points[option])


@inline
def _most_carried(job: _Job, row: int, tally: int) -> int:
    """The most carried rerolls that the table has for this row and tally."""
    most = 0
    while most < job.turn.most_carried and tally < job.ends[line_of(job.routes, row, most + 1)]:
        most += 1
    return most


@inline
def _solve_group(job: _Job, row: int, group: int, allowed: int) -> None:
    """Every number of carried rerolls that the table has, in one pass upward."""
    routes, turn = job.routes, job.turn
    first, end = job.groups.starts[group], job.groups.starts[group + 1]
    free = free_rerolls(routes, row, first)
    most_carried = _most_carried(job, row, first)
    # A turn's own rerolls are part of the pass if they can be saved, and else branch off it.
    in_the_pass = free if turn.saves else 0
    for rerolls in range(most_carried + in_the_pass + 1):
        _fill_worth(job, row, group, rerolls, allowed)
        if in_the_pass == free:
            solve_moment(turn, rerolls, most_carried + free, True)
        else:
            solve_branch(turn, rerolls, free, rerolls < most_carried)
        if rerolls >= in_the_pass:
            place = job.starts[line_of(routes, row, rerolls - in_the_pass)] + first
            for lane in range(end - first):
                job.values[place + lane] = numbers(turn.value, 0)[lane]


def _solve_rows(job: _Job, start: int, stop: int) -> None:
    for n in range(start, stop):
        row, allowed = job.rows[n], 0
        for route in range(job.routes.total):
            if row_allows(job.routes, row, route):
                job.allowed[allowed] = route
                allowed += 1
        # With no lower box open, the first tally is the full card, which stays 0.
        first_group = 0 if row & ~job.routes.armed else 1
        for group in range(first_group, job.groups.total):
            if job.groups.starts[group] < job.ends[row]:
                _solve_group(job, row, group, allowed)
