"""Text that only spaces part, as a grid: a table that is lined up, or notes of one box each."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rollwise.base.errors import InputError, on_line
from rollwise.base.sentences import say
from rollwise.reading.sheets.cells import Grid, check_words, grid_of
from rollwise.reading.sheets.labels import read_label
from rollwise.reading.sheets.lines import Line, Span, phrases, read_line, words
from rollwise.reading.sheets.marks import has_stray_number, read_mark
from rollwise.rules.rules import Rules

_FACE_AND_POINTS = re.compile(r" {0,3}[1-6⚀-⚅]( +(\d+|[xX-]))+$")

#: Rows of texts, each with the number of its line.
Rows = list[tuple[int, list[str]]]


def is_note(rules: Rules, text: str) -> bool:
    """Whether the text gives a box together with its points."""
    if not re.search(r"\w.*[\s:=].", text):
        return False
    notes = read_line(rules, 0, text).notes
    return any(read_mark(rules, note.value.text).is_meant for note in notes) or (
        bool(notes) and text.lstrip().lower().startswith("open")
    )


def spaced_grid(rules: Rules, texts: list[str]) -> Grid:
    # Here any mark parts words, and a line that comes again is read again.
    check_words(f"{n} " + re.sub(r"[^\w\s]+", " - ", text) for n, text in enumerate(texts))
    lines = [read_line(rules, number, text) for number, text in enumerate(texts, 1)]
    rows = _table(rules, lines) or _notes(rules, lines)
    places = [say("line {line}", line=number) for number, _ in rows]
    return grid_of(rules, [row for _, row in rows], lambda row, _: places[row])


def _table(rules: Rules, lines: list[Line]) -> Rows | None:
    """The lines as a table, or None if they are notes."""
    cells = {line.number: _cells(rules, line) for line in lines}
    counts = {n: sum(_is_points(rules, cell) for cell in row) for n, row in cells.items()}
    scored = [line for line in lines if counts[line.number] and line.notes]
    unnamed = [line for line in lines if counts[line.number] and not line.notes]
    across = [line for line in lines if len(line.notes) > 1 and not counts[line.number]]
    if across and len(unnamed) > len(scored):
        header: Line | None = across[0]
        body = [line for line in lines[across[0].number :] if counts[line.number]]
        is_needed = True
    else:
        named = [line for line in lines if line in scored or _FACE_AND_POINTS.match(line.text)]
        body = [line for line in named if not (line.notes and _is_header(rules, line))]
        above = lines[: body[0].number - 1] if body else []
        header = next((line for line in reversed(above) if _is_header(rules, line)), None)
        has_several = any(_has_several(rules, note.value) for line in body for note in line.notes)
        has_several = has_several or any(counts[x.number] > 2 for x in body if not x.notes)
        is_needed = has_several or bool(header and _heads_players(rules, header, body))
    if not body or not (header or is_needed):
        return None
    rows = _by_position(lines, cells, header, body)
    if rows or not is_needed:
        return rows
    if rows := _by_order(rules, lines, cells, header, body):
        return rows
    widths = [len(cells[line.number]) for line in body]
    odd_one = min(body, key=lambda line: widths.count(len(cells[line.number])))
    with on_line(odd_one.number):
        raise InputError(
            say("The line does not show whose points those are."),
            code="unclear-player",
            fix=say(
                "Write one number for a box. With several players, put the points under their "
                "names, or part them with commas."
            ),
        )


def _is_points(rules: Rules, span: Span) -> bool:
    return read_mark(rules, span.text).kind == "points"


def _has_several(rules: Rules, value: Span) -> bool:
    """Whether more than one cell follows a box's name."""
    parts = _values(rules, value)
    is_one = read_mark(rules, " ".join(value.text.split())).kind in ("points", "blank")
    return not is_one and len(parts) > 1 and any(_is_points(rules, part) for part in parts)


def _cells(rules: Rules, line: Line) -> list[Span]:
    cells = _values(rules, line.lead)
    for note in line.notes:
        cells += [note.name, *_values(rules, note.value)]
    return cells


