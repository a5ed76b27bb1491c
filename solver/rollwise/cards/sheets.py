"""Cards from score sheets as players keep them."""

from __future__ import annotations

import os
import re
import warnings
from typing import NamedTuple

from rollwise.cards.card import Card, upper_bonus
from rollwise.cards.entries import Entry, card_from, read_points
from rollwise.cards.grids import Cell, read_grid
from rollwise.cards.labels import BRANDS
from rollwise.cards.layout import Row, read_layout
from rollwise.errors import InputError, RollwiseWarning, prefixed
from rollwise.model.options import options
from rollwise.rules.files import built_in_rules
from rollwise.rules.names import plain
from rollwise.rules.rules import Rules, alike_box
from rollwise.text import listed, printable, quoted, read_bytes

_TICKS = re.compile(r"[xX×✓✔☑✅√|/I]")


class Sheet(NamedTuple):
    rules: Rules
    name: str
    players: list[str]
    rows: list[Row]
    poker: bool

    def card(self, player: str | None) -> Card:
        with prefixed(f"{self.name}: "):
            return self._card(self._column(player))

    def others(self, player: str | None) -> list[Card]:
        """Everyone else who is playing, in the order in which they move after the player."""
        with prefixed(f"{self.name}: "):
            columns = self._playing()
            if player is not None and len(self.players) > 1:
                own = self._column(player)
                columns = [n for n in columns if n > own] + [n for n in columns if n < own]
            if not columns:
                raise InputError(f"{quoted(player)} has no opponent on this sheet.")
            return [self._card(column) for column in columns]

    def _playing(self) -> list[int]:
        """Once someone has had two turns, an empty column is a spare one."""
        boxes = [row for row in self.rows if row.label.kind in ("box", "open")]
        turns = [sum(bool(row.cells[n].text) for row in boxes) for n in range(len(self.players))]
        return [n for n, count in enumerate(turns) if count or max(turns) < 2]

    def _column(self, player: str | None) -> int:
        names = listed(map(quoted, self.players), "or")
        if player is None:
            playing = self._playing()
            # A printed "Game 2" is spare, but a name with no points may be the player's own.
            has_name = [n for n, name in enumerate(self.players) if not name[-1:].isdigit()]
            if len({*playing, *has_name}) > 1:
                raise InputError(f"it has several players. Pick one with --player: {names}.")
            return playing[0]
        for same in (str.strip, plain):
            found = [n for n, name in enumerate(self.players) if same(name) == same(player) != ""]
            if len(found) > 1:
                raise InputError(f"several players are called {quoted(player)}: rename them.")
            if found:
                return found[0]
        raise InputError(f"it has no player {quoted(player)}. Use {names}.")

    def _card(self, column: int) -> Card:
        cells = [(row.label, row.cells[column]) for row in self.rows if row.cells[column].place]
        is_short = any(label.kind == "open" and cell.text for label, cell in cells)
        entries, extras = [], []
        for label, cell in cells:
            where = f"{cell.place}: "
            if label.kind == "extra":
                extras.append(Entry("extra-bonus", _extra_row(self.rules, cell), where))
            elif label.kind == "box":
                points, folded = _unfold(self.rules, label.box, cell)
                entries.append(Entry(label.name, points, where))
                extras.append(Entry("extra-bonus", folded, where))
            elif is_short and label.kind != "bonus":
                entries.append(Entry(label.name, cell.text, where))
        extras = [entry for entry in extras if entry.value]
        if len(extras) > 1:
            raise InputError(
                f"{extras[0].where}the extra bonus is here and in {extras[1].where}keep one."
            )
        card = card_from(self.rules, entries + extras, self.poker)
        for label, cell in cells:
            if label.kind in ("sum", "bonus") and not is_short:
                self._check_sum(card, label.kind, label.name, cell)
        return card

    def _check_sum(self, card: Card, kind: str, name: str, cell: Cell) -> None:
        """Sums are worked out again, never read. One that differs hints at a slip in a box."""
        upper, total = card.upper or 0, card.total or 0
        bonus = upper_bonus(card)
        lower = total - upper - bonus
        sums = [total, upper, upper + bonus, lower, lower - card.extra_bonus]
        if kind == "bonus" or re.search("grand|endsumme|final", plain(name)):
            sums = [bonus if kind == "bonus" else total]
        try:
            written = read_points(cell.text, name)
        except InputError:
            return
        if written is not None and written not in sums:
            right = f"{sums[0]}" + (f" in all and {upper} in the upper boxes" if sums[1:] else "")
            message = f"{cell.place}: {quoted(name)} is {written}, but the boxes make {right}"
            warnings.warn(f"{self.name}: {message}. Going by the boxes.", RollwiseWarning, 1)


