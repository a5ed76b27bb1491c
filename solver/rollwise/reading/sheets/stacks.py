"""What each stack of cells beside the boxes holds: points, players, games, flags, or nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rollwise.base.errors import InputError
from rollwise.base.sentences import Sentence, say
from rollwise.base.text import quoted
from rollwise.cards.card import box_points
from rollwise.reading.sheets.cells import Cell, Fate, refusal
from rollwise.reading.sheets.headings import Heading
from rollwise.reading.sheets.labels import Label, column_named, read_label
from rollwise.reading.sheets.marks import unexplained
from rollwise.rules.rules import Rules, column_boxes

#: Roles that a heading gives, though a player could be called by it too.
_ASIDES = ("aside", "game", "date", "counter")
_HINT = re.compile(r"(?i)\b(count|add|sum|total|score|dice)\b.|\S+ \S+ \S+ \S")

#: Why the cells of each role that is not used are set aside.
REASONS = {
    "dice": Fate.DICE,
    "numbering": Fate.NUMBERING,
    "counter": Fate.NUMBERING,
    "printed": Fate.PRINTED,
    "remark": Fate.REMARK,
    "aside": Fate.OTHER,
    "date": Fate.OTHER,
}


@dataclass(eq=False)
class Stack:
    """The cells that stand one under another beside the boxes: a column of the sheet."""

    number: int
    heading: Heading
    #: Each cell, with the label of its row.
    marks: list[tuple[Label, Cell]]
    #: Whether it stands before the names of the boxes.
    is_before: bool
    #: "points", "owner", "game", "column", "used", "struck", "words", a key of `REASONS`, or "".
    role: str = ""

    @property
    def filled(self) -> list[Cell]:
        return [cell for _, cell in self.marks if cell.mark.kind != "blank"]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.filled]

    @property
    def has_blanks(self) -> bool:
        return len(self.filled) < len(self.marks)


def having(stacks: list[Stack], *roles: str) -> list[Stack]:
    return [stack for stack in stacks if stack.role in roles]


def give_roles(rules: Rules, stacks: list[Stack], is_whole: bool, is_turned: bool) -> None:
    """`is_whole` says that every box is there once, as on a printed card."""
    if any(label.kind == "open" for label, _ in stacks[0].marks):
        for stack in [stack for stack in stacks if stack.texts] or stacks[:1]:
            stack.role = "points"
        return
    for stack in stacks:
        stack.role = _role(rules, stack, is_turned)
    points = _with_points(rules, stacks) or stacks[-1:]
    for stack in points:
        stack.role = "points"
    owners = _with_owners(stacks, points, is_whole)
    for stack in having(stacks, "owner"):
        stack.role = "aside"
    for stack in owners:
        stack.role = "owner"
    if len(owners) > 1:
        raise unclear(owners[1], say("the players' names"), "Player")
    if owners and len(points) > 1 and not any(stack.heading.column for stack in points):
        _keep_one(rules, points)
    for stack in having(stacks, "counter"):
        if len(points) == 1 and not owners and len(set(stack.texts)) < len(stack.texts):
            raise unclear(stack, say("the turns of several players"), "Player")
    unheaded = [stack for stack in having(stacks, "used") if not stack.heading.title]
    if len(unheaded) > 1:
        raise unclear(unheaded[1], say("which boxes are filled"), "Used")


def _role(rules: Rules, stack: Stack, is_turned: bool) -> str:
    """What a stack seems to be, taken alone. "player" is points under no heading that says so."""
    cells, heading = stack.filled, stack.heading
    label = read_label(rules, heading.title)
    is_name = label.kind in ("box", "bonus", "corner", "section")
    kind = "" if is_name else label.kind
    has_points = any(cell.mark.is_meant for cell in cells)
    if not cells or (is_turned and not has_points):
        is_title = is_turned and stack.is_before
        is_headed = bool(heading.title or heading.column) and not is_title
        return (kind or "player") if is_headed and kind in ("", "points") else ""
    if kind in ("used", "struck"):
        return kind
    if all(cell.mark.kind in ("yes", "no") for cell in cells):
        if heading.title and not kind:
            raise unclear(stack, say("which boxes are filled"), "Used")
        return {"": "used", "points": "points"}.get(kind, "aside")
    if kind == "player":
        return "owner"
    if (kind == "points" and has_points) or (heading.column and not kind):
        return "points"
    if all(cell.mark.kind == "dice" for cell in cells):
        return "dice"
    if all(column_named(rules, cell.text) for cell in cells):
        return "column"
    if _is_numbering(stack, kind):
        return "numbering"
    if _is_maxima(rules, stack) or all(map(_is_section, cells)):
        return "printed"
    if kind in ("remark", "game", "date", "counter"):
        return kind
    if kind and kind != "points":
        return "aside"
    if all(cell.mark.kind == "date" for cell in cells):
        return "date"
    kinds = {cell.label.kind for cell in cells}
    if kinds in ({"game"}, {"counter"}):
        return kinds.pop()
    if _is_hints(rules, stack) or _is_remarks(rules, stack):
        return "remark"
    return "player" if has_points else "words"


def _with_points(rules: Rules, stacks: list[Stack]) -> list[Stack]:
    points = having(stacks, "points", "player")
    is_named = any(stack.heading.name for stack in having(stacks, "player"))
    if is_named and not having(stacks, "owner"):
        # A heading alone never rules a player out: Won, Day and Dice may all be people.
        if not having(stacks, "points"):
            points += [s for s in having(stacks, *_ASIDES) if _share_that_fits(rules, s) > 0.5]
        # Nor do cells that cannot be read.
        unread = [stack for stack in having(stacks, "words") if stack.heading.title]
        points += [stack for stack in unread if stack.has_blanks and not stack.is_before]
    others = having(stacks, "remark") + having(stacks, *_ASIDES, "owner")
    fitting = [stack for stack in others if _share_that_fits(rules, stack)]
    # With nothing better, whatever stands there is taken for points, and refused as such.
    unreadable = having(stacks, "dice") or having(stacks, "words") or having(stacks, "owner")
    wholly = [stack for stack in fitting if _share_that_fits(rules, stack) == 1]
    return points or wholly or fitting[:1] or unreadable


def _with_owners(stacks: list[Stack], points: list[Stack], is_whole: bool) -> list[Stack]:
    """The stacks that may say whose each turn is. Names are better than ids."""
    if headed := having(stacks, "owner"):
        return [min(headed, key=lambda stack: stack.filled[0].mark.is_meant)]
    is_form = is_whole and points[0].has_blanks
    has_players = sum(bool(stack.heading.title) for stack in points) > 1
    words = [
        stack
        for stack in having(stacks, "words")
        if not is_form
        and not (is_whole and stack.has_blanks)
        and not (stack.is_before and has_players)
    ]
    if words or len(points) > 1:
        return words
    return [stack for stack in having(stacks, *_ASIDES) if _has_names(stack)]


def _keep_one(rules: Rules, points: list[Stack]) -> None:
    """A log of turns has one stack of points. Other numbers there say something else."""
    headed = [s for s in points if read_label(rules, s.heading.title).kind == "points"]
    likely = headed or [stack for stack in points if _share_that_fits(rules, stack) == 1]
    if len(likely) != 1:
        raise unclear((likely or points)[-1], say("the points"), "Points")
    for stack in points:
        stack.role = "points" if stack in likely else "aside"


def unclear(stack: Stack, what: Sentence, heading: str) -> InputError:
    cell = (stack.filled or [stack.marks[0][1]])[0]
    return refusal(
        cell,
        say("The column with {text} could hold {what}.", text=quoted(cell.text), what=what),
        "unclear-column",
        say("Head the right column {heading}, or remove this one.", heading=heading),
    )


def _is_section(cell: Cell) -> bool:
    return cell.label.kind in ("section", "sum") or cell.text in ("u", "l")


def _is_hints(rules: Rules, stack: Stack) -> bool:
    """Whether it gives each box another name, or says how it scores: "Add the aces", "25"."""
    if all(cell.label.box == label.box != "" for label, cell in stack.marks):
        return True
    texts = [cell.text for cell in stack.filled if cell.mark.kind == "words"]
    hints = sum(bool(_HINT.search(text[:200])) for text in texts)
    phrases = len({text for text in texts if " " in text}) if len(texts) > 3 else 0
    most = sum(points == possible[-1] for points, possible in _held(rules, stack))
    is_mostly = 2 * max(hints, phrases) > len(stack.filled) - most
    return is_mostly and max(hints, phrases) > 0 and not stack.is_before


def _is_remarks(rules: Rules, stack: Stack) -> bool:
    """Whether it says how each turn went: "2 rolls", or a few words here and there."""
    if stack.is_before or stack.heading.title:
        return False
    if not any(unexplained(rules, text).strip() for text in stack.texts):
        return True
    is_lower = all(text.islower() and text[0].isalpha() for text in stack.texts)
    is_words = all(cell.mark.kind == "words" for cell in stack.filled)
    return is_lower and is_words and stack.has_blanks and len(set(stack.texts)) == len(stack.texts)


def _has_names(stack: Stack) -> bool:
    """Whether it could say whose each turn is, under a heading such as Team or Id."""
    names = set(stack.texts)
    is_wordy = all(re.fullmatch(r"[^\W\d]+( \w+)?", name) for name in names)
    is_known = all(cell.label.kind or cell.mark.kind != "words" for cell in stack.filled)
    is_placed = stack.is_before or len(names) < len(stack.texts)
    return is_wordy and not is_known and is_placed and len(names) > 1 and not stack.has_blanks


def _is_numbering(stack: Stack, kind: str) -> bool:
    numbers = [int(text) for text in stack.texts if re.fullmatch("[0-9]{1,4}", text)]
    is_headless = stack.is_before and stack.heading.title in ("", "#")
    if len(numbers) < len(stack.marks) or not (kind == "counter" or is_headless):
        return False
    # Sums and bonuses between the boxes may be numbered too.
    most = len(numbers) + (4 if len(numbers) > 6 else 0)
    return numbers[0] <= 1 and numbers[-1] <= most and numbers == sorted(set(numbers))


def _held(rules: Rules, stack: Stack) -> list[tuple[str, list[str]]]:
    """The points in each filled cell, beside what its box can hold."""
    boxes = enumerate(column_boxes(rules))
    possible = {box.id: list(map(str, box_points(rules, n))) for n, box in boxes}
    return [
        (cell.mark.points.removesuffix(".0"), possible[label.box])
        for label, cell in stack.marks
        if label.box in possible and cell.mark.kind != "blank"
    ]


def _share_that_fits(rules: Rules, stack: Stack) -> float:
    fits = [points in (*possible, "x", "-") for points, possible in _held(rules, stack)]
    return sum(fits) / max(len(fits), 1)


def _is_maxima(rules: Rules, stack: Stack) -> bool:
    """Anyone may have 25 for a full house, but not the most in every box, whatever their name."""
    if not stack.heading.title.lower().startswith("max"):
        return False
    held = _held(rules, stack)
    is_telling = sum(len(possible) > 2 for _, possible in held) > 1
    return is_telling and all(points == possible[-1] for points, possible in held)
