"""A match as it was earlier. Time counts its rolls and moves."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from rollwise.base.errors import InputError
from rollwise.cards.card import Card
from rollwise.match.steps import Correction, Step

if TYPE_CHECKING:
    from rollwise.match.match import Match


def roll_time(number: int) -> int:
    """The rolls and moves that come before the roll of this step."""
    return 2 * number


def move_time(number: int) -> int:
    """The rolls and moves that come before the move of this step."""
    return 2 * number + 1


def time_of(match: Match) -> int:
    return move_time(len(match.steps) - 1) if match.pending else roll_time(len(match.steps))


def at_time(match: Match, time: int) -> Match:
    """The match after so many rolls and moves, with the corrections that had been made by then."""
    number, is_pending = divmod(time, 2)
    if number >= len(match.steps):
        return match
    # Each later change knows the card before it, so a player's first one gives their card then.
    later: list[tuple[int, Correction | Step]] = [
        *((correction.time, correction) for correction in match.corrections),
        *((move_time(n), step) for n, step in enumerate(match.steps[number:], number)),
    ]
    then: dict[int, Card] = {}
    for when, change in sorted(later, key=lambda pair: pair[0]):
        if change.card is not None and (when > time or isinstance(change, Step)):
            then.setdefault(change.seat, change.card)
    cards = tuple(then.get(seat, card) for seat, card in enumerate(match.cards))
    step = match.steps[number]
    waiting = step._replace(card=cards[step.seat] if cards else None, move=None)
    return replace(
        match,
        cards=cards,
        steps=match.steps[:number] + (waiting,) * is_pending,
        turns_done=match.turns_done - sum(other.ends_turn for other in match.steps[number:]),
        corrections=tuple(c for c in match.corrections if c.time <= time),
    )


def before(match: Match, number: int) -> Match:
    """The match as it was before the roll of this step."""
    return at_time(match, roll_time(number))


def at_start(match: Match) -> Match:
    """The match as `Match.start` made it."""
    match = at_time(match, 0)
    while match.corrections:
        match = _before_last_correction(match)
    return replace(match, shown=())


def with_card(match: Match, seat: int, card: Card) -> Match:
    cards, steps = (*match.cards[:seat], card, *match.cards[seat + 1 :]), match.steps
    if match.pending and match.pending.seat == seat:
        steps = (*steps[:-1], match.pending._replace(card=card))
    return replace(match, cards=cards, steps=steps)


def without_pending_roll(match: Match) -> Match:
    """As if the roll that waits for a move had not been made. Corrections made since then stay."""
    if not match.pending:
        return match
    time = time_of(match) - 1
    corrections = tuple(c._replace(time=min(c.time, time)) for c in match.corrections)
    return replace(match, steps=match.steps[:-1], corrections=corrections)


def undone(match: Match) -> Match:
    """The match before the last thing that a person did."""
    time = _before_last_play(match)
    if match.corrections and (time is None or match.corrections[-1].time > time):
        return _before_last_correction(match)
    if time is not None:
        return at_time(match, time)
    if match.shown and at_start(match).wants_dice:
        return at_start(match)
    raise InputError("There is nothing to undo.")


def _before_last_play(match: Match) -> int | None:
    """The time at which a person last made a move, gave real dice or entered a turn."""
    for number, step in reversed(list(enumerate(match.steps))):
        if match.bots[step.seat] is None:
            if step.known == "rolls" and step.move is not None and not step.must_stand:
                return move_time(number)
            if step.known != "rolls" or before(match, number).wants_dice:
                return roll_time(number)
    return None


def _before_last_correction(match: Match) -> Match:
    *earlier, last = match.corrections
    match = replace(at_time(match, last.time), corrections=tuple(earlier))
    return with_card(match, last.seat, last.card)
