"""Every move's value in many unrelated positions (see `model.positions`), one in each lane."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rollwise.model.move_numbers import hold_count
from rollwise.model.points import PointsTable
from rollwise.model.positions import Positions
from rollwise.model.ties import POINTS_TIE
from rollwise.native.kernels import bind
from rollwise.native.routes import parts_of
from rollwise.native.states import States, fill_worth, new_states
from rollwise.native.threads import Work, in_chunks
from rollwise.native.turn import add_reroll, has_new_worth
from rollwise.native.vectors import inline, numbers, width
from rollwise.rules.lattice import FACE_CODES, Floats, Ints, lattice

_POSITION_TYPES = (np.int64, np.uint8, np.int64, np.float64)


class _Job(NamedTuple):
    states: States
    positions: Positions
    values: Floats
    best: Ints
    tie: float
    dice: int
    holds: int
    boxes: int
    box: Ints
    #: [is it the turn's first roll * rolls + roll]: its options, padded with the last.
    by_roll: Ints
    most_options: int
    face_codes: Ints
    by_code: Ints
    #: Room for the keep that each choice of dice to hold makes.
    held: Ints


def move_values(
    table: PointsTable, positions: Positions, values: Floats, best: Ints, threads: int | None = None
) -> None:
    """Fill in values[position, move], with -inf for a move that is not legal, and the best move."""
    plain = Positions(*map(np.ascontiguousarray, positions, _POSITION_TYPES))
    in_chunks(partial(_work, table, plain, values, best), len(best), len(best), threads)


def bind_positions(
    table: PointsTable, positions: Positions, values: Floats, best: Ints
) -> Callable[[], None]:
    """`move_values` on the caller's thread, for whatever these very arrays hold at each call."""
    return partial(_work(table, positions, values, best), 0, len(best))


def _work(table: PointsTable, positions: Positions, values: Floats, best: Ints) -> Work:
    model = table.model
    most_options = model.by_roll.shape[1]
    job = _Job(
        states=new_states(table, positions.state),
        positions=positions,
        values=values,
        best=best,
        tie=POINTS_TIE,
        dice=model.dice,
        holds=hold_count(model.dice),
        boxes=model.boxes,
        box=model.box,
        by_roll=model.by_roll.transpose(0, 2, 1).copy().reshape(-1, most_options),
        most_options=most_options,
        face_codes=FACE_CODES,
        by_code=lattice(model.dice).by_code,
        held=np.zeros(1 << model.dice, np.int64),
    )
    return bind(_move_values, job)


@inline
def _find_keeps(job: _Job, position: int) -> None:
    held = job.held
    held[0] = 0
    for die in range(job.dice):
        code = job.face_codes[job.positions.dice[position][die] - 1]
        for hold in range(1 << die):
            held[hold + (1 << die)] = held[hold] + code
    for hold in range(1 << job.dice):
        held[hold] = job.by_code[held[hold]]


@inline
def _read_values(job: _Job, position: int, lane: int) -> None:
    turn, values, holds = job.states.turn, job.values[position], job.holds
    rerolls = job.positions.rerolls[position]
    for hold in range(holds):
        values[hold] = numbers(turn.values, job.held[hold])[lane] if rerolls else -np.inf
    for box in range(job.boxes):
        values[holds + box] = -np.inf
    _, _, most_rerolls, _ = parts_of(job.states.routes, job.positions.state[position])
    rolls, roll = turn.keeps - turn.first_roll, job.held[holds] - turn.first_roll
    options = job.by_roll[(rerolls == most_rerolls) * rolls + roll]
    for n in range(job.most_options):
        move = holds + job.box[options[n]]
        values[move] = max(values[move], numbers(turn.worth, options[n])[lane])


@inline
def _best_move(job: _Job, values: Floats) -> int:
    """As `ties.best_numbers`: the first box that is good enough, or the highest keep."""
    holds, most = job.holds, -np.inf
    for move in range(holds + job.boxes):
        most = max(most, values[move])
    best, best_rank = 0, -1
    for move in range(holds + job.boxes):
        rank = job.held[move] if move < holds else job.states.turn.keeps + holds + job.boxes - move
        if values[move] >= most - job.tie and rank > best_rank:
            best, best_rank = move, rank
    return best


def _move_values(job: _Job, start: int, stop: int) -> None:
    turn, moves = job.states.turn, job.holds + job.boxes
    for first in range(start, stop, width(turn.lanes)):
        count = min(width(turn.lanes), stop - first)
        waiting, rerolls = count, 0
        while waiting:
            is_new = has_new_worth(turn, rerolls)
            if is_new:
                fill_worth(job.states, first, count, rerolls)
            for position in range(first, first + count):
                if job.positions.rerolls[position] == rerolls:
                    _find_keeps(job, position)
                    _read_values(job, position, position - first)
                    job.best[position] = _best_move(job, job.values[position])
                    for move in range(moves):
                        job.values[position][move] += job.positions.total[position]
                    waiting -= 1
            if waiting:
                add_reroll(turn, rerolls, is_new)
            rerolls += 1
