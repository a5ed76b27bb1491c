"""What a line typed in a game does to the match."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from rollwise import InputError, Keep, Match
from rollwise.base.text import quoted
from rollwise.match.entered import read_correction, read_ending, split_roll
from rollwise.records.start import seat_of
from rollwise.rules.dice import read_dice
from rollwise.rules.names import find_box

_WAYS = 'Type the dice, or a whole turn: "fours 12", "44412 fours" or "scratch fours".'


def after_line(match: Match, typed: str) -> Match:
    """A roll or a move. With real dice also a whole turn, as "fours 12" or "44412 fours"."""
    if not match.own_dice:
        return match.play(typed)
    dice, rest = split_roll(typed, match.variant.dice)
    is_whole_roll = bool(rest) and len(read_dice(dice)[0]) == match.variant.dice
    if is_whole_roll and (ending := _ending(match, rest)) is not None:
        return match.enter(dice=dice, **ending)
    if match.pending:
        return _after_move(match, typed)
    if not dice and (rest[-1:].isdigit() or _ending(match, rest) is not None) and match.cards:
        return match.enter(**read_ending(rest, match.variant.scorecard, match.poker))
    rolled = _after_roll(match, dice, rest)
    return rolled.play(rest) if dice and rest else rolled


def _after_roll(match: Match, dice: str, rest: str) -> Match:
    try:
        return match.roll(dice or rest)
    except InputError as error:
        if not (rest and match.cards):
            raise
        cause = error if dice else f"{quoted(rest)} is neither a roll nor a turn."
        raise InputError(f"{cause} {_WAYS}") from None


def _after_move(match: Match, typed: str) -> Match:
    assert match.pending is not None
    dice, ending = match.pending.dice, _ending(match, typed)
    try:
        played = match.play(typed)
    except InputError:
        if ending is None or not (may_be_final(match) or "rolls_left" in ending):
            raise
        return match.enter(dice=dice, **ending)
    if isinstance(played.steps[-1].move, Keep) or not may_be_final(match):
        return played
    return match.enter(dice=dice, **(ending or {}))


def may_be_final(match: Match) -> bool:
    """Whether the turn's only dice may be its last: the player has typed no keep lately."""
    step = match.pending
    if step is None or not match.own_dice or match.variant.needs_rolls_left(match):
        return False
    lately = [s for s in match.steps if s.seat == step.seat and s.turn >= step.turn - 1]
    types_rolls = any(isinstance(other.move, Keep) for other in lately)
    return not (match.shown or types_rolls)


def _ending(match: Match, text: str) -> dict[str, Any] | None:
    """`Match.enter`'s arguments, if the text names a box, or is "stand" in a game with none."""
    rules = match.variant.scorecard
    ending = read_ending(text, rules, match.poker)
    if rules is None:
        return None if "box" in ending else ending
    # One letter is more likely the k of "k 44" than the start of a box's name.
    if len(box := ending.get("box", "")) > 1 and not box.replace(" ", "").isdigit():
        with suppress(InputError):
            find_box(rules, box, match.poker)
            return ending
    return None


def after_correction(match: Match, text: str) -> Match:
    """As "Bob fours 12". Someone who plays alone, or only against bots, needs no name."""
    seat, text = _whose(match, " ".join(text.split()))
    return match.correct(seat, **read_correction(text, match.variant.scorecard, match.poker))


def _whose(match: Match, text: str) -> tuple[int, str]:
    for name in sorted(match.players, key=len, reverse=True):
        if text.casefold().startswith((f"{name.casefold()} ", f"{name.casefold()}:")):
            return match.players.index(name), text[len(name) + 1 :]
    people = [seat for seat, bot in enumerate(match.bots) if bot is None]
    if len(people) == 1:
        return people[0], text
    if not text or _ending(match, text.split(" instead of ")[0]) is not None:
        raise InputError(f'Say whose card it is, as in "correct {match.players[0]} fours 12".')
    name, _, rest = text.partition(" ")
    return seat_of(match.players, name), rest
