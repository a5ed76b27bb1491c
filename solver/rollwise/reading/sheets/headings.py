"""What the rows above some boxes say of the points under them: whose, of which game, and what."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rollwise.reading.sheets.cells import Cell, Fate, settle
from rollwise.reading.sheets.dates import DATE, TIME
from rollwise.reading.sheets.labels import boxes_named, column_named, misspelt_box
from rollwise.reading.sheets.marks import has_stray_number, unexplained
from rollwise.reading.sheets.rows import Row
from rollwise.rules.rules import Rules

#: The kinds of row whose cells hold no points, and do not name players as a rule.
_ASIDES = ("game", "date", "counter", "aside", "remark", "used", "struck")


@dataclass
class Heading:
    """What stands over one cell of every row."""

    name: str = ""
    #: What the cells hold, such as "Points" or "Dice". With nothing more to go by, the name.
    title: str = ""
    game: str = ""
    date: str = ""
    #: The number of a card's row, on a sheet with a card a row.
    number: str = ""
    #: The id of the card's column.
    column: str = ""


def read_headings(rules: Rules, rows: list[Row], width: int, is_turned: bool) -> list[Heading]:
    headings = [Heading() for _ in range(width)]
    for row in rows:
        _read_facts(rules, row, headings, is_turned)
    headers = [row for row in rows if _names_in(row)]
    names = _names_row(rows, headers)
    titles = [row for row in headers if _is_titles(row) and row is not names]
    for row in [names, *titles] if names else []:
        for heading, cell in zip(headings, row.cells, strict=True):
            if cell in _names_in(row):
                heading.title = cell.text.strip("*_: ")
                heading.name = heading.title if row is names else heading.name
        settle(row.filled, Fate.HEADING)
    name = ""
    for heading in headings:
        # A name that is written once holds for the games, columns or titles after it.
        is_under = heading.game or heading.date or heading.column or heading.title
        name = heading.name or name
        heading.name = name if is_under and not is_turned else heading.name
    return headings


def _read_facts(rules: Rules, row: Row, headings: list[Heading], is_turned: bool) -> None:
    """Note the games, dates and columns that the row gives. Each holds for the cells after it."""
    holding = {}
    if not is_turned and (fact := _fact(rules, row.head, "", False)):
        holding = {fact[0]: fact[1]}
        settle([row.head], Fate.USED)
    rounds = [
        cell for cell in row.cells if cell.label.kind == "counter" and cell.text[-1].isdigit()
    ]
    for heading, cell in zip(headings, row.cells, strict=True):
        # Side by side, "Round 1" and "Round 2" are games.
        kind = "game" if len(rounds) > 1 and cell in rounds else row.label.kind
        if fact := _fact(rules, cell, kind, is_turned):
            holding[fact[0]] = fact[1]
            settle([cell], Fate.USED)
        for field, value in holding.items():
            if field != "column" or cell.text or row.filled == [row.head]:
                setattr(heading, field, value)


def _fact(rules: Rules, cell: Cell, row_kind: str, is_turned: bool) -> tuple[str, str] | None:
    """The field of `Heading` that the cell gives, and its value."""
    text = cell.text.strip("#*_:=- ")
    has_digit = bool(re.search(r"\d", text))
    if column := column_named(rules, cell.text):
        return "column", column
    if not text or row_kind in ("aside", "remark"):
        return None
    if row_kind in ("game", "date") and (has_digit or is_turned):
        return ("date" if DATE.fullmatch(text) else row_kind), text
    if row_kind == "counter" and is_turned:
        return "number", text
    if has_digit and cell.label.kind == "game":
        return "game", text
    date = DATE.search(text) if len(text) < 80 and not boxes_named(rules, text) else None
    return ("date", date[0]) if date and len(date[0]) * 2 > len(text) else None


def _names_in(row: Row) -> list[Cell]:
    """The cells that may be names or titles. A hint in brackets is none, nor is a date's label."""
    following = [*row.cells[1:], None]
    return [
        cell
        for cell, after in zip(row.cells, following, strict=True)
        if cell.text
        and cell.fate is not Fate.USED
        and cell.mark.kind != "date"
        and not cell.text.startswith("(")
        and not (cell.label.kind == "date" and after and after.mark.kind == "date")
    ]


