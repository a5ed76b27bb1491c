"""Who sits at the table, and in what order."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from rollwise.base.errors import InputError
from rollwise.base.sentences import one_of, say
from rollwise.base.text import clean_name, nearest, quoted, suggest, whole
from rollwise.cards.card import Card

BOTS = ("easy", "medium", "perfect")
MAX_PLAYER_NAME = 40
#: The headers of a record. No player can have such a name.
HEADERS = ("version", "game", "rules", "house", "players", "bots", "seed", "dice")

# Editors and chat programs put these unseen marks round text that runs from right to left.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def without_direction_marks(text: str) -> str:
    return _DIRECTION_MARKS.sub("", text)


def player_names(players: Sequence[str], allowed: range) -> tuple[str, ...]:
    if len(allowed) == 1 and len(players) not in allowed:
        raise InputError(
            say("This game is for {seats} players, not {n}.", seats=allowed[0], n=len(players)),
            code="wrong-number-of-players",
        )
    whole(len(players), say("The number of players"), allowed[0], allowed[-1])
    names = tuple(map(player_name, players))
    if len({name.casefold() for name in names}) < len(names):
        raise InputError(
            say("Two players have the same name."),
            code="same-name",
            fix=say("Give each their own."),
        )
    return names


def player_name(typed: object) -> str:
    visible = without_direction_marks(typed) if isinstance(typed, str) else typed
    name = clean_name(visible, say("A player's name"), MAX_PLAYER_NAME)
    if "," in name or name.startswith("#") or name.lower().split(":")[0].strip() in HEADERS:
        raise InputError(
            say("{name} would be misread in a game record.", name=quoted(name)),
            code="bad-name",
            fix=say("Choose another name."),
        )
    return name


def name_key(name: str) -> str:
    """What spellings of a name share that look alike: Persian's joiners are often left out."""
    letters = unicodedata.normalize("NFKC", without_direction_marks(name)).casefold()
    return letters.replace("\u200c", "").replace("\u200d", "")


def seat_of(players: Sequence[str], name: str) -> int:
    """The seat of the named player. Someone who plays alone needs no name."""
    if not name and len(players) == 1:
        return 0
    for key in (str.casefold, name_key):
        if key(name) in (keys := [key(player) for player in players]):
            return keys.index(key(name))
    choices = one_of(map(quoted, players))
    if not name:
        cause = say("Say whose card it is: {players}.", players=choices)
        raise InputError(cause, code="player-needed")
    fix = say("Use {choices}.", choices=choices)
    if close := nearest(name, keys):
        fix = say("Did you mean {nearest}?", nearest=quoted(players[keys.index(close)]))
    cause = say("No player is called {name}.", name=quoted(name))
    raise InputError(cause, code="unknown-player", fix=fix)


def seat_bots(bots: Sequence[str | None] | None, players: int) -> tuple[str | None, ...]:
    seats = tuple(bots or [None] * players)
    if len(seats) != players:
        raise InputError(
            say(
                "bots needs an entry for each player: {seats}, not {n}.",
                seats=players,
                n=len(seats),
            ),
            code="bots-for-players",
        )
    for bot in seats:
        if bot is not None and bot not in BOTS:
            cause = say("There is no bot {name}.", name=quoted(bot))
            raise InputError(cause, code="unknown-bot", fix=suggest(str(bot), BOTS))
    return seats


def first_player(cards: Sequence[Card]) -> int:
    """Who began, if the cards are in the order round the table."""
    ahead = (seat for seat in range(1, len(cards)) if cards[seat].turn > cards[seat - 1].turn)
    return next(ahead, 0)
