"""A record's text, sorted into headers and lines of play."""

from __future__ import annotations

import re
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.text import listed, nearest, quoted
from rollwise.match.seating import HEADERS

VERSIONS = (1, 2)
MAX_TURN_LENGTH = 500
MAX_CARD_LENGTH = 2000
#: More than the longest game has, with a correction for every turn.
MAX_LINES = 1000
PERSON = "person"

_TURN_NUMBER = re.compile(r"(?i)^(\d+[.)]|(turn|round) ?\d+:)\s+")
_COMMENT = re.compile(r"\s#\s[^:]*$")
# One letter may be a name, as in "plyers: A, B".
_ROLL = r"(?![a-z],(?: |[^\W\dtjqka]))[\W\dtjqka]+"
_PLAY = re.compile(
    rf"(?i){_ROLL}[ ,;].*\w.*|(final|card|correct|shows|scratch) .*|[^,{{]+[ =(]-?\d[^,]*"
)


class Verb:
    """The words that begin anything but a roll."""

    CARD, CORRECT, FINAL, SHOWS = "card", "correct", "final", "shows"


class Line(NamedTuple):
    number: int
    #: A header's key, or a player. Empty on a line that names nobody.
    name: str
    text: str


def verb_of(line: Line) -> str | None:
    word = line.text.partition(" ")[0].lower()
    return word if word in (Verb.CARD, Verb.CORRECT, Verb.SHOWS) else None


def items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",")]


def read_lines(text: str) -> tuple[dict[str, Line], list[Line]]:
    """The headers by their keys, and the other lines."""
    headers: dict[str, Line] = {}
    others: list[tuple[int, str]] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text.lstrip("\ufeff")), 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        key, colon, value = (part.strip() for part in line.partition(":"))
        if colon and key.lower() in HEADERS:
            if headers.setdefault(key.lower(), Line(number, key, value)).number != number:
                raise InputError(f"line {number}: {key} is given twice. A record holds one game.")
        elif len(others) == MAX_LINES:
            raise InputError(f"line {number}: a record has at most {MAX_LINES:,} lines of play.")
        else:
            others.append((number, " ".join(line.split())))
    if not others and not headers:
        raise InputError(
            "line 1: the record is empty. Write a turn like `13244 keep 44, 44156 fours`."
        )
    players = items(headers["players"].text) if "players" in headers else []
    lines = [_line_of_play(number, line, players) for number, line in others]
    if lines:
        _check_for_misspelt_header(lines, players)
    return headers, lines


def _line_of_play(number: int, line: str, players: list[str]) -> Line:
    key, _, rest = line.partition(":")
    if re.match(r'\s*\{\s*"', rest):
        # JSON under a misspelt header, which may be long and has colons of its own.
        return Line(number, key.strip(), rest.strip()[:MAX_TURN_LENGTH])
    is_card = re.match(rf"(?i)(.{{1,50}}: ?)?{Verb.CARD} ", line)
    what, most = ("card", MAX_CARD_LENGTH) if is_card else ("turn", MAX_TURN_LENGTH)
    if len(line) > most:
        raise InputError(f"line {number}: a {what} has at most {most:,} characters.")
    name, _, text = _COMMENT.sub("", line).rpartition(":")
    # "1. Bob" may be a player's whole name.
    if name.strip().casefold() not in map(str.casefold, players):
        name, _, text = _TURN_NUMBER.sub("", f"{name}: {text}" if name else text).rpartition(":")
    return Line(number, name.strip(), text.strip())


def _check_for_misspelt_header(lines: list[Line], players: list[str]) -> None:
    """The first line is meant as a header if it holds no play, and its name never returns."""
    line, *others = lines
    word = re.split(r"[ =]", line.text)[0].lower()
    if not line.name and word in HEADERS:
        raise InputError(f"line {line.number}: {word} needs a colon after it, as in `{word}:`.")
    names = {name.casefold() for name in ["", *players, *(other.name for other in others)]}
    is_last_roll = not others and re.fullmatch(rf"(?i){_ROLL}", line.text)
    is_play = not line.text.startswith("{") and (is_last_roll or _PLAY.fullmatch(line.text))
    if line.text and not is_play and line.name.casefold() not in names:
        close = nearest(line.name, HEADERS)
        fix = f"Did you mean {close}?" if close else f"The headers are {listed(HEADERS)}."
        raise InputError(
            f"line {line.number}: {quoted(line.name)} is not a header, "
            f"and {quoted(line.text)} is not a turn. {fix}"
        )
