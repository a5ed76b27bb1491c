"""Moves with their values, ranked."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from rollwise.base.notebook import html_table, show_value
from rollwise.cards.moves import Keep, Move, show_move
from rollwise.model.ties import best_first, keeps_in_order
from rollwise.rules.lattice import Dice, Ints, lattice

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
def keep_moves(roll: Dice, bonus_roll: bool = False) -> tuple[list[Move], Ints]:
    """The keeps of a sorted roll and their numbers, in the order that breaks ties."""
    keeps, numbers = lattice(len(roll)).keeps, keeps_in_order(roll)[1:]
    return [Keep(keeps[number], bonus_roll=bonus_roll) for number in numbers], numbers


def ranked(
    moves: Sequence[Move], values: list[float], tie: float, expected: list[float] | None = None
) -> tuple[Ranked, ...]:
    """The moves from the best down. They come in the order that breaks ties.

    Of equal moves, the one with the most `expected` points is the better.
    """
    order, losses = best_first(values, tie, expected)
    # To call `Ranked` for each move would take longer than all the rest.
    fields = [
        (moves[n], values[n], loss, expected[n] if expected else None, None, None, None, None)
        for n, loss in zip(order, losses, strict=True)
    ]
    return tuple(map(tuple.__new__, repeat(Ranked), fields))


def moves_as_html(caption: str, moves: Sequence[Ranked], is_chance: bool) -> str:
    rows = [
        [show_move(move.move), show_value(move.value, is_chance), show_value(move.loss, is_chance)]
        for move in moves
    ]
    return html_table(caption, ["Move", "Value", "Loss"], rows)


class Position(Protocol):
    def best(self) -> Move: ...
    def ranked(self) -> tuple[Ranked, ...]: ...


class Ranking:
    """The moves of a position. Most callers want only the best, so each part waits to be asked."""

    _ranked: tuple[Ranked, ...] = ()

    def __init__(self, position: Position) -> None:
        self._position = position

    @property
    def best(self) -> Move:
        return self._ranked[0].move if self._ranked else self._position.best()

    @property
    def ranked(self) -> tuple[Ranked, ...]:
        if not self._ranked:
            self._ranked = self._position.ranked()
        return self._ranked

    def __getstate__(self) -> dict[str, object]:
        return {"_ranked": self.ranked}

    def explain(self, whys: Sequence[Why]) -> None:
        """Give each ranked move its `why`."""
        pairs = zip(self.ranked, whys, strict=True)
        self._ranked = tuple(move._replace(why=why) for move, why in pairs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ranking) and self.ranked == other.ranked

    def __hash__(self) -> int:
        return hash(self.ranked)

    def __repr__(self) -> str:
        return repr(self.ranked)
