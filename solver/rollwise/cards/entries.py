"""From named entries to a checked card. Every way of writing a card ends here."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.text import listed, quoted, whole
from rollwise.cards.card import (
    Card,
    box_points,
    boxes_total,
    could_hold,
    possible_uppers,
    upper_bonus,
)
from rollwise.rules.describe import ORDER_WORDS
from rollwise.rules.files import built_in_rules
from rollwise.rules.names import ForeignBoxError, exact_box, find_box, plain
from rollwise.rules.rules import Rules, alike_box, boxes_before, upper_count

MAX_SCORE = 100_000
SCRATCHES = ("x", "-", "–", "—", "−", "/", "×", "✗", "✘", "--")

#: What a card can give beside its boxes, by plain name.
KEYS = {
    "open": "open",
    "upper": "upper",
    "total": "total",
    "saved": "saved",
    "savedrerolls": "saved",
    "extrabonus": "extra-bonus",
    "yahtzeebonus": "extra-bonus",
}


class Entry(NamedTuple):
    """A box, or one of the other keys of a card. `where` starts a message about it."""

    name: str
    value: object
    where: str = ""


def card_from(rules: Rules, entries: Iterable[Entry], poker: bool = False) -> Card:
    """The card with these entries. `poker` says that the dice were given as poker faces."""
    entries = list(entries)
    given: dict[str | int, int | None] = {}
    listed_open: set[int] | None = None
    for name, value, where in entries:
        try:
            if plain(name) in ("bonus", "upperbonus"):
                raise InputError("The upper bonus is worked out from the boxes: leave it out.")
            is_key = plain(name) in KEYS and exact_box(rules, name) is None
            key = KEYS[plain(name)] if is_key else find_box(rules, name, poker)
            label = key if isinstance(key, str) else rules.boxes[key].name
            if key in given:
                raise InputError(f"{label} is given twice: keep one.")
            given[key] = None if key == "open" else read_points(value, label)
            if key == "open":
                listed_open = _open_boxes(rules, value, poker)
            elif isinstance(key, int):
                given[key] = _miss(rules, key) if _is_scratch(value) else given[key]
                _check_points(rules, key, given[key])
        except ForeignBoxError as error:
            raise InputError(f"{where}{error} {_games_with(entries)}") from None
        except InputError as error:
            raise InputError(f"{where}{error}") from None

    points = tuple(given.get(number) for number in range(len(rules.boxes)))
    is_open = {n for n, held in enumerate(points) if held is None}
    for number in sorted((listed_open or set()) - is_open):
        raise InputError(f"{rules.boxes[number].name} is both open and filled: keep one.")
    ids = tuple(rules.boxes[n].id for n in sorted(is_open if listed_open is None else listed_open))
    card = Card(rules, ids, points, None, None, given.get("extra-bonus") or 0)
    card = replace(card, saved=given.get("saved") or 0)
    _check_order(card)
    _check_saved(card)
    _check_extra_bonus(card)
    card = replace(card, upper=_upper(card, given.get("upper")))
    return replace(card, total=_total(card, given.get("total"), listed_open is not None))


def read_points(value: object, label: str) -> int | None:
    """A cell's points: None for a blank, 0 for a scratch."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10:
        value = int(value)
    elif isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().lower()
        if _is_scratch(text) or not text:
            return 0 if text else None
        number = re.fullmatch(
            r"([-+]?[0-9]{1,9})(?:[.,]0{0,2}|\.0{4,})?(?: ?(?:p|pts?|points?))?",
            re.sub(r"^[−–]", "-", text),
        )
        is_scientific = re.fullmatch(r"[0-9](\.[0-9]{1,15})?e\+?0?[0-9]", text)
        value = int(number[1]) if number else round(float(text), 9) if is_scientific else value
    return None if value is None else whole(value, label, -MAX_SCORE, MAX_SCORE)


def _is_scratch(value: object) -> bool:
    text = unicodedata.normalize("NFKC", value) if isinstance(value, str) else ""
    return text.strip().lower() in SCRATCHES


def _miss(rules: Rules, number: int) -> int:
    """What a scratch mark stands for in this box."""
    box, possible = rules.boxes[number], box_points(rules, number)
    if box.miss not in possible:
        raise InputError(
            f"{box.name} cannot hold {box.miss}, which is what a dash or an x means: "
            "leave an open box blank."
        )
    if box.miss and 0 in possible:
        raise InputError(
            f"A mark in {box.name} could be 0, or a miss, which is {box.miss}: write the points."
        )
    return box.miss


def _open_boxes(rules: Rules, value: object, poker: bool) -> set[int]:
    names = re.split(r"[+,;|&]| and ", value) if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        raise InputError(f"open must list boxes, like open=sixes+chance, not {quoted(value)}.")
    found: set[int] = set()
    for name in (str(name).strip() for name in names):
        if plain(name) in ("", "none"):
            continue
        # "sixes chance" is two boxes, but "full house" is one.
        words = name.split()
        apart = exact_box(rules, name) is None and all(
            exact_box(rules, word) is not None for word in words
        )
        for box in (find_box(rules, part, poker) for part in (words if apart else [name])):
            if box in found:
                raise InputError(f"{rules.boxes[box].name} is given twice: keep one.")
            found.add(box)
    return found


