"""Every move's value in many unrelated positions (see `model.positions`).

Each state gets a lane. Neighbours with the same state share it, as the rolls of one turn do. To
sort the positions would find more of those, but costs more than it saves.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.move_numbers import hold_count
from rollwise.model.points import PointsTable
from rollwise.model.positions import Positions
from rollwise.model.ties import POINTS_TIE
from rollwise.native.kernels import bind
from rollwise.native.processor import lanes_of
from rollwise.native.routes import parts_of
from rollwise.native.states import States, fill_worth, new_states
from rollwise.native.threads import Work, compile_only, in_chunks
from rollwise.native.turn import add_reroll, has_new_worth
from rollwise.native.vectors import inline, numbers, width
from rollwise.rules.lattice import Floats, Ints, lattice

_POSITION_TYPES = (np.int64, np.uint8, np.int64, np.float64)
#: More than there are moves.
_MOVES = 1 << 10


class _Job(NamedTuple):
    #: Those in the lanes.
    states: States
    positions: Positions
    #: [lane]: where its positions start, and at last where they all end.
    starts: Ints
    values: Floats
    best: Ints
    tie: float
    dice: int
    holds: int
    boxes: int
    box: Ints
    #: [is it the turn's first roll * rolls + roll]: its options, padded with the last.
    by_roll: NDArray[np.uint32]
    most_options: int
    #: [face][keep]: the keep with one more die.
    larger: Ints
    #: [move]: of equal moves, the highest is the best. For a hold it is the keep that it makes.
    rank: Ints
    #: [move]: room for one position's values, since memory that is new is slow to read back.
    found: Floats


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
    prepare = partial(_work, table, positions, values, best)
    compile_only(prepare)
    return partial(prepare(), 0, len(best))


def _work(table: PointsTable, positions: Positions, values: Floats, best: Ints) -> Work:
    model, keeps, lanes = table.model, lattice(table.model.dice), lanes_of(np.float64).width
    most_options, holds = model.by_roll.shape[1], hold_count(model.dice)
    box_ranks = len(keeps.keeps) + np.arange(model.boxes, 0, -1)
    job = _Job(
        states=new_states(table, np.zeros(lanes, np.int64)),
        positions=positions,
        starts=np.zeros(lanes + 1, np.int64),
        values=values,
        best=best,
        tie=POINTS_TIE,
        dice=model.dice,
        holds=holds,
        boxes=model.boxes,
        box=model.box,
        by_roll=model.by_roll.transpose(0, 2, 1).astype(np.uint32, "C").reshape(-1, most_options),
        most_options=most_options,
        larger=keeps.larger.T.copy(),
        rank=np.append(np.zeros(holds, np.int64), box_ranks),
        found=np.zeros(holds + model.boxes),
    )
    return bind(_move_values, job)


@inline
def _read_keeps(job: _Job, position: int, lane: int) -> tuple[int, float]:
    """Fill in the holds' ranks and values. Returns the roll's number, and the highest value."""
    turn, values, keep = job.states.turn, job.found, job.rank
    whole = keep[0] = 0
    for die in range(job.dice):
        larger = job.larger[job.positions.dice[position][die] - 1]
        for hold in range(min(1 << die, job.holds - (1 << die))):
            keep[hold + (1 << die)] = larger[keep[hold]]
        whole = larger[whole]
    can_keep, most = job.positions.rerolls[position] > 0, -np.inf
    for hold in range(job.holds):
        value = numbers(turn.values, keep[hold])[lane] if can_keep else -np.inf
        values[hold], most = value, value if value > most else most
    return whole - turn.first_roll, most


@inline
def _read_position(job: _Job, position: int, lane: int, is_first: bool) -> None:
    turn, values, holds = job.states.turn, job.found, job.holds
    roll, most = _read_keeps(job, position, lane)
    for box in range(job.boxes):
        values[holds + box] = -np.inf
    options = job.by_roll[is_first * (turn.keeps - turn.first_roll) + roll]
    for n in range(job.most_options):
        move, value = holds + job.box[options[n]], numbers(turn.worth, options[n])[lane]
        values[move] = value if value > values[move] else values[move]
        most = value if value > most else most
        if options[n] == options[job.most_options - 1]:
            break
    # As `ties.best_numbers`. Of holds that make the same keep, the first is taken.
    best, enough, total = 0, most - job.tie, job.positions.total[position]
    for move in range(holds + job.boxes):
        best = max(best, (values[move] >= enough) * ((job.rank[move] + 1) * _MOVES - 1 - move))
        job.values[position][move] = values[move] + total
    job.best[position] = _MOVES - 1 - (best & (_MOVES - 1))


@inline
def _fill_lanes(job: _Job, first: int, stop: int) -> tuple[int, int]:
    """Take positions until the lanes are full. Returns the lanes used, and the most rerolls."""
    in_lanes, count, most_rerolls = job.states.state, 0, 0
    for position in range(first, stop):
        state = job.positions.state[position]
        if count == 0 or state != in_lanes[count - 1]:
            if count == width(job.states.turn.lanes):
                break
            in_lanes[count], job.starts[count] = state, position
            count += 1
        job.starts[count] = position + 1
        most_rerolls = max(most_rerolls, job.positions.rerolls[position])
    return count, most_rerolls


def _move_values(job: _Job, start: int, stop: int) -> None:
    states, turn, first = job.states, job.states.turn, start
    while first < stop:
        count, most_rerolls = _fill_lanes(job, first, stop)
        for rerolls in range(most_rerolls + 1):
            is_new = has_new_worth(turn, rerolls)
            if is_new:
                fill_worth(states, 0, count, rerolls)
            for lane in range(count):
                _, _, at_first_roll, _ = parts_of(states.routes, states.state[lane])
                for position in range(job.starts[lane], job.starts[lane + 1]):
                    if job.positions.rerolls[position] == rerolls:
                        _read_position(job, position, lane, rerolls == at_first_roll)
            if rerolls < most_rerolls:
                add_reroll(turn, rerolls, is_new)
        first = job.starts[count]
