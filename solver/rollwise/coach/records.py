"""Game records: plain text, one turn a line, that a program or a person can write."""

from __future__ import annotations

import json
import os
import re
from dataclasses import asdict
from itertools import groupby
from typing import Any

from rollwise.cards.game import GameLike
from rollwise.cards.moves import Stand, show_move
from rollwise.cards.notation import read_json
from rollwise.coach.match import HEADERS, MAX_SEATS, Match, dice_count, game_name, id_of
from rollwise.errors import InputError, prefixed
from rollwise.rules.dice import read_roll, show_dice
from rollwise.rules.files import CLASSIC_POKER, built_in_ids, game_id, load_rules
from rollwise.rules.hands import HouseRules
from rollwise.rules.rules import Rules
from rollwise.rules.schema import MAX_NAME, data_of, rules_from
from rollwise.text import MAX_FILE_BYTES, printable, quoted, read_text, suggest

VERSION = 1
MAX_TURN_LENGTH = 500

_PERSON = "person"
_FACES = re.compile(r"10|[0-9TJQKAtjqka⚀-⚅]")
#: A line's number, its name or header, and the rest.
_Line = tuple[int, str, str]


def write_record(match: Match) -> str:
    """The match as text from which `read_record` makes an equal one."""
    game = match.game
    headers = {"version": str(VERSION), "game": id_of(game)}
    if isinstance(game, HouseRules):
        headers |= {"house": json.dumps(asdict(game))} if game != HouseRules() else {}
    elif game.id not in built_in_ids() or vars(game) != vars(load_rules(game.id)):
        headers["rules"] = json.dumps(data_of(game), ensure_ascii=False)
    headers["players"] = ", ".join(match.players)
    if any(match.bots):
        headers["bots"] = ", ".join(bot or _PERSON for bot in match.bots)
    headers |= {"seed": str(match.seed), "dice": "own" if match.own_dice else "rolled"}
    lines = [f"{key}: {value}" for key, value in headers.items()]
    for (seat, _), steps in groupby(match.steps, lambda step: (step.seat, step.turn)):
        parts = [
            show_dice(step.dice, match.poker, "")
            + (f" {show_move(step.move, match.poker, '')}" if step.move else "")
            for step in steps
        ]
        lines.append(f"{match.players[seat]}: {', '.join(parts)}")
    return "\n".join(lines) + "\n"


def read_record(record: str | os.PathLike[str], game: GameLike | HouseRules = None) -> Match:
    """The match in a record's text, or in the file at a `Path`. `game` is for one that names none.

    Only a file may name a rule file, so text from a stranger cannot make this read the disk.
    """
    if isinstance(record, str):
        if len(record) > MAX_FILE_BYTES:
            raise InputError("A record is larger than the limit of 1 MiB.")
        return _read(record, game, None)
    text = read_text(record)
    with prefixed(f"{printable(os.fspath(record))}, "):
        return _read(text, game, os.fspath(record))


def _read(text: str, game: GameLike | HouseRules, path: str | None) -> Match:
    headers: dict[str, _Line] = {}
    turns: list[_Line] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text.lstrip("\ufeff")), 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        key, colon, value = (part.strip() for part in line.partition(":"))
        if not (colon and key.lower() in HEADERS):
            if len(line) > MAX_TURN_LENGTH:
                raise InputError(f"line {number}: a turn has at most {MAX_TURN_LENGTH} characters.")
            line = re.sub(r"(?i)^(\d+[.)]|(turn|round) ?\d+:)\s+", "", line)
            name, _, moves = re.sub(r"\s#\s[^:]*$", "", line).rpartition(":")
            turns.append((number, " ".join(name.split()), moves))
        elif headers.setdefault(key.lower(), (number, key, value))[0] != number:
            raise InputError(f"line {number}: {key} is given twice. A record holds one game.")
    if not turns and not headers:
        raise InputError(
            "line 1: the record is empty. Write a turn like `13244 keep 44, 44156 fours`."
        )
    match = _start(headers, turns, game, path)
    for line_of_turn in turns:
        with prefixed(f"line {line_of_turn[0]}: "):
            match = _turn(match, *line_of_turn[1:], line_of_turn is turns[-1])
    return match


