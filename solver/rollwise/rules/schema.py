"""The keys of a rule file: checking them, and turning them into rules and back."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rollwise.errors import InputError
from rollwise.rules.boxes import KINDS, Box
from rollwise.rules.lattice import MAX_DICE
from rollwise.rules.names import common_names, plain
from rollwise.rules.rules import Rules, alike_box, upper_count
from rollwise.text import clean_name, listed, nearest, quoted, suggest, whole

VERSION = 1
MAX_ROLLS = 5
MAX_BOXES = 20
MAX_POINTS = 1000
MAX_NAME = 60
MAX_ALIASES = 20

JOKERS = ("none", "forced", "free")
#: Words that mean something else on a card or in a move.
RESERVED = ("open", "upper", "total", "extrabonus", "bonus", "keep", "hold", "stand", "undo")

_KEYS = "version name extends dice rolls joker extra-bonus without upper-bonus boxes"
_BOX_KEYS = ("name", "aliases", "points", "same-face", *KINDS)
_BLANK = Rules("", "", 5, 3, (), 0, 0, 0, "none")


def rules_from(data: dict[str, Any], id: str, source: str, base: Rules | None = None) -> Rules:
    """The rules that a file's keys make of the rules that it extends."""
    base = base or _BLANK
    version = whole(data.get("version", VERSION), "version", 1, 10**6)
    if version > VERSION:
        raise InputError(f"version is {version}, but this Rollwise reads {VERSION}: upgrade it.")
    _table(data, "", _KEYS.split())
    joker = _word(data.get("joker", base.joker))
    if joker not in JOKERS:
        raise InputError(f'joker must be "none", "forced" or "free", not {quoted(joker)}.')
    rules = Rules(
        id,
        _name(data["name"], "name") if "name" in data else id,
        whole(data.get("dice", base.dice), "dice", 1, MAX_DICE),
        whole(data.get("rolls", base.rolls), "rolls", 1, MAX_ROLLS),
        _boxes(data, base),
        *_bonus(data, base),
        whole(data.get("extra-bonus", base.extra_bonus), "extra-bonus", 0, MAX_POINTS),
        joker,
        source,
    )
    if (rules.extra_bonus or joker != "none") and alike_box(rules) is None:
        raise InputError(
            f"joker and extra-bonus need a box for all dice alike (groups = [{rules.dice}]): "
            'add one, or set joker = "none" and extra-bonus = 0.'
        )
    return rules if upper_count(rules) else replace(rules, bonus_threshold=0, bonus_points=0)


def data_of(rules: Rules) -> dict[str, Any]:
    """The keys of a file that gives these rules without extending another."""
    return {
        "version": VERSION,
        "name": rules.name,
        "dice": rules.dice,
        "rolls": rules.rolls,
        "joker": rules.joker,
        "extra-bonus": rules.extra_bonus,
        "upper-bonus": {"threshold": rules.bonus_threshold, "points": rules.bonus_points},
        "boxes": {box.id: _box_data(box) for box in rules.boxes},
    }


def _box_data(box: Box) -> dict[str, Any]:
    needs = list(box.needs) if isinstance(box.needs, tuple) else box.needs
    data = {"name": box.name, box.kind: needs, "points": box.points}
    rare = {"same-face": box.same_face, "aliases": list(box.aliases)}
    return data | {key: value for key, value in rare.items() if value}


def _table(value: object, path: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{path} must be a table, written [{path}], not {quoted(value)}.")
    for key in value:
        if keys is not None and key not in keys:
            fix = suggest(key, keys)
            if path and key in _KEYS.split():
                fix = "Move it above the first [table]."
            raise InputError(f"unknown key {quoted(f'{path}.{key}'.lstrip('.'))}. {fix}")
    return value


def _name(value: object, key: str) -> str:
    return clean_name(value, key, MAX_NAME)


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _names(value: object, key: str, most: int) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) > most:
        raise InputError(f'{key} must be a list like ["chance"], of at most {most} names.')
    return tuple(_name(item, f"Each name in {key}") for item in value)


