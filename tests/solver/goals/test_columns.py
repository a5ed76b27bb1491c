"""Games with columns: exact values, learned ones, and chances."""

import random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
import slow_columns
from helpers import SEEDS, house, sometimes, yamb_with_open
from rollwise import Announce, InputError, Keep, Score, TableNeededError
from rollwise.cards.columns import column_state
from rollwise.goals.columns import learned_values
from rollwise.model.columns.cards import column_model
from rollwise.native.columns.games import Games, draw_dice
from rollwise.rules.rules import ORDERS
from rollwise.store.files import shipped_path

ENDGAME = yamb_with_open("free.five-of-a-kind", "announced.fours", "up.ones")
THREE_BOXES = ["sixes", "full-house", "large-straight"]


def only(game, boxes, **keys):
    rules = rollwise.game(game)
    others = [box.id for box in rules.column_boxes or rules.boxes if box.id not in boxes]
    return house(game, without=others, **keys)


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (
            only("dice-poker", ["chance"], columns={f"x{n}": {"times": n} for n in (1, 2, 3)}),
            144.007802548,
        ),
        (
            house(
                boxes={"ones": {"face": 1}, "max": {"any": True}, "min": {"any": True}},
                difference={"high": "max", "low": "min", "times": "ones"},
            ),
            35.244253921,
        ),
        (only("dice-poker", THREE_BOXES, columns={"a": {}, "b": {"announce": True}}), 86.240713671),
        (only("dice-poker", THREE_BOXES, columns={"a": {}, "b": {"rolls": 1}}), 76.054382538),
    ],
)
def test_small_games_have_their_independently_computed_values(game, value):
    odds = rollwise.odds(game=game)
    assert (odds.value, odds.exact) == (approx(value, abs=1e-9), True)


def test_an_endgame_of_yamb_has_its_independently_computed_values():
    advice = rollwise.advise("114446", card=ENDGAME)
    values = {ranked.move: ranked.value for ranked in advice.moves}
    assert (ENDGAME.total, advice.exact, advice.best) == (1397, True, Announce("announced.fours"))
    assert values[advice.best] == approx(1531.855469, abs=1e-6)
    assert values[Score("announced.fours")] == approx(1528.302914, abs=1e-6)
    assert values[Keep(1, 1)] == approx(1520.158063, abs=1e-6)
    announced = rollwise.advise("114446", card=ENDGAME, announced="fours")
    assert announced.moves[0].value == approx(1531.855469, abs=1e-6)


@st.composite
def games_with_columns(draw):
    dice = draw(st.integers(2, 3))
    keys = sometimes(draw, last_turn_rolls=st.integers(1, 3), order=st.sampled_from(ORDERS))
    boxes = {"twos": {"face": 2}, "alike": {"groups": [dice], "points": 9}}
    if draw(st.booleans()):
        boxes |= {"high": {"any": True}, "low": {"any": True}}
        keys["difference"] = {"high": "high", "low": "low"} | sometimes(draw, times=st.just("twos"))
        keys |= sometimes(draw, count=st.just(dice - 1))
        boxes["alike"]["groups"] = [keys.get("count", dice)]
    else:
        boxes |= {"run": {"run": 2, "points": 5, "miss": draw(st.integers(-2, 0))}}
        keys |= sometimes(draw, joker=st.just("free"), extra_bonus=st.just(7))
    kinds = {"times": st.integers(1, 3), "order": st.sampled_from(ORDERS)}
    kinds |= {"announce": st.just(True), "rolls": st.just(1)}
    columns = {name: sometimes(draw, **kinds) for name in "abc"[: draw(st.integers(1, 3))]}
    for column in columns.values():
        if "rolls" in column:
            column.pop("announce", None)
    bonus = {"threshold": 4, "points": 6}
    rolls = draw(st.integers(2, 3))
    return house(dice=dice, rolls=rolls, boxes=boxes, columns=columns, upper_bonus=bonus, **keys)


def position_in(game, turns_left, seed):
    """A step of random play, with so many turns left."""
    chooser, match = random.Random(seed), rollwise.Match.start(game, seed=seed).roll()
    while len(match.cards[0].open) > turns_left:
        match = match.play(chooser.choice(match.variant.offers(match.pending))).roll()
    return match


