"""The names that players give to boxes. `names.toml` lists them for each language."""

from __future__ import annotations

import os
import re
import tomllib
import unicodedata
from functools import cache, lru_cache

from rollwise.base.errors import InputError
from rollwise.base.text import listed, nearest, quoted
from rollwise.rules.rules import Rules

#: Only these may be cut short. With every language, few short beginnings would be clear.
_SHORTENED = ("english", "swedish", "german")
_POKER_BOXES = {
    "nines": "ones",
    "tens": "twos",
    "jacks": "threes",
    "queens": "fours",
    "kings": "fives",
}


class ForeignBoxError(InputError):
    """The name is that of a box in another game."""


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def ascii_outline(name: str) -> str:
    """What is left of a name in any code page: each character outside ASCII is a question mark."""
    outline = unicodedata.normalize("NFC", name).encode("ascii", "replace").decode()
    return re.sub(r"[^\w?]|_", "", outline).lower()


def _keys(name: str) -> list[str]:
    """What a name is matched by, best first. An outline needs some letters to go by."""
    has_outline = not name.isascii() and len(re.findall("[A-Za-z]", name)) > 1
    return [plain(name), ascii_outline(name)] if has_outline else [plain(name)]


@cache
def _listed_names() -> list[tuple[str, str, str]]:
    """Every name, with its box's id and its language."""
    with open(os.path.join(os.path.dirname(__file__), "names.toml"), "rb") as file:
        languages = tomllib.load(file)
    return [
        (name, box, language)
        for language, boxes in languages.items()
        for box, names in boxes.items()
        for name in (box, *names.split(", "))
    ]


@cache
def _meanings() -> dict[str, list[str]]:
    """Box ids by plain name and by outline. A name of two boxes means the first that a game has."""
    meanings: dict[str, list[str]] = {}
    for name, box, _ in _listed_names():
        for key in _keys(name):
            meanings.setdefault(key, []).append(box)
    return meanings


@cache
def common_names() -> dict[str, str]:
    """Box ids by plain name, whichever game has them."""
    return {name: boxes[0] for name, boxes in _meanings().items()}


def common_boxes(name: str) -> list[str]:
    """The ids of the boxes with this name, in any game."""
    return next((_meanings()[key] for key in _keys(name) if key in _meanings()), [])


@lru_cache(maxsize=64)
def _own_names(rules: Rules) -> dict[str, int]:
    boxes = list(enumerate(rules.boxes))
    given = [(name, number) for number, box in boxes for name in (box.name, *box.aliases)]
    names = {key: number for name, number in given for key in _keys(name)}
    return names | {plain(box.id): number for number, box in boxes}


def own_box(rules: Rules, name: str) -> int | None:
    """The number of the box that the rules themselves call so."""
    own = _own_names(rules)
    return next((own[key] for key in _keys(name) if key in own), None)


@lru_cache(maxsize=1024)
def exact_box(rules: Rules, name: str) -> int | None:
    """The number of the box with just this name. Common names yield to the game's own."""
    own = own_box(rules, name)
    if own is not None:
        return own
    ids = [box.id for box in rules.boxes]
    return next((ids.index(box) for box in common_boxes(name) if box in ids), None)


def find_box(rules: Rules, name: str, poker: bool = False) -> int:
    """The number of the box with this name, or of the only one whose name begins so."""
    word = plain(name)
    if poker and word and "aces".startswith(word):
        raise InputError('With poker faces, "aces" could be ones or sixes: write one of those.')
    exact = exact_box(rules, _POKER_BOXES.get(word, name) if poker else name)
    if exact is not None:
        return exact
    if common_boxes(name):
        raise ForeignBoxError(f"{rules.name} has no box {common_boxes(name)[0]}.")
    own, numbers = _own_names(rules), {box.id: n for n, box in enumerate(rules.boxes)}
    common = {
        plain(known): numbers[box]
        for known, box, language in _listed_names()
        if box in numbers and language in _SHORTENED
    }
    for names in (own, common) if word and not word.isdigit() else ():
        fits = sorted({number for known, number in names.items() if known.startswith(word)})
        if len(fits) == 1:
            return fits[0]
        if fits:
            ids = (rules.boxes[number].id for number in fits)
            raise InputError(f"{quoted(name)} could be {listed(ids, 'or')}.")
    close = nearest(word, common | own)
    fix = (
        f"Did you mean {rules.boxes[(common | own)[close]].id}?"
        if close
        else f"Its boxes are {listed(box.id for box in rules.boxes)}."
    )
    raise InputError(f"{rules.name} has no box {quoted(name)}. {fix}")
