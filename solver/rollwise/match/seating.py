"""Who sits at the table, and in what order."""

from __future__ import annotations

from collections.abc import Sequence

from rollwise.base.errors import InputError
from rollwise.base.text import clean_name, quoted, suggest, whole
from rollwise.cards.card import Card

BOTS = ("easy", "medium", "perfect")
MAX_PLAYER_NAME = 40
#: The headers of a record. No player can have such a name.
HEADERS = ("version", "game", "rules", "house", "players", "bots", "seed", "dice")


def player_names(players: Sequence[str], allowed: range) -> tuple[str, ...]:
    if len(allowed) == 1 and len(players) not in allowed:
        raise InputError(f"This game is for {allowed[0]} players, not {len(players)}.")
    whole(len(players), "The number of players", allowed[0], allowed[-1])
    names = tuple(map(player_name, players))
    if len({name.casefold() for name in names}) < len(names):
        raise InputError("Two players have the same name: give each their own.")
    return names


def player_name(typed: str) -> str:
    name = clean_name(typed, "A player's name", MAX_PLAYER_NAME)
    if "," in name or name.startswith("#") or name.lower().split(":")[0].strip() in HEADERS:
        raise InputError(f"{quoted(name)} would be misread in a game record: choose another name.")
    return name


def seat_bots(bots: Sequence[str | None] | None, players: int) -> tuple[str | None, ...]:
    seats = tuple(bots or [None] * players)
    if len(seats) != players:
        raise InputError(f"bots needs an entry for each player: {players}, not {len(seats)}.")
    for bot in seats:
        if bot is not None and bot not in BOTS:
            raise InputError(f"There is no bot {quoted(bot)}. {suggest(str(bot), BOTS)}")
    return seats


def first_player(cards: Sequence[Card]) -> int:
    """Who began, if the cards are in the order round the table."""
    ahead = (seat for seat in range(1, len(cards)) if cards[seat].turn > cards[seat - 1].turn)
    return next(ahead, 0)
