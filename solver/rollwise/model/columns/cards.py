"""The model of a game with columns: its cards, and the step from one to the next.

A card is an array [column, 3]. Each column has its bits, as in `model.options`, and then the state
of each of its `parts`. A *fill* is a box of any column, with the points that go in it. An *ending*
is one fill in one column, and its number is column * fills + fill.

The options are those of one free column. Their tests, which are for jokers, read the `whole_bits`
of the card. Each column's own rules come on top.

Methods take one card, or an array of cards with more axes in front, unless they say otherwise.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.budget import Moment
from rollwise.model.columns.parts import Part, difference_part, upper_part
from rollwise.model.options import bits_of, options
from rollwise.model.states import Model, model_of
from rollwise.model.upper import Flags
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules, arming_box, boxes_before, columns_of, one_column

#: The places in a column's state.
BITS, UPPER, DIFFERENCE = range(3)


class ColumnSteps(NamedTuple):
    """[ending in a legal box]: its number, the card that it leads to, and its whole gain."""

    ending: Ints
    after: Ints
    gain: Ints


@dataclass(frozen=True, eq=False)
class ColumnModel:
    """Numbers and arrays that say all that a solver needs to know of a game with columns."""

    dice: int
    rolls: int
    last_turn_rolls: int
    #: In each column.
    boxes: int
    #: The bit of a column whose box for all alike holds points, or 0 if that does not matter.
    armed: int
    parts: tuple[Part, Part]
    #: The model of one free column. Its options are ours.
    one_column: Model

    #: For each column.
    times: Ints
    announces: Flags
    most_rolls: Ints
    #: [column, box]: the bits of the boxes that must be filled first.
    before: Ints

    #: For each fill. They are sorted, so those of one box are neighbours.
    box: Ints
    points: Ints
    #: The points that count toward the total by themselves: none in a difference's high and low.
    counted: Ints
    #: Paid on top if every column is armed.
    extra: Ints
    joker: Ints
    toggle: Ints

    #: For each option: its fill, and its fill where it misses the box whatever the dice.
    fill: Ints
    missed: Ints
    #: It passes its test if `(whole_bits & mask) == want`.
    mask: Ints
    want: Ints
    #: Whether it misses unless its own column is armed.
    waits: Flags

    @property
    def columns(self) -> int:
        return len(self.times)

    @property
    def fills(self) -> int:
        return len(self.box)

    @property
    def turns(self) -> int:
        return self.columns * self.boxes

    @property
    def no_ending(self) -> int:
        """The number after the last ending's. It stands for an option that is not legal."""
        return self.columns * self.fills

    @property
    def by_roll(self) -> Ints:
        """[is it the turn's first roll, n, roll]: the roll's options, padded with its last."""
        return self.one_column.by_roll

    @property
    def empty_card(self) -> Ints:
        column = [bits_of(range(self.boxes)), *(part.start for part in self.parts)]
        return np.array([column] * self.columns, np.int64)

    @cached_property
    def fill_with(self) -> dict[tuple[int, int], int]:
        """A fill for each box and points that it can hold."""
        pairs = zip(self.box.tolist(), self.points.tolist(), strict=True)
        return {pair: fill for fill, pair in enumerate(pairs)}

    @cached_property
    def box_of_ending(self) -> Ints:
        """[ending]: the number of its box on the whole card."""
        return (np.arange(self.columns)[:, None] * self.boxes + self.box).ravel()

    def turns_left(self, cards: Ints) -> Any:
        return np.bitwise_count(cards[..., BITS] & ~self.armed).sum(axis=-1, dtype=np.intp)

    def first_moment(self, cards: Ints) -> Moment:
        """The cards must have equally many turns left."""
        turns_left = int(np.max(self.turns_left(cards)))
        return self.one_column.budget.first_moment(turns_left, 0, 0)

    def may_fill(self, bits: Ints, column: Any) -> Flags:
        """[..., box]: whether it is open in a column with these bits, and its order allows it."""
        own = 1 << np.arange(self.boxes)
        is_legal: Flags = (bits[..., None] & (own | self.before[column])) == own
        return is_legal

    def legal_boxes(self, cards: Ints) -> Flags:
        """[..., column, box]: whether some way to play this turn ends there."""
        return self.may_fill(cards[..., BITS], slice(None))

    def may_announce(self, cards: Ints) -> Flags:
        """[..., column, box]: whether it may be announced after the first roll."""
        has_rerolls = self.first_moment(cards).can_keep
        return self.legal_boxes(cards) & self.announces[:, None] & has_rerolls

    def may_end_in(self, cards: Ints, now: Moment, announced: int | None = None) -> Flags:
        """[..., column, box]: whether the turn may end there now.

        `announced` is the number of a box on the whole card.
        """
        legal = self.legal_boxes(cards)
        if announced is not None:
            is_announced: Flags = np.arange(self.turns).reshape(self.columns, -1) == announced
            return legal & is_announced
        return legal if now.first else legal & ~self.announces[:, None]

    def is_late(self, cards: Ints, now: Moment) -> Flags:
        """[column]: whether the turn has taken more rolls than it allows."""
        return self.first_moment(cards).rerolls - now.rerolls >= self.most_rolls

    def endings(self, cards: Ints, now: Moment, boxes: Flags) -> Ints:
        """[..., column, option]: the ending that it makes in one of these boxes, or `no_ending`."""
        is_unarmed = (cards[..., BITS, None] & self.armed) == 0
        misses = self.is_late(cards, now)[:, None] | (self.waits & is_unarmed)
        fills = np.where(misses, self.missed, self.fill)
        passes = (np.asarray(self.whole_bits(cards))[..., None, None] & self.mask) == self.want
        firsts = np.arange(self.columns)[:, None] * self.fills
        return np.where(passes & boxes[..., self.box[self.fill]], firsts + fills, self.no_ending)

    def whole_bits(self, cards: Ints) -> Any:
        """A box is open if it is in any column, and the card is armed if every column is."""
        in_any = np.bitwise_or.reduce(cards[..., BITS], axis=-1)
        in_all = np.bitwise_and.reduce(cards[..., BITS], axis=-1)
        return (in_any & ~self.armed) | (in_all & self.armed)

    def step(self, state: Ints, fill: Any) -> tuple[Ints, Any]:
        """A column's state after a legal fill, and its gain before `times` and the extra bonus."""
        after, gain = [state[..., BITS] ^ self.toggle[fill]], self.counted[fill]
        for place, part in enumerate(self.parts, UPPER):
            where = state[..., place], part.entry[fill]
            after.append(part.after[where])
            gain = gain + part.pays[where]
        return np.stack(after, axis=-1), gain

    def extra_gains(self, cards: Ints) -> Ints:
        """[..., column, fill]: the extra bonus that it is paid, with the column's `times`."""
        is_armed = np.asarray((self.whole_bits(cards) & self.armed) > 0)
        return np.where(is_armed[..., None, None], self.times[:, None] * self.extra, 0)

    def steps(self, card: Ints) -> ColumnSteps:
        """Each legal ending of one card, with its gain and the card after it."""
        column, fill = np.nonzero(self.legal_boxes(card)[:, self.box])
        state, gain = self.step(card[column], fill)
        after = np.repeat(card[None], len(fill), axis=0)
        after[np.arange(len(fill)), column] = state
        gain = gain * self.times[column] + self.extra_gains(card)[column, fill]
        return ColumnSteps(column * self.fills + fill, after, gain)

    @cached_property
    def key(self) -> str:
        """Names the game's table. Stored tables fix this list and its order."""
        digest = hashlib.sha256(b"columns")
        parts: list[Any] = [
            [self.dice, self.rolls, self.last_turn_rolls, self.boxes, self.armed],
            *(self.times, self.announces, self.most_rolls, self.before, self.by_roll),
            *(self.box, self.points, self.counted, self.extra, self.toggle),
            *(self.fill, self.missed, self.mask, self.want, self.waits),
            *(each for part in self.parts for each in (part.entry, part.after, part.pays)),
        ]
        for part in parts:
            numbers = np.asarray(part, "<i4")
            digest.update(f"{numbers.shape}".encode() + numbers.tobytes())
        return digest.hexdigest()


