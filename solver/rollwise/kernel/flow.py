"""The turn run forwards: the chance that play for points ends it with each option.

The sweeps of `turn` are saved for each reroll and then undone in reverse order. Undoing `choose`
sends a roll's chance down to its best keep, and undoing `average` spreads it over the next roll.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.kernel.compiler import inline, kernel
from rollwise.kernel.positions import TIE, settle_states
from rollwise.kernel.states import States, states
from rollwise.kernel.sweeps import run_sweep
from rollwise.kernel.threads import Team
from rollwise.kernel.turn import Scratch, Turn, scratch, turn_of
from rollwise.kernel.vectors import (
    LANES,
    any_above,
    item,
    load,
    splat,
    store,
    vectors,
    where_at_least,
)
from rollwise.rules.lattice import Floats, Ints, lattice
from rollwise.rules.rules import Rules


class Flow(NamedTuple):
    larger: Ints
    smaller: Ints
    #: The values of all keeps after `settle`, and after each later sweep.
    saved: Floats
    chance: Floats


def option_chances(rules: Rules, table: Floats, state: Ints, team: Team) -> Floats:
    """[state, option]: the chance that the turn ends so."""
    s, t, keeps = states(rules), team.call(turn_of, rules), lattice(rules.dice)
    chances = np.empty((len(state), len(s.box)))

    def solve(start: int, stop: int) -> None:
        saved = vectors((2 * t.rolls - 1) * t.keeps)
        flow = Flow(keeps.larger, keeps.smaller, saved, vectors(t.keeps))
        _option_chances(s, t, scratch(t), flow, table, state, chances, start, stop)

    team.run(solve, len(state), len(state))
    return chances


@inline
def _undo_choose(t: Turn, f: Flow, before: int, after: int) -> None:
    for keep in range(t.keeps - 1, 0, -1):
        place = keep * LANES
        chance = load(f.chance, place)
        if any_above(chance, splat(0.0)):
            # On a tie the chance stays with the larger keep, so scoring comes before rerolling.
            enough = load(f.saved, after + place) - splat(TIE)
            stays = where_at_least(load(f.saved, before + place), enough, chance)
            store(f.chance, place, stays)
            chance = chance - stays
            for face in range(6):
                fewer = f.smaller[keep, face] * LANES
                if fewer != place:
                    moves = where_at_least(load(f.saved, after + fewer), enough, chance)
                    store(f.chance, fewer, load(f.chance, fewer) + moves)
                    chance = chance - moves


@inline
def _undo_average(t: Turn, f: Flow) -> None:
    for keep in range(t.first_roll):
        sixth = load(f.chance, keep * LANES) * splat(1 / 6)
        if any_above(sixth, splat(0.0)):
            store(f.chance, keep * LANES, splat(0.0))
            for face in range(6):
                more = f.larger[keep, face] * LANES
                store(f.chance, more, load(f.chance, more) + sixth)


@inline
def _undo_settle(t: Turn, work: Scratch, f: Flow) -> None:
    """Replace each option's worth by its chance."""
    for option in range(len(work.live)):
        worth, total = load(work.worth, option * LANES) + splat(TIE), splat(0.0)
        if any_above(worth, splat(-np.inf)):
            for i in range(t.starts[option], t.starts[option + 1]):
                roll = item(t.option_rolls, i)
                chance = load(f.chance, roll)
                taken = where_at_least(worth, load(f.saved, roll), chance)
                store(f.chance, roll, chance - taken)
                total = total + taken
        store(work.worth, option * LANES, total)


@kernel
def _option_chances(
    s: States,
    t: Turn,
    work: Scratch,
    f: Flow,
    table: Floats,
    state: Ints,
    chances: Floats,
    start: int,
    stop: int,
) -> None:
    size = t.keeps * LANES
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        settle_states(s, t, work, table, state, first, lanes)
        for sweep in range(2 * t.rolls - 1):
            if sweep:
                run_sweep(t.average if sweep % 2 else t.choose, work.values)
            for place in range(0, size, LANES):
                store(f.saved, sweep * size + place, load(work.values, place))
        for keep in range(t.keeps):
            roll = keep - t.first_roll
            store(f.chance, keep * LANES, splat(t.first_chances[roll] if roll >= 0 else 0.0))
        for sweep in range(2 * t.rolls - 2, 0, -2):
            _undo_choose(t, f, (sweep - 1) * size, sweep * size)
            _undo_average(t, f)
        _undo_settle(t, work, f)
        for lane in range(lanes):
            for option in range(len(work.live)):
                chances[first + lane, option] = work.worth[option * LANES + lane]
