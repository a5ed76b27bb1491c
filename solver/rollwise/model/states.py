"""The model of a game: its states, numbered, and the step from one to the next.

A state is a card at the start of a turn. It has three parts:

    column   the open upper boxes and their subtotal (see `upper`)
    row      the bits of the open lower boxes, and above them the bit `armed`
    saved    the rerolls that earlier turns left over, in a game that saves them

    line  = saved * height + row
    state = line * width + column

Methods take a number or an array of them alike, unless their types say otherwise.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.options import options
from rollwise.model.upper import UpperSection, flags, keep_the_order, upper_section
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules, arming_box, upper_count

#: The state of a full card.
FINISHED = 0
#: In place of the next column, for an option that the column does not allow.
ILLEGAL = -1


class Bounds(NamedTuple):
    """The least and the most still to come. No step gains less, or more, than these change by."""

    least: Any
    most: Any


@dataclass(frozen=True, eq=False)
class Model:
    """Numbers and arrays that say all that a solver needs to know of a game."""

    dice: int
    rolls: int
    saves: bool
    boxes: int
    uppers: int
    upper: UpperSection
    #: In a row: the bit `armed`, and the bit of the box that sets it. Both are 0 without one.
    armed: int
    arming: int
    #: For each row: whether a card can have it, and the most upper boxes that are then open.
    row_arises: NDArray[np.bool_]
    top_level: Ints

    #: For each option. It is legal in a row if `(row & row_mask) == row_want`.
    box: Ints
    row_mask: Ints
    row_want: Ints
    row_toggle: Ints
    points: Ints
    #: Paid on top in an armed row.
    extra: Ints
    #: Options that do the same to every column share an effect.
    effect: Ints
    #: For each effect: the upper box that it fills, as a bit, and the points that go there.
    upper_toggle: Ints
    upper_points: Ints
    #: [effect, column]: the next column or ILLEGAL, and the upper bonus that is paid.
    next_column: NDArray[np.int32]
    bonus: NDArray[np.int32]
    #: [is it the turn's first roll, n, roll]: the roll's options in order, padded with its last.
    by_roll: Ints

    @cached_property
    def width(self) -> int:
        return len(self.upper.bits)

    @cached_property
    def height(self) -> int:
        return len(self.top_level)

    @cached_property
    def has_first_roll_scores(self) -> bool:
        return not np.array_equal(*self.by_roll)

    @cached_property
    def options_in_two_parts(self) -> list[tuple[Ints, Ints, Ints]]:
        """`by_roll` as far as most rolls need it; the rolls with more, for jokers; and theirs."""
        parts = []
        for by_roll in self.by_roll:
            counts = (by_roll != by_roll[-1]).sum(axis=0) + 1
            usual = np.sort(counts)[len(counts) * 9 // 10]
            rolls = np.flatnonzero(counts > usual)
            parts.append((by_roll[:usual], rolls, by_roll[:, rolls].copy()))
        return parts

    @cached_property
    def first_state(self) -> int:
        return int(self.state((1 << self.boxes) - 1))

    def state(self, bits: Any, subtotal: Any = 0, saved: Any = 0) -> Any:
        """The state of a card's bits (see `options`), upper subtotal and saved rerolls."""
        column = self.upper.column[bits & ((1 << self.uppers) - 1), self.upper.index(subtotal)]
        return self.state_at(bits >> self.uppers, column, saved)

    def state_at(self, row: Any, column: Any, saved: Any = 0) -> Any:
        # In a browser numpy's own integers have 32 bits, which saved rerolls can outgrow.
        return (saved * self.height + row) * np.int64(self.width) + column

    def row(self, state: Any) -> Any:
        return state // self.width % self.height

    def column(self, state: Any) -> Any:
        return state % self.width

    def saved(self, state: Any) -> Any:
        return state // (self.width * self.height)

    def bits(self, state: Any) -> Any:
        return (self.row(state) << self.uppers) | self.upper.bits[self.column(state)]

    def is_armed(self, state: Any) -> Any:
        return (self.row(state) & self.armed) > 0

    def is_open(self, state: Any) -> Ints:
        """[..., box]: 1 where the box is open."""
        return flags(self.bits(state), self.boxes)

    def turns_left(self, state: Any) -> Any:
        return self.is_open(state).sum(axis=-1)

    def rerolls(self, state: Any) -> Any:
        """The rerolls in hand after the turn's first roll."""
        return self.rolls - 1 + self.saved(state)

    def with_saved(self, state: Any, saved: Any) -> Any:
        """The same card with so many rerolls saved, if the game saves them."""
        return self.state_at(self.row(state), self.column(state), saved * self.saves)

    def with_filled(self, state: Any, lower_boxes: int) -> Any:
        """The same card with the lower boxes of these bits filled."""
        row = self.row(state) & ~(lower_boxes >> self.uppers)
        return self.state_at(row, self.column(state), self.saved(state))

    def allows(self, state: Any, option: Any) -> Any:
        row_allows = (self.row(state) & self.row_mask[option]) == self.row_want[option]
        return row_allows & (self.next_column.take(self._place(state, option)) != ILLEGAL)

    def step(self, state: Any, option: Any, rerolls: Any = 0) -> tuple[Any, Any]:
        """The state after a legal option taken with so many rerolls in hand, and its whole gain."""
        row, place = self.row(state), self._place(state, option)
        after = self.state_at(
            row ^ self.row_toggle[option], self.next_column.take(place), rerolls * self.saves
        )
        bonuses = self.bonus.take(place) + self.extra[option] * ((row & self.armed) > 0)
        return after, self.points[option] + bonuses

    def _place(self, state: Any, option: Any) -> Any:
        """In `next_column` and `bonus`, taken as flat, which is faster."""
        return self.effect[option] * self.width + self.column(state)

    def legal(self, state: int) -> Ints:
        """The numbers of the options that some roll has in this state."""
        numbers: Ints = self.allows(state, slice(None)).nonzero()[0]
        return numbers

    def bounds(self, state: Any) -> Bounds:
        is_open, column, row = self.is_open(state), self.column(state), self.row(state)
        can_arm = (row & self.arming) > 0
        extras = (can_arm | self.is_armed(state)) * (is_open.sum(axis=-1) - can_arm)
        box, bonus = self._box_bounds, self._bonus_bounds
        return Bounds(
            is_open @ box.least + bonus.least[column],
            is_open @ box.most + bonus.most[column] + extras * self.extra.max(),
        )

    @cached_property
    def upper_effects(self) -> Ints:
        """The effects of the options that fill an upper box."""
        return np.flatnonzero(self.upper_toggle)

    @cached_property
    def secures_bonus(self) -> NDArray[np.int32]:
        """[effect, column]: 1 where it makes the upper bonus certain, and it was not before."""
        change = self.upper.change(self.upper.is_secure, self.upper_toggle, self.upper_points)
        return np.where(self.next_column == ILLEGAL, 0, change).astype(np.int32)

    @cached_property
    def _box_bounds(self) -> Bounds:
        least, most = np.zeros((2, self.boxes), np.int64)
        np.minimum.at(least, self.box, self.points)
        np.maximum.at(most, self.box, self.points)
        return Bounds(least, most)

    @cached_property
    def _bonus_bounds(self) -> Bounds:
        least, most = np.zeros((2, self.width), np.int64)
        far = np.iinfo(np.int32).max
        for level in range(1, self.uppers + 1):
            columns = slice(*self.upper.levels[level : level + 2])
            after = self.next_column[self.upper_effects, columns]
            paid, is_legal = self.bonus[self.upper_effects, columns], after != ILLEGAL
            least[columns] = (paid + least[after]).min(axis=0, where=is_legal, initial=far)
            most[columns] = (paid + most[after]).max(axis=0, where=is_legal, initial=-far)
        return Bounds(least, most)


