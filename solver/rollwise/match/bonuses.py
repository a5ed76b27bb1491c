"""Keeping a card's extra bonus true when one of its boxes is corrected.

A card shows only the sum of its extra bonuses. So a match also remembers the order in which the
boxes were filled, and which of them took dice that were all alike.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.cards.card import Card
from rollwise.cards.corrections import BONUS_ROLLS, EXTRA_BONUS, SAVED, corrected, rows
from rollwise.cards.moves import Score
from rollwise.match.events import Correction
from rollwise.model.options import options
from rollwise.rules.lattice import Dice, lattice
from rollwise.rules.rules import Rules, alike_box


class Fill(NamedTuple):
    box: str
    is_all_alike: bool


#: In the order of play. The boxes with which a card joined the match are not among them.
Fills = tuple[Fill, ...]


def is_all_alike(roll: Dice) -> bool:
    return len(set(roll)) == 1


def fill_of(rules: Rules, score: Score, dice: Dice) -> Fill:
    """Without its dice, a turn counts as all alike only if its score says so."""
    if dice:
        return Fill(score.box, is_all_alike(dice))
    needs_all_alike = (score.box, score.points) not in _ordinary_scores(rules)
    return Fill(score.box, needs_all_alike or score.extra_bonus > 0)


def after_correction(card: Card, fills: Fills, correction: Correction) -> tuple[Card, Fills]:
    """The corrected card, with the extra bonuses that it now earns and no others."""
    rules, changes = card.game, {correction.box: correction.points}
    if correction.instead_of:
        changes[correction.instead_of] = None
    if EXTRA_BONUS in changes and correction.extra_bonus is None:
        right = corrected(card, changes)
        return right, _within_the_bonus(right, fills)
    is_about_rolls = correction.box in (SAVED, BONUS_ROLLS)
    if not rules.extra_bonus or is_about_rolls or _hides_whether_it_pays(card):
        if correction.extra_bonus:
            raise impossible_bonus(correction.extra_bonus)
        return corrected(card, changes), fills

    bare = corrected(card, changes | {EXTRA_BONUS: None})
    refilled = _refilled(card, fills, correction)
    _check_said_bonus(bare, correction)
    # The card may also hold bonuses with which it joined, or that were written in by hand.
    held = card.extra_bonus // rules.extra_bonus
    count = held + len(_earners(bare, refilled)) - len(_earners(card, fills))
    if count > held or _most_bonuses(bare) < _most_bonuses(card):
        count = min(count, _most_bonuses(bare))
    if count <= 0 or not _pays(bare):
        return bare, refilled
    return corrected(bare, {EXTRA_BONUS: count * rules.extra_bonus}), refilled


def impossible_bonus(amount: int) -> InputError:
    return InputError(
        say("On this card, that cannot come with an extra bonus of {amount}.", amount=amount),
        code="impossible-extra-bonus",
    )


def _check_said_bonus(right: Card, correction: Correction) -> None:
    said, score = correction.extra_bonus, (correction.box, correction.points)
    may_earn = _pays(right) and score in _scores_with_bonus(right.game)
    if said and not (may_earn and said == right.game.extra_bonus):
        raise impossible_bonus(said)


def _refilled(card: Card, fills: Fills, correction: Correction) -> Fills:
    """A corrected or moved score keeps its place in the order of play. A new one comes last."""
    _, box, points, instead_of, said_bonus = correction
    old_box = instead_of or box
    old = next((fill for fill in fills if fill.box == old_box), None)
    others = tuple(fill for fill in fills if fill != old)
    if points is None:
        return others
    if said_bonus:
        return (*others, Fill(box, True))

    is_same_roll = instead_of is not None or points == rows(card)[box]
    was_all_alike = old is not None and old.is_all_alike and is_same_roll
    stays_all_alike = was_all_alike and (box, points) in _scores_with_bonus(card.game)
    needs_all_alike = (box, points) not in _ordinary_scores(card.game)
    new = Fill(box, said_bonus is None and (stays_all_alike or needs_all_alike))
    if old_box in card.open:
        return (*fills, new)
    return tuple(new if fill == old else fill for fill in fills)


def _within_the_bonus(card: Card, fills: Fills) -> Fills:
    """A bonus that was taken away by hand must not be taken a second time."""
    if not card.game.extra_bonus:
        return fills
    unpaid = _earners(card, fills)[card.extra_bonus // card.game.extra_bonus :]
    return tuple(Fill(fill.box, False) if fill in unpaid else fill for fill in fills)


def _earners(card: Card, fills: Fills) -> list[Fill]:
    """The boxes that took all alike after the box for all alike had scored."""
    if not _pays(card):
        return []
    boxes, alike = [fill.box for fill in fills], _alike_id(card.game)
    first = boxes.index(alike) + 1 if alike in boxes else 0
    return [fill for fill in fills[first:] if fill.is_all_alike]


def _most_bonuses(card: Card) -> int:
    """The number of filled boxes that may have earned one, to judge by their points."""
    held, possible = rows(card), _scores_with_bonus(card.game)
    filled = [box.id for box in card.game.boxes if box.id not in card.open]
    others = [box for box in filled if box != _alike_id(card.game)]
    return sum(held[box] is None or (box, held[box]) in possible for box in others)


def _pays(card: Card) -> bool:
    """Whether the box for all alike is filled, and is not known to be scratched."""
    alike = _alike_id(card.game)
    points = rows(card)[alike]
    return alike not in card.open and (points is None or points > 0)


def _hides_whether_it_pays(card: Card) -> bool:
    """A card in short form may leave out what the box for all alike holds."""
    return _pays(card) and rows(card)[_alike_id(card.game)] is None and not card.extra_bonus


def _alike_id(rules: Rules) -> str:
    number = alike_box(rules)
    assert number is not None, "The rules refuse an extra bonus without this box."
    return rules.boxes[number].id


@lru_cache(maxsize=64)
def _scores_with_bonus(rules: Rules) -> set[tuple[str, int]]:
    """Each box with the points that can bring an extra bonus."""
    paid = [option for option in options(rules).all if option.extra]
    return {(rules.boxes[option.box].id, option.points) for option in paid}


@lru_cache(maxsize=64)
def _ordinary_scores(rules: Rules) -> set[tuple[str, int]]:
    """Each box with the points that it can get from dice that are not all alike."""
    known, numbers = options(rules), set()
    for options_by_roll in known.by_roll:
        for roll, allowed in zip(lattice(rules.dice).rolls, options_by_roll, strict=True):
            if not is_all_alike(roll):
                numbers.update(allowed)
    return {(rules.boxes[known.all[n].box].id, known.all[n].points) for n in numbers}
