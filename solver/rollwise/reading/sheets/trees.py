"""JSON as a grid: a row for each card, or for each box of each card."""

from __future__ import annotations

import re
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.text import quoted
from rollwise.reading.notation import read_json
from rollwise.reading.sheets.grids import Cell, Grid, check_size, count_boxes, grid_of
from rollwise.reading.sheets.labels import DATE, ENTRIES, is_points, read_label
from rollwise.rules.names import plain
from rollwise.rules.rules import Rules

Record = dict[str, Any]

#: Keys that hold a card without being a player's name.
_HOLDER = re.compile(r".*(card|sheet|board|state|data|score|player|game|row|boxe|categorie)s?")
_HALF = re.compile(r"(upper|lower|top|bottom|ober|unter).*")


def json_grid(rules: Rules, text: str) -> Grid:
    text, breaks = re.subn(r"\}[ \t]*\n\s*\{", "},{", text)  # JSON Lines.
    text = f"[{text}]" if breaks else text
    try:
        records = _records(rules, read_json(f'{{"": {text}}}')[""])
    except RecursionError:
        raise InputError('this is nested too deep: a JSON card looks like {"ones": 3}.') from None
    if count_boxes(rules, records):
        # Where an app keeps both the cards and the turns that led to them, the cards say it all.
        records = [r for r in records if "box" not in r or count_boxes(rules, [r])]
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_size(len(records), len(keys))
    grid = grid_of([keys, *([record.get(key) for key in keys] for record in records)], "{row}")

    def placed(key: str, cell: Cell) -> Cell:
        entry = f" of entry {int(cell.place) - 1}" if records[1:] and cell.place != "1" else ""
        return Cell(cell.text, f"key {quoted(key)}{entry}")

    return [list(map(placed, keys, row)) for row in grid]


def _records(rules: Rules, node: Any) -> list[Record]:
    check_size(len(node), 0)
    if isinstance(node, dict):
        return _from_object(rules, node)
    if all(isinstance(row, list) and not any(isinstance(v, dict) for v in row) for row in node):
        return [{"#" * n: value for n, value in enumerate(row[:201], 1)} for row in node]
    items = [_records(rules, item) for item in node if isinstance(item, dict | list)]
    # An item of several records is a game if they name players, and else one player's boxes.
    return [
        {"game" if "player" in record else "player": seat} | record
        if items[1:] and records[1:]
        else record
        for seat, records in enumerate(items, 1)
        for record in records
    ]


def _has_boxes(rules: Rules, records: list[Record]) -> bool:
    firsts = [str(record.get("#", "")) for record in records]
    return any("box" in r for r in records) or count_boxes(rules, [*records, firsts]) > 0


def _from_object(rules: Rules, node: Record) -> list[Record]:
    """Flat records. Each takes on what the objects round it say of its player and its game."""
    values, parts = _split(rules, node)
    cards = {key: records for key, records in parts.items() if _has_boxes(rules, records)}
    own = _tidied(rules, values, is_leaf=not cards)
    kinds = {key: read_label(rules, key).kind for key in own}
    found = [own] if not cards or "box" in kinds.values() else []
    if any(not _HOLDER.fullmatch(plain(key)) for key in cards):
        # Beside a player's card, an object without boxes may be another player's.
        objects = [key for key in parts if isinstance(node.get(key), dict)]
        cards |= {key: parts[key] for key in objects if not read_label(rules, key).kind}
    shared = {key: own[key] for key in own if kinds[key] in ("player", "game", "date")}
    entries = {k: own[k] for k in own if not found and (kinds[k] in ENTRIES or "bonus" in plain(k))}
    is_alone = len(cards) == 1 and not found
    for key, records in cards.items():
        is_game = DATE.fullmatch(key) or re.fullmatch(r"(?i)(game|match)\W?\d+", key)
        is_holder = is_alone and _HOLDER.fullmatch(plain(key))
        outer = ({} if is_holder else {"game" if is_game else "player": key}) | shared
        if "box" in records[0]:
            more = [{"box": name, "points": value} for name, value in entries.items()]
            found += [outer | record for record in records + more]
        else:
            found += [outer | entries | record for record in records]
    for key, value in node.items():
        is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
        if is_names and read_label(rules, key).kind == "player":
            found = _seated(found, value)
        elif (used := _box_set(rules, key, value)) is not None:
            found = [_masked(rules, record, key, used) for record in found]
    return found


