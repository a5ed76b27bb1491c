"""Cards from score sheets as players keep them."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from rollwise.base.errors import InputError, RollwiseWarning, prefixed
from rollwise.base.remarks import remark
from rollwise.base.sentences import verbatim
from rollwise.base.text import counted, decode, listed, printable, quoted, read_bytes
from rollwise.cards.card import Card, box_points, upper_bonus
from rollwise.cards.entries import Entry, card_from, read_points
from rollwise.reading.notation import assumed_game
from rollwise.reading.sheets.grids import Cell, Grid, workbook_grids
from rollwise.reading.sheets.labels import Label
from rollwise.reading.sheets.layout import Written, cards_on
from rollwise.reading.sheets.texts import text_grid
from rollwise.reading.sheets.trees import json_grid
from rollwise.rules.files import built_in_rules
from rollwise.rules.names import ascii_outline, plain
from rollwise.rules.rules import Rules, alike_box

_TICKS = re.compile(r"[xX×✓✔☑✅√|/I]")
_DASHES = ("-", "–", "—", "−", "--")
#: What says when a game was played, and what also sorts games rightly.
_DATED = re.compile(r"(?i)(?!sheet|tabelle|blad).*\d.*")
_IN_ORDER = re.compile(r"(?i)(\d{4}-[\d :T-]+)?((game|match|spiel|spel)?\W*\d+)?")


class Sheet(NamedTuple):
    rules: Rules
    name: str
    cards: list[Written]
    poker: bool

    def card(self, player: str | None) -> Card:
        with prefixed(f"{self.name}: "):
            own, table, which = self._find(player)
            others = listed(printable(card.player) for card in table if card is not own)
            return self._read(own, which + (f" Also playing: {others}." if table[1:] else ""))

    def others(self, player: str | None) -> list[Card]:
        """Everyone else who is playing, in the order in which they move after the player."""
        with prefixed(f"{self.name}: "):
            is_seated = player is not None and len({card.player for card in self.cards}) > 1
            own, table, which = self._find(player if is_seated else _playing(self.cards)[-1].player)
            if is_seated:
                table = table[table.index(own) + 1 :] + table[: table.index(own)]
            if not table:
                raise InputError(f"{quoted(player)} has no opponent on this sheet.{which}")
            return [self._read(card, which) for card in table]

    def everyone(self) -> dict[str, Card]:
        """The cards of the last game by player, in order. A lone card may have a blank name."""
        with prefixed(f"{self.name}: "):
            _, table, which = self._find(_playing(self.cards)[-1].player)
            return {c.player if table[1:] else c.name: self._read(c, which) for c in table}

    def _find(self, player: str | None) -> tuple[Written, list[Written], str]:
        """The player's last card, the cards of that game, and words that say which game it is."""
        cards = self._cards_of(player)
        whens = {card: card.game or card.when.strip() for card in cards}
        if all(map(_IN_ORDER.fullmatch, whens.values())):
            cards.sort(key=lambda card: list(map(int, re.findall(r"\d{1,18}", whens[card]))))
        # Of the empty cards, only one that follows a finished game is in play.
        after = [new for old, new in pairwise(cards) if old.turns >= len(self.rules.boxes)]
        cards = [card for card in cards if card.turns or card in after[-1:]] or cards[:1]
        own = cards[-1]
        for earlier in cards[:-1]:
            is_dated = earlier.when != own.when and _DATED.fullmatch(earlier.when)
            if earlier.turns < len(self.rules.boxes) and not is_dated:
                raise InputError(
                    f"{listed(card.marks[0][1].place for card in (earlier, own))} could each be "
                    "the card: rename a player, number the games, or save one card alone."
                )
        # Where games have no numbers, a name that comes again begins the next one.
        tables: list[dict[str, Written]] = [{}]
        for card in (card for card in self.cards if card.game == own.game):
            tables += [{}] if card.player.casefold() in tables[-1] else []
            tables[-1][card.player.casefold()] = card
        table = next(list(table.values()) for table in tables if own in table.values())
        which = f" That is the last of {len(cards)} games." if cards[1:] else ""
        playing = [own, *_playing(table)]
        return own, [card for card in table if card in playing], which

    def _cards_of(self, player: str | None) -> list[Written]:
        if player is None:
            # A printed "Game 2" is spare, but a name with no points may be the player's own.
            found = _playing(self.cards) + [c for c in self.cards if not c.player[-1].isdigit()]
            problem = "it has several players. Pick one with `player=`:"
        else:
            # The outline still matches when the file's code page has garbled a name's accents.
            ways: list[Callable[[str], str]] = [str.casefold, plain]
            ways += [ascii_outline] if re.search("[A-Za-z]", player) else []
            same = ([c for c in self.cards if way(c.player) == way(player) != ""] for way in ways)
            found = next(filter(None, same), [])
            problem = f"it has no player {quoted(player)}. Use"
        chosen = {card.player.casefold() for card in found}
        if len(chosen) != 1:
            names = {card.player.casefold(): quoted(card.player) for card in reversed(self.cards)}
            ordered = dict.fromkeys(names[card.player.casefold()] for card in self.cards)
            raise InputError(f"{problem} {listed(list(ordered)[:20], 'or')}.")
        return [card for card in self.cards if card.player.casefold() in chosen]

    def _read(self, written: Written, more: str) -> Card:
        """The card, with a remark that says what was read and ends with `more`."""
        rules, marks = self.rules, written.marks
        _check_game(rules, marks)
        is_short = any(label.kind == "open" and cell.text for label, cell in marks)
        entries = _entries(rules, marks, is_short)
        card = card_from(rules, entries, self.poker)
        for label, cell in marks:
            if label.kind in ("sum", "points", "bonus") and not is_short:
                self._check_sum(card, label, cell)
        dashes = sum(bool(label.box) and cell.text in _DASHES for label, cell in marks)
        whose = f"{printable(written.name)}'s card" if written.name else "the card"
        facts = f"{counted(card.turn - 1, 'box', 'boxes')} filled"
        facts += f" ({counted(dashes, 'dash', 'dashes')} read as scratched)" if dashes else ""
        facts += "" if card.total is None else f", total {card.total}"
        remark(f"Read {whose} in {self.name} as {rules.name}: {facts}.{more}")
        if dashes and not card.open:
            self._warn(f"with its dashes read as 0, {whose} is finished. Leave open boxes blank.")
        if not rules.bonus.tiers and (assumed := assumed_game(rules, entries)):
            self._warn(assumed)
        return card

    def _check_sum(self, card: Card, label: Label, cell: Cell) -> None:
        """Sums are worked out again, never read. One that differs hints at a slip in a box."""
        upper, total = card.upper or 0, card.total or 0
        bonus = upper_bonus(card)
        lower = total - upper - bonus
        sums = [total, upper, upper + bonus, lower, lower - card.extra_bonus]
        if label.kind == "bonus" or re.search("grand|endsumme|final", plain(label.name)):
            sums = [bonus if label.kind == "bonus" else total]
        try:
            written = read_points(cell.text, label.name)
        except InputError:
            return
        if written is not None and written not in sums:
            right = f"{sums[0]}" + (f" in all and {upper} in the upper boxes" if sums[1:] else "")
            message = f"{cell.place}: {quoted(label.name)} is {written}, but the boxes make {right}"
            self._warn(f"{message}. Going by the boxes.")

    def _warn(self, message: str) -> None:
        warnings.warn(f"{self.name}: {message}", RollwiseWarning, 1)


