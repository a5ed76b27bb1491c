import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from pytest import approx

import rollwise
import slow
from helpers import house, small_games
from rollwise import InputError, Score

ID, FLAT = "rollwise.gym:Rollwise-v0", "rollwise.gym:Rollwise-v1"

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*Rollwise-v0 is out of date")


FORMS = [(ID, {}), (FLAT, {}), (FLAT, {"opponent": "easy"})]


@pytest.mark.parametrize(("id", "keywords"), FORMS)
def test_it_passes_gymnasiums_checker(id, keywords):
    check_env(gymnasium.make(id, game="yahtzee", render_mode="ansi", **keywords).unwrapped)


def rerolls(game, card):
    """All those of the turn of a slow solver's card."""
    return ((len(card[0]) == 1 and game.last_turn_rolls) or game.rolls) - 1 + card[3]


@settings(max_examples=25)
@given(small_games(most_dice=2, most_boxes=4, uneven_turns=True))
def test_masks_rewards_and_losses_are_the_slow_solvers(game):
    env, solver = gymnasium.make(ID, game=game), slow.solver(game)
    env.action_space.seed(0)
    for seed in range(3):
        (observation, info), card, total = env.reset(seed=seed), solver.card(game.card()), 0
        left, is_over = rerolls(game, card), False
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
                left, total = rerolls(game, card), total + gain
            assert (reward, is_over, is_cut) == (gain, not card[0], False)
            assert info["loss"] == approx(max(values.values()) - values[key], abs=1e-8)
            in_hand = observation["rolls_left"] + observation.get("bonus_rolls", 0)
            assert (observation["total"], in_hand) == (total, left)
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


@pytest.mark.parametrize("limit", [None, 20])
@pytest.mark.parametrize(("id", "keywords"), FORMS)
def test_the_vector_form_steps_and_starts_again_as_gymnasiums_own_would(id, keywords, limit):
    usual = {"render_mode": "ansi", "max_episode_steps": limit, "disable_env_checker": True}
    ours, theirs = (
        gymnasium.make_vec(id, 1, mode, game="yahtzee", **keywords, **usual)
        for mode in (None, "sync")
    )
    assert type(ours) is not type(theirs)
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    endings = 0
    for action in np.random.default_rng(0).integers(44, size=(100, 1)):
        (*steps, info), (*wanted, their_info) = ours.step(action), theirs.step(action)
        np.testing.assert_equal(steps, wanted)
        # One is worked out in numpy and the other in machine code, which rounds differently.
        assert info["loss"] == approx(their_info.pop("loss", 0), abs=1e-9)
        np.testing.assert_equal({key: info[key] for key in their_info}, their_info)
        assert ours.render() == theirs.render()
        endings += (steps[2] | steps[3]).sum()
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


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_an_unknown_render_mode_is_the_error_that_training_libraries_expect(make):
    with (
        warnings.catch_warnings(action="ignore"),
        pytest.raises(TypeError, match="no render mode") as error,
    ):
        make(FLAT, render_mode="rgb_array")
    assert isinstance(error.value, InputError)


@pytest.mark.parametrize(("threshold", "otherwise"), [(2, 9), (2, -9), (99, 9), (99, -9)])
def test_the_total_stays_in_its_space_whatever_the_bonus_pays(threshold, otherwise):
    bonus = {"threshold": threshold, "points": 12, "otherwise": otherwise}
    boxes = {"twos": {"face": 2}, "six": {"faces": [6], "points": 30, "miss": -4}}
    envs = gymnasium.make_vec(ID, 300, game=house(dice=1, rolls=1, boxes=boxes, upper_bonus=bonus))
    envs.action_space.seed(0)
    assert envs.reset(seed=0)[0] in envs.observation_space
    for _ in boxes:
        assert envs.step(envs.action_space.sample())[0] in envs.observation_space