@settings(max_examples=40)
@given(games_with_columns(), st.integers(1, 3), st.integers(0, 999))
def test_every_move_of_a_turn_has_the_slow_solvers_value(game, turns_left, seed):
    match, solver = position_in(game, turns_left, seed), slow_columns.Solver(game)
    ids, chooser, turns = [box.id for box in game.boxes], random.Random(seed), match.turns_done
    while match.turns_done == turns:
        match = match if match.pending else match.roll()
        card, step, advice = match.pending.card, match.pending, match.advice()
        announced = ids.index(card.announced) if card.announced else None
        wanted = solver.moves(card.points, step.dice, step.rolls_left, announced)
        assert card.total == solver.total(card.points) + card.extra_bonus
        assert advice.exact
        assert slow_columns.by_move(advice) == approx(
            {move: card.total + value for move, value in wanted.items()}, abs=1e-9
        )
        match = match.play(chooser.choice(advice.moves).move)


@pytest.mark.parametrize("seed", range(4))
def test_the_last_four_turns_of_yamb_are_exact(seed):
    assert position_in(rollwise.game("yamb"), 4, seed).advice().exact


@pytest.mark.parametrize("game", ["yamb", "triple-yahtzee"])
def test_a_built_in_game_answers_at_once_and_says_that_it_estimates(game, tables):
    advice = rollwise.advise("123456"[: rollwise.game(game).dice], game=game)
    assert advice.to_json()["exact"] is False
    assert not tables.exists()
    with open(shipped_path(advice.card.game, "points"), "rb") as file:
        assert len(file.read()) < 3_000_000


def test_shipped_yamb_beats_the_best_published_mean():
    # filipivanovski42/JambNeuralNetwork reports 1722.09, under slightly easier rules.
    [played] = rollwise.simulate(game="yamb", games=600, seed=5).policies
    assert played.skill.mean - played.skill.margin > 1722.09
    assert abs(played.score.mean - played.skill.mean) < 2 * played.score.margin


def test_the_kernel_values_a_turn_as_numpy_does():
    game = rollwise.game("triple-yahtzee")
    for rules in (game, rollwise.game("yamb")):
        card, net = position_in(rules, 20, 1).cards[0], learned_values(rules).net
        dice = draw_dice(column_model(rules), 1, np.random.default_rng(0))
        games = Games(net, dice, column_state(card))
        games.prepare()(0, 1)
        value = rollwise.odds(card).value - card.total
        assert games.played.turn_values[0, 0] == approx(value, abs=0.01)


SMALL_LEARNED = house(
    dice=3,
    boxes={name: {"face": face} for face, name in enumerate(["a", "b", "c", "d", "e", "f"], 1)},
    columns={"x": {}, "y": {"times": 2}, "z": {"times": 3}},
)


def test_learning_depends_on_the_seed_and_the_games_and_not_on_the_threads(tables):
    with pytest.raises(TableNeededError):
        rollwise.advise("123", game=SMALL_LEARNED)
    one, two, other = (
        rollwise.solve(SMALL_LEARNED, games=1500, seed=seed, threads=threads, force=True)
        for seed, threads in ((1, 1), (1, 2), (2, 2))
    )
    assert (one.value, one.exact) == (two.value, False)
    assert other.value != one.value
    assert other.value == approx(one.value, abs=1.5)
    assert not rollwise.advise("123", game=SMALL_LEARNED).exact


def test_a_short_run_does_not_replace_a_better_table(tables):
    shipped = rollwise.odds(game="triple-yahtzee").value
    assert not rollwise.solve("triple-yahtzee", games=20).built
    assert rollwise.odds(game="triple-yahtzee").value == shipped


