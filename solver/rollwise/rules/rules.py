"""The rules of a scorecard game."""

from __future__ import annotations

from dataclasses import dataclass, field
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


@lru_cache(maxsize=64)
def upper_count(rules: Rules) -> int:
    return sum(box.kind == "face" for box in rules.boxes)


@lru_cache(maxsize=64)
def alike_box(rules: Rules) -> int | None:
    """The box for all dice alike, on which jokers, the extra bonus and `after` depend."""
    needs = [(box.kind, box.needs, box.total) for box in rules.boxes]
    wanted = ("groups", (rules.count or rules.dice,), None)
    return needs.index(wanted) if wanted in needs else None


@lru_cache(maxsize=64)
def arming_box(rules: Rules) -> int | None:
    """The box for all alike, if the rest of the game depends on whether it holds points."""
    waits = any(box.after for box in rules.boxes)
    return alike_box(rules) if rules.extra_bonus or rules.joker == "maximum" or waits else None


def boxes_before(rules: Rules, box: int) -> range:
    """The boxes that must be filled before this one."""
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
