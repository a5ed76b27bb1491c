"""The solve against the same algorithm in scalar numba: the same lattice, one state at a time."""

from functools import partial

import numba
import numpy as np

import rollwise
from common import agree, in_turn, ratio, spread
from rollwise.goals.points import first_state, solve_below
from rollwise.rules.boxes import points_by_roll
from rollwise.rules.lattice import lattice


@numba.njit
def solve_scalar(points, larger, smaller, starts, first_chances, rolls):
    boxes, first_roll = len(points), len(larger)
    table, values = np.zeros(1 << boxes), np.empty(len(starts) - 1)
    for card in range(1, 1 << boxes):
        values[first_roll:] = -np.inf
        for box in range(boxes):
            if card >> box & 1:
                after = table[card ^ 1 << box]
                for roll in range(points.shape[1]):
                    place = first_roll + roll
                    values[place] = max(values[place], points[box, roll] + after)
        for _ in range(rolls - 1):
            for keep in range(first_roll - 1, -1, -1):
                total = 0.0
                for face in range(6):
                    total += values[larger[keep, face]]
                values[keep] = total * (1 / 6)
            for keep in range(1, len(values)):
                best = values[keep]
                for n in range(starts[keep], starts[keep + 1]):
                    best = max(best, values[smaller[n]])
                values[keep] = best
        for roll in range(len(first_chances)):
            table[card] += first_chances[roll] * values[first_roll + roll]
    return table[-1]


if __name__ == "__main__":
    game = rollwise.game()
    keeps = lattice(game.dice)
    real = keeps.smaller != np.arange(len(keeps.keeps))[:, None]
    scalar = partial(
        solve_scalar,
        np.array([points_by_roll(box, game.dice) for box in game.boxes], float),
        keeps.larger.astype(np.uint16),
        keeps.smaller[real].astype(np.uint16),
        np.cumsum([0, *real.sum(axis=1)]).astype(np.uint16),
        keeps.chances[0].copy(),
        game.rolls,
    )
    one, every = (partial(solve_below, game, first_state(game), threads) for threads in (1, None))
    agree("dice-poker", one()[0][first_state(game)], scalar(), 1e-9)
    times = in_turn(21, scalar=scalar, one=one, every=every)
    print(f"dice-poker in scalar numba: {spread(times['scalar'])}")
    for name, words in (("one", "one thread"), ("every", "every core")):
        print(f"ours on {words}: {spread(times[name])}: {ratio(times['scalar'], times[name]):.1f}x")
