"""The steps of a turn as straight-line code: see `model.turn` for what they work out.

All of them work in place on one array of vectors:

    the keeps, whole rolls last | the turn's value | each option's worth | what rolls share

`settle` is compiled for each game, and the other steps once for each number of dice.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.states import Model
from rollwise.native.code import machine_code
from rollwise.native.processor import Lanes
from rollwise.native.straight import Line, best_of, mean_of_best, mean_of_six, module_of
from rollwise.rules.lattice import Ints, lattice

#: The best of two options is worked out once if at least this many rolls have them both.
_LEAST_SHARERS = 4
#: More shared maxima than this would crowd the keeps out of the fastest cache.
MOST_SHARED = 256


class Sweeps(NamedTuple):
    """The address of each step."""

    #: Each keep but the whole rolls becomes the mean of the keeps with one more die.
    average: int
    #: Each keep becomes the best of itself and the keeps in it: first those that reroll some dice,
    choose_keeps: int
    #: and then the whole rolls.
    choose_rolls: int
    #: In place of `choose_rolls`: their mean over a first roll is the turn's value.
    finish: int


@cache
def sweeps(dice: int, lanes: Lanes) -> Sweeps:
    keeps = lattice(dice)
    ways = np.rint(keeps.chances[0] * 6**dice).astype(int).tolist()
    recipe = ("sweeps", lanes, keeps.larger.tobytes(), keeps.smaller.tobytes(), tuple(ways))

    def write() -> Any:
        averaging = [Line(keep, larger) for keep, larger in enumerate(keeps.larger.tolist())]
        choosing = [
            Line(keep, list(dict.fromkeys([keep, *smaller])))
            for keep, smaller in enumerate(keeps.smaller.tolist())
        ]
        rolls = choosing[keeps.first_roll :]
        return module_of(
            mean_of_six("average", lanes, averaging[::-1]),
            best_of("choose_keeps", lanes, choosing[1 : keeps.first_roll]),
            best_of("choose_rolls", lanes, rolls),
            mean_of_best("finish", lanes, rolls, ways, len(keeps.keeps)),
        )

    return Sweeps(**machine_code(recipe, Sweeps._fields, write).functions)


@lru_cache(maxsize=64)
def settling(model: Model, first: bool, lanes: Lanes) -> int:
    """The address of the step in which each roll becomes the best of its options."""
    keeps, by_roll = lattice(model.dice), model.by_roll[int(first)].T
    count, first_option = len(model.box), len(keeps.keeps) + 1
    recipe = ("settle", lanes, keeps.first_roll, first_option, count, by_roll.tobytes())

    def write() -> Any:
        shared, rolls = _share(by_roll, count)
        targets = [first_option + count + n for n in range(len(shared))]
        targets += range(keeps.first_roll, len(keeps.keeps))
        sources = [(first_option + some).tolist() for some in shared + rolls]
        return module_of(best_of("settle", lanes, list(map(Line, targets, sources))))

    return machine_code(recipe, ("settle",), write).functions["settle"]


def _share(by_roll: Ints, count: int) -> tuple[list[Ints], list[Ints]]:
    """Again and again, make the pair of options that most rolls have into one new option.

    Returns those pairs, which are numbered from `count`, and the options then left to each roll.
    """
    has = np.zeros((count + MOST_SHARED, len(by_roll)), np.float32)
    has[by_roll, np.arange(len(by_roll))[:, None]] = 1
    sharers = has @ has.T
    np.fill_diagonal(sharers, 0)
    pairs = []
    for new in range(count, len(has)):
        one, other = divmod(int(sharers.argmax()), len(has))
        if sharers[one, other] < _LEAST_SHARERS:
            break
        pairs.append(np.array([one, other]))
        has[new] = has[one] * has[other]
        has[[one, other]] -= has[new]
        for changed in (one, other, new):
            sharers[changed] = sharers[:, changed] = has @ has[changed]
            sharers[changed, changed] = 0
    return pairs, [np.flatnonzero(options) for options in has.T]
