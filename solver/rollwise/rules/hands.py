"""Classic poker dice: the house rules, and how hands rank and are named."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from rollwise.base.errors import InputError
from rollwise.base.text import counted, listed, quoted, whole
from rollwise.rules.dice import POKER_FACES, read_dice
from rollwise.rules.lattice import Dice, Ints, lattice

NAME = "Classic poker dice"
DICE = 5
ROLLS = 3
MAX_ROLLS = 5
MAX_PLAYERS = 10
STRAIGHTS = ("high", "normal", "none")
#: The house rules that a record of version 1 cannot state.
LATER_KEYS = ("rolls", "in_the_open")

_BY_SHAPE = {
    (1, 1, 1, 1, 1): "bust",
    (2, 1, 1, 1): "one pair",
    (2, 2, 1): "two pairs",
    (3, 1, 1): "three of a kind",
    (3, 2): "full house",
    (4, 1): "four of a kind",
    (5,): "five of a kind",
}
_POKER_WORDS = ("nine", "ten", "jack", "queen", "king", "ace")
_PIP_WORDS = ("one", "two", "three", "four", "five", "six")


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    """How one table plays classic poker dice. `wild` is a face: pips, or a poker face as text."""

    straights: str = "normal"
    kickers: bool = True
    leader_sets_rolls: bool = False
    wild: int | str | None = None
    #: The most rolls that each player has.
    rolls: int = ROLLS
    #: Whether two players both roll, and see each other's dice, before the first one rerolls.
    in_the_open: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "rolls", whole(self.rolls, "`rolls=`", 1, MAX_ROLLS))
        for key in ("kickers", "leader_sets_rolls", "in_the_open"):
            if (value := getattr(self, key)) not in (True, False):
                text = "the text " * isinstance(value, str)
                raise InputError(f"{key} must be true or false, not {text}{quoted(value)}.")
        if self.straights not in STRAIGHTS:
            choices = listed(STRAIGHTS, "or")
            raise InputError(f"straights must be {choices}, not {quoted(self.straights)}.")
        if self.wild is not None:
            faces = read_dice(self.wild)[0]
            if len(faces) != 1:
                raise InputError(f"wild must be one face, like 9 or A, not {quoted(self.wild)}.")
            object.__setattr__(self, "wild", faces[0])


class Hand(NamedTuple):
    """Hands compare as they rank: by `level`, then by the faces that count, in order."""

    level: int
    faces: Dice
    rank: str


def ranks(house: HouseRules) -> list[str]:
    """From the worst to the best."""
    names = list(_BY_SHAPE.values())
    if house.straights != "none":
        names.insert(names.index("full house") + (house.straights == "high"), "straight")
    return names


def _natural(house: HouseRules, roll: Dice) -> Hand:
    groups = sorted(((roll.count(face), face) for face in set(roll)), reverse=True)
    rank = _BY_SHAPE[tuple(size for size, _ in groups)]
    if rank == "bust" and roll[-1] - roll[0] == DICE - 1 and house.straights != "none":
        return Hand(ranks(house).index("straight"), roll[-1:], "straight")
    faces = tuple(face for size, face in groups if house.kickers or size > 1)
    return Hand(ranks(house).index(rank), faces, rank)


@cache
def hands(house: HouseRules) -> tuple[list[Hand], Ints]:
    """The distinct hands from the worst to the best, and each roll's place among them."""
    keeps = lattice(DICE)
    made = [_natural(house, roll) for roll in keeps.rolls]
    if house.wild is not None:
        readings = keeps.readings(int(house.wild))
        made = [max(made[n] for n in np.flatnonzero(row)) for row in readings]
    places = {hand: place for place, hand in enumerate(sorted(set(made)))}
    return list(places), np.array([places[hand] for hand in made])


def strength(house: HouseRules, roll: Dice) -> int:
    return int(hands(house)[1][lattice(DICE).roll_number(roll)])


def hand_name(house: HouseRules, roll: Dice, poker: bool = True) -> str:
    """Such as "two pairs, aces and tens, with a king"."""
    _, faces, rank = hands(house)[0][strength(house, roll)]
    words = [(_POKER_WORDS if poker else _PIP_WORDS)[face - 1] for face in faces]
    if rank == "straight":
        return f"a straight, {words[0]} high"
    if rank == "bust":
        return f"a bust, {words[0]} high" if words else "a bust"
    count = next(sum(size > 1 for size in shape) for shape, is_ in _BY_SHAPE.items() if is_ == rank)
    groups = [word + ("es" if word == "six" else "s") for word in words[:count]]
    if rank == "full house":
        return f"a full house, {groups[0]} over {groups[1]}"
    spare = [f"{'an' if word == 'ace' else 'a'} {word}" for word in words[count:]]
    return f"{rank}, {listed(groups)}" + (f", with {listed(spare)}" if spare else "")


def sentences(house: HouseRules) -> list[str]:
    """The rules in force, in words."""
    spare = ", and then the spare dice" if house.kickers else ". Spare dice don't break ties"
    found = [
        "Five dice show 9, 10, J, Q, K and A. "
        f"Each player in turn has up to {counted(house.rolls, 'roll')}.",
        f"The best hand wins: {', '.join(ranks(house)[::-1])}. Equal hands split the pot.",
        f"Within a rank the groups count first, by size and then by face{spare}.",
    ]
    if house.in_the_open:
        found.append("Both players roll, and see each other's dice, before the first one rerolls.")
    if house.leader_sets_rolls:
        found.append("Nobody gets more rolls than the first player took.")
    if house.wild is not None:
        found.append(f"The {POKER_FACES[int(house.wild) - 1]} stands for any face.")
    return found
