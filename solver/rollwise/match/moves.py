"""Moves as people say them, and whether a roll allows them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from typing import SupportsIndex

from rollwise.advice.ranking import Ranked
from rollwise.base.errors import InputError
from rollwise.base.text import quoted
from rollwise.cards.card import Card, scoring
from rollwise.cards.moves import Keep, Move, Score, Stand, numbered_move
from rollwise.match.entered import read_ending
from rollwise.match.variants import Variant
from rollwise.rules.dice import MAX_TYPED, DiceLike, read_dice, read_roll, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.names import exact_box, find_box

#: A move, its words, its number as `advise_batch` gives it, or the dice to keep.
MoveLike = Move | Ranked | str | SupportsIndex | Iterable[int]

# "k 44" keeps two fours, but "k 10" is a king and a ten.
_HOLD = re.compile(r"(?:keep|hold|[kh](?= (?!10)[1-6]))\s*(.*)")
_THROW = re.compile(r"(?:re-?roll|roll|throw|r(?!\S))\s*(.*)")
_PIPS = re.compile(r"[\W\d]*")
_POKER = re.compile(r"[\W\dtjqka]*")


def legal_move(
    move: MoveLike, card: Card | None, roll: Dice, rolls_left: int, poker: bool = False
) -> Move:
    """The move that is meant, with what it earns, if it is legal. Without a card, poker dice."""
    if isinstance(move, str):
        move = _read(move, card, roll, rolls_left, poker)
    elif isinstance(move, Ranked):
        move = move.move
    elif isinstance(move, Integral) or getattr(move, "shape", None) == ():
        move = numbered_move(move, roll, card.game if card else None)  # type: ignore[arg-type]
    elif isinstance(move, Iterable):
        move = Keep(move)
    if isinstance(move, Keep):
        _without(roll, move.dice, poker)
        if len(move.dice) < len(roll):
            if not rolls_left:
                raise InputError(f"No rolls are left: {'fill a box' if card else 'stand'}.")
            return move
        move = Stand()
    if isinstance(move, Stand):
        if card is not None:
            raise InputError("To keep all the dice, name the box to fill.")
        return move
    if not isinstance(move, Score) or card is None:
        raise InputError(f"{quoted(move)} is not a move: keep some dice, or {_ending(card)}.")
    if not isinstance(move.box, str):
        example = card.open[0]
        raise InputError(
            f'Score takes the name of a box, like "{example}", not {quoted(move.box)}.'
        )
    return scoring(card, find_box(card.game, move.box, poker), roll, rolls_left)


def real_roll(dice: DiceLike, kept: Dice, poker: bool, variant: Variant) -> tuple[Dice, bool]:
    """The whole roll, given all the dice or those thrown again, and whether it has poker faces."""
    roll, has_poker_faces = read_dice(dice)
    has_poker_faces = has_poker_faces if isinstance(dice, str) else poker
    held, thrown = show_dice(kept, poker), variant.dice - len(kept)
    if kept and has_poker_faces != poker:
        raise InputError(f"{held} was kept: write this roll in the same kind of faces.")
    if len(roll) == thrown:
        return kept + roll, has_poker_faces
    if kept and len(roll) != variant.dice:
        raise InputError(f"Give the {thrown} thrown again, or all {variant.dice}, not {len(roll)}.")
    read_roll(dice, variant.dice, variant.name)
    if Counter(kept) - Counter(roll):
        raise InputError(f"{held} was kept, but is not in {show_dice(roll, poker)}.")
    return roll, has_poker_faces


def _ending(card: Card | None) -> str:
    return "name a box" if card else "stand"


def _without(roll: Dice, dice: Dice, poker: bool) -> Dice:
    if Counter(dice) - Counter(roll):
        raise InputError(
            f"The roll {show_dice(roll, poker)} does not have {show_dice(dice, poker)}."
        )
    return tuple((Counter(roll) - Counter(dice)).elements())


def _read(typed: str, card: Card | None, roll: Dice, rolls_left: int, poker: bool) -> Move:
    text = " ".join(typed[:MAX_TYPED].lower().split()).rstrip(".!")

    def some(words: str) -> Dice:
        named = {"all": roll, "none": (), "nothing": (), "0": ()}
        for face, word in enumerate(("ones", "twos", "threes", "fours", "fives", "sixes"), 1):
            named[word] = named[f"{face}s"] = (face,) * max(roll.count(face), 1)
        words = words.removeprefix("the ")
        dice = named[words] if words in named else read_dice(words)[0]
        if not dice and words not in named:
            raise InputError('Say which dice, as in "keep 4 4" or "keep none".')
        return dice

    box = text.removeprefix("score ")
    if card is not None and exact_box(card.game, box) is not None:
        return Score(box)
    if text in ("stand", "stay", "stop", "all"):
        return Stand()
    if hold := _HOLD.fullmatch(text):
        return Keep(some(hold[1]))
    if throw := _THROW.fullmatch(text):
        return Keep(_without(roll, some(throw[1] or "all"), poker))
    if text == "none" or (_POKER if poker or card is None else _PIPS).fullmatch(text):
        return Keep(some(text))
    # One letter is more likely a slip than the start of a box's name.
    if card is None or len(text) < 2:
        raise InputError(f"{quoted(typed)} is not a move: keep some dice, or {_ending(card)}.")
    # A box may be followed by its points, as on a score sheet.
    said = read_ending(text, card.game, poker)
    score = scoring(card, find_box(card.game, said.get("box", ""), poker), roll, rolls_left)
    dice = show_dice(roll, poker)
    if said.get("points") not in (None, score.points):
        raise InputError(f"{dice} scores {score.points} in {score.box}, not {said['points']}.")
    if said.get("extra_bonus") not in (None, score.extra_bonus):
        raise InputError(f"{dice} earns no extra bonus of {said['extra_bonus']}.")
    if said.get("rolls_left", rolls_left) != rolls_left:
        raise InputError(f"{dice} came with {rolls_left} left, not {said['rolls_left']}.")
    return score
