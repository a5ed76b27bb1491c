"""From rows to each player's marks. Nothing that may be a player or points is passed over."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from rollwise.base.errors import InputError
from rollwise.base.text import quoted
from rollwise.reading.notation import game_names
from rollwise.reading.sheets.columns import NO, Column, Roles, roles_of
from rollwise.reading.sheets.grids import BLANK, Cell, Grid
from rollwise.reading.sheets.labels import (
    DATE,
    ENTRIES,
    Label,
    boxes_named,
    dice_pattern,
    is_points,
    read_label,
)
from rollwise.reading.sheets.rows import Row, rows_of
from rollwise.rules.names import plain
from rollwise.rules.rules import Rules

_SUMS = ("sum", "points")
_NAME = re.compile(r"[^\W\d]{2,}( \w+)?")
_ASIDES = ("game", "date", "counter", "aside", "remark", "used")


@dataclass(eq=False)
class Written:
    """One player's card in one game, as it stands on the sheet."""

    #: Blank if the sheet gives none.
    name: str
    seat: int
    game: str
    #: Whatever numbers or dates the card, be it only the number of its row.
    when: str
    marks: list[tuple[Label, Cell]] = field(default_factory=list)

    @property
    def player(self) -> str:
        return self.name or str(self.seat)

    @property
    def turns(self) -> int:
        return sum(label.kind in ("box", "open") and bool(cell.text) for label, cell in self.marks)


def cards_on(rules: Rules, grid: Grid) -> list[Written]:
    rows, before, is_turned = rows_of(rules, grid)
    if is_turned:  # The name and the game's number may stand anywhere in a card's row.
        rows.sort(key=lambda row: row.label.kind in (*ENTRIES, *_SUMS))
    first, *_, last = 2 * [n for n, row in enumerate(rows) if row.label.kind in ENTRIES]
    body = [row for row in rows if row.label.kind in ("box", "open", "extra")]
    boxes = sorted(row.label.box for row in body if row.label.box)
    is_whole = boxes == sorted(box.id for box in rules.boxes)
    header = _header(rows[:first] + [r for r in rows[last:] if r.label.kind == "player"], body)
    columns = [
        Column(
            n,
            cell.text or _sum_in(rules, rows[:first], n),
            [(row.label, row.cells[n]) for row in body],
            n < before,
        )
        for n, cell in enumerate(header.cells if header else [BLANK] * len(rows[0].cells))
    ]
    roles = roles_of(rules, columns, is_whole, is_turned)
    names = {
        n: _name(rules, columns[n].heading or _over_dice(rules, columns, n)) for n in roles.points
    }

    cards: dict[tuple[object, ...], Written] = {}
    games = {kind: [""] * len(columns) for kind in ("date", "game", *["counter"] * is_turned)}
    for number, row in enumerate(rows):
        kind, texts = row.label.kind, [cell.text for cell in row.cells]
        if kind == "game" and row.head.text[-1].isdigit() and not is_turned:
            # "Game 2" heads a card, and any names beside it are the players'.
            games[kind] = [row.head.text] * len(texts)
            if row is not header and first < number < last:
                _check_same_card(rules, row._replace(label=Label("corner")), names, is_whole)
            continue
        if row is header:
            continue
        is_sum = kind in _SUMS and not any(map(_NAME.fullmatch, texts))
        if kind in ENTRIES or (is_sum and number > first and not roles.owner):
            for seat, (n, name) in enumerate(names.items(), 1):
                name = "".join(texts[owner] for owner in roles.owner) if roles.owner else name
                keys = [games["date"][n], games["game"][n], *(texts[m] for m in roles.game)]
                game = " ".join(re.sub(r"[ T]\d+:\d\d.*", "", key) for key in keys if key)
                when = " ".join(column[n] for column in games.values()) + game
                card = Written(name, seat, game, when)
                card = cards.setdefault((n, name.casefold(), game), card)
                card.marks.append((row.label, _points(row, n, roles)))
        elif kind in games and number < last and (number < first or not is_whole):
            # A number or a date that is written once holds for the cells after it.
            key = row.head.text
            games[kind] = [key := text or key for text in texts]
        else:
            _check_passed_over(rules, row, is_above=number < first and not is_turned)
            if first < number < last and not is_turned:
                _check_same_card(rules, row, names, is_whole)
    return _named(list(cards.values()))


