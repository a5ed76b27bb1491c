"""Finding the box names in a grid, and setting them out as one list of rows."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.reading.sheets.grids import Cell, Grid
from rollwise.reading.sheets.labels import ENTRIES, Label, is_points, read_label, without_dice
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules

_FACES = {face: f"{n}s" for faces in ("123456", "⚀⚁⚂⚃⚄⚅") for n, face in enumerate(faces, 1)}


class Row(NamedTuple):
    label: Label
    head: Cell
    cells: list[Cell]


class Rows(NamedTuple):
    rows: list[Row]
    #: How many of a row's cells stand before its label.
    before: int
    #: Whether the sheet has a card a row, and was turned to be read.
    is_turned: bool


def rows_of(rules: Rules, grid: Grid) -> Rows:
    turned = [list(cells) for cells in zip(*grid, strict=True)]
    is_turned = _runs_down(rules, turned) > _runs_down(rules, grid)
    grid = turned if is_turned else grid
    first, *others = _lists(rules, grid)
    rows: list[Row] = []
    # Halves that stand side by side are set one under the other.
    for start, end in pairwise([first, *others, len(grid[0])]):
        half = [(row[start], row[:first] + row[start + 1 : end]) for row in grid]
        rows += _labelled(rules, half, is_log=first > 0)
    width = max(len(row.cells) for row in rows) + 1  # A list with no points has a blank column.
    padded = [
        row._replace(cells=(row.cells + [row.head._replace(text="")] * width)[:width])
        for row in rows
    ]
    return Rows(padded, first, is_turned)


def _runs_down(rules: Rules, grid: Grid) -> int:
    """The signs that the boxes run down: a box under a box, and points beside one."""
    kinds = [[read_label(rules, cell.text).kind for cell in row] for row in grid]
    under = sum(a == b == "box" for column in zip(*kinds, strict=True) for a, b in pairwise(column))
    return under + sum(
        bool(cell.text) and beside in ("box", "") if kind == "open" else cell.text.isdigit()
        for row, labels in zip(grid, kinds, strict=True)
        for kind, beside, cell in zip(labels, labels[1:], row[1:], strict=False)
        if kind in ENTRIES
    )


def _lists(rules: Rules, grid: Grid) -> list[int]:
    """The columns that list boxes."""
    columns = [[read_label(rules, c.text) for c in cells] for cells in zip(*grid, strict=True)]
    found = [{x.box or x.kind for x in labels if x.kind in ENTRIES} for labels in columns]
    if not any(found):
        raise InputError("no box is named in it: write a row like `ones, 3` for each box.")
    lists = [found.index(max(found, key=len))]
    for n, labels in enumerate(columns[:-1]):
        beside = [row[n + 1].text for row, label in zip(grid, labels, strict=True) if label.box]
        # One name many times is a player or a game, and next to the boxes it is their other name.
        is_list = len(found[n]) > 1 or (len(beside) == 1 and is_points(beside[0]))
        if is_list and all(abs(n - other) > 1 for other in lists):
            lists.append(n)
    return sorted(lists)


def _labelled(rules: Rules, half: list[tuple[Cell, list[Cell]]], is_log: bool) -> list[Row]:
    """A row with points needs a label that is known, or the start of a box's name."""
    is_numbered = len(_FACES.keys() & {head.text for head, _ in half}) > 1
    rows: list[Row] = []
    for head, cells in half:
        cells = [cell._replace(text=without_dice(rules, cell.text)) for cell in cells]
        points = [cell.text for cell in cells if is_points(cell.text)]
        name = _FACES.get(head.text, head.text) if is_numbered or points else head.text
        label = read_label(rules, name)
        is_sum = any(read_label(rules, cell.text).kind == "sum" for cell in cells)
        is_on_top = not any(row.label.box for row in rows[:50])
        if name in ("", "#") and points[:1] in (["0"], ["1"]) and points[1:] and is_on_top:
            label = Label("counter")
        elif points and not label.kind and (name or not is_sum):
            try:
                label = Label("box", rules.boxes[find_box(rules, name)].id, name)
            except InputError as error:
                cause = error if name else "these points have no box: name it, or clear them."
                raise InputError(f"{head.place}: {cause}") from None
        rows.append(Row(label, head, cells))

    # A game's name above the other boxes is a title, unless it alone has that box's points.
    entries = [row for row in rows if row.label.kind in ENTRIES]
    for n, row in enumerate(entries[:-1], 1):
        is_alone = is_log or all(later.label.box != row.label.box for later in entries[n:])
        if not row.label.is_game_name or (is_alone and any(is_points(c.text) for c in row.cells)):
            break
        rows[rows.index(row)] = row._replace(label=Label("corner"))
    return rows
