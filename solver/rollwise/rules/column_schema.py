"""The keys of columns and of the difference in a rule file: checking, reading and writing them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from rollwise.base.sentences import say
from rollwise.base.text import quoted, suggest
from rollwise.rules.boxes import Box
from rollwise.rules.keys import (
    MAX_ROLLS,
    MAX_TIMES,
    Key,
    bad_rule,
    check_id,
    check_keys,
    data_from,
    fields_from,
    number,
    number_or_false,
    read_flag,
    read_id_or_false,
    read_name,
    word_among,
)
from rollwise.rules.names import plain
from rollwise.rules.rules import ORDERS, Column, Difference

MAX_COLUMNS = 8

#: The keys that stand for one field of `Column` each.
COLUMN_KEYS = {
    "name": Key(read_name, always=True),
    "order": Key(word_among(ORDERS)),
    "times": Key(number(1, MAX_TIMES)),
    "announce": Key(read_flag),
    "rolls": Key(number_or_false(1, MAX_ROLLS)),
}
DIFFERENCE_KEYS = dict.fromkeys(Difference._fields, Key(read_id_or_false))


def column_data(column: Column) -> dict[str, Any]:
    return data_from(column, Column("", ""), COLUMN_KEYS)


def read_columns(
    data: dict[str, Any],
    kept: tuple[Column, ...],
    boxes: tuple[Box, ...],
    top_keys: Collection[str],
) -> tuple[Column, ...]:
    """The columns that a file's keys make of those that it keeps of another game."""
    changes = data.get("columns", {})
    if not isinstance(changes, dict):
        raise bad_rule(
            say("columns must be tables, not {given}.", given=quoted(changes)),
            say("Write one for each column, like [columns.down] and [columns.free]."),
        )
    columns = {column.id: column for column in kept}
    count = len(columns.keys() | changes.keys())
    if count > MAX_COLUMNS:
        raise bad_rule(
            say(
                "columns: a game has at most {most} columns, not {count}.",
                most=MAX_COLUMNS,
                count=count,
            )
        )
    for id, keys in changes.items():
        check_id(id, "columns")
        path = f"columns.{id}"
        column = columns.get(id) or Column(id, id.replace("-", " ").capitalize())
        keys = check_keys(keys, path, COLUMN_KEYS, top_keys)
        columns[id] = column._replace(**fields_from(keys, path, COLUMN_KEYS))
    _check_apart(columns.values(), boxes)
    return tuple(columns.values())


def _check_apart(columns: Collection[Column], boxes: tuple[Box, ...]) -> None:
    """A typed name must lead to one column, and an id in `without` to a column or a box."""
    owners = {plain(box.id): f"boxes.{box.id}" for box in boxes}
    for column in columns:
        path = f"columns.{column.id}"
        # A name such as an arrow has no letters, and is then matched as it stands.
        for name in sorted({plain(column.id), plain(column.name) or column.name}):
            owner = owners.setdefault(name, path)
            if owner != path:
                raise bad_rule(
                    say(
                        "{key} and {other} share the name {name}: change one.",
                        key=path,
                        other=owner,
                        name=quoted(name),
                    )
                )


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
