"""The upper section: which subtotals arise, what bonus they earn, and which of them play alike.

This is the only place that works out an upper bonus. A *tally* is a set of open upper boxes with
a subtotal, and stands for all the subtotals that play as that one does. Its *level* is the number
of those open boxes.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.model.options import bits_of, options
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules, boxes_before, upper_count

Flags = NDArray[np.bool_]

#: In place of a subtotal's index: no bonus or penalty is still to come, whatever is rolled.
_SETTLED = -1


def flags(bits: Any, count: int) -> Ints:
    """[..., bit]: 1 where the bit is set."""
    each: Ints = (np.asarray(bits)[..., None] >> np.arange(count)) & 1
    return each


def keep_the_order(rules: Rules, bits: Ints, boxes: range) -> Flags:
    """Whether none of these boxes is filled while one that must come before it is open."""
    is_kept = np.ones(len(bits), bool)
    for box in boxes:
        if earlier := bits_of(boxes_before(rules, box)):
            is_open = (bits & (1 << box)) > 0
            is_kept &= is_open | ((bits & earlier) == 0)
    return is_kept


def tiers_reached(rules: Rules, subtotals: Ints) -> Ints:
    """How many tiers of the bonus each subtotal reaches."""
    thresholds = np.array([tier.threshold for tier in rules.bonus.tiers], np.int64)
    return np.searchsorted(thresholds, subtotals, side="right")


class UpperSection:
    """Its tables are indexed by [the bits of the open upper boxes, `index` of the subtotal]."""

    def __init__(self, rules: Rules) -> None:
        self.boxes = upper_count(rules)
        box_points = options(rules).box_points[: self.boxes]
        drops = np.array([min(points[0], 0) for points in box_points], np.int64)
        rises = np.array([max(points[-1], 0) for points in box_points], np.int64)
        #: The subtotals that are told apart. Any beyond these plays as they do.
        self.lowest, self.highest = _range_of_subtotals(rules, drops, rises)
        subtotals = np.arange(self.lowest, self.highest + 1)
        open_sets = np.arange(1 << self.boxes)
        in_order = keep_the_order(rules, open_sets, range(self.boxes))
        #: Whether a card can have it.
        self.arises = self._subtotals_that_arise(box_points) & in_order[:, None]

        #: The bonus or penalty that a card shows.
        self.earned = self._bonus_shown(rules, subtotals)
        is_open = flags(open_sets, self.boxes)
        tiers_at_worst = tiers_reached(rules, subtotals + (is_open @ drops)[:, None])
        tiers_at_best = tiers_reached(rules, subtotals + (is_open @ rises)[:, None])
        #: 1 where a tier is reached and cannot be lost again.
        self.is_secure: Ints = (tiers_at_worst > 0).astype(np.int64)

        self._number_tallies(self._stand_ins(tiers_at_worst == tiers_at_best), in_order)
        #: For each tally.
        self.level: Ints = is_open.sum(axis=1)[self.bits]
        #: The tallies of level n run from levels[n] to levels[n + 1].
        self.levels: Ints = np.searchsorted(self.level, np.arange(self.boxes + 2))

    def index(self, subtotal: Any) -> Any:
        if isinstance(subtotal, int):
            if self.lowest <= subtotal <= self.highest:
                return subtotal - self.lowest
            return 0 if subtotal < self.lowest else self.highest - self.lowest
        return np.minimum(np.maximum(subtotal, self.lowest), self.highest) - self.lowest

    def next_tally(self, toggle: Ints, points: Ints) -> Ints:
        """[way to score, tally]: the tally that it leads to."""
        settled = self.settled_tally.take(self.bits ^ toggle[:, None])
        return np.where(self._index == _SETTLED, settled, self._after(self.tally, toggle, points))

    def change(self, table: Ints, toggle: Ints, points: Ints) -> Ints:
        """[way to score, tally]: by how much it changes `earned`, or `is_secure`."""
        change = self._after(table, toggle, points) - table[self.bits, self._index]
        return np.where(self._index == _SETTLED, 0, change)

    def _after(self, table: Ints, toggle: Ints, points: Ints) -> Ints:
        """[way to score, tally]: the table's entry for the boxes and subtotal that it leads to."""
        last = self.highest - self.lowest
        places = (self._index + points[:, None]).clip(0, last)
        places += (self.bits ^ toggle[:, None]) * (last + 1)
        return table.take(places)

    def _subtotals_that_arise(self, box_points: list[list[int]]) -> Flags:
        arises = np.zeros((1, self.highest - self.lowest + 1), bool)
        arises[0, self.index(0)] = True
        # Each box doubles the table: the sets in which it is filled, then those where it is open.
        for points in box_points:
            bits, index = np.nonzero(arises)
            with_box_filled = np.zeros_like(arises)
            subtotals = index + self.lowest + np.array(points)[:, None]
            with_box_filled[bits, self.index(subtotals)] = True
            arises = np.vstack([with_box_filled, arises])
        return arises

    def _bonus_shown(self, rules: Rules, subtotals: Ints) -> Ints:
        tiers = tiers_reached(rules, subtotals)
        pays = np.array([rules.bonus.otherwise, *(tier.points for tier in rules.bonus.tiers)])
        shown = np.zeros((1 << self.boxes, len(subtotals)), np.int64)
        # A tier is paid as soon as it is reached, unless it could be lost again or needs no
        # points at all. Everything else waits for the last upper box.
        if self.lowest == 0 and rules.bonus_threshold > 0:
            shown[:] = np.where(tiers > 0, pays[tiers], 0)
        shown[0] = pays[tiers]
        return shown

    def _stand_ins(self, is_decided: Flags) -> Ints:
        """For each subtotal, the index of the one that stands for it, or _SETTLED."""
        to_come = self.earned[0] - self.earned
        stand_ins = np.where(is_decided, _SETTLED, np.arange(is_decided.shape[1]))
        # Once the tier is decided, subtotals with the same bonus to come play alike.
        for amount in set(to_come[is_decided & (to_come != 0)].tolist()):
            are_alike = is_decided & (to_come == amount) & self.arises
            lowest = are_alike.argmax(axis=1)
            stand_ins = np.where(are_alike, lowest[:, None], stand_ins)
        return stand_ins

    def _number_tallies(self, stand_ins: Ints, in_order: Flags) -> None:
        """Stored tables fix the tallies' order: by level, by open boxes, and then by *slot*.

        Slot 0 is the settled tally. The other slots are the subtotals, from the highest down.
        """
        subtotals = stand_ins.shape[1]
        stands_for_itself = self.arises & (stand_ins == np.arange(subtotals))
        slot_is_used = np.column_stack([in_order, np.fliplr(stands_for_itself)])
        sets_by_level = np.argsort(np.bitwise_count(np.arange(len(in_order))), kind="stable")
        place, slot = np.nonzero(slot_is_used[sets_by_level])
        #: For each tally: its open boxes, and the points that it lacks of the highest subtotal.
        self.bits: Ints = sets_by_level[place]
        self.need: Ints = np.maximum(slot - 1, 0)
        self._index: Ints = np.where(slot == 0, _SETTLED, subtotals - slot)

        tally_in_slot = np.zeros(slot_is_used.shape, np.int64)
        tally_in_slot[self.bits, slot] = np.arange(len(slot))
        #: For each set of open boxes: the tally with no bonus or penalty to come.
        self.settled_tally: Ints = tally_in_slot[:, 0]
        slots = np.where(self.arises & (stand_ins != _SETTLED), subtotals - stand_ins, 0)
        #: The tally that stands for each subtotal.
        self.tally: Ints = np.take_along_axis(tally_in_slot, slots, axis=1)


def _range_of_subtotals(rules: Rules, drops: Ints, rises: Ints) -> tuple[int, int]:
    if not rules.bonus.tiers:
        return 0, 0
    if drops.any():
        return int(drops.sum()), int(rises.sum())
    # If no box can take points away, all subtotals past the last threshold are alike.
    return 0, max(rules.bonus.tiers[-1].threshold, 0)


@lru_cache(maxsize=64)
def upper_section(rules: Rules) -> UpperSection:
    return UpperSection(rules)
