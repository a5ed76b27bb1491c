"""What a keep rule may ask about the card and the turn, each as a test and in words."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from rollwise.base.text import counted, listed
from rollwise.batches.arrays import Flags
from rollwise.model.budget import budget_of
from rollwise.model.options import bits_of, options
from rollwise.model.upper import flags, upper_section
from rollwise.rules.rules import Rules, upper_count


class View(NamedTuple):
    """All that a sheet asks a player to look at. The arrays broadcast against each other."""

    #: The bits of the open boxes.
    open: Any
    bonus_in_play: Any
    #: Without bonus rolls, unless rerolls are saved: then those are just more of them.
    rerolls: Any
    #: The roll's number in its lattice.
    roll: Any
    #: The highest margin that the roll has in any box.
    margin: Any
    #: Whether it scores in one of the strategy's sure boxes, or earns an extra bonus.
    is_made: Any


@lru_cache(maxsize=16)
def bonus_in_play(rules: Rules) -> Flags:
    """[tally]: whether the upper sum could still end on either side of a threshold."""
    upper, count = upper_section(rules), upper_count(rules)
    bits, index = np.nonzero(upper.arises)
    thresholds = [tier.threshold for tier in rules.bonus.tiers]

    def tier_with(pick: Any) -> Any:
        points = np.array([pick(some) for some in options(rules).box_points[:count]], np.int64)
        at_the_end = index + upper.lowest + flags(bits, count) @ points
        return np.searchsorted(thresholds, at_the_end, side="right")

    # The model merges subtotals only once their tier is decided, so a tally speaks for them all.
    in_play = np.zeros(len(upper.bits), bool)
    in_play[upper.tally[bits, index]] = tier_with(min) != tier_with(max)
    return in_play


@dataclass(frozen=True)
class AnyOpen:
    boxes: tuple[int, ...]
    wanted: bool

    def is_met(self, view: View) -> Any:
        return ((view.open & bits_of(self.boxes)) > 0) == self.wanted

    def words(self, rules: Rules) -> str:
        names = [rules.boxes[box].name for box in self.boxes]
        has_several = len(names) > 1
        if has_several and self.boxes == tuple(range(upper_count(rules))):
            return "an upper box is open" if self.wanted else "every upper box is filled"
        if self.wanted:
            return f"{'either ' if has_several else ''}{listed(names, 'or')} is open"
        return f"{listed(names)} {'are both' if has_several else 'is'} filled"


@dataclass(frozen=True)
class IsNext:
    """For a game that fills its boxes from the top down."""

    boxes: tuple[int, ...]

    def is_met(self, view: View) -> Any:
        first_open = view.open & -view.open
        return (first_open & bits_of(self.boxes)) > 0

    def words(self, rules: Rules) -> str:
        return f"this turn is for {listed((rules.boxes[box].name for box in self.boxes), 'or')}"


@dataclass(frozen=True)
class BonusInPlay:
    wanted: bool

    def is_met(self, view: View) -> Any:
        return view.bonus_in_play == self.wanted

    def words(self, rules: Rules) -> str:
        return f"the bonus is {'in play' if self.wanted else 'settled'}"


@dataclass(frozen=True)
class FewRerolls:
    most: int
    wanted: bool

    def is_met(self, view: View) -> Any:
        return (view.rerolls <= self.most) == self.wanted

    def words(self, rules: Rules) -> str:
        if self.wanted:
            return f"you have {'at most' if self.most > 1 else 'just'} {_rerolls(self.most)} left"
        budget = budget_of(rules)
        is_all = self.most + 1 == budget.most_rolls_left(len(rules.boxes)) and not budget.saves
        return f"you have {'' if is_all else 'at least '}{_rerolls(self.most + 1)} left"


def _rerolls(count: int) -> str:
    return counted(count, "reroll")


@dataclass(frozen=True)
class FewOpen:
    most: int
    wanted: bool

    def is_met(self, view: View) -> Any:
        return (np.bitwise_count(view.open) <= self.most) == self.wanted

    def words(self, rules: Rules) -> str:
        if not self.wanted:
            return f"at least {self.most + 1} boxes are open"
        return f"at most {self.most} boxes are open" if self.most > 1 else "it is the last turn"


Condition = AnyOpen | IsNext | BonusInPlay | FewRerolls | FewOpen


def conditions_for(rules: Rules) -> list[Condition]:
    """All that the search may choose from."""
    count, uppers = len(rules.boxes), upper_count(rules)
    is_straight = [box.kind in ("run", "faces") for box in rules.boxes]
    groups: list[tuple[int, ...]] = [(box,) for box in range(count)]
    groups += [
        (one, other)
        for one, other in combinations(range(uppers, count), 2)
        if other == one + 1 or (is_straight[one] and is_straight[other])
    ]
    groups += [tuple(range(uppers))] if uppers > 1 else []
    budget = budget_of(rules)
    rerolls = [*range(1, budget.free(count)), *([2, 4, 8] if budget.saves else [])]
    found: list[Condition] = []
    if rules.order == "forced":
        found += [IsNext(boxes) for boxes in groups if len(boxes) <= 2]
    for wanted in (True, False):
        found += [AnyOpen(boxes, wanted) for boxes in groups]
        found += [BonusInPlay(wanted)] if bonus_in_play(rules).any() else []
        found += [FewRerolls(most, wanted) for most in rerolls]
        found += [FewOpen(most, wanted) for most in (1, 2, 3, 4, 6, 8, 11) if most < count]
    return list(dict.fromkeys(found))
