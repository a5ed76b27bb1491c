"""JSON, as the tables that are nested in it. Each is read as any other grid."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise.reading.notation import read_json
from rollwise.reading.sheets.cells import (
    MAX_CELLS,
    Cell,
    Fate,
    Grid,
    account_for,
    blank_at,
    cell_of,
    check_size,
    check_words,
    no_boxes,
    refusal,
    settle,
)
from rollwise.reading.sheets.dates import DATE
from rollwise.reading.sheets.labels import ENTRIES, column_named, misspelt_box, read_label
from rollwise.reading.sheets.layout import Written, cards_on
from rollwise.rules.names import plain
from rollwise.rules.rules import Rules

#: JSON with a cell for each key and each plain value.
Node = Cell | list["Node"] | dict[Cell, "Node"]
Object = dict[Cell, Node]

#: Keys that hold a card without being a player's name.
_HOLDER = re.compile(
    r"(score|game|current|saved)?(card|sheet|board|state|data|score|player|game|row|boxe|categorie"
    r"|column|entrie|result|point)s?|history|turns|moves|log|rounds"
)
_HISTORY = ("history", "turns", "moves", "log", "rounds")
_HALF = re.compile(r"(upper|lower|top|bottom|ober|unter).*")
MAX_DEPTH = 20


def json_cards(rules: Rules, text: str) -> list[Written]:
    text, breaks = re.subn(r"\}[ \t]*\n\s*\{", "},{", text)  # JSON Lines.
    if text.count(",") + text.count(":") > MAX_CELLS:
        check_size(MAX_CELLS, 2)
    check_words(re.split(r'[",:]', text))
    data = read_json(f'{{"": [{text}]}}' if breaks else f'{{"": {text}}}')[""]
    tree = _tree(rules, data, "", 0, 0)
    cards = _cards(rules, tree)
    if not any(card.marks for card in cards):
        raise no_boxes()
    account_for(rules, _cells(tree))
    return cards


def _tree(rules: Rules, data: Any, key: str, entry: int, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise InputError(
            say("This is nested too deep."),
            code="nested-too-deep",
            fix=say("A JSON card looks like {example}.", example='{"ones": 3}'),
        )
    if isinstance(data, dict):
        return {
            _cell(rules, name, name, entry): _tree(rules, value, name, entry, depth + 1)
            for name, value in data.items()
        }
    if not isinstance(data, list):
        return _cell(rules, data, key, entry)
    if plain(key) == "open":
        # The last plus keeps a list of one box from being taken for that box's label.
        return _cell(rules, "+".join(map(str, data)) + "+", key, entry)
    is_roll = len(data) == rules.dice and all(type(die) is int for die in data)
    if is_roll and not read_label(rules, key).box:
        return _cell(rules, data, key, entry)
    return [_tree(rules, item, key, n, depth + 1) for n, item in enumerate(data, 1)]


def _cell(rules: Rules, value: object, key: str, entry: int) -> Cell:
    if entry:
        return cell_of(rules, value, say("key {key} of entry {n}", key=quoted(key), n=entry))
    return cell_of(rules, value, say("key {key}", key=quoted(key)))


def _cells(node: Node) -> Iterator[Cell]:
    if isinstance(node, Cell):
        yield node
        return
    for item in node:
        yield from _cells(item)
        if isinstance(node, dict) and isinstance(item, Cell):
            yield from _cells(node[item])


def _names_boxes(node: Node) -> bool:
    return not isinstance(node, Cell) and any(cell.label.box for cell in _cells(node))


def _cards(rules: Rules, node: Node) -> list[Written]:
    if isinstance(node, Cell):
        return []
    if isinstance(node, dict):
        return _from_object(rules, node)
    objects = [item for item in node if isinstance(item, dict)]
    lists = [item for item in node if isinstance(item, list)]
    if lists and len(lists) == len(node) and all(isinstance(v, Cell) for r in lists for v in r):
        return _table(rules, [list(_cells(row)) for row in lists])
    if objects and all(map(_is_flat, objects)) and _names_boxes(node):
        return _table(rules, _records(objects))
    items = [_cards(rules, item) for item in node]
    for number, cards in enumerate(items, 1):
        # An item with several players is a game, and else one player's card.
        for card in cards:
            if len(items) > 1 and len(cards) > 1:
                card.game = card.game or str(number)
            elif len(items) > 1:
                card.seat = number
    return [card for cards in items for card in cards]


def _is_flat(record: Object) -> bool:
    return not any(isinstance(value, dict) or _names_boxes(value) for value in record.values())


def _records(records: list[Object]) -> Grid:
    """A row for each object, under a row of their keys."""
    keys = {key.text: key for record in records for key in record}
    rows = [list(keys.values())]
    for record in records:
        plain_values = {key.text: v for key, v in record.items() if isinstance(v, Cell)}
        rows.append([plain_values.get(text) or blank_at(key) for text, key in keys.items()])
        settle(record, Fate.HEADING)
        for key, value in record.items():
            if key.label.kind in ("aside", "remark") and not isinstance(value, Cell):
                settle(_cells(value), Fate.OTHER)
    return rows


def _table(rules: Rules, rows: Grid) -> list[Written]:
    width = max(map(len, rows))
    check_size(len(rows), width)
    return cards_on(rules, [r + [blank_at(r[0]) for _ in range(width - len(r))] for r in rows if r])


def _from_object(rules: Rules, node: Object) -> list[Written]:
    """The object's own boxes and the cards inside it, with what it says of player and game."""
    items = _with_halves(node)
    _apply_masks(items)
    own = [(key, value) for key, value in items if _is_entry(key, value)]
    parts = [(k, v) for k, v in items if (k, v) not in own and not isinstance(v, Cell)]
    has_card = any(key.label.kind in ("box", "open") for key, _ in own)
    inner = [(key, value) for key, value in parts if _names_boxes(value) and not _is_list(value)]
    has_more = has_card or any(plain(key.text) not in _HISTORY for key, _ in inner)
    cards: list[Written] = []
    for key, value in parts:
        is_holder = bool(_HOLDER.fullmatch(plain(key.text)))
        if plain(key.text) in _HISTORY and has_more:
            settle(_cells(value), Fate.HISTORY)
        elif (key, value) in inner and key.label.kind != "remark":
            cards += _keyed(rules, key, _cards(rules, value), is_holder)
        elif value == {} and not key.label.kind and not has_card:
            cards.append(Written("" if is_holder else key.text))
        elif key.label.kind in ("used", "struck") and value and not _is_list(value):
            raise _unclear_zeros(key)
        elif not _may_hold_points(rules, key, value):
            settle(_cells(value), Fate.SETTING)
        settle([key], Fate.HEADING)

    values = [(key, value) for key, value in items if isinstance(value, Cell)]
    for key, cell in [pair for pair in values if pair not in own]:
        is_misspelt = cell.mark.is_meant and (has_card or misspelt_box(rules, key.text))
        is_sum = has_card and key.label.kind in ("sum", "points")
        if is_sum or (is_misspelt and not key.label.kind):
            own.append((key, cell))
        else:
            settle([key, cell], Fate.SETTING)
    if any(key.label.kind in ENTRIES for key, _ in own):
        cards += _table(rules, _box_rows(own))
    return _joined(cards, items)


