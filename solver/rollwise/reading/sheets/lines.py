"""One line of plain text, cut at the names of its boxes."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from rollwise.reading.sheets.labels import (
    ENTRIES,
    NUMBER_WORDS,
    NUMBERING,
    column_named,
    read_label,
)
from rollwise.rules.rules import Rules

_WORD = re.compile(
    r"\([^()]*\)\**|\[[^\[\]]*\]|(?<!\S)(?:#|//)\S*(?: \S+)*|(?:[^\s(\[,;:=.…]|\.(?!\.))+"
)
_PHRASE = re.compile(r"\S+(?: \S+)*")
_BULLET = re.compile(r"^\s*[-*•+>] (?=\D|\d+[.)]? ?[^\W\d]|\d+[.)] )")
#: What parts a name from its points, and the points from the next name.
_BEFORE = re.compile(
    r"[*_]*\s*(?:[:=][*_]*(?=\s|$)|=>|->|[:=→])?\s*(?:\.{2,}\s*|…+\s*|_{2,} ?(?=\d))?"
)
_ENDS_A_NAME = re.compile(r"[-+−]?\d+|[xX×✗✘–—-]|(#|//).*")
_LEADS_TO_A_NUMBER = re.compile(r"(?i)\W+|\W*(of|des?|der|les|los)")
_LONGEST_NAME = 7


class Span(NamedTuple):
    text: str
    start: int
    end: int


class Note(NamedTuple):
    """The name of a box or a sum, and all that follows it up to the next."""

    name: Span
    value: Span


class Line(NamedTuple):
    number: int
    text: str
    #: What stands before the first note: a player, a turn, or the start of a sentence.
    lead: Span
    notes: list[Note]

    @property
    def phrases(self) -> list[Span]:
        return phrases(Span(self.text, 0, len(self.text)))


def phrases(span: Span, pattern: re.Pattern[str] = _PHRASE) -> list[Span]:
    """The parts that two spaces or more stand between."""
    found = pattern.finditer(span.text)
    return [Span(each[0], span.start + each.start(), span.start + each.end()) for each in found]


def words(span: Span) -> list[Span]:
    return phrases(span, re.compile(r"[^\s,;:]+"))


def read_line(rules: Rules, number: int, text: str) -> Line:
    text = _BULLET.sub(lambda bullet: " " * len(bullet[0]), text.rstrip())
    text = re.sub(r"^( *)\*\*([^*]+\d)\*\*$", r"\1  \2", text)
    text = re.sub(r"(?<=[^\W\d]{2})[-–—](?=\d{1,3}$)", " - ", text)
    names = _names(rules, text)
    ends = [name.start for name in names[1:]] + [len(text)]
    notes = []
    for name, end in zip(names, ends, strict=False):
        before = _BEFORE.match(text, name.end, end)
        notes.append(Note(name, _trimmed(text, before.end() if before else name.end, end)))
    return Line(number, text, _trimmed(text, 0, names[0].start if names else len(text)), notes)


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end].rstrip(" ,;:")
    return Span(part.strip(), start + len(part) - len(part.lstrip()), start + len(part))


def _names(rules: Rules, text: str) -> list[Span]:
    """The names of entries in the line, and after the first also those of sums."""
    found = phrases(Span(text, 0, len(text)), _WORD)
    names: list[Span] = []
    at = 0
    while at < len(found):
        is_in_list = bool(names) and read_label(rules, names[-1].text).kind == "open"
        kinds = ["sum"] if is_in_list else [*ENTRIES, "sum"] if names else [*ENTRIES]
        size = _name_size(rules, text, found[at : at + _LONGEST_NAME], kinds)
        start, end = found[at].start, found[at + max(size, 1) - 1].end
        name = Span(text[start:end], start, end)
        if size and not (names and _is_points(rules, name, names[-1])):
            names.append(name)
            at += size
        else:
            at += 1
    return names


def _is_points(rules: Rules, name: Span, last: Span) -> bool:
    """Whether it begins with the last box's points, as in "Ones 2 Pair 8" and "Ones: two"."""
    number, _, rest = name.text.partition(" ")
    if number.isdecimal() and name.start - last.end < 3 and read_label(rules, rest).box:
        return True
    are_number_words = [span.text.lower() in NUMBER_WORDS for span in (last, name)]
    if are_number_words == [False, True] and name.start - last.end < 3:
        return True
    return bool(re.fullmatch(r"\W*\d ?p\W*", name.text))


def _name_size(rules: Rules, text: str, found: list[Span], kinds: list[str]) -> int:
    """How many of these words make the longest name of one of the kinds, or 0."""
    run = found[:1]
    if _ENDS_A_NAME.fullmatch(run[0].text) and not run[0].text.isdecimal():
        return 0
    for before, word in pairwise(found):
        is_parted = text[before.end : word.start] not in ("", " ")
        is_inside = _LEADS_TO_A_NUMBER.fullmatch(before.text) or NUMBERING.match(before.text + " ")
        if is_parted or (_ENDS_A_NAME.fullmatch(word.text) and not is_inside):
            break
        run.append(word)
    for size in range(len(run), 0, -1):
        last = run[size - 1]
        name, after = text[run[0].start : last.end], text[last.end :]
        kind = read_label(rules, name).kind
        if kind not in kinds or not re.search(r"[^\W_]", last.text):
            continue
        # A bracket is a hint if more follows it, as in "Full house (25): 0". Else it is the value.
        is_bracket = last.text[0] in "([" and not column_named(rules, last.text[1:-1])
        if is_bracket and not re.match(r" *[:=]| +([\dxX]|-$)", after):
            continue
        if kind == "open":
            return size if re.match(r" *[:=] *\w", after) else 0
        # "Ful huose: 25" is a slip of the pen, though "Ful" is a name.
        more = re.match(r" ([^\W\d]{3,}) *[:=\d]", after)
        if more and not read_label(rules, more[1]).kind:
            return 0
        if kind == "box" or re.match(r"[*_]*[^\W\d]", name):
            return size
    return 0
