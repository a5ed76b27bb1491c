"""Putting right what a card says."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from rollwise.cards.card import Card, boxes_total
from rollwise.cards.entries import Entry, card_from
from rollwise.rules.names import find_box, plain
from rollwise.rules.rules import Rules, upper_count

EXTRA_BONUS = "extra-bonus"


def row_id(rules: Rules, name: str, poker: bool = False) -> str:
    """The id of a box, or of another row that can be corrected."""
    if plain(name) in ("extra", "extrabonus", "yahtzeebonus"):
        return EXTRA_BONUS
    return rules.boxes[find_box(rules, name, poker)].id


def rows(card: Card) -> dict[str, int | None]:
    """What each row holds, by id. None stands for a blank."""
    boxes = {box.id: points for box, points in zip(card.game.boxes, card.points, strict=True)}
    return boxes | {EXTRA_BONUS: card.extra_bonus or None}


def corrected(card: Card, box: str, points: int | None, instead_of: str | None = None) -> Card:
    """The card with these points in the box, or with the box open. Its sums follow.

    `instead_of` is a box that was filled by mistake, and is open again.
    """
    rules = card.game
    changes = {row_id(rules, instead_of): None} if instead_of else {}
    held = rows(card) | changes | {row_id(rules, box): points}
    if card.points.count(None) == len(card.open):
        return _card(rules, held)

    changed = {*changes, row_id(rules, box)}
    is_open = [
        box.id
        for box in rules.boxes
        if (held[box.id] is None if box.id in changed else box.id in card.open)
    ]
    without_sums = _card(rules, held | {"open": is_open})
    if any(rows(card)[id] is None and id not in card.open for id in changed - {EXTRA_BONUS}):
        # The sums counted points in this box that the card does not show.
        return without_sums
    return _card(rules, held | {"open": is_open} | _moved_sums(card, without_sums))


def _moved_sums(old: Card, new: Card) -> dict[str, int | None]:
    """A card in short form cannot be added up again, so its sums move by the change."""
    unlisted = 0 if old.upper is None else old.upper - _listed_upper(old)
    upper = None if old.upper is None else _listed_upper(new) + unlisted
    if old.total is None:
        return {"upper": upper}
    gain = _boxes_total(new, unlisted) - _boxes_total(old, unlisted)
    return {"upper": upper, "total": old.total + gain}


def _listed_upper(card: Card) -> int:
    return sum(points or 0 for points in card.points[: upper_count(card.game)])


def _boxes_total(card: Card, unlisted_upper: int) -> int:
    """The card added up, with the upper points that it does not list counted in its first box."""
    first, *rest = card.points
    return boxes_total(replace(card, points=((first or 0) + unlisted_upper, *rest)))


def _card(rules: Rules, held: Mapping[str, object]) -> Card:
    return card_from(rules, (Entry(name, value) for name, value in held.items()))
