"""The turn run forwards: the ways in which best play for points ends it, and their chances.

On the way up in rerolls, each roll's best move is noted. On the way down, each roll's chance goes
to that move, and a keep's chance spreads over the next roll.

A move is noted by a number: first come the keeps, and then the options.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.model.states import ILLEGAL, Model
from rollwise.model.ties import POINTS_TIE
from rollwise.native.kernels import bind
from rollwise.native.routes import bonuses, next_line, next_tally, parts_of
from rollwise.native.states import States, fill_worth, new_states
from rollwise.native.threads import Report, Work, in_chunks
from rollwise.native.vectors import (
    Vectors,
    any_above,
    inline,
    numbers,
    run,
    splat,
    where_at_least,
    width,
)
from rollwise.rules.lattice import Floats, Ints, lattice

#: A block of states could have at most so many endings.
_ROOM = 1 << 18


class Endings(NamedTuple):
    """For a block of states. Those of its state n run from starts[n] to starts[n + 1]."""

    #: The block's place among the states that were asked about.
    first: int
    states: int
    starts: Ints
    #: For each ending. `later` is an index into the next turn's states.
    option: NDArray[np.int16]
    later: NDArray[np.int32]
    gain: NDArray[np.int32]
    chance: Floats


class Lists(NamedTuple):
    """List n is items[starts[n] : starts[n + 1]]."""

    starts: Ints
    items: NDArray[np.uint16]


class _Index(NamedTuple):
    """The index of a state in the next turn is places[slots[line]][tally]."""

    slots: NDArray[np.int32]
    places: NDArray[np.int32]


class _Job(NamedTuple):
    states: States
    found: Endings
    later: _Index
    tie: float
    first_chances: Floats
    #: Six for each keep: those with one die fewer, in order. The last roll pads the front, since a
    #: loop of one length is quicker. What it chooses is written over, and its chance is still 0.
    parts: NDArray[np.uint16]
    #: For each option its rolls, and then for each option its first rolls.
    rolls: Lists
    #: [keep]: the value and the move of holding just it.
    own_value: Vectors
    own_move: Vectors
    #: [rerolls in hand * keeps + keep]: the best move within it.
    chosen: Vectors
    #: [move]
    chance: Vectors


def endings(
    table: PointsTable, state: Ints, later: Ints, threads: int | None, report: Report | None
) -> list[Endings]:
    """The endings of these states, in blocks. `later` is sorted and holds all that they lead to."""
    model, keeps = table.model, lattice(table.model.dice)
    moments = int(model.rerolls(state).max(initial=0)) + 1
    most_endings = len(model.box) * (int(model.most_carried(state).max(initial=0)) + 1)
    size = -(-_ROOM // most_endings)
    firsts = range(0, len(state), size)
    blocks: dict[int, Endings] = {}
    index, rolls = _index_of(model, later), rolls_of_options(model)
    lacks_face = keeps.smaller == np.arange(len(keeps.keeps))[:, None]
    parts = np.sort(np.where(lacks_face, -1, keeps.smaller)) % len(keeps.keeps)

    def work() -> Work:
        states = new_states(table, state)
        lanes, count = states.turn.lanes, states.turn.keeps
        room = [np.empty(size * most_endings, kind) for kind in ("i2", "i4", "i4", "f8")]
        job = _Job(
            states=states,
            found=Endings(0, 0, np.zeros(size + 1, np.int64), *room),
            later=index,
            tie=POINTS_TIE,
            first_chances=keeps.chances[0],
            parts=parts.astype(np.uint16).ravel(),
            rolls=rolls,
            own_value=Vectors.zeros(lanes, count),
            own_move=Vectors.zeros(lanes, count),
            chosen=Vectors.zeros(lanes, moments * count),
            chance=Vectors.zeros(lanes, count + most_endings),
        )
        job.own_move.numbers[:] = np.arange(count)[:, None]
        find = bind(_find_endings, job)

        def find_blocks(start: int, stop: int) -> None:
            for first in firsts[start:stop]:
                count = min(size, len(state) - first)
                find(first, first + count)
                starts = job.found.starts[: count + 1].copy()
                blocks[first] = Endings(
                    first, count, starts, *(a[: starts[-1]].copy() for a in room)
                )

        return find_blocks

    in_chunks(work, len(firsts), len(state), threads, report)
    return [blocks[first] for first in firsts]


@lru_cache(maxsize=16)
def rolls_of_options(model: Model) -> Lists:
    keeps = lattice(model.dice)
    has = np.zeros((2, len(model.box), len(keeps.keeps)), bool)
    for first, by_roll in enumerate(model.by_roll):
        has[first, by_roll, np.arange(keeps.first_roll, len(keeps.keeps))] = True
    return Lists(np.append(0, has.sum(axis=2).cumsum()), np.nonzero(has)[2].astype(np.uint16))


def _index_of(model: Model, state: Ints) -> _Index:
    line, tally = model.line(state), model.tally(state)
    slots = np.cumsum(np.bincount(line) > 0, dtype=np.int32) - 1
    places = np.zeros((slots[-1] + 1, model.width), np.int32)
    places[slots[line], tally] = np.arange(len(state))
    return _Index(slots, places)


@inline
def _option_move(job: _Job, option: int, carried: int) -> int:
    """Each number of rerolls that is carried on has moves of its own."""
    turn = job.states.turn
    return turn.keeps + carried * turn.options + option


@inline
def _choose_options(job: _Job, carried: int, is_first: bool) -> None:
    turn = job.states.turn
    run(turn.settle_first_roll if is_first else turn.settle, turn.values)
    for roll in range(turn.first_roll, turn.keeps):
        job.own_value[roll] = turn.values[roll]
    # Of options that tie, the first is written last.
    for option in range(turn.options - 1, -1, -1):
        if any_above(turn.worth[option], -np.inf):
            nearly = turn.worth[option] + job.tie
            move = splat(turn.lanes, _option_move(job, option, carried))
            listed = is_first * turn.options + option
            for n in range(job.rolls.starts[listed], job.rolls.starts[listed + 1]):
                roll = job.rolls.items[n]
                so_far = job.own_move[roll]
                # Adding 0 keeps LLVM from a masked store, which is slow on AMD's processors.
                job.own_move[roll] = where_at_least(nearly, turn.values[roll], move, so_far) + 0


@inline
def _choose_keeps(job: _Job, rerolls: int) -> None:
    """A keep stands if it is good enough, and else lets go of the lowest die that it can.

    Between keeps of exactly equal value, this now and then differs from `model.ties`. The mean
    is the same either way, but the published distributions of Yahtzee come from this choice.
    """
    turn, base = job.states.turn, rerolls * job.states.turn.keeps
    for keep in range(turn.first_roll):
        job.own_value[keep] = turn.values[keep]
    run(turn.sweeps.choose_keeps, turn.values)
    run(turn.sweeps.choose_rolls, turn.values)
    for keep in range(turn.keeps):
        enough, move = turn.values[keep] - job.tie, job.own_move[keep]
        for n in range(6):
            part = job.parts[6 * keep + n]
            move = where_at_least(turn.values[part], enough, job.chosen[base + part], move)
        own = job.own_move[keep]
        job.chosen[base + keep] = where_at_least(job.own_value[keep], enough, own, move)


@inline
def _note_moves(job: _Job, first: int, count: int, most_rerolls: int, most_carried: int) -> None:
    turn = job.states.turn
    for rerolls in range(most_rerolls + 1):
        is_first, is_new = rerolls == most_rerolls, rerolls <= most_carried
        if is_new:
            fill_worth(job.states, first, count, rerolls)
        if is_new or (is_first and turn.has_first_roll_scores):
            _choose_options(job, min(rerolls, most_carried), is_first)
        if rerolls > 0:
            _choose_keeps(job, rerolls)
        else:
            for roll in range(turn.first_roll, turn.keeps):
                job.chosen[roll] = job.own_move[roll]
        if not is_first:
            run(turn.sweeps.average, turn.values)


@inline
def _throw(job: _Job) -> None:
    """Move the chance of each keep to the rolls that it can become."""
    turn, chance = job.states.turn, job.chance
    for keep in range(1, turn.keeps):
        total = splat(turn.lanes, 0)
        for n in range(6):
            total = total + chance[job.parts[6 * keep + n]]
        chance[keep] = chance[keep] + total * (1 / 6)
    for keep in range(turn.first_roll):
        chance[keep] = splat(turn.lanes, 0)


@inline
def _follow_moves(job: _Job, most_rerolls: int, most_carried: int) -> None:
    turn, chance = job.states.turn, job.chance
    for roll in range(turn.first_roll, turn.keeps):
        chance[roll] = splat(turn.lanes, job.first_chances[roll - turn.first_roll])
    for move in range(turn.keeps, _option_move(job, turn.options, most_carried)):
        chance[move] = splat(turn.lanes, 0)
    for rerolls in range(most_rerolls, -1, -1):
        for roll in range(turn.first_roll, turn.keeps):
            chosen = numbers(job.chosen, rerolls * turn.keeps + roll)
            for lane in range(width(turn.lanes)):
                numbers(chance, int(chosen[lane]))[lane] += numbers(chance, roll)[lane]
            chance[roll] = splat(turn.lanes, 0)
        if rerolls > 0:
            _throw(job)


@inline
def _list_endings(job: _Job, state: int, lane: int, end: int) -> int:
    """Add the lane's endings from `end` on, and return the new end."""
    routes, found = job.states.routes, job.found
    row, tally, _, most_carried = parts_of(routes, state)
    for route in range(routes.total):
        after = next_tally(routes, row, tally, route)
        if after == ILLEGAL:
            continue
        for carried in range(most_carried + 1):
            slot = job.later.slots[next_line(routes, row, route, carried)]
            later, bonus = job.later.places[slot][after], bonuses(routes, row, tally, route)
            for option in range(routes.starts[route], routes.starts[route + 1]):
                chance = numbers(job.chance, _option_move(job, option, carried))[lane]
                found.option[end], found.later[end] = option, later
                found.gain[end], found.chance[end] = bonus + routes.points[option], chance
                # An ending that never comes is written over. That is quicker than to skip it.
                end += chance > 0
    return end


def _find_endings(job: _Job, start: int, stop: int) -> None:
    states, starts, first = job.states, job.found.starts, start
    while first < stop:
        # The lanes go through a turn in step, so they must start it with equally many rerolls.
        _, _, most_rerolls, most_carried = parts_of(states.routes, states.state[first])
        count = 1
        while count < min(width(states.turn.lanes), stop - first):
            _, _, rerolls, carried = parts_of(states.routes, states.state[first + count])
            if rerolls != most_rerolls or carried != most_carried:
                break
            count += 1
        _note_moves(job, first, count, most_rerolls, most_carried)
        _follow_moves(job, most_rerolls, most_carried)
        for lane in range(count):
            n = first + lane - start
            starts[n + 1] = _list_endings(job, states.state[first + lane], lane, starts[n])
        first += count
