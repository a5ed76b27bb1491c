"""What a cheat sheet says, as data, and the moves of a player who follows it.

    margin = weight * (points - par)

The weight is 1, but for an upper box while the bonus is in play. The first keep rule that applies
decides the keep. On stopping, the box with the highest margin takes the roll, and of equals the
first on the card.

A simple sheet has two lists of boxes in place of pars, and a box's margin is its place in them.
On either kind, a roll that scores in a *sure* box, or that earns an extra bonus, is never rerolled.
"""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.batches.arrays import PositionArrays, open_bits, roll_numbers
from rollwise.cheat_sheet.conditions import Condition, View, bonus_in_play
from rollwise.cheat_sheet.patterns import NO_MATCH, Nothing, Pattern
from rollwise.model.move_numbers import hold_count, keeps_held
from rollwise.model.states import model_of
from rollwise.rules.boxes import Box, patterns
from rollwise.rules.lattice import Ints, lattice
from rollwise.rules.rules import Rules, alike_box, upper_count

#: The margin of a box that may not take the roll.
NO_MARGIN = -(10**6)
#: In place of a move's number: fill a box.
STOP = -1


class KeepRule(NamedTuple):
    pattern: Pattern
    conditions: tuple[Condition, ...] = ()

    def is_asked(self, view: View) -> Any:
        """Whether its conditions are met, whatever the dice show."""
        is_asked = np.True_
        for condition in self.conditions:
            is_asked = is_asked & condition.is_met(view)
        return is_asked


class Pars(NamedTuple):
    #: For each box, once the bonus is settled, and while it is in play.
    settled: tuple[int, ...]
    in_play: tuple[int, ...]
    upper_weight: int

    def margins(self, rules: Rules, box: Any, points: Any, in_play: Any) -> Any:
        if_settled = points - np.array(self.settled)[box]
        weight = np.where(box < upper_count(rules), self.upper_weight, 1)
        return np.where(in_play, weight * (points - np.array(self.in_play)[box]), if_settled)


class Lists(NamedTuple):
    """A simple sheet's choice of box. A margin is above 0 only by the first list."""

    #: The boxes to take first, in order, each with the least points for which it is taken.
    wanted: tuple[tuple[int, int], ...]
    #: Every box, in the order in which they are used up otherwise.
    spare: tuple[int, ...]

    def margins(self, rules: Rules, box: Any, points: Any, in_play: Any) -> Any:
        least, if_enough = np.full((2, len(self.spare)), -NO_MARGIN)
        for place, (number, enough) in enumerate(self.wanted):
            least[number], if_enough[number] = enough, len(self.wanted) - place
        margins = np.where(points >= least[box], if_enough[box], -np.argsort(self.spare)[box])
        return np.broadcast_arrays(margins, in_play)[0]


class Strategy(NamedTuple):
    pars: Pars | Lists
    keep_rules: tuple[KeepRule, ...]
    #: A roll whose highest margin is below this is worth a bonus roll.
    bonus_margin: int = 0
    sure: tuple[int, ...] = ()

    def makes(self, rules: Rules, box: Any, points: Any) -> Any:
        """Whether these points in this box are a made hand, which is never rerolled."""
        misses = np.array([each.miss for each in rules.boxes])
        return np.isin(box, self.sure) & (points != misses[box])

    def earns_an_extra(self, rules: Rules, roll: Any, is_armed: Any) -> Any:
        """The same for a roll, by its number, that earns an extra bonus in any box."""
        is_all_alike = np.array([len(set(dice)) == 1 for dice in lattice(rules.dice).rolls])
        return is_all_alike[roll] & is_armed & bool(self.sure and rules.extra_bonus > 0)

    def margins_in(self, positions: PositionArrays) -> Ints:
        """[position, box]"""
        rules, in_play = positions.game, is_bonus_in_play(positions)[:, None]
        margins = self.pars.margins(rules, np.arange(len(rules.boxes)), positions.points, in_play)
        return np.where(positions.legal[:, hold_count(rules.dice) :], margins, NO_MARGIN)

    def wants_bonus_roll(self, view: View) -> Any:
        return (view.margin < self.bonus_margin) | (np.bitwise_count(view.open) == 1)

    def keeps(self, rules: Rules, view: View) -> Any:
        """The number of the keep, for a player who has a reroll."""
        chosen = Nothing().keeps(rules, view)
        for rule in reversed(self.keep_rules):
            keeps = rule.pattern.keeps(rules, view)
            # Several times as fast as `np.where`, which branches.
            chosen = chosen + (keeps - chosen) * ((keeps != NO_MATCH) & rule.is_asked(view))
        return np.where(view.is_made, lattice(rules.dice).first_roll + view.roll, chosen)

    def moves(self, positions: PositionArrays) -> Ints:
        rules, margins = positions.game, self.margins_in(positions)
        view = view_of(positions, self, margins)
        holds = hold_numbers(rules.dice)[view.roll, self.keeps(rules, view)]
        spends_bonus_roll = (positions.bonus_rolls > 0) & self.wants_bonus_roll(view)
        stops = (holds == STOP) | ((view.rerolls == 0) & ~spends_bonus_roll)
        moves: Ints = np.where(stops, hold_count(rules.dice) + margins.argmax(axis=1), holds)
        return moves


def sure_boxes(rules: Rules, is_simple: bool) -> tuple[int, ...]:
    """The boxes for all dice alike, and those that take every die and pay a fixed sum.

    It often pays to break up a full house, so a full sheet leaves that to its other rules.
    """
    dice = rules.count or rules.dice

    def is_a_whole_hand(box: Box) -> bool:
        has_every_die = box.kind != "face" and all(len(some) == dice for some in patterns(box))
        has_groups = box.kind == "groups" and len(box.needs) > 1
        pays = isinstance(box.points, int) and box.points + box.plus > 0
        return has_every_die and pays and (is_simple or not has_groups)

    boxes = enumerate(rules.boxes)
    return tuple(n for n, box in boxes if is_a_whole_hand(box) or n == alike_box(rules))


def is_bonus_in_play(positions: PositionArrays) -> Any:
    model = model_of(positions.game)
    state = model.state(open_bits(positions.open), positions.upper)
    return bonus_in_play(positions.game)[model.tally(state)]


def view_of(positions: PositionArrays, strategy: Strategy, margins: Ints) -> View:
    roll = roll_numbers(positions.dice)
    is_made = strategy.earns_an_extra(positions.game, roll, positions.armed)
    for box in strategy.sure:
        scores = strategy.makes(positions.game, box, positions.points[:, box])
        is_made |= scores & (margins[:, box] > NO_MARGIN)
    bits, in_play = open_bits(positions.open), is_bonus_in_play(positions)
    rerolls = positions.rolls_left
    if positions.game.save_rerolls:
        rerolls = rerolls + positions.bonus_rolls
    return View(bits, in_play, rerolls, roll, margins.max(1), is_made)


@cache
def hold_numbers(dice: int) -> NDArray[np.int8]:
    """[roll, keep]: the number of a move that holds this keep of the sorted roll, or else STOP."""
    keeps = lattice(dice)
    held = keeps_held(np.array(keeps.rolls))
    numbers = np.full((len(keeps.rolls), len(keeps.keeps)), STOP, np.int8)
    for hold in reversed(range(hold_count(dice))):
        numbers[np.arange(len(held)), held[:, hold]] = hold
    return numbers