def _values(rules: Rules, span: Span) -> list[Span]:
    """Gaps part cells. So does one space, between points and whatever is not their remark."""
    cells: list[Span] = []
    for phrase in phrases(span):
        mark, label = read_mark(rules, phrase.text), read_label(rules, phrase.text)
        parts = words(phrase)
        marks = [read_mark(rules, part.text).kind in ("points", "blank") for part in parts]
        is_whole = mark.kind != "words" and not (len(parts) > 1 and all(marks))
        is_named = label.kind in ("game", "counter") or phrase.text.lower().startswith("player")
        if is_whole or is_named or marks.count(False) > 1 or not any(marks):
            cells.append(phrase)
        else:
            cells += parts
    return cells


def _is_header(rules: Rules, line: Line) -> bool:
    """Whether the line may head columns: it has gaps or an indent, and is no `Name: Ann`."""
    parts = line.phrases
    if not parts or any(re.search(r": \S", part.text) for part in parts):
        return False
    if line.notes and not line.lead.text:
        has_points = any(_is_points(rules, cell) for cell in _cells(rules, line))
        # A game's name may head the boxes. But in lists side by side, it is an open box in each.
        is_in_each = len(line.notes) == len(parts) > 1
        is_game_name = read_label(rules, line.notes[0].name.text).is_game_name
        return is_game_name and not has_points and not is_in_each
    has_points = bool(line.notes) and any(_is_points(rules, c) for c in _cells(rules, line))
    return not has_points and (len(parts) > 1 or parts[0].start > 3)


def _heads_players(rules: Rules, header: Line, body: list[Line]) -> bool:
    """Whether the header has several names, and they stand over points rather than over lists."""
    labels = [read_label(rules, part.text) for part in header.phrases]
    kinds = [label.kind for label in labels if not label.is_game_name]
    dates = sum(read_mark(rules, part.text).kind == "date" for part in header.phrases)
    names = sum(kind in ("", "game", "box", "bonus") for kind in kinds)
    return max(names - dates, dates) > 1 and not _lanes(header, body)


def _lanes(header: Line, lines: Sequence[Line]) -> list[Span]:
    """The header's phrases, if lists of boxes stand side by side under them."""
    starts = [note.name.start for line in lines for note in line.notes]
    lanes = header.phrases
    has_lists = any(abs(start - lanes[-1].start) < 6 for start in starts) and lanes[-1].start > 8
    return lanes if len(lanes) > 1 and has_lists else []


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _merged(spans: list[Span]) -> list[Span]:
    """The stretches of a line that the spans cover."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and _overlap(merged[-1], span):
            merged[-1] = Span("", merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _headings(line: Line, cells: list[Span], stretches: list[Span]) -> list[Span]:
    """A line's phrases, cut at single spaces where one stands over several stretches."""
    headings = []
    for phrase in line.phrases:
        if sum(_overlap(phrase, stretch) for stretch in stretches) < 2:
            headings.append(phrase)
        else:
            inside = [cell for cell in cells if _overlap(cell, phrase)]
            headings += inside if len(inside) > 1 else words(phrase)
    return headings


def _placed(cells: list[Span], stretches: list[Span]) -> list[str] | None:
    """Each cell in the stretch that it touches, if each has one to itself."""
    row = [""] * len(stretches)
    for cell in cells:
        touched = [n for n, stretch in enumerate(stretches) if _overlap(cell, stretch)]
        if len(touched) != 1 or row[touched[0]]:
            return None
        row[touched[0]] = cell.text
    return row


def _by_position(
    lines: list[Line], cells: dict[int, list[Span]], header: Line | None, body: list[Line]
) -> Rows | None:
    """The table, if every cell stands under a heading, or under a cell of the fullest line."""
    spans = [cell for line in body for cell in cells[line.number]]
    headings = _headings(header, cells[header.number], _merged(spans)) if header else []
    stretches = _merged(spans + headings)
    fullest = max(len(cells[line.number]) for line in body)
    # The boxes' own names need no heading.
    is_unheaded = bool(headings) and not _overlap(headings[0], stretches[0])
    if len(stretches) != (len(headings) + is_unheaded if header else fullest):
        return None
    rows = []
    for line in lines:
        own = cells[line.number]
        row = _placed(own if line in body else _headings(line, own, stretches), stretches)
        if line in body and not row:
            return None
        rows.append((line.number, row or _placed(own, stretches) or [line.text]))
    return rows