def read_sheet(rules: Rules, path: os.PathLike[str], poker: bool = False) -> Sheet:
    name, data = printable(os.fspath(path)), read_bytes(path)
    with prefixed(f"{name}: "):
        players, rows, headings = read_layout(rules, read_grid(rules, data))
        _check_game(rules, name, rows)
        named = [row for row in rows if row.label.kind in ("box", "open")]
        if len(named) < len(rules.boxes) and not any(c.text for row in named for c in row.cells):
            raise InputError(
                "it names some boxes but gives no points. If those are the open ones, "
                "write them like open=sixes+chance, total=150."
            )
    for cell in headings[:1]:
        warnings.warn(
            f"{name}: {cell.place}: {quoted(cell.text)} is read as a heading, so the boxes after "
            "it go on the same card. Give each player a column or a file.",
            RollwiseWarning,
            1,
        )
    return Sheet(rules, name, players, rows, poker)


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
    points, holds = sum(part or 0 for part in parts), options(rules).box_points[trigger]
    fits = [own for own in holds if 0 < own < points and (points - own) % rules.extra_bonus == 0]
    if len(fits) == 1 and points not in holds:
        return fits[0], points - fits[0]
    return cell.text, 0


def _check_game(rules: Rules, name: str, rows: list[Row]) -> None:
    """Refuse a sheet that was made for another game, and say which."""
    boxes = {row.label.box for row in rows if row.label.box}
    kinds = {row.label.kind for row in rows}
    # A sheet with blanks lists all of its game's boxes, where notes list only the filled ones.
    lists_all = any(row.label.box and row.cells[0].place and not row.cells[0].text for row in rows)

    def ids(game: Rules) -> set[str]:
        return {box.id for box in game.boxes}

    def lacks(game: Rules) -> str:
        if boxes - ids(game):
            return f"no box {listed(sorted(boxes - ids(game)), 'or')}"
        if "bonus" in kinds and not game.bonus_points:
            return "no upper bonus"
        return "no extra bonus" if "extra" in kinds and not game.extra_bonus else ""

    fitting = [game for game in built_in_rules() if not lacks(game)]
    exact = [game for game in fitting if ids(game) == boxes]
    cause = lacks(rules)
    if not cause and exact and lists_all and ids(rules) != boxes:
        cause = f"{listed(sorted(ids(rules) - boxes))}, which the sheet lacks"
    if cause:
        games = (
            listed((game.id for game in exact or fitting), "or") if fitting else "no built-in game"
        )
        raise InputError(f"{rules.name} has {cause}. The sheet fits {games}: name it with --game.")
    own_names = {plain(box.name) for box in rules.boxes}
    for row in rows:
        if plain(row.label.name) in set(BRANDS) - own_names and not rules.bonus_points:
            games = listed((g.id for g in exact or fitting if g.bonus_points), "or")
            warnings.warn(
                f"{name} has a box called {quoted(row.label.name)}, but is read as {rules.name}, "
                f"which has no bonus. If it is {games}, name that with --game.",
                RollwiseWarning,
                1,
            )
