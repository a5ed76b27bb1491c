"""Every move's value in many unrelated positions, in numpy, from a table of points.

Moves are numbered as in `move_numbers`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.budget import Moment
from rollwise.model.move_numbers import keeps_held
from rollwise.model.points import PointsTable
from rollwise.model.ties import best_numbers
from rollwise.model.turn import LANES
from rollwise.rules.lattice import FACE_CODES, Floats, Ints


class Positions(NamedTuple):
    """A position shows its turn's first roll if it has all the rerolls of its state."""

    state: Ints
    #: [position, die]: the pips, in any order.
    dice: NDArray[np.uint8]
    #: All that are in hand.
    rerolls: Ints
    #: Added to every value.
    total: Floats


def move_values(table: PointsTable, positions: Positions, values: Floats, best: Ints) -> None:
    """Fill in values[position, move], with -inf for a move that is not legal, and the best move."""
    for now, alike in table.model.by_moment(positions.state, positions.rerolls):
        for start in range(0, len(alike), LANES):
            some = alike[start : start + LANES]
            found, best[some] = _at(table, now, positions.state[some], positions.dice[some])
            values[some] = found + positions.total[some, None]


def _at(
    table: PointsTable, now: Moment, state: Ints, dice: NDArray[np.uint8]
) -> tuple[Floats, Ints]:
    model, turn = table.model, table.turn(state)
    lane = np.arange(len(state))[:, None]
    keeps = keeps_held(dice)
    by_hold = turn.values(now)[keeps, lane]

    roll = turn.keeps.by_code[FACE_CODES[dice - 1].sum(axis=1)] - turn.keeps.first_roll
    allowed = model.by_roll[int(now.first)].T[roll]
    by_box = np.full((len(state), model.boxes), -np.inf)
    np.maximum.at(by_box, (lane, model.box[allowed]), turn.worth(now)[allowed, lane])
    return np.hstack([by_hold, by_box]), best_numbers(by_hold, keeps, by_box)