def _by_order(
    rules: Rules,
    lines: list[Line],
    cells: dict[int, list[Span]],
    header: Line | None,
    body: list[Line],
) -> Rows | None:
    """The table, if no line leaves a cell out: spaces cannot show a blank."""
    width = len(cells[body[0].number])
    if any(len(cells[line.number]) != width for line in body):
        return None
    above = [line for line in lines[: body[0].number - 1] if line.text and not line.notes]
    header = header or next(reversed(above), None)
    rows = {line.number: [cell.text for cell in cells[line.number]] for line in lines}
    if header:
        parts = cells[header.number] if header.notes else header.phrases
        texts = [part.text for part in (parts if len(parts) > 1 else words(header.lead))]
        has_corner = bool(texts and read_label(rules, texts[0]).kind)
        if len(texts) == width - 1:
            rows[header.number] = ["", *texts]
        elif len(texts) == width and has_corner:
            rows[header.number] = texts
        elif len(parts) > 1:
            return None
    return list(rows.items())


def _notes(rules: Rules, lines: list[Line]) -> Rows:
    """A row for each note: its lead, its name and its value. Lists go one under another."""
    lanes: list[Span] = []
    listed: list[Rows] = [[]]
    numbered = [line for line in lines if line.lead.text.isdecimal()]
    is_numbered = any(note.value.text for line in numbered for note in line.notes)
    for line in lines:
        if _is_header(rules, line) and (found := _lanes(line, lines[line.number :])):
            lanes = found
            listed += [[(line.number, []), (line.number, ["", lane.text])] for lane in lanes]
            continue
        for start, row in _note_rows(rules, line, is_numbered):
            distances = [abs(start - lane.start) for lane in lanes] or [0]
            listed[distances.index(min(distances)) - len(distances)].append((line.number, row))
    rows = [row for some in listed for row in some]
    has_leads = any(row[0] for _, row in rows if row)
    return rows if has_leads else [(number, row[1:]) for number, row in rows]


def _note_rows(rules: Rules, line: Line, is_numbered: bool) -> list[tuple[int, list[str]]]:
    """The line's rows, each with where it starts. A sentence stays whole."""
    if line.notes and not _is_sentence(rules, line, is_numbered):
        return [(name.start, [line.lead.text, name.text, value.text]) for name, value in line.notes]
    parts = line.phrases
    if not parts:
        return [(0, [])]
    if not all(": " in part.text for part in parts[:-1]):
        parts = [Span(line.text.strip(), parts[0].start, len(line.text))]
    return [(part.start, ["", *_name_and_value(rules, part.text)]) for part in parts]


def _is_sentence(rules: Rules, line: Line, is_numbered: bool) -> bool:
    """Whether the line only mentions a box, as "Yahtzee night" and "3 fours" do."""
    name, value = line.notes[0]
    kinds = {read_mark(rules, note.value.text).kind for note in line.notes}
    if line.lead.text:
        is_row_number = is_numbered and line.lead.text.isdecimal()
        return not kinds & {"points", "slip"} and not is_row_number
    is_words = kinds <= {"words", "date"} or value.text.startswith("#")
    return read_label(rules, name.text).is_game_name and is_words and bool(value.text)


def _name_and_value(rules: Rules, text: str) -> list[str]:
    """A line that names no box, cut after a heading that is known, or before its points."""
    label = read_label(rules, text)
    if text.startswith(("#", "//")) or read_mark(rules, text).kind == "date":
        return [text]
    if (
        not re.search(r"[:=]", text)
        and re.search(r"\d", text)
        and not has_stray_number(rules, text)
    ):
        return [text]
    if label.kind in ("game", "counter") or re.fullmatch(r"(?i)\W*player \d\W*", text):
        return [text]
    for cut in re.finditer(r"\s*[:=][*_]*\s*|\s+", text[:200]):
        name, value = text[: cut.start()], text[cut.end() :]
        is_known = cut[0].strip() and read_label(rules, name).kind
        if value and (is_known or read_mark(rules, value).kind == "points"):
            return [name, value]
    return [text]
