"""Every move's value in many unrelated positions, in numpy, from a table of points.

Move m < holds keeps die i if bit i of m is set, and move holds + b fills box b.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.model.turn import LANES, POINTS_TIE, Moment
from rollwise.model.upper import flags
from rollwise.rules.lattice import FACE_CODES, Floats, Ints, lattice


class Positions(NamedTuple):
    """A position shows its turn's first roll if `rolls_left` is all that its state has."""

    state: Ints
    #: [position, die]: the pips, in any order.
    dice: NDArray[np.uint8]
    rolls_left: Ints
    #: Added to every value.
    total: Floats


def move_values(table: PointsTable, positions: Positions, values: Floats, best: Ints) -> None:
    """Fill in values[position, move], with -inf for a move that is not legal, and the best move."""
    model = table.model
    is_first = positions.rolls_left == model.rerolls(positions.state)
    for now in set(map(Moment, positions.rolls_left.tolist(), is_first.tolist())):
        alike = np.flatnonzero((positions.rolls_left == now.rerolls) & (is_first == now.first))
        for start in range(0, len(alike), LANES):
            some = alike[start : start + LANES]
            found, best[some] = _at(table, now, positions.state[some], positions.dice[some])
            values[some] = found + positions.total[some, None]


def _at(
    table: PointsTable, now: Moment, state: Ints, dice: NDArray[np.uint8]
) -> tuple[Floats, Ints]:
    model, keeps, turn = table.model, lattice(table.model.dice), table.turn(state)
    lane = np.arange(len(state))[:, None]
    held = keeps.by_code[FACE_CODES[dice - 1] @ flags(np.arange(1 << model.dice), model.dice).T]
    held, roll = held[:, :-1], held[:, -1] - keeps.first_roll
    by_hold = turn.values(now)[held, lane]
    allowed = model.by_roll[int(now.first)].T[roll]
    by_box = np.full((len(state), model.boxes), -np.inf)
    np.maximum.at(by_box, (lane, model.box[allowed]), turn.worth(now.rerolls)[allowed, lane])

    values = np.hstack([by_hold, by_box])
    is_good = values >= values.max(axis=1, keepdims=True) - POINTS_TIE
    box_ranks = np.broadcast_to(len(keeps.keeps) + np.arange(model.boxes, 0, -1), by_box.shape)
    return values, np.where(is_good, np.hstack([held, box_ranks]), -1).argmax(axis=1)