def _bonus(data: dict[str, Any], base: Rules) -> tuple[int, int]:
    bonus = _table(data.get("upper-bonus", {}), "upper-bonus", ("threshold", "points"))
    points = whole(bonus.get("points", base.bonus_points), "upper-bonus.points", 0, MAX_POINTS)
    if not base.bonus_points and len(bonus) == 1 and bonus.get("points") != 0:
        raise InputError("a new upper-bonus needs both threshold and points.")
    threshold = bonus.get("threshold", base.bonus_threshold)
    threshold = whole(threshold, "upper-bonus.threshold", 1 if points else 0, MAX_POINTS)
    return (threshold, points) if points else (0, 0)


def _boxes(data: dict[str, Any], base: Rules) -> tuple[Box, ...]:
    boxes = {box.id: box for box in base.boxes}
    for id in dict.fromkeys(_names(data.get("without", []), "without", MAX_BOXES)):
        if id not in boxes:
            fix = suggest(id, boxes) if boxes else "Remove it, or add extends."
            raise InputError(f"without names {quoted(id)}, which is not a box here. {fix}")
        del boxes[id]
    changes = _table(data.get("boxes", {}), "boxes")
    count = len(boxes.keys() | changes.keys())
    if not 1 <= count <= MAX_BOXES:
        fix = "drop some with without" if count else "add [boxes.NAME] tables, or extends"
        raise InputError(f"boxes: a game has 1 to {MAX_BOXES} boxes, not {count}: {fix}.")
    for id, keys in changes.items():
        boxes[id] = _box(id, keys, boxes)
    ordered = sorted(boxes.values(), key=lambda box: box.needs if box.kind == "face" else 7)
    _check_apart(ordered)
    return tuple(ordered)


def _box(id: str, value: object, boxes: dict[str, Box]) -> Box:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id) or id.isdigit() or len(id) > MAX_NAME:
        raise InputError(
            f"boxes.{quoted(id)}: write a box's id like two-pairs: lower case and hyphens."
        )
    path = f"boxes.{id}"
    keys = _table(value, path, _BOX_KEYS)
    kinds = [kind for kind in KINDS if kind in keys]
    if len(kinds) > 1:
        raise InputError(f"{path} has both {kinds[0]} and {kinds[1]}: keep one.")
    if not kinds and id not in boxes:
        meant = common_names().get(plain(id))
        close = meant if meant in boxes else nearest(id, boxes)
        raise InputError(
            f"{path} is a new box, so it needs one of the keys {listed(KINDS, 'or')}."
            + (f" Or did you mean {close}?" if close else "")
        )
    default = "matching" if kinds == ["face"] else "sum"
    box = boxes.get(id) or Box(id, id.replace("-", " ").capitalize(), "", None, default)
    for kind in kinds:
        box = box._replace(kind=kind, needs=KINDS[kind].read(keys[kind], f"{path}.{kind}"))
    points = _word(keys.get("points", box.points))
    same_face = keys.get("same-face", box.same_face)
    if points not in ("sum", "matching"):
        points = whole(points, f'{path}.points, unless "sum" or "matching",', 0, MAX_POINTS)
    if not isinstance(same_face, bool):
        raise InputError(f"{path}.same-face must be true or false, not {quoted(same_face)}.")
    return box._replace(
        name=_name(keys.get("name", box.name), f"{path}.name"),
        aliases=_names(keys.get("aliases", list(box.aliases)), f"{path}.aliases", MAX_ALIASES),
        points=points,
        same_face=same_face,
    )


def _check_apart(boxes: list[Box]) -> None:
    """A typed name, or a face of the upper section, must lead to one box."""
    owners: dict[str, str] = {}
    for box in boxes:
        claims = {f"the name {quoted(plain(name))}" for name in (box.id, box.name, *box.aliases)}
        if claims & {f'the name "{word}"' for word in RESERVED}:
            raise InputError(f"boxes.{box.id}: no box can be called {listed(RESERVED, 'or')}.")
        for claim in claims | ({f"face = {box.needs}"} if box.kind == "face" else set()):
            if owners.setdefault(claim, box.id) != box.id:
                raise InputError(f"boxes.{box.id} and {owners[claim]} share {claim}: change one.")
