"""A file of any kind as a grid of cells: CSV, TSV, typed notes, JSON or a workbook."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rollwise.cards.labels import SECTION, read_label
from rollwise.cards.notation import read_json, typed_entries
from rollwise.errors import InputError
from rollwise.rules.rules import Rules
from rollwise.text import decode, listed, quoted

MAX_ROWS = 2000
MAX_COLUMNS = 200
MAX_CELLS = 40_000
MAX_UNPACKED = 16 << 20
POINTS = re.compile(r"[-+]?\d{1,9}([.,]\d*)?|[xX×✗✘/–—−-]")


class Cell(NamedTuple):
    text: str
    #: How a message names it: "cell B4" or "line 4".
    place: str


#: Rows of equal length.
Grid = list[list[Cell]]


def read_grid(rules: Rules, data: bytes) -> Grid:
    if data.startswith(b"PK\x03\x04"):
        return _workbook(rules, data)
    text = "\0" if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")) else decode(data)
    if "\0" in text:
        raise InputError("this is not text or .xlsx: save the sheet as CSV or .xlsx.")
    if re.match(r"\s*(\{|\[\s*[\[{])", text):
        return _json(text)
    lines = re.sub(r'\A"?sep=.*', "", text).rstrip(",;\t \n").split("\n")
    _check_size(len(lines), 0)
    tables = [_delimited(lines, mark) for mark in sorted("\t;|,", key=text.count, reverse=True)]
    table = max(tables, key=lambda grid: _count_labels(rules, grid))
    notes = [_note(rules, line) for line in lines]
    in_notes = sum(
        read_label(rules, row[0]).kind in ("box", "open") for rows in notes for row in rows
    )
    if _count_labels(rules, table) < in_notes or len(table[0]) < 2 or _is_tabbed(table, lines):
        return _notes(rules, notes)
    return table


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"a sheet has at most {MAX_ROWS:,} rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells."
        )


def _count_labels(rules: Rules, grid: Grid) -> int:
    return sum(read_label(rules, cell.text).kind == "box" for row in grid for cell in row)


def _clean(value: object) -> str:
    text = "" if value is None else " ".join(str(value).replace("\u200b", "").split())
    # Spreadsheets guard a cell's text as '12 or ="12".
    return re.sub(r"""^="(.*)"$|^'(.*?)'?$""", lambda found: found[1] or found[2] or "", text)


def _grid(rows: Iterable[Iterable[object]], place: str = "cell {letters}{row}") -> Grid:
    texts = [[_clean(value) for value in row] for row in rows]
    width = max((n + 1 for row in texts for n, text in enumerate(row) if text), default=1)
    _check_size(len(texts), width)
    names = ["", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    letters = [names[n // 26] + names[n % 26 + 1] for n in range(width)]
    return [
        [
            Cell(text, place.format(letters=column, row=number))
            for column, text in zip(letters, row + [""] * width, strict=False)
        ]
        for number, row in enumerate(texts or [[]], 1)
    ]


def _delimited(lines: list[str], mark: str) -> Grid:
    ended = [line + "\n" for line in lines]
    try:
        rows = list(csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        rows = [[cell.strip().strip('"') for cell in line.split(mark)] for line in lines]
    # The rule under the header of a Markdown table is no row.
    return _grid(
        [] if re.fullmatch(r"[ :+=-]*", "".join(row)) and "---" in "".join(row) else row
        for row in rows
    )


def _is_tabbed(table: Grid, lines: list[str]) -> bool:
    """Notes lined up with tabs have one value a line, last, and no row of players' names."""
    rows = [[cell.text for cell in row[1:] if cell.text] for row in table]
    only_points = all(len(row) < 2 and all(map(POINTS.fullmatch, row)) for row in rows)
    is_padded = any(line.endswith("\t") for line in lines)
    return only_points and not is_padded and any("\t\t" in line for line in lines)


def _note(rules: Rules, line: str) -> list[list[str]]:
    """A line of notes as rows, each a label and its values."""
    line = " ".join(re.sub(r"^\s*[-*•]\s+|(^|\s)(#|//).*", "", line).split())
    if re.match(r"(?i)open ?[=:]", line) or re.search(r"[\dxX-] ?[,;] ?[^\W\d]|=.*=", line):
        try:
            return [[entry.name, str(entry.value)] for entry in typed_entries(line)]
        except InputError:
            pass
    signed = re.fullmatch(r"([^=:]*)[=:](.*)", line)
    words = re.sub(r"\.{2,}|…", " ", signed[2] if signed else line).rstrip(",;").split()
    words = [word for word in words if word.lower() not in ("p", "pt", "pts", "point", "points")]
    if signed:
        return [[signed[1].strip(), *words]]
    size = len(words)
    while size > 1 and POINTS.fullmatch(words[size - 1]):
        size -= 1
    for n in range(min(size, 6), 0, -1):
        if read_label(rules, " ".join(words[:size])).kind:
            break
        if read_label(rules, " ".join(words[:n])).kind == "box":
            size = n
    label = " ".join(words[:size])
    # A tick, a cross or a bracketed number may mean that the box is filled.
    is_marked = re.search(r"[^\w\s.#*'-]", label) and read_label(rules, label).kind == "box"
    return [[label, *(words[size:] or ([label] if is_marked else []))]]


