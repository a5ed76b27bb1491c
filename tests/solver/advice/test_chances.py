"""Playing for a box, some dice or the upper bonus, and odds from the middle of a turn."""

import json
from collections import Counter
from functools import cache

import pytest
from hypothesis import assume, given, settings, strategies as st
from pytest import approx

import rollwise
import slow
from helpers import SEEDS, cards, house, rolls, small_games
from rollwise import InputError, Keep, Score, Stand
from rollwise.store import cost
from rollwise_cli.wording.reasons import reasons

#: Independently computed: before the first roll, and from 2 3 3 5 6 with two rerolls.
CHANCES = {
    "large-straight": (0.261095, "2356", 0.305556),
    "full-house": (0.362883, "33", 0.269419),
    "333": (0.354850, "33", 0.665102),
    "five-of-a-kind": (0.046029, "33", 0.029064),
}


@pytest.mark.parametrize("wanted", CHANCES)
def test_the_chance_of_making_something_needs_no_table(wanted, tables):
    at_first, keep, later = CHANCES[wanted]
    advice = rollwise.advise("23356", for_=wanted, game="yahtzee", why=True)
    assert rollwise.odds(for_=wanted).value == approx(at_first, abs=5e-7)
    assert rollwise.odds(dice="65332", for_=wanted).value == approx(later, abs=5e-7)
    assert (advice.goal, advice.best) == ("box", Keep(keep))
    assert {end.box: end.chance for end in advice.moves[0].why.ends} == approx(
        {wanted: later, None: 1 - later}, abs=5e-7
    )
    assert {type(move.move) for move in advice.moves} == {Keep, Stand}
    assert not tables.exists()


@given(st.data(), small_games())
def test_a_box_is_made_as_often_as_the_slow_solver_makes_it(data, game):
    box, roll = data.draw(st.sampled_from(game.boxes)), data.draw(rolls(game))
    left = data.draw(st.integers(0, game.rolls - 1))
    assume(not box.after)
    one_if_met = box._replace(points=1, plus=0, miss=0, first_roll=None)
    chance = slow.turn(game.dice, lambda final: slow.points(one_if_met, final, False, game.wild))
    advice = rollwise.advise(roll, game=game, rolls_left=left, for_=box.id)
    for move in advice.moves:
        stands = slow.points(one_if_met, advice.dice, False, game.wild)
        assert move.value == approx(
            stands if move.move == Stand() else chance(move.move.dice, left)
        )
        assert reasons(advice, move.move)[1:]


def test_what_is_made_stands_and_any_way_to_write_it_will_do():
    for wanted in (333, "3 3 3", [3, 3, 3], "JJJ", "3k", "Three of a kind"):
        assert rollwise.advise("33356", for_=wanted).best == Stand()


def test_saved_rerolls_need_no_card_either():
    odds = rollwise.odds(game="maxi-yatzy-swedish", dice="666612", rolls_left=9, for_="666666")
    assert odds.value == approx((1 - (5 / 6) ** 9) ** 2)


class ForTheBonus(slow.Solver):
    """Nothing counts but the subtotal at the end."""

    def after(self, position, gain, card):
        return self.value((card,)) if card[0] else float(card[1] >= self.rules.bonus_threshold)


@settings(max_examples=60)
@given(st.data(), small_games(most_dice=3, most_boxes=6))
def test_the_upper_bonus_is_earned_as_often_as_the_slow_solver_earns_it(data, game):
    assume(game.bonus.tiers and game.rolls <= 3)
    card, roll = data.draw(cards(game, data.draw(st.integers(1, 4)))), data.draw(rolls(game))
    solver, advice = ForTheBonus(game), rollwise.advise(roll, card=card, for_="upper-bonus")
    position = (solver.card(card),)
    assert slow.by_move(advice) == approx(solver.moves(position, roll, advice.rolls_left))
    assert rollwise.odds(card, for_="upper-bonus").value == approx(solver.value(position))
    assert reasons(advice)[1:]


@pytest.mark.parametrize("joker", ["forced", "maximum"])
def test_lower_boxes_in_any_order_take_the_bad_turns(joker):
    boxes = {f"face-{face}": {"face": face} for face in (2, 5)}
    boxes |= {name: {"run": 2, "points": 3} for name in ("a", "b")}
    boxes |= {"alike": {"groups": [2], "points": 9}, "c": {"any": True, "points": "sum"}}
    game = house(
        dice=2, rolls=2, joker=joker, boxes=boxes, upper_bonus={"threshold": 12, "points": 5}
    )
    solver = ForTheBonus(game)
    for card in map(game.card, ("b=0", "c=7, alike=9", "a=0, alike=0", "")):
        assert rollwise.odds(card, for_="bonus").value == approx(solver.value((solver.card(card),)))


def test_three_sixes_for_the_bonus_are_three_sixes():
    odds = rollwise.odds("open=sixes, upper=45", game="yatzy", for_="upper-bonus")
    assert (odds.goal, odds.value) == ("upper-bonus", approx(CHANCES["333"][0], abs=5e-7))


