"""The upper section: which subtotals arise, what bonus they earn, and which of them play alike.

This is the only place that works out an upper bonus. A *column* is a set of open upper boxes with
a subtotal, and stands for all the subtotals that play as that one does.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.model.options import bits_of, options
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules, boxes_before, upper_count

#: In place of a subtotal's index: no bonus or penalty is still to come, whatever is rolled.
_SETTLED = -1


def flags(bits: Any, count: int) -> Ints:
    """[..., bit]: 1 where the bit is set."""
    each: Ints = (np.asarray(bits)[..., None] >> np.arange(count)) & 1
    return each


def keep_the_order(rules: Rules, bits: Ints, boxes: range) -> NDArray[np.bool_]:
    """Whether none of these boxes is filled while one that must come before it is open."""
    is_kept = np.ones(len(bits), bool)
    for box in boxes if rules.order != "any" else ():
        is_kept &= ((bits & (1 << box)) > 0) | ((bits & bits_of(boxes_before(rules, box))) == 0)
    return is_kept


class UpperSection:
    """Its tables are indexed by [the bits of the open upper boxes, `index` of the subtotal]."""

    def __init__(self, rules: Rules) -> None:
        count, tiers = upper_count(rules), rules.bonus.tiers
        box_points = options(rules).box_points[:count]
        drops = np.array([min(points[0], 0) for points in box_points], np.int64)
        rises = np.array([max(points[-1], 0) for points in box_points], np.int64)
        thresholds = np.array([tier.threshold for tier in tiers], np.int64)
        self.lowest = self.highest = 0
        if tiers:
            # If no box can take points away, all subtotals past the last threshold are alike.
            self.lowest = int(drops.sum())
            self.highest = int(rises.sum()) if self.lowest else max(tiers[-1].threshold, 0)
        subtotals = np.arange(self.lowest, self.highest + 1)
        all_bits = np.arange(1 << count)
        is_open = flags(all_bits, count)
        in_order = keep_the_order(rules, all_bits, range(count))
        self.arises = self._subtotals_that_arise(box_points) & in_order[:, None]

        def tier_at(subtotal: Ints) -> Ints:
            return np.searchsorted(thresholds, subtotal, side="right")

        pays = np.array([rules.bonus.otherwise, *(tier.points for tier in tiers)])
        at_the_end = pays[tier_at(subtotals)]
        # A tier is paid as soon as it is reached, unless it could be lost again or needs no
        # points at all. Everything else waits for the last upper box.
        pays_at_once = self.lowest == 0 and rules.bonus_threshold > 0
        on_the_way = at_the_end * (tier_at(subtotals) > 0) * pays_at_once
        #: The bonus or penalty that a card shows.
        self.earned: Ints = np.where(all_bits[:, None] == 0, at_the_end, on_the_way)

        least, most = (subtotals + (is_open @ change)[:, None] for change in (drops, rises))
        #: 1 where a tier is reached and cannot be lost again.
        self.is_secure: Ints = np.minimum(tier_at(least), 1).astype(np.int64)
        self._make_columns(tier_at(least) == tier_at(most), at_the_end - self.earned, in_order)
        #: Columns with n open boxes run from levels[n] to levels[n + 1].
        self.levels: Ints = np.searchsorted(is_open.sum(axis=1)[self.bits], np.arange(count + 2))

    def index(self, subtotal: Any) -> Any:
        if isinstance(subtotal, int):
            return min(max(subtotal, self.lowest), self.highest) - self.lowest
        return np.minimum(np.maximum(subtotal, self.lowest), self.highest) - self.lowest

    def _subtotals_that_arise(self, box_points: list[list[int]]) -> NDArray[np.bool_]:
        made = np.zeros((1, self.highest - self.lowest + 1), bool)
        made[0, self.index(0)] = True
        for points in box_points:
            bits, before = np.nonzero(made)
            filled = np.zeros_like(made)
            filled[bits, self.index(before + self.lowest + np.array(points)[:, None])] = True
            made = np.vstack([filled, made])
        return made

    def _make_columns(
        self, is_decided: NDArray[np.bool_], to_come: Ints, in_order: NDArray[np.bool_]
    ) -> None:
        indexes = np.arange(self.arises.shape[1])
        # Once the tier is decided, subtotals with the same bonus to come play alike.
        stands_for = np.where(is_decided, _SETTLED, indexes)
        for amount in set(to_come[is_decided & (to_come != 0)].tolist()):
            alike = is_decided & (to_come == amount) & self.arises
            stands_for = np.where(alike, alike.argmax(axis=1)[:, None], stands_for)

        # Stored tables fix the columns' order: by open boxes, then the settled column, and then
        # from the highest subtotal down.
        has_column = np.column_stack([in_order, (self.arises & (stands_for == indexes))[:, ::-1]])
        by_level = np.argsort(np.bitwise_count(np.arange(len(in_order))), kind="stable")
        place, slot = np.nonzero(has_column[by_level])
        #: For each column: its open boxes, and the points that it lacks of the highest subtotal.
        self.bits: Ints = by_level[place]
        self.need: Ints = np.maximum(slot - 1, 0)
        self._index: Ints = np.where(slot == 0, _SETTLED, len(indexes) - slot)
        by_slot = np.zeros(has_column.shape, np.int64)
        by_slot[self.bits, slot] = np.arange(len(slot))
        #: For each set of open boxes: the column with no bonus or penalty to come.
        self.settled_column: Ints = by_slot[:, 0]
        slots = np.where(self.arises & (stands_for != _SETTLED), len(indexes) - stands_for, 0)
        self.column: Ints = np.take_along_axis(by_slot, slots, axis=1)

    def next_column(self, toggle: Ints, points: Ints) -> Ints:
        """[way to score, column]: the column that it leads to."""
        bits, index = self._after(toggle, points)
        return np.where(
            self._index == _SETTLED, self.settled_column[bits], self.column[bits, index]
        )

    def change(self, table: Ints, toggle: Ints, points: Ints) -> Ints:
        """[way to score, column]: by how much it changes `earned`, or `is_secure`."""
        change = table[self._after(toggle, points)] - table[self.bits, self._index]
        return np.where(self._index == _SETTLED, 0, change)

    def _after(self, toggle: Ints, points: Ints) -> tuple[Ints, Ints]:
        return self.bits ^ toggle[:, None], self.index(self._index + self.lowest + points[:, None])


@lru_cache(maxsize=64)
def upper_section(rules: Rules) -> UpperSection:
    return UpperSection(rules)
