"""Text as a grid: parted by a mark, lined up with spaces, or jotted as notes."""

from __future__ import annotations

import csv
import re

from rollwise.base.errors import InputError
from rollwise.reading.notation import typed_entries
from rollwise.reading.sheets.grids import Grid, check_size, count_boxes, grid_of
from rollwise.reading.sheets.labels import POINTS, dice_pattern, read_label, without_dice
from rollwise.rules.rules import Rules

Rows = list[list[str]]

_GAP = re.compile(r"\s{2,}|\t")
# `Name: Ann    Date: Friday` has gaps, but no columns.
_IN_COLUMNS = re.compile(r"(?!.*: [^\s\d]).*?(\s\s|\t)")
_RULED = re.compile(r"(?=.*(--|==|──|══|:-))[\s|:+=─-╿-]*")


def text_grid(rules: Rules, text: str) -> Grid:
    """The reading that finds the most boxes."""
    text = re.sub(r'\A"?sep=.*', "", re.sub("[│┃║]", "|", text)).rstrip(",;\t \n")
    # Dice in brackets stay in one cell, whatever parts them.
    bracketed = rf"(?=[(\[]){dice_pattern(rules)}(?<=[)\]])"
    text = re.sub(bracketed, lambda dice: re.sub("[, ]", "", dice[0]), text)
    lines = ["" if _RULED.fullmatch(line[:2000]) else line for line in text.split("\n")]
    check_size(len(lines), 0)
    marks = sorted("\t;|,", key=text.count, reverse=True)
    table = max((_parted(lines, mark) for mark in marks), key=lambda rows: count_boxes(rules, rows))
    notes = [_note(rules, line) for line in lines]
    in_notes = count_boxes(rules, (row[:1] for rows in notes for row in rows))
    clear = count_boxes(rules, (row[:1] for rows in notes for row in rows if _is_all_points(row)))
    if count_boxes(rules, table) >= max(clear, 1) and not _is_notes(table, lines):
        return grid_of(table)

    scored = [row for rows in notes for row in rows if row[1:] and read_label(rules, row[0]).box]
    sizes = {len(row) if _is_all_points(row) else 0 for row in scored}
    is_complete = len(sizes) == 1 and min(sizes) > 2
    aligned, spaced = _aligned(rules, lines), [_words(rules, line) for line in lines]
    is_wide = any(sum(map(bool, row[1:])) > 1 for row in aligned)
    if is_wide and count_boxes(rules, aligned) >= in_notes + is_complete:
        return grid_of(aligned, "line {row}")
    numbered = [row for row in spaced if any(map(POINTS.fullmatch, row))]
    is_even = len(set(map(len, numbered))) == 1 and len(numbered[0]) > 2
    if is_even and (not in_notes or count_boxes(rules, numbered) > in_notes):
        return grid_of(spaced, "line {row}")
    return _notes_grid(rules, lines, notes)


