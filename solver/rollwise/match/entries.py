"""Working out the move that ended a turn, from its final dice or only from its points."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.sentences import BoxName, one_of, say
from rollwise.base.text import whole
from rollwise.cards.card import (
    MAX_SCORE,
    Card,
    box_to_fill,
    card_that_ends_in,
    first_moment,
    scoring,
)
from rollwise.cards.corrections import corrected
from rollwise.cards.moves import Score, Stand
from rollwise.match.bonuses import impossible_bonus, is_all_alike
from rollwise.match.events import Entry
from rollwise.model.budget import Moment
from rollwise.rules.dice import show_dice
from rollwise.rules.lattice import Dice, lattice
from rollwise.rules.rules import column_at


class _Way(NamedTuple):
    """One way in which a turn could have filled a box."""

    score: Score
    moment: Moment


def checked_points(points: object) -> int | None:
    return None if points is None else whole(points, say("Points"), -MAX_SCORE, MAX_SCORE)


def ending_of(
    entry: Entry, card: Card | None, moments: tuple[Moment, ...], poker: bool
) -> tuple[Score | Stand, Moment]:
    """The move that fits all that the entry says, and the first of `moments` that gives it."""
    roll = entry.final.dice if entry.final else ()
    if card is None:
        if not roll or (entry.box, entry.points, entry.extra_bonus) != (None, None, None):
            raise InputError(
                say("This game has no boxes."),
                code="no-boxes",
                fix=say("Give only the final dice."),
            )
        return Stand(), moments[0]
    if not isinstance(entry.box, str):
        raise InputError(say("Name the box that was filled."), code="box-needed")
    box = box_to_fill(card, entry.box, first_moment(card), poker)
    points, extra_bonus = checked_points(entry.points), checked_points(entry.extra_bonus)
    return _fitting_way(card, box, roll, points, extra_bonus, moments)


@lru_cache(maxsize=1024)
def _fitting_way(
    card: Card,
    box: int,
    roll: Dice,
    points: int | None,
    extra_bonus: int | None,
    moments: tuple[Moment, ...],
) -> _Way:
    """An extra bonus that was not mentioned counts only if the points cannot be made without it."""
    ways = _ways(card, box, roll, moments)
    name = BoxName(card.game.boxes[box].id, card.game.boxes[box].name)
    amounts = sorted({way.score.points for way in ways})
    if points is None and len(amounts) > 1:
        raise _points_needed(name, roll, amounts)
    if points is not None and points not in amounts:
        if not roll:
            # Points that the box can never hold have a plainer message, which the card gives.
            corrected(card, {name.id: points})
        raise wrong_points(name, show_dice(roll), amounts, points)
    ways = [way for way in ways if points in (None, way.score.points)]
    if extra_bonus is not None:
        ways = [way for way in ways if way.score.extra_bonus == extra_bonus]
        if not ways:
            raise impossible_bonus(extra_bonus)
    return min(ways, key=lambda way: (way.score.extra_bonus, way.score.joker))


def _ways(card: Card, box: int, roll: Dice, moments: tuple[Moment, ...]) -> list[_Way]:
    """Every roll is tried if none is given, so jokers and bonuses need no rules of their own."""
    rolls = [roll] if roll else lattice(card.game.dice).rolls
    if not (card.game.boxes[box].first_roll or column_at(card.game, box).rolls):
        moments = moments[:1]
    ways = []
    for moment in moments:
        then = card_that_ends_in(card, box, moment)
        for tried in rolls:
            with suppress(InputError):
                ways.append(_Way(scoring(then, box, tried, moment), moment))
    if not ways:
        # This raises. An ordinary roll has the plainest reason why the box cannot be filled.
        scoring(card, box, min(rolls, key=is_all_alike), moments[0])
    return ways


def _points_needed(box: BoxName, roll: Dice, amounts: list[int]) -> InputError:
    if not roll:
        cause = say("Give the points that went in {box}, or the dice.", box=box)
        return InputError(cause, code="points-needed")
    return InputError(
        say(
            "{dice} scores {amounts} in {box}, as it was the first roll or not.",
            dice=show_dice(roll),
            amounts=one_of(amounts),
            box=box,
        ),
        code="points-needed",
        fix=say("Give the points too."),
    )


def wrong_points(box: BoxName, dice: str, amounts: list[int], points: int) -> InputError:
    """`dice` is empty if they are not known."""
    if not dice:
        cause = say("On this card, no roll scores {points} in {box}.", points=points, box=box)
    else:
        cause = say(
            "{dice} scores {amounts} in {box}, not {points}.",
            dice=dice,
            amounts=one_of(amounts),
            box=box,
            points=points,
        )
    return InputError(cause, code="wrong-points")
