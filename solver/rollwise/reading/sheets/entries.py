"""From what is written on a sheet for one player to a checked card."""

from __future__ import annotations

import re

from rollwise.base.errors import InputError, RollwiseWarning, at
from rollwise.base.sentences import Argument, all_of, one_of, say
from rollwise.base.text import quoted
from rollwise.cards.card import Card, box_points, upper_bonus
from rollwise.cards.entries import Entry, read_points
from rollwise.reading.sheets.cells import Cell, refusal
from rollwise.reading.sheets.labels import Label
from rollwise.reading.sheets.rows import without_box
from rollwise.rules.files import built_in_rules
from rollwise.rules.names import plain
from rollwise.rules.rules import Rules, alike_box, column_boxes

Marks = list[tuple[Label, Cell]]

_TICKS = re.compile(r"[xX×✓✔☑✅√|/I]")


def is_short_form(marks: Marks) -> bool:
    return any(label.kind == "open" and cell.text for label, cell in marks)


def entries_of(rules: Rules, marks: Marks) -> list[Entry]:
    _check_game(rules, marks)
    entries: list[Entry] = []
    extras: list[tuple[object, Cell]] = []
    for label, cell in marks:
        if label.kind == "extra":
            extras.append((_extra_bonus(rules, cell), cell))
        elif label.kind == "box":
            points, folded = _unfolded(rules, label.box, cell)
            name = f"{label.column}.{label.box}" if label.column else label.name
            entries.append(Entry(name, points, cell.place))
            extras.append((folded, cell))
        elif label.kind in ("saved", "bonus-rolls"):
            entries.append(Entry(label.kind, _value(cell), cell.place))
        elif label.kind == "open" and cell.text:
            entries.append(Entry("open", cell.text, cell.place))
        elif label.kind in ("sum", "points") and is_short_form(marks):
            entries.append(Entry(label.name, _value(cell), cell.place))
    extras = [(points, cell) for points, cell in extras if points]
    if len(extras) > 1:
        cause = say("The extra bonus is here and in {place}.", place=extras[1][1].place)
        raise refusal(extras[0][1], cause, "given-twice", say("Keep one."))
    return entries + [Entry("extra-bonus", points, cell.place) for points, cell in extras]


def _value(cell: Cell) -> str:
    """The cell as a typed card would give it. What cannot be read stays as it is, to be refused."""
    return cell.mark.points if cell.mark.kind in ("points", "blank") else cell.text


def _extra_bonus(rules: Rules, cell: Cell) -> int | None:
    ticks = re.sub(r"[\s,\ufe0f]", "", cell.text)
    if ticks and not _TICKS.sub("", ticks):
        return len(ticks) * rules.extra_bonus
    return _added_up(cell)


def _added_up(cell: Cell) -> int:
    with at(cell.place):
        parts = re.split(r"(?<![eE])\+", _value(cell))
        return sum(read_points(part, say("The score")) or 0 for part in parts)


def _unfolded(rules: Rules, box: str, cell: Cell) -> tuple[object, int]:
    """A cell's points, and the extra bonuses that were added into it: 150, or 50+100."""
    alike = alike_box(rules)
    is_dashed = bool(re.match(r"\W ", _value(cell)))
    if not rules.extra_bonus or alike is None or column_boxes(rules)[alike].id != box:
        return _value(cell), 0
    if re.search(r"(?i)two|three|double|second|times|more|another|✓✓", cell.mark.remark):
        return cell.text, 0
    points = _added_up(cell) if not is_dashed else 0
    possible = box_points(rules, alike)
    fits = [own for own in possible if 0 < own < points and (points - own) % rules.extra_bonus == 0]
    if len(fits) == 1 and points not in possible:
        return fits[0], points - fits[0]
    return _value(cell), 0


def _check_game(rules: Rules, marks: Marks) -> None:
    """Refuse a sheet that was made for another game, and say which."""
    boxes = {label.box for label, _ in marks if label.box}
    kinds = {label.kind for label, _ in marks}

    def ids(game: Rules) -> set[str]:
        return {box.id for box in column_boxes(game)}

    def has_bonuses(game: Rules) -> bool:
        has_upper = bool(game.bonus.tiers) or "bonus" not in kinds
        return has_upper and (bool(game.extra_bonus) or "extra" not in kinds)

    games = [game for game in built_in_rules() if bool(game.columns) == bool(rules.columns)]
    fitting = [game for game in games if boxes <= ids(game) and has_bonuses(game)]
    exact = [game for game in fitting if boxes == ids(game)]
    # A sheet with blanks lists all of its game's boxes, where notes list only the filled ones.
    lists_all = any(label.box and cell.mark.kind == "blank" for label, cell in marks)
    if foreign := sorted(boxes - ids(rules)):
        cause = say("{game} has no box {name}.", game=rules.name, name=one_of(foreign))
    elif "bonus" in kinds and not rules.bonus.tiers:
        cause = say("{game} has no upper bonus.", game=rules.name)
    elif not has_bonuses(rules):
        cause = say("{game} has no extra bonus.", game=rules.name)
    elif lists_all and exact and (lacking := sorted(ids(rules) - boxes)):
        cause = say(
            "{game} has {boxes}, which the sheet lacks.", game=rules.name, boxes=all_of(lacking)
        )
    else:
        return
    fix = say(
        "The sheet fits {games}: name it with {argument}.",
        games=one_of(game.id for game in exact or fitting),
        argument=Argument("game"),
    )
    fix = fix if fitting else say("The sheet fits no built-in game.")
    raise InputError(cause, code="sheet-of-another-game", fix=fix)


def doubts_about(card: Card, marks: Marks) -> list[RollwiseWarning]:
    """Warnings for the sums that differ, and for the lines that may have begun another card."""
    doubts: list[RollwiseWarning] = []
    boxes_seen = 0
    if is_short_form(marks):
        return doubts
    for label, cell in marks:
        boxes_seen += label.kind == "box"
        warning = _wrong_sum(card, label, cell)
        # A "sum" with no name, or several before any box, may be boxes under names not known here.
        if warning and (not label.name or (doubts and not boxes_seen)):
            raise without_box(cell)
        if label.kind == "doubt":
            cause = say("{text} is read as a remark.", text=quoted(cell.text))
            fix = say("If it begins another card, give the first one a heading too.")
            warning = RollwiseWarning(cause, code="read-as-remark", fix=fix)
        if warning:
            warning.place = (cell.place,)
            doubts.append(warning)
    return doubts


def _wrong_sum(card: Card, label: Label, cell: Cell) -> RollwiseWarning | None:
    """Sums are worked out again, never read. One that differs hints at a slip in a box."""
    if label.kind not in ("sum", "points", "bonus") or card.game.columns:
        return None
    try:
        written = read_points(_value(cell), label.name)
    except InputError:
        return None
    upper, total, bonus = card.upper or 0, card.total or 0, upper_bonus(card)
    lower = total - upper - bonus
    sums = [total, upper, upper + bonus, lower, lower - card.extra_bonus]
    if label.kind == "bonus":
        sums = [bonus]
    elif re.search("grand|endsumme|final", plain(label.name)):
        sums = [total]
    if written is None or written in sums:
        return None
    values = {"name": quoted(label.name), "written": written, "total": sums[0]}
    if len(sums) == 1:
        cause = say("{name} is {written}, but the boxes make {total}.", **values)
    else:
        cause = say(
            "{name} is {written}, but the boxes make {total} in all "
            "and {upper} in the upper boxes.",
            upper=upper,
            **values,
        )
    return RollwiseWarning(cause, code="sum-differs", fix=say("Going by the boxes."))