def _split(rules: Rules, node: Record) -> tuple[Record, dict[str, list[Record]]]:
    """An object's plain values, and the records of those that are nested."""
    values: Record = {}
    parts: dict[str, list[Record]] = {}
    for key, value in node.items():
        kind = read_label(rules, key).kind
        if _box_set(rules, key, value) is not None:
            continue
        records = _records(rules, value) if isinstance(value, dict | list) else []
        has_boxes = _has_boxes(rules, records)
        # A card whose names are all unknown is kept too, so that its points are accounted for.
        is_part = _HALF.match(plain(key)) or (key in ("card", "scores") and not has_boxes)
        if is_part and isinstance(value, dict) and "box" not in records[0] and not records[1:]:
            values |= {f"{name} " if name in values else name: v for name, v in records[0].items()}
        elif is_part and has_boxes:
            parts.setdefault("card", []).extend(records)
        elif kind == "box" and isinstance(value, dict | list) and not has_boxes:
            cells = value if isinstance(value, dict) else dict(enumerate(value, 1))
            cells = _tidied(rules, {str(name): cell for name, cell in cells.items()}, True)
            parts.setdefault("card", []).append(cells | {"box": key})
        elif records:
            parts |= {key: records} if kind != "remark" else {}
        else:
            values[f"{key} " if key in values else key] = value
    for key in [key for key in values if "card" in parts and read_label(rules, key).box]:
        parts["card"].append({"box": key, "points": values.pop(key)})
    return values, parts


def _seated(records: list[Record], names: list[str]) -> list[Record]:
    """A list of names beside a list of cards, or of each box's points, goes in the same order."""
    seats = {str(seat): name for seat, name in enumerate(names, 1)}
    if len(records) == len(names) and not any("box" in r or "player" in r for r in records):
        return [{"player": name} | record for name, record in zip(names, records, strict=True)]
    return [{seats.get(key, key): value for key, value in record.items()} for record in records]


def _box_set(rules: Rules, key: str, value: object) -> set[str] | None:
    """The boxes that a value picks out, if it is a list of their names or a flag for each."""
    is_flags = isinstance(value, dict) and all(isinstance(flag, bool) for flag in value.values())
    if not isinstance(value, dict | list) or not (is_flags or isinstance(value, list)):
        return None
    labels = {str(name): read_label(rules, str(name)).box for name in value}
    if key.lower() == "open" or not labels or not all(labels.values()):
        return None
    return {box for name, box in labels.items() if isinstance(value, list) or value[name]}


def _masked(rules: Rules, record: Record, key: str, used: set[str]) -> Record:
    """Apps that keep 0 in an open box say apart which boxes are filled."""
    zeros = [name for name in record if record[name] == 0 and read_label(rules, name).box]
    is_turn = "box" in record and record.get("points") == 0
    if is_turn or (zeros and read_label(rules, key).kind != "used"):
        raise InputError(f"key {quoted(key)} may say which zeros are open boxes: remove it.")
    return record | {name: None for name in zeros if read_label(rules, name).box not in used}


def _tidied(rules: Rules, values: Record, is_leaf: bool) -> Record:
    """The values with one key each for the player, the box and the points."""
    kinds = {key: "points" if key == "value" else read_label(rules, key).kind for key in values}
    is_turn = is_leaf and "box" not in kinds.values()
    own: Record = {}
    for key in sorted(values, key=lambda key: "name" not in key.lower()):
        kind, value = kinds[key], values[key]
        named = read_label(rules, value if isinstance(value, str) else "")
        is_setting = not (kind or is_turn or is_points(str(value)))
        is_game = named.is_game_name and kind != "corner"
        if isinstance(value, list) or kind == "open":
            # The last plus keeps a list of one box from being taken for that box's label.
            listed = "+".join(map(str, value if isinstance(value, list) else [value])) + "+"
            own |= {key: listed} if kind not in ("player", "") else {}
        elif is_setting or (is_game and "points" not in kinds.values()):
            continue
        elif kind == "corner" or (named.box and is_turn and kind in ("player", "counter", "")):
            own.setdefault("box", value)
        else:
            own.setdefault(kind if kind in ("player", "points") else key, value)
    return own
