"""Grids of cells, from rows of values and from workbooks."""

from __future__ import annotations

import io
import re
import threading
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.text import printable
from rollwise.reading.sheets.labels import read_label
from rollwise.rules.rules import Rules

MAX_ROWS = 2000
MAX_COLUMNS = 200
MAX_CELLS = 40_000
MAX_UNPACKED = 16 << 20

# The filters of warnings are global: two threads that each restore them would leave them changed.
_one_workbook_at_a_time = threading.Lock()


class Cell(NamedTuple):
    text: str
    #: How a message names it: "cell B4" or "line 4".
    place: str


#: Rows of equal length.
Grid = list[list[Cell]]
BLANK = Cell("", "")


def grid_of(rows: Iterable[Iterable[object]], place: str = "cell {column}{row}") -> Grid:
    """The rows that say anything, as cells."""
    cleaned = ([_clean(value) for value in row] for row in rows)
    texts = {number: row for number, row in enumerate(cleaned, 1) if any(row)}
    width = max((n + 1 for row in texts.values() for n, text in enumerate(row) if text), default=1)
    check_size(len(texts), width)
    letters = ["", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    columns = [letters[n // 26] + letters[n % 26 + 1] for n in range(width)]
    return [
        [
            Cell(text, place.format(column=column, row=number))
            for column, text in zip(columns, row + [""] * width, strict=False)
        ]
        for number, row in texts.items()
    ]


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"a sheet has at most {MAX_ROWS:,} rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells."
        )


def _clean(value: object) -> str:
    text = "" if value is None else " ".join(str(value).replace("\u200b", "").split())
    # Spreadsheets guard a cell's text as '12 or ="12", and Markdown stresses it as **12**.
    guarded = re.fullmatch(r"""="(.*)"|'(.*?)'?|\*\*(.*)\*\*""", text)
    text = "".join(guarded.groups("")) if guarded else text
    return "" if text in ("NA", "N/A", "NaN", "nan", "null", "NULL") else text


def count_boxes(rules: Rules, rows: Iterable[Iterable[str]]) -> int:
    return sum(read_label(rules, text).kind in ("box", "open") for row in rows for text in row)


def workbook_grids(rules: Rules, data: bytes) -> dict[str, Grid]:
    """The visible tabs that name boxes, by title."""
    import zipfile

    try:
        import openpyxl
    except ImportError:
        raise InputError(
            "reading .xlsx needs the extra xlsx: run `pip install openpyxl`, or save it as CSV."
        ) from None
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise InputError("the workbook unpacks to more than the limit of 16 MiB.")
        with _one_workbook_at_a_time, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=as_values)
                for as_values in (True, False)
            )
            shown = [tab for tab in values.worksheets if tab.sheet_state == "visible"]
            tabs = {tab.title: _rows(tab, formulas[tab.title]) for tab in shown}
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise InputError("this is not a readable .xlsx: save it again, or as CSV.") from None
    # The best tabs have boxes, points, and no title such as Rules.
    merit = {
        title: (
            count_boxes(rules, rows) > 0,
            read_label(rules, title).kind != "remark",
            any(re.fullmatch(r"[1-9]\d?(\.0)?", text) for row in rows for text in row),
            count_boxes(rules, rows) > 1,
        )
        for title, rows in tabs.items()
    }
    best = [title for title in tabs if merit[title] == max(merit.values())]
    places = {title: re.sub("[{}]", "", printable(title)) + "!" for title in best if best[1:]}
    return {t: grid_of(tabs[t], f"cell {places.get(t, '')}{{column}}{{row}}") for t in best}


def _rows(values: Any, formulas: Any) -> list[list[str]]:
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows, cells_seen = [], 0
    for cells, sources in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        cells_seen += len(cells) + 1
        if cells_seen > 3_000_000:
            raise InputError("a tab has millions of formatted cells: save the card as CSV.")
        # A formula that was never worked out must not pass for a blank.
        shown = [
            source.value if cell.value is None and cell.data_type != "str" else cell.value
            for cell, source in zip(cells, sources, strict=True)
        ]
        rows.append(list(map(_clean, shown)) if shown.count(None) < len(shown) else [])
    return rows
