"""The goal `box`: the best chance of meeting a box's need in this turn, or one of several."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, BoxName, Sentence, one_of, say, say_counted
from rollwise.base.text import quoted
from rollwise.cards.card import Card, could_hold
from rollwise.cards.moves import Move, Stand
from rollwise.goals.goal import Goal, Outlook
from rollwise.model.budget import Moment
from rollwise.model.ties import CHANCE_TIE
from rollwise.model.turn import Turn
from rollwise.rules.boxes import Box, meets_need
from rollwise.rules.dice import MAX_TYPED, DiceLike, read_dice, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.names import find_box, own_box, split_column
from rollwise.rules.rules import Rules, column_boxes, one_column


class MakeBox(Goal):
    name = "box"
    needs_card = False

    def __init__(self, rules: Rules, wanted: Sequence[DiceLike], poker: bool) -> None:
        #: Any one of them will do.
        self.boxes = tuple(dict.fromkeys(_box_for(rules, each, poker) for each in wanted))
        self.poker = poker

    @property
    def aim(self) -> Sentence:
        wanted = one_of(_in_words(box, self.poker) for box in self.boxes)
        return say("to make {wanted}", wanted=wanted)

    def outlook(self, card: Card, progress: Progress | None) -> Outlook:
        rules = card.game
        for box in self.boxes:
            _check_unlocked(card, box)
        meets_one = np.any([meets_need(box, rules.dice, rules.wild) for box in self.boxes], axis=0)
        is_met = meets_one.astype(float)
        return Outlook(Turn(rules.dice, lambda now: is_met, CHANCE_TIE))

    def stops(
        self, card: Card, roll: Dice, now: Moment, turn: Turn
    ) -> tuple[list[Move], list[float]]:
        return [Stand()], [turn.stop(now).item(turn.keeps.roll_number(roll))]


def _in_words(box: Box, poker: bool) -> Sentence | BoxName:
    if box.kind == "face":
        return say("at least one {face}", face=show_dice([box.needs], poker))
    return BoxName(box.id, box.name)


def _check_unlocked(card: Card, box: Box) -> None:
    if box.after is None:
        return
    number, boxes = find_box(one_column(card.game), box.after), column_boxes(card.game)
    if max(map(max, could_hold(card)[number :: len(boxes)])) <= 0:
        alike = boxes[number]
        raise InputError(
            say(
                "{box} can be made only while {alike} holds points.",
                box=BoxName(box.id, box.name),
                alike=BoxName(alike.id, alike.name),
            ),
            code="box-locked",
            fix=say("Give a {card} on which it does.", card=Argument("card")),
        )


def _box_for(rules: Rules, wanted: DiceLike, poker: bool) -> Box:
    """The box that is named, or else a box that needs these dice and pays nothing."""
    if isinstance(wanted, str) and (own_box(rules, wanted) is not None or not _is_dice(wanted)):
        _check_column(rules, wanted[:MAX_TYPED])
        number = find_box(rules, wanted[:MAX_TYPED], poker, range(len(column_boxes(rules))))
        return column_boxes(rules)[number % len(column_boxes(rules))]
    fix = say_counted(
        "{argument} takes a box, upper-bonus, this-turn, or up to {count} die in {game}.",
        "{argument} takes a box, upper-bonus, this-turn, or up to {count} dice in {game}.",
        rules.dice,
        argument=Argument("for_"),
        game=rules.name,
    )
    if isinstance(wanted, bool | float | dict):
        cause = say("{given} is nothing to play for.", given=quoted(wanted))
        raise InputError(cause, code="bad-goal", fix=fix)
    dice, poker = read_dice(wanted)
    if not 1 <= len(dice) <= rules.dice:
        cause = say("{given} dice were given to play for.", given=len(dice))
        raise InputError(cause, code="bad-goal", fix=fix)
    dice = tuple(sorted(dice))
    return Box(show_dice(dice, between=""), show_dice(dice, poker), "faces", dice, 0)


def _check_column(rules: Rules, wanted: str) -> None:
    """A box needs the same dice in every column, but some columns ask for more than the dice."""
    number = split_column(rules, wanted)[0] if rules.columns else None
    if number is not None and (rules.columns[number].announce or rules.columns[number].rolls):
        raise InputError(
            say("Playing for a box counts only the dice, and not the rules of its column."),
            code="column-has-rules",
            fix=say("Name the box without its column."),
        )


def _is_dice(text: str) -> bool:
    with suppress(InputError):
        read_dice(text)
        return True
    return not any(character.isalpha() for character in text)
