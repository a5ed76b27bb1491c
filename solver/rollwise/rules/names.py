"""The names that players give to boxes, in English, Swedish and German."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache

from rollwise.errors import InputError
from rollwise.rules.rules import Rules
from rollwise.text import listed, nearest, quoted

COMMON_NAMES = {
    "ones": "aces, 1s, ettor, Einser, Einer",
    "twos": "deuces, 2s, tvåor, Zweier",
    "threes": "3s, treor, Dreier",
    "fours": "4s, fyror, Vierer",
    "fives": "5s, femmor, Fünfer, Fuenfer",
    "sixes": "6s, sexor, Sechser",
    "one-pair": "pair, 1 pair, 1p, par, ett par, 1 par, Paar, ein Paar",
    "two-pairs": "two pair, 2 pairs, 2 pair, 2p, två par, 2 par, zwei Paare",
    "three-pairs": "three pair, 3 pairs, 3 pair, 3p, tre par, 3 par, drei Paare",
    "three-of-a-kind": "3 of a kind, 3 kind, 3k, 3oak, trips, tretal, triss, Dreierpasch, "
    "3er Pasch",
    "four-of-a-kind": "4 of a kind, 4 kind, 4k, 4oak, quads, fyrtal, Viererpasch, 4er Pasch",
    "five-of-a-kind": "5 of a kind, 5 kind, 5k, 5oak, yahtzee, yatzy, yacht, femtal, Kniffel",
    "six-of-a-kind": "6 of a kind, 6 kind, 6k, 6oak, maxi yatzy",
    "full-house": "fh, kåk",
    "small-straight": "ss, sm straight, s straight, little straight, low straight, liten stege, "
    "liten straight, Kleine Straße, Kl Straße",
    "large-straight": "ls, lg straight, l straight, big straight, high straight, stor stege, "
    "stor straight, Große Straße, Gr Straße",
    "full-straight": "fs, full stege",
    "castle": "super house, villa, hus",
    "tower": "torn",
    "chance": "choice, chans",
}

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


@cache
def common_names() -> dict[str, str]:
    """Box ids by plain name, whichever game has them."""
    return {
        plain(name): box for box, names in COMMON_NAMES.items() for name in (box, *names.split(","))
    }


@lru_cache(maxsize=64)
def _names(rules: Rules) -> tuple[dict[str, int], dict[str, int]]:
    """Box numbers by plain name: the game's own names, and the common ones, which yield to them."""
    numbers = {box.id: number for number, box in enumerate(rules.boxes)}
    own = {plain(name): numbers[box.id] for box in rules.boxes for name in (box.name, *box.aliases)}
    own |= {plain(box): number for box, number in numbers.items()}
    return own, {name: numbers[box] for name, box in common_names().items() if box in numbers}


def exact_box(rules: Rules, name: str) -> int | None:
    """The number of the box with just this name."""
    own, common = _names(rules)
    return own.get(plain(name), common.get(plain(name)))


def find_box(rules: Rules, name: str, poker: bool = False) -> int:
    """The number of the box with this name, or of the only one whose name begins so."""
    word = plain(name)
    if poker and word and "aces".startswith(word):
        raise InputError('With poker faces, "aces" could be ones or sixes: write one of those.')
    exact = exact_box(rules, _POKER_BOXES.get(word, name) if poker else name)
    if exact is not None:
        return exact
    if word in common_names():
        raise ForeignBoxError(f"{rules.name} has no box {common_names()[word]}.")
    own, common = _names(rules)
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
