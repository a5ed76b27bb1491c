"""The states that can follow a state, turn by turn."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.model.states import ILLEGAL, Model
from rollwise.rules.lattice import Ints


class Block(NamedTuple):
    """Each of these rows with each of these columns and numbers of saved rerolls."""

    rows: Ints
    columns: Ints
    saved: Ints

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns) * len(self.saved)


def rows_below(model: Model, state: int) -> list[Ints]:
    """The rows that a state can reach, its own included, by their count of open boxes."""
    row, rows = int(model.row(state)), np.flatnonzero(model.row_arises)
    may_gain = model.armed if row & model.arming else 0
    stays_armed = (rows & model.armed) >= (row & model.armed)
    rows = rows[((rows & ~(row | may_gain)) == 0) & stays_armed]
    open_boxes = np.bitwise_count(rows & ~model.armed)
    return [rows[open_boxes == count] for count in range(open_boxes.max() + 1)]


def columns_below(model: Model, state: int) -> list[Ints]:
    """The columns that a state can reach, its own included, by their count of open boxes."""
    found = [np.array([model.column(state)], np.int64)]
    while model.upper.bits[found[0][0]]:
        after = model.next_column[model.upper_effects[:, None], found[0]]
        found.insert(0, np.flatnonzero(np.bincount(after[after != ILLEGAL])))
    return found


def blocks_below(model: Model, state: int) -> list[list[Block]]:
    """For each turn from the state itself to the full cards, the blocks that hold its states."""
    turns, saved = int(model.turns_left(state)), int(model.saved(state))
    blocks: list[list[Block]] = [[] for _ in range(turns + 1)]
    by_level = columns_below(model, state)
    for lower, rows in enumerate(rows_below(model, state)):
        for level, columns in enumerate(by_level[: model.top_level[rows[0]] + 1]):
            played = turns - lower - level
            most_saved = (saved + played * (model.rolls - 1)) * model.saves
            blocks[played].append(
                Block(rows, columns, np.arange(0 if played else saved, most_saved + 1))
            )
    return blocks


def states_in(model: Model, blocks: list[Block]) -> Ints:
    """Sorted."""
    parts = [
        model.state_at(block.rows[:, None], block.columns, block.saved[:, None, None]).ravel()
        for block in blocks
    ]
    return np.sort(np.concatenate(parts, dtype=np.int64))


def states_below(model: Model, state: int) -> list[Ints]:
    """The states of each turn, sorted, from the state itself to the full cards."""
    return [states_in(model, blocks) for blocks in blocks_below(model, state)]


def count_below(model: Model, state: int) -> list[int]:
    """How many states each of those turns has."""
    return [sum(block.size for block in blocks) for blocks in blocks_below(model, state)]
