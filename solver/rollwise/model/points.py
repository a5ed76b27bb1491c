"""The table of expected points to come: its layout, and solving it in numpy.

    table[state] = turn(worth),  where  worth[option] = gain + table[state after the option]

A row needs only itself and rows with one lower box fewer. So rows with equally many open lower
boxes form a layer, and can be solved in any order or side by side.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.futures import Block, levels_of, rows_below
from rollwise.model.states import Model
from rollwise.model.ties import POINTS_TIE
from rollwise.model.turn import LANES, CardTurn
from rollwise.rules.lattice import Floats, Ints

#: Places that `agrees_with_numpy` looks at.
_SAMPLE = 48


class Layout(NamedTuple):
    """Where a table keeps its states: at `starts[line] + tally`, for tallies below `ends[line]`.

    Tallies with fewer open boxes come first, and have more turns behind them to save rerolls in.
    So the tallies that a line needs are its first ones, and they are whole levels.
    """

    starts: Ints
    ends: Ints
    size: int
    #: The rows to solve, layer by layer, in the order in which that must be done.
    layers: list[Ints]

    @property
    def lengths(self) -> Ints:
        """[line]: how many states it has."""
        return self.ends

    @property
    def states(self) -> int:
        return int(self.lengths.sum())


class PointsTable(NamedTuple):
    model: Model
    layout: Layout
    #: An array of float64 or float32, or one in a table file. A full card is worth 0.
    values: Any

    def has(self, state: Any) -> Any:
        """Whether the state is in the table. If it is, so is all that can follow it."""
        line, tally = divmod(state, self.model.width)
        return tally < self.layout.ends[line]

    def place(self, state: Any) -> Any:
        line, tally = np.divmod(state, self.model.width)
        return self.layout.starts[line] + tally

    def take(self, state: Any) -> Any:
        return self.values.take(self.place(state))

    def lines_in(self, rows: Ints) -> Ints:
        """The lines of these rows that have any state, by their carried rerolls and then by row."""
        lines = np.arange(0, len(self.layout.ends), self.model.height)[:, None] + rows
        in_use: Ints = lines[self.layout.ends[lines] > 0]
        return in_use

    def count_states(self, rows: Ints) -> int:
        return int(self.layout.lengths[self.lines_in(rows)].sum())

    def lines_of(self, rows: Ints) -> list[Any]:
        """Views of the values in these rows: one for each row and number of carried rerolls."""
        lines = self.lines_in(rows)
        starts = self.layout.starts[lines]
        spans = zip(starts.tolist(), (starts + self.layout.ends[lines]).tolist(), strict=True)
        return [self.values[start:end] for start, end in spans]

    def blocks_of(self, rows: Ints) -> Iterator[Block]:
        """The states to solve in some rows of one layer, level by level from the lowest."""
        model = self.model
        # The rows of a layer have the same tallies, so the first can speak for all.
        ends = self.layout.ends[rows[0] :: model.height]
        for first, end in pairwise(model.upper.levels.tolist()):
            carried = np.flatnonzero(ends > first)
            if len(carried) and model.turns_left(model.state_at(rows[0], first)):
                yield Block(rows, np.arange(first, end), carried)

    def after_options(self, options: Ints, rows: Ints, tallies: Ints, carried: int) -> Floats:
        """[option, row, tally]: its upper bonus and all later turns, or anything if not legal."""
        model = self.model
        lines = carried * model.height + (rows ^ model.row_toggle[options, None])
        effects = np.ix_(model.effect[options], tallies)
        places = self.layout.starts[lines][:, :, None] + model.next_tally[effects][:, None]
        later: Floats = self.values.take(places, mode="clip") + model.bonus[effects][:, None]
        return later

    def turn(self, state: Any) -> CardTurn:
        """The turn of one state, or with a lane for each of an array of states."""
        model, option = self.model, np.arange(len(self.model.box))
        option = option[:, None] if np.ndim(state) else option
        is_legal = model.allows(state, option)
        after, gain = (each[is_legal] for each in model.step(state, option))
        # In lanes, a state with few rerolls is also solved for the most that another has.
        most = np.broadcast_to(model.most_carried(state), is_legal.shape)[is_legal]

        def worth(carried: int) -> Floats:
            later = model.with_carried(after, np.minimum(carried, most)) if carried else after
            by_option = np.full(is_legal.shape, -np.inf)
            by_option[is_legal] = gain + self.take(later)
            return by_option

        return CardTurn(model, worth, POINTS_TIE)


@lru_cache(maxsize=8)
def layout_below(model: Model, state: int) -> Layout:
    """A layout with the state and all that can follow it."""
    layers, turns = rows_below(model, state), int(model.turns_left(state))
    ends = np.zeros((model.most_ever_carried + 1, model.height), np.int64)
    for lowers, rows in enumerate(layers):
        for level in levels_of(model, state, rows):
            saved = model.budget.most_saved(turns, turns - lowers - level)
            ends[: model.carried(state) + saved + 1, rows] = model.upper.levels[level + 1]
    room = ends.ravel()
    is_whole_game = state == model.first_state and not model.budget.carries
    if is_whole_game and room[model.row_arises].min() == model.width:
        # Where a place can be the state's own number, the stored format has it so.
        room = np.full(model.height, model.width)
    return Layout(np.cumsum(room) - room, ends.ravel(), int(room.sum()), layers)


def solve_rows(table: PointsTable, rows: Ints) -> None:
    """Fill in some rows of one layer, given the layer before."""
    model = table.model
    for block in table.blocks_of(rows):
        # The turn of the state that carries the most rerolls also serves those with fewer.
        states = model.state_at(rows[:, None], block.tallies, block.carried[-1]).ravel()
        for first in range(0, len(states), LANES):
            turn = table.turn(states[first : first + LANES])
            for carried in block.carried:
                some = model.with_carried(states[first : first + LANES], carried)
                table.values[table.place(some)] = turn.value(model.first_moment(some[0]))


def agrees_with_numpy(table: PointsTable, rows: Ints) -> bool:
    """Whether a fixed sample of these rows is what a turn in numpy makes of the rest."""
    model, lines = table.model, table.lines_in(rows)
    lines = lines[np.linspace(0, len(lines) - 1, _SAMPLE).astype(np.int64)]
    # A step that is prime and large visits every level of tallies.
    from_the_end = 7919 * np.arange(_SAMPLE) % table.layout.lengths[lines]
    states = lines * np.int64(model.width) + table.layout.ends[lines] - 1 - from_the_end
    states = states[model.turns_left(states) > 0]
    turn, expected = table.turn(states), np.zeros(len(states))
    for first, lanes in model.by_moment(states, model.rerolls(states)):
        expected[lanes] = turn.value(first)[lanes]
    rounding = float(np.finfo(table.values.dtype).eps)
    return np.allclose(table.take(states), expected, rtol=rounding, atol=POINTS_TIE)
