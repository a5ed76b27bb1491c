"""What a cell holds: points, a mark for an open box, yes or no, dice, a date, or words."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from rollwise.reading.sheets.dates import DATE, TIME
from rollwise.reading.sheets.labels import boxes_named, read_label, word_kind
from rollwise.rules.names import plain, plain_words
from rollwise.rules.rules import Rules

MAX_MARK = 200
DASHES = ("-", "–", "—", "−", "--")

_OPEN = re.compile(r"[_.?…·*□☐⬜ ]*|\[[ _]*\]|\( *\)")
_TICKS = re.compile(r"\[[xX✓✔]\]|[✓✔☑✅√][✓✔☑✅√\ufe0f ]*")
_SCRATCH = re.compile(r"[xXхХ×✗✘❌/–—−-]\ufe0f?|--")
_POINTS = re.compile(
    r"\[? ?(?P<points>\d\.\d+[eE]\+?\d+|(?:[-–—−] ?|\+)?\d{1,9}(?:[.,]\d+)?(?: ?\+ ?\d{1,9})*"
    r"|[xX×✗✘–—-](?= ?[(\[#⚀-⚅]| \d{5}))(?: ?\])?(?P<rest>.*)"
)
_SUM = r"\b[1-6](?: ?[x×*+] ?[1-6])+\b"
# Numbers that say how the points came about: turn 2, 2nd roll, 3x4, 4+4+4.
_HOW = re.compile(
    r"(?i)\b(turn|round|roll|throw|try|runde|wurf|zug|tour|kast|turno|ronda|beurt|[tr]) ?#?\d+"
    r"|\b\d+(st|nd|rd|th|er|e|\.)? ?(turn|round|roll|throw|tr[yi]|wurf|runde|kast|dice|player)\w*"
    r"|\b(19|20)\d\d\b|" + _SUM
)


class Mark(NamedTuple):
    #: "blank", "points", "yes", "no", "dice", "date", "slip" or "words".
    kind: str
    #: The points as a typed card gives them, without their unit, dice or remark.
    points: str = ""
    remark: str = ""

    @property
    def is_meant(self) -> bool:
        """Whether it is points, or a slip of the pen that was meant as points."""
        return self.kind in ("points", "slip")


@lru_cache(maxsize=8192)
def read_mark(rules: Rules, text: str) -> Mark:
    if len(text) > MAX_MARK:
        return Mark("words")
    text = re.sub(r"(?<!\w)([*_`]{1,3})(?=[^\s*_`])(.+?)\1", r"\2", text).strip()
    text = re.sub(r"^[-–—] (?=[xX]$)", "", text)
    word = word_kind("marks", plain(text))
    if _OPEN.fullmatch(text) or word == "open":
        return Mark("blank")
    if _SCRATCH.fullmatch(text) or word == "scratch":
        return Mark("points", text if text in DASHES else "x")
    if word in ("yes", "no"):
        return Mark(word)
    if _TICKS.fullmatch(text):
        return Mark("yes")
    # "3 of a kind" is no 3 with a remark, though "3p" may well be 3 points.
    if read_label(rules, text).box and not re.fullmatch(r"\d ?p", text):
        return Mark("words")
    dice = dice_pattern(rules)
    if re.fullmatch(dice, text):
        return Mark("dice")
    if DATE.fullmatch(text) or TIME.fullmatch(text) or re.fullmatch(r"(19|20)\d\d|\d{7,}", text):
        return Mark("date")
    # With six numbers in a row, either end could be the points.
    if not re.fullmatch(r"([1-6] )+[1-6]", text):
        after_dice = re.sub(rf"^{dice}(?: ?(?:=>?|->|→|:|- ) ?| )|^{_SUM} ?= ?", "", text)
        after_dice = re.sub(r"(?i) ?\(?\+ ?(\d+)(?: bonus)?\)?$", r"+\1", after_dice)
        if found := _POINTS.fullmatch(re.sub(r"^\((\d+)\)$", r"\1", after_dice, count=1)):
            rest = _without_unit(rules, found["rest"])
            if _is_remark(rules, rest) and not re.fullmatch(r"\(\d+\)", text):
                return Mark("points", found["points"], unexplained(rules, rest).strip(" ()[].,;!"))
    is_slip = re.fullmatch(r"\W*\d{1,3}(\D{0,3}|\W*[(+/].*)|[xX ]+|(?i:fifty)", text)
    return Mark("slip" if is_slip else "words")


def dice_pattern(rules: Rules) -> str:
    """A whole roll: 11346, 1-1-3-4-6, ⚀⚀⚂⚃⚅ or (1, 1, 3, 4, 6)."""
    more = rules.dice - 1
    digits = "|".join(f"[1-6](?:{mark}[1-6]){{{more}}}" for mark in ("", ", ?", " ", "-", r"\+"))
    return rf"[(\[]?(?:(?<!\d)(?:{digits})(?!\d)|[⚀-⚅](?: ?[⚀-⚅]){{{more}}})[)\]]?"


def unexplained(rules: Rules, text: str) -> str:
    """The text without the numbers that are plainly no points: dice, dates, times and turns."""
    for pattern in (dice_pattern(rules), DATE, TIME, _HOW):
        text = re.sub(pattern, "", text)
    return text


def has_stray_number(rules: Rules, text: str) -> bool:
    """Whether a line of words holds a number that could be points."""
    rest = re.sub(r"(?i)(\b(game|player|table|no\.)|#) ?\d+", "", unexplained(rules, text))
    return bool(re.search(r"\d", rest))


def _without_unit(rules: Rules, text: str) -> str:
    first = re.match(r" ?([^\W\d]+)\.?", text)
    is_unit = first and read_label(rules, first[1]).kind == "points"
    return text[first.end() :] if first and is_unit else text


def _is_remark(rules: Rules, text: str) -> bool:
    """Whether this can follow points without changing them, or saying whose they are."""
    rest = unexplained(rules, text).strip()
    if re.fullmatch(r"[.,;!()\[\] ]*|[✓✔✅]\ufe0f?", rest):
        return True
    is_enclosed = rest.startswith(("(", "[", "#", "//"))
    if is_enclosed:
        rest = re.sub(r"\b[1-6] (?=[^\W\d]{4})", "", rest)  # As in (3 fours).
    elif not re.match(r"[ ,;!]", text) or boxes_named(rules, rest):
        return False
    words = re.findall(r"[^\W\d]+", rest)
    kinds = {word_kind("marks", word) for word in (plain(rest), *plain_words(rest))}
    if re.search(r"[\d?]", rest) or kinds & {"open", "doubt"}:
        return False
    if not words:
        return bool(re.search("[\u2600-\u26ff\U0001f300-\U0001faff]|[:;]-?[()D]", rest))
    is_known = any(read_label(rules, word).kind for word in words)
    if len(words) < 3 and words[-1].istitle() and not is_known:
        return False
    # One bare word could be a name, or another player's cross.
    is_set_off = is_enclosed or bool(re.match(r"[-–—,] |.*!", rest))
    return len(plain(rest)) > 1 and (is_set_off or min(len(words), len(words[0])) > 1)
