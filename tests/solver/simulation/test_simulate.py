import runpy
import sys
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

import rollwise
import slow
from helpers import SEEDS, house, small_games
from rollwise import InputError, Keep, Match, Score, simulate

GREEDY = runpy.run_path(str(SEEDS / "bots/greedy.py"))["move"]
#: Small, and with every rule that makes one game differ from the next in length or sign.
ODD = house(
    dice=2,
    rolls=3,
    save_rerolls=True,
    order="upper-first",
    upper_bonus={"tiers": [[0, 2], [6, 9]], "otherwise": -30},
    boxes={
        "twos": {"face": 2, "plus": -2, "miss": -2},
        "fives": {"face": 5, "plus": -5, "miss": -5},
        "pair": {"groups": [2], "points": 7, "first-roll": {"times": 2}},
        "seven": {"total": 7, "points": 5, "miss": -3},
    },
)


def played_out(match):
    while not match.is_over:
        match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
    return match


def at_random(seed):
    rng = np.random.default_rng(seed)
    return lambda positions: (positions.legal * rng.random(positions.legal.shape)).argmax(axis=1)


def key_of(move):
    return move.box if isinstance(move, Score) else move.dice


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
    matches = [played_out(Match.start(bots=["easy"], seed=seed)) for seed in range(100)]
    errors = [rollwise.review(match).players[0].errors for match in matches]
    result = simulate("easy", games=2000)
    assert fmean(errors) == approx(result.optimum - result.policies[0].skill.mean, abs=4)


def test_the_seed_fixes_the_games_whatever_the_threads():
    assert simulate("easy", games=99, threads=1) == simulate("easy", games=99, threads=2)
    assert simulate("easy", games=99) != simulate("easy", games=99, seed=1)


@pytest.mark.parametrize(
    ("game", "policies", "games", "points", "skills"),
    [
        ("dice-poker", ["perfect"], 10_050, [2_304_345], [229.6385]),
        ("yahtzee", ["easy"], 2000, [421_310], [210.302985]),
        ("yahtzee", ["points", "medium"], 501, [125_969, 120_038], [254.587729, 242.360586]),
        ("dice-poker", [GREEDY, "easy"], 20, [3666, 3697], [184.577609, 185.44829]),
    ],
)
def test_a_seed_gives_the_simulation_that_it_gave_in_1_0(game, policies, games, points, skills):
    results = simulate(*policies, game=game, games=games, seed=7).policies
    assert [round(result.score.mean * games) for result in results] == points
    assert [result.skill.mean for result in results] == approx(skills, abs=1e-6)


def test_a_seed_gives_the_match_of_bots_that_it_gave_in_1_0():
    def match(game, seed):
        return played_out(Match.start(game, "AB", bots=["easy", "medium"], seed=seed))

    totals = [[card.total for card in match("yahtzee", seed).cards] for seed in range(3)]
    assert totals == [[194, 308], [336, 240], [203, 329]]
    assert match("classic-poker", 2).hands == ((4, 4, 4, 4, 5), (2, 3, 5, 5, 6))
    assert match("classic-poker", 3).hands == ((2, 4, 4, 6, 6), (2, 4, 4, 4, 6))


def check_against_the_slow_solver(game):
    """Play at random, with the slow solver keeping its own score and its own losses."""
    solver, rng, totals, losses = slow.solver(game), np.random.default_rng(0), [], []

    def policy(card, dice, rolls_left):
        values = solver.moves((solver.card(card),), dice, rolls_left)
        key = sorted(values, key=str)[rng.integers(len(values))]
        losses.append(max(values.values()) - values[key])
        if isinstance(key, str):
            totals.append(solver.fills(solver.card(card), dice, rolls_left)[key][1])
        return Score(key) if isinstance(key, str) else Keep(key)

    result = simulate(policy, game=game, games=8)
    [graded] = result.policies
    assert result.optimum == approx(solver.value((solver.card(game.card()),)))
    assert graded.score.mean == graded.scores.mean == approx(sum(totals) / 8)
    assert result.optimum - graded.skill.mean == approx(sum(losses) / 8, abs=1e-7)
    assert max((m.loss for m in graded.costliest), default=0) == approx(max(losses), abs=1e-8)
    for loss, card, dice, rolls_left, played, best in graded.costliest:
        values = solver.moves((solver.card(card),), dice, rolls_left)
        assert values[key_of(best)] == approx(max(values.values()))
        assert values[key_of(played)] == approx(max(values.values()) - loss)


@settings(max_examples=25)
@given(small_games(most_dice=2, most_boxes=4))
def test_scores_and_losses_are_the_slow_solvers_under_any_rules(game):
    check_against_the_slow_solver(game)


def test_scores_and_losses_are_the_slow_solvers_with_saved_rerolls_and_penalties():
    check_against_the_slow_solver(ODD)


def test_the_slow_solvers_play_loses_nothing_and_averages_the_optimum():
    solver = slow.solver(ODD)

    def follower(card, dice, rolls_left):
        values = solver.moves((solver.card(card),), dice, rolls_left)
        return max(values, key=values.get) or "keep none"

    result = simulate(follower, game=ODD, games=400)
    [graded] = result.policies
    assert (graded.skill.mean, graded.costliest) == (approx(result.optimum), ())
    assert graded.score.mean == approx(result.optimum, abs=2 * graded.score.margin)


@pytest.mark.parametrize("policy", ["easy", at_random(0)], ids=["easy", "random"])
def test_totals_below_zero_are_counted(policy):
    [graded] = simulate(policy, game=ODD, games=4000).policies
    assert min(graded.scores.chances) < -30
    assert graded.scores.mean == approx(graded.score.mean)
    assert graded.skill.mean == approx(graded.score.mean, abs=2 * graded.score.margin)


