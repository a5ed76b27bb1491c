"""The keys of the difference in a rule file: checking them, and reading and writing them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from rollwise.base.sentences import say
from rollwise.base.text import quoted, suggest
from rollwise.rules.boxes import Box
from rollwise.rules.keys import Key, bad_rule, check_keys, fields_from, read_id_or_false
from rollwise.rules.rules import Difference

DIFFERENCE_KEYS = dict.fromkeys(Difference._fields, Key(read_id_or_false))


def difference_data(difference: Difference) -> dict[str, Any]:
    return {key: id for key, id in difference._asdict().items() if id}


def read_difference(
    data: dict[str, Any], base: Difference | None, boxes: tuple[Box, ...], top_keys: Collection[str]
) -> Difference | None:
    """The difference that a file's keys make of the one that it extends."""
    if data.get("difference") is False or (base is None and "difference" not in data):
        return None
    keys = check_keys(data.get("difference", {}), "difference", DIFFERENCE_KEYS, top_keys)
    ids = (difference_data(base) if base else {}) | fields_from(keys, "difference", DIFFERENCE_KEYS)
    if not (ids.get("high") and ids.get("low")):
        raise bad_rule(
            say("difference needs both high and low."),
            say('Name two boxes, like high = "max" and low = "min".'),
        )
    difference, kinds = Difference(**ids), {box.id: box.kind for box in boxes}
    named = difference_data(difference)
    for key, id in named.items():
        if id not in kinds:
            raise bad_rule(
                say(
                    "difference.{key} names {given}, which is not a box here.",
                    key=key,
                    given=quoted(id),
                ),
                suggest(id, kinds)
                if key in keys
                else say("Name another, or set difference = false."),
            )
        if key != "times" and kinds[id] == "face":
            raise bad_rule(
                say(
                    "difference.{key} names the upper box {id}, which is not solved.",
                    key=key,
                    id=id,
                ),
                say("Name a lower box."),
            )
    if len(set(named.values())) < len(named):
        raise bad_rule(say("difference names a box twice."), say("Give each key a box of its own."))
    return difference
