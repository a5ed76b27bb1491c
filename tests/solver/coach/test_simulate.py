from statistics import fmean

import pytest
from pytest import approx

import rollwise
from helpers import house
from rollwise import InputError, Match, simulate


@pytest.mark.parametrize("game", ["dice-poker", "yahtzee", "yatzy"])
def test_best_play_averages_the_tables_value(game):
    result = simulate(game=game, games=10_000, seed=1)
    [best] = result.policies
    assert best.score.mean == approx(result.optimum, abs=2 * best.score.margin)
    assert (best.skill.mean, best.costliest) == (approx(result.optimum, abs=1e-9), ())


def test_the_mean_without_luck_is_the_same_mean_but_sharper():
    [easy] = simulate("easy", game="yahtzee", games=4000).policies
    assert easy.skill.mean == approx(easy.score.mean, abs=2 * easy.score.margin)
    assert easy.skill.margin < easy.score.margin / 3


def test_a_bot_plays_the_same_at_the_table_and_in_a_simulation():
    errors = []
    for seed in range(100):
        match = Match.start(bots=["easy"], seed=seed)
        while not match.is_over:
            match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
        errors.append(rollwise.review(match).players[0].errors)
    result = simulate("easy", games=2000)
    assert fmean(errors) == approx(result.optimum - result.policies[0].skill.mean, abs=4)


def test_the_seed_fixes_the_games_whatever_the_threads():
    assert simulate("easy", games=99, threads=1) == simulate("easy", games=99, threads=2)
    assert simulate("easy", games=99) != simulate("easy", games=99, seed=1)


def test_a_function_that_follows_the_advice_loses_nothing():
    def follower(card, dice, rolls_left):
        return rollwise.advise(dice, card=card, rolls_left=rolls_left).best

    ours, built_in = (
        simulate(p, game="yahtzee", games=40).policies[0] for p in (follower, "points")
    )
    assert ours._replace(name="points") == built_in


def test_the_costliest_positions_are_as_advice_values_them():
    [lazy] = simulate(lambda card, dice, left: card.open[0], games=50).policies
    assert len(lazy.costliest) == 5
    for mistake in lazy.costliest:
        advice = rollwise.advise(mistake.dice, card=mistake.card, rolls_left=mistake.rolls_left)
        assert {m.move: m.loss for m in advice.moves}[mistake.played] == approx(mistake.loss)
        assert advice.best == mistake.best


def test_the_better_policy_wins_more():
    good, bad = simulate("points", "easy", games=500).policies
    assert good.wins.mean + bad.wins.mean == approx(1)
    assert good.wins.mean - good.wins.margin > 0.7


def test_against_an_opponent_perfect_gives_up_points_to_win():
    short = house(
        "yacht", without=["ones", "twos", "threes", "fours", "fives", "sixes", "full-house"]
    )
    result = simulate("perfect", "points", game=short, games=15)
    perfect, points = result.policies
    assert perfect.skill.mean < points.skill.mean == approx(result.optimum)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (
            lambda card, dice, left: "chance",
            r'played "chance" with dice .*card "chance=\d+": Chance is already',
        ),
        (lambda card, dice, left: dice[:1], "rolls left 0.*No rolls are left"),
        (lambda card, dice, left: None, "is not a move"),
        (
            lambda card, dice, left: 1 / 0,
            "failed with dice.*ZeroDivisionError.*test_simulate.py, line",
        ),
        ("esy", "Did you mean easy"),
    ],
)
def test_a_policys_fault_is_reported_with_the_position(policy, message):
    with pytest.raises(InputError, match=message):
        simulate(policy, games=2)
