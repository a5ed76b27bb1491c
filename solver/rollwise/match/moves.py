"""Moves as people and programs give them, and whether a roll allows them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple, SupportsIndex

from rollwise.advice.ranking import Ranked
from rollwise.base.errors import InputError
from rollwise.base.sentences import BoxName, Sentence, say
from rollwise.base.text import quoted
from rollwise.cards.card import Card, box_to_fill, may_keep, moment_of, scoring
from rollwise.cards.moves import Announce, Keep, Move, Score, Stand, numbered_move
from rollwise.match.entries import wrong_points
from rollwise.match.phrases import read_entry
from rollwise.model.budget import Moment
from rollwise.rules.dice import MAX_TYPED, read_dice, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.names import UPPER_IDS, exact_box

#: A move, its words, its number as `advise_batch` gives it, or the dice to keep.
MoveLike = Move | Ranked | str | SupportsIndex | Iterable[int]

# "k 44" keeps two fours, but "k 10" is a king and a ten.
_HOLD = re.compile(r"(?:keep|hold|[kh](?= (?!10)[1-6]))\s*(.*)")
_THROW = re.compile(r"(?:re-?roll|roll|throw|r(?!\S))\s*(.*)")
_ANNOUNCE = re.compile(r"(?:announce|call) (.+)")
_PIPS = re.compile(r"[\W\d]*")
_POKER = re.compile(r"[\W\dtjqka]*")


class Mistake(NamedTuple):
    """A move that a policy made, and the best one."""

    loss: float
    card: Card
    dice: Dice
    rolls_left: int
    played: Move
    best: Move

    def to_json(self) -> dict[str, Any]:
        loss, card, dice, left, *moves = self
        played, best = (legal_move(move, card, dice, left).to_json() for move in moves)
        position = {"card": str(card), "dice": list(dice), "rolls_left": left}
        return position | {"played": played, "best": best, "loss": loss}


def legal_move(
    move: MoveLike, card: Card | None, roll: Dice, now: Moment | int, poker: bool = False
) -> Move:
    """The move that is meant, with what it earns, if it is legal. Without a card, poker dice.

    `now` is the moment of the turn, or the rolls that are left.
    """
    if not isinstance(now, Moment):
        now = moment_of(card, now) if card else Moment(now)
    meant = move if isinstance(move, Move) else _meant(move, card, roll, now, poker)
    if isinstance(meant, Keep):
        thrown = _without(roll, meant.dice, poker)
        if not thrown:
            meant = Stand()
        elif card and now.can_keep and not may_keep(card, now):
            raise InputError(
                say("On this card the dice can be rerolled only after a box is announced."),
                code="needs-announcement",
                fix=say("Announce a box, or fill one with this roll."),
            )
        elif now.can_keep:
            is_marked_rightly = meant.bonus_roll == now.spends_bonus_roll
            return (
                meant if is_marked_rightly else Keep(meant.dice, bonus_roll=now.spends_bonus_roll)
            )
        else:
            fix = say("Fill a box.") if card else say("Stand.")
            raise InputError(say("No rolls are left."), code="no-rolls-left", fix=fix)
    if isinstance(meant, Stand):
        if card is not None:
            raise InputError(say("To keep all the dice, name the box to fill."), code="box-needed")
        return meant
    if card is None:
        raise _not_a_move(move, card)
    if not isinstance(meant.box, str):
        raise InputError(
            say(
                'Score takes the name of a box, like "{example}", not {given}.',
                example=card.open[0],
                given=quoted(meant.box),
            ),
            code="not-a-move",
        )
    if isinstance(meant, Announce):
        return _announcement(card, meant.box, now)
    return scoring(card, box_to_fill(card, meant.box, now, poker), roll, now)


def _announcement(card: Card, name: str, now: Moment) -> Announce:
    box = card.announce(name).announced
    if box is None or not (now.first and now.can_keep):
        raise InputError(
            say("A box can be announced only after a first roll that has rerolls to follow."),
            code="too-late-to-announce",
        )
    return Announce(box)


def _meant(given: object, card: Card | None, roll: Dice, now: Moment, poker: bool) -> Move:
    if isinstance(given, str):
        return _read_move(given, card, roll, now, poker)
    if isinstance(given, Ranked):
        return given.move
    if isinstance(given, Integral) or getattr(given, "shape", None) == ():
        return numbered_move(given, roll, card.game if card else None)  # type: ignore[arg-type]
    if isinstance(given, Iterable):
        return Keep(given)
    raise _not_a_move(given, card)


def _not_a_move(given: object, card: Card | None) -> InputError:
    fix: Sentence = say("Keep some dice, or stand.")
    if card is not None:
        fix = say("Keep some dice, or name a box.")
    cause = say("{given} is not a move.", given=quoted(given))
    return InputError(cause, code="not-a-move", fix=fix)


def _without(roll: Dice, dice: Dice, poker: bool) -> Dice:
    rest = list(roll)
    for die in dice:
        if die not in rest:
            raise InputError(
                say(
                    "The roll {roll} does not have {dice}.",
                    roll=show_dice(roll, poker),
                    dice=show_dice(dice, poker),
                ),
                code="not-in-roll",
            )
        rest.remove(die)
    return tuple(rest)


def _read_move(typed: str, card: Card | None, roll: Dice, now: Moment, poker: bool) -> Move:
    text = " ".join(typed[:MAX_TYPED].lower().split()).rstrip(".!")
    if announced := _ANNOUNCE.fullmatch(text):
        return Announce(announced[1])
    box = text.removeprefix("score ")
    if card is not None and exact_box(card.game, box) is not None:
        return Score(box)
    if text in ("stand", "stay", "stop", "all"):
        return Stand()
    if hold := _HOLD.fullmatch(text):
        return Keep(_read_some_dice(hold[1], roll))
    if throw := _THROW.fullmatch(text):
        return Keep(_without(roll, _read_some_dice(throw[1] or "all", roll), poker))
    only_dice = _POKER if poker or card is None else _PIPS
    if text == "none" or only_dice.fullmatch(text):
        return Keep(_read_some_dice(text, roll))
    # One letter is more likely a slip than the start of a box's name.
    if card is None or len(text) < 2:
        raise _not_a_move(typed, card)
    return _read_score(text, card, roll, now, poker)


def _read_some_dice(words: str, roll: Dice) -> Dice:
    """As "4 4", "the fours", "4s", "all" or "none"."""
    words = words.removeprefix("the ")
    if words == "all":
        return roll
    if words in ("none", "nothing", "0"):
        return ()
    for face, word in enumerate(UPPER_IDS, 1):
        if words in (word, f"{face}s"):
            # A face that the roll lacks still counts once, so that the move is refused.
            return (face,) * max(roll.count(face), 1)
    dice, _ = read_dice(words)
    if not dice:
        raise InputError(
            say('Say which dice, as in "keep 4 4" or "keep none".'), code="dice-needed"
        )
    return dice


def _read_score(text: str, card: Card, roll: Dice, now: Moment, poker: bool) -> Score:
    """A box may be followed by its points, as on a score sheet. They must be those of the roll."""
    said = read_entry(text, card.game, poker)
    number = box_to_fill(card, said.box or "", now, poker)
    score, dice = scoring(card, number, roll, now), show_dice(roll, poker)
    if said.points is not None and said.points != score.points:
        name = BoxName(score.box, card.game.boxes[number].name)
        raise wrong_points(name, dice, [score.points], said.points)
    if said.extra_bonus not in (None, score.extra_bonus):
        raise InputError(
            say("{dice} earns no extra bonus of {amount}.", dice=dice, amount=said.extra_bonus),
            code="impossible-extra-bonus",
        )
    if said.bonus_rolls_used:
        cause = say("After a roll, a bonus roll is used by keeping dice.")
        raise InputError(cause, code="not-a-move", fix=say("Keep some dice, or name a box."))
    if said.rolls_left not in (None, now.rolls_left):
        raise InputError(
            say(
                "{dice} came with {left} left, not {said}.",
                dice=dice,
                left=now.rolls_left,
                said=said.rolls_left,
            ),
            code="wrong-rolls-left",
        )
    return score
