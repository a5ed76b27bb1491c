"""Game records: plain text, one turn a line, that a program or a person can write."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator

from rollwise.base.errors import InputError, prefixed
from rollwise.base.text import MAX_FILE_BYTES, printable, quoted, read_text
from rollwise.cards.moves import Score, Stand, show_move
from rollwise.match.entered import RollsLeftError, read_correction, read_ending, split_roll
from rollwise.match.history import at_start, before, move_time, roll_time
from rollwise.match.match import Match
from rollwise.match.steps import Correction, Step
from rollwise.reading.game import GameLike
from rollwise.records.lines import PERSON, VERSIONS, Line, Verb, read_lines, verb_of
from rollwise.records.start import opening, seat_of
from rollwise.rules.dice import read_roll, show_dice
from rollwise.rules.hands import LATER_KEYS, HouseRules
from rollwise.rules.rules import Rules


def write_record(match: Match) -> str:
    """The match as text from which `read_record` makes an equal one."""
    rules = match.variant.headers()
    headers = {"version": str(_version(match)), "game": match.variant.id}
    headers |= {key: json.dumps(data, ensure_ascii=False) for key, data in rules.items()}
    headers["players"] = ", ".join(match.players)
    if any(match.bots):
        headers["bots"] = ", ".join(bot or PERSON for bot in match.bots)
    headers |= {"seed": str(match.seed), "dice": "own" if match.own_dice else "rolled"}
    lines = [f"{key}: {value}" for key, value in headers.items()]
    lines += [f"{match.players[seat]}: {text}" for seat, text in _lines(match)]
    return "\n".join(lines) + "\n"


def _version(match: Match) -> int:
    """The oldest version that can hold the match, so that a plain game opens in any Rollwise."""
    is_plain = (
        all(step.known == "rolls" for step in match.steps)
        and all(card.turn == 1 for card in at_start(match).cards)
        and not match.corrections
        and not set(match.variant.headers().get("house", ())) & set(LATER_KEYS)
    )
    return VERSIONS[0] if is_plain else VERSIONS[-1]


def _lines(match: Match) -> Iterator[tuple[int, str]]:
    """Each line after the headers, with its seat. A correction in mid-turn breaks the line."""
    for seat, card in enumerate(at_start(match).cards):
        if card.turn > 1:
            yield seat, f"{Verb.CARD} {card}"
    if match.shown:
        yield 1, f"{Verb.SHOWS} {show_dice(match.shown, match.poker, '')}"

    def corrections(time: int) -> list[tuple[int, str]]:
        return [(c.seat, _correction_words(c)) for c in match.corrections if c.time == time]

    yield from corrections(0)
    parts: list[str] = []
    for number, step in enumerate(match.steps):
        if after_roll := corrections(move_time(number)):
            yield step.seat, ", ".join([*parts, show_dice(step.dice, match.poker, "")])
            yield from after_roll
            if step.move is None:
                return
            parts = []
        parts.append(_step_words(match, number, step))
        after_move = corrections(roll_time(number + 1))
        if after_move or step.ends_turn or number == len(match.steps) - 1:
            yield step.seat, ", ".join(parts)
            yield from after_move
            parts = []


def _step_words(match: Match, number: int, step: Step) -> str:
    dice = show_dice(step.dice, match.poker, "")
    if step.known == "rolls":
        return f"{dice} {show_move(step.move, match.poker, '')}" if step.move else dice
    words = [Verb.FINAL, dice] if dice else []
    if isinstance(score := step.move, Score):
        extra = f"+{score.extra_bonus}" if score.extra_bonus else ""
        words.append(f"{score.box}={score.points}{extra}")
    if step.rolls_left or match.variant.needs_rolls_left(before(match, number)):
        words.append(f"with {step.rolls_left} left")
    return " ".join(words)


def _correction_words(correction: Correction) -> str:
    points = "open" if correction.points is None else correction.points
    moved = f" instead of {correction.instead_of}" if correction.instead_of else ""
    return f"{Verb.CORRECT} {correction.box}={points}{moved}"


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
    if isinstance(record, str):
        if len(record) > MAX_FILE_BYTES:
            raise InputError("A record is larger than the limit of 1 MiB.")
        return _read(record, game, tuple(games), None)
    text = read_text(record)
    with prefixed(f"{printable(os.fspath(record))}, "):
        return _read(text, game, tuple(games), os.fspath(record))


def _read(
    text: str, game: GameLike | HouseRules, games: tuple[Rules, ...], path: str | None
) -> Match:
    headers, lines = read_lines(text)
    match, lines = opening(headers, lines, game, games, path)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        with prefixed(f"line {line.number}: "):
            may_pause = following is None or verb_of(following) == Verb.CORRECT
            match = _after_line(match, line, may_pause)
    return match


def _after_line(match: Match, line: Line, may_pause: bool) -> Match:
    verb, rest = verb_of(line), line.text.partition(" ")[2]
    if verb == Verb.CORRECT:
        return match.correct(
            seat_of(match.players, line.name),
            **read_correction(rest, match.variant.scorecard, match.poker),
        )
    if verb == Verb.CARD:
        raise InputError("a card to go on from must come before the first turn.")
    if match.is_over:
        raise InputError("the game is already over.")
    mover, must_show = match.players[match.seat], match.variant.is_open and not match.shown
    if must_show != (verb == Verb.SHOWS):
        raise InputError(
            f"in the open, the second player's roll comes first: add `{mover}: shows KKQJ9`."
            if must_show
            else "only poker dice in the open shows a roll, once, before the first turn."
        )
    if line.name and seat_of(match.players, line.name) != match.seat:
        raise InputError(f"it is the turn of {quoted(mover)}, not of {quoted(line.name)}.")
    return match.roll(rest) if must_show else _after_turn(match, line.text, may_pause)


def _after_turn(match: Match, text: str, may_pause: bool) -> Match:
    # Commas part the rolls, except in brackets and in a tight list like 1,3,2,4,4.
    text = re.sub(r"\[[^]]*]", lambda dice: dice[0].replace(",", ""), text)
    text = re.sub(r"\b(\w|10),(?=(\w|10)\b)", r"\1 ", text)
    turn = match.turns_done
    parts = [part.strip() for part in re.split(r"[,;]|->|→", text) if part.strip()]
    for number, part in enumerate(parts):
        if match.turns_done > turn:
            raise InputError(f"{quoted(part)} comes after the end of the turn.")
        try:
            match = _after_part(match, part, goes_on=number == 0)
        except RollsLeftError:
            raise InputError(
                'The rolls that were not used count in this game: end the turn like "with 1 left".'
            ) from None
    if match.turns_done == turn and not may_pause:
        ending = match.variant.ending
        raise InputError(f"this turn does not end with {ending}. Only the last may be unfinished.")
    return match


def _after_part(match: Match, part: str, goes_on: bool) -> Match:
    """A roll with its move, or a turn's end. A line that `goes_on` repeats the pending roll."""
    variant = match.variant
    word, _, rest = part.partition(" ")
    if word.lower() == Verb.FINAL:
        dice, ending = split_roll(rest, variant.dice)
        return match.enter(dice=dice, **read_ending(ending, variant.scorecard, match.poker))
    dice, move = split_roll(part, variant.dice)
    if (
        not dice
        and (entry := read_ending(part, variant.scorecard, match.poker)).get("points") is not None
    ):
        if match.pending and not goes_on:
            # Points straight after a roll are that roll's, and must agree with it.
            return match.play(part)
        return match.enter(**entry)
    roll, _ = read_roll(dice or word, variant.dice, variant.name)
    if not (goes_on and match.pending and match.pending.dice == roll):
        match = match.roll(dice)
    if move and match.pending:
        return match.play(move)
    if move and move.lower() != show_move(Stand()):
        raise InputError("No rolls are left: stand.")
    return match
