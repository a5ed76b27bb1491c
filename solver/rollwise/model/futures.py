"""The states that can follow a state, turn by turn."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rollwise.model.states import ILLEGAL, Model
from rollwise.rules.lattice import Ints


class Block(NamedTuple):
    """Each of these rows with each of these tallies and numbers of carried rerolls."""

    rows: Ints
    tallies: Ints
    carried: Ints

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.tallies) * len(self.carried)


def rows_below(model: Model, state: int) -> list[Ints]:
    """The rows that a state can reach, its own included, by their count of open boxes."""
    row, rows = int(model.row(state)), np.flatnonzero(model.row_arises)
    may_gain = model.armed if row & model.arming else 0
    stays_armed = (rows & model.armed) >= (row & model.armed)
    rows = rows[((rows & ~(row | may_gain)) == 0) & stays_armed]
    open_boxes = model.open_lowers[rows]
    return [rows[open_boxes == count] for count in range(open_boxes.max() + 1)]


def tallies_below(model: Model, state: int) -> list[Ints]:
    """The tallies that a state can reach, its own included, by their count of open boxes."""
    found = [np.array([model.tally(state)], np.int64)]
    while model.upper.bits[found[0][0]]:
        after = model.next_tally[model.upper_effects[:, None], found[0]]
        found.insert(0, np.flatnonzero(np.bincount(after[after != ILLEGAL])))
    return found


def levels_of(model: Model, state: int, rows: Ints) -> range:
    """The levels that the state can reach in these rows, which have equally many open boxes."""
    return range(min(model.upper.level[model.tally(state)], model.top_level[rows[0]]) + 1)


@lru_cache(maxsize=16)
def blocks_below(model: Model, state: int) -> list[list[Block]]:
    """For each turn from the state itself to the full cards, the blocks that hold its states."""
    turns, carried = int(model.turns_left(state)), int(model.carried(state))
    blocks: list[list[Block]] = [[] for _ in range(turns + 1)]
    tallies = tallies_below(model, state)
    for lowers, rows in enumerate(rows_below(model, state)):
        for level in levels_of(model, state, rows):
            played = turns - lowers - level
            fewest = 0 if played else carried
            most = carried + model.budget.most_saved(turns, played)
            blocks[played].append(Block(rows, tallies[level], np.arange(fewest, most + 1)))
    return blocks


def states_in(model: Model, blocks: list[Block]) -> Ints:
    """The states of these blocks, sorted."""
    parts = [
        model.state_at(block.rows[:, None], block.tallies, block.carried[:, None, None]).ravel()
        for block in blocks
    ]
    return np.sort(np.concatenate(parts, dtype=np.int64))


def states_below(model: Model, state: int) -> list[Ints]:
    """The states of each turn, sorted, from the state itself to the full cards."""
    return [states_in(model, blocks) for blocks in blocks_below(model, state)]


def count_below(model: Model, state: int) -> list[int]:
    """How many states each turn has, from the state itself to the full cards."""
    return [sum(block.size for block in blocks) for blocks in blocks_below(model, state)]
