"""Chances of winning a race, with leads in the lanes. Targets and duels differ only in `flip`.

chance[mover, other, lead] = turn(worth)
target:  worth[option] = later[mover after the option, other, lead + gain]
duel:    worth[option] = 1 - later[other, mover after the option, -(lead + gain)]
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.kernel.compiler import inline, kernel
from rollwise.kernel.layers import Layer
from rollwise.kernel.states import States, allows, states, step, unpack
from rollwise.kernel.threads import Team
from rollwise.kernel.turn import Scratch, Turn, scratch, turn, turn_of
from rollwise.kernel.vectors import LANES, any_above, larger, load, splat, store
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules


class Lines(NamedTuple):
    """For each live option: the index of its next state, its gain, and its start in `worth`."""

    after: Ints
    gain: Ints
    start: Ints
    #: The options' worth by lead. Those with the same next state share one stretch of it.
    worth: Floats


def solve_layer(rules: Rules, layer: Layer, later: Layer, flip: bool, team: Team) -> None:
    """Fill in the layer's chances from those of the layer one turn later."""
    s, t = states(rules), team.call(turn_of, rules)
    count, widest = len(s.box), int(np.diff(layer.starts).max()) + LANES
    layer, later = _read_only(layer), _read_only(later, chances=True)

    def solve(start: int, stop: int) -> None:
        after, gain, begin = np.empty((3, count), np.int64)
        lines = Lines(after, gain, begin, np.empty(count * widest))
        _solve_pairs(s, t, scratch(t), lines, layer, later, flip, start, stop)

    team.run(solve, len(layer.lows), len(layer.chances))


def _read_only(layer: Layer, chances: bool = False) -> Layer:
    """Numba compiles anew for read-only arrays, so those from memory pose as those from a file."""
    arrays = [np.asarray(array).view() for array in layer]
    for array in arrays if chances else arrays[:-1]:
        array.flags.writeable = False
    return Layer(*arrays)


@inline
def find(ordered: Ints, value: int) -> int:
    """The index of a value in a sorted array that holds it."""
    low, size = 0, len(ordered)
    while size > 1:
        half = size >> 1
        low += half * (ordered[low + half] <= value)
        size -= half
    return low


@inline
def _list_options(s: States, work: Scratch, lines: Lines, state: int, later: Ints) -> int:
    bits, need = unpack(s, state)
    count, last, index = 0, -1, 0
    for option in range(len(s.box)):
        if allows(s, bits, option):
            after, lines.gain[count] = step(s, bits, need, option)
            if after != last:
                last, index = after, find(later, after)
            work.live[count], lines.after[count] = option, index
            count += 1
    return count


@inline
def _lay_out(
    lines: Lines, count: int, later: Layer, flip: bool, other: int, low: int, width: int
) -> None:
    """Copy out the later chances that the leads from `low` on need, as the mover sees them."""
    origin = end = 0
    for n in range(count):
        gain, after = lines.gain[n], lines.after[n]
        if n == 0 or after != lines.after[n - 1] or not lines.gain[n - 1] <= gain <= end - origin:
            origin = end - gain
        lines.start[n] = origin + gain
        pair = other * len(later.others) + after if flip else after * len(later.others) + other
        first, size = later.starts[pair], later.starts[pair + 1] - later.starts[pair]
        lowest = later.lows[pair]
        for place in range(end, origin + gain + width):
            lead = low + place - origin
            i = (-lead if flip else lead) - lowest
            chance = 0.0 if i < 0 else 1.0 if i >= size else later.chances[np.uint64(first + i)]
            lines.worth[np.uint64(place)] = 1.0 - chance if flip else chance
        end = origin + gain + width


@inline
def _solve_leads(
    t: Turn, work: Scratch, lines: Lines, count: int, out: NDArray[np.float32], first: int, end: int
) -> None:
    won = False
    for place in range(first, end, LANES):
        if won:
            # A greater lead is never worse.
            store(work.values, 0, splat(1.0))
        else:
            best = splat(0.0)
            for n in range(count):
                worth = load(lines.worth, lines.start[n] + place - first)
                store(work.worth, n * LANES, worth)
                best = larger(best, worth)
            if any_above(best, splat(0.0)):
                turn(t, work, count)
            else:
                store(work.values, 0, best)
            won = bool(np.float32(work.values[LANES - 1]) >= 1)
        for lane in range(min(LANES, end - place)):
            out[place + lane] = work.values[lane]


@kernel
def _solve_pairs(
    s: States,
    t: Turn,
    work: Scratch,
    lines: Lines,
    layer: Layer,
    later: Layer,
    flip: bool,
    start: int,
    stop: int,
) -> None:
    count = 0
    for pair in range(start, stop):
        mover, other = divmod(pair, len(layer.others))
        if pair == start or other == 0:
            after = later.others if flip else later.movers
            count = _list_options(s, work, lines, layer.movers[mover], after)
        first, end = layer.starts[pair], layer.starts[pair + 1]
        if end > first:
            _lay_out(lines, count, later, flip, other, layer.lows[pair], end - first + LANES)
            _solve_leads(t, work, lines, count, layer.chances, first, end)
