"""One turn, solved backwards, for any number of states side by side.

With n rerolls in hand:

    stop(roll, n)  = max over legal options of worth(option, n)                       settle
    keep(k, n)     = mean over the rolls r that k can become of best(r, n - 1)        average
    best(roll, n)  = max(stop(roll, n), max over keeps k in the roll of keep(k, n))   choose

The first axis of an array is the keep, the roll or the option. A second axis, if there is one,
holds the *lanes*: one for each state.

The one rule for ties: of the moves within the goal's tolerance of the best, stopping comes first,
and in the first box of the card. Then comes the keep with the most dice, and then the highest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.rules.lattice import Dice, Floats, Ints, Lattice, lattice

if TYPE_CHECKING:
    from rollwise.model.states import Model

#: Values closer than these differ only by rounding.
POINTS_TIE = 1e-9
CHANCE_TIE = 1e-12
#: States to solve at once. More would leave the processor's cache.
LANES = 128

_SIXTHS = np.full(6, 1 / 6)


def average(keeps: Lattice, rolls: Floats) -> Floats:
    """[keep]: the mean of a value of the rolls, after throwing the dice that the keep lacks."""
    values = np.empty((len(keeps.keeps), *rolls.shape[1:]))
    values[keeps.first_roll :] = rolls
    if rolls.ndim == 1:
        # For one lane, the cost is in the number of calls and not in the arithmetic.
        top = keeps.levels[-2]
        np.dot(_SIXTHS, rolls.take(keeps.last_die), out=values[top])
        np.dot(keeps.chances_but_one, values[top], out=values[: top.start])
        return values
    for level in reversed(keeps.levels[:-1]):
        np.add.reduce(values.take(keeps.larger[level].T, axis=0), axis=0, out=values[level])
        values[level] *= 1 / 6
    return values


def choose(keeps: Lattice, values: Floats) -> Floats:
    """[roll]: the highest value of the roll and of all the keeps in it."""
    best = values.copy()
    for level, parts in keeps.parts_in_two_steps if values.ndim == 1 else keeps.parts:
        np.maximum.reduce(best.take(parts, axis=0), axis=0, out=best[level])
    return best[keeps.first_roll :]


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
    """[choice]: its chance, from each roll's choice and chance, lane by lane."""
    lanes = chances[0].size
    places = choice.reshape(-1, lanes) * np.intp(lanes) + np.arange(lanes)
    sums = np.bincount(places.ravel(), chances.ravel(), count * lanes)
    return np.asarray(sums, float).reshape(count, *chances.shape[1:])


def _down_the_lanes(column: NDArray[Any], like: NDArray[Any]) -> NDArray[Any]:
    return column if like.ndim == 1 else column[:, None]


class Moment(NamedTuple):
    """A point in a turn: the rerolls in hand, and whether the dice show its first roll."""

    rerolls: int
    first: bool = False


