"""Finding the boxes and the players in a grid. Nothing that may be points is passed over."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from rollwise.cards.grids import POINTS, Cell, Grid
from rollwise.cards.labels import ASIDE, BRANDS, SECTION, Label, boxes_named, read_label
from rollwise.errors import InputError
from rollwise.rules.names import find_box, plain
from rollwise.rules.rules import Rules
from rollwise.text import quoted

_BODY = ("box", "open", "extra", "bonus")


class Row(NamedTuple):
    label: Label
    head: Cell
    #: One for each player.
    cells: list[Cell]


class Layout(NamedTuple):
    players: list[str]
    rows: list[Row]
    #: Lines among one column's boxes that could each begin another player's card.
    headings: Sequence[Cell] = ()


def read_layout(rules: Rules, grid: Grid) -> Layout:
    grid, column = _upright(rules, grid)
    rows = [
        Row(read_label(rules, row[column].text), row[column], row[:column] + row[column + 1 :])
        for row in grid
    ]
    first = _first_of_body(rows)
    header = _header(rows, first)
    names = [cell.text if header else "" for cell in (header or rows[first]).cells]

    body: list[Row] = []
    for number, row in enumerate(rows):
        if number >= first:
            _check_one_list(rules, row)
        is_heading = row is header or (any(names) and [cell.text for cell in row.cells] == names)
        if row.label.kind in _BODY or (row.label.kind == "sum" and not is_heading):
            body += [row] if number >= first else []
        elif not row.label.kind and not is_heading:
            body += _unknown(rules, row, number < first)

    kinds = [read_label(rules, name).kind for name in names]
    boxes = [row for row in body if row.label.kind in ("box", "open")]
    columns = [[row.cells[n].text for row in boxes] for n in range(len(names))]
    kept = [
        n
        for n, (name, kind, texts) in enumerate(zip(names, kinds, columns, strict=True))
        if _is_player(name, kind, texts, n < column, n + 1 == len(names))
    ]
    kept = [n for n in kept if not ASIDE.fullmatch(plain(names[n]))] or kept
    _check_named(body, kept, names)
    owners = [n for n, kind in enumerate(kinds) if kind == "player" and n not in kept]
    if owners and len(kept) == 1:
        return _from_log([row for row in body if row.label.kind != "sum"], owners[0], kept[0])
    if not kept:
        return Layout(["1"], [row._replace(cells=[Cell("", row.head.place)]) for row in body])
    body = [row._replace(cells=[row.cells[n] for n in kept]) for row in body]
    players = [names[n] or str(place) for place, n in enumerate(kept, 1)]
    return Layout(players, body, _headings(rows[first:]) if len(kept) == 1 else [])


def _check_named(body: list[Row], kept: list[int], names: list[str]) -> None:
    """Points with no name over them, beside named ones, mean that the names may have slipped."""
    nameless = [row.cells[n] for n in kept if not names[n] for row in body if row.cells[n].text]
    if nameless and any(names[n] for n in kept):
        raise InputError(
            f"{nameless[0].place}: no player is named for these points. Put each name over "
            "its own points, with a cell such as Box over the boxes."
        )


def _headings(rows: list[Row]) -> list[Cell]:
    last = max(n for n, row in enumerate(rows) if row.label.kind in _BODY)
    return [
        row.head
        for row in rows[:last]
        if row.label.kind in ("", "title", "player")
        and plain(row.head.text)
        and not SECTION.search(plain(row.head.text))
        and (row.label.kind or not _has_points(row))
    ]


def _upright(rules: Rules, grid: Grid) -> tuple[Grid, int]:
    """The grid turned so that the boxes run down a column, and that column."""
    marks = [[read_label(rules, cell.text).kind in _BODY for cell in row] for row in grid]
    down, across = [sum(column) for column in zip(*marks, strict=True)], list(map(sum, marks))
    if not any(across):
        raise InputError("no box is named in it: write a row like `ones, 3` for each box.")
    row, column = across.index(max(across)), down.index(max(down))
    # With a single box the direction is open, and the entry for that box settles it.
    beside, under = grid[row][column + 1 :], [cells[column] for cells in grid[row + 1 :]]
    if (max(across), _are_entries(rules, under)) > (max(down), _are_entries(rules, beside)):
        return [list(cells) for cells in zip(*grid, strict=True)], row
    return grid, column


def _are_entries(rules: Rules, cells: list[Cell]) -> bool:
    first = next((cell.text for cell in cells if cell.text), "")
    return bool(first) and read_label(rules, first).kind in ("", "box")


def _first_of_body(rows: list[Row]) -> int:
    """A game's name above the other boxes is a title, unless it alone has that box's points."""
    body = [n for n, row in enumerate(rows) if row.label.kind in _BODY]
    for place, number in enumerate(body[:-1]):
        row = rows[number]
        comes_again = any(rows[n].label.box == row.label.box for n in body[place + 1 :])
        if plain(row.label.name) not in BRANDS or (_has_points(row) and not comes_again):
            return number
    return body[-1]


def _has_points(row: Row) -> bool:
    return any(POINTS.fullmatch(cell.text) for cell in row.cells)


def _header(rows: list[Row], first: int) -> Row | None:
    """The row of the players' names: the one that says so, or else the last above the boxes."""
    written = [(n, row) for n, row in enumerate(rows) if any(cell.text for cell in row.cells)]
    named = [row for _, row in written if row.label.kind == "player"]
    above = [row for number, row in written if number < first]
    row = next(iter(named or above[::-1]), None)
    # Numbers name the players only under a label that cannot be a misspelt box.
    return None if row and _has_points(row) and row.head.text and not row.label.kind else row


