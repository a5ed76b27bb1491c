"""What order, saved rerolls, first rolls, tiers and penalties do to a card."""

import numpy as np
import pytest

import rollwise
from helpers import SEEDS, house
from rollwise import InputError
from rollwise.model.states import model_of

SCHOOL = rollwise.game(SEEDS / "rules/school.toml")
SAVING = house("yacht", save_rerolls=True)


def scores(dice, **question):
    return {score.box: score.points for score in rollwise.score(dice, **question)}


def test_in_forced_order_only_the_next_box_is_offered():
    card = rollwise.game("yatzy-forced").card("ones=2")
    assert scores("22666", card=card) == {"twos": 4}
    with pytest.raises(InputError, match=r"from the top of the card down\. Choose twos"):
        card.fill("sixes", "22666")


@pytest.mark.parametrize(
    ("game", "card", "message"),
    [
        ("yatzy-forced", "ones=2, threes=9", "Threes cannot be filled while Twos is open"),
        ("yatzy-forced", "open=ones", "Twos cannot be filled while Ones is open"),
        (SCHOOL, "ones=0, chance=20", "All upper boxes are filled before any lower one"),
        (SCHOOL, "sixes=-5", "cannot hold -5"),
        ("generala", "double-generala=100", "until Generala holds points"),
        ("generala", "open=double-generala", "Add five-of-a-kind=50 or five-of-a-kind=0"),
        ("yatzy", "chance=-", "what a dash or an x means. Leave an open box blank"),
        ("yatzy", "ones=2, saved=1", "does not save rerolls"),
        (SAVING, "ones=2, saved=3", "can save 0 to 2"),
    ],
)
def test_a_card_that_the_rules_forbid_is_refused_with_the_reason(game, card, message):
    with pytest.raises(InputError, match=message):
        rollwise.advise("12345", game=game, card=card)


def test_a_served_straight_is_worth_five_more():
    assert [scores("34561", game="generala", rolls_left=n)["straight"] for n in (2, 1)] == [25, 20]


def test_a_double_generala_needs_a_first_one():
    cards = ["", "five-of-a-kind=0", "five-of-a-kind=50"]
    assert [scores("44444", game="generala", card=c)["double-generala"] for c in cards] == [
        0,
        0,
        100,
    ]


def test_a_second_kniffel_scores_the_most_that_a_box_can_hold():
    card = rollwise.game("kniffel").card("kniffel=50")
    assert [scores("22222", card=card)[box] for box in ("ones", "sixes", "chance")] == [5, 30, 30]
    assert card.fill("sixes", "22222").total == 50 + 30 + 50
    assert scores("22222", game="kniffel", card="kniffel=0")["sixes"] == 0


def test_only_the_highest_tier_pays():
    card = rollwise.game("kismet").card("fours=16, fives=25, sixes=24")
    assert (card.total, card.fill("threes", "33312").total) == (65 + 35, 74 + 55)


def test_a_penalty_comes_with_the_last_upper_box():
    card = SCHOOL.card("ones=-1, twos=0, threes=0, fours=0, fives=0")
    assert card.total == -1
    assert [card.fill("sixes", dice).total for dice in ("66612", "66661")] == [-51, 5]


def test_unused_rerolls_are_saved_and_can_be_spent():
    card = SAVING.card().fill("ones", "11123", rolls_left=2).fill("twos", "22134", rolls_left=3)
    assert (card.saved, rollwise.advise("12346", card=card).rolls_left) == (3, 5)
    unsaid = rollwise.advise("12346", game=SAVING, card="ones=3, twos=4", rolls_left=5)
    assert unsaid.moves == rollwise.advise("12346", card=card).moves
    with pytest.raises(InputError, match="from 0 to 6"):
        rollwise.advise("12346", game=SAVING, card="ones=3, twos=4", rolls_left=7)


def test_a_wild_die_takes_its_best_face_in_each_box():
    wild = scores("11256", game=SEEDS / "rules/wild-ones.toml")
    assert (wild["ones"], wild["sixes"], wild["large-straight"], wild["chance"]) == (2, 18, 40, 25)


def test_a_scratch_mark_is_the_boxs_miss_unless_it_could_also_be_0():
    penalty = house("yacht", boxes={"full-house": {"miss": -12}})
    assert penalty.card("full-house=x, ones=x").total == -12
    with pytest.raises(InputError, match="could be 0, or a miss, which is -18"):
        SCHOOL.card("sixes=x")


def test_a_double_generala_cannot_be_played_for_before_a_first_one():
    for card in ("", "five-of-a-kind=0"):
        with pytest.raises(InputError, match="only while Generala holds points"):
            rollwise.odds(card, game="generala", for_="double-generala")
    odds = rollwise.odds("five-of-a-kind=50", game="generala", for_="double-generala")
    assert odds.value == pytest.approx(0.046029, abs=5e-7)


@pytest.mark.parametrize(
    ("keys", "points"),
    [({"points": 600, "first-roll": {"times": 2}}, "1,200"), ({"plus": 990}, "1,020")],
)
def test_no_mix_of_keys_takes_a_box_past_the_limit(keys, points):
    with pytest.raises(InputError, match=f"could score {points}"):
        house("yacht", boxes={"full-house": {"points": "sum"} | keys})


def test_states_are_numbered_in_64_bits_where_numpy_would_use_32():
    model = model_of(house("maxi-yatzy-swedish", rolls=5))
    row, column, saved = (np.array([n], np.int32) for n in (9, 7, 76))
    state = model.state_at(row, column, saved)
    assert state > 2**31
    assert (model.row(state), model.tally(state), model.carried(state)) == (9, 7, 76)


def test_a_fault_on_an_opponents_card_says_whose_it_is():
    with pytest.raises(InputError, match="On an opponent's card: total cannot be 66612"):
        rollwise.advise("13244", vs=66612)


@pytest.mark.parametrize("order", ["upward", "lower-first"])
def test_a_forced_joker_waits_while_the_order_bars_its_own_box(order):
    game = house("yahtzee", order=order)
    card = game.card().fill("chance", "12345").fill("yahtzee", "22222")
    scores = {score.box: score for score in rollwise.score("22222", card=card)}
    assert "twos" not in scores
    assert (scores["large-straight"].points, scores["large-straight"].extra_bonus) == (0, 100)
