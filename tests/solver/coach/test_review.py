from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
import slow
from helpers import SEEDS, play_at_random, small_games
from rollwise import HouseRules, Keep, Match, Score, read_record, review

OPENING = "bots: easy, easy\n" + "".join(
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


def slow_moves(step):
    """Each move's expected final score by the slow solver, keyed by box or by the dice kept."""
    solver = slow.solver(step.card.game)
    values = solver.moves((solver.card(step.card),), step.dice, step.rolls_left)
    return {move: step.card.total + value for move, value in values.items()}


def slow_value(card):
    solver = slow.solver(card.game)
    return card.total + solver.value((solver.card(card),))


@settings(max_examples=25)
@given(game=small_games(3, 4), seed=st.integers(0, 999), moves=st.integers(0, 40))
def test_luck_and_losses_are_those_of_the_slow_solver(game, seed, moves):
    match = play_at_random(Match.start(game, seed=seed), Random(seed), moves)
    [player] = review(match).players
    expected, luck, losses = slow_value(game.card()), Counter(), []
    assert player.start == approx(expected)
    for step in match.steps:
        values = slow_moves(step)
        best = max(values.values())
        luck[step.turn] += best - expected
        expected = values[getattr(step.move, "box", None) or step.move.dice] if step.move else best
        losses += [best - expected] if step.move else []
    assert [decision.loss for decision in player.decisions] == approx(losses, abs=1e-8)
    assert player.luck_by_turn == approx(list(luck.values()), abs=1e-8)
    assert player.score == approx(expected)
    assert player.start + player.luck - player.errors == approx(expected)


@settings(max_examples=15)
@given(game=small_games(3, 4), seed=st.integers(0, 999))
def test_the_slow_solvers_play_has_no_errors(game, seed):
    match = Match.start(game, seed=seed)
    while not match.is_over:
        match = match.roll()
        values = slow_moves(match.pending)
        best = max(values, key=values.get)
        match = match.play(Score(best) if isinstance(best, str) else Keep(best))
    [player] = review(match).players
    assert (player.errors, player.mistakes, player.score) == (0, [], match.cards[0].total)


def test_the_perfect_bot_makes_no_mistake_though_it_gives_up_points_early():
    match = played_by_bots(Match.start(None, "AB", bots=["perfect", "easy"], seed=1))
    perfect, _ = review(match).players
    assert any(decision.to_win and decision.step.turn < 5 for decision in perfect.decisions)
    assert (perfect.mistakes, perfect.grade) == ([], "perfect")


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
