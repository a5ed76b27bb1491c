"""The turn kernel's twin in numpy, for one position. It starts without importing numba."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.rules.lattice import Floats, Ints, Lattice, lattice
from rollwise.rules.options import options
from rollwise.rules.rules import Rules


@lru_cache(maxsize=64)
def _option_grid(rules: Rules) -> Ints:
    by_roll = options(rules).by_roll
    most = max(map(len, by_roll))
    return np.array([row + row[:1] * (most - len(row)) for row in by_roll]).T.copy()


@cache
def _levels(keeps: Lattice) -> list[tuple[slice, Ints]]:
    """Each level, with its keeps and then those with one die fewer, padded by repeating."""
    found = []
    for size, level in enumerate(keeps.levels[1:], 1):
        fewer = np.sort(keeps.smaller[level], axis=1)[:, :size]
        found.append((level, np.vstack([np.arange(level.start, level.stop), fewer.T])))
    return found


def settle(rules: Rules, worth: Floats) -> Floats:
    """What each final roll is worth, given each option's worth (-inf if it is not legal)."""
    final: Floats = worth.take(_option_grid(rules)).max(axis=0)
    return final


def choose(keeps: Lattice, values: NDArray[Any]) -> NDArray[Any]:
    """The value of the best keep in each roll. It overwrites `values`, and keeps further axes."""
    for level, sources in _levels(keeps):
        np.maximum.reduce(values.take(sources, axis=0), axis=0, out=values[level])
    return values[keeps.first_roll :]


def keep_values(dice: int, final: Floats, rolls_left: int) -> Floats:
    """What each keep is worth with so many rolls left. The empty keep comes first."""
    keeps = lattice(dice)
    values: Floats = keeps.chances @ final
    for _ in range(rolls_left - 1):
        values = keeps.chances @ choose(keeps, np.concatenate([values, final]))
    return values


def turn_value(rules: Rules, worth: Floats) -> float:
    """What the turn is worth before its first roll."""
    return float(keep_values(rules.dice, settle(rules, worth), rules.rolls)[0])
