"""The solve against the same turn in scalar numba: the same states, options and lattice."""

from functools import partial
from typing import NamedTuple

import numba
import numpy as np

import rollwise
from common import agree, in_turn, processor, ratio, solve_in_memory, spread
from rollwise.model.futures import states_below
from rollwise.model.states import model_of
from rollwise.rules.lattice import lattice


class Lists(NamedTuple):
    starts: np.ndarray
    items: np.ndarray


def lists(some):
    starts = np.cumsum([0, *map(len, some)])
    return Lists(starts.astype(np.uint16), np.concatenate(some).astype(np.uint16))


@numba.njit
def turn(values, rerolls, larger, smaller, first_chances):
    """From the value of stopping on each roll."""
    first_roll = len(larger)
    for _ in range(rerolls):
        for keep in range(first_roll - 1, -1, -1):
            total = 0.0
            for face in range(6):
                total += values[larger[keep, face]]
            values[keep] = total * (1 / 6)
        for keep in range(1, len(values)):
            best = values[keep]
            for n in range(smaller.starts[keep], smaller.starts[keep + 1]):
                best = max(best, values[smaller.items[n]])
            values[keep] = best
    total = 0.0
    for roll in range(len(first_chances)):
        total += first_chances[roll] * values[first_roll + roll]
    return total


@numba.njit
def solve_scalar(order, size, options, tallies, rolls, rerolls, larger, smaller, first_chances):
    """For a game without jokers, in which a 0 in any box is a floor under every roll."""
    (toggle, effect, points), (next_tally, bonus) = options, tallies
    table, values = np.zeros(size), np.empty(len(smaller.starts) - 1)
    worth, width = np.empty(len(points)), next_tally.shape[1]
    for state in order:
        row, tally = divmod(state, width)
        floor = -np.inf
        for option in range(len(worth)):
            worth[option], after = -np.inf, next_tally[effect[option], tally]
            if after >= 0 and (row & toggle[option]) == toggle[option]:
                gain = points[option] + bonus[effect[option], tally]
                worth[option] = gain + table[(row ^ toggle[option]) * width + after]
                floor = floor if points[option] else max(floor, worth[option])
        values[len(larger) :] = floor
        for option in range(len(worth)):
            if worth[option] > floor:
                for n in range(rolls.starts[option], rolls.starts[option + 1]):
                    values[rolls.items[n]] = max(values[rolls.items[n]], worth[option])
        table[state] = turn(values, rerolls, larger, smaller, first_chances)
    return table


def compare(game, repeats):
    model, keeps = model_of(game), lattice(game.dice)
    has_option = (model.by_roll[0] == np.arange(len(model.box))[:, None, None]).any(axis=1)
    scalar = partial(
        solve_scalar,
        np.concatenate(states_below(model, model.first_state)[-2::-1]),
        model.height * model.width,
        (model.row_toggle, model.effect, model.points),
        (model.next_tally, model.bonus),
        lists([keeps.first_roll + np.flatnonzero(rolls) for rolls in has_option]),
        game.rolls - 1,
        keeps.larger.astype(np.uint16),
        lists([parts[parts != keep] for keep, parts in enumerate(keeps.smaller)]),
        keeps.chances[0],
    )
    one, every = (partial(solve_in_memory, game, threads) for threads in (1, None))
    agree(game.id, one().take(model.first_state), scalar()[model.first_state], 1e-9)
    times = in_turn(repeats, scalar=scalar, one=one, every=every)
    print(f"{game.id} in scalar numba: {spread(times['scalar'])}")
    for name, words in (("one", "one thread"), ("every", "every core")):
        print(
            f"  ours on {words}: {spread(times[name])}: {ratio(times['scalar'], times[name]):.1f}x"
        )


if __name__ == "__main__":
    print(processor())
    compare(rollwise.game("dice-poker"), 21)
    compare(rollwise.game("yahtzee-simple"), 7)