def _parted(lines: list[str], mark: str) -> Rows:
    try:
        ended = [line + "\n" for line in lines]
        return list(csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        return [[cell.strip().strip('"') for cell in line.split(mark)] for line in lines]


def _is_notes(table: Rows, lines: list[str]) -> bool:
    """Notes may hold marks too: `ones=1, twos=2`, or tabs that only line the points up."""
    rows = [[text.strip() for text in row[1:] if text.strip()] for row in table]
    if all(re.match(r"\w+ ?=", text) for row in rows for text in row):
        return True
    only_points = all(len(row) < 2 and all(map(POINTS.fullmatch, row)) for row in rows)
    is_padded = any(line.endswith("\t") for line in lines)
    return only_points and not is_padded and any("\t\t" in line for line in lines)


def _aligned(rules: Rules, lines: list[str]) -> Rows:
    """The lines cut at the gutters that run through all of them. A title is left whole."""
    lines = [line[:2000].expandtabs().rstrip() for line in lines]
    gapped = [line for line in lines if _IN_COLUMNS.match(line)]
    scored = [line for line in gapped if count_boxes(rules, [_GAP.split(line)])]
    inked = {n for line in gapped for n, letter in enumerate(line) if letter != " "}
    starts = [n for n in sorted(inked) if n - 1 not in inked]
    has_points = [
        any(POINTS.fullmatch(line[start:end].strip()) for line in scored)
        for start, end in zip(starts, [*starts[1:], None], strict=False)
    ]
    # One space parts the words of a name, but also the points of two players.
    cuts = [
        start
        for n, start in enumerate(starts)
        if n and (start - 2 not in inked or (has_points[n - 1] and has_points[n]))
    ]
    spans = list(zip([0, *cuts], [*cuts, None], strict=True))
    return [
        [line[a:b].strip() for a, b in spans] if _IN_COLUMNS.match(line) else [line]
        for line in lines
    ]


def _words(rules: Rules, line: str) -> list[str]:
    """The words of a line, with those of a box's name kept together."""
    words, cells = [word.strip(":") for word in line.split()[:200]], []
    while words:
        sizes = [n for n in (4, 3, 2) if read_label(rules, " ".join(words[:n])).box]
        size = next((n for n in sizes if not POINTS.fullmatch(words[:n][-1])), 1)
        cells.append(" ".join(words[:size]))
        del words[:size]
    return cells


def _note(rules: Rules, line: str) -> Rows:
    """A line of notes as rows, each a label and its values."""
    line = re.sub(r"^[-*•] (\[ \] )?|(^| )(#|//).*", "", " ".join(line.split())[:5000])
    line = re.sub(rf" {dice_pattern(rules)} ?(=>?|->|→)", " =", line).replace(": =", ":")
    if re.match(r"(?i)open ?[=:]", line) or re.search(r"[\dxX-] ?[,;] ?[^\W\d]|=.*=", line):
        try:
            return [[entry.name, str(entry.value)] for entry in typed_entries(line)]
        except InputError:
            pass
    signed = re.fullmatch(r"([^=:]*)[=:](.*)", line)
    words = re.sub(r"\.{2,}|…", " ", signed[2] if signed else line).rstrip(",;").split()
    words = [word for word in words if word.lower() not in ("p", "pt", "pts", "point", "points")]
    if signed:
        return [[signed[1].strip(), *without_dice(rules, " ".join(words)).split()]]
    size = len(words)
    while size > 1 and POINTS.fullmatch(words[size - 1]):
        size -= 1
    starts = [n for n in range(1, 7) if read_label(rules, " ".join(words[: min(n, size)])).box]
    if starts and not read_label(rules, " ".join(words[:size])).kind:
        size = starts[-1]
    label = " ".join(words[:size])
    # A tick, a cross or a bracketed number may mean that the box is filled.
    is_marked = re.search(r"[^\w\s.#*'-](?!\w)|^[^\w#*']", label) and read_label(rules, label).box
    values = " ".join(words[size:]) or (label if is_marked else "")
    return [[label, *without_dice(rules, values).split()]]


def _is_all_points(row: list[str]) -> bool:
    return all(map(POINTS.fullmatch, row[1:]))


def _undashed(row: list[str]) -> list[str]:
    """In `Threes - 9` the dash only parts the box from its points."""
    return [row[0], *row[2:]] if row[2:] and row[1] in "-–—" else row


def _notes_grid(rules: Rules, lines: list[str], notes: list[Rows]) -> Grid:
    """Spaces cannot show a blank, so several players' points must be given for all or none."""
    rows = [(number, row) for number, some in enumerate(notes, 1) for row in some]
    scored = [(n, row) for n, row in rows if read_label(rules, row[0]).box and row[1:]]
    above = [line.rstrip() for line in lines[: scored[0][0] - 1]] if scored else []
    several = [row for _, row in scored if _is_all_points(row) and _undashed(row)[2:]]
    width = max(
        [
            2,
            *map(len, several),
            *(len(_GAP.split(line)) for line in above if _IN_COLUMNS.match(line)),
        ]
    )
    check_size(len(rows), width)
    grid = []
    for number, row in rows:
        if width == 2:
            row = [row[0], " ".join(_undashed(row)[1:])]
        elif not _is_all_points(row) or (number <= len(above) and not row[1:]):
            gapped, words = _GAP.split(lines[number - 1].rstrip()), " ".join(row).split()
            spaced = [" ".join(words[: 1 - width]), *words[1 - width :]]
            row = gapped if len(gapped) == width else spaced if words[width - 2 :] else row
        elif 1 < len(row) < width:
            raise InputError(
                f"line {number} does not show whose points those are: "
                "put them under the player's name, or part the players with commas."
            )
        grid += grid_of([row], f"line {number}")
    width = max(map(len, grid), default=0)
    return [row + [row[0]._replace(text="")] * (width - len(row)) for row in grid]
