"""Every built-in game, and random small ones, against the slow solver."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
import slow
from helpers import GAMES, cards, rolls, small_games
from rollwise.cards.card import state_of
from rollwise.store.points import points_table


def position(data, game):
    return data.draw(rolls(game)), data.draw(st.integers(0, game.rolls - 1))


def check_points(data, game, open_boxes):
    card, solver = data.draw(cards(game, open_boxes)), slow.solver(game)
    ours, state = solver.card(card), state_of(card)
    value = solver.value((ours,))
    assert points_table(game, state).take(state) == approx(value, abs=1e-9)
    odds = rollwise.odds(card)
    assert odds.value == approx(card.total + value, abs=1e-8)
    assert sum(odds.scores.chances.values()) == approx(1, abs=1e-12)

    roll, left = position(data, game)
    advice = rollwise.advise(roll, card=card, rolls_left=left)
    expected = {move: card.total + v for move, v in solver.moves((ours,), roll, left).items()}
    assert len(advice.moves) == len(expected)
    assert slow.by_move(advice) == approx(expected, abs=1e-9)
    for box, (points, gain, _) in solver.fills(ours, tuple(sorted(roll))).items():
        after = card.fill(box, roll)
        assert after.total - card.total == gain
        assert after.points[[b.id for b in game.boxes].index(box)] == points
        assert game.card(str(after)) == after
    return card, roll, left, advice


def check_batch(card, roll, left, advice):
    game = card.game
    batch = rollwise.advise_batch(
        [roll],
        game=game,
        open=[box.id in card.open for box in game.boxes],
        upper=card.upper,
        armed=slow.solver(game).card(card)[2],
        total=card.total,
        rolls_left=left,
    )
    moves = [tuple(sorted(d for i, d in enumerate(roll) if m >> i & 1)) for m in range(batch.holds)]
    moves += [box.id for box in game.boxes]
    expected = slow.by_move(advice)
    assert batch.values[0] == approx([expected.get(move, -np.inf) for move in moves], abs=1e-9)
    assert moves[batch.best[0]] == next(iter(expected))


def check_target(data, game, open_boxes):
    card, solver = data.draw(cards(game, open_boxes)), slow.solver(game)
    needed, (roll, left) = data.draw(st.integers(0, 45)), position(data, game)
    advice = rollwise.advise(roll, card=card, rolls_left=left, target=card.total + needed)
    expected = solver.moves((solver.card(card), needed), roll, left)
    assert slow.by_move(advice) == approx(expected, abs=1e-6)


def check_duel(data, game, open_boxes):
    card, solver = data.draw(cards(game, open_boxes)), slow.solver(game)
    other = data.draw(cards(game, open_boxes - data.draw(st.integers(0, 1))))
    # Cards from random play are mostly too far apart for the result to be in doubt.
    other = type(other)(**vars(other) | {"total": card.total + data.draw(st.integers(-25, 25))})
    roll, left = position(data, game)
    advice = rollwise.advise(roll, card=card, rolls_left=left, vs=other)
    duel = (solver.card(card), card.total - other.total, solver.card(other))
    assert advice.exact
    assert slow.by_move(advice) == approx(solver.moves(duel, roll, left), abs=1e-6)


@pytest.mark.parametrize("name", GAMES)
def test_every_roll_scores_as_the_rules_say(name):
    game = rollwise.game(name)
    for roll, _ in slow.throws((), game.dice):
        scores = [score.points for score in rollwise.score(roll, game=game)]
        assert scores == [slow.points(box, roll) for box in game.boxes]


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=10)
@given(data=st.data())
def test_a_built_in_game_agrees_on_points(name, data):
    game = rollwise.game(name)
    checked = check_points(data, game, data.draw(st.integers(1, 3 if game.dice == 5 else 2)))
    if game.dice == 5:
        check_batch(*checked)


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=3)
@given(data=st.data())
def test_a_built_in_game_agrees_on_targets_and_duels(name, data):
    check_target(data, rollwise.game(name), 2)
    check_duel(data, rollwise.game(name), 1)


@settings(max_examples=80)
@given(game=small_games(), data=st.data())
def test_a_random_game_agrees_on_points(game, data):
    check_batch(*check_points(data, game, data.draw(st.integers(1, len(game.boxes)))))


@settings(max_examples=60)
@given(game=small_games(3, 4), data=st.data())
def test_a_random_game_agrees_on_targets(game, data):
    check_target(data, game, data.draw(st.integers(1, len(game.boxes))))


@settings(max_examples=60)
@given(game=small_games(2, 4), data=st.data())
def test_a_random_game_agrees_on_duels(game, data):
    check_duel(data, game, data.draw(st.integers(1, min(len(game.boxes), 3))))
