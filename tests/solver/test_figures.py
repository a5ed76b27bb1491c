"""Published and independently computed figures.

Those without a named source come from a separate float64 solver that reproduces the named ones.
"""

from fractions import Fraction

import pytest
from pytest import approx

import rollwise
from helpers import SEEDS, house
from rollwise import Keep, Score
from rollwise.goals.points import expected_score

S = "open=sixes+large-straight+five-of-a-kind+chance"


@pytest.mark.parametrize(
    ("game", "value"),
    [
        ("dice-poker", 229.6384995505),
        ("yahtzee", 254.5877287345),
        ("yahtzee-free-joker", 254.5896094820),  # Tom Verhoeff gives 254.5896.
        ("yahtzee-simple", 245.8707745141),
        ("yatzy", 248.4399893779),
        ("yacht", 166.9550677046),
        ("yacht-dice", 191.7743691883),
        ("kniffel", 250.7651092009),
        ("generala", 162.4694683999),
        ("yams", 211.5325507454),
        ("crag", 149.8475932316),
        ("kismet", 315.0240285888),
        ("yatzy-forced", 150.2167965110),
        (SEEDS / "rules/school.toml", 112.7432063901),
        (SEEDS / "rules/wild-ones.toml", 313.6173233964),
    ],
)
def test_the_empty_card_is_worth(game, value):
    assert rollwise.solve(game).value == approx(value, abs=1e-9)


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (house("yahtzee", joker="none"), 253.9702412),
        (house("yatzy", boxes={"full-house": {"same-face": True}}), 248.4680909),
        (house("yatzy", boxes={"two-pairs": {"same-face": True}}), 248.6440589),
        (
            house("generala", without=["double-generala"], boxes={"straight": {"run": 5}}),
            149.1132551321,
        ),
        (house("yatzy-forced", upper_bonus={"threshold": 63}), 122.5585273964),
    ],
)
def test_house_rules_are_worth(game, value):
    assert expected_score(game.card()) == approx(value, abs=1e-7)


def only(*boxes, **keys):
    """Dice Poker with just these boxes."""
    others = [box.id for box in rollwise.game("dice-poker").boxes if box.id not in boxes]
    return house("dice-poker", without=others, **keys)


POKER_D_AS = [9, 10, 11, 12, 13, 14]
EXACT_PAIR = {"pair": {"groups": [2], "points": "matching", "exact": True}}
FOUR_BOXES = ("ones", "sixes", "full-house", "chance")
FOR_THE_SUM = {"full-house": {"points": "sum"}}
YAMB_BOXES = {
    "sixes": {"face": 6},
    "straight": {"run": 5, "points": "sum", "plus": 30},
    "five-of-a-kind": {"groups": [5], "points": "matching", "plus": 60},
}


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (only("large-straight", "five-of-a-kind", bonus_rolls=1), 24.294222638),
        (only("full-house", "chance", bonus_rolls=2), 43.136909642),
        (only("fives", "sixes", face_values=POKER_D_AS), 63.634990139),
        (house(boxes=EXACT_PAIR), 9.926673360),
        (only(*FOUR_BOXES, boxes=FOR_THE_SUM, order="lower-first"), 50.705610246),
        (only(*FOUR_BOXES, boxes=FOR_THE_SUM, order="upward"), 45.044430206),
        (house(dice=6, count=5, last_turn_rolls=5, boxes=YAMB_BOXES), 90.618350200),
    ],
)
def test_a_few_boxes_under_one_rule_are_worth(game, value):
    assert expected_score(game.card()) == approx(value, abs=1e-9)


def test_the_most_points_in_this_turn():
    card = "open=fh+ss+ls+five-of-a-kind"
    advice = rollwise.advise("22445", card=card, rolls_left=1, for_="this-turn")
    assert (advice.best, advice.moves[0].value) == (Keep(245), approx(10.277778, abs=1e-6))


def test_saved_rerolls_add_32_points_to_yatzy():
    assert rollwise.solve(house("yatzy", save_rerolls=True)).value == approx(
        280.4109275551, abs=1e-9
    )


def test_the_last_turn_of_swedish_maxi_yatzy_needs_no_table(tables):
    advice = rollwise.advise("666612", card="open=6k", rolls_left=4, game="maxi-yatzy-swedish")
    assert (advice.best, advice.moves[0].value) == (Keep(6666), approx(26.806187, abs=1e-6))
    assert rollwise.list_tables() == []


@pytest.mark.parametrize(
    ("rolls_left", "moves"),
    [
        (2, {Keep(1234): 228.472086, Keep(44): 227.985622, Keep(234): 227.887732}),
        (1, {Keep(1234): 226.936270}),
        (0, {Score("small-straight"): 225.093290, Score("fours"): 222.052079}),
    ],
)
def test_the_first_moves_of_dice_poker(rolls_left, moves):
    ranked = rollwise.advise("13244", rolls_left=rolls_left).moves[: len(moves)]
    assert [move.move for move in ranked] == list(moves)
    assert [move.value for move in ranked] == approx(list(moves.values()), abs=6e-6)


@pytest.mark.parametrize(
    ("box", "value"),
    {
        "ones": 2.1064815,
        "sixes": 12.6388889,
        "three-of-a-kind": 15.1946613,
        "four-of-a-kind": 5.6112634,
        "full-house": 9.0720720,
        "small-straight": 18.4632694,
        "large-straight": 10.4438007,
        "five-of-a-kind": 2.3014321,
        "chance": 70 / 3,
    }.items(),
)
def test_the_last_box_is_worth(box, value):
    assert rollwise.odds(f"open={box}").value == approx(value, abs=5e-8)


