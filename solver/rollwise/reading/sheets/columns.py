"""What each column beside the box names holds: points, players, games, or nothing that counts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.text import quoted
from rollwise.cards.card import box_points
from rollwise.reading.sheets.grids import Cell
from rollwise.reading.sheets.labels import DATE, Label, dice_pattern, is_points, read_label
from rollwise.rules.rules import Rules

YES = ("yes", "true", "y", "ja", "oui", "used", "filled")
NO = ("no", "false", "n", "nein", "nej", "non", "open", "unused")

_ASIDES = ("aside", "game", "date", "counter")
_HINT = re.compile(r"(?i)\b(count|add|sum|total|score|dice)\b.|\S+ \S+ \S+ \S")


class Column(NamedTuple):
    number: int
    heading: str
    #: The cells beside the boxes.
    marks: list[tuple[Label, Cell]]
    is_before: bool

    @property
    def texts(self) -> list[str]:
        return [cell.text for _, cell in self.marks if cell.text]

    @property
    def has_blanks(self) -> bool:
        return len(self.texts) < len(self.marks)


#: Columns by what `_role` takes them for.
Found = defaultdict[str, list[Column]]


class Roles(NamedTuple):
    """Numbers of columns. A turn log has one that says whose each row is."""

    points: Sequence[int]
    owner: Sequence[int] = ()
    game: Sequence[int] = ()
    used: Sequence[int] = ()


def roles_of(rules: Rules, columns: list[Column], is_whole: bool, is_turned: bool) -> Roles:
    """`is_whole` says that every box is there once, as on a printed card."""
    if any(label.kind == "open" for label, _ in columns[0].marks):
        return Roles([column.number for column in columns if column.texts] or [0])
    found: Found = defaultdict(list)
    for column in columns:
        found[_role(rules, column, is_turned)].append(column)
    points = _points_columns(rules, found)
    found = defaultdict(list, {role: [c for c in found[role] if c not in points] for role in found})
    owners = _owner_columns(found, points, is_whole)
    if owners[1:]:
        raise _unclear(owners[1], "the players' names", "Player")
    if owners and points[1:]:
        headed = [c for c in points if read_label(rules, c.heading).kind == "points"]
        likely = headed or [c for c in points if _share_that_fits(rules, c) == 1]
        if len(likely) != 1:
            raise _unclear((likely or points)[-1], "the points", "Points")
        points = likely
    for column in found["counter"] if len(points) == 1 and not owners else ():
        if len(set(column.texts)) < len(column.texts):
            raise _unclear(column, "the turns of several players", "Player")

    # A game may go on past midnight, so dates part games only where a box is filled twice.
    marks = (owners or columns)[0].marks
    turns = {(label.box, cell.text.casefold() if owners else "") for label, cell in marks}
    games = found["game"] or (found["date"] if len(turns) < len(marks) else [])
    numbers = [sorted(c.number for c in some) for some in (points, owners, games, found["used"])]
    return Roles(numbers[0] or [len(columns) - 1], *numbers[1:])


def _points_columns(rules: Rules, found: Found) -> list[Column]:
    points = found["points"] + found["player"]
    asides = [column for role in _ASIDES for column in found[role]]
    if any(column.heading for column in found["player"]) and not found["owner"]:
        # A heading alone never rules a player out: Won, Day and Dice may all be people.
        if not found["points"]:
            points += [column for column in asides if _share_that_fits(rules, column) > 0.5]
        # Nor do cells that cannot be read.
        points += [c for c in found["words"] if c.heading and c.has_blanks and not c.is_before]
    fitting = [c for c in found["remark"] + asides + found["owner"] if _share_that_fits(rules, c)]
    return points or fitting[:1] or found["dice"] or found["words"] or found["owner"]


def _owner_columns(found: Found, points: list[Column], is_whole: bool) -> list[Column]:
    """The columns that may say whose each turn is. Names are better than ids."""
    if found["owner"] or not points:
        return sorted(found["owner"], key=lambda column: is_points(column.texts[0]))[:1]
    is_form = is_whole and points[0].has_blanks
    has_players = sum(column.heading != "" for column in points) > 1
    words = [
        column
        for column in found["words"]
        if not (is_form or (is_whole and column.has_blanks) or (column.is_before and has_players))
    ]
    asides = [c for role in _ASIDES for c in found[role] if len(points) == 1 and _has_names(c)]
    return words or asides


def _unclear(column: Column, what: str, heading: str) -> InputError:
    cell = max((cell for _, cell in column.marks), key=lambda cell: bool(cell.text))
    return InputError(
        f"{cell.place}: the column with {quoted(cell.text)} could hold {what}. "
        f"Head the right column {heading}, or remove this one."
    )


def _role(rules: Rules, column: Column, is_turned: bool) -> str:
    """What a column seems to be, taken alone. Empty if it surely does not count."""
    texts, heading = column.texts, column.heading
    kind = read_label(rules, heading).kind
    if kind in ("box", "corner", "section") or (kind == "game" and heading[-1].isdigit()):
        kind = ""
    has_points = any(map(is_points, texts))
    kind = "" if kind == "points" and texts and not has_points else kind
    if not texts or (is_turned and not has_points):
        is_title = is_turned and column.is_before
        return kind or "player" if heading and kind in ("", "points") and not is_title else ""
    if kind == "used" or all(text.lower() in YES + NO for text in texts):
        if heading and not kind:
            raise _unclear(column, "which boxes are filled", "Used")
        return "used" if kind in ("used", "") else ""
    if kind in ("player", "points"):
        return "owner" if kind == "player" else kind
    if all(re.fullmatch(dice_pattern(rules) + r"\+?", text) for text in texts):
        return "dice"
    if _is_numbering(column, kind) or _is_maxima(rules, column):
        return ""
    if all(read_label(rules, text).kind in ("section", "sum") for text in texts):
        return ""
    if kind:
        return kind if kind in ("remark", "game", "date", "counter") else "aside"
    is_other_name = (read_label(rules, c.text).box == label.box for label, c in column.marks)
    hints = sum(bool(_HINT.search(text[:200])) for text in texts)
    phrases = len({text for text in texts if " " in text}) if len(texts) > 5 else 0
    is_hints = 2 * max(hints, phrases) > len(texts) and not column.is_before
    if all(map(DATE.fullmatch, texts)) or all(is_other_name) or is_hints:
        return "remark"
    return "player" if has_points else "words"


def _has_names(column: Column) -> bool:
    """Whether it could say whose each turn is, under a heading such as Team or Id."""
    names = set(column.texts)
    is_wordy = all(re.fullmatch(r"[^\W\d]+( \w+)?", name) for name in names)
    is_placed = column.is_before or len(names) < len(column.texts)
    return is_wordy and is_placed and len(names) > 1 and not column.has_blanks


def _is_numbering(column: Column, kind: str) -> bool:
    numbers = [int(text) for text in column.texts if re.fullmatch("[0-9]{1,4}", text)]
    is_headless = column.is_before and column.heading in ("", "#")
    if len(numbers) < len(column.marks) or not (kind == "counter" or is_headless):
        return False
    # Sums and bonuses between the boxes may be numbered too.
    is_close = numbers[0] <= 1 and numbers[-1] <= len(numbers) + 4 * (len(numbers) > 6)
    return is_close and numbers == sorted(set(numbers))


def _held(rules: Rules, column: Column) -> list[tuple[str, list[str]]]:
    """Each filled cell, beside what its box can hold."""
    holds = {box.id: list(map(str, box_points(rules, n))) for n, box in enumerate(rules.boxes)}
    filled = [(label.box, cell.text) for label, cell in column.marks if cell.text]
    return [(re.sub(r"\.0$", "", text), holds[box]) for box, text in filled if box in holds]


def _share_that_fits(rules: Rules, column: Column) -> float:
    fits = [text in holds or text in "xX-" for text, holds in _held(rules, column)]
    return sum(fits) / max(len(fits), 1)


def _is_maxima(rules: Rules, column: Column) -> bool:
    """Anyone may have 25 for a full house, but not the most in every box, whatever their name."""
    if not column.heading.lower().startswith("max"):
        return False
    held = _held(rules, column)
    is_telling = sum(len(holds) > 2 for _, holds in held) > 1
    return is_telling and all(text == holds[-1] for text, holds in held)
