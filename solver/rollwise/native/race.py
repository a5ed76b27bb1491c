"""A layer of a race (see `model.race`), in float32, with leads in the lanes."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from rollwise.model.layers import Layer
from rollwise.model.race import LayerJob
from rollwise.model.states import ILLEGAL, Model
from rollwise.native.kernels import bind
from rollwise.native.processor import lanes_of
from rollwise.native.routes import Routes, bonuses, next_state, next_tally, parts_of, routes_of
from rollwise.native.sweeps import tight_places
from rollwise.native.threads import Report, Work, compile_only, in_chunks
from rollwise.native.turn import Turn, forbid_all, new_turn, offer, solve_moment
from rollwise.native.vectors import (
    Vector,
    backwards,
    inline,
    larger,
    load,
    load_between,
    numbers,
    splat,
    width,
)
from rollwise.rules.lattice import Ints

_LAYER_TYPES = Layer(np.int64, np.int64, np.int32, np.int64, np.float32)


class _Legal(NamedTuple):
    """Room to list the routes that a mover can take."""

    route: Ints
    bonuses: Ints
    #: [rerolls carried on][n]: where the route leads, as an index into the later layer's states.
    after: Ints


class _Job(NamedTuple):
    turn: Turn
    routes: Routes
    legal: _Legal
    layer: Layer
    later: Layer
    flips: bool
    others: int
    #: The later layer's states that a mover can step to, and how many they are.
    reached: Ints
    reached_count: int
    later_others: int


def prepare(model: Model) -> None:
    """Compile the code or load it, so that a solve can be timed alone."""
    empty = Layer([], [], [], [], [])
    compile_only(partial(_work, LayerJob(model, _plain(empty), _plain(empty), False)))


def solve_layer(job: LayerJob, threads: int | None = None, report: Report | None = None) -> None:
    """Fill in the layer's chances from those of the layer one turn later."""
    layer = _plain(job.layer)._replace(chances=job.layer.chances)
    work = partial(_work, job._replace(layer=layer, later=_plain(job.later)))
    in_chunks(work, len(layer.lows), len(layer.chances), threads, report)


def _plain(layer: Layer) -> Layer:
    return Layer(*map(np.ascontiguousarray, layer, _LAYER_TYPES))


def _work(job: LayerJob) -> Work:
    model, layer, later, flips = job
    routes, reached = routes_of(model), later.others if flips else later.movers
    most_carried = model.most_carried(layer.movers).max(initial=0)
    legal = _Legal(
        route=np.empty(routes.total, np.int64),
        bonuses=np.empty(routes.total, np.int64),
        after=np.empty((most_carried + 1, routes.total), np.int64),
    )
    kernel_job = _Job(
        turn=new_turn(model, lanes_of(np.float32), tight_places(model), is_never_negative=True),
        routes=routes,
        legal=legal,
        layer=layer,
        later=later,
        flips=flips,
        others=len(layer.others),
        reached=reached,
        reached_count=len(reached),
        later_others=len(later.others),
    )
    return bind(_solve_pairs, kernel_job)


@inline
def _find(ordered: Ints, size: int, value: int) -> int:
    """The index of a value in a sorted array that holds it."""
    low = 0
    while size > 1:
        half = size >> 1
        low += half * (ordered[low + half] <= value)
        size -= half
    return low


@inline
def _list_routes(job: _Job, state: int) -> tuple[int, int, int]:
    """Returns how many routes are legal, the mover's rerolls, and the most that it can carry on."""
    routes, legal, count = job.routes, job.legal, 0
    row, tally, most_rerolls, most_carried = parts_of(routes, state)
    for route in range(routes.total):
        if next_tally(routes, row, tally, route) != ILLEGAL:
            legal.route[count], legal.bonuses[count] = route, bonuses(routes, row, tally, route)
            for carried in range(most_carried + 1):
                reached = next_state(routes, row, tally, route, carried)
                legal.after[carried][count] = _find(job.reached, job.reached_count, reached)
            count += 1
    return count, most_rerolls, most_carried


@inline
def _later_chances(job: _Job, place: int, first: int, end: int) -> Vector:
    """From `place` on, for a pair whose run is from `first` to `end`: 0 before it, 1 after."""
    lanes, chances = job.turn.lanes, job.later.chances
    if first <= place <= end - width(lanes):
        return load(lanes, chances, place)
    return load_between(lanes, chances, place, first, end, 0, 1)


@inline
def _fill_worth(job: _Job, count: int, other: int, lead: int, carried: int) -> None:
    routes, legal, later, lanes = job.routes, job.legal, job.later, job.turn.lanes
    forbid_all(job.turn)
    for n in range(count):
        route, after = legal.route[n], legal.after[carried][n]
        pair = other * job.later_others + after if job.flips else after * job.later_others + other
        first, end = later.starts[pair], later.starts[pair + 1]
        level = first - later.lows[pair]
        for option in range(routes.starts[route], routes.starts[route + 1]):
            ahead = lead + legal.bonuses[n] + routes.points[option]
            if job.flips:
                theirs = _later_chances(job, level - (ahead + width(lanes) - 1), first, end)
                # A chance that was stored by an earlier release may be rounded to above 1.
                mine = splat(lanes, 1) - backwards(theirs)
                offer(job.turn, option, larger(mine, splat(lanes, 0)))
            else:
                offer(job.turn, option, _later_chances(job, level + ahead, first, end))


def _solve_pairs(job: _Job, start: int, stop: int) -> None:
    turn, layer, lanes = job.turn, job.layer, width(job.turn.lanes)
    count = most_rerolls = most_carried = 0
    for pair in range(start, stop):
        other = pair % job.others
        if pair == start or other == 0:
            mover = layer.movers[pair // job.others]
            count, most_rerolls, most_carried = _list_routes(job, mover)
        first, end = layer.starts[pair], layer.starts[pair + 1]
        for place in range(first, end, lanes):
            # A greater lead is never worse, so after one certain win the rest are certain too.
            if place > first and layer.chances[place - 1] == 1:
                turn.value[0] = splat(turn.lanes, 1)
            else:
                for rerolls in range(most_rerolls + 1):
                    is_new = rerolls <= most_carried
                    if is_new:
                        _fill_worth(job, count, other, layer.lows[pair] + place - first, rerolls)
                    solve_moment(turn, rerolls, most_rerolls, is_new)
            for lane in range(min(lanes, end - place)):
                layer.chances[place + lane] = numbers(turn.value, 0)[lane]
