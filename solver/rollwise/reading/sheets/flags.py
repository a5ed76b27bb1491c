"""Flags beside the points, which say whether a 0 or a blank is an open box or a scratched one."""

from __future__ import annotations

from dataclasses import replace

from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise.reading.sheets.cells import Cell, blank_at, refusal
from rollwise.reading.sheets.labels import word_kind
from rollwise.reading.sheets.marks import DASHES, Mark
from rollwise.reading.sheets.rows import Row
from rollwise.reading.sheets.stacks import Stack, having, unclear
from rollwise.rules.names import plain


def flagged(row: Row, points: Stack, stacks: list[Stack]) -> Cell:
    """The row's cell of points, as the flags beside it would have it read."""
    cell = row.cells[points.number]
    if not row.label.box:
        return cell
    flags = {
        row.cells[stack.number]: _state(row.cells[stack.number], stack)
        for stack in stacks
        if stack.role != "points" and _speaks_of(stack, points, stacks)
    }
    if row.label.is_ticked is not None:
        flags[row.head] = "used" if row.label.is_ticked else "open"
    is_blank = cell.mark.kind == "blank"
    is_nothing = is_blank or cell.mark.points in ("0", "0.0", "x", *DASHES)
    is_struck = "struck" in flags.values()
    for flag, state in flags.items():
        lacks_points = state == "used" and is_blank and not is_struck
        if lacks_points or (state in ("open", "struck") and not is_nothing):
            cause = say("{flag} does not agree with the points beside it.", flag=quoted(flag.text))
            raise refusal(flag, cause, "flag-differs", say("Correct one of them."))
    if is_struck:
        return replace(cell, text="x", mark=Mark("points", "x")) if is_blank else cell
    return blank_at(cell) if "open" in flags.values() else cell


def check_state_headings(rows: list[Row], points: list[Stack]) -> None:
    """Refuse points under a line such as "Still open", and a blank under "Scratched"."""
    heading, state = None, ""
    for row in rows:
        if not row.label.box and row.filled:
            heading, *more = row.filled
            state = "" if more else word_kind("marks", plain(heading.text))
        elif row.label.box and heading:
            marks = [row.cells[stack.number].mark for stack in points]
            is_blank = all(mark.kind == "blank" for mark in marks)
            if (state == "open" and not is_blank) or (state == "scratch" and is_blank):
                cause = say(
                    "{heading} does not agree with {box} under it.",
                    heading=quoted(heading.text),
                    box=quoted(row.head.text),
                )
                fix = say("Write x beside a scratched box, and nothing beside an open one.")
                raise refusal(row.head, cause, "flag-differs", fix)


def check_zeros(stacks: list[Stack]) -> None:
    """Refuse a stack that is set aside, if it treats a 0 unlike all the boxes that scored."""
    points, *others = having(stacks, "points")
    if others or having(stacks, "used"):
        return
    scored = [cell.mark.points not in ("", "0", "x", *DASHES) for _, cell in points.marks]
    zeros = [cell.mark.points == "0" for _, cell in points.marks]
    for stack in having(stacks, "aside", "counter", "remark", "words", "date"):
        cells = [cell for _, cell in stack.marks]
        has_two_values = len({cell.text for cell in cells}) == 2
        signs = [cell.text if has_two_values else bool(cell.text) for cell in cells]
        usual = {sign for sign, is_scored in zip(signs, scored, strict=True) if is_scored}
        if len(usual) != 1 or not all(usual):
            continue
        for cell, sign, is_zero in zip(cells, signs, zeros, strict=True):
            if is_zero and sign not in usual and not _state(cell, stack):
                raise unclear(stack, say("which boxes are filled"), "Used")


def _speaks_of(stack: Stack, points: Stack, stacks: list[Stack]) -> bool:
    """Whether a stack stands under the same game and player as these points, or under none."""
    its, own = stack.heading, points.heading
    players = [other.heading.name for other in having(stacks, "points")]
    is_shared = len(players) == 1 or stack.role in ("used", "struck")
    is_same_game = (its.game, its.date, its.column) == (own.game, own.date, own.column)
    is_same_player = its.name == own.name or (is_shared and its.name not in players)
    return is_same_game and is_same_player


def _state(cell: Cell, stack: Stack) -> str:
    """What a cell beside the points says of its box: "used", "open", "struck" or nothing."""
    word = plain(cell.text)
    is_set = cell.mark.kind not in ("blank", "no") and cell.text != "0"
    if word_kind("marks", word) == "scratch" or (stack.role == "struck" and is_set):
        return "struck"
    if word in ("open", "unused", "available", "offen"):
        return "open"
    if plain(stack.heading.title) in ("open", "isopen", "available") and cell.mark.kind == "yes":
        return "open"
    # A blank says no only among ticks. Among noes, it says nothing.
    is_unsaid = not cell.text and any(other.mark.kind == "no" for other in stack.filled)
    if stack.role == "used" and not is_unsaid:
        return "used" if is_set else "open"
    return ""
