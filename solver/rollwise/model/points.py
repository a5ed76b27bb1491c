"""The table of expected points to come: its layout, and solving it in numpy.

    table[state] = turn(worth),  where  worth[option] = gain + table[state after the option]

A row needs only itself and rows with one lower box fewer. So rows with equally many open lower
boxes form a layer, and can be solved in any order or side by side.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.futures import rows_below
from rollwise.model.states import Model
from rollwise.model.turn import LANES, POINTS_TIE, CardTurn
from rollwise.rules.lattice import Floats, Ints

#: Places that `agrees_with_numpy` looks at.
_SAMPLE = 48


class Layout(NamedTuple):
    """Where a table keeps its states: `starts[line] + column`, for columns below `lengths[line]`.

    Columns with fewer open boxes come first, and have more turns behind them to save rerolls in.
    So the columns that a line needs are its first ones, and they are whole levels.
    """

    starts: Ints
    lengths: Ints
    size: int
    #: The rows to solve, layer by layer, in the order in which that must be done.
    layers: list[Ints]

    @property
    def states(self) -> int:
        return int(self.lengths.sum())


class PointsTable(NamedTuple):
    model: Model
    layout: Layout
    #: An array of float64 or float32, or one in a table file. A full card holds 0.
    values: Any

    def holds(self, state: int) -> bool:
        """If it holds a state, it also holds all that can follow."""
        line, column = divmod(state, self.model.width)
        return bool(column < self.layout.lengths[line])

    def take(self, state: Any) -> Any:
        line, column = np.divmod(state, self.model.width)
        return self.values.take(self.layout.starts[line] + column)

    def count_states(self, rows: Ints) -> int:
        return int(self.layout.lengths.reshape(-1, self.model.height)[:, rows].sum())

    def lines_of(self, rows: Ints) -> list[Any]:
        """Views of the values in these rows: one for each row and number of saved rerolls."""
        starts, lengths = (each.reshape(-1, self.model.height)[:, rows] for each in self.layout[:2])
        spans = zip(starts[lengths > 0].tolist(), lengths[lengths > 0].tolist(), strict=True)
        return [self.values[start : start + length] for start, length in spans]

    def turn(self, state: Any) -> CardTurn:
        """The turn of one state, or with a lane for each of an array of states."""
        model, option = self.model, np.arange(len(self.model.box))
        option = option[:, None] if np.ndim(state) else option
        is_legal = model.allows(state, option)
        after, gain = (each[is_legal] for each in model.step(state, option))
        # In lanes, a state with few rerolls is also solved for the most that another has.
        most = np.broadcast_to(model.rerolls(state), is_legal.shape)[is_legal]

        def worth(rerolls: int) -> Floats:
            later = model.with_saved(after, np.minimum(rerolls, most)) if rerolls else after
            by_option = np.full(is_legal.shape, -np.inf)
            by_option[is_legal] = gain + self.take(later)
            return by_option

        return CardTurn(model, worth, POINTS_TIE)


@lru_cache(maxsize=8)
def layout_below(model: Model, state: int) -> Layout:
    """A layout that holds the state and all that can follow it."""
    layers, each_turn = rows_below(model, state), (model.rolls - 1) * model.saves
    turns, saved = int(model.turns_left(state)), int(model.saved(state))
    open_uppers = turns - (len(layers) - 1)
    lengths = np.zeros((each_turn * model.boxes + 1, model.height), np.int64)
    for lower, rows in enumerate(layers):
        for level in range(min(open_uppers, model.top_level[rows[0]]) + 1):
            most_saved = saved + each_turn * (turns - lower - level)
            lengths[: most_saved + 1, rows] = model.upper.levels[level + 1]
    room = lengths.ravel()
    if (
        state == model.first_state
        and not model.saves
        and room[model.row_arises].min() == model.width
    ):
        # Where a place can be the state's own number, the stored format has it so.
        room = np.full(model.height, model.width)
    ends = np.cumsum(room)
    return Layout(ends - room, lengths.ravel(), int(ends[-1]), layers)


def solve_rows(table: PointsTable, rows: Ints) -> None:
    """Fill in some rows of one layer, given the layer before."""
    model, (starts, lengths, *_) = table.model, table.layout
    for level in range(model.uppers + 1):
        columns = np.arange(*model.upper.levels[level : level + 2])
        # The rows of a layer have the same lengths, so the first can speak for all.
        saved_counts = int((lengths[rows[0] :: model.height] > columns[0]).sum())
        states = model.state_at(rows[:, None], columns, saved_counts - 1).ravel()
        if not saved_counts or not model.turns_left(states[0]):
            continue
        for first in range(0, len(states), LANES):
            turn = table.turn(states[first : first + LANES])
            for saved in range(saved_counts):
                some = model.with_saved(states[first : first + LANES], saved)
                line, column = np.divmod(some, model.width)
                table.values[starts[line] + column] = turn.value(model.rolls - 1 + saved)


def agrees_with_numpy(table: PointsTable, rows: Ints) -> bool:
    """Whether a fixed sample of these rows holds what a turn in numpy makes of the rest."""
    model, lengths = table.model, table.layout.lengths.reshape(-1, table.model.height)[:, rows]
    saved, row = np.nonzero(lengths)
    picks = np.linspace(0, len(row) - 1, _SAMPLE).astype(np.int64)
    saved, row = saved[picks], row[picks]
    # A step that is prime and large visits every level of columns.
    column = (lengths[saved, row] - 1 - 7919 * np.arange(_SAMPLE)) % lengths[saved, row]
    states = model.state_at(rows[row], column, saved)
    states = states[model.turns_left(states) > 0]
    turn, rerolls = table.turn(states), model.rerolls(states)
    expected = np.zeros(len(states))
    for count in set(rerolls.tolist()):
        expected[rerolls == count] = turn.value(count)[rerolls == count]
    rounding = float(np.finfo(table.values.dtype).eps)
    return np.allclose(table.take(states), expected, rtol=rounding, atol=POINTS_TIE)