def test_five_alike_comes_347897_times_in_7558272():
    chance = rollwise.odds("open=five-of-a-kind").scores.chances[50]
    assert chance == approx(float(Fraction(347897, 7558272)), abs=1e-15)


@pytest.mark.parametrize(
    ("target", "chance"), [(40, 0.851575), (60, 0.701570), (80, 0.381578), (120, 0.052041)]
)
def test_the_best_chance_of_a_target(target, chance):
    assert rollwise.odds(f"{S}, total=100", target=100 + target).value == approx(chance, abs=2e-6)


@pytest.mark.parametrize(
    ("mover", "other", "chance"),
    [
        ("open=chance, total=150", "open=chance, total=150", 0.4819637),
        (f"{S}, total=100", f"{S}, total=100", 0.4887979),
        (f"{S}, total=100", "open=ones+fours+full-house, total=120", 0.7507004),
    ],
)
def test_the_mover_wins_a_duel(mover, other, chance):
    odds = rollwise.odds(mover, vs=other)
    assert odds.exact
    assert odds.value == approx(chance, abs=2e-6)


@pytest.mark.parametrize(
    ("dice", "rolls_left", "moves"),
    [
        ("11666", 2, {Keep(666): 265.12, Score("full-house"): 253.91}),
        ("11346", 1, {Keep(34): 245.17, Keep(11): 245.14}),
        ("16666", 0, {Score("sixes"): 268.23}),
    ],
)
def test_tom_verhoeffs_positions(dice, rolls_left, moves):
    advice = rollwise.advise(dice, rolls_left=rolls_left, game="yahtzee-free-joker")
    assert advice.best == next(iter(moves))
    assert {m.move: round(m.value, 2) for m in advice.moves if m.move in moves} == moves


def test_tom_verhoeffs_distribution():
    odds = rollwise.odds(game="yahtzee-free-joker")
    assert (round(odds.scores.sd, 4), odds.scores.percentile(50)) == (59.6117, 248)
    upper = [1.88, 5.28, 8.57, 12.16, 15.69, 19.19]
    lower = [21.66, 13.10, 22.59, 29.46, 32.71, 16.87, 22.01]
    assert [round(mean, 2) for mean in odds.boxes.values()] == upper + lower
    assert (round(35 * odds.upper_bonus, 2), round(odds.extra_bonus, 2)) == (23.84, 9.58)
    # Published in the repository arclabs561/games.
    chances = [odds.scores.at_least(score) for score in (200, 250, 300)]
    assert chances == approx([0.863584, 0.483683, 0.143266], abs=1e-6)


@pytest.mark.parametrize(
    ("game", "sd", "digits"), [("yahtzee-simple", 39.8208, 4), ("yatzy", 38.496, 3)]
)
def test_the_spread_of_final_scores(game, sd, digits):
    assert round(rollwise.odds(game=game).scores.sd, digits) == sd


def test_yahtzee_has_tom_verhoeffs_536448_states(tmp_path):
    assert rollwise.export_table(tmp_path / "states.npz", "yahtzee-free-joker") == 536_448


@pytest.mark.parametrize(
    ("game", "box", "dice", "points"),
    [
        ("dice-poker", "small-straight", "12334", 30),
        ("dice-poker", "small-straight", "12345", 30),
        ("dice-poker", "small-straight", "34466", 0),
        ("dice-poker", "full-house", "14444", 0),
        ("dice-poker", "full-house", "44444", 0),
        ("yacht-dice", "full-house", "44444", 20),
        ("yacht", "four-of-a-kind", "44444", 16),
        ("yahtzee", "three-of-a-kind", "33345", 18),
        ("yatzy", "three-of-a-kind", "33345", 9),
        ("yatzy", "two-pairs", "12245", 0),
        ("yatzy", "two-pairs", "22225", 0),
        ("maxi-yatzy", "two-pairs", "114466", 20),
        ("maxi-yatzy", "three-pairs", "114466", 22),
        ("maxi-yatzy", "full-house", "222555", 19),
        ("maxi-yatzy", "castle", "222555", 21),
        ("maxi-yatzy", "tower", "222255", 18),
        ("maxi-yatzy", "tower", "222222", 0),
        ("maxi-yatzy", "five-of-a-kind", "666666", 30),
        ("maxi-yatzy", "small-straight", "123456", 15),
        ("maxi-yatzy", "large-straight", "123456", 20),
        ("maxi-yatzy", "full-straight", "123456", 21),
        ("maxi-yatzy", "six-of-a-kind", "111111", 100),
    ],
)
def test_a_roll_scores(game, box, dice, points):
    assert {score.box: score.points for score in rollwise.score(dice, game=game)}[box] == points


def test_a_second_yahtzee_must_go_in_its_own_box_and_adds_100():
    card = rollwise.game("yahtzee").card("five-of-a-kind=50")
    [only] = rollwise.advise("44444", card=card, rolls_left=0).moves
    assert (only.move.box, only.move.points, only.move.extra_bonus) == ("fours", 20, 100)
    assert card.fill("fours", "44444").total == 170


def test_with_only_five_alike_open_a_low_pair_is_kept():
    best = rollwise.advise("61314", card="open=five-of-a-kind").moves[0]
    assert (best.move, round(best.value, 7)) == (Keep(1, 1), 1.4531893)
