"""What a cell names: a box, a column of the card, or one of the headings in `words.toml`."""

from __future__ import annotations

import os
import re
import tomllib
from functools import lru_cache
from typing import NamedTuple

from rollwise.cards.card import box_points
from rollwise.reading.notation import game_names
from rollwise.rules.names import (
    UPPER_IDS,
    common_boxes,
    exact_box,
    face_named,
    nearest_box,
    own_box,
    plain,
    plain_words,
    split_column,
)
from rollwise.rules.rules import Rules, column_boxes, one_column

#: The kinds of label whose points go on the card.
ENTRIES = ("box", "open", "saved", "bonus-rolls", "extra", "bonus")
MAX_LABEL = 80
#: Each may name an upper box, or be points.
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six")

with open(os.path.join(os.path.dirname(__file__), "words.toml"), "rb") as _file:
    _WORDS = {
        table: {kind: re.compile("|".join(words)) for kind, words in kinds.items()}
        for table, kinds in tomllib.load(_file).items()
    }

_TICKED = re.compile(r"\[[xX✓✔]\]|[✓✔☑✅☒✗✘❌]|~~")
_UNTICKED = re.compile(r"\[ ?\]|[☐⬜]")
# Printed cards number their rows and add hints: "9. Full house (25)", "Aces ⚀ = 1".
NUMBERING = re.compile(r"^\W*(\d{1,2}[.)]\s|[a-zA-Z]\)|\[\w{1,2}\])")
_HINT = re.compile(r"(?i)\(.*\)|\[.*\]|(?<=\w) (sequence of \d|5 of a kind)|\W*= ?[1-6]$")
_COUNTED = re.compile(
    r"(?:(?:total|sum|summe|summa|somme|suma|soma|somma|totale|totaal|сумма|nur|only|count|all) )+"
    r"(?P<of>(?:of|the|alle?|des|der|de|dos|dei|degli|los|av|van) )*(?P<name>.+?)(?: zahlen)?"
    r"|(?P<first>.+) (?:total|sum|score)"
)
# These name boxes, but are also everyday words in another language.
_EVERYDAY = ("as", "six", "full", "poker", "house", "due", "uns", "general", "choice")


class Label(NamedTuple):
    #: "box", a key of `[labels]`, or "" if unknown.
    kind: str
    #: The id of the box, which may be another game's.
    box: str = ""
    #: The label without its numbering and its hints.
    name: str = ""
    #: The id of the card's column, if the label names one, as `free.ones` does.
    column: str = ""
    #: Whether a checkbox beside the name is ticked, or None if there is none.
    is_ticked: bool | None = None

    @property
    def is_game_name(self) -> bool:
        """Such a name heads a sheet as often as it names a box."""
        return plain(self.name) in game_names()


def word_kind(table: str, word: str) -> str:
    """The first key in this table of `words.toml` that lists the word, or ""."""
    kinds = (kind for kind, words in _WORDS[table].items() if words.fullmatch(word))
    return next(kinds, "") if word else ""


@lru_cache(maxsize=8192)
def read_label(rules: Rules, text: str) -> Label:
    if len(text) > MAX_LABEL or text.endswith("+") or not plain(text):
        return Label("")
    bare = _HINT.sub("", NUMBERING.sub("", _UNTICKED.sub("", _TICKED.sub("", text)))).strip()
    # A game's own name for a box may have brackets that matter.
    is_own = own_box(rules, text) is not None or _with_column(rules, text) is not None
    is_own = is_own and not NUMBERING.match(text)
    label = _box_label(rules, text if is_own else bare) or _box_label(rules, text)
    if label and _has_points_in_brackets(rules, text, label):
        return Label("")
    if label and _TICKED.search(text):
        return label._replace(is_ticked=True)
    if label:
        return label._replace(is_ticked=False if _UNTICKED.search(text) else None)
    kind = word_kind("labels", plain(bare))
    if kind in ("sum", "section", "aside"):
        # Their patterns are wide, and must not swallow a box.
        named = {label.box for label in boxes_named(rules, bare) if not label.is_game_name}
        kind = "" if len(named) == 1 else kind
    return Label(kind, "", bare)