def _playing(cards: list[Written]) -> list[Written]:
    """Once someone has had two turns, an empty column is a spare one."""
    if all(card.turns < 2 for card in cards):
        return cards
    ticked = [c for c in cards for x, cell in c.marks if x.kind == "extra" and cell.text.strip("0")]
    return [card for card in cards if card.turns or card in ticked]


def read_sheet(rules: Rules, path: os.PathLike[str], poker: bool = False) -> Sheet:
    name, data = printable(os.fspath(path)), read_bytes(path)
    with prefixed(f"{name}: "):
        cards, tabs = [], _tabs(rules, data)
        for title, grid in tabs.items():
            for card in cards_on(rules, grid):
                if len(tabs) > 1:
                    card.game, card.when = f"{title} {card.game}".strip(), title + card.when
                cards.append(card)
        if not any(card.turns or len(card.marks) >= len(rules.boxes) for card in cards):
            raise InputError(
                "it names some boxes but gives no points. If those are the open ones, "
                "write them like open=sixes+chance, total=150."
            )
    return Sheet(rules, name, cards, poker)


def _tabs(rules: Rules, data: bytes) -> dict[str, Grid]:
    if data.startswith(b"PK\x03\x04"):
        return workbook_grids(rules, data)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8")):
        raise InputError("this is not text or .xlsx: save the sheet as CSV or .xlsx.")
    text = decode(data)
    is_json = re.match(r"\s*(\{|\[\s*[\[{])", text)
    return {"": json_grid(rules, text) if is_json else text_grid(rules, text)}