def _may_hold_points(rules: Rules, key: Cell, value: Node) -> bool:
    """Whether a part that names no box could be a card's all the same."""
    if _HALF.match(plain(key.text)):
        return True
    is_holder = _HOLDER.fullmatch(plain(key.text))
    return bool(is_holder) and any(misspelt_box(rules, cell.text) for cell in _cells(value))


def _unclear_zeros(key: Cell) -> InputError:
    cause = say("This may say which zeros are open boxes.")
    return refusal(key, cause, "unclear-zeros", say("Remove it."))


def _is_entry(key: Cell, value: Node) -> bool:
    """Whether the key is a box or a bonus. A game's name may hold a whole card instead."""
    is_bonus = "bonus" in plain(key.text) and isinstance(value, Cell) and value.mark.is_meant
    return (key.label.kind in ENTRIES or is_bonus) and not _names_boxes(value)


def _is_list(node: Node) -> bool:
    """Whether it picks out boxes: a list of their names, or a flag for each."""
    if isinstance(node, dict):
        flags = [value for value in node.values() if isinstance(value, Cell)]
        is_flags = len(flags) == len(node) and all(f.text in ("True", "False") for f in flags)
        return bool(node) and is_flags and all(key.label.box for key in node)
    return isinstance(node, list) and all(isinstance(n, Cell) and n.label.box for n in node)


