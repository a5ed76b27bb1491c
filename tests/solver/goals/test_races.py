"""Targets and duels: stored, on demand and estimated."""

import random
from pathlib import Path

import pytest
from pytest import approx

import rollwise
import slow
from helpers import house, play_at_random
from rollwise import InputError, Keep, Match, TableError
from rollwise.store import cost
from rollwise.store.cache import cache
from rollwise_tables import Table

SMALL = house("dice-poker", without=["ones", "twos", "threes", "fours", "fives", "four-of-a-kind"])
TINY = house(
    dice=2, rolls=2, boxes={"sixes": {"face": 6}, "pair": {"groups": [2]}, "luck": {"any": True}}
)


@pytest.fixture
def small_budget(tables, monkeypatch):
    """A machine on which SMALL's opening is out of reach without a table."""
    monkeypatch.setattr(cost, "ON_DEMAND", 20_000)


def positions(game, seed):
    match, stream = Match.start(game, ["A", "B"], seed=seed), random.Random(seed)
    while not (match := play_at_random(match, stream, 1)).is_over:
        if match.pending:
            yield match


def test_a_whole_duel_agrees_with_the_slow_solver(tables):
    solver = slow.solver(TINY)
    empty = solver.card(TINY.card())
    assert rollwise.solve(TINY, "duel").value == approx(solver.value((empty, 0, empty)), abs=1e-6)


def test_with_a_duel_table_every_position_is_exact(tables, request):
    matches = [match for seed in range(3) for match in positions(SMALL, seed)]
    on_demand = [slow.by_move(match.advice(to_win=True)) for match in matches]
    request.getfixturevalue("small_budget")
    estimate = matches[0].advice(to_win=True)
    assert (estimate.exact, estimate.exact_with) == (
        False,
        "rollwise solve --game house.toml --goal duel",
    )

    rollwise.solve(SMALL, "duel")
    cache.close()
    for match, values in zip(matches, on_demand, strict=True):
        advice = match.advice(to_win=True)
        assert advice.exact
        assert slow.by_move(advice) == approx(values, abs=1e-6)


@pytest.mark.parametrize(
    "keys",
    [
        {"upper_bonus": {"threshold": 16, "points": 9}},
        {"upper_bonus": {"threshold": 16, "points": 0, "otherwise": -9}},
        {"order": "forced"},
        {"save_rerolls": True},
    ],
    ids=["bonus", "penalty", "ordered", "saved"],
)
def test_any_game_keeps_only_its_opening_and_is_exact_throughout(tables, monkeypatch, keys):
    boxes = {"fives": {"face": 5}, "sixes": {"face": 6}, "pair": {"groups": [2]}}
    game = house(dice=2, rolls=2, boxes=boxes | {"luck": {"any": True}}, **keys)
    matches = [match for seed in range(3) for match in positions(game, seed)]
    on_demand = [slow.by_move(match.advice(to_win=True)) for match in matches]
    monkeypatch.setattr(cost, "ON_DEMAND", 30)
    layers = Table(rollwise.solve(game, "duel").path).meta["layers"]
    assert 0 < layers[0] < layers[-1] == 8
    for match, values in zip(matches, on_demand, strict=True):
        cache.close()
        advice = match.advice(to_win=True)
        assert advice.exact
        assert slow.by_move(advice) == approx(values, abs=1e-6)


def test_an_estimate_suggests_no_solve_that_cannot_be_done(small_budget):
    assert rollwise.advise("13244", game=SMALL, vs="").exact_with
    four = "open=ones+twos+threes+fours+fives, upper=24, five-of-a-kind=0, total=100"
    yahtzee = rollwise.advise("13244", game="yahtzee", card=four, vs=four)
    assert (yahtzee.exact, yahtzee.exact_with) == (False, None)


def test_a_damaged_duel_table_is_neither_used_nor_touched(small_budget):
    path = Path(rollwise.solve(SMALL, "duel").path)
    damaged = path.read_bytes()[:-8]
    path.write_bytes(damaged)
    with pytest.raises(TableError, match="goal='duel', force=True"):
        rollwise.advise("13244", game=SMALL, vs="")
    assert path.read_bytes() == damaged


def test_a_target_table_answers_as_a_solve_from_the_position_does(tables, monkeypatch):
    game = house(
        "yahtzee", without=["ones", "twos", "threes", "fours"], upper_bonus={"threshold": 33}
    )
    steps = [match.pending for match in positions(game, 1)][::5]

    def answers(target):
        return [slow.by_move(rollwise.advise(s.dice, card=s.card, target=target)) for s in steps]

    on_demand = [answers(target) for target in (90, 200)]
    assert rollwise.solve(game, "target", up_to=200).value is None
    assert not rollwise.solve(game, "target", up_to=150).built
    monkeypatch.setattr(cost, "ON_DEMAND", 0)
    for target, expected in zip((90, 200), on_demand, strict=True):
        assert answers(target) == [approx(values, abs=1e-6) for values in expected]
    with pytest.raises(rollwise.TableNeededError, match="up_to=230"):
        answers(230)


def test_a_player_who_trails_gambles():
    position = {"card": "open=chance+five-of-a-kind, total=150", "rolls_left": 1}
    assert rollwise.advise("11456", **position).best == Keep(4, 5, 6)
    assert rollwise.advise("11456", **position, vs="open=ones, total=200").best == Keep(1, 1)


@pytest.mark.parametrize(("target", "chance"), [(100, 1), (900, 0)])
def test_a_certain_result_is_played_for_points(target, chance):
    card = "open=chance+ls+fours, total=150"
    certain, usual = (rollwise.advise("13244", card=card, target=t) for t in (target, None))
    assert [move.move for move in certain.moves] == [move.move for move in usual.moves]
    assert [move.value for move in certain.moves] == approx([chance] * len(usual.moves))


def test_finished_opponents_are_a_target_with_ties_shared():
    card, other = "open=large-straight, total=160", "open=, total=200"
    straight = 10.4438007 / 40
    assert rollwise.odds(card, vs=other).value == approx(straight / 2)
    three = rollwise.odds(card, vs=[other, other, "open=, total=170"])
    assert (three.exact, three.value) == (True, approx(straight / 3))


def test_equal_players_who_cannot_react_share_the_win_equally():
    card = "open=large-straight, total=160"
    odds = rollwise.odds(card, vs=[card, card, card])
    assert (odds.exact, odds.exact_with, odds.value) == (True, None, approx(1 / 4))
    assert odds.to_json()["shares"] == approx([1 / 4] * 4)


def test_the_estimate_is_near_the_exact_chance(tables, request):
    matches = [match for seed in range(4) for match in list(positions(SMALL, seed))[:8]]
    exact = [slow.by_move(match.advice(to_win=True)) for match in matches]
    request.getfixturevalue("small_budget")
    for match, values in zip(matches, exact, strict=True):
        advice = match.advice(to_win=True)
        assert not advice.exact
        assert slow.by_move(advice) == approx(values, abs=0.05)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"vs": "open=ones+twos+threes, total=90"}, "cannot occur together"),
        ({"vs": ["open=ones, total=90", "open=ones+twos, total=90"]}, "in the order"),
        ({"vs": "open=ones, total=90", "target": 200}, "different goals"),
        ({"vs": ["open=ones, total=90"] * 10}, "the limit is 9"),
        ({"target": -1}, "target must be a whole number"),
    ],
)
def test_a_wrong_goal_gets_its_cause(goal, message):
    with pytest.raises(InputError, match=message):
        rollwise.advise("13244", card="open=chance+ls, total=100", **goal)
