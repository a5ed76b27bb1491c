import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
from helpers import FIVE_DICE, SEEDS, play_at_random
from rollwise import HouseRules, Keep, Match, read_record, review

OPENING = "".join(
    f"A: {turn}\nB: {turn}\n"
    for turn in [
        *(f"{face}{face}{face}{face % 6 + 1}{face % 6 + 1} {face}s" for face in range(2, 7)),
        *("66654 3k", "66665 4k", "22333 fh", "12346 ss", "12345 ls"),
    ]
)


def played_by_bots(match):
    while not match.is_over:
        match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
    return match


@pytest.mark.parametrize("game", FIVE_DICE)
@settings(max_examples=8)
@given(
    seed=st.integers(0, 999), moves=st.integers(0, 120), random=st.randoms(use_true_random=False)
)
def test_the_line_adds_up_for_random_play(game, seed, moves, random):
    start = Match.start(game, seed=seed)
    for match in (play_at_random(start, random, moves), play_at_random(start, random)):
        [player] = review(match).players
        assert player.start + player.luck - player.errors == approx(player.score, abs=1e-6)
    assert player.score == match.cards[0].total


@pytest.mark.parametrize("game", FIVE_DICE)
def test_best_play_has_no_errors(game):
    [player] = review(played_by_bots(Match.start(game, bots=["perfect"], seed=2))).players
    assert (player.errors, player.grade, player.mistakes) == (0, "perfect", [])
    assert player.start == approx(rollwise.solve(game).value)


def test_an_unfinished_game_scores_what_is_expected():
    first, second = review(read_record(SEEDS / "games/typed.txt")).players
    assert first.decisions[0].loss == approx(228.472086 - 227.985622, abs=1e-6)
    assert first.decisions[0].luck == approx(228.472086 - 229.6384995505, abs=1e-6)
    assert first.score == rollwise.advise("33356", card="fours=12", rolls_left=1).moves[0].value
    assert second.score == approx(rollwise.odds("large-straight=40").value)
    assert [d.loss for d in first.mistakes] == sorted(
        (d.loss for d in first.mistakes), reverse=True
    )


def test_a_gamble_that_is_best_to_win_is_not_a_mistake():
    match = read_record(OPENING + "A: 23456 ones\nB: 66666 chance\nA: 23346 none, 11456 keep 11")
    gamble = review(match).players[0].decisions[-1]
    assert (gamble.played.move, gamble.best.move) == (Keep(11), Keep(456))
    assert gamble.loss > 0
    assert (gamble.to_win, gamble.kind) == ("exact", None)


def test_poker_dice_is_judged_in_shares_of_the_pot():
    first, second = review(read_record("game: classic-poker\nAAK109 stand\nKKKQ9 stand")).players
    moves = rollwise.advise_hand("AAK109").moves
    assert first.errors == next(move.loss for move in moves if move.move == rollwise.Stand())
    assert (first.start, first.score, second.score, second.errors) == (approx(0.4625793), 0, 1, 0)


@pytest.mark.parametrize("game", ["yacht", HouseRules(wild=1, leader_sets_rolls=True)], ids=str)
def test_the_bots_play_a_whole_game_alike_every_time(game):
    start = Match.start(game, "ABC", bots=["easy", "medium", "perfect"], seed=4)
    match = played_by_bots(start)
    assert match == played_by_bots(start)
    for player in review(match).players:
        assert player.start + player.luck - player.errors == approx(player.score, abs=1e-6)


def test_a_trend_shows_improvement_and_the_costliest_kinds():
    bots = ["easy", "easy", "perfect", "perfect"]
    matches = [played_by_bots(Match.start(bots=[bot], seed=n)) for n, bot in enumerate(bots)]
    [trend] = rollwise.trend(map(review, matches))
    losses = [loss for _, loss in trend.kinds.values()]
    assert trend.change < 0
    assert losses == sorted(losses, reverse=True)
    assert sum(losses) == approx(sum(game.errors for game in trend.games))