def _games_with(entries: list[Entry]) -> str:
    names = [entry.name for entry in entries if plain(entry.name) not in KEYS]
    for entry in entries:
        if plain(entry.name) == "open":
            names += [name for name in re.split(r"[+,;|]", str(entry.value)) if plain(name)]
    known = {
        game.id: sum(exact_box(game, name) is not None for name in names)
        for game in built_in_rules()
    }
    best = [game for game, count in known.items() if count == max(known.values())]
    return f"These boxes fit {listed(best, 'or')}: name the game with `game=`."


def _check_points(rules: Rules, box: int, points: int | None) -> None:
    possible = box_points(rules, box)
    if points is not None and points not in possible:
        name = rules.boxes[box].name
        has_extra = rules.extra_bonus and box == alike_box(rules) and points > possible[-1]
        fix = " Give extra bonuses apart, as extra-bonus=N." if has_extra else ""
        raise InputError(
            f"{name} cannot hold {points} in {rules.name}: it is {_spans(possible)}.{fix}"
        )


def _spans(numbers: list[int]) -> str:
    """Sorted numbers in words: "0 or 5 to 30"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = [[f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run) for run in runs]
    return listed((text for part in parts for text in part), "or")


def _check_order(card: Card) -> None:
    rules = card.game
    for number, box in enumerate(rules.boxes):
        if box.id in card.open:
            continue
        earlier = (rules.boxes[before] for before in boxes_before(rules, number))
        if skipped := [other.name for other in earlier if other.id in card.open]:
            raise InputError(
                f"{box.name} cannot be filled while {skipped[0]} is open: "
                f"{ORDER_WORDS[rules.order]} in {rules.name}."
            )
        if box.after and card.points[number] not in (None, box.miss):
            alike = alike_box(rules) or 0
            if max(could_hold(card)[alike]) <= 0:
                raise InputError(
                    f"{box.name} can only hold {box.miss} until {rules.boxes[alike].name} holds "
                    "points."
                )


def _check_saved(card: Card) -> None:
    rules = card.game
    if card.saved and not rules.save_rerolls:
        raise InputError(f"{rules.name} does not save rerolls: leave saved out of the card.")
    most = (rules.rolls - 1) * (card.turn - 1)
    if not 0 <= card.saved <= most:
        raise InputError(f"saved cannot be {card.saved}: the turns so far can save 0 to {most}.")


def _most_extra(card: Card) -> int:
    alike = alike_box(card.game)
    if alike is None or max(could_hold(card)[alike]) <= 0:
        return 0
    return card.game.extra_bonus * (card.turn - 2)


def _check_extra_bonus(card: Card) -> None:
    rules, extra = card.game, card.extra_bonus
    if not extra:
        return
    if not rules.extra_bonus:
        games = listed((game.id for game in built_in_rules() if game.extra_bonus), "or")
        raise InputError(f"{rules.name} has no extra bonus. Name the game with `game=`: {games}.")
    if extra % rules.extra_bonus or not 0 <= extra <= _most_extra(card):
        raise InputError(
            f"extra-bonus cannot be {extra} on this card: it is {rules.extra_bonus} for each box "
            f"filled with {rules.dice} alike after their own box has scored."
        )


def _upper(card: Card, given: int | None) -> int | None:
    possible = possible_uppers(card)
    if given is not None and given not in possible:
        raise InputError(
            f"upper cannot be {given}: the filled upper boxes add up to {_spans(possible)}."
        )
    return possible[0] if len(possible) == 1 else given


def _total(card: Card, given: int | None, short: bool) -> int | None:
    rules = card.game
    if card.points.count(None) == len(card.open) and (given is None or not short):
        if given not in (None, boxes_total(card)):
            raise InputError(
                f"total is {given}, but the boxes add up to {boxes_total(card)}: "
                "correct it, or list the open boxes with open= (open=none for a finished card)."
            )
        return boxes_total(card)
    uppers = upper_count(rules)
    subtotals = possible_uppers(card) if card.upper is None else [card.upper]
    with_bonus = [subtotal + upper_bonus(replace(card, upper=subtotal)) for subtotal in subtotals]
    lower = could_hold(card)[uppers:]
    # A box that is filled but not given may have been counted as 0.
    least = min(with_bonus) + card.extra_bonus + sum(points or 0 for points in card.points[uppers:])
    least += sum(min(*points, 0) for points in lower if points[1:])
    most = max(with_bonus) + _most_extra(card) + sum(map(max, lower))
    if given is not None and not least <= given <= most:
        raise InputError(
            f"total cannot be {given}: the filled boxes and bonuses make {least} to {most}."
        )
    return given
