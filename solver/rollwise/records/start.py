"""The match with which a record begins: its rules, its players and their cards."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import takewhile
from typing import Any, TypeVar

from rollwise.base.errors import InputError, on_line
from rollwise.base.sentences import all_of, say
from rollwise.base.text import nearest, printable, quoted, suggest
from rollwise.cards.card import Card
from rollwise.match.match import Match, checked_seed
from rollwise.match.seating import name_key, player_name, player_names, seat_bots, seat_of
from rollwise.match.variants import Variant, variant
from rollwise.reading.game import GameLike
from rollwise.reading.notation import read_json
from rollwise.records.lines import (
    CARD,
    PERSON,
    SHOWS,
    VERSIONS,
    Line,
    Record,
    items,
    lines_of_play,
    title_of,
)
from rollwise.rules.files import (
    CLASSIC_POKER,
    DEFAULT_GAME,
    built_in_ids,
    game_id,
    is_classic_poker,
    load_rules,
)
from rollwise.rules.hands import HouseRules
from rollwise.rules.keys import MAX_NAME
from rollwise.rules.rules import Rules
from rollwise.rules.schema import rules_from

T = TypeVar("T")


def opening(
    record: Record,
    game: GameLike | HouseRules,
    games: tuple[Rules, ...],
    path: str | None,
) -> tuple[Match, list[Line]]:
    """The match before the first turn, and the lines that are still to be read."""
    headers = record.headers

    def header(key: str, read: Callable[[str], T]) -> T | None:
        if key not in headers:
            return None
        with on_line(headers[key].number):
            return read(headers[key].text)

    def named(name: str) -> Rules | HouseRules:
        return _named(name, games, path)

    header("version", _check_version)
    id = header("game", str)
    if "rules" in headers and "house" in headers:
        with on_line(headers["house"].number):
            raise InputError(say("Give rules or house, not both."), code="bad-header")
    kind = variant(
        header("rules", lambda text: _embedded(text, id, named))
        or header("house", lambda text: _house(text, id))
        or header("game", named)
        or game
    )
    if game is None and not headers.keys() & {"game", "rules", "house"}:
        _check_title(record, kind)
    lines = lines_of_play(record, kind)
    players = header("players", lambda text: player_names(items(text), kind.players))
    players = players or _players_of(lines, kind)
    bots = header("bots", lambda text: _bots(text, len(players)))
    seed = header("seed", _seed)
    own_dice = header("dice", _is_own)
    joining = list(takewhile(lambda line: line.verb == CARD, lines))
    cards = _cards(joining, players, kind)
    with on_line(lines[0].number if lines else 1):
        match = Match.start(
            kind,
            players,
            bots=bots,
            seed=_seed_of(lines) if seed is None else seed,
            own_dice=seed is None if own_dice is None else own_dice,
            cards=cards,
        )
    return match, lines[len(joining) :]


def _check_title(record: Record, kind: Variant) -> None:
    """A game of Yahtzee must not be judged by the default rules, only because no header says so."""
    words = "-".join(re.findall(r"\w+", game_id(title_of(record, kind) or "")))
    named = max((id for id in built_in_ids() if f"-{id}-" in f"-{words}-"), key=len, default=None)
    if named not in (None, DEFAULT_GAME):
        with on_line(record.lines[0].number):
            raise InputError(
                say("A title does not choose the rules."),
                code="game-in-title",
                fix=say("Add the line `game: {game}`.", game=named),
            )


def _players_of(lines: list[Line], kind: Variant) -> tuple[str, ...]:
    """The players of a record that does not list them."""
    turns = [line for line in lines if line.verb is None]
    players = _names_in_first_round(lines)
    are_numbers = players == [str(number) for number in range(1, len(turns) + 1)]
    if are_numbers and len(turns) > 2 and not kind.has_one_round:
        with on_line(turns[0].number):
            raise InputError(
                say("The numbers could be turns or players."),
                code="turns-or-players",
                fix=say(
                    "Write turns like `1. 13244 fours`, or add a line like `players: 1, 2, 3`."
                ),
            )
    if kind.has_one_round and len(players) < kind.players[0]:
        seats = min(max(len(turns), kind.players[0]), kind.players[-1])
        players += [f"Player {seat + 1}" for seat in range(len(players), seats)]
    return tuple(players or ["Player"])


def _names_in_first_round(lines: list[Line]) -> list[str]:
    """A name that first comes later is a slip, and its own line will say so."""
    joining = [line for line in lines if line.verb == CARD]
    turns = [line for line in lines if line.verb is None]
    shows = [line for line in lines if line.verb == SHOWS]
    uses = Counter(name_key(line.name) for line in turns if line.name)
    regulars = [name for name, count in uses.items() if count > 2]
    has_rounds = not joining and all(turn.name for turn in turns)
    found: dict[str, str] = {}
    for line in joining + turns + shows:
        key = name_key(line.name)
        if uses[key] == 1 and not joining:
            key = nearest(key, regulars) or key
        if key in found and has_rounds:
            break
        if key and key not in found:
            spelt = next(other for other in lines if name_key(other.name) == key)
            with on_line(spelt.number):
                found[key] = player_name(spelt.name)
    return list(found.values())


def _cards(lines: list[Line], players: Sequence[str], kind: Variant) -> list[Card | None] | None:
    cards: list[Card | None] = [None] * len(players)
    for line in lines:
        with on_line(line.number):
            seat = seat_of(players, line.name)
            if cards[seat] is not None:
                cause = say("{player} has a card already.", player=quoted(players[seat]))
                raise InputError(cause, code="card-twice")
            [cards[seat]] = kind.cards([players[seat]], [line.rest])
    return cards if lines else None


def _check_version(text: str) -> None:
    if text.removesuffix(".0") not in map(str, VERSIONS):
        cause = say(
            "This Rollwise reads records of version {known}, not {given}.",
            known=all_of(VERSIONS),
            given=quoted(text),
        )
        raise InputError(cause, code="unknown-version")


def _bots(text: str, players: int) -> tuple[str | None, ...]:
    return seat_bots([None if bot == PERSON else bot for bot in items(text.lower())], players)


def _seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", text):
        cause = say("seed must be a whole number, not {given}.", given=quoted(text))
        raise InputError(cause, code="bad-header")
    return checked_seed(int(text))


def _seed_of(lines: list[Line]) -> int | None:
    """A seed for a record that has none: its own for each game, but the same at each reading."""
    play = "".join(character for line in lines for character in line.text if character.isalnum())
    return zlib.crc32(play.lower().encode()) if play else None


def _is_own(text: str) -> bool:
    if text.lower() not in ("own", "rolled"):
        cause = say("dice must be own or rolled, not {given}.", given=quoted(text))
        raise InputError(cause, code="bad-header")
    return text.lower() == "own"


def _embedded(text: str, id: str | None, named: Callable[[str], Rules | HouseRules]) -> Rules:
    data: Any = read_json(text)
    parent = None
    if isinstance(data, dict) and "extends" in data:
        if isinstance(data["extends"], str):
            parent = variant(named(data["extends"])).scorecard
        if parent is None:
            given = quoted(data["extends"])
            cause = say("extends must name a scorecard game, not {given}.", given=given)
            raise InputError(cause, code="bad-header")
    return rules_from(data, printable(id or "")[:MAX_NAME] or "house-rules", "", parent)


def _house(text: str, id: str | None) -> HouseRules:
    if id is not None and not game_id(id).startswith(CLASSIC_POKER):
        raise InputError(
            say("house is for {game}.", game=CLASSIC_POKER),
            code="bad-header",
            fix=say("For {game}, use rules.", game=quoted(id)),
        )
    given: Any = read_json(text)
    known = list(asdict(HouseRules()))
    if not isinstance(given, dict):
        cause = say("house must be a JSON object, like {example}.", example='{"kickers": false}')
        raise InputError(cause, code="bad-header")
    keys = {key.replace("-", "_"): value for key, value in given.items()}
    if unknown := sorted(keys.keys() - known):
        cause = say("house has no key {key}.", key=quoted(unknown[0]))
        raise InputError(cause, code="unknown-key", fix=suggest(unknown[0], known))
    return HouseRules(**keys)


def _named(name: str, games: tuple[Rules, ...], path: str | None) -> Rules | HouseRules:
    if is_classic_poker(name):
        return HouseRules()
    # A game that is given outlives a change to the built-in rules of the same id.
    for game in games:
        if game_id(name) == game.id:
            return game
    if game_id(name) in built_in_ids():
        return load_rules(name)
    for game in games:
        if game_id(name).removesuffix(".toml") in (game_id(game.id), game_id(game.name)):
            return game
    if path is None:
        choices = dict.fromkeys([*built_in_ids(), CLASSIC_POKER, *(game.id for game in games)])
        cause = say("No built-in game {name}.", name=quoted(name))
        raise InputError(cause, code="unknown-game", fix=suggest(name, choices))
    return load_rules(name, (path,))
