"""The keys of a rule file: checking them, and turning them into rules and back."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.text import quoted, whole
from rollwise.rules.box_schema import box_data, read_boxes
from rollwise.rules.boxes import extreme_points
from rollwise.rules.keys import (
    MAX_POINTS,
    Key,
    check_keys,
    data_from,
    fields_from,
    number,
    one_of,
    read_flag,
    read_name,
    read_signed,
)
from rollwise.rules.lattice import MAX_DICE
from rollwise.rules.rules import Bonus, Rules, Tier, alike_box, upper_count

VERSION = 1
MAX_ROLLS = 5
MAX_TIERS = 10

JOKERS = ("none", "forced", "free", "maximum")
ORDERS = ("any", "forced", "upper-first")


def _wild(value: object, path: str) -> int | None:
    return None if value is False else whole(value, f"{path}, unless false,", 1, 6)


#: The keys that stand for one field of `Rules` each.
GAME_KEYS = {
    "name": Key(read_name, always=True),
    "dice": Key(number(1, MAX_DICE), always=True),
    "rolls": Key(number(1, MAX_ROLLS), always=True),
    "joker": Key(one_of(JOKERS), always=True),
    "extra-bonus": Key(number(0, MAX_POINTS), always=True),
    "order": Key(one_of(ORDERS)),
    "save-rerolls": Key(read_flag),
    "wild": Key(_wild),
}
TOP_KEYS = ("version", "extends", *GAME_KEYS, "without", "upper-bonus", "boxes")
BONUS_KEYS = ("threshold", "points", "tiers", "otherwise")


def rules_from(data: dict[str, Any], id: str, source: str, base: Rules | None = None) -> Rules:
    """The rules that a file's keys make of the rules that it extends."""
    base = base or Rules("", "")
    version = whole(data.get("version", VERSION), "version", 1, 10**6)
    if version > VERSION:
        raise InputError(f"version is {version}, but this Rollwise reads {VERSION}: upgrade it.")
    check_keys(data, "", TOP_KEYS)
    fields: dict[str, Any] = (
        vars(base) | {"id": id, "name": id, "source": source} | fields_from(data, "", GAME_KEYS)
    )
    rules = replace(
        Rules(**fields),
        boxes=read_boxes(data, base.boxes, TOP_KEYS),
        bonus=_bonus(data.get("upper-bonus", {}), base.bonus),
    )
    _check_together(rules)
    return rules if upper_count(rules) else replace(rules, bonus=Bonus())


def data_of(rules: Rules) -> dict[str, Any]:
    """The keys of a file that gives these rules without extending another."""
    bonus: dict[str, Any] = {"threshold": rules.bonus_threshold, "points": rules.bonus_points}
    if rules.bonus.tiers[1:]:
        bonus = {"tiers": list(map(list, rules.bonus.tiers))}
    if rules.bonus.otherwise:
        bonus["otherwise"] = rules.bonus.otherwise
    return {
        "version": VERSION,
        **data_from(rules, Rules("", ""), GAME_KEYS),
        "upper-bonus": bonus,
        "boxes": {box.id: box_data(box) for box in rules.boxes},
    }


def _bonus(value: object, base: Bonus) -> Bonus:
    keys = check_keys(value, "upper-bonus", BONUS_KEYS, TOP_KEYS)
    otherwise = read_signed(keys.get("otherwise", base.otherwise), "upper-bonus.otherwise")
    plain = keys.keys() & {"threshold", "points"}
    if "tiers" in keys and plain:
        raise InputError("upper-bonus has tiers in place of threshold and points: keep one form.")
    if "tiers" in keys:
        tiers = _tiers(keys["tiers"])
    elif keys.get("points") == 0 and not otherwise and "threshold" not in keys:
        tiers = ()
    elif len(plain) == 1 and len(base.tiers) != 1:
        raise InputError("a new upper-bonus needs both threshold and points.")
    elif plain:
        given = (base.tiers[0]._asdict() if base.tiers else {}) | keys
        tiers = (_tier(given["threshold"], given["points"], "upper-bonus."),)
    else:
        tiers = base.tiers
    if otherwise and not tiers:
        raise InputError("upper-bonus.otherwise needs a threshold and points, or tiers.")
    return Bonus(tiers, otherwise) if otherwise or any(tier.points for tier in tiers) else Bonus()


def _tier(threshold: object, points: object, path: str) -> Tier:
    return Tier(
        read_signed(threshold, f"{path}threshold"), whole(points, f"{path}points", 0, MAX_POINTS)
    )


def _tiers(value: Any) -> tuple[Tier, ...]:
    is_short_list = isinstance(value, list) and 1 <= len(value) <= MAX_TIERS
    if not (is_short_list and all(isinstance(pair, list) and len(pair) == 2 for pair in value)):
        raise InputError(
            f"upper-bonus.tiers must list 1 to {MAX_TIERS} pairs of a threshold and its points, "
            f"like [[63, 35], [71, 55]], not {quoted(value)}."
        )
    tiers = sorted(_tier(at, points, "in upper-bonus.tiers, each ") for at, points in value)
    if len({tier.threshold for tier in tiers}) < len(tiers):
        raise InputError("upper-bonus.tiers has a threshold twice: keep one.")
    return tuple(tiers)


def _check_together(rules: Rules) -> None:
    alike = alike_box(rules)
    if rules.extra_bonus or rules.joker != "none":
        turn_off = 'set joker = "none" and extra-bonus = 0'
        if rules.wild:
            raise InputError(f"wild cannot be combined with a joker or an extra-bonus: {turn_off}.")
        if alike is None:
            raise InputError(
                f"joker and extra-bonus need a box for all dice alike (groups = [{rules.dice}]): "
                f"add one, or {turn_off}."
            )
    for box in rules.boxes:
        if abs(points := max(extreme_points(box, rules.dice), key=abs)) > MAX_POINTS:
            raise InputError(
                f"boxes.{box.id} could score {points:,}, but a box scores from {-MAX_POINTS:,} to "
                f"{MAX_POINTS:,} in all: change its points, plus or first-roll."
            )
        if box.after and (alike is None or not box.id != box.after == rules.boxes[alike].id):
            raise InputError(
                f"boxes.{box.id}.after can only name another box, the one for all dice alike "
                f"(groups = [{rules.dice}]), not {quoted(box.after)}."
            )
