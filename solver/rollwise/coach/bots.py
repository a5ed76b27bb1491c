"""Bots. A weaker one misjudges each move's value by a random amount, so it errs on close calls."""

from __future__ import annotations

import math
import random

from rollwise.cards.moves import Move
from rollwise.coach.match import Match
from rollwise.kernel.threads import Progress

#: The scale of each bot's misjudgement, in points. docs/playing.md has what that costs.
NOISE = {"easy": 2.0, "medium": 0.85, "perfect": 0.0}
#: The share of the pot that is as hard to judge as one point.
_SHARE_PER_POINT = 0.025


def bot_move(match: Match, progress: Progress | None = None) -> Move:
    """The move of the bot whose turn it is, or for a person that of the perfect bot."""
    noise = NOISE[match.bots[match.seat] or "perfect"] * (1 if match.cards else _SHARE_PER_POINT)
    advice = match.advice(to_win=not noise, progress=progress)
    if not noise:
        return advice.best
    weights = [math.exp(-move.loss / noise) for move in advice.moves]
    stream = random.Random(f"{match.seed}/bot/{len(match.steps)}")
    return stream.choices(advice.moves, weights)[0].move