def test_the_flat_observation_is_the_roll_and_then_each_card():
    env = gymnasium.make(FLAT, game="yahtzee", opponent="points", render_mode="ansi")
    cards = {
        "card": "open=ones+chance, upper=60, five-of-a-kind=50, total=210",
        "vs": "open=twos, upper=40, five-of-a-kind=0, total=150",
    }
    observation, info = env.reset(seed=0, options=cards)
    dice = [int(die) for die in env.render().split(",")[0].split()[1:]]
    wanted = [die == face for die in dice for face in range(1, 7)]
    wanted += [*(dice.count(face) for face in range(1, 7)), 2]
    wanted += [*(box in (0, 12) for box in range(13)), 0.6, 1, 2.1]
    wanted += [*(box == 1 for box in range(13)), 0.4, 0, 1.5]
    assert observation.tolist() == approx(list(map(float, wanted)))
    assert (observation.dtype, observation in env.observation_space) == (np.float32, True)
    masks = env.unwrapped.action_masks()
    assert (masks.dtype, masks.tolist()) == (bool, info["action_mask"].tolist())
    assert np.flatnonzero(masks).tolist() == [*range(32), 43]


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_game_may_start_from_a_card(make):
    env = make(ID, game="yahtzee")
    card = "open=sixes, upper=60, five-of-a-kind=0, total=200"
    observation, _ = env.reset(seed=1, options={"card": card})
    dice = observation["dice"].ravel().tolist()
    after, reward, is_over, _, info = env.step(np.full(env.action_space.shape, 36))
    sixes = 6 * dice.count(6)
    assert sixes
    assert (reward, is_over, after["total"]) == (sixes + 35, True, 235 + sixes)
    moves = rollwise.advise(dice, card=card, game="yahtzee").moves
    assert info["loss"] == approx(next(m.loss for m in moves if m.move == Score("sixes")))
    assert env.reset()[0]["open"].all()


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("ones=3", "bad-options"),
        ({"crad": "ones=3"}, "unknown-option"),
        ({"card": "open=none, total=200"}, "card-full"),
        ({"card": "open=chance"}, "needs-total"),
        ({"card": "ones=3", "vs": ""}, "not-their-turn"),
        ({"vs": ["", ""]}, "not-their-turn"),
    ],
)
def test_options_that_cannot_start_a_game_are_refused(options, code):
    with pytest.raises(InputError) as error:
        gymnasium.make(FLAT, opponent="easy").reset(options=options)
    assert error.value.code == code


def test_the_opponent_takes_every_other_turn_and_the_reward_is_the_result():
    asked = []

    def first_box(card, dice, rolls_left, vs):
        asked.append(len(vs[0].open) - len(card.open))
        return card.open[0]

    boxes = {name: {"faces": [5], "points": 10} for name in ("a", "b", "c")}
    env = gymnasium.make(FLAT, game=house(dice=1, rolls=1, boxes=boxes), opponent=first_box)
    seats, results = set(), set()
    for seed in range(30):
        asked.clear()
        env.reset(seed=seed)
        observations, rewards, *_ = zip(*(env.step(action) for action in (1, 2, 3)), strict=True)
        own, theirs = observations[-1][[-7, -1]]
        assert rewards == (0, 0, np.sign(own - theirs))
        seats.add(tuple(asked))
        results.add(rewards[-1])
    assert (seats, results) == ({(0, 0, 0), (-1, -1, -1)}, {-1, 0, 1})


def test_bonus_rolls_are_spent_after_the_free_ones_and_do_not_come_back():
    boxes = {name: {"faces": [5], "points": 10} for name in ("a", "b")}
    env = gymnasium.make(FLAT, game=house(dice=1, rolls=2, bonus_rolls=2, boxes=boxes))
    env.reset(seed=0)
    seen = [env.step(action)[0][[12, -1]].tolist() for action in (0, 0, 1, 0, 0)]
    assert seen == [[0, 2], [0, 1], [1, 1], [0, 1], [0, 0]]
    assert env.unwrapped.action_masks().tolist() == [False, False, True]


def test_a_copy_plays_on_by_itself():
    env = gymnasium.make(FLAT, game="yahtzee")
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    steps = [env.step(action) for action in (3, 31, 0, 43)]
    np.testing.assert_equal([twin.step(action) for action in (3, 31, 0, 43)], steps)
