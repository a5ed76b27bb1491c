"""From named entries to a checked card. Every way of writing a card ends here."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from contextlib import nullcontext
from typing import NamedTuple

from rollwise.base.errors import InputError, at
from rollwise.base.sentences import Argument, Sentence, one_of, say
from rollwise.base.text import quoted, whole
from rollwise.cards.card import MAX_SCORE, Card, box_points
from rollwise.cards.checks import check_points, checked
from rollwise.rules.describe import box_name
from rollwise.rules.files import built_in_rules
from rollwise.rules.names import exact_box, find_box, plain
from rollwise.rules.rules import Rules

SCRATCHES = ("x", "-", "–", "—", "−", "/", "×", "✗", "✘", "--")

#: What a card can give beside its boxes, by plain name.
KEYS = {
    "open": "open",
    "upper": "upper",
    "total": "total",
    "saved": "saved",
    "announced": "announced",
    "savedrerolls": "saved",
    "bonusrolls": "bonus-rolls",
    "bonusroll": "bonus-rolls",
    "extrabonus": "extra-bonus",
    "yahtzeebonus": "extra-bonus",
}

_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:[.,]0{0,2}|\.0{4,})?(?: ?(?:p|pts?|points?))?")
_SCIENTIFIC = re.compile(r"[0-9](\.[0-9]{1,15})?e\+?0?[0-9]")
_AFTER_A_DASH = re.compile(r"[-–—−] +(\S.*)")


class Entry(NamedTuple):
    """A box, or one of the other keys of a card, and where on a sheet it stands."""

    name: str
    value: object
    place: Sentence | None = None


def card_from(rules: Rules, entries: Iterable[Entry], poker: bool = False) -> Card:
    """The card with these entries. `poker` says that the dice were given as poker faces."""
    entries = list(entries)
    # By a box's number, or by another key.
    given: dict[int | str, int | None] = {}
    listed_open: set[int] | None = None
    announced = None
    try:
        for name, value, place in entries:
            with at(place) if place else nullcontext():
                key = _key(rules, name, poker)
                if key in given:
                    raise given_twice(key if isinstance(key, str) else box_name(rules.boxes[key]))
                if key == "open":
                    given[key], listed_open = None, _open_boxes(rules, value, poker)
                elif key == "announced":
                    given[key], announced = None, value
                else:
                    given[key] = _points(rules, key, value)
    except InputError as error:
        if error.code == "foreign-box":
            error.fix = _games_with(entries)
        raise

    points = tuple(given.get(number) for number in range(len(rules.boxes)))
    bonus_rolls = given.get("bonus-rolls")
    card = Card(
        rules,
        _open_ids(rules, points, listed_open),
        points,
        upper=None,
        total=None,
        extra_bonus=given.get("extra-bonus") or 0,
        saved=given.get("saved") or 0,
        bonus_rolls_spent=0 if bonus_rolls is None else rules.bonus_rolls - bonus_rolls,
    )
    card = checked(card, given.get("upper"), given.get("total"), is_short=listed_open is not None)
    return card.announce(str(announced)) if announced else card


def given_twice(name: object) -> InputError:
    return InputError(
        say("{name} is given twice.", name=name), code="given-twice", fix=say("Keep one.")
    )


def read_points(value: object, what: object) -> int | None:
    """The points that a value stands for: None for a blank, 0 for a scratch."""
    if isinstance(value, str):
        text = re.sub(r"^[−–]", "-", unicodedata.normalize("NFKC", value).strip().lower())
        if not text:
            return None
        if number := _NUMBER.fullmatch(text):
            value = int(number[1])
        elif _SCIENTIFIC.fullmatch(text):
            value = round(float(text), 9)
        elif _is_scratch(value):
            return 0
    return None if value is None else whole(value, what, -MAX_SCORE, MAX_SCORE)


def _key(rules: Rules, name: str, poker: bool) -> int | str:
    """The number of the box with this name, or one of the other keys."""
    if plain(name) in ("bonus", "upperbonus"):
        raise InputError(
            say("The upper bonus is worked out from the boxes: leave it out."), code="bonus-given"
        )
    if plain(name) in KEYS and exact_box(rules, name) is None:
        return KEYS[plain(name)]
    return find_box(rules, name, poker)


def _points(rules: Rules, key: int | str, value: object) -> int | None:
    what = key if isinstance(key, str) else box_name(rules.boxes[key])
    if isinstance(value, str) and (dashed := _AFTER_A_DASH.fullmatch(value)):
        value = dashed[1]
        _check_not_minus(rules, key, what, read_points(value, what) or 0)
    if isinstance(key, str):
        return read_points(value, what)
    points = _miss(rules, key) if _is_scratch(value) else read_points(value, what)
    if points is not None:
        check_points(rules, key, points)
    return points


def _check_not_minus(rules: Rules, key: int | str, what: object, points: int) -> None:
    """The dash in `ones - 1` only parts the name from its points if they cannot be negative."""
    if isinstance(key, int):
        may_be_negative = box_points(rules, key)[0] < 0
    else:
        least = [box_points(rules, box)[0] for box in range(len(rules.boxes))]
        may_be_negative = key in ("upper", "total") and min(*least, rules.bonus.otherwise) < 0
    if may_be_negative and points > 0:
        raise InputError(
            say("{name} could be {points} or -{points}.", name=what, points=points),
            code="unclear-sign",
            fix=say("Put = before the points, and no space after a minus."),
        )


def _is_scratch(value: object) -> bool:
    text = unicodedata.normalize("NFKC", value) if isinstance(value, str) else ""
    return text.strip().lower() in SCRATCHES


def _miss(rules: Rules, box: int) -> int:
    """What a scratch mark stands for in this box."""
    miss, possible = rules.boxes[box].miss, box_points(rules, box)
    if miss not in possible:
        raise InputError(
            say(
                "{box} cannot hold {points}, which is what a dash or an x means.",
                box=box_name(rules.boxes[box]),
                points=miss,
            ),
            code="cannot-scratch",
            fix=say("Leave an open box blank."),
        )
    if miss and 0 in possible:
        raise InputError(
            say(
                "A mark in {box} could be 0, or a miss, which is {points}.",
                box=box_name(rules.boxes[box]),
                points=miss,
            ),
            code="unclear-scratch",
            fix=say("Write the points."),
        )
    return miss


def _open_boxes(rules: Rules, value: object, poker: bool) -> set[int]:
    listed = re.split(r"[+,;|&]| and ", value) if isinstance(value, str) else value
    if not isinstance(listed, list | tuple):
        raise InputError(
            say("open must list boxes, like open=sixes+chance, not {given}.", given=quoted(value)),
            code="open-not-a-list",
        )
    names = [name for item in listed for name in _names_in(rules, str(item).strip())]
    found: set[int] = set()
    for name in names:
        box = find_box(rules, name, poker)
        if box in found:
            raise given_twice(box_name(rules.boxes[box]))
        found.add(box)
    return found


def _names_in(rules: Rules, text: str) -> list[str]:
    """The names in one item of a list: "sixes chance" is two boxes, but "full house" is one."""
    if plain(text) in ("", "none"):
        return []
    words = text.split()
    are_boxes = all(exact_box(rules, word) is not None for word in words)
    return words if are_boxes and exact_box(rules, text) is None else [text]


def _open_ids(
    rules: Rules, points: tuple[int | None, ...], listed: set[int] | None
) -> tuple[str, ...]:
    """The boxes that are listed as open, or without a list those that have no points."""
    blank = {number for number, held in enumerate(points) if held is None}
    if listed is None:
        listed = blank
    if listed - blank:
        raise InputError(
            say("{box} is both open and filled.", box=box_name(rules.boxes[min(listed - blank)])),
            code="open-and-filled",
            fix=say("Keep one."),
        )
    return tuple(rules.boxes[number].id for number in sorted(listed))


def _games_with(entries: list[Entry]) -> Sentence:
    """A fix that names the games which know most of the card's boxes."""
    names = [entry.name for entry in entries if plain(entry.name) not in KEYS]
    for entry in entries:
        if plain(entry.name) == "open":
            names += [name for name in re.split(r"[+,;|]", str(entry.value)) if plain(name)]
    known = {
        game.id: sum(exact_box(game, name) is not None for name in names)
        for game in built_in_rules()
    }
    return say(
        "These boxes fit {games}: name the game with {argument}.",
        games=one_of(game for game, count in known.items() if count == max(known.values())),
        argument=Argument("game"),
    )
