"""The numbers of moves, as arrays and bots use them.

A *hold* is a choice of dice by their places in the roll: bit i of its number is set if die i is
held. The holds come first, all but that of every die. Number `hold_count + b` then fills box b.
In a game with announcements, the numbers after those announce each box in turn.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.model.upper import flags
from rollwise.rules.lattice import FACE_CODES, Ints, lattice


def hold_count(dice: int) -> int:
    """The ways to hold some of so many dice, but not all. The boxes' numbers start here."""
    return (1 << dice) - 1


def held_places(dice: int) -> Ints:
    """[hold, die]: 1 where the die is held."""
    return flags(np.arange(hold_count(dice)), dice)


def keeps_held(rolls: NDArray[Any]) -> Ints:
    """[position, hold]: the number of the keep that it makes of rolls[position, die]."""
    dice = rolls.shape[1]
    keeps: Ints = lattice(dice).by_code[FACE_CODES[rolls - 1] @ held_places(dice).T]
    return keeps


def dice_held(hold: int, roll: Sequence[int]) -> list[int]:
    return [die for place, die in enumerate(roll) if (hold >> place) & 1]


def hold_for(keep: Sequence[int], roll: Sequence[int]) -> int | None:
    """The hold that keeps these dice, if there is one. Of equal dice it takes the first."""
    wanted, hold = list(keep), 0
    for place, die in enumerate(roll):
        if die in wanted:
            wanted.remove(die)
            hold |= 1 << place
    return None if wanted or hold == hold_count(len(roll)) else hold
