"""Advice for points on whole arrays of positions."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollwise.cards.entries import MAX_SCORE
from rollwise.cards.game import GameLike, game as find_game
from rollwise.errors import InputError
from rollwise.goals.points import whole_table
from rollwise.kernel.states import pack, states, subtotals_that_arise
from rollwise.kernel.threads import Team
from rollwise.progress import Progress
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules


class BatchAdvice(NamedTuple):
    """Move m < holds keeps die i if bit i of m is set. Move holds + b fills box b."""

    #: [position, move]: the expected final score, or -inf for a move that is not legal.
    values: Floats
    #: For each position, the move that `advise` ranks first.
    best: Ints
    #: The number of ways to hold some dice but not all: 31 for five dice.
    holds: int


def advise_batch(
    dice: ArrayLike,
    *,
    open: ArrayLike = True,
    upper: ArrayLike | None = None,
    armed: ArrayLike | None = None,
    total: ArrayLike = 0,
    rolls_left: ArrayLike | None = None,
    game: GameLike = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> BatchAdvice:
    """Value every move in each row of `dice`. The other arrays have a row each, or one for all.

    `open` has a flag for each box, `upper` is the sum of the upper boxes, and `armed` says that
    five-of-a-kind holds points. Games without those bonuses do not need the last two.
    """
    rules = find_game(game)
    rolls = _array(dice, "dice", (-1, rules.dice), 1, 6)
    count, most = len(rolls), rules.rolls - 1
    left = _array(most if rolls_left is None else rolls_left, "rolls_left", (count,), 0, most)
    totals = _array(total, "total", (count,), 0, MAX_SCORE)
    state = _states(rules, _array(open, "open", (count, len(rules.boxes)), 0, 1), upper, armed)
    table = whole_table(rules, None, progress)
    with Team(threads) as team:
        from rollwise.kernel.positions import Positions, move_values

        columns = (rolls.astype(np.uint8, "C"), left.astype(np.int64), totals.astype(float))
        values, best = move_values(rules, table, Positions(state, *columns), team)
    return BatchAdvice(values, best, (1 << rules.dice) - 1)


def _array(
    given: ArrayLike, name: str, shape: tuple[int, ...], low: int, high: int
) -> NDArray[Any]:
    try:
        array = np.asarray(given)
        if array.ndim > 1 or shape[0] < 0:
            # Broadcasting a single column, or one roll as five, would hide a mistake.
            array = array.reshape(len(array), *shape[1:])
        array = array if shape[0] < 0 else np.broadcast_to(array, shape)
    except (ValueError, TypeError):
        wanted = str(shape).replace("-1", "positions")
        raise InputError(f"{name} must be an array of shape {wanted}.") from None
    is_whole = array.dtype.kind in "biu" or (array.dtype.kind == "f" and (array % 1 == 0).all())
    if not is_whole or (array.size and not low <= array.min() <= array.max() <= high):
        raise InputError(f"{name} must hold whole numbers from {low} to {high:,}.")
    return array


def _refuse(bad: NDArray[np.bool_], cause: str) -> None:
    if bad.any():
        raise InputError(f"Position {bad.argmax()}: {cause}.")


def _states(
    rules: Rules, is_open: NDArray[Any], upper: ArrayLike | None, armed: ArrayLike | None
) -> Ints:
    s, count = states(rules), len(is_open)
    # Float32 holds 20 bits exactly, and its product is far faster than that of integers.
    weights = 2 ** np.arange(s.boxes, dtype=np.float32)
    bits = np.einsum("pb,b->p", is_open.astype(np.float32), weights).astype(np.int64)
    _refuse(bits == 0, "the card is full")
    need = np.zeros(count, np.int64)
    if s.bonus:
        uppers = (1 << s.uppers) - 1
        if upper is None:
            _refuse(bits & uppers != uppers, "an upper box is filled, so give upper")
        subtotal = _array(0 if upper is None else upper, "upper", (count,), 0, MAX_SCORE)
        capped = np.minimum(subtotal.astype(np.int64), rules.bonus_threshold)
        arises = subtotals_that_arise(rules)[bits & uppers, capped]
        _refuse(~arises, "the filled upper boxes cannot add up to that upper")
        need = rules.bonus_threshold - capped
    if s.trigger:
        if armed is None:
            _refuse(bits & s.trigger == 0, "the box for all alike is filled, so give armed")
        flags = _array(0 if armed is None else armed, "armed", (count,), 0, 1).astype(np.int64)
        _refuse(flags * (bits & s.trigger) > 0, "armed is set, but the box for all alike is open")
        bits |= flags << s.boxes
    state: Ints = pack(s, bits, need)
    return state
