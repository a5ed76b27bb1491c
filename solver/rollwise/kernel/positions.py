"""Many unrelated positions at once, eight to a vector, from a solved table of points."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.kernel.compiler import inline, kernel
from rollwise.kernel.states import States, allows, states, step, unpack
from rollwise.kernel.sweeps import run_sweep
from rollwise.kernel.threads import Team
from rollwise.kernel.turn import Scratch, Turn, scratch, settle, turn_of
from rollwise.kernel.vectors import LANES, splat, store
from rollwise.rules.lattice import FACE_CODES, Floats, Ints, lattice
from rollwise.rules.options import options
from rollwise.rules.rules import Rules

#: Expected scores closer than this are equal: rounding cannot part them further.
TIE = 1e-9


class Positions(NamedTuple):
    state: Ints
    #: [position, die]: the pips, in any order.
    dice: NDArray[np.uint8]
    rolls_left: Ints
    total: Floats


class Index(NamedTuple):
    """From dice to keeps, and from a roll to its options: by_roll[starts[roll] : ...]."""

    face_codes: Ints
    by_code: Ints
    by_roll: Ints
    starts: Ints
    #: Scratch: the code and then the number of the keep for each choice of dice to hold.
    keeps: Ints


def move_values(rules: Rules, table: Floats, p: Positions, team: Team) -> tuple[Floats, Ints]:
    """Each position's values, for every choice of dice and then every box, and its best move."""
    s, t, by_roll = states(rules), team.call(turn_of, rules), options(rules).by_roll
    listed, starts = np.concatenate(by_roll), np.cumsum([0, *map(len, by_roll)])
    count, holds = len(p.state), 1 << rules.dice
    values, best = np.empty((count, holds - 1 + s.boxes)), np.empty(count, np.int64)

    def solve(start: int, stop: int) -> None:
        by_code = lattice(rules.dice).by_code
        index = Index(FACE_CODES, by_code, listed, starts, np.zeros(holds, np.int64))
        _move_values(s, t, scratch(t), index, table, p, values, best, start, stop)

    team.run(solve, count, count)
    return values, best


@inline
def settle_states(
    s: States, t: Turn, work: Scratch, table: Floats, state: Ints, first: int, lanes: int
) -> None:
    """`settle` for state[first : first + lanes]. Every option is live, at -inf where illegal."""
    count = len(s.box)
    for option in range(count):
        store(work.worth, option * LANES, splat(-np.inf))
        work.live[option] = option
    for lane in range(lanes):
        bits, need = unpack(s, state[first + lane])
        option = 0
        while option < count:
            end = t.alike_until[np.uint64(option)]
            if allows(s, bits, np.uint64(option)):
                for n in range(option, end):
                    after, gain = step(s, bits, need, np.uint64(n))
                    work.worth[np.uint64(n * LANES + lane)] = gain + table[np.uint64(after)]
            option = end
    settle(t, work, count)


@inline
def _read_lane(
    s: States, t: Turn, work: Scratch, x: Index, p: Positions, i: int, lane: int, out: Floats
) -> int:
    """Write one position's values, and return its best move, breaking ties as advice does."""
    holds = len(x.keeps) - 1
    x.keeps[0] = 0
    for die in range(p.dice.shape[1]):
        code = x.face_codes[p.dice[i, die] - 1]
        for hold in range(1 << die):
            x.keeps[np.uint64(hold + (1 << die))] = x.keeps[hold] + code
    for hold in range(holds + 1):
        x.keeps[hold] = x.by_code[np.uint64(x.keeps[hold])]

    best, most, total = -1, -np.inf, p.total[i]
    for box in range(s.boxes):
        out[i, holds + box] = -np.inf
    roll = x.keeps[holds] - t.first_roll
    for n in range(x.starts[roll], x.starts[roll + 1]):
        option = x.by_roll[np.uint64(n)]
        move, value = holds + s.box[np.uint64(option)], work.worth[np.uint64(option * LANES + lane)]
        out[i, np.uint64(move)] = max(out[i, np.uint64(move)], total + value)
        if value > most + TIE:
            best, most = move, value
    for hold in range(holds):
        keep = x.keeps[hold]
        value = work.values[np.uint64(keep * LANES + lane)] if p.rolls_left[i] else -np.inf
        out[i, hold] = total + value
        if value > most + TIE or (value > most - TIE and best < holds and keep > x.keeps[best]):
            best, most = hold, value
    return best


@kernel
def _move_values(
    s: States,
    t: Turn,
    work: Scratch,
    index: Index,
    table: Floats,
    p: Positions,
    values: Floats,
    best: Ints,
    start: int,
    stop: int,
) -> None:
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        settle_states(s, t, work, table, p.state, first, lanes)
        waiting, rolls_left = lanes, 0
        while waiting:
            if rolls_left > 1:
                run_sweep(t.choose, work.values)
            if rolls_left > 0:
                run_sweep(t.average, work.values)
            for lane in range(lanes):
                i = first + lane
                if p.rolls_left[i] == rolls_left:
                    best[i] = _read_lane(s, t, work, index, p, i, lane, values)
                    waiting -= 1
            rolls_left += 1