def _entries(rules: Rules, marks: list[tuple[Label, Cell]], is_short: bool) -> list[Entry]:
    entries, extras = [], []
    for label, cell in marks:
        where = verbatim(cell.place)
        if label.kind == "extra":
            extras.append(Entry("extra-bonus", _extra_row(rules, cell), where))
        elif label.kind == "box":
            points, folded = _unfold(rules, label.box, cell)
            entries.append(Entry(label.name, points, where))
            extras.append(Entry("extra-bonus", folded, where))
        elif label.kind == "saved" or (is_short and label.kind != "bonus"):
            entries.append(Entry(label.name, cell.text, where))
    extras = [entry for entry in extras if entry.value]
    if extras[1:]:
        first, second = (f"{entry.place}: " for entry in extras[:2])
        raise InputError(f"{first}the extra bonus is here and in {second}keep one.")
    return entries + extras


def _extra_row(rules: Rules, cell: Cell) -> object:
    ticks = re.sub(r"[\s,\ufe0f]", "", cell.text)
    if ticks and not _TICKS.sub("", ticks):
        return len(ticks) * rules.extra_bonus
    return read_points(cell.text, f"{cell.place}: the extra bonus")


def _unfold(rules: Rules, box: str, cell: Cell) -> tuple[object, int]:
    """A cell's points, and the extra bonuses that were added into it: 150, or 50+100."""
    trigger = alike_box(rules)
    if not rules.extra_bonus or trigger is None or rules.boxes[trigger].id != box:
        return cell.text, 0
    parts = [
        read_points(part, f"{cell.place}: the score")
        for part in re.split(r"(?<![eE])\+", cell.text)
    ]
    points, holds = sum(part or 0 for part in parts), box_points(rules, trigger)
    fits = [own for own in holds if 0 < own < points and (points - own) % rules.extra_bonus == 0]
    if len(fits) == 1 and points not in holds:
        return fits[0], points - fits[0]
    return cell.text, 0


def _check_game(rules: Rules, marks: list[tuple[Label, Cell]]) -> None:
    """Refuse a sheet that was made for another game, and say which."""
    boxes = {label.box for label, _ in marks if label.box}
    kinds = {label.kind for label, _ in marks}
    # A sheet with blanks lists all of its game's boxes, where notes list only the filled ones.
    lists_all = any(label.box and not cell.text for label, cell in marks)

    def ids(game: Rules) -> set[str]:
        return {box.id for box in game.boxes}

    def lacks(game: Rules) -> str:
        if boxes - ids(game):
            return f"no box {listed(sorted(boxes - ids(game)), 'or')}"
        if "bonus" in kinds and not game.bonus.tiers:
            return "no upper bonus"
        return "no extra bonus" if "extra" in kinds and not game.extra_bonus else ""

    if not lacks(rules) and (ids(rules) == boxes or not lists_all):
        return
    fitting = [game for game in built_in_rules() if not lacks(game)]
    exact = [game for game in fitting if ids(game) == boxes]
    cause = lacks(rules)
    if not cause and exact:
        cause = f"{listed(sorted(ids(rules) - boxes))}, which the sheet lacks"
    if cause:
        games = (
            listed((game.id for game in exact or fitting), "or") if fitting else "no built-in game"
        )
        raise InputError(f"{rules.name} has {cause}. The sheet fits {games}: name it with `game=`.")
