"""The keys of a rule file: checking them, and turning them into rules and back."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import quoted, suggest, whole
from rollwise.rules.box_schema import MAX_BOXES, box_data, read_boxes
from rollwise.rules.boxes import MAX_FACE_VALUE, Box, Counting
from rollwise.rules.checks import check_together
from rollwise.rules.column_schema import (
    MAX_COLUMNS,
    column_data,
    difference_data,
    read_columns,
    read_difference,
)
from rollwise.rules.keys import (
    MAX_POINTS,
    MAX_ROLLS,
    ONLY_SIX_SIDES,
    Key,
    bad_rule,
    check_keys,
    data_from,
    fields_from,
    number,
    number_or_false,
    read_flag,
    read_name,
    read_names,
    read_signed,
    word_among,
)
from rollwise.rules.lattice import FACES, MAX_DICE, Dice
from rollwise.rules.rules import (
    ORDERS,
    Bonus,
    Rules,
    Tier,
    column_boxes,
    upper_count,
    with_boxes_in_columns,
)

VERSION = 1
MAX_BONUS_ROLLS = 5
MAX_TIERS = 10

JOKERS = ("none", "forced", "free", "maximum")


def _face_values(value: object, path: str) -> Dice:
    if not isinstance(value, list) or len(value) != len(FACES):
        raise bad_rule(
            say(
                "{key} must list what each of the six faces is worth, "
                "like [9, 10, 11, 12, 13, 14], not {given}.",
                key=path,
                given=quoted(value),
            ),
            ONLY_SIX_SIDES if isinstance(value, list) else None,
        )
    each = say("Each number in {key}", key=path)
    return tuple(whole(worth, each, 0, MAX_FACE_VALUE) for worth in value)


#: The keys that stand for one field of `Rules` each.
GAME_KEYS = {
    "name": Key(read_name, always=True),
    "dice": Key(number(1, MAX_DICE), always=True),
    "rolls": Key(number(1, MAX_ROLLS), always=True),
    "joker": Key(word_among(JOKERS), always=True),
    "extra-bonus": Key(number(0, MAX_POINTS), always=True),
    "order": Key(word_among(ORDERS)),
    "save-rerolls": Key(read_flag),
    "wild": Key(number_or_false(1, 6)),
    "bonus-rolls": Key(number(0, MAX_BONUS_ROLLS)),
    "last-turn-rolls": Key(number_or_false(1, MAX_ROLLS)),
    "face-values": Key(_face_values),
    "count": Key(number_or_false(1, MAX_DICE)),
}
TOP_KEYS = (
    "version",
    "extends",
    *GAME_KEYS,
    "without",
    "upper-bonus",
    "difference",
    "columns",
    "boxes",
)
BONUS_KEYS = ("threshold", "points", "tiers", "otherwise")


def rules_from(data: dict[str, Any], id: str, source: str, base: Rules | None = None) -> Rules:
    """The rules that a file's keys make of the rules that it extends."""
    base = replace(base, boxes=column_boxes(base), column_boxes=()) if base else Rules("", "")
    version = whole(data.get("version", VERSION), "version", 1, 10**6)
    if version > VERSION:
        raise InputError(
            say(
                "version is {version}, but this Rollwise reads {known}: upgrade it.",
                version=version,
                known=VERSION,
            ),
            code="newer-version",
        )
    check_keys(data, "", TOP_KEYS)
    fields: dict[str, Any] = (
        vars(base) | {"id": id, "name": id, "source": source} | fields_from(data, "", GAME_KEYS)
    )
    kept = _without(base, data.get("without", []))
    boxes = read_boxes(data, kept.boxes, TOP_KEYS)
    rules = replace(
        Rules(**fields),
        boxes=boxes,
        columns=read_columns(data, kept.columns, boxes, TOP_KEYS),
        difference=read_difference(data, base.difference, boxes, TOP_KEYS),
        bonus=_bonus(data.get("upper-bonus", {}), base.bonus),
    )
    rules = replace(rules, boxes=tuple(_counted(rules, box) for box in rules.boxes))
    check_together(rules)
    return with_boxes_in_columns(rules if upper_count(rules) else replace(rules, bonus=Bonus()))


