import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from pytest import approx

import rollwise
import slow
from helpers import small_games
from rollwise import InputError, Score

ID = "rollwise.gym:Rollwise-v0"

pytestmark = pytest.mark.filterwarnings("error")


def test_it_passes_gymnasiums_checker():
    check_env(gymnasium.make(ID, game="yahtzee", render_mode="ansi").unwrapped)


@settings(max_examples=25)
@given(small_games(most_dice=2, most_boxes=4))
def test_masks_rewards_and_losses_are_the_slow_solvers(game):
    env, solver = gymnasium.make(ID, game=game), slow.solver(game)
    env.action_space.seed(0)
    for seed in range(3):
        (observation, info), card, total = env.reset(seed=seed), solver.card(game.card()), 0
        left, is_over = game.rolls - 1, False
        while not is_over:
            dice, action = tuple(observation["dice"].tolist()), env.action_space.sample()
            moves = [rollwise.number_to_move(n, dice, game=game) for n in range(env.action_space.n)]
            keys = [move.box if isinstance(move, Score) else move.dice for move in moves]
            values = solver.moves((card,), dice, left)
            assert list(info["action_mask"]) == [key in values for key in keys]
            key = keys[action if keys[action] in values else info["action_mask"].argmax()]

            observation, reward, is_over, is_cut, info = env.step(keys.index(key))
            gain, left = 0, left - 1
            if isinstance(key, str):
                _, gain, card = solver.fills(card, dice, left + 1)[key]
                left, total = game.rolls - 1 + card[3], total + gain
            assert (reward, is_over, is_cut) == (gain, not card[0], False)
            assert info["loss"] == approx(max(values.values()) - values[key], abs=1e-8)
            assert (observation["total"], observation["rolls_left"]) == (total, left)
            assert observation in env.observation_space


def test_an_illegal_action_is_played_as_the_worst_legal_one():
    env = gymnasium.make(ID)
    env.reset(seed=0)
    assert env.step(31)[-1]["illegal"] is False
    env.step(0)
    observation, *_ = env.step(0)
    card = {"ones": int(observation["total"])}
    worst = rollwise.advise(observation["dice"], card=card, rolls_left=0).moves[-1]
    _, reward, _, _, info = env.step(31)
    assert (reward, info["loss"], info["illegal"]) == (worst.move.points, approx(worst.loss), True)


def test_a_step_needs_a_game_and_a_moves_number():
    env = gymnasium.make(ID).unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    for action in (44, -1, 1.5, "ones"):
        with pytest.raises(InputError, match="from 0 to 43"):
            env.step(action)
    assert [env.step(31 + box)[2] for box in range(13)] == [False] * 12 + [True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_vector_form_steps_and_starts_again_as_gymnasiums_own_would():
    ours, theirs = (gymnasium.make_vec(ID, 1, mode, game="yahtzee") for mode in (None, "sync"))
    assert type(ours) is not type(theirs)
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    endings = 0
    for action in np.random.default_rng(0).integers(44, size=(100, 1)):
        (*steps, info), (*wanted, their_info) = ours.step(action), theirs.step(action)
        np.testing.assert_equal(steps, wanted)
        np.testing.assert_equal({key: info[key] for key in their_info}, their_info)
        endings += steps[2].sum()
    assert endings >= 2


def test_over_many_games_the_return_is_the_optimum_less_the_losses():
    envs = gymnasium.make_vec(ID, 3000, game="yahtzee")
    envs, rng = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs), np.random.default_rng(0)
    observation, info = envs.reset(seed=0)
    losses, sums = np.zeros(3000), []
    for _ in range(79):
        is_on, actions = info["action_mask"].any(axis=1), rng.integers(44, size=3000)
        arrays = {name: array[is_on] for name, array in observation.items()}
        best = rollwise.advise_batch(**arrays, game="yahtzee").best
        actions[is_on] = np.where(rng.random(len(best)) < 0.1, actions[is_on], best)
        observation, _, is_over, _, info = envs.step(actions)
        losses = losses * is_on + info["loss"]
        if is_over.any():
            assert np.array_equal(info["episode"]["r"][is_over], observation["total"][is_over])
            sums += (observation["total"] + losses)[is_over].tolist()
        assert observation in envs.observation_space
    assert len(sums) >= 6000
    assert np.mean(sums) == approx(254.59, abs=2.5)


@pytest.mark.parametrize("actions", [[0], [0, 44], [0.5, 1], [[0, 1]]])
def test_wrong_actions_are_refused(actions):
    envs = gymnasium.make_vec(ID, 2)
    envs.reset()
    with pytest.raises(InputError):
        envs.step(actions)
