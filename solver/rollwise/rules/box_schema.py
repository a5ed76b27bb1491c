"""The keys of a box in a rule file: checking them, and turning them into boxes and back."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from typing import Any

from rollwise.base.sentences import Sentence, one_of, say, verbatim
from rollwise.base.text import nearest, quoted, whole
from rollwise.rules.boxes import KINDS, MAX_FACE_VALUE, Box, FirstRoll
from rollwise.rules.keys import (
    MAX_POINTS,
    MAX_TIMES,
    Key,
    as_data,
    bad_rule,
    check_id,
    check_keys,
    data_from,
    fields_from,
    number,
    read_flag,
    read_id_or_false,
    read_name,
    read_names,
    read_signed,
    read_word,
)
from rollwise.rules.lattice import MAX_DICE
from rollwise.rules.names import common_names, plain

MAX_BOXES = 20
MAX_ALIASES = 20
#: Words that mean something else on a card or in a move.
RESERVED = ("open", "upper", "total", "extrabonus", "bonus", "keep", "hold", "stand", "undo")


def _points(value: object, path: str) -> int | str:
    if read_word(value) in ("sum", "matching"):
        return str(read_word(value))
    return whole(value, say('{key}, unless "sum" or "matching",', key=path), 0, MAX_POINTS)


def _total(value: object, path: str) -> tuple[int, int] | None:
    if value is False:
        return None
    ends = value if isinstance(value, list) and len(value) == 2 else [value, value]
    what = say("{key}, a sum or a range like [20, 30],", key=path)
    least, most = (whole(end, what, 0, MAX_FACE_VALUE * MAX_DICE) for end in ends)
    if least > most:
        raise bad_rule(
            say(
                "{key} runs from the least to the most: write [{least}, {most}].",
                key=path,
                least=most,
                most=least,
            )
        )
    return least, most


def _first_roll(value: object, path: str) -> FirstRoll | None:
    if not isinstance(value, dict):
        raise bad_rule(say("{key} must be like {{ plus = 5 }} or {{ times = 2 }}.", key=path))
    keys = {"plus": Key(read_signed), "times": Key(number(1, MAX_TIMES))}
    first_roll = FirstRoll(**fields_from(check_keys(value, path, keys), path, keys))
    return None if first_roll == FirstRoll() else first_roll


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
    "after": Key(read_id_or_false),
    "exact": Key(read_flag),
}


def box_data(box: Box) -> dict[str, Any]:
    return {"name": box.name, box.kind: as_data(box.needs)} | data_from(
        box, Box(*box[:5]), BOX_KEYS
    )


def read_boxes(
    data: dict[str, Any], kept: tuple[Box, ...], top_keys: Collection[str]
) -> tuple[Box, ...]:
    """The boxes that a file's keys make of those that it keeps of another game, in card order."""
    boxes = {box.id: box for box in kept}
    changes = check_keys(data.get("boxes", {}), "boxes")
    count = len(boxes.keys() | changes.keys())
    if not 1 <= count <= MAX_BOXES:
        raise bad_rule(
            say("boxes: a game has 1 to {most} boxes, not {count}.", most=MAX_BOXES, count=count),
            say("Drop some with without.")
            if count
            else say("Add [boxes.NAME] tables, or extends."),
        )
    for id, keys in changes.items():
        check_id(id, "boxes")
        boxes[id] = _box(id, check_keys(keys, f"boxes.{id}", [*BOX_KEYS, *KINDS], top_keys), boxes)
    ordered = sorted(boxes.values(), key=lambda box: box.needs if box.kind == "face" else 7)
    _check_apart(ordered)
    return tuple(ordered)


def _box(id: str, keys: dict[str, Any], boxes: dict[str, Box]) -> Box:
    path, kinds = f"boxes.{id}", [kind for kind in KINDS if kind in keys]
    if len(kinds) > 1:
        raise bad_rule(
            say(
                "{key} has both {one} and {other}: keep one.",
                key=path,
                one=kinds[0],
                other=kinds[1],
            )
        )
    if not kinds and "total" not in keys and id not in boxes:
        meant = common_names().get(plain(id))
        close = meant if meant in boxes else nearest(id, boxes)
        raise bad_rule(
            say(
                "{key} is a new box, so it needs one of the keys {keys}.",
                key=path,
                keys=one_of([*KINDS, "total"]),
            ),
            say("Or did you mean {nearest}?", nearest=close) if close else None,
        )
    points = "matching" if kinds == ["face"] else "sum"
    box = boxes.get(id) or Box(id, id.replace("-", " ").capitalize(), "any", True, points)
    for kind in kinds:
        box = box._replace(kind=kind, needs=KINDS[kind].read(keys[kind], f"{path}.{kind}"))
    box = box._replace(**fields_from(keys, path, BOX_KEYS))
    if box.exact and box.same_face and box.kind == "groups" and len(box.needs) > 1:
        raise bad_rule(
            say(
                "{key} has both exact and same-face, but exact groups cannot share a face.",
                key=path,
            ),
            say("Set one of them to false."),
        )
    # A box that no longer needs groups loses what the extended game said of them.
    return box if box.kind == "groups" else box._replace(same_face=False, exact=False)


def _check_apart(boxes: list[Box]) -> None:
    """A typed name, or a face of the upper section, must lead to one box."""
    owners: dict[Sentence, str] = {}
    for box in boxes:
        names = {plain(name) for name in (box.id, box.name, *box.aliases)}
        if names.intersection(RESERVED):
            raise bad_rule(
                say("boxes.{id}: no box can be called {names}.", id=box.id, names=one_of(RESERVED))
            )
        claims = [say("the name {name}", name=quoted(name)) for name in sorted(names)]
        if box.kind == "face":
            claims.append(verbatim(f"face = {box.needs}"))
        for claim in claims:
            owner = owners.setdefault(claim, box.id)
            if owner != box.id:
                raise bad_rule(
                    say(
                        "boxes.{id} and {other} share {claim}: change one.",
                        id=box.id,
                        other=owner,
                        claim=claim,
                    )
                )