def _box_label(rules: Rules, name: str) -> Label | None:
    """The box that goes by this name, as it is or as in "Sum of 1s" and "Ones / Einser"."""
    if box := _box_id(rules, name):
        return Label("box", box, name)
    if label := _with_column(rules, name):
        return label
    words = plain_words(name)
    is_word = len(words) == 1 and words[0] in NUMBER_WORDS
    if is_word or re.fullmatch(r"(?i)(🎲|les|los|jogada de) ?[1-6]", name):
        return face_label(rules, words[-1])
    if counted := _COUNTED.fullmatch(" ".join(words)):
        inner = counted["name"] or counted["first"]
        # "Total 1" is a subtotal, but "Total des 1" is a box.
        if counted["of"] and face_named(inner):
            return face_label(rules, inner)
        if _box_id(rules, inner) and inner not in game_names():
            return _box_label(rules, inner)
    if (lettered := re.fullmatch(r"[a-zA-Z]\. (.+)", name)) and _box_id(rules, lettered[1]):
        return _box_label(rules, lettered[1])
    if len(parts := re.split(r"/| - |\.(?=\w)", name)) == 2:
        first, second = (_box_id(rules, part) for part in parts)
        if first and first == second:
            return Label("box", first, parts[0])
        if second and (column := column_named(rules, parts[0])):
            return Label("box", second, parts[1], column)
    return None


def _with_column(rules: Rules, name: str) -> Label | None:
    """The box in a name that gives its column too, as "Ones (Down)" does."""
    column, rest = split_column(rules, name) if rules.columns else (None, name)
    if column is None or not (box := _box_id(rules, rest)):
        return None
    return Label("box", box, rest, rules.columns[column].id)


def _box_id(rules: Rules, name: str) -> str:
    """Its id within a column."""
    number = exact_box(one_column(rules), name)
    return next(iter(common_boxes(name)), "") if number is None else column_boxes(rules)[number].id


def face_label(rules: Rules, face: str) -> Label:
    """The upper box for a digit or a number word."""
    return read_label(rules, UPPER_IDS[(face_named(face) or 1) - 1])


def _has_points_in_brackets(rules: Rules, text: str, label: Label) -> bool:
    """A printed hint gives a box's face or the most that it holds. Other numbers are points."""
    found = re.search(r"(?i)(?<=.)[(\[=] ?(-?\d{1,9}) ?(p|pts?|points)?(?:[)\]]|$)", text)
    number = exact_box(one_column(rules), label.name)
    if not found or number is None:
        return False
    hints = [UPPER_IDS.index(label.box) + 1] if label.box in UPPER_IDS else [3, 4, 5]
    return int(found[1]) not in [*hints, box_points(rules, number)[-1]]


def column_named(rules: Rules, text: str) -> str:
    """The id of the card's column that goes by this name or sign, or ""."""
    if not rules.columns or not text or len(text) > MAX_LABEL:
        return ""
    word = plain(text) or re.sub(r"[\s*\ufe0f]", "", text)
    ways = ["announce" if c.announce else c.order or rules.order for c in rules.columns]
    for column, way in zip(rules.columns, ways, strict=True):
        if word in (plain(column.id), plain(column.name)):
            return column.id
        if word_kind("columns", word) == way and ways.count(way) == 1:
            return column.id
    times = re.fullmatch(r"[x×*](\d)|(\d)[x×]", text.lower().replace(" ", ""))
    fitting = [c.id for c in rules.columns if times and str(c.times) in times.groups()]
    return fitting[0] if len(fitting) == 1 else ""


def boxes_named(rules: Rules, text: str) -> list[Label]:
    """The boxes among the words of a text."""
    words, rules = plain_words(text[:400]), one_column(rules)
    runs = (" ".join(words[n : n + size]) for n in range(len(words)) for size in (1, 2, 3, 4))
    numbers = {run: exact_box(rules, run) for run in runs if run not in _EVERYDAY}
    return [Label("box", rules.boxes[n].id, run) for run, n in numbers.items() if n is not None]


def misspelt_box(rules: Rules, text: str) -> str | None:
    """The id of the box whose name the text nearly begins with."""
    start = re.split(r"[:=(]| \d", text)[0]
    return None if boxes_named(rules, start) else nearest_box(one_column(rules), start, 0.8)
