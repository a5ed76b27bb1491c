"""Cards from score sheets as players keep them."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from rollwise.base.errors import InputError, RollwiseWarning
from rollwise.base.remarks import remark
from rollwise.base.sentences import (
    Argument,
    Sentence,
    all_of,
    one_of,
    paragraph,
    say,
    say_counted,
    verbatim,
)
from rollwise.base.text import decode, in_file, printable, quoted, read_bytes
from rollwise.cards.card import Card
from rollwise.cards.entries import card_from
from rollwise.reading.notation import assumed_game
from rollwise.reading.sheets.cells import refusal
from rollwise.reading.sheets.dates import DATE, sort_key
from rollwise.reading.sheets.entries import doubts_about, entries_of
from rollwise.reading.sheets.layout import Written, cards_on
from rollwise.reading.sheets.marks import DASHES
from rollwise.reading.sheets.texts import text_grid
from rollwise.reading.sheets.trees import json_cards
from rollwise.rules.names import ascii_outline, plain
from rollwise.rules.rules import Rules, column_boxes

#: The titles that a workbook gives its tabs say nothing of their order.
_UNTITLED = re.compile(r"(?i)(sheet|tabelle|blad|feuil|hoja|ark|taul|foglio|лист)\w* ?\d*")
_NOT_TEXT = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8")


def read_sheet(rules: Rules, path: os.PathLike[str], poker: bool = False) -> Sheet:
    data = read_bytes(path)
    with in_file(path):
        cards = _cards_in(rules, data)
        if not any(card.turns or len(card.marks) >= len(column_boxes(rules)) for card in cards):
            raise InputError(
                say("It names some boxes but gives no points."),
                code="no-points",
                fix=say(
                    "If those are the open ones, write them like open=sixes+chance, total=150."
                ),
            )
        _check_named(cards)
    return Sheet(rules, printable(os.fspath(path)), cards, poker)


def _cards_in(rules: Rules, data: bytes) -> list[Written]:
    if data.startswith(b"PK\x03\x04"):
        return _cards_in_workbook(rules, data)
    if data.startswith(_NOT_TEXT):
        raise InputError(
            say("This is not text or .xlsx."),
            code="unreadable-sheet",
            fix=say("Save the sheet as CSV or .xlsx."),
        )
    text = decode(data)
    if re.match(r"\s*(\{|\[\s*[\[{])", text):
        return json_cards(rules, text)
    return cards_on(rules, text_grid(rules, text))


def _cards_in_workbook(rules: Rules, data: bytes) -> list[Written]:
    """Among several tabs, a title names the game, or else the player of a card without a name."""
    from rollwise.reading.sheets.workbooks import workbook_grids

    tabs = {title: cards_on(rules, grid) for title, grid in workbook_grids(rules, data).items()}
    for title, cards in tabs.items():
        is_game = re.search(r"\d", title) and not title.lower().startswith("player")
        for card in cards:
            if len(tabs) == 1:
                card.title = card.title or title
            elif DATE.fullmatch(title):
                card.date = card.date or title
            elif not (is_game or card.name or card.seat > 1 or _UNTITLED.fullmatch(title)):
                card.name = title
            elif card.name.casefold() != title.casefold():
                card.game = f"{title} {card.game}".strip()
    return [card for cards in tabs.values() for card in cards]


def _check_named(cards: list[Written]) -> None:
    """Points with no name, beside named ones, mean that a name has slipped or is missing."""
    unnamed = [cell for card in cards if not card.name for _, cell in card.marks if cell.text]
    if unnamed and any(card.name for card in cards):
        raise refusal(
            unnamed[0],
            say("No player is named for these points."),
            "points-without-player",
            say("Put a name with each player's points, and a cell such as Box over the boxes."),
        )


class Sheet(NamedTuple):
    rules: Rules
    name: str
    cards: list[Written]
    poker: bool

    def card(self, player: str | None) -> Card:
        with in_file(self.name):
            own, table, which = self._find(player)
            if others := [printable(card.player) for card in table if card is not own]:
                which.append(say("Also playing: {players}.", players=all_of(others)))
            return self._read(own, which)

    def others(self, player: str | None) -> list[Card]:
        """Everyone else who is playing, in the order in which they move after the player."""
        with in_file(self.name):
            is_seated = player is not None and len({card.player for card in self.cards}) > 1
            own, table, which = self._find(player if is_seated else self._anyone())
            if is_seated:
                table = table[table.index(own) + 1 :] + table[: table.index(own)]
            if not table:
                cause = say("{player} has no opponent on this sheet.", player=quoted(player))
                raise InputError(paragraph([cause, *which]), code="no-opponent")
            return [self._read(card, which) for card in table]

    def everyone(self) -> dict[str, Card]:
        """The cards of the last game by player, in order. A lone card may have a blank name."""
        with in_file(self.name):
            _, table, which = self._find(self._anyone())
            if len(table) == 1:
                return {table[0].name: self._read(table[0], which)}
            return {card.player: self._read(card, which) for card in table}

    def _anyone(self) -> str:
        """Someone who plays in the last game."""
        return _in_order(_playing(self.cards))[0][-1].player

    def _find(self, player: str | None) -> tuple[Written, list[Written], list[Sentence]]:
        """The player's last card, the cards of that game, and words that say which game it is."""
        cards, is_dated = _in_order(self._cards_of(player))
        boxes = len(self.rules.boxes)
        # Of the empty cards, only one that follows a finished game is in play.
        after = [new for old, new in pairwise(cards) if old.turns >= boxes]
        cards = [card for card in cards if card.turns or card in after[-1:]] or cards[:1]
        own = cards[-1]
        for earlier in cards[:-1]:
            if earlier.turns < boxes and (not is_dated or _when(earlier) == _when(own)):
                raise _either(earlier, own)
        # Where games have no numbers, a name that comes again begins the next one.
        tables: list[dict[str, Written]] = [{}]
        for card in self.cards:
            if (card.game, _day(card)) == (own.game, _day(own)):
                if card.player.casefold() in tables[-1]:
                    tables.append({})
                tables[-1][card.player.casefold()] = card
        table = next(list(table.values()) for table in tables if own in table.values())
        table = [card for card in table if card is own or card in _playing(table)]
        if len(cards) == 1:
            return own, table, []
        return own, table, [say("That is the last of {games} games.", games=len(cards))]

    def _cards_of(self, player: str | None) -> list[Written]:
        names = {card.player.casefold(): quoted(card.player) for card in reversed(self.cards)}
        in_order = dict.fromkeys(names[card.player.casefold()] for card in self.cards)
        players = one_of(list(in_order)[:20])
        if player is None:
            # A printed "Player 2" is spare, but a name with no points may be the player's own.
            found = _playing(self.cards) + [c for c in self.cards if not c.player[-1].isdigit()]
        else:
            found = _called(self.cards, player)
        chosen = {card.player.casefold() for card in found}
        if len(chosen) == 1:
            return found if player else [c for c in self.cards if c.player.casefold() in chosen]
        if player is None:
            raise InputError(
                say("It has several players."),
                code="several-players",
                fix=say(
                    "Pick one with {argument}: {players}.",
                    argument=Argument("player"),
                    players=players,
                ),
            )
        raise InputError(
            say("It has no player {player}.", player=quoted(player)),
            code="unknown-player",
            fix=say("Use {choices}.", choices=players),
        )

    def _read(self, written: Written, more: list[Sentence]) -> Card:
        """The card, with a remark that says what was read and ends with `more`."""
        rules, marks = self.rules, written.marks
        entries = entries_of(rules, marks)
        card = card_from(rules, entries, self.poker)
        doubts = doubts_about(card, marks)
        dashes = sum(bool(label.box) and cell.mark.points in DASHES for label, cell in marks)
        remark(paragraph([self._what_was_read(written, card), *_dashes_read(dashes), *more]))
        if dashes and not card.open:
            cause = say("With its dashes read as 0, the card is finished.")
            fix = say("Leave open boxes blank.")
            doubts.append(RollwiseWarning(cause, code="dashes-finish-card", fix=fix))
        if not rules.bonus.tiers and (assumed := assumed_game(rules, entries)):
            doubts.append(RollwiseWarning(assumed, code="game-assumed"))
        for warning in doubts:
            warning.place = (verbatim(self.name), *warning.place)
            warnings.warn(warning, stacklevel=1)
        return card

    def _what_was_read(self, written: Written, card: Card) -> Sentence:
        facts = say_counted("{count} box filled", "{count} boxes filled", card.turn - 1)
        if card.total is not None:
            facts = say("{filled}, total {total}", filled=facts, total=card.total)
        values = {"file": self.name, "game": self.rules.name, "facts": facts}
        if not written.name:
            return say("Read the card in {file} as {game}: {facts}.", **values)
        player = printable(written.name)
        return say("Read {player}'s card in {file} as {game}: {facts}.", player=player, **values)


