"""The table of expected points, with the columns of a row in the lanes.

    table[state] = turn(worth),  where  worth[option] = gain + table[state after the option]

A row needs only itself and rows with one lower box fewer, so those with equally many open boxes
are solved side by side.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.kernel.compiler import inline, kernel
from rollwise.kernel.states import States, allows, states, step
from rollwise.kernel.sweeps import sweeps
from rollwise.kernel.threads import Team
from rollwise.kernel.turn import Scratch, Turn, scratch, turn, turn_of
from rollwise.kernel.vectors import LANES, any_above, gather, load, splat, store
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules


class Shifts(NamedTuple):
    """What options do to a column. Those that do the same share a shift."""

    of_option: Ints
    #: [shift, column]: the next column, and the upper bonus, or -inf if the option is not legal.
    column: NDArray[np.uint16]
    bonus: NDArray[np.float32]


def compile_points(rules: Rules, team: Team) -> None:
    """Compile the kernels, or load them from the cache, so that a solve can be timed alone."""
    team.call(sweeps, rules.dice)
    if not _solve_rows.signatures:  # type: ignore[attr-defined]
        solve_points(rules, [np.array([0])], team)


def solve_points(rules: Rules, rows: list[Ints], team: Team) -> Floats:
    """The expected points to come, by state number. Rows that are not listed stay 0."""
    s, t = states(rules), team.call(turn_of, rules)
    upper = (1 << s.uppers) - 1
    effects = np.stack([s.mask & upper, s.want & upper, s.toggle & upper, s.upper], axis=1)
    numbers: dict[tuple[int, ...], int] = {}
    of_option = np.array([numbers.setdefault(tuple(e), len(numbers)) for e in effects.tolist()])
    shape = (len(numbers), s.width + LANES)
    shifts = Shifts(of_option, np.zeros(shape, np.uint16), np.full(shape, -np.inf, np.float32))
    team.run(partial(_fill_shifts, s, shifts), len(numbers), 0)

    table = np.zeros(s.height * s.width)

    def solve(layer: Ints, start: int, stop: int) -> None:
        _solve_rows(
            s, t, shifts, scratch(t), np.empty((len(s.box), 4), np.int64), table, layer[start:stop]
        )

    for layer in rows:
        team.run(partial(solve, layer), len(layer), len(layer) * s.width)
    return table


@kernel
def _fill_shifts(s: States, shifts: Shifts, start: int, stop: int) -> None:
    upper = (1 << s.uppers) - 1
    for shift in range(start, stop):
        option = 0
        while shifts.of_option[option] != shift:
            option += 1
        row = s.want[option] & ~upper
        first = ((row ^ s.toggle[option]) >> s.uppers) * s.width
        for column in range(s.width):
            if allows(s, row | s.bits[column], option):
                after, gain = step(s, row | s.bits[column], s.need[column], option)
                shifts.column[shift, column] = after - first
                shifts.bonus[shift, column] = gain - s.points[option]


@inline
def _plan_row(s: States, shifts: Shifts, row: int, plan: Ints) -> int:
    """List the options that the row's lower boxes allow, and return how many there are."""
    count = 0
    for option in range(len(s.box)):
        if row & s.mask[option] >> s.uppers == s.want[option] >> s.uppers:
            plan[count, 0] = option
            plan[count, 1] = (row ^ s.toggle[option] >> s.uppers) * s.width
            plan[count, 2] = shifts.of_option[option] * shifts.bonus.shape[1]
            plan[count, 3] = s.points[option] + s.extra[option] * (row >> s.boxes - s.uppers)
            count += 1
    return count


@kernel
def _solve_rows(
    s: States, t: Turn, shifts: Shifts, work: Scratch, plan: Ints, table: Floats, rows: Ints
) -> None:
    never = splat(-np.inf)
    for row in rows:
        planned = _plan_row(s, shifts, row, plan)
        lower_boxes_open = row & (1 << s.boxes - s.uppers) - 1
        for level in range(0 if lower_boxes_open else 1, s.uppers + 1):
            end = s.levels[level + 1]
            for column in range(s.levels[level], end, LANES):
                count, loaded, after = 0, (-1, -1), never
                for n in range(planned):
                    next_row, shift = plan[n, 1], plan[n, 2] + column
                    bonus = load(shifts.bonus, shift)
                    if any_above(bonus, never):
                        if loaded[0] != next_row or loaded[1] != shift:
                            after = gather(table, next_row, shifts.column, shift) + bonus
                            loaded = (next_row, shift)
                        store(work.worth, count * LANES, after + splat(plan[n, 3]))
                        work.live[count] = plan[n, 0]
                        count += 1
                turn(t, work, count)
                for lane in range(min(LANES, end - column)):
                    table[row * s.width + column + lane] = work.values[lane]
