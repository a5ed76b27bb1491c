"""Putting right what a card says."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.cards.card import Card, possible_uppers, upper_bonus
from rollwise.cards.entries import KEYS, Entry, card_from
from rollwise.rules.names import exact_box, find_box, plain
from rollwise.rules.rules import Rules, upper_count

EXTRA_BONUS = "extra-bonus"
SAVED = "saved"
BONUS_ROLLS = "bonus-rolls"


def row_id(rules: Rules, name: str, poker: bool = False) -> str:
    """The id of a box, or of another row that can be corrected."""
    key = (KEYS | {"extra": EXTRA_BONUS}).get(plain(name), "")
    if key in (EXTRA_BONUS, SAVED, BONUS_ROLLS) and exact_box(rules, name) is None:
        return key
    return rules.boxes[find_box(rules, name, poker)].id


def rows(card: Card) -> dict[str, int | None]:
    """What each row holds, by id. None stands for a blank."""
    held = {box.id: points for box, points in zip(card.game.boxes, card.points, strict=True)}
    held[EXTRA_BONUS] = card.extra_bonus or None
    if card.game.save_rerolls:
        held[SAVED] = card.saved or None
    if card.game.bonus_rolls:
        held[BONUS_ROLLS] = card.bonus_rolls
    return held


def corrected(card: Card, changes: Mapping[str, int | None]) -> Card:
    """The card with these rows changed, by id. None empties a row. The card's sums follow."""
    held = rows(card) | dict(changes)
    shows_every_box = card.points.count(None) == len(card.open)
    if shows_every_box:
        return _rewritten(card, held)

    boxes = [box.id for box in card.game.boxes]
    were_open = [box for box in card.open if box not in changes]
    emptied = [box for box in boxes if box in changes and changes[box] is None]
    short_form = held | {"open": were_open + emptied}
    without_sums = _rewritten(card, short_form)
    not_shown = [box for box in boxes if box not in card.open and rows(card)[box] is None]
    if any(box in changes for box in not_shown):
        # The sums counted points in that box, and nobody knows how many.
        return without_sums
    return _rewritten(card, short_form | _moved_sums(card, without_sums))


def _moved_sums(old: Card, new: Card) -> dict[str, int | None]:
    """A card in short form cannot be added up again, so its sums move by the change."""
    gain = _listed(new.points) + new.extra_bonus - _listed(old.points) - old.extra_bonus
    uppers = upper_count(old.game)
    rise = _listed(new.points[:uppers]) - _listed(old.points[:uppers])
    upper = None if old.upper is None else old.upper + rise
    if old.total is None:
        return {"upper": upper}
    subtotals = possible_uppers(old) if old.upper is None else [old.upper]
    bonus_gains = {
        upper_bonus(replace(new, upper=subtotal + rise)) - upper_bonus(replace(old, upper=subtotal))
        for subtotal in subtotals
    }
    if len(bonus_gains) > 1:
        raise InputError(
            say(
                "That may change the upper bonus, and this card does not give the sum of ones to "
                "sixes."
            ),
            code="upper-needed",
            fix=say("Start from a card with upper=N."),
        )
    return {"upper": upper, "total": old.total + gain + bonus_gains.pop()}


def _listed(points: Iterable[int | None]) -> int:
    return sum(held or 0 for held in points)


def _rewritten(card: Card, held: Mapping[str, object]) -> Card:
    return card_from(card.game, (Entry(name, value) for name, value in held.items()))
