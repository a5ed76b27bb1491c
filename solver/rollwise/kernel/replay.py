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


def average(keeps: Lattice, final: Floats) -> Floats:
    """`keeps.chances @ final` with `final` below it. By the lattice, many lanes go 3x as fast."""
    values = np.empty((len(keeps.keeps), *final.shape[1:]))
    values[keeps.first_roll :] = final
    for level in reversed(keeps.levels[:-1]):
        np.add.reduce(values.take(keeps.larger[level].T, axis=0), axis=0, out=values[level])
        values[level] *= 1 / 6
    return values


def throw(keeps: Lattice, kept: Floats) -> Floats:
    """`keeps.chances.T @ kept` by the lattice: each keep's chance spreads over one more die."""
    # The rolls start at 0, so the last one can stand in for a face that a keep lacks.
    chances = np.zeros((len(keeps.keeps), *kept.shape[1:]))
    chances[: keeps.first_roll] = kept
    for level, sources in _levels(keeps):
        fewer = np.where(sources[1:] == sources[0], -1, sources[1:])
        chances[level] += chances.take(fewer, axis=0).sum(axis=0) * (1 / 6)
    return chances[keeps.first_roll :]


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
