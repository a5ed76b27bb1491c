"""Boxes. Each kind of box lists the sets of dice that would meet it, and the rest follows."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from rollwise.errors import InputError
from rollwise.rules.lattice import FACES, MAX_DICE, Dice, Ints, lattice
from rollwise.text import listed, quoted, whole


class Box(NamedTuple):
    """A row of the card. `points` is a number, "sum" (all dice) or "matching" (those needed)."""

    id: str
    name: str
    kind: str
    needs: Any
    points: int | str
    same_face: bool = False
    aliases: tuple[str, ...] = ()


class Kind(NamedTuple):
    """A key that says what a box needs: how to read it, what meets it, and how to say it."""

    read: Callable[[object, str], Any]
    patterns: Callable[[Box], list[Dice]]
    words: Callable[[Box], str]


def _number(value: object, key: str) -> int:
    return whole(value, key, 1, 6)


def _numbers(value: object, key: str) -> Dice:
    if not isinstance(value, list) or not 1 <= len(value) <= MAX_DICE:
        raise InputError(
            f"{key} must be a list of 1 to 6 numbers like [3, 2], not {quoted(value)}."
        )
    return tuple(_number(item, f"Each number in {key}") for item in value)


def _yes(value: object, key: str) -> bool:
    if value is not True:
        raise InputError(f"{key} can only be true, not {quoted(value)}.")
    return True


def _groups(box: Box) -> list[Dice]:
    count = len(box.needs)
    choices = product(FACES, repeat=count) if box.same_face else permutations(FACES, count)
    return [
        tuple(face for face, size in zip(faces, box.needs, strict=True) for _ in range(size))
        for faces in choices
    ]


def _groups_in_words(box: Box) -> str:
    alike = listed(f"{size} alike" for size in box.needs)
    if len(box.needs) == 1:
        return alike
    return alike + (", of any faces" if box.same_face else ", of different faces")


KINDS = {
    "face": Kind(
        _number,
        lambda box: [(box.needs,) * count for count in range(1, MAX_DICE + 1)],
        lambda box: f"any {box.needs}s",
    ),
    "groups": Kind(_numbers, _groups, _groups_in_words),
    "run": Kind(
        _number,
        lambda box: [tuple(range(low, low + box.needs)) for low in range(1, 8 - box.needs)],
        lambda box: f"{box.needs} faces in a row",
    ),
    "faces": Kind(_numbers, lambda box: [box.needs], lambda box: "-".join(map(str, box.needs))),
    "any": Kind(_yes, lambda box: [()], lambda box: "nothing"),
}


@lru_cache(maxsize=1024)
def _patterns(box: Box) -> set[Dice]:
    return {tuple(sorted(pattern)) for pattern in KINDS[box.kind].patterns(box)}


@lru_cache(maxsize=1024)
def points_by_roll(box: Box, dice: int) -> Ints:
    """What each roll scores in the box, without jokers."""
    needed = np.array([[pattern.count(face) for face in FACES] for pattern in _patterns(box)])
    counts, pips = lattice(dice).counts, np.array(FACES)
    met = (counts.T[:, None, :] >= needed.T[:, :, None]).all(axis=0)
    if box.points == "matching":
        pays = (needed @ pips)[:, None]
    else:
        pays = counts @ pips if box.points == "sum" else np.array(box.points)
    points: Ints = (met * pays).max(axis=0)
    return points


def joker_points(box: Box, roll: Dice) -> int:
    """What a roll of dice all alike scores in a lower box, standing for whatever it needs."""
    if box.points == "matching":
        return sum(roll[: max(map(len, _patterns(box)))])
    return sum(roll) if box.points == "sum" else int(box.points)
