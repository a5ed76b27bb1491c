"""The match with which a record begins: its rules, its players and their cards."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import takewhile
from typing import Any, TypeVar

from rollwise.base.errors import InputError, prefixed
from rollwise.base.text import listed, nearest, printable, quoted, suggest, whole
from rollwise.cards.card import Card
from rollwise.match.match import MAX_SEED, Match
from rollwise.match.seating import player_name, player_names, seat_bots
from rollwise.match.variants import Variant, variant
from rollwise.reading.game import GameLike
from rollwise.reading.notation import read_json
from rollwise.records.lines import PERSON, VERSIONS, Line, Verb, items, verb_of
from rollwise.rules.files import CLASSIC_POKER, built_in_ids, game_id, is_classic_poker, load_rules
from rollwise.rules.hands import HouseRules
from rollwise.rules.keys import MAX_NAME
from rollwise.rules.rules import Rules
from rollwise.rules.schema import rules_from

T = TypeVar("T")


def opening(
    headers: dict[str, Line],
    lines: list[Line],
    game: GameLike | HouseRules,
    games: tuple[Rules, ...],
    path: str | None,
) -> tuple[Match, list[Line]]:
    """The match before the first turn, and the lines that are still to be read."""

    def header(key: str, read: Callable[[str], T]) -> T | None:
        if key not in headers:
            return None
        with prefixed(f"line {headers[key].number}: "):
            return read(headers[key].text)

    def named(name: str) -> Rules | HouseRules:
        return _named(name, games, path)

    header("version", _check_version)
    id = header("game", str)
    if "rules" in headers and "house" in headers:
        raise InputError(f"line {headers['house'].number}: give rules or house, not both.")
    kind = variant(
        header("rules", lambda text: _embedded(text, id, named))
        or header("house", lambda text: _house(text, id))
        or header("game", named)
        or game
    )
    players = header("players", lambda text: player_names(items(text), kind.players))
    players = players or _players_of(lines, kind)
    bots = header("bots", lambda text: _bots(text, len(players)))
    seed = header("seed", _seed)
    own_dice = header("dice", _is_own)
    joining = list(takewhile(lambda line: verb_of(line) == Verb.CARD, lines))
    cards = _cards(joining, players, kind)
    with prefixed(f"line {next((line.number for line in joining or lines), 1)}: "):
        match = Match.start(
            kind.game,
            players,
            bots=bots,
            seed=_seed_of(lines) if seed is None else seed,
            own_dice=seed is None if own_dice is None else own_dice,
            cards=cards,
        )
    return match, lines[len(joining) :]


def seat_of(players: Sequence[str], name: str) -> int:
    """The seat of the named player. Someone who plays alone needs no name."""
    seats = {player.casefold(): seat for seat, player in enumerate(players)}
    if name.casefold() in seats or (not name and len(players) == 1):
        return seats.get(name.casefold(), 0)
    choices = listed(map(quoted, players), "or")
    if not name:
        raise InputError(f"Say whose card it is: {choices}.")
    close = nearest(name, seats)
    fix = f"Did you mean {quoted(players[seats[close]])}?" if close else f"Use {choices}."
    raise InputError(f"No player is called {quoted(name)}. {fix}")


def _players_of(lines: list[Line], kind: Variant) -> tuple[str, ...]:
    """The names in the first round. A later one is a slip, and its own line will say so."""
    joining = [line for line in lines if verb_of(line) == Verb.CARD]
    turns = [line for line in lines if verb_of(line) is None]
    shows = [line for line in lines if verb_of(line) == Verb.SHOWS]
    uses = Counter(line.name.casefold() for line in turns if line.name)
    regulars = [name for name, count in uses.items() if count > 2]
    found: dict[str, str] = {}
    for line in joining + turns + shows:
        key = line.name.casefold()
        key = (nearest(key, regulars) or key) if uses[key] == 1 and not joining else key
        if key in found and not joining and all(turn.name for turn in turns):
            break
        if key and key not in found:
            spelt = next(other for other in lines if other.name.casefold() == key)
            with prefixed(f"line {spelt.number}: "):
                found[key] = player_name(spelt.name)
    players = list(found.values())
    if len(players) < kind.players[0] and not kind.scorecard:
        count = min(max(len(turns), kind.players[0]), kind.players[-1])
        players += [f"Player {seat + 1}" for seat in range(len(players), count)]
    elif kind.scorecard and turns[2:] and players == [str(n + 1) for n in range(len(turns))]:
        raise InputError(
            f"line {turns[0].number}: the numbers could be turns or players. "
            "Write turns like `1. 13244 fours`, or add a line like `players: 1, 2, 3`."
        )
    return tuple(players or ["Player"])


def _cards(lines: list[Line], players: Sequence[str], kind: Variant) -> list[Card | None] | None:
    cards: list[Card | None] = [None] * len(players)
    for line in lines:
        with prefixed(f"line {line.number}: "):
            seat = seat_of(players, line.name)
            if cards[seat] is not None:
                raise InputError(f"{quoted(players[seat])} has a card already.")
            [cards[seat]] = kind.cards([players[seat]], [line.text.partition(" ")[2]])
    return cards if lines else None


def _check_version(text: str) -> None:
    if text.removesuffix(".0") not in map(str, VERSIONS):
        known = listed(VERSIONS)
        raise InputError(f"this Rollwise reads records of version {known}, not {quoted(text)}.")


def _bots(text: str, players: int) -> tuple[str | None, ...]:
    return seat_bots([None if bot == PERSON else bot for bot in items(text.lower())], players)


def _seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", text):
        raise InputError(f"seed must be a whole number, not {quoted(text)}.")
    return whole(int(text), "seed", 0, MAX_SEED)


def _seed_of(lines: list[Line]) -> int | None:
    """A seed for a record that has none: its own for each game, but the same at each reading."""
    play = "".join(character for line in lines for character in line.text if character.isalnum())
    return zlib.crc32(play.lower().encode()) if play else None


def _is_own(text: str) -> bool:
    if text.lower() not in ("own", "rolled"):
        raise InputError(f"dice must be own or rolled, not {quoted(text)}.")
    return text.lower() == "own"


def _embedded(text: str, id: str | None, named: Callable[[str], Rules | HouseRules]) -> Rules:
    data: Any = read_json(text)
    parent = None
    if isinstance(data, dict) and "extends" in data:
        if isinstance(data["extends"], str):
            parent = variant(named(data["extends"])).scorecard
        if parent is None:
            raise InputError(f"extends must name a scorecard game, not {quoted(data['extends'])}.")
    return rules_from(data, printable(id or "")[:MAX_NAME] or "house-rules", "", parent)


def _house(text: str, id: str | None) -> HouseRules:
    if id is not None and not game_id(id).startswith(CLASSIC_POKER):
        raise InputError(f"house is for {CLASSIC_POKER}. For {quoted(id)}, use rules.")
    given: Any = read_json(text)
    known = list(asdict(HouseRules()))
    if not isinstance(given, dict):
        raise InputError('house must be a JSON object, like {"kickers": false}.')
    keys = {key.replace("-", "_"): value for key, value in given.items()}
    for key in sorted(keys.keys() - known):
        raise InputError(f"house has no key {quoted(key)}. {suggest(key, known)}")
    return HouseRules(**keys)


def _named(name: str, games: tuple[Rules, ...], path: str | None) -> Rules | HouseRules:
    if is_classic_poker(name):
        return HouseRules()
    if game_id(name) in built_in_ids():
        return load_rules(name)
    for game in games:
        if game_id(name).removesuffix(".toml") in (game_id(game.id), game_id(game.name)):
            return game
    if path is None:
        choices = dict.fromkeys([*built_in_ids(), CLASSIC_POKER, *(game.id for game in games)])
        raise InputError(f"No built-in game {quoted(name)}. {suggest(name, choices)}")
    return load_rules(name, (path,))
