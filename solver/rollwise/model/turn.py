"""One turn, solved backwards, for any number of states side by side.

At each moment of the turn:

    stop(roll, now)  = max over legal options of worth(option, now)                      settle
    keep(k, now)     = mean over the rolls r that k can become of best(r, next moment)   average
    best(roll, now)  = max(stop(roll, now), max over keeps k in it of keep(k, now))      choose

The first axis of an array is the keep, the roll or the option. A second axis, if there is one,
holds the *lanes*: one for each state.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.budget import Budget, Moment as Moment
from rollwise.model.ties import (
    CHANCE_TIE as CHANCE_TIE,
    POINTS_TIE as POINTS_TIE,
    KeepNumbers,
    choose_keeps,
)
from rollwise.rules.lattice import Dice, Floats, Ints, Lattice, lattice

#: States to solve at once. More would leave the processor's cache.
LANES = 128


def average(keeps: Lattice, rolls: Floats) -> Floats:
    """[keep]: the mean of a value of the rolls, after throwing the dice that the keep lacks."""
    values = np.empty((len(keeps.keeps), *rolls.shape[1:]))
    values[keeps.first_roll :] = rolls
    for level, larger in keeps.larger_by_level:
        # Machine code adds in this order too, so a turn has the same bits from either.
        halves = np.add.reduce(values.take(larger, axis=0), axis=1)
        np.multiply(halves[0] + halves[1], 1 / 6, out=values[level])
    return values


def choose(keeps: Lattice, values: Floats) -> Floats:
    """[roll]: the highest value of the roll and of all the keeps in it."""
    best = values.copy()
    steps = keeps.parts_in_two_steps if values.ndim == 1 else keeps.parts
    for level, parts in steps:
        np.maximum.reduce(best.take(parts, axis=0), axis=0, out=best[level])
    return best[keeps.first_roll :]


class Turn:
    """A turn in which stopping is worth `stop(moment)`, by roll. It solves what it is asked."""

    def __init__(self, dice: int, stop: Callable[[Moment], Floats], tie: float) -> None:
        self.keeps, self.stop, self.tie = lattice(dice), stop, tie
        self._values: dict[Moment, Floats] = {}
        self._best: dict[Moment, Floats] = {}
        self._best_keeps: dict[Moment, KeepNumbers] = {}

    def may_keep(self, now: Moment) -> bool:
        return now.can_keep

    def values(self, now: Moment) -> Floats:
        """[keep]: what it is worth to hold it. To hold a whole roll is to stop."""
        if now not in self._values:
            stop = self.stop(now)
            if self.may_keep(now):
                values = average(self.keeps, self.best(now.after_keep()))
            else:
                values = np.full((len(self.keeps.keeps), *stop.shape[1:]), -np.inf)
            values[self.keeps.first_roll :] = stop
            self._values[now] = values
        return self._values[now]

    def best(self, now: Moment) -> Floats:
        """[roll]: what its best move is worth."""
        if now not in self._best:
            if now.can_keep:
                self._best[now] = choose(self.keeps, self.values(now))
            else:
                self._best[now] = self.stop(now)
        return self._best[now]

    def value(self, first: Moment) -> Any:
        """What the turn is worth before the roll that brings its first moment."""
        return self.keeps.chances[0] @ self.best(first)

    def best_keeps(self, now: Moment) -> KeepNumbers:
        """[roll]: the number of the keep to hold, which is the roll's own if it is best to stop."""
        if now not in self._best_keeps:
            found = choose_keeps(self.keeps, self.values(now), self.tie)
            self._best[now], self._best_keeps[now] = found
        return self._best_keeps[now]


class _OptionLists(NamedTuple):
    """The rolls' options, without the padding that a few rolls with jokers force on the rest."""

    #: [n, roll], as far as most rolls need it.
    usual: Ints
    #: The rolls that have more, and [n, such a roll].
    crowded: Ints
    of_crowded: Ints


@dataclass(frozen=True, eq=False)
class TurnRules:
    """All that a turn needs to know of its game. It says nothing about cards."""

    dice: int
    budget: Budget
    #: [is it the turn's first roll, n, roll]: the roll's options in order, padded with its last.
    by_roll: Ints

    @cached_property
    def has_first_roll_scores(self) -> bool:
        return not np.array_equal(*self.by_roll)

    @cached_property
    def option_lists(self) -> list[_OptionLists]:
        """[is it the turn's first roll]"""
        found = []
        for by_roll in self.by_roll:
            counts = (by_roll != by_roll[-1]).sum(axis=0) + 1
            usual = np.sort(counts)[len(counts) * 9 // 10]
            crowded = np.flatnonzero(counts > usual)
            found.append(_OptionLists(by_roll[:usual], crowded, by_roll[:, crowded].copy()))
        return found


class CardTurn(Turn):
    """A turn that ends with an option. `worth(rerolls carried on)` is -inf where not legal."""

    def __init__(
        self,
        rules: TurnRules,
        worth: Callable[[int], Floats],
        tie: float,
        solved: Mapping[Moment, Floats] | None = None,
    ) -> None:
        self.rules = rules
        # A bound method of this turn would make a cycle, and its arrays would wait to be freed.
        self._settling = _Settling(rules, worth)
        super().__init__(rules.dice, self._settling.settle, tie)
        if solved:
            self._values.update(solved)

    def worth(self, now: Moment) -> Floats:
        """[option]: what it is worth to stop with it now."""
        return self._settling.worth(self.rules.budget.carried(now))

    def options_of(self, now: Moment, roll: Dice) -> Ints:
        """The options that a roll allows on any card, in card order."""
        return self.by_roll(now)[:, self.keeps.roll_number(roll)]

    def by_roll(self, now: Moment) -> Ints:
        """[n, roll]: the options of each roll."""
        allowed: Ints = self.rules.by_roll[int(now.first)]
        return allowed

    def announcing(self, now: Moment) -> dict[int, Floats]:
        """For each box that may be announced now: [roll] what the best play after that is worth."""
        return {}


class _Settling:
    """Moments at which the options are the same, and are worth the same, are settled once."""

    def __init__(self, rules: TurnRules, worth: Callable[[int], Floats]) -> None:
        self._rules, self._worth_of = rules, worth
        self._worth: dict[int, Floats] = {}
        self._settled: dict[tuple[int, bool], Floats] = {}

    def worth(self, carried: int) -> Floats:
        if carried not in self._worth:
            self._worth[carried] = self._worth_of(carried)
        return self._worth[carried]

    def settle(self, now: Moment) -> Floats:
        carried = self._rules.budget.carried(now)
        first = now.first and self._rules.has_first_roll_scores
        if (carried, first) not in self._settled:
            worth = self.worth(carried)
            usual, crowded, of_crowded = self._rules.option_lists[first]
            settled = np.maximum.reduce(worth.take(usual, axis=0), axis=0)
            if len(crowded):
                settled[crowded] = np.maximum.reduce(worth.take(of_crowded, axis=0), axis=0)
            self._settled[carried, first] = settled
        return self._settled[carried, first]