def _start(
    headers: dict[str, _Line], turns: list[_Line], game: GameLike | HouseRules, path: str | None
) -> Match:
    def header(key: str, read: Any, default: Any = None) -> Any:
        if key not in headers:
            return default
        with prefixed(f"line {headers[key][0]}: "):
            return read(headers[key][2])

    header("version", _check_version)
    id = header("game", str, "house-rules")
    game = (
        header("rules", lambda text: _embedded(text, id))
        or header("house", _house)
        or header("game", lambda name: _named(name, path), game)
    )
    named = {name.casefold(): name for _, name, _ in reversed(turns) if name}
    players = [named[key] for key in dict.fromkeys(name.casefold() for _, name, _ in turns if name)]
    if isinstance(game, HouseRules) or game == CLASSIC_POKER:
        seats = range(len(players), min(max(len(turns), 2), MAX_SEATS))
        players += [f"Player {seat + 1}" for seat in seats] if len(players) < 2 else []
    elif (
        "players" not in headers
        and turns[2:]
        and players == [str(n) for n in range(1, len(turns) + 1)]
    ):
        raise InputError(
            f"line {turns[0][0]}: the numbers could be turns or players. "
            "Write turns like `1. 13244 fours`, or add a line like `players: 1, 2, 3`."
        )
    players = header("players", _list, players or ["Player"])
    bots = header("bots", lambda text: [None if b == _PERSON else b for b in _list(text.lower())])
    seed = header("seed", _seed)
    own_dice = header("dice", _is_own, seed is None)
    first = headers.get("players") or next(iter(turns), (1,))
    with prefixed(f"line {first[0]}: "):
        return Match.start(game, players, bots=bots, seed=seed or 0, own_dice=own_dice)


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _check_version(text: str) -> None:
    if text not in (str(VERSION), f"{VERSION}.0"):
        raise InputError(f"this Rollwise reads records of version {VERSION}, not {quoted(text)}.")


def _seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", text):
        raise InputError(f"seed must be a whole number, not {quoted(text)}.")
    return int(text)


def _is_own(text: str) -> bool:
    if text.lower() not in ("own", "rolled"):
        raise InputError(f"dice must be own or rolled, not {quoted(text)}.")
    return text.lower() == "own"


def _embedded(text: str, id: str) -> Rules:
    return rules_from(read_json(text), printable(id)[:MAX_NAME] or "house-rules", "")


def _house(text: str) -> HouseRules:
    keys: Any = read_json(text)
    try:
        return HouseRules(**keys)
    except TypeError:
        raise InputError(f"house takes the keys {', '.join(asdict(HouseRules()))}.") from None


def _named(name: str, path: str | None) -> Rules | HouseRules:
    if game_id(name) in (CLASSIC_POKER, f"{CLASSIC_POKER}-dice"):
        return HouseRules()
    if path is None and game_id(name) not in built_in_ids():
        choices = (*built_in_ids(), CLASSIC_POKER)
        raise InputError(f"No built-in game {quoted(name)}. {suggest(name, choices)}")
    return load_rules(name, (path,) if path else ())


def _turn(match: Match, name: str, text: str, is_last: bool) -> Match:
    if match.is_over:
        raise InputError("the game is already over.")
    mover, turn = match.players[match.seat], match.turns_done
    if name and name.casefold() != mover.casefold():
        raise InputError(f"it is the turn of {quoted(mover)}, not of {quoted(name)}.")
    # Commas part the rolls, except in brackets and in a tight list like 1,3,2,4,4.
    text = re.sub(r"\[[^]]*]", lambda dice: dice[0].replace(",", ""), text)
    text = re.sub(r"\b(\w|10),(?=(\w|10)\b)", r"\1 ", text)
    for part in filter(str.strip, re.split(r"[,;]|->|→", text)):
        if match.turns_done > turn:
            raise InputError(f"{quoted(part.strip())} comes after the end of the turn.")
        dice, move = _split(part, dice_count(match.game))
        read_roll(dice, dice_count(match.game), game_name(match.game))
        match = match.roll(dice)
        if move and match.pending:
            match = match.play(move)
        elif move and move.lower() != show_move(Stand()):
            raise InputError("No rolls are left: stand.")
    if match.turns_done == turn and not is_last:
        ending = "a box" if match.cards else "stand"
        raise InputError(f"this turn does not end with {ending}. Only the last may be unfinished.")
    return match


def _split(part: str, count: int) -> tuple[str, str]:
    """The words that make the roll, and the rest."""
    words, faces, size = part.split(), 0, 0
    for word in words:
        if size and (re.search(r"\w", _FACES.sub("", word)) or (faces >= count and word != "]")):
            break
        faces, size = faces + len(_FACES.findall(word)), size + 1
    return " ".join(words[:size]), " ".join(words[size:])