def test_a_damaged_learned_table_gives_way_to_the_shipped_one(tables):
    tables.mkdir()
    shipped = shipped_path(rollwise.game("yamb"), "points")
    with open(shipped, "rb") as file:
        damaged = bytearray(file.read())
    damaged[len(damaged) // 2] ^= 1
    (tables / shipped.replace("\\", "/").rpartition("/")[2]).write_bytes(damaged)
    with pytest.warns(rollwise.RollwiseWarning, match="came with Rollwise"):
        assert rollwise.odds(game="yamb").value > 1700


def test_the_last_turn_against_finished_players_is_exact():
    card = yamb_with_open("free.sixes")
    # Four sixes make 24 and the bonus. Three make 18, which with the bonus only ties.
    rival = card.fill("free.sixes", "666123").total
    odds = rollwise.odds(card, dice="666123", rolls_left=1, vs=[rival])
    assert odds.exact
    assert odds.shares == approx((1 - (5 / 6) ** 3 / 2, (5 / 6) ** 3 / 2))
    target = rollwise.odds(card, dice="666123", rolls_left=1, target=rival + 1)
    assert (target.value, target.exact) == (approx(1 - (5 / 6) ** 3), True)
    assert rollwise.odds(card, dice="666123", rolls_left=1, target=rival).value == approx(1)


def test_equal_cards_have_equal_estimated_shares():
    odds = rollwise.odds(game="yamb", vs=["", ""])
    assert not odds.exact
    assert odds.shares == approx([1 / 3] * 3, abs=0.01)
    assert sum(odds.shares) == approx(1)
    assert 0.01 < odds.margin < 0.05


def test_with_only_announced_boxes_left_one_must_be_announced_before_a_reroll():
    card = yamb_with_open("announced.fours", "announced.sixes")
    advice = rollwise.advise("123456", card=card, why=True)
    assert {type(ranked.move) for ranked in advice.moves} == {Announce, Score}
    assert np.isfinite(rollwise.odds(card, vs=[card]).shares).all()
    with pytest.raises(InputError, match="only after a box is announced"):
        rollwise.advise("123456", card=card, rolls_left=1)


def test_why_adds_up_to_each_moves_value():
    for card in (ENDGAME, position_in(rollwise.game("yamb"), 30, 2).cards[0]):
        for ranked in rollwise.advise("114446", card=card, why=True).moves:
            assert card.total + ranked.why.now + ranked.why.later == approx(ranked.value)
            assert sum(end.chance for end in ranked.why.ends) == approx(1)


def test_a_card_that_breaks_a_columns_order_is_refused():
    with pytest.raises(InputError, match=r"Twos \(Down\).*Ones \(Down\)"):
        rollwise.game("yamb").card("down.twos=6")


@pytest.mark.parametrize("name", ["yamb-five-dice", "yams-four-columns"])
def test_the_sample_rule_files_play_their_endgames_exactly(name):
    assert position_in(rollwise.game(SEEDS / f"rules/{name}.toml"), 2, 0).advice().exact


@pytest.mark.parametrize(
    "command",
    [
        ["cheatsheet"],
        ["solve", "--goal", "duel"],
        ["practice"],
        ["odds", "--for", "upper-bonus"],
    ],
)
def test_what_needs_a_full_table_is_refused_in_a_sentence(cli, command):
    status, _, message = cli(*command, "--game", "yamb")
    assert status != 0
    assert "columns" in message
    assert message.count("\n") == 1


def test_play_for_a_box_is_refused_where_its_column_asks_for_more_than_the_dice():
    free, any_column = (rollwise.odds(game="yamb", for_=box) for box in ("free.yamb", "yamb"))
    assert free.value == any_column.value > 0
    with pytest.raises(InputError, match="not the rules of its column"):
        rollwise.odds(game="yamb", for_="announced.yamb")


@pytest.mark.parametrize("target", [1500, 2000])
def test_a_learned_chance_rises_with_the_points_in_a_box(target):
    cards = [f"x3.fives={points}" for points in (0, 5, 10, 15, 20, 25)]
    chances = [rollwise.odds(card, game="triple-yahtzee", target=target).value for card in cards]
    assert chances == sorted(chances)


@pytest.mark.parametrize(
    ("game", "dice", "target"),
    [
        ("triple-yahtzee", "12345", 1500),
        ("triple-yahtzee", "66612", 2000),
        ("yamb", "123456", 1500),
    ],
)
def test_play_for_a_target_gives_up_few_points_in_the_first_turn(game, dice, target):
    best = rollwise.advise(dice, game=game, rolls_left=0, target=target).best
    for_points = rollwise.advise(dice, game=game, rolls_left=0).moves
    assert next(ranked.loss for ranked in for_points if ranked.move == best) < 5
