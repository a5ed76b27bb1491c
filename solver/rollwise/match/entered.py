"""Turns that are entered by how they ended: their final dice, or only their points."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.text import listed, quoted, whole
from rollwise.cards.card import Card, scoring
from rollwise.cards.corrections import corrected
from rollwise.cards.entries import MAX_SCORE
from rollwise.cards.moves import Move, Score, Stand
from rollwise.rules.dice import MAX_TYPED, show_dice
from rollwise.rules.lattice import Dice, lattice
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules

_FACES = re.compile(r"10|[0-9TJQKAtjqka⚀-⚅]")
_LEFT = re.compile(r"(?i)(.*?)[ ,]*\b(?:with )?([0-9]{1,3}|no) (?:(?:re)?rolls? )?(?:left|saved)")
_POINTS = re.compile(r"(.+?)(?: ?(?:for |[=(] ?| )([-−]?[0-9]{1,5})(?: ?\+ ?([0-9]{1,5}))?\)?)?")


class RollsLeftError(InputError):
    """The turn's end does not say how many rerolls were left, and the game depends on that."""


class Said(NamedTuple):
    """What was said of a turn's end, beside its dice."""

    box: str | None
    points: int | None
    extra_bonus: int | None


def ending_move(
    said: Said, card: Card | None, roll: Dice, rolls_left: Sequence[int], poker: bool
) -> tuple[Move, int]:
    """The move that ended the turn, and which of `rolls_left` it left unused."""
    if card is None:
        if said != Said(None, None, None) or not roll:
            raise InputError("This game has no boxes: give only the final dice.")
        return Stand(), rolls_left[0]
    if not isinstance(said.box, str):
        raise InputError("Name the box that was filled.")
    points, extra_bonus = (
        None if amount is None else whole(amount, "Points", -MAX_SCORE, MAX_SCORE)
        for amount in (said.points, said.extra_bonus)
    )
    return _score(card, find_box(card.game, said.box, poker), roll, points, extra_bonus, rolls_left)


@lru_cache(maxsize=1024)
def _score(
    card: Card,
    box: int,
    roll: Dice,
    points: int | None,
    extra_bonus: int | None,
    rolls_left: Sequence[int],
) -> tuple[Score, int]:
    """The score that fits all that was said, and the first of `rolls_left` that gives it.

    Every roll is tried if none is given, so jokers and bonuses need no rules of their own here.
    An extra bonus that was not mentioned counts only if the points cannot be made without it.
    """
    name = card.game.boxes[box].name
    possible = _scores(card, box, roll, rolls_left)
    amounts = sorted({score.points for score, _ in possible})
    if points is None and amounts[1:]:
        if not roll:
            raise InputError(f"Give the points that went in {name}, or the dice.")
        raise InputError(
            f"{show_dice(roll)} scores {listed(amounts, 'or')} in {name}, as it was the first "
            "roll or not: give the points too."
        )
    fitting = [pair for pair in possible if points in (None, pair[0].points)]
    if not fitting and roll:
        choices = listed(amounts, "or")
        raise InputError(f"{show_dice(roll)} scores {choices} in {name}, not {points}.")
    if not fitting:
        corrected(card, card.game.boxes[box].id, points)
        raise InputError(f"On this card, no roll scores {points} in {name}.")
    fitting = [pair for pair in fitting if extra_bonus in (None, pair[0].extra_bonus)]
    if not fitting:
        raise InputError(f"On this card, that cannot come with an extra bonus of {extra_bonus}.")
    return min(fitting, key=lambda pair: (pair[0].extra_bonus, pair[0].joker))


def _scores(card: Card, box: int, roll: Dice, rolls_left: Sequence[int]) -> list[tuple[Score, int]]:
    rolls = [roll] if roll else lattice(card.game.dice).rolls
    moments = rolls_left if card.game.boxes[box].first_roll else rolls_left[:1]
    found = []
    for left, some in product(moments, rolls):
        with suppress(InputError):
            found.append((scoring(card, box, some, left), left))
    # If no roll may fill the box, an ordinary one has the reason to give.
    return found or [(scoring(card, box, min(rolls, key=_is_alike), moments[0]), moments[0])]


def _is_alike(roll: Dice) -> bool:
    return len(set(roll)) == 1


def read_ending(text: str, rules: Rules | None, poker: bool) -> dict[str, Any]:
    """`Match.enter`'s arguments for "fours", "fours 12", "fh 25+100" or "fours 12 with 1 left"."""
    text, found = " ".join(text[:MAX_TYPED].split()).rstrip(".!"), {}
    if left := _LEFT.fullmatch(text):
        text, found = left[1], {"rolls_left": int(left[2]) if left[2].isdigit() else 0}
    if rules and (scratched := re.fullmatch(r"(?i)scratch (.*)", text)):
        text = f"{scratched[1]}={rules.boxes[find_box(rules, scratched[1], poker)].miss}"
    named = _POINTS.fullmatch(re.sub(r"(?i)^(score|stand$) ?", "", text))
    if named is None:
        return found
    box, points, extra_bonus = named.groups()
    return found | {
        "box": box,
        "points": int(points.replace("−", "-")) if points else None,
        "extra_bonus": int(extra_bonus) if extra_bonus else None,
    }


def read_correction(text: str, rules: Rules | None, poker: bool) -> dict[str, Any]:
    """`Match.correct`'s arguments for "fours 12", "fours open" or "threes 9 instead of fours"."""
    if emptied := re.fullmatch(r"(?i)(.+?)[ =]+(open|empty|blank)", text.strip()):
        return {"box": emptied[1], "points": None}
    right, *wrong = re.split(r"(?i),? (?:instead of|not) ", " ".join(text.split()), maxsplit=1)
    ending = read_ending(right, rules, poker)
    if ending.get("points") is None or ending["extra_bonus"] or "rolls_left" in ending:
        raise InputError(
            f'{quoted(text)} is not a correction: write "fours 12" or "threes 9 instead of fours".'
        )
    return {"box": ending["box"], "points": ending["points"], "instead_of": "".join(wrong) or None}


def split_roll(text: str, count: int) -> tuple[str, str]:
    """The words at the start that make a roll, and the rest. The roll may be empty, or wrong."""
    words, faces, size = text.split(), 0, 0
    for word in words:
        # The k of "3k" is no king.
        is_word = re.search(r"\w", _FACES.sub("", word)) or re.fullmatch("[2-6][kK]", word)
        if is_word or (faces >= count and word != "]"):
            break
        faces, size = faces + len(_FACES.findall(word)), size + 1
    # The 3 of "3 of a kind" is no roll.
    if faces == 1 < count and words[size:]:
        size = 0
    return " ".join(words[:size]), " ".join(words[size:])
