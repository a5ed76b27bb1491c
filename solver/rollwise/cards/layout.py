"""Finding the boxes and the players in a grid. Nothing that may be points is passed over."""

from __future__ import annotations

import re
from typing import NamedTuple

from rollwise.cards.grids import POINTS, Cell, Grid
from rollwise.cards.labels import BRANDS, Label, mentions_box, read_label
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


def read_layout(rules: Rules, grid: Grid) -> Layout:
    grid, column = _upright(rules, grid)
    rows = [
        Row(read_label(rules, row[column].text), row[column], row[column + 1 :]) for row in grid
    ]
    first = _first_of_body(rows)
    header = next((n for n in reversed(range(first)) if any(c.text for c in rows[n].cells)), None)
    if header is not None and not _may_be_header(rows[header]):
        header = None
    names = [cell.text for cell in rows[header].cells] if header is not None else []
    names = names or [""] * len(rows[first].cells)

    body: list[Row] = []
    for number, (row, whole_row) in enumerate(zip(rows, grid, strict=True)):
        is_repeat = any(names) and [cell.text for cell in row.cells] == names
        if (
            number >= first
            and row.label.kind in (*_BODY, "sum")
            and not (is_repeat and row.label.kind == "sum")
        ):
            body.append(row)
        elif number != header and not is_repeat and not (number < first and row.label.kind):
            body += _unknown(rules, row, whole_row)
        if number >= first:
            _check_one_list(rules, row, whole_row)

    kept = [n for n, name in enumerate(names) if _is_player(rules, name, body, n)]
    body = [row._replace(cells=[row.cells[n] for n in kept]) for row in body]
    if not any(cell.text for row in body for cell in row.cells):
        _check_nothing_before(grid[first:], column)
    if not kept:
        return Layout(["1"], [row._replace(cells=[Cell("", row.head.place)]) for row in body])
    owner = next(
        (
            n
            for n in range(column)
            if header is not None and read_label(rules, grid[header][n].text).kind == "player"
        ),
        None,
    )
    if owner is not None and len(kept) == 1:
        owners = {row[column]: row[owner].text for row in grid}
        return _one_row_an_entry(body, owners)
    return Layout([names[n] or str(place) for place, n in enumerate(kept, 1)], body)


def _upright(rules: Rules, grid: Grid) -> tuple[Grid, int]:
    """The grid turned so that the boxes run down a column, and that column."""
    marks = [[read_label(rules, cell.text).kind in _BODY for cell in row] for row in grid]
    down, across = [sum(column) for column in zip(*marks, strict=True)], list(map(sum, marks))
    if not any(across):
        raise InputError("no box is named in it: write a row like `ones, 3` for each box.")
    row, column = across.index(max(across)), down.index(max(down))
    beside = any(cell.text for cell in grid[row][column + 1 :] if POINTS.fullmatch(cell.text))
    under = any(POINTS.fullmatch(cells[column].text) for cells in grid[row + 1 :])
    if (max(across), under) > (max(down), beside):
        return [list(cells) for cells in zip(*grid, strict=True)], row
    return grid, column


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


def _may_be_header(row: Row) -> bool:
    """Numbers name the players only under a label that cannot be a misspelt box."""
    return not _has_points(row) or bool(row.label.kind) or not row.head.text


def _unknown(rules: Rules, row: Row, whole_row: list[Cell]) -> list[Row]:
    """A row with no known label: a short name for a box, an error, or nothing that matters."""
    line = " ".join(cell.text for cell in whole_row)
    if (not plain(line.replace("x", "1")) and not plain(row.head.text)) or row.label.kind:
        return []
    if _has_points(row):
        try:
            box = rules.boxes[find_box(rules, row.head.text)].id
        except InputError as error:
            cause = error if row.head.text else "these points have no box: name it, or clear them."
            raise InputError(f"{row.head.place}: {cause}") from None
        return [row._replace(label=Label("box", box, row.head.text))]
    if re.search(r"\d", line) and mentions_box(rules, line):
        raise InputError(
            f"{row.head.place}: cannot read {quoted(line.strip())}. Write the box, then its points."
        )
    return []


def _check_one_list(rules: Rules, row: Row, whole_row: list[Cell]) -> None:
    for cell in whole_row:
        label = read_label(rules, cell.text)
        if label.box and label.box != row.label.box and row.label.kind != "open":
            raise InputError(
                f"{cell.place}: {quoted(cell.text)} is apart from the other boxes. "
                "Put all the boxes in one column or one row."
            )


def _is_player(rules: Rules, name: str, body: list[Row], column: int) -> bool:
    """Not an empty column, and not one of remarks or of hints on how to score."""
    if read_label(rules, name).kind == "remark":
        return False
    texts = [row.cells[column].text for row in body if row.label.kind == "box"]
    hints = sum(bool(re.search(r"[^\W\d]{3}.* |\s[^\W\d]{3}", text)) for text in texts)
    if 2 * hints > len(texts) > 5 and column + 1 < len(body[0].cells):
        return False
    return bool(name) or any(row.cells[column].text for row in body)


def _check_nothing_before(rows: Grid, column: int) -> None:
    for before in range(column):
        cells = [row[before] for row in rows if POINTS.fullmatch(row[before].text)]
        numbering = [str(n) for n in range(len(cells) + 1)]
        if cells and [cell.text for cell in cells] not in (numbering[1:], numbering[:-1]):
            raise InputError(f"{cells[0].place}: put the points after the box's name, not before.")


def _one_row_an_entry(body: list[Row], owners: dict[Cell, str]) -> Layout:
    """A log with a row for each turn: player, box, points."""
    players = list(dict.fromkeys(owners[row.head] for row in body))
    nothing = Cell("", "")
    return Layout(
        players,
        [
            row._replace(
                cells=[row.cells[0] if p == owners[row.head] else nothing for p in players]
            )
            for row in body
        ],
    )
