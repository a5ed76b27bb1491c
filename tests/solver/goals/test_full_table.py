"""Exact shares of the win at a table of any size."""

import json
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import Phase, assume, given, settings, strategies as st
from pytest import approx

import rollwise
import slow
from helpers import GAMES, cards, house, most_rolls_left, rolls, small_games
from rollwise import Match
from rollwise.coach.bots import bot_move
from rollwise.goals import endgame
from rollwise.goals.duel import Duel
from rollwise.model.states import model_of
from rollwise.native.executors import in_machine_code, in_numpy
from rollwise.store import cost
from rollwise.store.cache import cache
from slow_table import Table

#: Independently computed, in float64: each player's open boxes, total and share of the win.
FIGURES = {
    "three, one round": [
        ("chance", 180, 0.4071217),
        ("large-straight", 175, 0.2576297),
        ("sixes", 190, 0.3352486),
    ],
    "three, two rounds": [
        ("chance+fours", 170, 0.3254067),
        ("large-straight+twos", 175, 0.4277624),
        ("full-house+sixes", 172, 0.2468309),
    ],
    "five, one finished": [
        ("chance", 180, 0.1852822),
        ("large-straight", 175, 0.2576297),
        ("sixes", 190, 0.1931463),
        ("full-house", 185, 0.2395866),
        ("none", 203, 0.1243552),
    ],
}


#: The slow solver is too slow to shrink a failure with.
AS_FOUND = [Phase.generate]


def on_each_executor():
    for run in (in_numpy(), in_machine_code()):
        cache.close()
        with mock.patch.object(endgame, "executor", return_value=run):
            yield


@pytest.mark.parametrize("name", FIGURES)
def test_the_shares_are_the_independently_computed_ones(name):
    own, *others = (f"open={boxes}, total={total}" for boxes, total, _ in FIGURES[name])
    for _ in on_each_executor():
        odds = rollwise.odds(own, vs=others)
        assert (odds.exact, odds.margin) == (True, None)
        assert odds.shares == approx([share for *_, share in FIGURES[name]], abs=5.1e-8)
        assert odds.value == odds.shares[0]


def check_table(data, game, open_boxes, players):
    def card_with(open_boxes):
        card = data.draw(cards(game, open_boxes))
        # Each saved reroll makes the slow solver slower.
        return replace(card, saved=min(card.saved, 1))

    assume(game.rolls <= 3)
    own = card_with(open_boxes)
    # Those who have had this round's turn come last, and some may have been given a full card.
    counts = st.sampled_from([open_boxes, open_boxes, open_boxes - 1, 0])
    counts = sorted((data.draw(counts) for _ in range(players - 1)), reverse=True)
    # Cards from random play are mostly too far apart for the result to be in doubt.
    others = [
        replace(card_with(count), total=own.total + data.draw(st.integers(-4, 8)))
        for count in counts
    ]
    solver, roll = Table(game), tuple(sorted(data.draw(rolls(game))))
    table, left = solver.of(own, *others), data.draw(st.integers(0, most_rolls_left(own)))
    rerolls = left + own.bonus_rolls
    moves = {move: shares[0] for move, shares in solver.moves(table, roll, rerolls).items()}
    for _ in on_each_executor():
        advice = rollwise.advise(roll, card=own, rolls_left=left, vs=others)
        assert advice.exact
        assert slow.by_move(advice) == approx(moves, abs=1e-6)
        assert rollwise.odds(own, vs=others).shares == approx(solver.shares(table), abs=1e-6)
        odds = rollwise.odds(own, dice=roll, rolls_left=left, vs=others)
        assert odds.shares == approx(solver.best(table, roll, rerolls), abs=1e-6)


@settings(max_examples=12, phases=AS_FOUND)
@given(game=small_games(1, 3, uneven_turns=True), data=st.data())
def test_two_rounds_of_a_random_game_agree_with_the_slow_solver(game, data):
    check_table(data, game, min(2, len(game.boxes)), 3)


@settings(max_examples=12, phases=AS_FOUND)
@given(game=small_games(2, 3, uneven_turns=True), data=st.data())
def test_the_last_round_of_a_random_game_agrees_with_the_slow_solver(game, data):
    check_table(data, game, 1, 3)


def test_a_player_who_gains_nothing_either_way_plays_for_points():
    """Here such choices decide which of the other two wins."""
    scores = {"high": ([5, 6], 2), "low": ([1, 2], 1), "middle": ([2, 4], 1)}
    boxes = {id: {"total": total, "points": points} for id, (total, points) in scores.items()}
    game = house(dice=1, rolls=2, boxes=boxes)
    solver, table = Table(game), [game.card()] * 3
    for _ in on_each_executor():
        odds = rollwise.odds(table[0], vs=table[1:])
        assert odds.shares == approx(solver.shares(solver.of(*table)), abs=1e-9)


