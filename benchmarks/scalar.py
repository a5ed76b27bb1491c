"""The solve against the same algorithm in scalar numba: the same states, options and lattice."""

from functools import partial

import numba
import numpy as np

import rollwise
from common import agree, in_turn, ratio, spread
from rollwise.goals.points import first_state, solve_below
from rollwise.kernel.states import allows, by_turn, rows_below, states, step, unpack
from rollwise.kernel.turn import turn_of
from rollwise.kernel.vectors import LANES
from rollwise.rules.lattice import lattice


@numba.njit
def solve_scalar(s, t, order, option_rolls, larger, smaller, starts):
    table, values, worth = np.zeros(s.height * s.width), np.empty(t.keeps), np.empty(len(s.box))
    for state in order:
        bits, need = unpack(s, state)
        floor = -np.inf
        for option in range(len(worth)):
            worth[option] = -np.inf
            if allows(s, bits, option):
                after, gain = step(s, bits, need, option)
                worth[option] = gain + table[after]
                floor = max(floor, worth[option]) if t.scratches[option] else floor
        values[t.first_roll :] = floor
        for option in range(len(worth)):
            if worth[option] > floor:
                for n in range(t.starts[option], t.starts[option + 1]):
                    values[option_rolls[n]] = max(values[option_rolls[n]], worth[option])
        for _ in range(t.rolls - 1):
            for keep in range(t.first_roll - 1, -1, -1):
                total = 0.0
                for face in range(6):
                    total += values[larger[keep, face]]
                values[keep] = total * (1 / 6)
            for keep in range(1, t.keeps):
                best = values[keep]
                for n in range(starts[keep], starts[keep + 1]):
                    best = max(best, values[smaller[n]])
                values[keep] = best
        total = 0.0
        for roll in range(len(t.first_chances)):
            total += t.first_chances[roll] * values[t.first_roll + roll]
        table[state] = total
    return table


def compare(game, repeats):
    s, t, keeps, first = states(game), turn_of(game), lattice(game.dice), first_state(game)
    columns = np.split(np.arange(s.width), s.levels[1:-1])
    real = keeps.smaller != np.arange(t.keeps)[:, None]
    scalar = partial(
        solve_scalar,
        s,
        t,
        np.concatenate(by_turn(s, rows_below(s, (1 << s.boxes) - 1), columns)[-2::-1]),
        t.option_rolls // LANES,
        keeps.larger.astype(np.uint16),
        keeps.smaller[real].astype(np.uint16),
        np.cumsum([0, *real.sum(axis=1)]).astype(np.uint16),
    )
    one, every = (partial(solve_below, game, first, threads) for threads in (1, None))
    agree(game.id, np.abs(one()[0] - scalar()).max(), 0, 1e-9)
    times = in_turn(repeats, scalar=scalar, one=one, every=every)
    print(f"{game.id} in scalar numba: {spread(times['scalar'])}")
    for name, words in (("one", "one thread"), ("every", "every core")):
        print(
            f"  ours on {words}: {spread(times[name])}: {ratio(times['scalar'], times[name]):.1f}x"
        )


if __name__ == "__main__":
    compare(rollwise.game("dice-poker"), 21)
    compare(rollwise.game("yahtzee-simple"), 7)
