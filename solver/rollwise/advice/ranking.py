"""Moves with their values, and the one order in which they are ranked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rollwise.cards.moves import Keep, Move
from rollwise.model.turn import POINTS_TIE
from rollwise.rules.lattice import Dice, Floats, Ints, keeps_of, lattice

if TYPE_CHECKING:
    from rollwise.advice.why import Why


class Ranked(NamedTuple):
    """A move, its value under the goal, and its loss: the best move's value minus this one's."""

    move: Move
    value: float
    loss: float
    #: For a target or a duel: the expected final score, if play for points follows this move.
    expected: float | None = None
    #: For classic poker dice: the chances to win alone, to split the pot, and to lose.
    win: float | None = None
    tie: float | None = None
    lose: float | None = None
    #: If it was asked for: how the turn ends after this move.
    why: Why | None = None

    def to_json(self) -> dict[str, Any]:
        data = self.move.to_json()
        data["value"], data["loss"] = self.value, self.loss
        if self.expected is not None:
            data["expected"] = self.expected
        if self.win is not None:
            data.update(win=self.win, tie=self.tie, lose=self.lose)
        if self.why is not None:
            data["why"] = self.why.to_json()
        return data


@cache
def keep_moves(roll: Dice) -> tuple[list[Move], Ints]:
    """The keeps of a sorted roll, and their numbers. Of equal keeps the largest goes first."""
    index = lattice(len(roll)).index
    numbers = sorted((index[keep] for keep in keeps_of(roll)), reverse=True)
    return [_keep(lattice(len(roll)).keeps[number]) for number in numbers], np.array(numbers)


_keep = cache(Keep)


class Valued(NamedTuple):
    """Moves with their values, in the order that breaks ties."""

    moves: Sequence[Move]
    values: Floats
    #: If these points are given, the one of equal moves with the most of them comes first.
    expected: Floats | None = None

    def ranked(self, tie: float) -> tuple[Ranked, ...]:
        values: list[float] = self.values.tolist()
        levels, best = _levels(values, tie), max(values)
        expected: list[Any] = [None] * len(values)
        order: Sequence[int] = range(len(values))
        if self.expected is not None:
            expected = self.expected.tolist()
            order = sorted(order, key=_levels(expected, POINTS_TIE).__getitem__, reverse=True)
        return tuple(
            Ranked(
                self.moves[n],
                values[n],
                0.0 if levels[n] == best else best - values[n],
                expected[n],
            )
            for n in sorted(order, key=levels.__getitem__, reverse=True)
        )


def first_good(values: Floats, tie: float) -> int:
    listed: list[float] = values.tolist()
    enough = max(listed) - tie
    return next(n for n, value in enumerate(listed) if value >= enough)


class Ranking:
    """The moves of a position. Most callers want only the best, so each part waits to be asked."""

    def __init__(self, best: Callable[[], Move], ranked: Callable[[], tuple[Ranked, ...]]) -> None:
        self._best, self._ranked = best, ranked

    @property
    def best(self) -> Move:
        return self.ranked[0].move if "ranked" in vars(self) else self._best()

    @cached_property
    def ranked(self) -> tuple[Ranked, ...]:
        return self._ranked()

    def __getstate__(self) -> dict[str, object]:
        return {"ranked": self.ranked}

    def explain(self, whys: Sequence[Why]) -> None:
        """Give each ranked move its `why`."""
        pairs = zip(self.ranked, whys, strict=True)
        self.ranked = tuple(move._replace(why=why) for move, why in pairs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ranking) and self.ranked == other.ranked

    def __hash__(self) -> int:
        return hash(self.ranked)

    def __repr__(self) -> str:
        return repr(self.ranked)


def _levels(values: list[float], tie: float) -> list[float]:
    """Each value, raised to the highest one that it is tied with."""
    levels, level = values.copy(), float("inf")
    for n in sorted(range(len(values)), key=values.__getitem__, reverse=True):
        levels[n] = level = level if values[n] >= level - tie else values[n]
    return levels
