"""Finding the names of boxes in a grid, and setting them out as one list of rows."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from rollwise.base.errors import InputError, at
from rollwise.base.sentences import say
from rollwise.reading.sheets.cells import Cell, Grid, account_for, blank_at, no_boxes, refusal
from rollwise.reading.sheets.labels import ENTRIES, Label, boxes_named, face_label
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules, one_column

_FACES = {face: str(n) for faces in ("123456", "⚀⚁⚂⚃⚄⚅") for n, face in enumerate(faces, 1)}


class Row(NamedTuple):
    label: Label
    #: The cell that holds the label.
    head: Cell
    cells: list[Cell]

    @property
    def is_entry(self) -> bool:
        return self.label.kind in ENTRIES

    @property
    def is_sum(self) -> bool:
        """Whether it is worked out from the boxes. With words it would be a header."""
        has_words = any(cell.mark.kind == "words" for cell in self.cells)
        has_points = any(cell.mark.is_meant or cell.text[:1].isdigit() for cell in self.cells)
        return self.label.kind in ("sum", "points") and (has_points or not has_words)

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in (self.head, *self.cells) if cell.text]


class Table(NamedTuple):
    rows: list[Row]
    #: How many of a row's cells stand before its label.
    before: int
    #: Whether the sheet has a card a row, and was turned to be read.
    is_turned: bool


def table_of(rules: Rules, grid: Grid) -> Table:
    turned = [list(cells) for cells in zip(*grid, strict=True)]
    is_turned = _runs_down(turned) > _runs_down(grid)
    grid = turned if is_turned else grid
    starts = _lists(rules, grid)
    rows: list[Row] = []
    # Lists that stand side by side are set one under the other.
    for start, end in pairwise([*starts, len(grid[0])]):
        lines = [(row[start], row[: starts[0]] + row[start + 1 : end]) for row in grid]
        listed = _labelled(rules, lines)
        if is_turned:
            # The name and the game's number may stand anywhere in a card's row.
            listed.sort(key=lambda row: row.is_entry or row.is_sum)
        rows += listed
    # A list with no points still has a blank cell for them.
    width = max(len(row.cells) for row in rows) + 1
    for row in rows:
        row.cells.extend(blank_at(row.head) for _ in range(width - len(row.cells)))
    if not any(row.is_entry for row in rows):
        raise no_boxes()
    return Table(_without_title(rows), starts[0], is_turned)


def _is_name(cell: Cell) -> bool:
    """Whether it surely names an entry. "2p" may as well be points."""
    return cell.label.kind in ENTRIES and cell.mark.kind != "points"


def _runs_down(grid: Grid) -> int:
    """The signs that the boxes run down: a box under a box, and points beside one."""
    signs = 0
    for above, below in pairwise(grid):
        for one, other in zip(above, below, strict=True):
            signs += all(_is_name(cell) and bool(cell.label.box) for cell in (one, other))
    for row in grid:
        for cell, beside in pairwise(row):
            if cell.label.kind == "open":
                signs += bool(beside.label.box) or "+" in beside.text
            elif _is_name(cell):
                signs += beside.mark.kind == "points"
    return signs


def _lists(rules: Rules, grid: Grid) -> list[int]:
    """The places in a row at which boxes are listed."""
    found = [
        {cell.label.box or cell.label.kind for cell in cells if _is_name(cell)}
        for cells in zip(*grid, strict=True)
    ]
    if not any(found):
        cells = [cell for row in grid[:20] for cell in row[:5]]
        account_for(rules, [cell for cell in cells if boxes_named(rules, cell.text)])
        raise no_boxes()
    lists = [found.index(max(found, key=len))]
    for n, entries in enumerate(found[:-1]):
        beside = [row[n + 1] for row in grid if row[n].label.box and _is_name(row[n])]
        # One name many times is a player or a game, and next to the boxes it is their other name.
        is_list = len(entries) > 1 or (len(beside) == 1 and beside[0].mark.is_meant)
        if is_list and all(abs(n - other) > 1 for other in lists):
            lists.append(n)
    return sorted(lists)


def _labelled(rules: Rules, lines: list[tuple[Cell, list[Cell]]]) -> list[Row]:
    """A row with points needs a label that is known, a face, or the start of a box's name."""
    is_numbered = len(_FACES.keys() & {head.text for head, _ in lines}) > 1
    has_checkboxes = any(head.label.is_ticked is False for head, _ in lines)
    rows: list[Row] = []
    is_on_top = True
    last = max((n for n, (head, _) in enumerate(lines) if _is_name(head)), default=len(lines))
    for n, (head, cells) in enumerate(lines):
        label = head.label
        points = [c.text for c in cells if c.mark.is_meant and c.label.kind != "struck"]
        is_sum = any(cell.label.kind == "sum" for cell in cells)
        if has_checkboxes and re.match(r"\[ *\d+\]", head.text):
            label = Label("")  # Among "[ ]", the 3 in "[3] Ones" is no menu's key.
        elif head.text in _FACES and (is_numbered or points):
            label = face_label(rules, _FACES[head.text])
        elif head.text in ("", "#") and is_on_top and _counts_up(points):
            label = Label("counter")
        elif points and not head.text and is_sum:
            label = Label("aside")
        elif n > last and not head.text and points:
            label = Label("sum")
        elif n > last + 1 and head.text.isdecimal() and not any(cell.text for cell in cells):
            # Notes may end with a ruler and a bare number.
            label, head, cells = Label("sum"), blank_at(head), [head, *cells[1:]]
        elif points and not head.text:
            raise without_box(head)
        elif points and not label.kind:
            with at(head.place):
                column = one_column(rules)
                label = Label("box", column.boxes[find_box(column, head.text)].id, head.text)
        is_on_top = is_on_top and (not label.box or label.is_game_name)
        rows.append(Row(label, head, cells))
    return rows


def without_box(cell: Cell) -> InputError:
    cause = say("These points have no box.")
    return refusal(cell, cause, "points-without-box", say("Name it, or clear them."))


def _counts_up(texts: list[str]) -> bool:
    return len(texts) > 1 and texts[0] in ("0", "1") and all(map(str.isdecimal, texts))


def _without_title(rows: list[Row]) -> list[Row]:
    """The rows, with a game's name as a corner where it heads the boxes and has no points."""
    has_others = any(row.label.box and not row.label.is_game_name for row in rows)
    is_on_top = True
    for n, row in enumerate(rows):
        marks = [cell for cell in row.cells if cell.mark.is_meant or cell.mark.kind == "yes"]
        has_points = bool(marks) and not _counts_up([cell.text for cell in marks])
        is_title = is_on_top and not (has_points or row.label.is_ticked)
        if row.label.box and row.label.is_game_name and has_others and is_title:
            rows[n] = row._replace(label=Label("corner"))
        elif row.is_entry:
            is_on_top = False
    return rows
