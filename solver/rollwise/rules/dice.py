"""Dice as players type them: pips, die symbols or poker faces."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from rollwise.base.errors import InputError
from rollwise.base.sentences import say, say_counted
from rollwise.base.text import quoted
from rollwise.rules.lattice import MAX_DICE, Dice

DiceLike = str | int | Iterable[int | str]

POKER_FACES = ("9", "10", "J", "Q", "K", "A")
MAX_TYPED = 200
#: More dice than this are not repeated in a message.
_MOST_SHOWN = 12

_PIPS = {face: pips for faces in ("123456", "⚀⚁⚂⚃⚄⚅") for pips, face in enumerate(faces, 1)}
_POKER = {face: pips for pips, face in enumerate(POKER_FACES, 1)} | {"T": 2}
_FACE = re.compile(r"""10|[^\s.·,:;/|+()\[\]{}'"“”‘’\-–—\ufe0e\ufe0f\u200b]""")


def read_dice(dice: DiceLike) -> tuple[Dice, bool]:
    """Any number of dice as pips, in the order given, and whether they were poker faces."""
    if isinstance(dice, (list, tuple)) and len(dice) <= MAX_DICE:
        pips = [die for die in dice if type(die) is int and 1 <= die <= 6]
        if len(pips) == len(dice):
            return tuple(pips), False
    faces = _faces(dice)
    if all(face in _PIPS for face in faces):
        return tuple(_PIPS[face] for face in faces), False
    if all(face in _POKER for face in faces):
        return tuple(_POKER[face] for face in faces), True
    typed = dice if isinstance(dice, str) else ""
    for word in re.findall(r"[^\W\d]{2,}", typed):
        if set(word.upper()) - set(_POKER):
            raise InputError(
                say("{given} is not dice: write them like 13244 or AAK109.", given=quoted(word)),
                code="not-dice",
            )
    for face in faces:
        if face not in _PIPS and face not in _POKER:
            raise InputError(
                say(
                    "No die shows {given}: use 1 to 6, or the poker faces 9, 10, J, Q, K and A.",
                    given=quoted(face),
                ),
                code="no-such-face",
            )
    raise InputError(
        say(
            "{given} mixes pips with poker faces: use only 1 to 6, or only 9, 10, J, Q, K and A.",
            given=quoted(" ".join(faces)),
        ),
        code="mixed-faces",
    )


def read_roll(dice: DiceLike, count: int, game: str) -> tuple[Dice, bool]:
    """Like `read_dice`, for a whole roll of the named game."""
    roll, poker = read_dice(dice)
    if len(roll) == count:
        return roll, poker
    if 0 < len(roll) <= _MOST_SHOWN:
        cause = say_counted(
            "{count} die given ({dice}), but {game} uses {needed}.",
            "{count} dice given ({dice}), but {game} uses {needed}.",
            len(roll),
            dice=show_dice(roll, poker),
            game=game,
            needed=count,
        )
    else:
        cause = say_counted(
            "{count} die given, but {game} uses {needed}.",
            "{count} dice given, but {game} uses {needed}.",
            len(roll),
            game=game,
            needed=count,
        )
    raise InputError(cause, code="wrong-dice-count")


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
    raise InputError(
        say("{given} is not a roll: write the dice like 13244.", given=quoted(dice)),
        code="not-dice",
    )
