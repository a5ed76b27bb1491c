"""Bonus rolls on cards and in advice."""

import pytest
from pytest import approx

import rollwise
import slow
from helpers import house
from rollwise import InputError, Keep, Score
from rollwise_cli.wording.answers import remarks

BOXES = {
    "sixes": {"face": 6},
    "alike": {"groups": [3], "points": 40},
    "chance": {"any": True, "points": "sum"},
}
GAME = house(dice=3, rolls=2, boxes=BOXES, bonus_rolls=1)


def test_a_card_has_every_bonus_roll_unless_it_says_otherwise():
    assert [GAME.card(text).bonus_rolls for text in ("sixes=6", "bonus-rolls=0")] == [1, 0]
    after = GAME.card().fill("chance", "123", 0, bonus_rolls=0)
    assert str(after) == "chance=6, bonus-rolls=0"


@pytest.mark.parametrize(
    ("game", "card", "code"),
    [
        ("yahtzee", "bonus-rolls=1", "no-bonus-rolls"),
        (GAME, "bonus-rolls=2", "impossible-bonus-rolls"),
    ],
)
def test_a_card_cannot_have_more_bonus_rolls_than_its_game(game, card, code):
    with pytest.raises(InputError) as refusal:
        rollwise.game(game).card(card)
    assert refusal.value.code == code


def test_only_a_keep_with_no_free_reroll_spends_a_bonus_roll():
    def marks(left, card=None):
        moves = rollwise.advise("124", game=GAME, card=card, rolls_left=left).to_json()["moves"]
        return {move.get("bonus_roll") for move in moves if move["action"] == "keep"}

    assert (marks(1), marks(0), marks(0, "bonus-rolls=0")) == ({None}, {True}, set())


@pytest.mark.parametrize(
    ("roll", "best", "words"),
    [("666", Score("alike"), "Save your bonus roll: it adds"), ("255", Keep(55), "would add")],
)
def test_advice_says_what_keeping_a_bonus_roll_is_worth(roll, best, words):
    advice = rollwise.advise(roll, game=GAME, card="chance=9", rolls_left=0)
    box = next(ranked.move.box for ranked in advice.moves if isinstance(ranked.move, Score))
    rest, value = frozenset({"sixes", "alike"} - {box}), slow.solver(GAME).value
    worth = value(((rest, 0, False, 1),)) - value(((rest, 0, False, 0),))
    assert (advice.best, advice.bonus_roll_worth) == (best, approx(worth))
    assert f"{words} {worth:.2f} points" in str(remarks(advice)[-1])