class Turn:
    """A turn in which stopping is worth `stop(moment)`, by roll. It solves what it is asked."""

    def __init__(self, dice: int, stop: Callable[[Moment], Floats], tie: float) -> None:
        self.keeps, self.stop, self.tie = lattice(dice), stop, tie
        self._values: dict[Moment, Floats] = {}
        self._best: dict[Moment, Floats] = {}
        self._best_keeps: dict[Moment, NDArray[np.int16]] = {}

    def values(self, now: Moment) -> Floats:
        """[keep]: what it is worth to hold it. To hold a whole roll is to stop."""
        if now not in self._values:
            stop = self.stop(now)
            if now.rerolls:
                values = average(self.keeps, self.best(Moment(now.rerolls - 1)))
            else:
                values = np.full((len(self.keeps.keeps), *stop.shape[1:]), -np.inf)
            values[self.keeps.first_roll :] = stop
            self._values[now] = values
        return self._values[now]

    def best(self, now: Moment) -> Floats:
        """[roll]: what its best move is worth."""
        if now not in self._best:
            self._best[now] = (
                choose(self.keeps, self.values(now)) if now.rerolls else self.stop(now)
            )
        return self._best[now]

    def value(self, rerolls: int) -> Any:
        """What the turn is worth before its first roll, with so many rerolls to follow."""
        return self.keeps.chances[0] @ self.best(Moment(rerolls, first=True))

    def best_keeps(self, now: Moment) -> NDArray[np.int16]:
        """[roll]: the number of the keep to hold, which is the roll's own if it is best to stop."""
        if now not in self._best_keeps:
            # This is `choose` with the keeps' numbers carried along, so the values are read once.
            best = self.values(now).copy()
            chosen = np.empty(best.shape, np.int16)
            chosen[:] = _down_the_lanes(np.arange(len(best), dtype=np.int16), best)
            for level, parts in self.keeps.parts:
                within, good = best.take(parts, axis=0), chosen.take(parts, axis=0)
                np.maximum.reduce(within, axis=0, out=best[level])
                good *= within >= best[level] - self.tie
                # Keeps are numbered as the rule for ties ranks them, so the highest good one wins.
                np.maximum.reduce(good, axis=0, out=chosen[level])
            rolls = self.keeps.levels[-1]
            self._best[now], self._best_keeps[now] = best[rolls], chosen[rolls]
        return self._best_keeps[now]

    def endings(self, now: Moment, rolls: Floats) -> Iterator[tuple[Moment, Floats]]:
        """From each roll's chance now: each moment, with the chance of stopping then on each roll.

        The play is the best one. `rolls` may have one lane for all, such as `keeps.chances[0]`.
        """
        keeps = self.keeps
        for rerolls in range(1, now.rerolls):
            # From the last roll back, each moment's keeps leave the values that the next needs.
            self.best_keeps(Moment(rerolls))
        if rolls.ndim < self.stop(now).ndim:
            rolls = np.repeat(rolls[:, None], self.stop(now).shape[1], axis=1)
        while now.rerolls:
            held = sum_by(self.best_keeps(now), rolls, len(keeps.keeps))
            yield now, held[keeps.first_roll :]
            now, rolls = Moment(now.rerolls - 1), throw(keeps, held[: keeps.first_roll])
        yield now, rolls


class CardTurn(Turn):
    """A turn that ends with an option. `worth(rerolls)` is by option, and -inf if not legal."""

    def __init__(self, model: Model, worth: Callable[[int], Floats], tie: float) -> None:
        self._options = _Settling(model, worth)
        super().__init__(model.dice, self._options.settle, tie)

    def worth(self, rerolls: int) -> Floats:
        return self._options.worth(rerolls)

    def options_of(self, now: Moment, roll: Dice) -> Ints:
        """The options that a roll allows on any card, in card order."""
        return self._options.model.by_roll[int(now.first), :, self.keeps.roll_number(roll)]

    def best_options(self, now: Moment) -> Ints:
        """[roll]: the option to stop with."""
        allowed = self._options.model.by_roll[int(now.first)]
        is_good = self.worth(now.rerolls).take(allowed, axis=0) >= self.stop(now) - self.tie
        rolls = _down_the_lanes(np.arange(allowed.shape[1]), is_good[0])
        chosen: Ints = allowed[is_good.argmax(axis=0), rolls]
        return chosen

    def option_chances(self, now: Moment, rolls: Floats) -> Iterator[tuple[int, Floats]]:
        """As `endings`, for one state: the rerolls in hand, and the chance of each option then."""
        for then, stops in self.endings(now, rolls):
            chosen, count = self.best_options(then).astype(np.intp), len(self.worth(then.rerolls))
            yield then.rerolls, sum_by(chosen, stops, count)


class _Settling:
    """Settles once, unless the game saves rerolls or has first-roll scores."""

    def __init__(self, model: Model, worth: Callable[[int], Floats]) -> None:
        self.model, self._worth_of = model, worth
        self._worth: dict[int, Floats] = {}
        self._settled: dict[tuple[int, int], Floats] = {}

    def worth(self, rerolls: int) -> Floats:
        saved = rerolls * self.model.saves
        if saved not in self._worth:
            self._worth[saved] = self._worth_of(saved)
        return self._worth[saved]

    def settle(self, now: Moment) -> Floats:
        saved = now.rerolls * self.model.saves
        first = int(now.first and self.model.has_first_roll_scores)
        if (saved, first) not in self._settled:
            worth, (usual, rolls, further) = (
                self.worth(saved),
                self.model.options_in_two_parts[first],
            )
            settled = np.maximum.reduce(worth.take(usual, axis=0), axis=0)
            if len(rolls):
                settled[rolls] = np.maximum.reduce(worth.take(further, axis=0), axis=0)
            self._settled[saved, first] = settled
        return self._settled[saved, first]
