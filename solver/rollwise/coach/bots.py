"""Bots. A weaker one weighs only the moves that a person might, and errs most on close calls.

Its chance of making such a move is in proportion to exp(-loss / noise).
"""

from __future__ import annotations

import math
import random

from rollwise.cards.moves import Keep, Move, Score
from rollwise.coach.match import Match
from rollwise.progress import Progress
from rollwise.rules.lattice import Dice

#: Each bot's noise, in points. docs/playing.md has what that costs in a game.
NOISE = {"easy": 2.8, "medium": 1.1, "perfect": 0.0}
#: The share of the pot that is as hard to judge as one point.
_SHARE_PER_POINT = 0.02


def is_natural(roll: Dice, keep: Dice) -> bool:
    """Whether a person would think of this keep: whole groups, one die, or most of a straight."""
    if len(set(keep)) == len(keep) > 1:
        return len(keep) > 2 and keep[-1] - keep[0] <= min(len(keep), 4)
    return all(keep.count(face) == roll.count(face) >= min(len(keep), 2) for face in keep)


def bot_move(match: Match, progress: Progress | None = None) -> Move:
    """The move of the bot whose turn it is, or for a person that of the perfect bot."""
    noise = NOISE[match.bots[match.seat] or "perfect"] * (1 if match.cards else _SHARE_PER_POINT)
    advice = match.advice(to_win=not noise, progress=progress)
    if not noise:
        return advice.best

    def is_scratch(move: Move) -> bool:
        return isinstance(move, Score) and not move.points

    def is_weighed(move: Move) -> bool:
        if isinstance(move, Keep):
            return move == advice.best or is_natural(advice.dice, move.dice)
        return is_scratch(advice.best) or not is_scratch(move)

    weights = [is_weighed(move.move) * math.exp(-move.loss / noise) for move in advice.moves]
    stream = random.Random(f"{match.seed}/bot/{len(match.steps)}")
    return stream.choices(advice.moves, weights)[0].move