def test_more_players_than_a_vector_has_lanes_each_get_their_share():
    game = house(dice=1, rolls=2, boxes={"high": {"total": [5, 6], "points": 2}})
    table = [replace(game.card(), total=seat % 3) for seat in range(10)]
    solver = Table(game)
    for _ in on_each_executor():
        odds = rollwise.odds(table[0], vs=table[1:])
        assert odds.shares == approx(solver.shares(solver.of(*table)), abs=1e-9)


def is_within_reach(game, card, players):
    card = rollwise.game(game).card(card)
    table = Duel([card] * (players - 1)).players(card)
    return endgame.lay_out(model_of(card.game), table, cost.ON_DEMAND) is not None


@pytest.mark.parametrize(
    ("game", "card", "players"),
    [
        ("dice-poker", "open=chance+3k+4k, total=150", 3),
        ("dice-poker", "open=3k+4k, total=150", 4),
        ("yahtzee", "open=3k+4k, total=220, upper=70, yahtzee=50", 3),
        ("yatzy", "open=chance+full-house, total=220, upper=70", 3),
    ],
)
def test_the_boxes_with_the_most_scores_are_within_reach(game, card, players):
    assert is_within_reach(game, card, players)


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=1)
@given(data=st.data())
def test_the_last_round_of_ten_is_within_reach_in_every_game(name, data):
    assert is_within_reach(name, data.draw(cards(rollwise.game(name), 1)), 10)


@pytest.mark.parametrize("more", [[], [100], [100, 230, "open=ones, upper=9, total=90, yahtzee=0"]])
def test_opponents_who_cannot_win_change_nothing(more):
    rival, card = "open=3k, upper=42, total=227, yahtzee=50", "open=yahtzee, upper=70, total=245"
    odds = rollwise.odds(card, dice="23346", rolls_left=0, game="yahtzee", vs=[rival, *more])
    assert odds.exact
    assert odds.shares == approx([0.4071, 0.5929, *[0] * len(more)], abs=5e-5)


def test_a_tie_with_two_finished_players_is_worth_a_third_however_early():
    card = "open=ones+twos+threes+fours+fives+sixes, total=150"
    at_least, beyond = (rollwise.odds(card, target=total).value for total in (200, 201))
    two, three = (rollwise.odds(card, vs=[200] * rivals) for rivals in (1, 2))
    assert three.exact
    # The share is a third of the chance of 200 plus two thirds of that of 201, under one play.
    assert beyond < three.value <= beyond + (at_least - beyond) / 3 + 1e-6 < two.value


def test_an_opponent_who_cannot_win_leaves_a_long_duel_exact():
    card = "open=ones+twos+threes+fours+fives+sixes, total=150"
    duel, table = (rollwise.odds(card, vs=vs) for vs in ([card], [card, 149]))
    assert (table.exact, table.shares) == (True, (*duel.shares, 0))


def test_a_player_who_cannot_win_is_told_how_the_others_stand():
    own, *others = (
        f"open={boxes}, total={total}" for boxes, total, _ in FIGURES["three, one round"]
    )
    odds = rollwise.odds("open=ones, total=100", vs=[own, *others])
    assert odds.exact
    assert odds.shares == approx([0, 0.4071217, 0.2576297, 0.3352486], abs=1e-7)
    over = rollwise.odds("open=ones, total=100", vs=[200, 150, 200])
    assert over.shares == approx([0, 0.5, 0, 0.5])


def test_the_perfect_bot_plays_a_table_of_three_exactly():
    boxes = {"sixes": {"face": 6}, "luck": {"any": True}}
    game = house(dice=1, rolls=3, boxes=boxes)
    solver = Table(game)
    for seed in range(5):
        match = Match.start(game, ["A", "B", "C"], bots=["perfect"] * 3, seed=seed)
        while not match.is_over:
            if not match.pending:
                match = match.roll()
                continue
            move, step = bot_move(match), match.pending
            table = solver.of(*match.cards[match.seat :], *match.cards[: match.seat])
            moves = solver.moves(table, step.dice, step.rolls_left)
            chosen = moves[getattr(move, "box", None) or move.dice]
            assert chosen == approx(solver.best(table, step.dice, step.rolls_left), abs=1e-6)
            match = match.play(move)


def test_the_command_lists_everyones_share(cli):
    asked = ["odds", "--open", "chance", "--total", "180"]
    asked += ["--vs", "open=large-straight, total=175", "--vs", "open=sixes, total=190"]
    answer = json.loads(cli(*asked, "--json")[1])
    assert answer["shares"] == approx([0.4071217, 0.2576297, 0.3352486], abs=1e-7)
    assert "margin" not in answer
    assert all(share in cli(*asked)[1] for share in ("40.71%", "25.76%", "33.52%"))
