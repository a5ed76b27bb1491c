"""The speed limit: one turn's arithmetic at this core's measured vector rate, and our share."""

from functools import partial
from statistics import median

import numba

import rollwise
from common import in_turn, ratio
from rollwise.goals.points import count_states, first_state, solve_below
from rollwise.kernel.sweeps import run_sweep
from rollwise.kernel.turn import scratch, turn_of
from rollwise.kernel.vectors import LANES, larger, load, store, vectors
from rollwise.rules.lattice import lattice

ROUNDS = 20_000_000
CHAINS = 8


@numba.njit
def arithmetic(values, rounds):
    """Additions and maxima in independent chains, all in registers."""
    a, b, c, d = load(values, 0), load(values, 8), load(values, 16), load(values, 24)
    e, f, g, h = load(values, 32), load(values, 40), load(values, 48), load(values, 56)
    step = load(values, 64)
    for _ in range(rounds // 2):
        a, b, c, d, e, f, g, h = (
            a + step,
            b + step,
            c + step,
            d + step,
            e + step,
            f + step,
            g + step,
            h + step,
        )
        a, b, c, d = larger(a, step), larger(b, step), larger(c, step), larger(d, step)
        e, f, g, h = larger(e, step), larger(f, step), larger(g, step), larger(h, step)
    store(values, 0, a + b + c + d + e + f + g + h)


@numba.njit
def sweeps_alone(turn, values, turns):
    for _ in range(turns * (turn.rolls - 1)):
        run_sweep(turn.average, values)
        run_sweep(turn.choose, values)


def operations(game):
    """For one state: both sweeps for each reroll, and the mean over the first roll."""
    keeps = lattice(game.dice)
    edges = keeps.larger.size
    return (game.rolls - 1) * 2 * edges + 2 * len(keeps.rolls)


if __name__ == "__main__":
    for game in map(rollwise.game, ("yahtzee", "yatzy")):
        count, turn = count_states(game), turn_of(game)
        works = {
            "peak": partial(arithmetic, vectors(CHAINS + 1), ROUNDS),
            "sweeps": partial(sweeps_alone, turn, scratch(turn).values, count // LANES),
            "solve": partial(solve_below, game, first_state(game), 1),
        }
        in_turn(1, **works)
        times = in_turn(11, **works)
        in_peak = ROUNDS * CHAINS * LANES
        needed = count * operations(game) / in_peak
        print(
            f"{game.id}: {in_peak / median(times['peak']) / 1e9:.1f} billion operations a second "
            f"and {operations(game):,} for a state allow "
            f"{needed * median(times['peak']) / count * 1e9:.0f} ns; "
            f"we take {median(times['solve']) / count * 1e9:.0f} ns, "
            f"{needed * ratio(times['peak'], times['solve']):.0%} of the limit; "
            f"the sweeps are {ratio(times['sweeps'], times['solve']):.0%} of that time"
        )
