"""Both executors against the slow solver, on every built-in game and on random small ones."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
import slow
from helpers import GAMES, cards, most_rolls_left, rolls, small_games
from rollwise.base.progress import Meter
from rollwise.cards.card import first_moment, state_of
from rollwise.model.positions import Positions
from rollwise.model.states import model_of
from rollwise.native.executors import in_machine_code, in_numpy
from rollwise.store import races
from rollwise.store.cache import cache
from rollwise.store.points import blank_table, fill

EXECUTORS = (in_numpy(), in_machine_code())


def position(data, card):
    return data.draw(rolls(card.game)), data.draw(st.integers(0, most_rolls_left(card)))


def check_points(data, game, open_boxes):
    card, solver = data.draw(cards(game, open_boxes)), slow.solver(game)
    ours, state = solver.card(card), state_of(card)
    value = solver.value((ours,))
    odds = rollwise.odds(card)
    assert odds.value == approx(card.total + value, abs=1e-8)
    assert sum(odds.scores.chances.values()) == approx(1, abs=1e-12)

    roll, left = position(data, card)
    advice, rerolls = rollwise.advise(roll, card=card, rolls_left=left), left + card.bonus_rolls
    expected = {move: card.total + v for move, v in solver.moves((ours,), roll, rerolls).items()}
    assert len(advice.moves) == len(expected)
    assert slow.by_move(advice) == approx(expected, abs=1e-9)
    assert advice.best == advice.moves[0].move
    for box, (points, gain, later) in solver.fills(ours, tuple(sorted(roll)), rerolls).items():
        after = card.fill(box, roll, left)
        assert (after.total - card.total, after.saved + after.bonus_rolls) == (gain, later[3])
        assert after.points[[b.id for b in game.boxes].index(box)] == points
        assert game.card(str(after)) == after

    asked = *map(np.array, ([state], [roll], [rerolls])), np.ones(1) * card.total
    for run in EXECUTORS:
        table = blank_table(model_of(game), state)
        fill(table, run, Meter(None, "", 0))
        assert table.take(state) == approx(value, abs=1e-9)
        values, best = np.empty((1, len(numbered(game, roll)))), np.empty(1, np.int64)
        run.move_values(table, Positions(*asked), values, best)
        check_values(values[0], best[0], roll, advice)
        turn = run.bind_values(table)(state, first_moment(card)).turn(0)
        assert turn.value(first_moment(card)) == approx(value, abs=1e-9)
    return card, roll, left, advice


def numbered(game, roll):
    holds = range((1 << game.dice) - 1)
    keeps = [tuple(sorted(die for n, die in enumerate(roll) if hold >> n & 1)) for hold in holds]
    return keeps + [box.id for box in game.boxes]


def check_values(values, best, roll, advice):
    moves, expected = numbered(advice.card.game, roll), slow.by_move(advice)
    assert values == approx([expected.get(move, -np.inf) for move in moves], abs=1e-9)
    assert moves[best] == next(iter(expected))


def check_race(expected, roll, **question):
    for run in EXECUTORS:
        cache.close()
        with mock.patch.object(races, "executor", return_value=run):
            advice = rollwise.advise(roll, **question)
        assert advice.exact
        assert slow.by_move(advice) == approx(expected, abs=1e-6)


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
        saved=card.saved,
        bonus_rolls=card.bonus_rolls,
    )
    check_values(batch.values[0], batch.best[0], roll, advice)


def check_target(data, game, open_boxes):
    card, solver = data.draw(cards(game, open_boxes)), slow.solver(game)
    target, (roll, left) = max(card.total + data.draw(st.integers(-5, 45)), 0), position(data, card)
    expected = solver.moves((solver.card(card), target - card.total), roll, left + card.bonus_rolls)
    check_race(expected, roll, card=card, rolls_left=left, target=target)


def check_duel(data, game, open_boxes):
    card, solver = data.draw(cards(game, open_boxes)), slow.solver(game)
    other = data.draw(cards(game, open_boxes - data.draw(st.integers(0, 1))))
    # Cards from random play are mostly too far apart for the result to be in doubt.
    other = type(other)(**vars(other) | {"total": card.total + data.draw(st.integers(-25, 25))})
    roll, left = position(data, card)
    duel = (solver.card(card), card.total - other.total, solver.card(other))
    expected = solver.moves(duel, roll, left + card.bonus_rolls)
    check_race(expected, roll, card=card, rolls_left=left, vs=other)


@pytest.mark.parametrize("name", GAMES)
def test_every_roll_scores_as_the_rules_say(name):
    game = rollwise.game(name)
    for roll, _ in slow.throws((), game.dice):
        for left in (0, game.rolls - 1):
            scores = rollwise.score(roll, game=game, rolls_left=left)
            expected = slow.solver(game).fills(
                slow.solver(game).card(game.card()), roll, left + game.bonus_rolls
            )
            assert {s.box: s.points for s in scores} == {b: p for b, (p, *_) in expected.items()}


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=10)
@given(data=st.data())
def test_a_built_in_game_agrees_on_points(name, data):
    game = rollwise.game(name)
    checked = check_points(data, game, data.draw(st.integers(1, 2 if game.dice == 6 else 3)))
    if game.dice < 6:
        check_batch(*checked)


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=3)
@given(data=st.data())
def test_a_built_in_game_agrees_on_targets_and_duels(name, data):
    game = rollwise.game(name)
    check_target(data, game, 1 if game.save_rerolls or game.bonus_rolls else 2)
    check_duel(data, game, 1)


@settings(max_examples=80)
@given(game=small_games(uneven_turns=True), data=st.data())
def test_a_random_game_agrees_on_points(game, data):
    check_batch(*check_points(data, game, data.draw(st.integers(1, len(game.boxes)))))


@settings(max_examples=60)
@given(game=small_games(3, 4, uneven_turns=True), data=st.data())
def test_a_random_game_agrees_on_targets(game, data):
    check_target(data, game, data.draw(st.integers(1, len(game.boxes))))


@settings(max_examples=60)
@given(game=small_games(2, 4, uneven_turns=True), data=st.data())
def test_a_random_game_agrees_on_duels(game, data):
    check_duel(data, game, data.draw(st.integers(1, min(len(game.boxes), 3))))
