"""The cells of a sheet, and what became of each.

A file is cut into cells without loss. The reader then uses a cell or sets it aside, and either way
gives it a `Fate`. `account_for` refuses any cell that has none and holds a number or names a box.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum

from rollwise.base.errors import InputError
from rollwise.base.sentences import Sentence, say
from rollwise.base.text import quoted
from rollwise.reading.sheets.labels import Label, boxes_named, misspelt_box, read_label
from rollwise.reading.sheets.marks import Mark, read_mark
from rollwise.rules.rules import Rules

MAX_ROWS = 2000
MAX_COLUMNS = 200
MAX_CELLS = 40_000
MAX_WORDS = 20_000


class Fate(Enum):
    """That a cell was used, or why it was set aside."""

    USED = "used"
    HEADING = "a heading"
    TITLE = "a title"
    REMARK = "a remark"
    DICE = "dice"
    NUMBERING = "the number of a row or a turn"
    PRINTED = "printed on the card"
    OTHER = "under a heading that is no part of a card"
    SUM = "a sum"
    SETTING = "an app's own, outside the card"
    HISTORY = "a turn that the card shows already"


@dataclass(eq=False, slots=True)
class Cell:
    text: str
    place: Sentence
    label: Label
    mark: Mark
    fate: Fate | None = None


#: Rows of equal length. One blank row stands for any number of them.
Grid = list[list[Cell]]


def cell_of(rules: Rules, value: object, place: Sentence) -> Cell:
    text = "" if value is None else " ".join(str(value).replace("\u200b", "").split())
    # Spreadsheets guard a cell's text as '12 or ="12".
    if guarded := re.fullmatch(r"""="(.*)"|'(.*?)'?""", text):
        text = "".join(guarded.groups(""))
    return Cell(text, place, read_label(rules, text), read_mark(rules, text))


def blank_at(cell: Cell) -> Cell:
    return Cell("", cell.place, Label(""), Mark("blank"))


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet shows it, for a row and a column that count from 0."""
    letters = ["", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    return f"{letters[column // 26]}{letters[column % 26 + 1]}{row + 1}"


def in_cell(row: int, column: int) -> Sentence:
    return say("cell {cell}", cell=cell_name(row, column))


def grid_of(
    rules: Rules, rows: Iterable[list[str]], place: Callable[[int, int], Sentence] = in_cell
) -> Grid:
    kept: dict[int, list[str]] = {}
    width = 1
    for number, row in enumerate(rows):
        filled = [column for column, text in enumerate(row) if text.strip()]
        if filled:
            width = max(width, filled[-1] + 1)
        if filled or any(text.strip() for text in kept.get(number - 1, [])):
            kept[number] = row
    check_size(len(kept), width)
    check_words(text for row in kept.values() for text in row)
    return [
        [cell_of(rules, text, place(number, n)) for n, text in enumerate(padded(row, width))]
        for number, row in kept.items()
    ]


def padded(texts: list[str], width: int) -> list[str]:
    return texts[:width] + [""] * (width - len(texts))


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            say(
                "A sheet has at most {rows:,} rows, {columns} columns and {cells:,} cells.",
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
                cells=MAX_CELLS,
            ),
            code="sheet-too-large",
        )


def check_words(texts: Iterable[str]) -> None:
    """Reading takes time by the word, though a text that comes again is read only once."""
    if sum(len(text.split()) for text in set(texts)) > MAX_WORDS:
        raise InputError(
            say("A sheet has at most {most:,} words.", most=MAX_WORDS), code="sheet-too-large"
        )


def settle(cells: Iterable[Cell], fate: Fate) -> None:
    """Give this fate to the cells that have none yet."""
    for cell in cells:
        cell.fate = cell.fate or fate


def account_for(rules: Rules, cells: Iterable[Cell]) -> None:
    """Refuse the first cell that may belong on a card, and was neither used nor set aside."""
    for cell in cells:
        if cell.fate is Fate.USED or not cell.text:
            continue
        if cell.fate:
            log = logging.getLogger("rollwise")
            log.debug("%s: %s is set aside: %s", cell.place, quoted(cell.text), cell.fate.value)
        elif _may_be_an_entry(rules, cell):
            close = misspelt_box(rules, cell.text)
            raise refusal(
                cell,
                say("Cannot read {text}.", text=quoted(cell.text)),
                "unread-cell",
                say("Did you mean {nearest}?", nearest=close)
                if close
                else say("Write a box and then its points, or remove it."),
            )


def _may_be_an_entry(rules: Rules, cell: Cell) -> bool:
    if cell.mark.is_meant or re.search(r"\d", cell.text) or boxes_named(rules, cell.text):
        return True
    return ":" in cell.text and misspelt_box(rules, cell.text) is not None


def refusal(cell: Cell, cause: Sentence, code: str, fix: Sentence | None = None) -> InputError:
    error = InputError(cause, code=code, fix=fix)
    error.put_within(cell.place)
    return error


def no_boxes() -> InputError:
    return InputError(
        say("No box is named in it."),
        code="no-boxes",
        fix=say("Write a row like `ones, 3` for each box."),
    )
