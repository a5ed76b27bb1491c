"""Keeping a card's extra bonus true when one of its boxes is corrected.

A card shows only the sum of its extra bonuses. So a match also remembers the order in which the
boxes were filled, and which of them took dice that were all alike.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.cards.card import Card
from rollwise.cards.corrections import BONUS_ROLLS, EXTRA_BONUS, SAVED, corrected, rows
from rollwise.cards.moves import Score
from rollwise.match.events import Correction
from rollwise.model.options import Option, options
from rollwise.rules.lattice import Dice, lattice
from rollwise.rules.rules import Rules, alike_box, column_at, column_boxes, one_column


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
    count = held + sum(_earners(bare, refilled).values()) - sum(_earners(card, fills).values())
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
    earners, held = _earners(card, fills), card.extra_bonus // card.game.extra_bonus
    so_far = zip(earners, accumulate(earners.values()), strict=True)
    unpaid = [fill for fill, count in so_far if count > held]
    return tuple(Fill(fill.box, False) if fill in unpaid else fill for fill in fills)


def _earners(card: Card, fills: Fills) -> dict[Fill, int]:
    """The boxes that took all alike after the box for all alike had scored, with their `_times`."""
    if not _pays(card):
        return {}
    alikes = [place for place, fill in enumerate(fills) if fill.box in _alike_ids(card.game)]
    later = fills[max(alikes, default=-1) + 1 :]
    return {fill: _times(card.game)[fill.box] for fill in later if fill.is_all_alike}


@lru_cache(maxsize=64)
def _times(rules: Rules) -> dict[str, int]:
    """For each box, the number of bonuses that one roll earns there: its column's multiplier."""
    return {box.id: column_at(rules, number).times for number, box in enumerate(rules.boxes)}


def _most_bonuses(card: Card) -> int:
    """The number that the filled boxes may have earned, to judge by their points."""
    held, possible, times = rows(card), _scores_with_bonus(card.game), _times(card.game)
    others = set(times) - {*card.open, *_alike_ids(card.game)}
    return sum(times[box] for box in others if held[box] is None or (box, held[box]) in possible)


def _pays(card: Card) -> bool:
    """Whether every box for all alike is filled, and none is known to be scratched."""
    alikes = _alike_ids(card.game)
    known = [points for box in alikes if (points := rows(card)[box]) is not None]
    return set(alikes).isdisjoint(card.open) and all(points > 0 for points in known)


def _hides_whether_it_pays(card: Card) -> bool:
    """A card in short form may leave out what the box for all alike holds."""
    is_left_out = any(rows(card)[box] is None for box in _alike_ids(card.game))
    return _pays(card) and is_left_out and not card.extra_bonus


def _alike_ids(rules: Rules) -> list[str]:
    number = alike_box(rules)
    assert number is not None, "The rules refuse an extra bonus without this box."
    return _in_each_column(rules, number)


def _in_each_column(rules: Rules, box: int) -> list[str]:
    return [each.id for each in rules.boxes[box :: len(column_boxes(rules))]]


def _scores_of(rules: Rules, some: Iterable[Option]) -> set[tuple[str, int]]:
    return {(id, option.points) for option in some for id in _in_each_column(rules, option.box)}


@lru_cache(maxsize=64)
def _scores_with_bonus(rules: Rules) -> set[tuple[str, int]]:
    """Each box with the points that can bring an extra bonus."""
    return _scores_of(rules, (option for option in options(one_column(rules)).all if option.extra))


@lru_cache(maxsize=64)
def _ordinary_scores(rules: Rules) -> set[tuple[str, int]]:
    """Each box with the points that it can get from dice that are not all alike."""
    known, numbers = options(one_column(rules)), set()
    for options_by_roll in known.by_roll:
        for roll, allowed in zip(lattice(rules.dice).rolls, options_by_roll, strict=True):
            if not is_all_alike(roll):
                numbers.update(allowed)
    return _scores_of(rules, (known.all[number] for number in numbers))