@lru_cache(maxsize=64)
def model_of(rules: Rules) -> Model:
    known, upper = options(rules), upper_section(rules)
    boxes, uppers, arming = len(rules.boxes), upper_count(rules), arming_box(rules)
    box, mask, want, toggle, points, extra, _ = np.array(known.all, np.int64).T.copy()

    upper_bits = (1 << uppers) - 1
    parts = [mask & upper_bits, want & upper_bits, toggle & upper_bits, points * (box < uppers)]
    effects: dict[tuple[int, ...], int] = {}
    effect = [effects.setdefault(tuple(some), len(effects)) for some in np.array(parts).T.tolist()]
    upper_mask, upper_want, upper_toggle, upper_points = np.array(list(effects)).T
    # Effects that differ only in their test lead to the same place, which is worked out once.
    ways: dict[tuple[int, ...], int] = {}
    way = [ways.setdefault(some[2:], len(ways)) for some in effects]
    toggles, scores = np.array(list(ways)).T
    next_column = upper.next_column(toggles, scores).astype(np.int32)[way]
    bonus = upper.change(upper.earned, toggles, scores).astype(np.int32)[way]
    is_legal = (upper.bits & upper_mask[:, None]) == upper_want[:, None]

    armed, arming_bit = (
        (0, 0) if arming is None else (1 << (boxes - uppers), 1 << (arming - uppers))
    )
    rows = np.arange(2 * armed or 1 << (boxes - uppers))
    is_armed_too_soon = ((rows & armed) > 0) & ((rows & arming_bit) > 0)
    lower = range(uppers, boxes)
    return Model(
        dice=rules.dice,
        rolls=rules.rolls,
        saves=rules.save_rerolls,
        boxes=boxes,
        uppers=uppers,
        upper=upper,
        armed=armed,
        arming=arming_bit,
        row_arises=keep_the_order(rules, rows << uppers, lower) & ~is_armed_too_soon,
        top_level=uppers * keep_the_order(rules, (rows << uppers) | upper_bits, lower),
        box=box,
        row_mask=mask >> uppers,
        row_want=want >> uppers,
        row_toggle=toggle >> uppers,
        points=points,
        extra=extra,
        effect=np.array(effect, np.int64),
        upper_toggle=upper_toggle,
        upper_points=upper_points,
        next_column=np.where(is_legal, next_column, np.int32(ILLEGAL)),
        bonus=bonus * is_legal,
        by_roll=_padded(known.by_roll),
    )


def _padded(by_roll: tuple[list[list[int]], list[list[int]]]) -> Ints:
    longest = max(len(allowed) for rolls in by_roll for allowed in rolls)
    rows = [[some + some[-1:] * (longest - len(some)) for some in rolls] for rolls in by_roll]
    return np.array(rows, np.int64).transpose(0, 2, 1).copy()
