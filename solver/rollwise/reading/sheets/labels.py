"""What one cell of a score sheet says."""

from __future__ import annotations

import os
import re
import tomllib
from functools import lru_cache
from typing import NamedTuple

from rollwise.reading.notation import game_names
from rollwise.rules.names import common_boxes, exact_box, plain
from rollwise.rules.rules import Rules

POINTS = re.compile(r"[-+−]?\d{1,9}([.,]\d*)?|[xX×✗✘/–—−-]")
DATE = re.compile(r"\d+([-./])\d+\1\d+([ T].*)?|\d+:\d\d.*|(.* )?(19|20)\d\d|\d{7,}")
#: The kinds of label whose points go on the card.
ENTRIES = ("box", "open", "saved", "extra", "bonus")
SINGULARS = ("one", "two", "three", "four", "five", "six")
MAX_LABEL = 80

with open(os.path.join(os.path.dirname(__file__), "words.toml"), "rb") as _file:
    _KINDS = {kind: re.compile("|".join(words)) for kind, words in tomllib.load(_file).items()}
# Printed sheets number their rows and add hints: "9. Full house (25)", "Aces ⚀ = 1".
_PRINTED = re.compile(
    r"(?i)^\d+[.)]\s+|\(.*\)|\[.*\]|(?<=[^\W\d]{2})\W*= ?[1-6]$"
    r"|(?<=\w) (sequence of \d|5 of a kind)"
)


class Label(NamedTuple):
    """`kind` is "box", a key of words.toml, or "" if unknown. A box may be another game's."""

    kind: str
    box: str = ""
    #: The label without its numbering and its hints.
    name: str = ""

    @property
    def is_game_name(self) -> bool:
        """Such a name heads a sheet as often as it names a box."""
        return plain(self.name) in game_names()


@lru_cache(maxsize=4096)
def read_label(rules: Rules, text: str) -> Label:
    if len(text) > MAX_LABEL or not plain(text) or text.endswith("+"):
        return Label("")
    for name in (text, _PRINTED.sub("", text).strip()):
        number = exact_box(rules, name)
        boxes = common_boxes(name) if number is None else [rules.boxes[number].id]
        if boxes:
            return Label("box", boxes[0], name)
        if plain(name) in SINGULARS:
            return read_label(rules, f"{SINGULARS.index(plain(name)) + 1}s")
    kinds = (kind for kind, words in _KINDS.items() if plain(name) and words.fullmatch(plain(name)))
    return Label(next(kinds, ""), "", name)


def boxes_named(rules: Rules, text: str) -> list[Label]:
    """The boxes among the words of a text."""
    words = re.findall(r"[^\W\d_]+|\d+", text[:400])
    runs = (" ".join(words[n : n + size]) for n in range(len(words)) for size in (1, 2, 3, 4))
    # Some names are everyday words in another language.
    runs = (run for run in runs if plain(run) not in ("as", "six", "full", "poker"))
    return [read_label(rules, run) for run in runs if exact_box(rules, run) is not None]


def is_points(text: str) -> bool:
    """Points, or a slip of the pen that was meant as points."""
    is_slip = re.fullmatch(r"\d{1,3}(\D{1,3}| ?points?|\+[\d+]+|\.\d+[eE].*)|[✓✔xX ]+", text)
    return bool(POINTS.fullmatch(text) or is_slip) and not DATE.fullmatch(text)


def dice_pattern(rules: Rules) -> str:
    """A whole roll: 11346, 1-1-3-4-6, ⚀⚀⚂⚃⚅ or (1, 1, 3, 4, 6)."""
    more = rules.dice - 1
    digits = "|".join(f"[1-6](?:{mark}[1-6]){{{more}}}" for mark in ("", ", ?", " ", "-", r"\+"))
    return rf"[(\[]?(?:(?<!\d)(?:{digits})(?!\d)|[⚀-⚅](?: ?[⚀-⚅]){{{more}}})[)\]]?"


def without_dice(rules: Rules, text: str) -> str:
    """The points alone, if the dice are written beside them."""
    dice, between = dice_pattern(rules), r"(?:\s?(?:=>?|->|→|:|- )\s?|\s|(?=[(\[⚀-⚅]))"
    both = re.fullmatch(rf"(\d+|[xX-]){between}{dice}|{dice}{between}\(?(\d+|[xX])\)?", text)
    # With six numbers in a row, either end could be the points.
    return both[1] or both[2] if both and not re.fullmatch(r"([1-6] )+[1-6]", text) else text
