"""Every keep of a number of dice, and how keeps differ by one die."""

from __future__ import annotations

from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement, pairwise

import numpy as np
from numpy.typing import NDArray

Dice = tuple[int, ...]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

FACES = range(1, 7)
MAX_DICE = 6
# A keep's code is its count of each face in base 7, so adding a die adds a constant.
FACE_CODES = 7 ** np.arange(6)


class Lattice:
    """The keeps from no dice to all of them, smallest first. The whole rolls come last."""

    def __init__(self, dice: int) -> None:
        levels = [list(combinations_with_replacement(FACES, size)) for size in range(dice + 1)]
        self.keeps: list[Dice] = [keep for level in levels for keep in level]
        self.index = {keep: number for number, keep in enumerate(self.keeps)}
        self.rolls: list[Dice] = levels[-1]
        self.first_roll = len(self.keeps) - len(self.rolls)
        ends = np.cumsum([0, *map(len, levels)]).tolist()
        self.levels = [slice(start, stop) for start, stop in pairwise(ends)]

        padded = np.array([keep + (0,) * (dice - len(keep)) for keep in self.keeps])
        counts = (padded[:, :, None] == np.array(FACES)).sum(axis=1)
        codes = counts @ FACE_CODES
        self.counts: Ints = counts[self.first_roll :]
        self.by_code: Ints = np.zeros(7**6, np.int64)
        self.by_code[codes] = np.arange(len(codes))
        #: [keep, face]: the keep with one more die.
        self.larger: Ints = self.by_code[codes[: self.first_roll, None] + FACE_CODES]
        #: [keep, face]: the keep with one die fewer, or the keep itself if it lacks that face.
        self.smaller: Ints = self.by_code[codes[:, None] - FACE_CODES * (counts > 0)]

    def only(self, roll: Dice) -> Floats:
        """[roll]: its chance once this one is on the table."""
        return np.asarray(np.arange(len(self.rolls)) == self.roll_number(roll), float)

    def roll_number(self, roll: Dice) -> int:
        return self.index[tuple(sorted(roll))] - self.first_roll

    def readings(self, wild: int) -> NDArray[np.bool_]:
        """[roll, other roll]: whether the one can be read as the other, if this face is wild."""
        fixed = self.counts * (np.array(FACES) != wild)
        return np.asarray((self.counts >= fixed[:, None]).all(axis=2))

    @cached_property
    def one_die_fewer(self) -> NDArray[np.bool_]:
        """[roll, roll of one die fewer]: whether the one has the other in it."""
        return np.asarray(self.chances[self.levels[-2]].T > 0)

    @cached_property
    def parts(self) -> list[tuple[slice, Ints]]:
        """Each level but the empty keep's, with [0, keep] itself and [1:, keep] one die fewer."""
        found = []
        for size, level in enumerate(self.levels[1:], 1):
            # Sorting puts the keep itself last, where it pads those with few different faces.
            fewer = np.sort(self.smaller[level], axis=1)[:, :size]
            found.append((level, np.vstack([np.arange(level.start, level.stop), fewer.T])))
        return found

    @cached_property
    def parts_in_two_steps(self) -> list[tuple[slice, Ints]]:
        """As `parts`, but the keeps that lack one die go straight to all the keeps in them."""
        level = self.levels[-2]
        rows = [
            [self.index[part] for part in (keep, *keeps_of(keep))] for keep in self.keeps[level]
        ]
        longest = max(map(len, rows))
        within = np.array([row + row[:1] * (longest - len(row)) for row in rows]).T.copy()
        return [(level, within), self.parts[-1]]

    @cached_property
    def larger_by_level(self) -> list[tuple[slice, Ints]]:
        """`larger` for each level but the rolls', from the largest down.

        Its axes are [the three low faces or the three high, face among those, keep].
        """
        levels = reversed(self.levels[:-1])
        return [(level, self.larger[level].T.copy().reshape(2, 3, -1)) for level in levels]

    @cached_property
    def chances(self) -> Floats:
        """[keep, roll]: the chance of that roll after throwing the dice that the keep lacks."""
        chances = np.eye(len(self.keeps), len(self.rolls), -self.first_roll)
        for level in reversed(self.levels[:-1]):
            chances[level] = chances[self.larger[level].T].sum(axis=0) / 6
        return chances[: self.first_roll]


@cache
def lattice(dice: int) -> Lattice:
    return Lattice(dice)


@cache
def keeps_of(roll: Dice) -> tuple[Dice, ...]:
    """Each keep that rerolls at least one die of a sorted roll, largest first."""
    sizes = reversed(range(len(roll)))
    return tuple(keep for size in sizes for keep in dict.fromkeys(combinations(roll, size)))
