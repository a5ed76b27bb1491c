"""Keys that a rule file sets, but that can have no effect on its game."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rollwise.base.sentences import Sentence, say
from rollwise.rules.boxes import PIPS, Box
from rollwise.rules.rules import Rules, column_boxes, upper_count


def idle_keys(data: dict[str, Any], rules: Rules) -> Iterator[tuple[str, Sentence]]:
    """Each such key's path, and why it is idle. A key that only states its default is not."""
    uppers, boxes = upper_count(rules), column_boxes(rules)
    has_rerolls = max(rules.rolls, rules.last_turn_rolls or 0) > 1 or rules.bonus_rolls > 0
    no_rerolls = say("a turn has only one roll")

    def has_nothing_to_sort(order: str | None) -> bool:
        return order in ("upper-first", "lower-first") and uppers in (0, len(boxes))

    one_section = say("the card does not have both upper and lower boxes")
    if any(data.get("upper-bonus", {}).values()) and not uppers:
        yield "upper-bonus", say("the card has no upper box")
    if "order" in data and has_nothing_to_sort(rules.order):
        yield "order", one_section
    if (
        "order" in data
        and rules.order != "any"
        and rules.columns
        and all(column.order for column in rules.columns)
    ):
        yield "order", say("every column has an order of its own")
    if data.get("save-rerolls") and rules.rolls == 1:
        yield "save-rerolls", no_rerolls
    adds_dice = any(isinstance(box.points, str) or box.total for box in boxes)
    if "face-values" in data and rules.face_values != PIPS and not adds_dice:
        yield "face-values", say("no box adds up dice")
    for box in boxes:
        for key, why in _in_a_box(data.get("boxes", {}).get(box.id, {}), box, rules):
            yield f"boxes.{box.id}.{key}", why
    for column in rules.columns:
        keys = data.get("columns", {}).get(column.id, {})
        if "order" in keys and has_nothing_to_sort(column.order):
            yield f"columns.{column.id}.order", one_section
        if keys.get("announce") and not has_rerolls:
            yield f"columns.{column.id}.announce", no_rerolls


def _in_a_box(keys: dict[str, Any], box: Box, rules: Rules) -> Iterator[tuple[str, Sentence]]:
    for key in ("same-face", "exact"):
        if keys.get(key) and box.kind != "groups":
            yield key, say("it is for a box with groups, and this one has {kind}", kind=box.kind)
    if keys.get("same-face") and box.kind == "groups" and len(box.needs) == 1:
        yield "same-face", say("the box has only one group")
    can_be_late = any(column.rolls for column in rules.columns)
    if keys.get("miss") and box.kind == "any" and not (box.total or box.after or can_be_late):
        yield "miss", say("no roll misses the box")
