"""Positions as they come up in play."""

from __future__ import annotations

from numbers import Real

import numpy as np

from rollwise.base.errors import InputError
from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import say
from rollwise.base.text import MAX_SEED, quoted, whole
from rollwise.batches.arrays import PositionArrays, joined
from rollwise.batches.many_games import ManyGames
from rollwise.reading.game import GameLike, game as find_game
from rollwise.store.points import points_table

MAX_POSITIONS = 10_000_000
#: Games that are played at once. Even a few positions should come from many games.
_FEWEST_GAMES, _MOST_GAMES = 200, 10_000


def sample_positions(
    count: int,
    *,
    game: GameLike = None,
    seed: int = 0,
    mistakes: float = 0.0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> PositionArrays:
    """Positions from whole games of best play, in random order.

    `mistakes` is the share of moves in those games that are drawn from all the legal ones.
    """
    rules = find_game(game)
    count = whole(count, say("The count of positions"), 1, MAX_POSITIONS)
    rng = np.random.default_rng(whole(seed, say("The seed"), 0, MAX_SEED))
    if not (isinstance(mistakes, Real) and 0 <= float(mistakes) <= 1):
        raise InputError(
            say("The mistakes must be a share from 0 to 1, not {given}.", given=quoted(mistakes)),
            code="out-of-range",
        )
    points_table(rules, None, progress)

    parts: list[PositionArrays] = []
    with Meter(progress, say("Sampling"), count) as meter:
        while (missing := count - int(meter.done)) > 0:
            enough = missing // (len(rules.boxes) * rules.rolls)
            games = ManyGames(rules, min(max(enough, _FEWEST_GAMES), _MOST_GAMES))
            for rows in games.to_the_end(rng):
                parts.append(games.positions(rows))
                advice = games.advice(rows, threads)
                moves, errs = advice.best, rng.random(len(rows)) < mistakes
                is_legal = advice.legal[errs]
                moves[errs] = np.where(is_legal, rng.random(is_legal.shape), -1).argmax(axis=1)
                games.play(rows, moves)
                meter.add(len(rows))

    return joined(parts)[rng.permutation(int(meter.done))[:count]]
