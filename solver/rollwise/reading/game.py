"""Games as users hold them: rules that can read their own cards."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING

from rollwise.base.errors import InputError, at
from rollwise.base.remarks import remark
from rollwise.base.sentences import Sentence, say
from rollwise.base.text import quoted
from rollwise.cards.card import Card, empty_card
from rollwise.cards.entries import card_from
from rollwise.reading.notation import assumed_game, mapped_entries, typed_entries
from rollwise.rules.files import DEFAULT_GAME, built_in_ids, load_rules, mapped_rules, toml_of
from rollwise.rules.rules import Rules

if TYPE_CHECKING:
    from rollwise.reading.sheets.sheet import Sheet

CardLike = Card | str | os.PathLike[str] | Mapping[str, object] | None
#: A bare number is the total of someone who has finished.
Opponents = CardLike | int | Sequence[CardLike | int]
GameLike = Rules | str | os.PathLike[str] | Mapping[str, object] | None

MAX_OPPONENTS = 9


class Game(Rules):
    """A scorecard game, made by `game`."""

    def card(self, card: CardLike = None, *, player: str | None = None) -> Card:
        """A card from either notation or a mapping; from a score sheet if given a `Path`."""
        return read_card(self, card, player=player)

    def to_toml(self) -> str:
        """These rules as a whole rule file."""
        return toml_of(self)


def game(name: GameLike = None) -> Game:
    """A built-in game by its name, or house rules from a TOML file or a mapping with its keys.

    The default is Dice Poker.
    """
    if isinstance(name, Game):
        return name
    if isinstance(name, Mapping):
        name = mapped_rules(name)
    if not isinstance(name, Rules | str | os.PathLike | None):
        raise InputError(
            say("{given} is not a game.", given=quoted(name)),
            code="not-a-game",
            fix=say("Give its name or a rule file."),
        )
    rules = name if isinstance(name, Rules) else load_rules(name or DEFAULT_GAME)
    return _as_game(rules, rules.source)


def games() -> tuple[Game, ...]:
    """The built-in scorecard games."""
    return tuple(map(game, built_in_ids()))


@lru_cache(maxsize=64)
def _as_game(rules: Rules, source: str) -> Game:
    # One object for one game lets the caches behind every query compare by identity.
    return Game(**vars(rules))


def game_of(name: GameLike, card: CardLike) -> Game:
    """The game that was named, or else the card's."""
    return game(card.game if name is None and isinstance(card, Card) else name)


def read_cards(
    rules: Rules, card: CardLike, vs: Opponents, player: str | None = None, poker: bool = False
) -> tuple[Card, tuple[Card, ...]]:
    """The player's card and the opponents'. A score sheet stands for its other players."""
    if vs is None:
        return read_card(rules, card, poker, player), ()
    given = list(vs) if isinstance(vs, Sequence) and not isinstance(vs, str) else [vs]
    sheets = [other for other in given if isinstance(other, os.PathLike)]
    if card is None and player is not None and sheets:
        card = sheets[0]
    on_sheet = isinstance(card, os.PathLike)
    own = read_card(rules, card, poker, player if on_sheet or not sheets else None)
    others: list[Card] = []
    for other in given[: MAX_OPPONENTS + 1]:
        if isinstance(other, os.PathLike):
            others += _sheet(rules, other, poker).others(player)
        else:
            with at(say("On an opponent's card")):
                others.append(read_card(rules, _opponent(other), poker))
    if len(others) > MAX_OPPONENTS:
        raise InputError(
            say("Too many opponents: the limit is {most}.", most=MAX_OPPONENTS),
            code="too-many-opponents",
        )
    return own, tuple(others)


def _opponent(given: CardLike | int) -> CardLike:
    is_total = isinstance(given, str) and re.fullmatch(r"\s*[-+−]?\d+(\.0*)?\s*", given)
    if is_total or isinstance(given, int | Real):
        return {"open": "none", "total": given}
    return given


def read_card(rules: Rules, card: CardLike, poker: bool = False, player: str | None = None) -> Card:
    """Whatever stands for a card, as a card. A string is always notation and never a path."""
    if isinstance(card, Card) and card.game is rules and player is None:
        return card
    if isinstance(card, os.PathLike):
        return _sheet(rules, card, poker).card(player)
    if player is not None:
        raise InputError(
            say("A player can only be picked from a score sheet."),
            code="player-without-sheet",
            fix=say("Give a file as the card."),
        )
    if card is None:
        return empty_card(rules)
    if isinstance(card, Card):
        if card.game != rules:
            raise InputError(
                say(
                    "This card is for {other}, not for {game}.",
                    other=card.game.name,
                    game=rules.name,
                ),
                code="card-of-another-game",
            )
        return card

    if isinstance(card, str):
        read, assumed = _typed_card(rules, card, poker)
    elif isinstance(card, Mapping):
        read, assumed = _written_card(rules, card, poker)
    else:
        raise InputError(
            say("{given} is not a card.", given=quoted(card)),
            code="not-a-card",
            fix=say("Write it like ones=3, fours=12."),
        )
    if assumed:
        remark(assumed)
    return read


def _sheet(rules: Rules, path: os.PathLike[str], poker: bool) -> Sheet:
    # Only here, since the reader of sheets would slow the start of every command.
    from rollwise.reading.sheets.sheet import read_sheet

    return read_sheet(rules, path, poker)


def _written_card(
    rules: Rules, card: str | Mapping[str, object], poker: bool
) -> tuple[Card, Sentence | None]:
    """The card, and a remark if its names belong to another game."""
    entries = typed_entries(card) if isinstance(card, str) else mapped_entries(card)
    return card_from(rules, entries, poker), assumed_game(rules, entries)


# Every roll of a turn asks about the same card.
_typed_card = lru_cache(maxsize=256)(_written_card)
