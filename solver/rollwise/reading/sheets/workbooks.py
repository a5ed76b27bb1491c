"""The tabs of an .xlsx workbook, as grids."""

from __future__ import annotations

import io
import re
import threading
import warnings
import zipfile
from functools import partial
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.sentences import Command, Sentence, say
from rollwise.base.text import printable
from rollwise.reading.sheets.cells import Grid, cell_name, grid_of, in_cell, no_boxes
from rollwise.reading.sheets.labels import read_label
from rollwise.rules.rules import Rules

MAX_UNPACKED = 16 << 20
MAX_FORMATTED_CELLS = 3_000_000

# The filters of warnings are global: two threads that each restore them would leave them changed.
_one_workbook_at_a_time = threading.Lock()


def workbook_grids(rules: Rules, data: bytes) -> dict[str, Grid]:
    """The visible tabs that hold cards, by title."""
    tabs = _tabs(data)
    merit = {title: _merit(rules, title, rows) for title, rows in tabs.items()}
    best = [title for title in tabs if merit[title] == max(merit.values())]
    if not best:
        raise no_boxes()
    if len(best) == 1:
        return {best[0]: grid_of(rules, tabs[best[0]], in_cell)}
    return {title: grid_of(rules, tabs[title], partial(_in_tab, title)) for title in best}


def _in_tab(title: str, row: int, column: int) -> Sentence:
    return say("cell {cell}", cell=f"{printable(title)}!{cell_name(row, column)}")


def _merit(rules: Rules, title: str, rows: list[list[str]]) -> tuple[bool, ...]:
    """The best tabs have boxes, no title such as Rules, and points."""
    texts = [text for row in rows[:200] for text in row[:200] if text]
    labels = [read_label(rules, text) for text in texts]
    boxes = [label for label in labels if label.kind in ("box", "open")]
    has_points = any(re.match(r"[1-9]\d?(?!\d)", text) for text in texts)
    is_only_a_title = len(boxes) == 1 and boxes[0].is_game_name and "50" not in texts
    return bool(boxes), read_label(rules, title).kind != "remark", not is_only_a_title, has_points


def _tabs(data: bytes) -> dict[str, list[list[str]]]:
    try:
        import openpyxl
    except ImportError:
        raise InputError(
            say("Reading .xlsx needs the extra xlsx."),
            code="missing-extra",
            fix=say("Run {command}, or save it as CSV.", command=Command("pip install openpyxl")),
        ) from None
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise InputError(
                say("The workbook unpacks to more than the limit of 16 MiB."),
                code="sheet-too-large",
            )
        with _one_workbook_at_a_time, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
            shown = [tab for tab in values.worksheets if tab.sheet_state == "visible"]
            return {tab.title: _rows(tab, formulas[tab.title]) for tab in shown}
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise InputError(
            say("This is not a readable .xlsx."),
            code="unreadable-sheet",
            fix=say("Save it again, or as CSV."),
        ) from None


def _rows(values: Any, formulas: Any) -> list[list[str]]:
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows, cells_seen = [], 0
    for cells, sources in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        cells_seen += len(cells) + 1
        if cells_seen > MAX_FORMATTED_CELLS:
            raise InputError(
                say("A tab has millions of formatted cells."),
                code="sheet-too-large",
                fix=say("Save the card as CSV."),
            )
        # A formula that was never worked out must not pass for a blank.
        shown = [
            source.value if cell.value is None and cell.data_type != "str" else cell.value
            for cell, source in zip(cells, sources, strict=True)
        ]
        is_blank = shown.count(None) == len(shown)
        rows.append([] if is_blank else ["" if value is None else str(value) for value in shown])
    return rows
