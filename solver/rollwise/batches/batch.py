"""Advice for points on whole arrays of positions."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollwise.base.errors import InputError, at
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, Sentence, say
from rollwise.base.text import quoted
from rollwise.batches.arrays import Flags, PositionArrays, arrays_of, open_bits
from rollwise.cards.card import MAX_SCORE
from rollwise.cards.moves import Keep, Move, Score, move_number, numbered_move
from rollwise.model.move_numbers import hold_count
from rollwise.model.options import armed_bit
from rollwise.model.points import PointsTable
from rollwise.model.positions import Positions
from rollwise.model.states import model_of
from rollwise.model.ties import points_lost
from rollwise.model.upper import keep_the_order
from rollwise.native.executors import SMALL_ANSWER, executor
from rollwise.reading.game import GameLike, game as find_game
from rollwise.rules.describe import ORDER_RULES
from rollwise.rules.dice import DiceLike, read_roll
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules, arming_box
from rollwise.store.cost import work
from rollwise.store.points import points_table


class BatchAdvice(NamedTuple):
    """Move m < holds keeps die i if bit i of m is set. Move holds + b fills box b."""

    #: [position, move]: the expected final score, or -inf for a move that is not legal.
    values: Floats
    #: For each position, the move that `advise` ranks first.
    best: Ints
    #: The number of ways to hold some dice but not all: 31 for five dice.
    holds: int

    @property
    def legal(self) -> Flags:
        """[position, move]: whether it may be made."""
        return self.values > -np.inf

    @property
    def loss(self) -> Floats:
        """[position, move]: 0 for a move that ties for best, and inf for one that is not legal."""
        return points_lost(self.values.max(axis=1, keepdims=True), self.values)

    @property
    def ties(self) -> Flags:
        """[position, move]: whether it is as good as the best."""
        is_best: Flags = self.loss == 0
        return is_best


def number_to_move(number: int, dice: DiceLike, *, game: GameLike = None) -> Move:
    """The move that has this number, for the dice in the order given."""
    rules = find_game(game)
    return numbered_move(number, read_roll(dice, rules.dice, rules.name)[0], rules)


def move_to_number(move: Move, dice: DiceLike, *, game: GameLike = None) -> int:
    """The number of a `Keep` or a `Score`. Of equal dice, a keep holds those that come first."""
    rules = find_game(game)
    roll, poker = read_roll(dice, rules.dice, rules.name)
    if isinstance(move, Score) and isinstance(move.box, str):
        return hold_count(rules.dice) + find_box(rules, move.box, poker)
    if not isinstance(move, Keep):
        raise InputError(
            say("{given} is not a move.", given=quoted(move)),
            code="not-a-move",
            fix=say("Give a Keep, or a Score with a box's name."),
        )
    return move_number(move, roll, rules)


def advise_batch(
    dice: ArrayLike | PositionArrays,
    *,
    open: ArrayLike = True,
    upper: ArrayLike | None = None,
    armed: ArrayLike | None = None,
    total: ArrayLike = 0,
    rolls_left: ArrayLike | None = None,
    saved: ArrayLike | None = None,
    bonus_rolls: ArrayLike | None = None,
    game: GameLike = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> BatchAdvice:
    """Value every move in each row of `dice`. The other arrays have a row each, or one for all.

    `open` has a flag for each box, `upper` is the sum of the upper boxes, and `armed` says that
    five-of-a-kind holds points. Games without those bonuses do not need the last two. `saved` is
    the rerolls saved before the turn; `rolls_left` counts them too, and seldom needs it.
    `bonus_rolls` is those in hand, by default all; `rolls_left` does not count them.
    `PositionArrays` stand for all of these, and for the game.
    """
    if isinstance(dice, PositionArrays):
        is_plain = open is True and np.ndim(total) == 0 and not total
        others = (upper, armed, rolls_left, saved, bonus_rolls)
        if not is_plain or any(given is not None for given in others):
            raise InputError(
                say("These positions have their own cards."),
                code="arrays-given-twice",
                fix=say("Give no other arrays."),
            )
        if game is not None and find_game(game) != dice.game:
            raise InputError(
                say("These positions are from {game}.", game=dice.game.name),
                code="other-game",
                fix=say("Leave out {argument}.", argument=Argument("game")),
            )
        return advise_batch(**arrays_of(dice), game=dice.game, threads=threads, progress=progress)
    rules = find_game(game)
    rolls = _array(dice, "dice", (-1, rules.dice), 1, 6)
    count = len(rolls)
    totals = _array(total, "total", (count,), -MAX_SCORE, MAX_SCORE)
    state = _states(rules, _array(open, "open", (count, len(rules.boxes)), 0, 1), upper, armed)
    state, left = _with_rerolls(rules, state, saved, rolls_left, bonus_rolls)
    positions = Positions(state, rolls.astype(np.uint8, "C"), left, totals.astype(float))
    return batch_advice(rules, positions, threads, progress)


def batch_advice(
    rules: Rules, positions: Positions, threads: int | None, progress: Progress | None = None
) -> BatchAdvice:
    """The same, for positions that are known to be legal."""
    model, count, holds = model_of(rules), len(positions.state), hold_count(rules.dice)
    if not count:
        return BatchAdvice(np.empty((0, holds + model.boxes)), np.empty(0, np.int64), holds)
    table = points_table(rules, int(positions.state[0]), progress)
    if table.has(model.first_state):
        return _advice_from(table, positions, holds, threads)

    # The game's whole table is not there. An early position's small one may serve later ones.
    advice = BatchAdvice(np.empty((count, holds + model.boxes)), np.empty(count, np.int64), holds)
    waiting = np.argsort(-model.turns_left(positions.state), kind="stable")
    while len(waiting):
        table = points_table(rules, int(positions.state[waiting[0]]), progress)
        is_there = table.has(positions.state[waiting])
        rows, waiting = waiting[is_there], waiting[~is_there]
        some = _advice_from(
            table, Positions._make(array[rows] for array in positions), holds, threads
        )
        advice.values[rows], advice.best[rows] = some.values, some.best
    return advice


def _advice_from(
    table: PointsTable, positions: Positions, holds: int, threads: int | None
) -> BatchAdvice:
    count = len(positions.state)
    values, best = np.empty((count, holds + table.model.boxes)), np.empty(count, np.int64)
    run = executor(work(table.model, count) <= SMALL_ANSWER / 10, threads)
    run.move_values(table, positions, values, best)
    return BatchAdvice(values, best, holds)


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
        raise InputError(
            say("{array} must be an array of shape {shape}.", array=name, shape=wanted),
            code="bad-shape",
        ) from None
    is_whole = array.dtype.kind in "biu" or (array.dtype.kind == "f" and (array % 1 == 0).all())
    if not is_whole or (array.size and not low <= array.min() <= array.max() <= high):
        raise InputError(
            say(
                "{array} must hold whole numbers from {low} to {high:,}.",
                array=name,
                low=low,
                high=high,
            ),
            code="out-of-range",
        )
    return array


def _refuse(bad: Flags, cause: Sentence) -> None:
    if bad.any():
        with at(say("Position {number}", number=int(bad.argmax()))):
            raise InputError(cause, code="impossible-position")


def _states(
    rules: Rules, is_open: NDArray[Any], upper: ArrayLike | None, armed: ArrayLike | None
) -> Ints:
    model, count = model_of(rules), len(is_open)
    bits = open_bits(is_open)
    _refuse(bits == 0, say("the card is full."))
    if rules.order != "any":
        in_order = keep_the_order(rules, bits, range(model.boxes))
        _refuse(~in_order, ORDER_RULES[rules.order])
    subtotal = np.zeros(count, np.int64)
    if rules.bonus.tiers:
        all_open, section = (1 << model.uppers) - 1, model.upper
        if upper is None:
            _refuse((bits & all_open) != all_open, say("an upper box is filled, so give upper."))
        else:
            subtotal = _array(upper, "upper", (count,), section.lowest, MAX_SCORE).astype(np.int64)
        arises = section.arises[bits & all_open, section.index(subtotal)]
        _refuse(~arises, say("the filled upper boxes cannot add up to that upper."))
    if (arming := arming_box(rules)) is not None:
        is_waiting = is_open[:, arming].astype(bool)
        if armed is None:
            _refuse(~is_waiting, say("the box for all alike is filled, so give armed."))
        is_armed = _array(0 if armed is None else armed, "armed", (count,), 0, 1).astype(bool)
        _refuse(is_armed & is_waiting, say("armed is set, but the box for all alike is open."))
        bits |= is_armed * armed_bit(rules)
    state: Ints = model.state(bits, subtotal)
    return state


def _with_rerolls(
    rules: Rules,
    state: Ints,
    saved: ArrayLike | None,
    rolls_left: ArrayLike | None,
    bonus_rolls: ArrayLike | None,
) -> tuple[Ints, Ints]:
    """The states with the rerolls that they carry, and the rerolls in hand."""
    model, shape = model_of(rules), state.shape
    budget, free = model.budget, model.free_rerolls(state)
    #: [turns left]
    most_saved = [budget.most_saved(model.boxes, played) for played in range(model.boxes, -1, -1)]
    kept = _array(0 if saved is None else saved, "saved", shape, 0, most_saved[1]).astype(np.int64)
    left = free + kept
    if rolls_left is not None:
        most = budget.most_rolls_left(model.boxes)
        left = _array(rolls_left, "rolls_left", shape, 0, most).astype(np.int64)
    if budget.saves:
        if saved is None and not model.has_first_roll_scores:
            kept = np.maximum(left - free, 0)
        _refuse(left > free + kept, say("rolls_left is more than the turn's rerolls and saved."))
        are_too_many = kept > np.take(most_saved, model.turns_left(state))
        _refuse(are_too_many, say("the turns so far cannot have saved so many rerolls."))
    else:
        _refuse(left > free, say("rolls_left is more than the turn's rerolls."))
    if not budget.carries and bonus_rolls is None:
        return state, left
    given = budget.bonus_rolls if bonus_rolls is None else bonus_rolls
    bonus = _array(given, "bonus_rolls", shape, 0, budget.bonus_rolls).astype(np.int64)
    return model.with_carried(state, kept + bonus), left + bonus
