"""The model of a game: its states, numbered, and the step from one to the next.

A state is a card at the start of a turn. It has three parts:

    tally     the open upper boxes and their subtotal (see `upper`)
    row       the bits of the open lower boxes, and above them the bit `armed`
    carried   the rerolls that earlier turns passed on (see `budget`)

    line  = carried * height + row
    state = line * width + tally

Only this floor opens that number, and `native.routes` for the kernels. Methods take a number or an
array of them alike, unless their types say otherwise.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.budget import Moment, budget_of
from rollwise.model.options import options
from rollwise.model.turn import TurnRules
from rollwise.model.upper import Flags, UpperSection, flags, keep_the_order, upper_section
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules, arming_box

#: The state of a full card.
FINISHED = 0
#: In place of the next tally, for an option that the tally does not allow.
ILLEGAL = -1


class Bounds(NamedTuple):
    """The least and the most still to come. No step gains less, or more, than these change by."""

    least: Any
    most: Any


@dataclass(frozen=True, eq=False)
class Model(TurnRules):
    """Numbers and arrays that say all that a solver needs to know of a game."""

    boxes: int
    uppers: int
    upper: UpperSection
    #: In a row: the bit `armed`, and the bit of the box that sets it. Both are 0 without one.
    armed: int
    arming: int
    #: For each row: whether a card can have it, and the most upper boxes that are then open.
    row_arises: Flags
    top_level: Ints

    #: For each option. It is legal in a row if `(row & row_mask) == row_want`.
    box: Ints
    row_mask: Ints
    row_want: Ints
    row_toggle: Ints
    points: Ints
    #: Paid on top in an armed row.
    extra: Ints
    #: Options that do the same to every tally share an effect.
    effect: Ints
    #: For each effect: the upper box that it fills, as a bit, and the points that go there.
    upper_toggle: Ints
    upper_points: Ints
    #: [effect, tally]: the next tally or ILLEGAL, and the upper bonus that is paid.
    next_tally: NDArray[np.int32]
    bonus: NDArray[np.int32]

    @cached_property
    def width(self) -> int:
        return len(self.upper.bits)

    @cached_property
    def height(self) -> int:
        return len(self.top_level)

    @cached_property
    def first_state(self) -> int:
        return int(self.state((1 << self.boxes) - 1, 0, self.budget.bonus_rolls))

    def state(self, bits: Any, subtotal: Any = 0, carried: Any = 0) -> Any:
        """The state of a card's bits (see `options`), upper subtotal and carried rerolls."""
        tally = self.upper.tally[bits & ((1 << self.uppers) - 1), self.upper.index(subtotal)]
        return self.state_at(bits >> self.uppers, tally, carried)

    def state_at(self, row: Any, tally: Any, carried: Any = 0) -> Any:
        # In a browser numpy's own integers have 32 bits, which saved rerolls can outgrow.
        return (carried * self.height + row) * np.int64(self.width) + tally

    def line(self, state: Any) -> Any:
        return state // self.width

    def row(self, state: Any) -> Any:
        return state // self.width % self.height

    def tally(self, state: Any) -> Any:
        return state % self.width

    def carried(self, state: Any) -> Any:
        return state // (self.width * self.height)

    def bits(self, state: Any) -> Any:
        return (self.row(state) << self.uppers) | self.upper.bits[self.tally(state)]

    def is_armed(self, state: Any) -> Any:
        return (self.row(state) & self.armed) > 0

    def is_open(self, state: Any) -> Ints:
        """[..., box]: 1 where the box is open."""
        return flags(self.bits(state), self.boxes)

    @cached_property
    def open_lowers(self) -> Ints:
        """[row]: how many lower boxes it has open."""
        return np.array(np.bitwise_count(np.arange(self.height) & ~self.armed), np.int64)

    def turns_left(self, state: Any) -> Any:
        return self.open_lowers[self.row(state)] + self.upper.level[self.tally(state)]

    def free_rerolls(self, state: Any) -> Any:
        """The rerolls that the state's turn brings with it."""
        return self.budget.free(self.turns_left(state))

    def rerolls(self, state: Any) -> Any:
        """The rerolls in hand after the turn's first roll."""
        return self.free_rerolls(state) + self.carried(state)

    def most_carried(self, state: Any) -> Any:
        """The most rerolls that the state's turn can pass on."""
        return self.rerolls(state) if self.budget.saves else self.carried(state)

    @cached_property
    def most_ever_carried(self) -> int:
        return self.budget.bonus_rolls + self.budget.most_saved(self.boxes, self.boxes)

    def mean_rolls(self, state: int) -> float:
        """About how many rolls a turn has, on average over the states that can follow this one."""
        turns = int(self.turns_left(state))
        most_carried = int(self.carried(state)) + self.budget.most_saved(turns, turns)
        return self.budget.rolls + most_carried / 2

    def first_moment(self, state: int) -> Moment:
        return self.budget.moment(int(self.rerolls(state)), True, int(self.most_carried(state)))

    def by_moment(self, state: Ints, rerolls: Ints) -> Iterator[tuple[Moment, Ints]]:
        """Each moment among these positions, with the numbers of the positions that are at it."""
        is_first = rerolls == self.rerolls(state)
        carried = np.minimum(rerolls, self.most_carried(state))
        moments = zip(rerolls.tolist(), is_first.tolist(), carried.tolist(), strict=True)
        for in_hand, first, passed_on in set(moments):
            are_at_it = (rerolls == in_hand) & (is_first == first) & (carried == passed_on)
            yield self.budget.moment(in_hand, first, passed_on), np.flatnonzero(are_at_it)

    def with_carried(self, state: Any, carried: Any) -> Any:
        """The same card with so many rerolls from earlier turns."""
        return self.state_at(self.row(state), self.tally(state), carried)

    def with_bonus_settled(self, state: Any) -> Any:
        """The same card with no upper bonus or penalty still to come."""
        tally = self.upper.settled_tally[self.upper.bits[self.tally(state)]]
        return self.state_at(self.row(state), tally, self.carried(state))

    def unarmed(self, state: Any) -> Any:
        """The same card without points in the box for all alike."""
        return self.state_at(self.row(state) & ~self.armed, self.tally(state), self.carried(state))

    def allows(self, state: Any, option: Any) -> Any:
        row_allows = (self.row(state) & self.row_mask[option]) == self.row_want[option]
        return row_allows & (self.next_tally.take(self._place(state, option)) != ILLEGAL)

    def legal(self, state: int) -> Ints:
        """The numbers of the options that some roll has in this state."""
        numbers: Ints = self.allows(state, slice(None)).nonzero()[0]
        return numbers

    def step(self, state: Any, option: Any, rerolls: Any = 0) -> tuple[Any, Any]:
        """The state after a legal option taken with so many rerolls in hand, and its whole gain."""
        row, place = self.row(state), self._place(state, option)
        carried = np.minimum(rerolls, self.most_carried(state)) if self.budget.carries else 0
        after = self.state_at(row ^ self.row_toggle[option], self.next_tally.take(place), carried)
        bonuses = self.bonus.take(place) + self.extra[option] * ((row & self.armed) > 0)
        return after, self.points[option] + bonuses

    def upper_bonus(self, state: Any, option: Any) -> Any:
        """The part of a legal option's gain that is the upper bonus."""
        return self.bonus.take(self._place(state, option))

    def extra_bonus(self, state: Any, option: Any) -> Any:
        """The part of a legal option's gain that is the extra bonus."""
        return self.extra[option] * self.is_armed(state)

    def secures(self, state: Any, option: Any) -> Any:
        """1 if a legal option makes the upper bonus certain, and it was not before."""
        return self.secures_bonus.take(self._place(state, option))

    def _place(self, state: Any, option: Any) -> Any:
        """The index into a table by [effect, tally] that is taken as flat, which is faster."""
        return self._effect_starts[option] + self.tally(state)

    @cached_property
    def _effect_starts(self) -> Ints:
        return self.effect * self.width

    def bounds(self, state: Any) -> Bounds:
        is_open, tally, row = self.is_open(state), self.tally(state), self.row(state)
        can_arm = (row & self.arming) > 0
        extras = (can_arm | self.is_armed(state)) * (is_open.sum(axis=-1) - can_arm)
        box, bonus = self._box_bounds, self._bonus_bounds
        return Bounds(
            is_open @ box.least + bonus.least[tally],
            is_open @ box.most + bonus.most[tally] + extras * self.extra.max(),
        )

    @cached_property
    def never_loses_points(self) -> bool:
        return bool(min(self.points.min(), self.bonus.min(), self.extra.min()) >= 0)

    @cached_property
    def upper_effects(self) -> Ints:
        """The effects of the options that fill an upper box."""
        return np.flatnonzero(self.upper_toggle)

    @cached_property
    def step_starts(self) -> Ints:
        """The first of each run of options that lead to the same state."""
        leads_to = np.column_stack([self.row_toggle, self.effect])
        return np.flatnonzero(np.diff(leads_to, axis=0, prepend=-1).any(axis=1))

    @cached_property
    def secures_bonus(self) -> NDArray[np.int32]:
        """[effect, tally]: see `secures`."""
        change = self.upper.change(self.upper.is_secure, self.upper_toggle, self.upper_points)
        return np.where(self.next_tally == ILLEGAL, 0, change).astype(np.int32)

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
            tallies = slice(*self.upper.levels[level : level + 2])
            after = self.next_tally[self.upper_effects, tallies]
            paid, is_legal = self.bonus[self.upper_effects, tallies], after != ILLEGAL
            least[tallies] = (paid + least[after]).min(axis=0, where=is_legal, initial=far)
            most[tallies] = (paid + most[after]).max(axis=0, where=is_legal, initial=-far)
        return Bounds(least, most)