def test_a_bonus_that_takes_too_long_is_refused_with_its_cost(monkeypatch):
    monkeypatch.setattr(cost, "ON_DEMAND", 0)
    with pytest.raises(rollwise.TooLargeError, match=r"states.*later card"):
        rollwise.odds(game="kismet", for_="upper-bonus")


REFUSED = [
    ({"for_": "upper-bonus"}, "Dice Poker has no upper bonus"),
    ({"for_": "upper-bonus", "game": "yatzy", "card": "open=chance"}, "Add upper=N"),
    ({"for_": "333333"}, "up to 5 dice"),
    ({"for_": ""}, "up to 5 dice"),
    ({"for_": "777"}, "No die shows"),
    ({"for_": "ful hause"}, "Did you mean full-house"),
    ({"for_": "fh", "target": 200}, "different goals"),
    ({"for_": "aces", "dice": "AAK109"}, "could be ones or sixes"),
    ({"for_": True}, "takes a box, upper-bonus, this-turn, or up to 5 dice"),
    ({"rolls_left": 1}, "give the dice too"),
]


@pytest.mark.parametrize(("asked", "cause"), REFUSED)
def test_a_question_that_makes_no_sense_names_the_cause(asked, cause):
    with pytest.raises(InputError, match=cause):
        rollwise.odds(**asked)


def finished_cards(card, roll, left):
    """The chance of each full card, by following the advice to the end."""

    @cache
    def after(card, roll, left):
        move = rollwise.advise(roll, card=card, rolls_left=left).best
        if isinstance(move, Score):
            return start(card.fill(move.box, roll, left))
        return thrown(card, move.dice, left - 1)

    @cache
    def thrown(card, keep, left):
        ends = Counter()
        for roll, chance in slow.throws(keep, card.game.dice):
            for end, then in after(card, roll, left).items():
                ends[end] += chance * then
        return ends

    def start(card):
        return thrown(card, (), card.game.rolls - 1 + card.saved) if card.open else {card: 1.0}

    return after(card, roll, left)


@pytest.mark.parametrize("left", [0, 1, 2])
def test_odds_from_the_middle_of_a_turn_follow_the_advice_to_the_end(left):
    boxes = {
        "twos": {"face": 2, "plus": -3, "miss": -4},
        "pair": {"groups": [2], "points": "sum", "first-roll": {"times": 2}},
        "run": {"run": 2, "points": 7},
    }
    bonus = {"threshold": 0, "points": 3, "otherwise": -5}
    game = house(dice=2, rolls=3, boxes=boxes, upper_bonus=bonus, save_rerolls=True)
    odds = rollwise.odds(game=game, dice="23", rolls_left=left)
    ends, totals = finished_cards(game.card(), (2, 3), left), Counter()
    for card, chance in ends.items():
        totals[card.total] += chance
    assert odds.scores.chances == approx(totals)
    assert odds.value == approx(rollwise.advise("23", game=game, rolls_left=left).moves[0].value)
    assert odds.upper_bonus == approx(sum(p for card, p in ends.items() if card.upper >= 0))
    for n, box in enumerate(game.boxes):
        missed = sum(p for card, p in ends.items() if card.points[n] == box.miss)
        assert odds.scratched[box.id] == approx(missed)
        assert odds.boxes[box.id] == approx(sum(p * card.points[n] for card, p in ends.items()))


def test_a_last_large_straight_is_scratched_unless_it_is_made():
    odds = rollwise.odds("open=ls, total=100")
    assert odds.to_json()["scratched"] == {"large-straight": approx(1 - 0.261095, abs=5e-7)}
    target = rollwise.odds("open=ls, total=100", dice="23356", rolls_left=1, target=140)
    assert target.value == approx(1 / 6)


def test_a_penalty_is_avoided_and_not_earned():
    odds = rollwise.odds(game=SEEDS / "rules/school.toml", for_="upper-bonus")
    assert odds.aim == "to avoid the upper penalty"


def test_playing_for_several_things_takes_any_of_them():
    def is_made(roll):
        return sorted(Counter(roll).values()) == [2, 3] or roll.count(6) >= 3

    assert rollwise.odds(for_=["fh", "666"]).value == approx(slow.turn(5, is_made)((), 3))
    best = rollwise.advise("23356", for_=["fh", "666"], why=True).moves[0]
    assert sum(end.chance for end in best.why.ends if end.box) == approx(best.value)


def test_a_list_of_single_dice_is_one_set_but_two_flags_are_either(cli):
    assert rollwise.odds(for_=[5, 6]).value == rollwise.odds(for_="56").value
    either = json.loads(cli("odds", "--for", "5", "--for", "6", "--json")[1])["value"]
    assert either == approx(1 - (4 / 6) ** 15)


def test_the_upper_bonus_cannot_be_one_of_several_goals():
    with pytest.raises(InputError, match="Only boxes and dice"):
        rollwise.odds(game="yahtzee", for_=["fh", "upper-bonus"])