def _is_titles(row: Row) -> bool:
    """Whether the row only says what cells hold, as `Box, Dice, Points` does."""
    return row.label.kind not in (*_ASIDES, "player") and all(c.label.kind for c in _names_in(row))


def _names_row(rows: list[Row], headers: list[Row]) -> Row | None:
    """The row that best names the players, and of equally good ones the last."""

    def is_roster(row: Row) -> bool:
        """A list of who plays stands apart from the table, or has its names again below."""
        below = rows[rows.index(row) + 1 :]
        names = {cell.text for cell in _names_in(row)}
        is_repeated = any(cell.text in names for other in below for cell in other.cells)
        return is_repeated or not all(other.filled for other in below)

    def merit(row: Row) -> tuple[int, ...]:
        kind, names = row.label.kind, _names_in(row)
        has_words = any(not cell.mark.is_meant and not cell.label.is_game_name for cell in names)
        is_players = kind == "player" and not is_roster(row)
        is_corner = kind in ("corner", "player") or not row.head.text
        may_be = kind not in _ASIDES or (has_words and kind != "remark") or not row.head.text
        is_names = has_words and not _is_titles(row)
        return may_be, is_players, kind not in _ASIDES, is_names, is_corner, len(names) > 1

    best = max(reversed(headers), key=merit, default=None)
    return best if best and merit(best)[0] else None


def set_aside(rules: Rules, row: Row, is_above: bool) -> None:
    """Give a fate to a row that is no entry, if there is a reason to pass over it."""
    if row.label.kind:
        settle(row.filled, Fate.OTHER)
    for cell in row.filled:
        if not cell.fate and _is_prose(rules, cell.text, is_above):
            cell.fate = Fate.TITLE if is_above else Fate.REMARK


def _is_prose(rules: Rules, text: str, is_above: bool) -> bool:
    """Whether the text cannot be a box with its points, however badly written."""
    if len(text) > 400:
        return False
    rest = unexplained(rules, text)
    has_number = has_stray_number(rules, text)
    boxes = boxes_named(rules, rest)
    if text.startswith(("#", "//")):
        return not (boxes and has_number)
    if ":" in text and misspelt_box(rules, text):
        return False
    if not is_above:
        return not boxes and not has_number
    # A title may name the game, or hold a number, but not both.
    if boxes:
        is_scratched = re.search(r"(?i)\b(x|scratch\w*|struck|crossed|zero\w*|no)\b", rest)
        return all(box.is_game_name for box in boxes) and not has_number and not is_scratched
    return not has_number or not (misspelt_box(rules, rest) or re.search(r"[:=] ?\d|^\d", rest))


def line_style(row: Row) -> tuple[str, bool] | None:
    """The marks round a line that could be a card's heading, and whether it is in lower case."""
    if len(row.filled) != 1 or row.filled[0].fate is Fate.USED:
        return None
    cell = row.filled[0]
    if row.label.kind not in ("", "aside") or cell.label.kind not in ("", "aside"):
        return None
    found = re.fullmatch(r"([\W_]*)(\w.{0,40}?)([\W_]*)", cell.text)
    if not found or TIME.fullmatch(cell.text) or len(found[2].split()) > 4:
        return None
    return re.sub(r"[^#*_:=\[/-]", "", found[1] + found[3]), found[2].islower()


def line_name(row: Row) -> str:
    """The name in a card's heading: Ann, in "## Ann's card" or "Player: Ann"."""
    text = row.filled[0].text.strip("#*_:=-[] ")
    return re.sub(r"(?i)['’]s( (card|sheet|scores?|scorecard))?$|^player: ?", "", text)