def _without(base: Rules, value: object) -> Rules:
    """The rules without the boxes and columns that the key `without` lists."""
    dropped = read_names(value, "without", MAX_BOXES + MAX_COLUMNS)
    ids = [box.id for box in base.boxes] + [column.id for column in base.columns]
    for id in dropped:
        if id not in ids:
            raise bad_rule(
                say("without names {given}, which is not a box here.", given=quoted(id)),
                suggest(id, ids) if ids else say("Remove it, or add extends."),
            )
    return replace(
        base,
        boxes=tuple(box for box in base.boxes if box.id not in dropped),
        columns=tuple(column for column in base.columns if column.id not in dropped),
    )


def _counted(rules: Rules, box: Box) -> Box:
    dice = None if rules.count == rules.dice else rules.count
    is_low = rules.difference is not None and box.id == rules.difference.low
    return box._replace(counting=Counting(rules.face_values, dice, reads_least=is_low))


def data_of(rules: Rules) -> dict[str, Any]:
    """The keys of a file that gives these rules without extending another."""
    bonus: dict[str, Any] = {"threshold": rules.bonus_threshold, "points": rules.bonus_points}
    if rules.bonus.tiers[1:]:
        bonus = {"tiers": list(map(list, rules.bonus.tiers))}
    if rules.bonus.otherwise:
        bonus["otherwise"] = rules.bonus.otherwise
    data = {"version": VERSION, **data_from(rules, Rules("", ""), GAME_KEYS), "upper-bonus": bonus}
    if rules.difference:
        data["difference"] = difference_data(rules.difference)
    if rules.columns:
        data["columns"] = {column.id: column_data(column) for column in rules.columns}
    return data | {"boxes": {box.id: box_data(box) for box in column_boxes(rules)}}


def _bonus(value: object, base: Bonus) -> Bonus:
    keys = check_keys(value, "upper-bonus", BONUS_KEYS, TOP_KEYS)
    otherwise = read_signed(keys.get("otherwise", base.otherwise), "upper-bonus.otherwise")
    plain = keys.keys() & {"threshold", "points"}
    if "tiers" in keys and plain:
        raise bad_rule(
            say("upper-bonus has tiers in place of threshold and points: keep one form.")
        )
    if "tiers" in keys:
        tiers = _tiers(keys["tiers"])
    elif keys.get("points") == 0 and not otherwise and "threshold" not in keys:
        tiers = ()
    elif len(plain) == 1 and len(base.tiers) != 1:
        raise bad_rule(say("a new upper-bonus needs both threshold and points."))
    elif plain:
        given = (base.tiers[0]._asdict() if base.tiers else {}) | keys
        threshold = read_signed(given["threshold"], "upper-bonus.threshold")
        tiers = (Tier(threshold, whole(given["points"], "upper-bonus.points", 0, MAX_POINTS)),)
    else:
        tiers = base.tiers
    if otherwise and not tiers:
        raise bad_rule(say("upper-bonus.otherwise needs a threshold and points, or tiers."))
    return Bonus(tiers, otherwise) if otherwise or any(tier.points for tier in tiers) else Bonus()


def _tier(threshold: object, points: object) -> Tier:
    return Tier(
        whole(threshold, say("in upper-bonus.tiers, each threshold"), -MAX_POINTS, MAX_POINTS),
        whole(points, say("in upper-bonus.tiers, each tier's points"), 0, MAX_POINTS),
    )


def _tiers(value: Any) -> tuple[Tier, ...]:
    is_short_list = isinstance(value, list) and 1 <= len(value) <= MAX_TIERS
    if not (is_short_list and all(isinstance(pair, list) and len(pair) == 2 for pair in value)):
        raise bad_rule(
            say(
                "upper-bonus.tiers must list 1 to {most} pairs of a threshold and its points, "
                "like [[63, 35], [71, 55]], not {given}.",
                most=MAX_TIERS,
                given=quoted(value),
            )
        )
    tiers = sorted(_tier(threshold, points) for threshold, points in value)
    if len({tier.threshold for tier in tiers}) < len(tiers):
        raise bad_rule(say("upper-bonus.tiers has a threshold twice: keep one."))
    return tuple(tiers)
