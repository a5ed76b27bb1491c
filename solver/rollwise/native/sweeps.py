"""The steps of a turn as straight-line code: see `model.turn` for what they work out.

All of them work in place on one array of vectors:

    the keeps, whole rolls last | the turn's value | each option's worth | what rolls share

The last two may be elsewhere: see `tight_places`. For `as_integers`, see `straight.best_of`.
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
def sweeps(dice: int, lanes: Lanes, as_integers: bool = False) -> Sweeps:
    keeps = lattice(dice)
    ways = np.rint(keeps.chances[0] * 6**dice).astype(int).tolist()
    links = keeps.larger.tobytes(), keeps.smaller.tobytes()
    recipe = ("sweeps", lanes, as_integers, links, tuple(ways))

    def write() -> Any:
        averaging = [Line(keep, larger) for keep, larger in enumerate(keeps.larger.tolist())]
        choosing = [
            Line(keep, list(dict.fromkeys([keep, *smaller])))
            for keep, smaller in enumerate(keeps.smaller.tolist())
        ]
        rolls = choosing[keeps.first_roll :]
        return module_of(
            mean_of_six("average", lanes, averaging[::-1]),
            best_of("choose_keeps", lanes, choosing[1 : keeps.first_roll], as_integers),
            best_of("choose_rolls", lanes, rolls, as_integers),
            mean_of_best("finish", lanes, rolls, as_integers, ways, len(keeps.keeps)),
        )

    return Sweeps(**machine_code(recipe, Sweeps._fields, write).functions)


class Places(NamedTuple):
    """Where in the array the options' worth is."""

    #: The places run from here, and are so many.
    first: int
    size: int
    #: [option]: its place among those.
    of_option: tuple[int, ...]


def own_places(model: Model) -> Places:
    """A place for each option, which no step writes over."""
    options = len(model.box)
    return Places(len(lattice(model.dice).keeps) + 1, options, tuple(range(options)))


@lru_cache(maxsize=64)
def tight_places(model: Model) -> Places:
    """For a kernel that wants only the turn's value. The array may then fit the fastest cache.

    Options of the very same rolls share a place, which holds the best of them. If a turn is
    settled only once, they are where the keeps will be.
    """
    keeps = lattice(model.dice)
    has = np.zeros((len(model.box), 2, len(keeps.rolls)), bool)
    for first, by_roll in enumerate(model.by_roll):
        has[by_roll, first, np.arange(len(keeps.rolls))] = True
    numbers: dict[bytes, int] = {}
    of_option = tuple(numbers.setdefault(rolls.tobytes(), len(numbers)) for rolls in has)
    is_settled_once = not (model.budget.carries or model.has_first_roll_scores)
    is_among_keeps = is_settled_once and len(numbers) <= keeps.first_roll
    return Places(0 if is_among_keeps else len(keeps.keeps) + 1, len(numbers), of_option)


@lru_cache(maxsize=64)
def settling(
    model: Model, first: bool, lanes: Lanes, places: Places, as_integers: bool = False
) -> int:
    """The address of the step in which each roll becomes the best of its options."""
    keeps, by_roll = lattice(model.dice), np.take(places.of_option, model.by_roll[int(first)].T)
    recipe = ("settle", lanes, as_integers, keeps.first_roll, places, by_roll.tobytes())

    def write() -> Any:
        shared, rolls = _share(by_roll, places.size)
        # The options come first in the room that the rolls leave, and then what they share.
        room = np.arange(places.first, len(keeps.keeps) + 1 + places.size + MOST_SHARED)
        room = room[(room < keeps.first_roll) | (room > len(keeps.keeps))]
        targets = room[places.size :][: len(shared)].tolist()
        targets += range(keeps.first_roll, len(keeps.keeps))
        sources = [room[some].tolist() for some in shared + rolls]
        lines = list(map(Line, targets, sources))
        return module_of(best_of("settle", lanes, lines, as_integers))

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
