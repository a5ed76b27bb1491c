"""Putting right what a card says."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rollwise.base.errors import InputError
from rollwise.cards.card import Card, possible_uppers, upper_bonus
from rollwise.cards.entries import KEYS, Entry, card_from
from rollwise.rules.names import exact_box, find_box, plain
from rollwise.rules.rules import Rules, upper_count

EXTRA_BONUS = "extra-bonus"
SAVED = "saved"


def row_id(rules: Rules, name: str, poker: bool = False) -> str:
    """The id of a box, or of another row that can be corrected."""
    key = (KEYS | {"extra": EXTRA_BONUS}).get(plain(name), "")
    if key in (EXTRA_BONUS, SAVED) and exact_box(rules, name) is None:
        return key
    return rules.boxes[find_box(rules, name, poker)].id


def rows(card: Card) -> dict[str, int | None]:
    """What each row holds, by id. None stands for a blank."""
    boxes = {box.id: points for box, points in zip(card.game.boxes, card.points, strict=True)}
    saved = {SAVED: card.saved or None} if card.game.save_rerolls else {}
    return boxes | {EXTRA_BONUS: card.extra_bonus or None} | saved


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
    if any(rows(card)[id] is None and id not in card.open for id in changed - {EXTRA_BONUS, SAVED}):
        # The sums counted points in this box that the card does not show.
        return without_sums
    return _card(rules, held | {"open": is_open} | _moved_sums(card, without_sums))


def _moved_sums(old: Card, new: Card) -> dict[str, int | None]:
    """A card in short form cannot be added up again, so its sums move by the change."""
    gain = _listed(new.points) + new.extra_bonus - _listed(old.points) - old.extra_bonus
    uppers = upper_count(old.game)
    rise = _listed(new.points[:uppers]) - _listed(old.points[:uppers])
    upper = None if old.upper is None else old.upper + rise
    if old.total is None:
        return {"upper": upper}
    bonus, *others = {
        upper_bonus(replace(new, upper=subtotal + rise)) - upper_bonus(replace(old, upper=subtotal))
        for subtotal in (possible_uppers(old) if old.upper is None else [old.upper])
    }
    if others:
        raise InputError(
            "That may change the upper bonus, and this card does not give the sum of ones to "
            "sixes: start from one with upper=N."
        )
    return {"upper": upper, "total": old.total + gain + bonus}


def _listed(points: Iterable[int | None]) -> int:
    return sum(held or 0 for held in points)


def _card(rules: Rules, held: Mapping[str, object]) -> Card:
    return card_from(rules, (Entry(name, value) for name, value in held.items()))