def _with_halves(node: Object) -> list[tuple[Cell, Node]]:
    items: list[tuple[Cell, Node]] = []
    for key, value in node.items():
        if _HALF.match(plain(key.text)) and isinstance(value, dict):
            settle([key], Fate.HEADING)
            items += value.items()
        else:
            items.append((key, value))
    return items


def _apply_masks(items: list[tuple[Cell, Node]]) -> None:
    """Apps that keep 0 in an open box say apart which boxes are filled. Blank the other zeros."""
    masks = [(key, value) for key, value in items if _is_list(value) and _names_boxes(value)]
    for key, mask in masks:
        cells = list(_cells([part for item in items if item not in masks for part in item]))
        zeros = [(a, b) for a, b in pairwise(cells) if b.mark.points == "0"]
        zeros = [
            (name, cell) for name, cell in zeros if name.label.box or name.label.kind == "points"
        ]
        is_clear = key.label.kind == "used" and all(name.label.box for name, _ in zeros)
        if (zeros and not is_clear) or key.label.kind == "struck":
            raise _unclear_zeros(key)
        listed = list(_cells(mask))
        if isinstance(mask, dict):
            listed = [name for name, flag in mask.items() if next(_cells(flag)).text == "True"]
        for name, cell in zeros:
            if name.label.box not in {used.label.box for used in listed}:
                cell.text, cell.mark = "", blank_at(cell).mark


def _box_rows(own: list[tuple[Cell, Node]]) -> Grid:
    """A row for each box. Where boxes hold objects, a row of their keys comes first."""
    objects = [value for _, value in own if isinstance(value, dict)]
    if not objects:
        return [[key, *_cells(value)] for key, value in own]
    header, *records = _records(objects)
    rows = [[blank_at(header[0] if header else own[0][0]), *header]]
    places = [n for n, key in enumerate(header) if plain(key.text) in ("value", "score", "points")]
    for key, value in own:
        if isinstance(value, dict):
            rows.append([key, *records.pop(0)])
        else:
            skipped = [blank_at(key) for _ in range(places[0] if places else len(header))]
            rows.append([key, *skipped, *_cells(value)])
    return rows


def _keyed(rules: Rules, key: Cell, cards: list[Written], is_holder: bool) -> list[Written]:
    """The cards under a key, which may name their column, their game or their player."""
    column = column_named(rules, key.text)
    for card in cards:
        if column:
            card.marks = [(label._replace(column=column), cell) for label, cell in card.marks]
        elif DATE.fullmatch(key.text):
            card.date = key.text
        elif key.label.kind == "game" and not is_holder:
            card.game = key.text
        elif not (is_holder or key.label.is_game_name or _HALF.match(plain(key.text))):
            card.name = card.name or key.text
    return cards


def _joined(cards: list[Written], items: list[tuple[Cell, Node]]) -> list[Written]:
    """The cards with the name, game and date beside them, and the parts of one card as one."""
    # A name is better than an id.
    for key, value in sorted(items, key=lambda item: "name" not in item[0].text.lower()):
        texts = [cell.text for cell in _cells(value)]
        is_plain = isinstance(value, list) and all(isinstance(item, Cell) for item in value)
        for card in cards:
            if key.label.kind == "player" and is_plain and len(texts) == len(cards):
                card.name = card.name or texts[card.seat - 1]
            elif isinstance(value, Cell) and not value.label.is_game_name:
                if key.label.kind == "player" and card.seat == max(c.seat for c in cards) == 1:
                    card.name = card.name or value.text
                elif key.label.kind == "date":
                    card.date = card.date or value.text
                elif key.label.kind == "game":
                    card.game = card.game or value.text
    joined: list[Written] = []
    for card in cards:
        whose = (card.player, card.game, card.date)
        same = next((c for c in joined if (c.player, c.game, c.date) == whose), None)
        boxes = {(label.box, label.column) for label, _ in card.marks if label.box}
        if same and not any((label.box, label.column) in boxes for label, _ in same.marks):
            same.marks += card.marks
        else:
            joined.append(card)
    return joined
