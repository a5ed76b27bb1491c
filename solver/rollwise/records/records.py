"""Reading a game record: plain text, one turn a line, that a program or a person can write."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from rollwise.base.errors import InputError, on_line
from rollwise.base.sentences import say
from rollwise.base.text import MAX_FILE_BYTES, in_file, quoted, read_text
from rollwise.match.events import Event, Roll
from rollwise.match.match import Match
from rollwise.match.parser import CORRECT, after_move_words, after_words, read_event
from rollwise.match.phrases import read_correction
from rollwise.match.seating import seat_of
from rollwise.reading.game import GameLike
from rollwise.records.lines import CARD, SHOWS, Line, read_lines
from rollwise.records.start import opening
from rollwise.rules.hands import HouseRules
from rollwise.rules.rules import Rules


def read_record(
    record: str | os.PathLike[str],
    game: GameLike | HouseRules = None,
    *,
    games: Iterable[Rules] = (),
) -> Match:
    """The match in a record's text, or in the file at a `Path`. `game` is for one that names none.

    Only a file may name a rule file, so text from a stranger cannot make this read the disk.
    Any record may name one of `games`, by its id or its name.
    """
    if not isinstance(record, str):
        return read_file(read_text(record), record, game, tuple(games))
    if len(record) > MAX_FILE_BYTES:
        raise InputError(say("A record is larger than the limit of 1 MiB."), code="record-too-long")
    return _read(record, game, tuple(games), None)


def read_file(
    text: str,
    path: str | os.PathLike[str],
    game: GameLike | HouseRules = None,
    games: tuple[Rules, ...] = (),
) -> Match:
    """The match in the text that was read from this file."""
    with in_file(path):
        return _read(text, game, games, os.fspath(path))


def _read(
    text: str, game: GameLike | HouseRules, games: tuple[Rules, ...], path: str | None
) -> Match:
    match, lines = opening(read_lines(text), game, games, path)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        with on_line(line.number):
            may_pause = following is None or following.verb == CORRECT
            match = _after_line(match, line, may_pause)
    return match


def _after_line(match: Match, line: Line, may_pause: bool) -> Match:
    if line.verb == CORRECT:
        seat = seat_of(match.players, line.name)
        return match.after(read_correction(line.rest, seat, match.variant.scorecard, match.poker))
    _check_its_turn(match, line)
    if line.verb == SHOWS:
        return match.roll(line.rest)
    after = _after_turn(match, line.text)
    if after.turns_done == match.turns_done and not may_pause:
        fix = say("Only the last may be unfinished.")
        raise InputError(match.variant.unfinished_turn, code="unfinished-turn", fix=fix)
    return after


def _check_its_turn(match: Match, line: Line) -> None:
    if line.verb == CARD:
        cause = say("A card to go on from must come before the first turn.")
        raise InputError(cause, code="late-card")
    if match.is_over:
        raise InputError(say("The game is already over."), code="game-over")
    mover, must_show = match.players[match.seat], match.variant.must_show(match.situation)
    if must_show and line.verb != SHOWS:
        raise InputError(
            say("In the open, the second player's roll comes first."),
            code="shown-roll-needed",
            fix=say("Add `{player}: shows KKQJ9`.", player=mover),
        )
    if line.verb == SHOWS and not must_show:
        cause = say("Only poker dice in the open shows a roll, once, before the first turn.")
        raise InputError(cause, code="nothing-to-show")
    if line.name and seat_of(match.players, line.name) != match.seat:
        raise InputError(
            say(
                "It is the turn of {mover}, not of {name}.",
                mover=quoted(mover),
                name=quoted(line.name),
            ),
            code="out-of-turn",
        )


def _after_turn(match: Match, text: str) -> Match:
    turns_done = match.turns_done
    for number, part in enumerate(_parts(text)):
        if match.turns_done > turns_done:
            cause = say("{given} comes after the end of the turn.", given=quoted(part))
            raise InputError(cause, code="after-the-turn")
        if number == 0 and match.pending:
            match = _after_pause(match, part)
        else:
            match = _after_event(match, *read_event(match, part))
    return match


def _after_pause(match: Match, part: str) -> Match:
    """After a correction, a line repeats the roll that waits or gives the turn's end."""
    if match.situation.has_just_announced:
        return _after_event(match, *read_event(match, part))
    event, move = read_event(match.without_steps_from(len(match.steps) - 1), part)
    if isinstance(event, Roll) and event.dice == match.steps[-1].dice:
        return after_move_words(match, move)
    return _after_event(match, event, move)


def _after_event(match: Match, event: Event, move: str) -> Match:
    if isinstance(event, Roll):
        # With no prompt to ask for them, too few dice are a slip and not those thrown again.
        match.referee.check_whole(event)
    return after_words(match, event, move)


def _parts(text: str) -> list[str]:
    """Commas part the rolls, except in brackets and in a tight list like 1,3,2,4,4."""
    text = re.sub(r"\[[^]]*]", lambda dice: dice[0].replace(",", ""), text)
    text = re.sub(r"\b(\w|10),(?=(\w|10)\b)", r"\1 ", text)
    return [part.strip() for part in re.split(r"[,;]|->|→", text) if part.strip()]
