"""The keys of a box in a rule file: checking them, and turning them into boxes and back."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import partial
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.text import listed, nearest, quoted, suggest, whole
from rollwise.rules.boxes import KINDS, Box, FirstRoll
from rollwise.rules.keys import (
    MAX_NAME,
    MAX_POINTS,
    Key,
    as_data,
    check_keys,
    data_from,
    fields_from,
    number,
    read_flag,
    read_name,
    read_names,
    read_signed,
    read_word,
)
from rollwise.rules.lattice import MAX_DICE
from rollwise.rules.names import common_names, plain

MAX_BOXES = 20
MAX_ALIASES = 20
MAX_TIMES = 10
#: Words that mean something else on a card or in a move.
RESERVED = ("open", "upper", "total", "extrabonus", "bonus", "keep", "hold", "stand", "undo")


def _points(value: object, path: str) -> int | str:
    if read_word(value) in ("sum", "matching"):
        return str(read_word(value))
    return whole(value, f'{path}, unless "sum" or "matching",', 0, MAX_POINTS)


def _total(value: object, path: str) -> tuple[int, int] | None:
    if value is False:
        return None
    ends = value if isinstance(value, list) and len(value) == 2 else [value, value]
    what = f"{path}, a sum or a range like [20, 30],"
    least, most = (whole(end, what, 0, 6 * MAX_DICE) for end in ends)
    if least > most:
        raise InputError(f"{path} runs from the least to the most: write [{most}, {least}].")
    return least, most


def _first_roll(value: object, path: str) -> FirstRoll | None:
    if not isinstance(value, dict):
        raise InputError(f"{path} must be like {{ plus = 5 }} or {{ times = 2 }}.")
    keys = {"plus": Key(read_signed), "times": Key(number(1, MAX_TIMES))}
    first_roll = FirstRoll(**fields_from(check_keys(value, path, keys), path, keys))
    return None if first_roll == FirstRoll() else first_roll


def _after(value: object, path: str) -> str | None:
    return None if value is False else read_name(read_word(value), path)


#: The keys that stand for one field of `Box` each. What a box needs is in `boxes.KINDS`.
BOX_KEYS = {
    "name": Key(read_name, always=True),
    "points": Key(_points, always=True),
    "same-face": Key(read_flag),
    "aliases": Key(partial(read_names, most=MAX_ALIASES)),
    "total": Key(_total),
    "plus": Key(read_signed),
    "miss": Key(read_signed),
    "first-roll": Key(_first_roll),
    "after": Key(_after),
}


def box_data(box: Box) -> dict[str, Any]:
    return {"name": box.name, box.kind: as_data(box.needs)} | data_from(
        box, Box(*box[:5]), BOX_KEYS
    )


def read_boxes(
    data: dict[str, Any], base: tuple[Box, ...], top_keys: Collection[str]
) -> tuple[Box, ...]:
    """The boxes that a file's keys make of those that it extends, in card order."""
    boxes = {box.id: box for box in base}
    for id in dict.fromkeys(read_names(data.get("without", []), "without", MAX_BOXES)):
        if id not in boxes:
            fix = suggest(id, boxes) if boxes else "Remove it, or add extends."
            raise InputError(f"without names {quoted(id)}, which is not a box here. {fix}")
        del boxes[id]
    changes = check_keys(data.get("boxes", {}), "boxes")
    count = len(boxes.keys() | changes.keys())
    if not 1 <= count <= MAX_BOXES:
        fix = "drop some with without" if count else "add [boxes.NAME] tables, or extends"
        raise InputError(f"boxes: a game has 1 to {MAX_BOXES} boxes, not {count}: {fix}.")
    for id, keys in changes.items():
        _check_id(id)
        boxes[id] = _box(id, check_keys(keys, f"boxes.{id}", [*BOX_KEYS, *KINDS], top_keys), boxes)
    ordered = sorted(boxes.values(), key=lambda box: box.needs if box.kind == "face" else 7)
    _check_apart(ordered)
    return tuple(ordered)


def _check_id(id: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id) or id.isdigit() or len(id) > MAX_NAME:
        raise InputError(
            f"boxes.{quoted(id)}: write a box's id like two-pairs: lower case and hyphens."
        )


def _box(id: str, keys: dict[str, Any], boxes: dict[str, Box]) -> Box:
    path, kinds = f"boxes.{id}", [kind for kind in KINDS if kind in keys]
    if len(kinds) > 1:
        raise InputError(f"{path} has both {kinds[0]} and {kinds[1]}: keep one.")
    if not kinds and "total" not in keys and id not in boxes:
        meant = common_names().get(plain(id))
        close = meant if meant in boxes else nearest(id, boxes)
        raise InputError(
            f"{path} is a new box, so it needs one of the keys {listed([*KINDS, 'total'], 'or')}."
            + (f" Or did you mean {close}?" if close else "")
        )
    points = "matching" if kinds == ["face"] else "sum"
    box = boxes.get(id) or Box(id, id.replace("-", " ").capitalize(), "any", True, points)
    for kind in kinds:
        box = box._replace(kind=kind, needs=KINDS[kind].read(keys[kind], f"{path}.{kind}"))
    return box._replace(**fields_from(keys, path, BOX_KEYS))


def _check_apart(boxes: list[Box]) -> None:
    """A typed name, or a face of the upper section, must lead to one box."""
    owners: dict[str, str] = {}
    for box in boxes:
        names = {plain(name) for name in (box.id, box.name, *box.aliases)}
        if names.intersection(RESERVED):
            raise InputError(f"boxes.{box.id}: no box can be called {listed(RESERVED, 'or')}.")
        claims = [f"the name {quoted(name)}" for name in names]
        claims += [f"face = {box.needs}"] if box.kind == "face" else []
        for claim in claims:
            if owners.setdefault(claim, box.id) != box.id:
                raise InputError(f"boxes.{box.id} and {owners[claim]} share {claim}: change one.")
