"""The rules of a scorecard game."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from rollwise.rules.boxes import PIPS, Box
from rollwise.rules.lattice import Dice

ORDERS = ("any", "forced", "upper-first", "upward", "lower-first")


class Tier(NamedTuple):
    threshold: int
    points: int


class Bonus(NamedTuple):
    """The upper bonus. The highest tier that is reached pays, and if none is, `otherwise` does."""

    #: From the lowest threshold up. A game without the bonus has none.
    tiers: tuple[Tier, ...] = ()
    otherwise: int = 0


class Difference(NamedTuple):
    """Ids of boxes. Once they are filled, (high - low) x times is earned, or 0 if that is less.

    `high` and `low` add nothing to the total themselves.
    """

    high: str
    low: str
    times: str | None = None


class Column(NamedTuple):
    """One copy of all the boxes, with its own upper bonus and difference."""

    id: str
    name: str
    #: None for the game's.
    order: str | None = None
    #: Multiplies all that the column earns.
    times: int = 1
    #: Whether a box must be filled with the first roll, or be announced straight after it.
    announce: bool = False
    #: A box is missed if the turn took more rolls than this.
    rolls: int | None = None


@dataclass(frozen=True, repr=False)
class Rules:
    """Everything that a rule file says. The upper boxes come first, in the order of their faces."""

    id: str
    name: str
    dice: int = 5
    rolls: int = 3
    #: Every box of the card. With columns they run column by column, with ids like `free.ones`.
    boxes: tuple[Box, ...] = ()
    bonus: Bonus = field(default_factory=Bonus)
    extra_bonus: int = 0
    joker: str = "none"
    order: str = "any"
    save_rerolls: bool = False
    wild: int | None = None
    #: Extra rerolls for the whole game, which are spent after a turn's free ones.
    bonus_rolls: int = 0
    #: The rolls of a player's last turn, or None if it has as many as any other.
    last_turn_rolls: int | None = None
    face_values: Dice = PIPS
    #: So many of the dice count in a box, or with None all of them.
    count: int | None = None
    difference: Difference | None = None
    #: Empty in a game whose card has each box once.
    columns: tuple[Column, ...] = ()
    #: With columns: the boxes that each of them has, as the rule file gives them.
    column_boxes: tuple[Box, ...] = ()
    #: The name or path that gives these rules again.
    source: str = field(default="", compare=False)

    @property
    def bonus_threshold(self) -> int:
        """Of the lowest tier, or 0 without a bonus."""
        return self.bonus.tiers[0].threshold if self.bonus.tiers else 0

    @property
    def bonus_points(self) -> int:
        """Of the lowest tier, or 0 without a bonus."""
        return self.bonus.tiers[0].points if self.bonus.tiers else 0

    def __hash__(self) -> int:
        # Rules key every cache, so the hash leaves out the slow part: the boxes.
        return hash(self.id) + self.dice + self.rolls

    def __repr__(self) -> str:
        return f"<Game {self.id}>"


def has_columns(rules: Rules) -> bool:
    """A game with a difference and no columns plays as one column, since no table holds it."""
    return bool(rules.columns or rules.difference)


def columns_of(rules: Rules) -> tuple[Column, ...]:
    """A card that has each box once is one column with no name."""
    return rules.columns or (Column("", ""),)


def column_boxes(rules: Rules) -> tuple[Box, ...]:
    """The boxes of one column. The functions below number them as the first column does."""
    return rules.column_boxes or rules.boxes


def with_boxes_in_columns(rules: Rules) -> Rules:
    """From rules whose `boxes` are those of one column."""
    if not rules.columns:
        return rules
    boxes = tuple(
        box._replace(id=f"{column.id}.{box.id}", name=f"{box.name} ({column.name})", aliases=())
        for column in rules.columns
        for box in rules.boxes
    )
    return replace(rules, boxes=boxes, column_boxes=rules.boxes)


@lru_cache(maxsize=64)
def one_column(rules: Rules, order: str = "any") -> Rules:
    """A game of one column's boxes in this order, without the difference."""
    boxes = column_boxes(rules)
    return replace(rules, boxes=boxes, order=order, columns=(), column_boxes=(), difference=None)


@lru_cache(maxsize=64)
def upper_count(rules: Rules) -> int:
    return sum(box.kind == "face" for box in column_boxes(rules))


@lru_cache(maxsize=64)
def alike_box(rules: Rules) -> int | None:
    """The box for all dice alike, on which jokers, the extra bonus and `after` depend."""
    needs = [(box.kind, box.needs, box.total) for box in column_boxes(rules)]
    wanted = ("groups", (rules.count or rules.dice,), None)
    return needs.index(wanted) if wanted in needs else None


@lru_cache(maxsize=64)
def arming_box(rules: Rules) -> int | None:
    """The box for all alike, if the rest of the game depends on whether it holds points."""
    waits = any(box.after for box in rules.boxes)
    return alike_box(rules) if rules.extra_bonus or rules.joker == "maximum" or waits else None


def column_at(rules: Rules, box: int) -> Column:
    return columns_of(rules)[box // len(column_boxes(rules))]


def order_at(rules: Rules, box: int) -> str:
    """The order of the box's column."""
    return column_at(rules, box).order or rules.order


def boxes_before(rules: Rules, box: int) -> range:
    """The boxes that must be filled before this one."""
    if rules.columns:
        own = box % len(rules.column_boxes)
        before = boxes_before(one_column(rules, order_at(rules, box)), own)
        return range(box - own + before.start, box - own + before.stop)
    uppers, boxes = upper_count(rules), len(rules.boxes)
    if rules.order == "forced":
        return range(box)
    if rules.order == "upward":
        return range(box + 1, boxes)
    if rules.order == "upper-first" and box >= uppers:
        return range(uppers)
    if rules.order == "lower-first" and box < uppers:
        return range(uppers, boxes)
    return range(0)
