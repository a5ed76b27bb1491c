"""Dice as players type them: pips, die symbols or poker faces."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from rollwise.base.errors import InputError
from rollwise.base.text import counted, quoted
from rollwise.rules.lattice import FACES, MAX_DICE, Dice

DiceLike = str | int | Iterable[int | str]

POKER_FACES = ("9", "10", "J", "Q", "K", "A")
MAX_TYPED = 200

_PIPS = {face: pips for faces in ("123456", "⚀⚁⚂⚃⚄⚅") for pips, face in enumerate(faces, 1)}
_POKER = {face: pips for pips, face in enumerate(POKER_FACES, 1)} | {"T": 2}
_FACE = re.compile(r"""10|[^\s.·,:;/|+()\[\]{}'"“”‘’\-–—\ufe0e\ufe0f\u200b]""")


def read_dice(dice: DiceLike) -> tuple[Dice, bool]:
    """Any number of dice as pips, in the order given, and whether they were poker faces."""
    if isinstance(dice, list | tuple) and len(dice) <= MAX_DICE:
        pips = tuple(die for die in dice if type(die) is int and die in FACES)
        if len(pips) == len(dice):
            return pips, False
    faces = _faces(dice)
    if all(face in _PIPS for face in faces):
        return tuple(_PIPS[face] for face in faces), False
    if all(face in _POKER for face in faces):
        return tuple(_POKER[face] for face in faces), True
    for word in re.findall(r"[^\W\d]{2,}", dice) if isinstance(dice, str) else ():
        if set(word.upper()) - set(_POKER):
            raise InputError(f"{quoted(word)} is not dice: write them like 13244 or AAK109.")
    for face in faces:
        if face not in _PIPS and face not in _POKER:
            raise InputError(
                f"No die shows {quoted(face)}: use 1 to 6, or the poker faces 9, 10, J, Q, K and A."
            )
    raise InputError(
        f"{quoted(' '.join(faces))} mixes pips with poker faces: "
        "use only 1 to 6, or only 9, 10, J, Q, K and A."
    )


def read_roll(dice: DiceLike, count: int, game: str) -> tuple[Dice, bool]:
    """Like `read_dice`, for a whole roll of the named game."""
    roll, poker = read_dice(dice)
    if len(roll) != count:
        shown = f" ({show_dice(roll, poker)})" if 0 < len(roll) <= 12 else ""
        given = counted(len(roll), "die", "dice")
        raise InputError(f"{given} given{shown}, but {game} uses {count}.")
    return roll, poker


def show_dice(dice: Iterable[int], poker: bool = False, between: str = " ") -> str:
    return between.join(POKER_FACES[die - 1] if poker else str(die) for die in dice)


def _faces(dice: DiceLike) -> list[str]:
    if isinstance(dice, int) and abs(dice) < 10**12:
        dice = str(dice)
    if isinstance(dice, str):
        if len(dice) <= MAX_TYPED:
            return _FACE.findall(unicodedata.normalize("NFKC", dice).upper())
    elif isinstance(dice, Iterable) and not isinstance(dice, dict):
        faces = [str(die).strip().upper() for die, _ in zip(dice, range(MAX_TYPED), strict=False)]
        return [face.removesuffix(".0") for face in faces]
    raise InputError(f"{quoted(dice)} is not a roll: write the dice like 13244.")