@lru_cache(maxsize=64)
def model_of(rules: Rules) -> Model:
    known, upper = options(rules), upper_section(rules)
    boxes, uppers = len(rules.boxes), upper.boxes
    box, mask, want, toggle, points, extra, _ = np.array(known.all, np.int64).T.copy()

    upper_bits = (1 << uppers) - 1
    in_upper = [mask & upper_bits, want & upper_bits, toggle & upper_bits, points * (box < uppers)]
    effect, (upper_mask, upper_want, upper_toggle, upper_points) = _numbered(in_upper)
    # Effects that differ only in their test lead to the same place, which is worked out once.
    way, (toggles, scores) = _numbered([upper_toggle, upper_points])
    next_tally = upper.next_tally(toggles, scores).astype(np.int32)[way]
    bonus = upper.change(upper.earned, toggles, scores).astype(np.int32)[way]
    is_legal = (upper.bits & upper_mask[:, None]) == upper_want[:, None]

    armed = arming = 0
    rows = np.arange(1 << (boxes - uppers))
    if (alike := arming_box(rules)) is not None:
        armed, arming = len(rows), 1 << (alike - uppers)
        rows = np.arange(2 * armed)
    is_armed_too_soon = ((rows & armed) > 0) & ((rows & arming) > 0)
    lower = range(uppers, boxes)
    may_leave_uppers_open = keep_the_order(rules, (rows << uppers) | upper_bits, lower)
    return Model(
        dice=rules.dice,
        budget=budget_of(rules),
        by_roll=_padded(known.by_roll),
        boxes=boxes,
        uppers=uppers,
        upper=upper,
        armed=armed,
        arming=arming,
        row_arises=keep_the_order(rules, rows << uppers, lower) & ~is_armed_too_soon,
        top_level=np.where(may_leave_uppers_open, uppers, 0),
        box=box,
        row_mask=mask >> uppers,
        row_want=want >> uppers,
        row_toggle=toggle >> uppers,
        points=points,
        extra=extra,
        effect=effect,
        upper_toggle=upper_toggle,
        upper_points=upper_points,
        next_tally=np.where(is_legal, next_tally, np.int32(ILLEGAL)),
        bonus=bonus * is_legal,
    )


def _numbered(parts: list[Ints]) -> tuple[Ints, Ints]:
    """Number the distinct items of parts[part][item] as they first come: the numbers, and those."""
    distinct: dict[tuple[int, ...], int] = {}
    items = map(tuple, np.array(parts).T.tolist())
    numbers = [distinct.setdefault(item, len(distinct)) for item in items]
    return np.array(numbers, np.int64), np.array(list(distinct)).T


def _padded(by_roll: tuple[list[list[int]], list[list[int]]]) -> Ints:
    longest = max(len(allowed) for rolls in by_roll for allowed in rolls)
    rows = [[some + some[-1:] * (longest - len(some)) for some in rolls] for rolls in by_roll]
    return np.array(rows, np.int64).transpose(0, 2, 1).copy()
