"""Classic poker dice: the house rules, and how hands rank and are named."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from rollwise.base.sentences import Argument, Sentence, Worded, all_of, one_of, say, say_counted
from rollwise.base.text import quoted, whole
from rollwise.rules.dice import POKER_FACES, read_dice
from rollwise.rules.keys import bad_rule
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
#: By the name that `ranks` and JSON have.
RANK_WORDS = {
    "bust": say("bust"),
    "one pair": say("one pair"),
    "two pairs": say("two pairs"),
    "three of a kind": say("three of a kind"),
    "straight": say("straight"),
    "full house": say("full house"),
    "four of a kind": say("four of a kind"),
    "five of a kind": say("five of a kind"),
}


class _FaceWords(NamedTuple):
    bare: Sentence
    one: Sentence
    many: Sentence


_POKER_WORDS = (
    _FaceWords(say("nine"), say("a nine"), say("nines")),
    _FaceWords(say("ten"), say("a ten"), say("tens")),
    _FaceWords(say("jack"), say("a jack"), say("jacks")),
    _FaceWords(say("queen"), say("a queen"), say("queens")),
    _FaceWords(say("king"), say("a king"), say("kings")),
    _FaceWords(say("ace"), say("an ace"), say("aces")),
)
_PIP_WORDS = (
    _FaceWords(say("one"), say("a one"), say("ones")),
    _FaceWords(say("two"), say("a two"), say("twos")),
    _FaceWords(say("three"), say("a three"), say("threes")),
    _FaceWords(say("four"), say("a four"), say("fours")),
    _FaceWords(say("five"), say("a five"), say("fives")),
    _FaceWords(say("six"), say("a six"), say("sixes")),
)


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
        object.__setattr__(self, "rolls", whole(self.rolls, Argument("rolls"), 1, MAX_ROLLS))
        for key in ("kickers", "leader_sets_rolls", "in_the_open"):
            if (value := getattr(self, key)) not in (True, False):
                given: object = quoted(value)
                if isinstance(value, str):
                    given = say("the text {text}", text=given)
                raise bad_rule(
                    say("{key} must be true or false, not {given}.", key=key, given=given)
                )
        if self.straights not in STRAIGHTS:
            raise bad_rule(
                say(
                    "{key} must be {choices}, not {given}.",
                    key="straights",
                    choices=one_of(STRAIGHTS),
                    given=quoted(self.straights),
                )
            )
        if self.wild is not None:
            faces = read_dice(self.wild)[0]
            if len(faces) != 1:
                raise bad_rule(
                    say("wild must be one face, like 9 or A, not {given}.", given=quoted(self.wild))
                )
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


def hand_words(house: HouseRules, roll: Dice, poker: bool = True) -> Sentence:
    """Such as "two pairs, aces and tens, with a king"."""
    _, faces, rank = hands(house)[0][strength(house, roll)]
    words = [(_POKER_WORDS if poker else _PIP_WORDS)[face - 1] for face in faces]
    if rank == "straight":
        return say("a straight, {face} high", face=words[0].bare)
    if rank == "bust":
        return say("a bust, {face} high", face=words[0].bare) if words else say("a bust")
    if rank == "full house":
        return say("a full house, {three} over {pair}", three=words[0].many, pair=words[1].many)
    count = 2 if rank == "two pairs" else 1
    groups, spare = all_of(word.many for word in words[:count]), words[count:]
    if not spare:
        return say("{rank}, {groups}", rank=RANK_WORDS[rank], groups=groups)
    return say(
        "{rank}, {groups}, with {spare}",
        rank=RANK_WORDS[rank],
        groups=groups,
        spare=all_of(word.one for word in spare),
    )


_RANKINGS = {
    "high": say(
        "The best hand wins: five of a kind, four of a kind, straight, full house, "
        "three of a kind, two pairs, one pair, bust. Equal hands split the pot."
    ),
    "normal": say(
        "The best hand wins: five of a kind, four of a kind, full house, straight, "
        "three of a kind, two pairs, one pair, bust. Equal hands split the pot."
    ),
    "none": say(
        "The best hand wins: five of a kind, four of a kind, full house, "
        "three of a kind, two pairs, one pair, bust. Equal hands split the pot."
    ),
}


def house_sentences(house: HouseRules) -> list[Sentence]:
    """The rules in force, in words."""
    found = [
        say_counted(
            "Five dice show 9, 10, J, Q, K and A. Each player in turn has up to {count} roll.",
            "Five dice show 9, 10, J, Q, K and A. Each player in turn has up to {count} rolls.",
            house.rolls,
        ),
        _RANKINGS[house.straights],
    ]
    if house.kickers:
        found.append(
            say(
                "Within a rank the groups count first, by size and then by face, "
                "and then the spare dice."
            )
        )
    else:
        found.append(
            say(
                "Within a rank the groups count first, by size and then by face. "
                "Spare dice don't break ties."
            )
        )
    if house.in_the_open:
        found.append(
            say("Both players roll, and see each other's dice, before the first one rerolls.")
        )
    if house.leader_sets_rolls:
        found.append(say("Nobody gets more rolls than the first player took."))
    if house.wild is not None:
        found.append(say("The {face} stands for any face.", face=POKER_FACES[int(house.wild) - 1]))
    return found


def hand_name(house: HouseRules, roll: Dice, poker: bool = True) -> Worded:
    return Worded(hand_words(house, roll, poker))