def _header(rows: list[Row], body: list[Row]) -> Row | None:
    """The row that best names the columns, and of equally good ones the last."""
    filled = {n for row in body for n, cell in enumerate(row.cells) if cell.text}

    def merit(row: Row) -> tuple[int, ...]:
        texts = {cell.text for n, cell in enumerate(row.cells) if n in filled or not filled}
        names = [text for text in texts if text and not DATE.fullmatch(text)]
        has_words = any(not is_points(name) and plain(name) not in game_names() for name in names)
        kind, is_aside = row.label.kind, row.label.kind in _ASIDES
        may_be = has_words if is_aside else bool(names)
        return may_be, kind == "player", has_words, not is_aside, len(names), kind == "corner"

    best = max(reversed(rows), key=merit, default=None)
    return best if best and merit(best)[0] else None


def _sum_in(rules: Rules, rows: list[Row], column: int) -> str:
    """A row of totals under many games says so in any of its cells."""
    texts = (row.cells[column].text for row in rows)
    return next((text for text in texts if read_label(rules, text).kind in ("sum", "remark")), "")


def _over_dice(rules: Rules, columns: list[Column], column: int) -> str:
    """One name may head both a player's dice and the points beside them."""
    left = columns[column - 1]
    has_dice = column and left.texts and re.fullmatch(dice_pattern(rules), left.texts[0])
    return left.heading if has_dice and not read_label(rules, left.heading).kind else ""


def _name(rules: Rules, heading: str) -> str:
    return "" if read_label(rules, heading).kind in ("points", "remark") else heading


def _points(row: Row, column: int, roles: Roles) -> Cell:
    cell = row.cells[column]
    for flag in (row.cells[n] for n in roles.used if row.label.box):
        is_used = flag.text.lower() not in ("", "0", *NO)
        if is_used != bool(cell.text) and cell.text not in ("0", "-"):
            raise InputError(
                f"{flag.place}: {quoted(flag.text)} in the yes/no column does not agree with the "
                "points beside it: correct one of them."
            )
        cell = cell if is_used else cell._replace(text="")
    return cell


def _check_passed_over(rules: Rules, row: Row, is_above: bool) -> None:
    line = " ".join(cell.text for cell in [row.head, *row.cells]).strip()
    named = [] if row.label.kind else boxes_named(rules, line)
    if is_above and not re.match(r"(?i)x |scratch", line):
        # A title may well name the game.
        named = [label for label in named if not label.is_game_name and re.search(r"\d", line)]
    if named:
        raise InputError(
            f"{row.head.place}: cannot read {quoted(line)}. Write the box, then its points."
        )


def _check_same_card(rules: Rules, row: Row, names: dict[int, str], is_whole: bool) -> None:
    """Between the boxes, a name other than those above them could begin another card."""
    kind = row.label.kind
    doubts = [
        row.cells[n]
        for n, name in names.items()
        if _name(rules, row.cells[n].text).casefold() not in ("", name.casefold())
        and kind not in _ASIDES
    ]
    is_heading = re.match(r"[^#/]*\w", row.head.text) and not any(cell.text for cell in row.cells)
    if is_heading and kind in ("", "aside") and len(names) == 1 and not is_whole:
        doubts.append(row.head)
    for cell in doubts[:1]:
        raise InputError(
            f"{cell.place}: {quoted(cell.text)} could begin another card. "
            "Give each player a column or a file, or remove it."
        )


def _named(cards: list[Written]) -> list[Written]:
    """Points with no name, beside named ones, mean that a name has slipped or is missing."""
    for card in cards if any(card.name for card in cards) else ():
        for place in (cell.place for _, cell in card.marks if cell.text and not card.name):
            raise InputError(
                f"{place}: no player is named for these points. Put a name with each player's "
                "points, and a cell such as Box over the boxes."
            )
    if len({card.game for card in cards}) == len(cards):
        for card in cards:  # One card for each game is one player's history.
            card.seat = 1
    return cards