def _unknown(rules: Rules, row: Row, is_above: bool) -> list[Row]:
    """A row with no known label: a short name for a box, an error, or nothing that matters."""
    line = " ".join(cell.text for cell in [row.head, *row.cells])
    if not plain(line):
        return []
    if _has_points(row) or any(re.fullmatch(r"\d{1,3}\D{1,3}", cell.text) for cell in row.cells):
        try:
            box = rules.boxes[find_box(rules, row.head.text)].id
        except InputError as error:
            cause = error if row.head.text else "these points have no box: name it, or clear them."
            raise InputError(f"{row.head.place}: {cause}") from None
        return [row._replace(label=Label("box", box, row.head.text))]
    named = boxes_named(rules, line)
    if is_above and not re.match(r"(?i)x |scratch", line):
        # A title may well name the game.
        named = named - set(BRANDS) if re.search(r"\d", line) else set()
    if named:
        raise InputError(
            f"{row.head.place}: cannot read {quoted(line.strip())}. Write the box, then its points."
        )
    return []


def _check_one_list(rules: Rules, row: Row) -> None:
    for cell in row.cells:
        label = read_label(rules, cell.text)
        if label.box and label.box != row.label.box and row.label.kind != "open":
            raise InputError(
                f"{cell.place}: {quoted(cell.text)} is apart from the other boxes. "
                "Put all the boxes in one column or one row."
            )


def _is_player(name: str, kind: str, texts: list[str], is_before: bool, is_last: bool) -> bool:
    """Whether a column holds points, and not remarks, hints, names, sections or row numbers."""
    numbers = [text for text in texts if POINTS.fullmatch(text)]
    if kind == "remark" or not (name or any(texts)):
        return False
    if kind == "player" and any(texts) and not numbers:
        return False
    if is_before and (not is_last or len(texts) > 3):
        counting = list(map(str, range(len(texts) + 1)))
        is_numbering = not plain(name) and texts in (counting[1:], counting[:-1])
        return bool(numbers) and not is_numbering and kind != "counter"
    hints = sum(bool(re.search(r"[^\W\d]{3}.* |\s[^\W\d]{3}", text[:200])) for text in texts)
    return is_last or not 2 * hints > len(texts) > 5


def _from_log(body: list[Row], owner: int, points: int) -> Layout:
    """A sheet with a row for each turn: player, box, points."""
    players = list(dict.fromkeys(row.cells[owner].text for row in body))
    nothing = Cell("", "")

    def cells(row: Row) -> list[Cell]:
        return [row.cells[points] if name == row.cells[owner].text else nothing for name in players]

    return Layout(players, [row._replace(cells=cells(row)) for row in body])
