"""The turn kernel: what one turn is worth, for eight states at once.

`worth` holds what each live option is worth under the goal. `values` holds a vector for each keep.

    settle    values[roll] = max of worth[option], over the options that the roll allows
    average   values[keep] = mean of values[keep + one die], from large keeps to small
    choose    values[keep] = max(values[keep], values[keep - one die]), from small keeps to large

After `average`, a keep holds the value of rerolling the rest. After `choose`, a roll holds the
value of its best keep. A turn is settle, then average and choose for each reroll, then the mean
over the first roll.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.kernel.compiler import inline
from rollwise.kernel.sweeps import run_sweep, sweeps
from rollwise.kernel.vectors import LANES, any_above, item, larger, load, splat, store, vectors
from rollwise.rules.lattice import Floats, Ints, lattice
from rollwise.rules.options import options
from rollwise.rules.rules import Rules

#: Places in `values`: a keep's number times LANES.
Places = NDArray[np.uint16]


class Turn(NamedTuple):
    """The lattice and the options of a game, as flat arrays."""

    rolls: int
    first_roll: int
    keeps: int
    #: The addresses of the two sweeps.
    average: int
    choose: int
    first_chances: Floats
    #: The rolls of an option are option_rolls[starts[option] : starts[option + 1]].
    option_rolls: Places
    starts: Ints
    #: The next option that is legal on other cards than this one is.
    alike_until: Ints
    #: Whether the option is a plain 0 in a box.
    scratches: NDArray[np.bool_]
    #: The rolls with rules of their own, and the options that any of them allows.
    special: Places
    is_special: NDArray[np.bool_]


class Scratch(NamedTuple):
    """One thread's buffers. worth[n] is the vector for the option live[n]."""

    values: Floats
    worth: Floats
    live: Ints


def scratch(t: Turn) -> Scratch:
    count = len(t.scratches)
    return Scratch(vectors(t.keeps), vectors(count), np.zeros(count, np.int64))


def _places(keeps: Any) -> Places:
    return (np.array(keeps, np.int64).ravel() * LANES).astype(np.uint16)


@lru_cache(maxsize=64)
def turn_of(rules: Rules) -> Turn:
    keeps, known = lattice(rules.dice), options(rules)
    first, special = keeps.first_roll, set(known.special)
    is_special = np.array([not special.isdisjoint(rolls) for rolls in known.rolls])
    tests = [(option.mask, option.want) for option in known.all]
    runs = np.cumsum([0, *(this != last for last, this in pairwise(tests))])
    average, choose = sweeps(rules.dice)
    return Turn(
        rules.rolls,
        first,
        len(keeps.keeps),
        average.address,
        choose.address,
        keeps.chances[0].copy(),
        _places([first + roll for rolls in known.rolls for roll in rolls]),
        np.cumsum([0, *map(len, known.rolls)]),
        np.searchsorted(runs, runs, side="right"),
        np.array([option.points == 0 for option in known.all]) & ~is_special,
        _places([first + roll for roll in known.special]),
        is_special,
    )


@inline
def settle(t: Turn, s: Scratch, count: int) -> None:
    values = s.values
    # More points never hurt, so the best 0 is a floor under every roll, even one that scores in
    # that box. That leaves only the options above the floor to visit roll by roll.
    floor = splat(-np.inf)
    for n in range(count):
        if t.scratches[s.live[n]]:
            floor = larger(floor, load(s.worth, n * LANES))
    for roll in range(t.first_roll, t.keeps):
        store(values, roll * LANES, floor)
    for n in range(len(t.special)):
        store(values, item(t.special, n), splat(-np.inf))
    for n in range(count):
        option, worth = s.live[n], load(s.worth, n * LANES)
        if any_above(worth, floor) or t.is_special[option]:
            for i in range(t.starts[option], t.starts[option + 1]):
                roll = item(t.option_rolls, i)
                store(values, roll, larger(worth, load(values, roll)))


@inline
def turn(t: Turn, s: Scratch, count: int) -> None:
    """Leave the turn's worth in the first vector of `values`."""
    values = s.values
    settle(t, s, count)
    for _ in range(t.rolls - 1):
        run_sweep(t.average, values)
        run_sweep(t.choose, values)
    # Two sums take turns, so that one addition need not wait for the last.
    this = that = splat(0.0)
    for roll in range(len(t.first_chances)):
        share = load(values, (t.first_roll + roll) * LANES) * splat(t.first_chances[roll])
        this, that = that, this + share
    store(values, 0, this + that)
