"""Bots. A weaker one weighs only the moves that a person might, and errs most on close calls.

Its chance of making such a move is in proportion to exp(-loss / noise).
"""

from __future__ import annotations

import random
from functools import cache, lru_cache

import numpy as np

from rollwise.base.progress import Progress
from rollwise.batches.arrays import Flags
from rollwise.batches.batch import BatchAdvice
from rollwise.cards.moves import (
    Announce,
    Keep,
    Move,
    Score,
    is_miss,
    move_number,
    moves_after_holds,
)
from rollwise.match.match import Match
from rollwise.model.move_numbers import hold_count
from rollwise.rules.boxes import points_by_roll
from rollwise.rules.lattice import Dice, Floats, Ints, keeps_of, lattice
from rollwise.rules.rules import Rules

#: Each bot's noise, in points. docs/table.md has what that costs in a game.
NOISE = {"easy": 2.8, "medium": 1.1, "perfect": 0.0}


@cache
def is_natural(roll: Dice, keep: Dice) -> bool:
    """Whether a person would think of this keep: whole groups, one die, or most of a straight."""
    if len(set(keep)) == len(keep) > 1:
        return len(keep) > 2 and keep[-1] - keep[0] <= min(len(keep), 4)
    return all(keep.count(face) == roll.count(face) >= min(len(keep), 2) for face in keep)


def comes_to_mind(move: Move, roll: Dice, rules: Rules | None) -> bool:
    if isinstance(move, Announce):
        return False
    return is_natural(roll, move.dice) if isinstance(move, Keep) else not is_miss(move, rules)


def _weigh_and_pick(
    loss: Floats, best: Ints, natural: Flags, is_box: Flags, noise: float, draws: Floats
) -> Ints:
    """A move for each row of loss[position, move], by that row's draw from 0 to 1.

    A box is natural unless it would be scratched. The best move is always weighed, and where it
    is a scratch, so is every other box.
    """
    each = np.arange(len(best))
    must_scratch = is_box[best] & ~natural[each, best]
    is_weighed = natural | (must_scratch[:, None] & is_box)
    is_weighed[each, best] = True
    reached = np.exp(loss / -noise, out=np.zeros_like(loss), where=is_weighed).cumsum(axis=1)
    picks: Ints = (reached > draws[:, None] * reached[:, -1:]).argmax(axis=1)
    return picks


def bot_move(match: Match, progress: Progress | None = None) -> Move:
    """The move of the bot whose turn it is, or for a person that of the perfect bot."""
    noise = NOISE[match.bots[match.seat] or "perfect"] * match.variant.one_point
    advice = match.advice(to_win=not noise, progress=progress)
    if not noise:
        return advice.best
    moves, roll, rules = [each.move for each in advice.moves], advice.dice, match.variant.scorecard
    [pick] = _weigh_and_pick(
        np.array([[ranked.loss for ranked in advice.moves]]),
        np.array([moves.index(advice.best)]),
        np.array([[comes_to_mind(move, roll, rules) for move in moves]]),
        np.array([isinstance(move, Score) for move in moves]),
        noise,
        np.array([random.Random(f"{match.seed}/bot/{len(match.steps)}").random()]),
    )
    return moves[int(pick)]


def bot_moves(
    rules: Rules, rolls: Ints, advice: BatchAdvice, noise: float, rng: np.random.Generator
) -> Ints:
    """The same for many positions, given the numbers of their rolls."""
    if not noise:
        return advice.best
    values, best = advice.values, advice.best
    loss = values[np.arange(len(best)), best, None] - values
    natural, numbers = _natural_moves(rules)[rolls], np.arange(values.shape[1]) - advice.holds
    is_box = (numbers >= 0) & (numbers < len(rules.boxes))
    return _weigh_and_pick(loss, best, natural, is_box, noise, rng.random(len(best)))


@lru_cache(maxsize=16)
def _natural_moves(rules: Rules) -> Flags:
    """[roll, move]. Of holds that keep the same dice, only one counts.

    A box is judged by the roll alone, without jokers. Seeded simulations depend on that.
    """
    rolls = lattice(rules.dice).rolls
    keeps = np.zeros((len(rolls), hold_count(rules.dice)), bool)
    for number, roll in enumerate(rolls):
        natural = [Keep(keep) for keep in keeps_of(roll) if is_natural(roll, keep)]
        keeps[number, [move_number(keep, roll, rules) for keep in natural]] = True
    boxes = [points_by_roll(box, rules.dice, rules.wild) != box.miss for box in rules.boxes]
    announcements = np.zeros((len(rolls), len(moves_after_holds(rules)) - len(boxes)), bool)
    return np.column_stack([keeps, *boxes, announcements])
