"""Positions from play, each with the exact loss of every move."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.batches.arrays import PositionArrays, joined
from rollwise.batches.many_games import ManyGames
from rollwise.cheat_sheet.strategy import Strategy
from rollwise.reading.game import Game

#: Losses are whole numbers up to this, so that their sums are exact in any order, and the search
#: does not depend on how a processor adds.
MOST_LOSS = 2**13 - 1
#: The mean loss of all legal moves, in those numbers.
_MEAN_LOSS = 500

Losses = NDArray[np.int16]


class Sample(NamedTuple):
    positions: PositionArrays
    #: [position, move]
    loss: Losses
    games: int
    #: The loss of one point.
    point: float


def sample_play(game: Game, strategy: Strategy | None, games: int, seed: int) -> Sample:
    """Every position of so many games by this strategy, or of best play."""
    rng, many, parts, losses = np.random.default_rng(seed), ManyGames(game, games), [], []
    for rows in many.to_the_end(rng):
        advice = many.advice(rows)
        parts.append(many.positions(rows))
        losses.append(advice.loss.astype(np.float32))
        many.play(rows, advice.best if strategy is None else strategy.moves(parts[-1]))
    loss = np.concatenate(losses)
    point = _MEAN_LOSS / (round(float(loss[loss < np.inf].mean(dtype=float)), 2) or 1)
    loss *= point
    whole = np.rint(loss.clip(max=MOST_LOSS, out=loss), out=loss).astype(np.int16)
    return Sample(joined(parts), whole, games, point)
