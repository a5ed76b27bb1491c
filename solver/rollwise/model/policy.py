"""Following a turn's best moves: where they lead, and what they bring in other payoffs.

A turn chooses by one payoff. `endings` runs it forwards, from the chances of the rolls now.
`carry` runs it backwards, and takes any other payoffs along. Arrays are as in `model.turn`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.model.budget import Moment
from rollwise.model.ties import KeepNumbers, choose_keeps, first_good_in_lanes
from rollwise.model.turn import CardTurn, Turn, average
from rollwise.rules.lattice import Floats, Ints, Lattice

#: [roll, ...]: what it pays to stop on that roll at a moment. Further axes follow the lanes.
Payoff = Callable[[Moment], Floats]


def throw(keeps: Lattice, kept: Floats) -> Floats:
    """[roll]: where the chance of holding each keep goes when the other dice are thrown."""
    # The rolls start at 0, so the last one can stand in for a face that a keep lacks.
    chances = np.zeros((len(keeps.keeps), *kept.shape[1:]))
    chances[: keeps.first_roll] = kept
    for level, parts in keeps.parts:
        fewer = np.where(parts[1:] == parts[0], -1, parts[1:])
        chances[level] += chances.take(fewer, axis=0).sum(axis=0) * (1 / 6)
    return chances[keeps.first_roll :]


def sum_by(choice: NDArray[Any], chances: Floats, count: int) -> Floats:
    """[choice]: its chance, from each roll's choice and chance. Lanes may share their choices."""
    lanes = chances[0].size
    places = choice.reshape(len(choice), -1) * np.intp(lanes) + np.arange(lanes)
    sums = np.bincount(places.ravel(), chances.ravel(), count * lanes)
    return np.asarray(sums, float).reshape(count, *chances.shape[1:])


def _picked(values: NDArray[Any], choice: NDArray[Any]) -> Any:
    """[roll, ...]: the values of each roll's choice, lane by lane."""
    further_axes = tuple(range(choice.ndim, values.ndim))
    return np.take_along_axis(values, np.expand_dims(choice, further_axes), axis=0)


class Policy:
    """The best moves of a turn, by the rule for ties."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn

    def keeps(self, now: Moment) -> KeepNumbers:
        """[roll]: the number of the keep to hold, which is the roll's own if it is best to stop."""
        return self.turn.best_keeps(now)

    def endings(self, now: Moment, rolls: Floats) -> Iterator[tuple[Moment, Floats]]:
        """From each roll's chance now: each moment, with the chance of stopping then on each roll.

        `rolls` may have one lane for all of the turn's, or many for a turn that has none.
        """
        keeps, stop = self.turn.keeps, self.turn.stop(now)
        *with_keeps, last = now.onward()
        # From the last roll back, each moment's keeps leave the values that the next needs.
        chosen = {then: self.keeps(then) for then in reversed(with_keeps)}
        if rolls.ndim < stop.ndim:
            rolls = np.repeat(rolls[:, None], stop.shape[1], axis=1)
        for then in with_keeps:
            held = sum_by(chosen[then], rolls, len(keeps.keeps))
            yield then, held[keeps.first_roll :]
            rolls = throw(keeps, held[: keeps.first_roll])
        yield last, rolls

    def carry(self, now: Moment, payoff: Payoff) -> Floats:
        """[keep, ...]: the payoff's mean after holding it now. To hold a whole roll is to stop."""
        keeps, stop = self.turn.keeps, payoff(now)
        if now.can_keep:
            means = average(keeps, self.outcome(now.after_keep(), payoff))
        else:
            means = np.zeros((len(keeps.keeps), *stop.shape[1:]))
        means[keeps.first_roll :] = stop
        return means

    def outcome(self, now: Moment, payoff: Payoff) -> Floats:
        """[roll, ...]: the payoff's mean after the roll's best move."""
        if not now.can_keep:
            return payoff(now)
        means: Floats = _picked(self.carry(now, payoff), self.keeps(now))
        return means


class CardPolicy(Policy):
    """The best moves of a turn that ends with an option.

    `for_points` is the same turn played for points. Of equal moves, it chooses the one with most.
    """

    turn: CardTurn

    def __init__(self, turn: CardTurn, for_points: CardTurn | None = None) -> None:
        super().__init__(turn)
        self.for_points = for_points

    def keeps(self, now: Moment) -> KeepNumbers:
        if self.for_points is None:
            return super().keeps(now)
        keeps, points = self.turn.keeps, self.for_points.values(now).copy()
        points[keeps.first_roll :] = _picked(self.for_points.worth(now), self.options(now))
        return choose_keeps(keeps, self.turn.values(now), self.turn.tie, points)[1]

    def options(self, now: Moment) -> Ints:
        """[roll]: the option to stop with."""
        allowed = self.turn.by_roll(now)
        values = self.turn.worth(now).take(allowed, axis=0)
        points = self.for_points.worth(now).take(allowed, axis=0) if self.for_points else None
        chosen = first_good_in_lanes(values, self.turn.tie, points)
        options: Ints = allowed[chosen.T, np.arange(allowed.shape[1])].T
        return options

    def option_chances(self, now: Moment, rolls: Floats) -> Floats:
        """[rerolls carried on, option, ...]: the chance that the turn ends so, from the rolls'."""
        budget, count = self.turn.rules.budget, len(self.turn.worth(now))
        endings = list(self.endings(now, rolls))
        lanes = endings[0][1].shape[1:]
        chances = np.zeros((budget.carried(now) + 1, count, *lanes))
        for then, stops in endings:
            chosen = self.options(then).astype(np.intp)
            chances[budget.carried(then)] += sum_by(chosen, stops, count)
        return chances
