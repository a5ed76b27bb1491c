"""The budget of rolls: which moments a turn has, which follows which, and what it passes on.

No other file counts rerolls. Those that one turn passes on to the next are said to be *carried*.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from rollwise.rules.rules import Rules


class Moment(NamedTuple):
    """A point in a turn at which a roll waits for its move."""

    #: All the rerolls in hand.
    rerolls: int
    #: Whether the dice show the turn's first roll.
    first: bool = False

    @property
    def rolls_left(self) -> int:
        """The rerolls in hand, as players count them."""
        return self.rerolls

    @property
    def can_keep(self) -> bool:
        return self.rerolls > 0

    def after_keep(self) -> Moment:
        return Moment(self.rerolls - 1)

    def onward(self) -> list[Moment]:
        """This moment and each later one, for a player who never stops early."""
        moments = [self]
        while moments[-1].can_keep:
            moments.append(moments[-1].after_keep())
        return moments

    def with_rolls_left(self, rolls_left: int) -> Moment:
        """The moment with so many rolls left, in the turn that begins with this one."""
        return Moment(rolls_left, rolls_left >= self.rolls_left)


class Budget(NamedTuple):
    """What the rules say about rolls. A count of turns may be a number or an array."""

    rolls: int
    #: Whether the rerolls that a turn does not use are saved for later turns.
    saves: bool

    @property
    def carries(self) -> bool:
        """Whether a turn can pass rerolls on to the next."""
        return self.saves

    def free(self, turns_left: Any) -> Any:
        """The rerolls that a turn brings with it. `turns_left` counts that turn too."""
        return self.rolls - 1

    def first_moment(self, turns_left: int, saved: int) -> Moment:
        return Moment(self.free(turns_left) + saved, True)

    def moment(self, rerolls: int, first: bool, carried: int) -> Moment:
        """The moment with so many rerolls in hand, at which to stop would carry so many on."""
        return Moment(rerolls, first)

    def carried(self, now: Moment) -> int:
        """The rerolls that are passed on if the turn stops now."""
        return now.rerolls if self.saves else 0

    def most_saved(self, turns_left: int, played: int) -> int:
        """The most rerolls that can be saved in the first `played` of so many turns."""
        if not self.saves:
            return 0
        return sum(self.free(turns_left - turn) for turn in range(played))

    def most_rolls_left(self, turns: int) -> int:
        """The most rolls left at any moment of a game with so many turns."""
        most: int = self.most_saved(turns, turns - 1) + self.free(1)
        return most


@lru_cache(maxsize=64)
def budget_of(rules: Rules) -> Budget:
    return Budget(rules.rolls, rules.save_rerolls)
