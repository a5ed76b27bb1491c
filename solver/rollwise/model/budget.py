"""The budget of rolls: which moments a turn has, which follows which, and what it passes on.

A turn spends its free rerolls first, then any saved ones, and bonus rolls last.
Those that one turn passes on to the next are said to be *carried*.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any, NamedTuple

from rollwise.rules.rules import Rules


class Moment(NamedTuple):
    """A point in a turn at which a roll waits for its move."""

    #: All the rerolls in hand.
    rerolls: int
    #: Whether the dice show the turn's first roll.
    first: bool = False
    #: How many of the rerolls are bonus rolls.
    bonus: int = 0

    @property
    def rolls_left(self) -> int:
        """The rerolls in hand as players count them: without bonus rolls."""
        return self.rerolls - self.bonus

    @property
    def can_keep(self) -> bool:
        return self.rerolls > 0

    @property
    def spends_bonus_roll(self) -> bool:
        """Whether a keep now takes a bonus roll."""
        return self.rerolls == self.bonus > 0

    def after_keep(self) -> Moment:
        return Moment(self.rerolls - 1, False, min(self.bonus, self.rerolls - 1))

    # Moments are few, and every question needs some, so each is made once.
    @cache  # noqa: B019
    def onward(self) -> tuple[Moment, ...]:
        """This moment and each later one, for a player who never stops early."""
        moments = [self]
        while moments[-1].can_keep:
            moments.append(moments[-1].after_keep())
        return tuple(moments)

    @cache  # noqa: B019
    def with_rolls_left(self, rolls_left: int) -> Moment:
        """The moment with so many rolls left, in the turn that begins with this one."""
        return Moment(rolls_left + self.bonus, rolls_left >= self.rolls_left, self.bonus)


class Budget(NamedTuple):
    """What the rules say about rolls. A count of turns may be a number or an array."""

    rolls: int
    #: Whether the rerolls that a turn does not use are saved for later turns.
    saves: bool
    #: For the whole game.
    bonus_rolls: int
    #: The rolls that the last turn has more than any other.
    more_in_last_turn: int

    @property
    def carries(self) -> bool:
        """Whether a turn can pass rerolls on to the next."""
        return self.saves or self.bonus_rolls > 0

    @property
    def has_rerolls(self) -> bool:
        """Whether any turn can have a second roll."""
        return max(self.free(1), self.free(2), self.bonus_rolls) > 0

    def free(self, turns_left: Any) -> Any:
        """The rerolls that a turn brings with it. `turns_left` counts that turn too."""
        return self.rolls - 1 + self.more_in_last_turn * (turns_left == 1)

    def first_moment(self, turns_left: int, saved: int, bonus: int) -> Moment:
        return Moment(self.free(turns_left) + saved + bonus, True, bonus)

    def moment(self, rerolls: int, first: bool, carried: int) -> Moment:
        """The moment with so many rerolls in hand, at which to stop would carry so many on."""
        # Where rerolls are saved, a bonus roll plays as one of them.
        return Moment(rerolls, first, 0 if self.saves else carried)

    def carried(self, now: Moment) -> int:
        """The rerolls that are passed on if the turn stops now."""
        return self.saved(now) + now.bonus

    def saved(self, now: Moment) -> int:
        """The rerolls that are saved if the turn stops now."""
        return now.rolls_left if self.saves else 0

    def most_saved(self, turns_left: int, played: int) -> int:
        """The most rerolls that can be saved in the first `played` of so many turns."""
        if not self.saves:
            return 0
        return sum(self.free(turns_left - turn) for turn in range(played))

    def most_rolls_left(self, turns: int) -> int:
        """The most rolls left at any moment of a game with so many turns."""
        most: int = max(self.most_saved(turns, n) + self.free(turns - n) for n in range(turns))
        return most


@lru_cache(maxsize=64)
def budget_of(rules: Rules) -> Budget:
    last_turn_rolls = rules.last_turn_rolls or rules.rolls
    return Budget(rules.rolls, rules.save_rerolls, rules.bonus_rolls, last_turn_rolls - rules.rolls)