def _notes(rules: Rules, lines: list[list[list[str]]]) -> Grid:
    """Spaces cannot show a blank, so several players' points must be given for all or none."""
    rows = [(number, row) for number, some in enumerate(lines, 1) for row in some]
    undashed = [(n, [row[0], *row[2:]] if row[2:] and row[1] in "-–—" else row) for n, row in rows]
    several = [(n, row) for n, row in undashed if row[2:] and all(map(POINTS.fullmatch, row[1:]))]
    scored = [number for number, row in several if read_label(rules, row[0]).kind == "box"]
    if not scored:
        return [
            [Cell(text, f"line {n}") for text in (row[0], " ".join(row[1:]))] for n, row in undashed
        ]
    width = max(len(row) for number, row in rows if number in scored)
    _check_size(len(rows), width)
    grid = []
    for number, row in rows:
        if not all(map(POINTS.fullmatch, row[1:])) or (number < scored[0] and len(row) == 1):
            words = " ".join(row).split()
            row = [" ".join(words[: 1 - width]), *words[1 - width :]] if words[width - 2 :] else row
        elif 1 < len(row) < width:
            raise InputError(
                f"line {number} does not show whose points those are: "
                "part the players with commas or tabs."
            )
        grid.append([Cell(text, f"line {number}") for text in (row + [""] * width)[:width]])
    return grid


def _json(text: str) -> Grid:
    data: Any = read_json(f'{{"": {text}}}')[""]
    while isinstance(data, dict):
        inner = [key for key in data if key not in ("version", "game")]
        if len(inner) != 1 or inner[0] not in ("card", "boxes", "players", "scores", "rows"):
            data = {key: data[key] for key in inner}
            break
        data = data[inner[0]]
    if isinstance(data, dict):
        by_player = data and all(isinstance(card, dict) for card in data.values())
        by_player = by_player and not all(SECTION.match(key.lower()) for key in data)
        data = [{"player": name, **card} for name, card in data.items()] if by_player else [data]
    if not isinstance(data, list) or not all(isinstance(row, dict | list) for row in data):
        raise InputError('a JSON card looks like {"ones": 3, "fours": 12}.')
    if all(isinstance(row, dict) for row in data):
        rows = [_flat(row) for row in data]
        keys = list(dict.fromkeys(key for row in rows for key in row))
        _check_size(len(rows), len(keys))
        data = [keys, *([row.get(key) for key in keys] for row in rows)]
    return _grid(data, "entry {letters}{row}")


def _flat(row: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in row.items():
        text = "+".join(map(str, value)) or "none" if isinstance(value, list) else value
        for name, cell in (value if isinstance(value, dict) else {key: text}).items():
            if name in flat:
                raise InputError(f"{quoted(name)} is given twice: keep one.")
            flat[name] = cell
    return flat


def _workbook(rules: Rules, data: bytes) -> Grid:
    import zipfile

    try:
        import openpyxl
    except ImportError:
        raise InputError(
            "reading .xlsx needs the extra xlsx: run `pip install openpyxl`, or save it as CSV."
        ) from None

    def pages(as_values: bool) -> dict[str, list[Any]]:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=as_values)
        found: dict[str, list[Any]] = {}
        for page in book.worksheets:
            page.reset_dimensions()
            for row in page.iter_rows() if page.sheet_state == "visible" else ():
                found.setdefault(page.title, []).append(row)
                _check_size(sum(map(len, found.values())), len(row))
        return found

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > MAX_UNPACKED
        ):
            raise InputError("the workbook unpacks to more than the limit of 16 MiB.")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = pages(True), pages(False)
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise InputError(
            "this is not a readable .xlsx workbook: save it again, or as CSV."
        ) from None

    def shown(cell: Any, formula: Any) -> object:
        # A formula that was never worked out must not pass for a blank.
        return formula.value if cell.value is None and cell.data_type != "str" else cell.value

    grids = {
        title: _grid(map(shown, *both) for both in zip(rows, formulas[title], strict=True))
        for title, rows in values.items()
    }
    cards = [title for title, grid in grids.items() if _count_labels(rules, grid) > 1] or list(
        grids
    )
    if len(cards) > 1:
        raise InputError(f"{listed(map(quoted, cards))} could each be the card: save one alone.")
    return grids[cards[0]] if cards else _grid([])