def test_an_array_policy_is_called_once_a_roll_and_graded_as_a_plain_one():
    calls = []

    def arrays(positions):
        calls.append(len(positions))
        first_box = 31 + positions.open.argmax(axis=1)
        return np.where(positions.rolls_left > 0, 0b11000, first_box)

    def plain(card, dice, rolls_left):
        return Keep(dice[3:]) if rolls_left else card.open[0]

    ours, theirs = (simulate(policy, games=30).policies[0] for policy in (arrays, plain))
    assert ours._replace(name="plain") == theirs
    assert calls == [30] * 39


def test_a_plain_policy_may_answer_with_a_moves_number():
    by_number = simulate(lambda card, dice, left: 30 + card.turn, games=5).policies[0]
    assert by_number == simulate(lambda card, dice, left: card.open[0], games=5).policies[0]


def test_a_policy_that_asks_sees_the_other_card():
    seen = {"plain": [], "arrays": []}

    def plain(card, dice, rolls_left, vs):
        seen["plain"].append((card.total, vs[0].total, card.turn - vs[0].turn))
        return card.open[0]

    def arrays(positions, *, vs):
        ahead = vs[0].open.sum() - positions.open.sum()
        seen["arrays"].append((positions.total[0], vs[0].total[0], ahead))
        return 31 + positions.open.argmax(axis=1)

    simulate(plain, arrays, games=1)
    (first, second_seen, behind), (second, first_seen, later) = (
        zip(*side, strict=True) for side in seen.values()
    )
    assert (second_seen, first_seen[:-1]) == (second, first[1:])
    assert (set(behind), set(later), first[-1] > 0) == ({0}, {-1}, True)


def test_alone_a_policy_sees_no_other_card():
    assert simulate(lambda card, dice, left, vs: card.open[len(vs)], games=1) == simulate(
        lambda card, dice, left: card.open[0], games=1
    )


@pytest.mark.parametrize(
    ("game", "policies", "starters"),
    [
        (ODD, ["easy", at_random(1)], ["easy"] * 3 + ["<lambda>"] * 2),
        ("yahtzee", [GREEDY], ["move"] * 5),
    ],
)
def test_records_review_to_the_same_scores_and_losses(game, policies, starters, tmp_path):
    result = simulate(*policies, game=game, games=5, record=tmp_path / "new" / "games")
    matches = [rollwise.read_record(path) for path in sorted(tmp_path.glob("new/games/*"))]
    assert [match.players[0] for match in matches] == starters
    for graded in result.policies:
        reviews = [rollwise.review(m).players[m.players.index(graded.name)] for m in matches]
        assert fmean(review.score for review in reviews) == approx(graded.score.mean)
        assert fmean(r.errors for r in reviews) == approx(result.optimum - graded.skill.mean)


def test_recording_changes_no_game_and_overwrites_no_file(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert simulate("easy", "easy", games=2, record=tmp_path) == simulate("easy", "easy", games=2)
    files = {path: path.read_text() for path in tmp_path.iterdir()}
    assert len(files) == 3
    with pytest.raises(InputError, match=r"game-000001\.txt is there already"):
        simulate(games=1, record=tmp_path)
    with pytest.raises(InputError, match="Cannot make the folder"):
        simulate(games=1, record=tmp_path / "notes.txt")
    assert files == {path: path.read_text() for path in tmp_path.iterdir()}


def test_the_cheat_sheets_policy_averages_the_sheets_exact_mean():
    game = rollwise.game(SEEDS / "formats/rules-1.toml")
    [graded] = simulate("cheatsheet", game=game).policies
    assert graded.name == "cheatsheet"
    value = rollwise.cheatsheet(game).value
    assert graded.skill.mean == approx(value, abs=2 * graded.skill.margin + 1e-9)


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
        (lambda card, dice, left: sys.exit(0), r"failed with dice.*SystemExit\(0\)"),
        (lambda card, dice, left: Score(3), "with dice.*Score takes the name of a box"),
        (lambda card, dice, left: Score(card.game.boxes[0]), "with dice.*takes the name of a box"),
        (
            lambda card, dice, left: (1 / 0 for _ in dice),
            "failed with dice.*ZeroDivisionError.*test_simulate.py, line",
        ),
        (lambda card, dice, left: 44, "with dice.*from 0 to 43"),
        (lambda card, dice: 0, "failed with dice.*TypeError"),
        (lambda positions: sys.exit(0), "failed with 2 positions, the first with dice"),
        (lambda positions: positions.legal, r"bool of shape \(2, 44\) for 2 positions"),
        (lambda positions: 31, r"of shape \(\) for 2 positions"),
        (lambda positions: [0, 0], 'played "0" with dice.*rolls left 0.*No rolls are left'),
        (lambda positions: [32, 31], 'played "32" with dice.*card "twos=.*Twos is already'),
        (lambda positions: [0, -1], 'played "-1" with dice.*from 0 to 43'),
        ("esy", "Did you mean easy"),
        (["easy"], "There is no policy"),
    ],
)
def test_a_policys_fault_is_reported_with_the_position(policy, message):
    with pytest.raises(InputError, match=message):
        simulate(policy, games=2)


def test_the_example_learns_to_play(monkeypatch, capsys):
    main = runpy.run_path(str(SEEDS / "bots/learn.py"))["main"]
    for name, less in (("POSITIONS", 20_000), ("STEPS", 500)):
        monkeypatch.setitem(main.__globals__, name, less)
    main()
    assert 200 < float(capsys.readouterr().out.split()[3]) < 254.6
