import json
import os

import numpy as np
import pytest
from pytest import approx

import rollwise
from helpers import run
from rollwise.goals.points import first_state, option_worth, solve_below, whole_table
from rollwise.kernel.replay import turn_value
from rollwise.kernel.spread import histograms
from rollwise.kernel.states import states, states_below
from rollwise.kernel.threads import Team


@pytest.mark.parametrize("name", ["dice-poker", "yahtzee"])
def test_the_number_of_threads_changes_no_bit(name):
    game = rollwise.game(name)
    one, two, five = (solve_below(game, first_state(game), n)[0].tobytes() for n in (1, 2, 5))
    assert one == two == five


@pytest.mark.parametrize("name", ["dice-poker", "yahtzee", "yahtzee-free-joker", "yatzy"])
def test_the_replay_is_the_kernels_twin_all_through_the_game(name):
    game = rollwise.game(name)
    table, random = whole_table(game), np.random.default_rng(1)
    for turn in states_below(states(game), first_state(game))[:-1]:
        for state in random.choice(turn, 20).tolist():
            assert turn_value(game, option_worth(game, state)) == approx(table[state], abs=1e-10)


def test_a_cpu_without_avx_gets_the_same_table(tables):
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    solved = json.loads(run("solve", "--game", "yahtzee", "--json", env=generic).stdout)
    game = rollwise.game("yahtzee")
    assert solved["built"]
    assert np.array_equal(whole_table(game), solve_below(game, first_state(game))[0])


def test_histograms_worked_backwards_are_the_distribution_worked_forwards():
    game = rollwise.game()
    table, turns = whole_table(game), states_below(states(game), first_state(game))
    with Team() as team:
        *_, (_, [exact]) = histograms(game, table, turns, 344, 1, team)
        *_, (_, [coarse]) = histograms(game, table, turns, 72, 7, team)
    scores = rollwise.odds().scores
    assert exact == approx([scores.chances.get(score, 0) for score in range(344)], abs=1e-8)
    assert coarse @ np.arange(72) * 7 == approx(scores.mean, abs=1e-4)


def test_a_failure_on_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError), Team(2) as team:
        team.run(lambda start, stop: 1 / start, 4, 4)


def test_progress_runs_from_nothing_to_everything():
    shares, game = [], rollwise.game("yatzy")
    solve_below(game, first_state(game), 1, lambda task, share: shares.append(share))
    assert (shares[0], shares[-1]) == (0, 1)
    assert shares == sorted(shares)
