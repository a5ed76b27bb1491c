"""Text as a grid: parted by a mark such as the comma, or else by spaces."""

from __future__ import annotations

import csv
import re

from rollwise.reading.sheets.cells import Grid, check_size, check_words, grid_of
from rollwise.reading.sheets.labels import read_label
from rollwise.reading.sheets.marks import dice_pattern
from rollwise.reading.sheets.notes import is_note, spaced_grid
from rollwise.rules.rules import Rules

_RULER = re.compile(r"(?=.*(--|==|──|══|:-|-\|-|- \| -))[\s|!:+=─-╿-]*|\s*([*_~] ?){3,}\s*|```\w*")
#: So many lines, and characters of each, tell how a text is parted.
_SAMPLE = 60, 300


def text_grid(rules: Rules, text: str) -> Grid:
    text = re.sub(r'\A"?sep=.{0,9}$', "", text, flags=re.MULTILINE).rstrip(",; \n")
    check_size(text.rstrip(",;\t \n").count("\n"), 0)
    check_words(re.split("[,;|\t\n]", text))
    # Dice in brackets stay in one cell, whatever parts them.
    bracketed = rf"(?=[(\[]){dice_pattern(rules)}(?<=[)\]])"
    text = re.sub(bracketed, lambda dice: re.sub("[, ]", "", dice[0]), text)
    lines = _tabs_lined_up(_without_borders(text.split("\n")))
    sample = [line[: _SAMPLE[1]] for line in lines if line.strip()][: _SAMPLE[0]]
    marks = [mark for mark in "\t;|," if any(mark in line for line in sample)]
    merit = {mark: (_boxes_parted(rules, sample, mark), text.count(mark)) for mark in marks}
    best = max(marks, key=merit.__getitem__, default=None)
    if best and merit[best][0] > 0:
        return grid_of(rules, _parted(lines, best))
    return spaced_grid(rules, [line.expandtabs().replace("|", " ") for line in lines])


def _without_borders(lines: list[str]) -> list[str]:
    """The lines without rulers or a left border, and with any other drawn border as a bar."""
    lines = ["" if _RULER.fullmatch(line[:2000]) else line for line in lines]
    lines = [re.sub("[│┃║¦]", "|", line) for line in lines]
    lines = [line.replace("!", "|") if re.fullmatch(r"!.*! *", line) else line for line in lines]
    if all(line.lstrip().startswith("|") for line in lines if "|" in line):
        return [re.sub(r"^ *\|", "", line) for line in lines]
    return lines


def _tabs_lined_up(lines: list[str]) -> list[str]:
    """The lines with spaces for tabs, if those only line the points up and part no cells."""
    rows = [line.split("\t") for line in lines if "\t" in line]
    if len({len(row) for row in rows}) < 2:
        return lines
    has_one_value = all(sum(map(bool, row[1:])) < 2 and row[0] for row in rows)
    if has_one_value and all(row[-1] or not any(row[1:]) for row in rows):
        return [re.sub("\t+", "  ", line) for line in lines]
    for size in (8, 4):
        # After a short name, tabs then fill the room that the longest one takes.
        stops = [len(row[0]) // size for row in rows]
        fillers = [row[1 : 1 + max(stops) - stop] for row, stop in zip(rows, stops, strict=True)]
        if any(fillers) and not any(map(any, fillers)):
            return [line.expandtabs(size) for line in lines]
    return lines


def _boxes_parted(rules: Rules, lines: list[str], mark: str) -> int:
    """How many more cells name a box than hold a whole note, such as `ones=3`."""
    rows = _parted(lines, mark)
    names = [text.strip() for row in rows if len(row) > 1 for text in row]
    boxes = sum(read_label(rules, name).kind in ("box", "open") for name in names)
    return boxes - sum(is_note(rules, text) for row in rows for text in row[:4])


def _parted(lines: list[str], mark: str) -> list[list[str]]:
    try:
        ended = [line + "\n" for line in lines]
        return list(csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        return [[cell.strip().strip('"') for cell in line.split(mark)] for line in lines]