def _dashes_read(dashes: int) -> list[Sentence]:
    read = say_counted(
        "{count} dash was read as scratched.", "{count} dashes were read as scratched.", dashes
    )
    return [read] if dashes else []


def _called(cards: list[Written], player: str) -> list[Written]:
    """The cards with this name, or failing that this title or this game."""
    ways: list[Callable[[str], str]] = [str.casefold, plain]
    if re.search("[A-Za-z]", player):
        # The outline still matches when the file's code page has garbled a name's accents.
        ways.append(ascii_outline)
    for field in ("player", "title", "game"):
        for way in ways:
            found = [card for card in cards if way(getattr(card, field)) == way(player) != ""]
            if found and (field == "player" or not found[0].name):
                return found
    return []


def _playing(cards: list[Written]) -> list[Written]:
    """Once someone has had two turns, an empty card is a spare one."""
    if all(card.turns < 2 for card in cards):
        return cards

    def has_extra_bonus(card: Written) -> bool:
        return any(label.kind == "extra" and cell.text.strip("0") for label, cell in card.marks)

    return [card for card in cards if card.turns or has_extra_bonus(card)]


def _when(card: Written) -> tuple[str, ...]:
    return card.date, card.game, card.number


def _day(card: Written) -> str:
    return re.sub(r"[ T]\d+:\d\d.*", "", card.date)


def _in_order(cards: list[Written]) -> tuple[list[Written], bool]:
    """The cards from first to last, and whether dates or numbers say that this is their order."""

    def numbers(card: Written) -> list[int]:
        text = "" if _UNTITLED.match(card.game) else card.game or card.number
        return [int(number) for number in re.findall(r"\d{1,18}", text)]

    orders = []
    for is_day_first in (True, False):
        days = {card: sort_key(card.date, is_day_first) or () for card in cards}
        if all(days.values()):
            keys = {card: (days[card], numbers(card)) for card in cards}
            orders.append(sorted(cards, key=keys.__getitem__))
    if orders and orders[0][-1] is not orders[-1][-1]:
        raise _either(orders[0][-1], orders[-1][-1])
    if orders:
        return orders[0], True
    if all(map(numbers, cards)) and not any(DATE.search(card.game) for card in cards):
        return sorted(cards, key=numbers), True
    return cards, False


def _either(one: Written, other: Written) -> InputError:
    places = [card.marks[0][1].place for card in (one, other) if card.marks]
    return InputError(
        say("{places} could each be the card.", places=all_of(places)),
        code="unclear-card",
        fix=say(
            "Rename a player, number the games, write dates like 2026-03-14, "
            "or save one card alone."
        ),
    )