class _Fill(NamedTuple):
    box: int
    points: int
    extra: int
    joker: bool


@lru_cache(maxsize=16)
def column_model(rules: Rules) -> ColumnModel:
    columns, boxes = columns_of(rules), one_column(rules).boxes
    last_turn_rolls = rules.last_turn_rolls or rules.rolls
    most_rolls = max(rules.rolls, last_turn_rolls)
    # A box with `after` waits for its own column, which the options' tests cannot see.
    free = replace(one_column(rules), boxes=tuple(box._replace(after=None) for box in boxes))
    known = options(free).all

    as_rolled = [_Fill(each.box, each.points, each.extra, each.joker) for each in known]
    can_be_late = any(column.rolls for column in columns)
    as_missed = [
        fill._replace(points=boxes[fill.box].miss, joker=False)
        if can_be_late or boxes[fill.box].after
        else fill
        for fill in as_rolled
    ]
    fills = {fill: number for number, fill in enumerate(sorted({*as_rolled, *as_missed}))}
    box, points, extra, joker = np.array(list(fills), np.int64).T.copy()
    entries = [(fill.box, fill.points) for fill in fills]
    uncounted = (rules.difference.high, rules.difference.low) if rules.difference else ()
    is_counted = np.array([each.id not in uncounted for each in boxes])
    armed = 0 if arming_box(rules) is None else 1 << len(boxes)
    arms = (box == arming_box(rules)) & (points > 0)
    orders = [one_column(rules, column.order or rules.order) for column in columns]
    before = [[bits_of(boxes_before(each, n)) for n in range(len(boxes))] for each in orders]
    return ColumnModel(
        dice=rules.dice,
        rolls=rules.rolls,
        last_turn_rolls=last_turn_rolls,
        boxes=len(boxes),
        armed=armed,
        parts=(upper_part(free, entries), difference_part(rules, entries)),
        one_column=model_of(free),
        times=np.array([column.times for column in columns], np.int64),
        announces=np.array([column.announce for column in columns]),
        most_rolls=np.array([column.rolls or most_rolls for column in columns], np.int64),
        before=np.array(before, np.int64),
        box=box,
        points=points,
        counted=np.where(is_counted[box], points, 0),
        extra=extra,
        joker=joker,
        toggle=(1 << box) | np.where(arms, armed, 0),
        fill=np.array([fills[fill] for fill in as_rolled], np.int64),
        missed=np.array([fills[fill] for fill in as_missed], np.int64),
        mask=np.array([option.mask for option in known], np.int64),
        want=np.array([option.want for option in known], np.int64),
        waits=np.array([boxes[option.box].after is not None for option in known]),
    )
