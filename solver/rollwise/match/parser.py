"""From words to events, wherever they were typed.

    13244 keep 44            a roll, and the move made with it
    keep 44                  a move, while a roll waits for one
    fours 12                 a turn, by its points
    final 44412 fours        a turn, by its final dice
    correct Ann fours 8      a correction

At a table with real dice, "final" may be left out, so `read_typed` has a few more ways.
"""

from __future__ import annotations

from contextlib import suppress

from rollwise.base.errors import InputError
from rollwise.base.sentences import Sentence, say
from rollwise.base.text import quoted
from rollwise.cards.moves import Announce, Keep, Move, Score, Stand, show_move
from rollwise.match.events import Correction, Entry, Event, Roll
from rollwise.match.match import Match
from rollwise.match.moves import legal_move
from rollwise.match.phrases import read_correction, read_entry, split_roll, turn_end_in
from rollwise.match.seating import seat_of

FINAL = "final"
CORRECT = "correct"


def read_event(match: Match, text: str) -> tuple[Event, str]:
    """The event with which the words begin, and after a roll the words of its move."""
    rules, count = match.variant.scorecard, match.variant.dice
    verb, _, after_verb = text.partition(" ")
    if verb.lower() == FINAL:
        dice, ending = split_roll(after_verb, count)
        if dice:
            return read_entry(ending, rules, match.poker)._replace(final=Roll.of(dice)), ""
    dice, rest = split_roll(text, count)
    if dice or (rules is None and not match.pending):
        return Roll.of(dice or text), rest
    if match.pending:
        return _move(match, text), ""
    entry = read_entry(text, rules, match.poker)
    if entry.points is None and not text[-1:].isdigit() and _turn_end(match, text) is None:
        cause = say("{given} is neither a roll nor a turn.", given=quoted(text))
        raise InputError(cause, code="not-a-turn", fix=_ways_to_give_a_turn())
    return entry, ""


def read_typed(match: Match, typed: str) -> tuple[Event, str]:
    """As `read_event`, for a line that is typed while the game goes on."""
    text = " ".join(typed.split())
    verb, _, after_verb = text.partition(" ")
    if verb.lower() in (CORRECT, "fix"):
        return _correction(match, after_verb), ""
    if not match.own_dice:
        return _move(match, text), ""
    dice, rest = split_roll(text, match.variant.dice)
    is_whole_roll = bool(rest) and len(Roll.of(dice).dice) == match.variant.dice
    if is_whole_roll and (entry := _turn_end(match, rest)):
        return entry._replace(final=Roll.of(dice)), ""
    if match.pending and verb.lower() != FINAL:
        return _move_or_entry(match, text), ""
    return read_event(match, text)


def after_writing(match: Match, seat: int, entry: Entry) -> Match:
    """The match after a row of a score pad is written, or emptied if there are no points.

    An open box of the player whose turn it is ends that turn, so no turn is scored twice.
    """
    correction = match.referee.checked_correction(Correction(seat, entry.box or "", entry.points))
    is_own_open_box = seat == match.seat and correction.box in match.cards[seat].open
    if not is_own_open_box or entry.points is None:
        return match.after(correction)
    if match.pending:
        with suppress(InputError):
            return match.play(f"{correction.box}={entry.points}")
        if not entry.tells_rolls:
            entry = entry._replace(rolls_left=match.pending.rolls_left)
    try:
        return match.after(entry)
    except InputError:
        if match.situation.is_in_mid_turn:
            raise
    # Points that cannot be this turn's are those of an earlier one.
    return match.after(correction)


def after_words(match: Match, event: Event, move: str) -> Match:
    """The match after what was read, with any fix put as something to type."""
    try:
        match = match.after(event)
    except InputError as error:
        if error.code == "rolls-left-needed":
            error.fix = say('At the end of the turn, add "with 1 left".')
        elif move and match.cards and error.fix is None:
            error.fix = _ways_to_give_a_turn()
        raise
    return after_move_words(match, move)


def after_move_words(match: Match, move: str) -> Match:
    """The match after the words that follow a roll, if there are any."""
    if move and match.pending:
        return match.play(move)
    if move and move.lower() != show_move(Stand()):
        raise InputError(say("No rolls are left."), code="no-rolls-left", fix=say("Stand."))
    return match


def _ways_to_give_a_turn() -> Sentence:
    return say('Give the dice, or a whole turn: "fours 12", "44412 fours" or "scratch fours".')


def _turn_end(match: Match, text: str) -> Entry | None:
    return turn_end_in(text, match.variant.scorecard, match.poker)


def _move(match: Match, text: str) -> Move:
    step = match.referee.waiting_step()
    return legal_move(text, step.card, step.dice, step.moment, match.poker)


def _move_or_entry(match: Match, text: str) -> Move | Entry:
    """One roll and then a box could be a turn that was over at once, or only the end of a turn."""
    final, entry = Roll(match.referee.waiting_step().dice), _turn_end(match, text)
    try:
        move = _move(match, text)
    except InputError:
        # Points or rolls left that do not fit this roll may fit a later one.
        if entry and (_may_be_final(match) or entry.tells_rolls):
            return entry._replace(final=final)
        raise
    if isinstance(move, Keep | Announce) or not _may_be_final(match):
        return move
    entry = entry or Entry(move.box if isinstance(move, Score) else None)
    return entry._replace(final=final)


def _may_be_final(match: Match) -> bool:
    """Whether the turn's only dice may be its last: the player has typed no keep lately."""
    card = match.situation.card
    if match.shown or (card and card.announced) or match.variant.needs_rolls_left(match.situation):
        return False
    own = [step for step in match.steps if step.seat == match.seat]
    return not any(isinstance(step.move, Keep) for step in own if step.turn >= match.turn - 1)


def _correction(match: Match, text: str) -> Correction:
    seat, text = _whose_card(match, text)
    return read_correction(text, seat, match.variant.scorecard, match.poker)


def _whose_card(match: Match, text: str) -> tuple[int, str]:
    """The seat that the text begins with, and the rest. The only person needs no name."""
    for name in sorted(match.players, key=len, reverse=True):
        if text.casefold().startswith((f"{name.casefold()} ", f"{name.casefold()}:")):
            return match.players.index(name), text[len(name) + 1 :]
    people = [seat for seat, bot in enumerate(match.bots) if bot is None]
    if len(people) == 1:
        return people[0], text
    if not text or _turn_end(match, text.split(" instead of ")[0]):
        raise InputError(
            say('Say whose card it is, as in "correct {name} fours 12".', name=match.players[0]),
            code="player-needed",
        )
    name, _, rest = text.partition(" ")
    return seat_of(match.players, name), rest
