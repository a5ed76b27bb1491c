"""What each column beside the box names holds: points, players, games, or nothing that counts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rollwise.cards.card import box_points
from rollwise.errors import InputError
from rollwise.rules.rules import Rules
from rollwise.sheets.grids import Cell
from rollwise.sheets.labels import DATE, Label, dice_pattern, is_points, read_label
from rollwise.text import quoted

YES = ("yes", "true", "y", "ja", "oui", "used", "filled")
NO = ("no", "false", "n", "nein", "nej", "non", "open", "unused")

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
    found = defaultdict(list)
    for column in columns:
        found[_role(rules, column, is_turned)].append(column)
    headed, named = found["points"], [column for column in found["player"] if column.heading]
    owners = sorted(found["owner"], key=lambda column: is_points(column.texts[0]))[:1]
    points = headed + found["player"]
    # A heading alone never rules a player out: Won, Day and Dice may all be people.
    asides = found["aside"] + found["game"] + found["date"] + found["counter"]
    if named and not (owners or headed):
        points += [column for column in asides if _share_that_fits(rules, column) > 0.5]
    fitting = [c for c in found["remark"] + asides + found["owner"] if _share_that_fits(rules, c)]
    points = points or fitting[:1] or found["dice"] or found["words"] or found["owner"]
    owners = [column for column in owners if column not in points]

    for column in found["words"] if points and not owners else ():
        if column in points or (column.is_before and named[1:]):
            continue
        if column.has_blanks and named and column.heading and not column.is_before:
            points.append(column)
        elif not (is_whole and (column.has_blanks or points[0].has_blanks)):
            owners.append(column)
    if len(points) == 1 and not owners:
        owners = [column for column in asides if column not in points and _has_names(column)]
    if owners[1:]:
        raise _unclear(owners[1], "the players' names", "Player")
    if owners and points[1:]:
        likely = headed or [column for column in points if _share_that_fits(rules, column) == 1]
        if len(likely) != 1:
            raise _unclear((likely or points)[-1], "the points", "Points")
        points = likely
    for column in found["counter"] if len(points) == 1 and not owners else ():
        if len(set(column.texts)) < len(column.texts) and column not in points:
            raise _unclear(column, "the turns of several players", "Player")
    # A game may go on past midnight, so dates part games only where a box is filled twice.
    turns = {(x.box, cell.text) for x, cell in (owners or points or columns)[0].marks}
    has_repeats = len(turns if owners else {box for box, _ in turns}) < len(columns[0].marks)
    games = [c for c in found["game"] or found["date"] * has_repeats if c not in points + owners]
    numbers = (sorted(c.number for c in some) for some in (points, owners, games, found["used"]))
    return Roles(next(numbers) or [len(columns) - 1], *numbers)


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
