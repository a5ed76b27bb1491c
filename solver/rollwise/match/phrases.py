"""The phrases that a line of play is made of: dice, the end of a turn, and a correction."""

from __future__ import annotations

import re
from contextlib import suppress

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise.match.events import Correction, Entry
from rollwise.rules.dice import MAX_TYPED
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules, column_boxes

_FACES = re.compile(r"10|[0-9TJQKAtjqka⚀-⚅]")
_LEFT = re.compile(r"(?i)(.*?)[ ,]*\b(?:with )?([0-9]{1,3}|no) (?:(?:re)?rolls? )?(?:left|saved)")
_BONUS_ROLLS = re.compile(
    r"(?i)(.*?)[ ,]*\b(?:using|used|with) (?:([0-9])|an?|the|my)? ?(?:bonus|extra)[ -]rolls?"
)
_POINTS = re.compile(r"(.+?)(?: ?(?:for |[=(] ?| )([-−]?[0-9]{1,5})(?: ?\+ ?([0-9]{1,5}))?\)?)?")


def split_roll(text: str, count: int) -> tuple[str, str]:
    """The words at the start that make a roll, and the rest. The roll may be empty, or wrong."""
    words, faces, size = text.split(), 0, 0
    for word in words:
        # The k of "3k" is no king.
        is_word = re.search(r"\w", _FACES.sub("", word)) or re.fullmatch("[2-6][kK]", word)
        if is_word or (faces >= count and word != "]"):
            break
        faces += len(_FACES.findall(word))
        size += 1
    # The 3 of "3 of a kind" is no roll.
    if faces == 1 and count > 1 and size < len(words):
        size = 0
    return " ".join(words[:size]), " ".join(words[size:])


def read_entry(text: str, rules: Rules | None, poker: bool) -> Entry:
    """As "fours", "fours 12", "scratch fours", "fh 25+100" or "stand".

    It may end like "with 1 left" or "using a bonus roll".
    """
    text, entry = " ".join(text[:MAX_TYPED].split()).rstrip(".!"), Entry()
    if left := _LEFT.fullmatch(text):
        text, entry = left[1], Entry(rolls_left=int(left[2]) if left[2].isdigit() else 0)
    elif used := _BONUS_ROLLS.fullmatch(text):
        text, entry = used[1], Entry(bonus_rolls_used=int(used[2] or 1))
    if rules and (scratched := re.fullmatch(r"(?i)scratch (.*)", text)):
        miss = rules.boxes[_any_column(rules, scratched[1], poker)].miss
        return entry._replace(box=scratched[1], points=miss)
    named = _POINTS.fullmatch(re.sub(r"(?i)^(score|stand$) ?", "", text))
    if named is None:
        return entry
    box, points, extra_bonus = named.groups()
    return entry._replace(box=box, points=_number(points), extra_bonus=_number(extra_bonus))


def _any_column(rules: Rules, name: str, poker: bool) -> int:
    """A box with this name. Which column is meant is for the match to say."""
    return find_box(rules, name, poker, among=range(len(column_boxes(rules))))


def _number(digits: str | None) -> int | None:
    return int(digits.replace("−", "-")) if digits else None


def turn_end_in(text: str, rules: Rules | None, poker: bool) -> Entry | None:
    """The entry, if the text names a box, or is "stand" in a game that has none."""
    entry = read_entry(text, rules, poker)
    if rules is None:
        return entry if entry.box is None else None
    name = entry.box or ""
    # One letter is more likely the k of "k 44" than the start of a box's name.
    if len(name) > 1 and not name.replace(" ", "").isdigit():
        with suppress(InputError):
            _any_column(rules, name, poker)
            return entry
    return None


def read_correction(text: str, seat: int, rules: Rules | None, poker: bool) -> Correction:
    """As "fours 12", "fh 25+100", "fours open" or "threes 9 instead of fours"."""
    text = " ".join(text.split())
    if emptied := re.fullmatch(r"(?i)(.+?)[ =]+(open|empty|blank)", text):
        return Correction(seat, emptied[1], None)
    moved = re.fullmatch(r"(?i)(.*?),? (?:instead of|not) (.*)", text)
    right, instead_of = moved.groups() if moved else (text, None)
    entry = read_entry(right, rules, poker)
    if entry.box is None or entry.points is None or entry.tells_rolls:
        raise InputError(
            say("{given} is not a correction.", given=quoted(text)),
            code="not-a-correction",
            fix=say('Write "fours 12" or "threes 9 instead of fours".'),
        )
    return Correction(seat, entry.box, entry.points, instead_of, entry.extra_bonus)
