"""Keeping the score of a game whose rolls are not all known."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
from helpers import SEEDS, house, small_games
from rollwise import HouseRules, InputError, Keep, Match, Score, read_record, review, write_record

ARMED = "yahtzee=50, fours=12"
BOXES = {
    "twos": {"face": 2, "plus": -2, "miss": -2},
    "sixes": {"face": 6},
    "pair": {"groups": [2], "points": 5, "first-roll": {"plus": 1}},
    "again": {"groups": [2], "points": 6, "after": "pair"},
}
NEW_RULES = [
    house(dice=2, boxes=BOXES, upper_bonus={"tiers": [[0, 1], [8, 4]], "otherwise": -5}, **keys)
    for keys in ({}, {"save_rerolls": True}, {"order": "upper-first", "save_rerolls": True})
]


def pad(game=None, *cards, players="AB"):
    players = list(players)[: len(cards) or 2]
    return Match.start(game, players, seed=1, own_dice=True, cards=cards or None)


def perfect_game(game, seed):
    match = Match.start(game, seed=seed)
    while not match.is_over:
        match = match.play(match.advice().best) if match.pending else match.roll()
    return match


def act_at_random(match, random):
    """One thing that a person with a score pad might do, or the same match if it is refused."""
    seat, choice = random.randrange(len(match.players)), random.random()
    card = match.cards[seat]
    box, other = (random.choice(card.game.boxes).id for _ in range(2))
    if choice < 0.3 or match.is_over:
        with suppress(InputError):
            points = random.choice([None, 0, *range(-2, 7)])
            return match.correct(seat, box, points, instead_of=random.choice([None, other]))
        return match
    dice = [random.choice([6, random.randint(1, 6)]) for _ in range(match.variant.dice)]
    if choice < 0.6:
        with suppress(InputError):
            left = random.choice([None, 0, 1])
            entered = match.enter(box, dice=dice, rolls_left=left)
            if match.pending or choice < 0.45:
                points = entered.steps[-1].move.points
                return match.enter(box, points=points, rolls_left=left)
            return entered
    if match.pending:
        return match.play(random.choice(match.advice().moves).move)
    return match.roll()


@settings(max_examples=30)
@given(
    game=small_games(3, 4, uneven_turns=True) | st.sampled_from(NEW_RULES),
    players=st.integers(1, 2),
    seed=st.integers(0, 999),
)
def test_whatever_is_done_is_saved_reviewed_and_undone(game, players, seed):
    random, history = Random(seed), [pad(game, *[None] * players)]
    for _ in range(25):
        match = act_at_random(history[-1], random)
        history += [match] if match != history[-1] else []
    assert read_record(write_record(match)) == match
    for player, card in zip(review(match).players, match.cards, strict=True):
        assert player.start + player.luck - player.errors == approx(player.score)
        assert card.open or player.score == card.total
    cards = {state.cards for state in history}
    while match != history[0]:
        assert read_record(write_record(match)) == match
        match = match.undo()
        assert match.cards in cards


@pytest.mark.parametrize("game", ["dice-poker", "yahtzee"])
@pytest.mark.parametrize("known", ["dice", "points"])
def test_a_perfect_game_is_not_blamed_for_rolls_that_were_left_out(game, known):
    played, match = perfect_game(game, seed=2), pad(game, None)
    for step in played.steps:
        if isinstance(step.move, Score):
            given = {"dice": step.dice} if known == "dice" else {"points": step.move.points}
            match = match.enter(step.move.box, **given)
    [player] = review(read_record(write_record(match))).players
    assert match.cards == played.cards
    assert (player.errors, player.score) == (0, played.cards[0].total)
    assert player.grade == ("perfect" if known == "dice" else None)
    assert player.ungraded_turns == len(match.steps)
    assert player.ungraded == approx(player.score - player.start)


def test_the_box_for_the_final_dice_is_still_graded():
    [decision] = review(pad(None, None).enter("ones", dice="23456")).players[0].decisions
    assert (decision.kind, decision.best.move) == (
        "scratched the wrong box",
        Score("large-straight"),
    )


def test_a_third_roll_is_known_when_two_keeps_came_before_it():
    kept = pad().roll("13244").play("44").roll("156").play("44")
    assert kept.enter("fours", dice="44412") == kept.roll("44412").play("fours")


@pytest.mark.parametrize(
    ("entry", "total"),
    [
        ({"box": "sixes", "points": 30}, 192),
        ({"box": "fh", "points": 25}, 87),
        ({"box": "fh", "points": 25, "extra_bonus": 100}, 187),
        ({"box": "ls", "dice": "44444"}, 202),
    ],
)
def test_the_extra_bonus_is_paid_when_it_is_named_or_certain(entry, total):
    assert pad("yahtzee", ARMED).enter(**entry).cards[0].total == total


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"box": "sixes", "points": 13}, "Sixes cannot hold 13"),
        ({"box": "sixes", "points": 12, "dice": "66612"}, "scores 18 in Sixes, not 12"),
        ({"box": "sixes", "points": 12, "extra_bonus": 100}, "cannot come with an extra bonus"),
        ({"box": "sixes"}, "Give the points"),
        ({"box": "fours", "points": 8}, "already filled"),
        ({"box": "chance", "dice": "66666"}, "joker rule"),
        ({"points": 3}, "Name the box"),
    ],
)
def test_an_impossible_entry_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        pad("yahtzee", ARMED).enter(**entry)


def test_only_a_first_roll_scores_the_first_roll_points():
    match = pad("generala", None)
    assert match.roll("23456").play("straight").cards[0].total == 25
    assert match.roll("23455").play("2345").roll("6").play("straight").cards[0].total == 20
    assert match.enter("straight", dice="23456", points=25) == match.roll("23456").play("straight")
    assert match.enter("straight", dice="23456", points=20).steps[0].known == "dice"
    assert match.enter("straight", points=25).cards[0].total == 25
    with pytest.raises(InputError, match="scores 20 or 25"):
        match.enter("straight", dice="23456")


def test_rerolls_are_saved_however_the_turn_is_entered():
    match = pad("maxi-yatzy-swedish", None).roll("123456").play("chance")
    assert match.roll().pending.rolls_left == 4
    assert match.enter("ones", points=3, rolls_left=3).roll().pending.rolls_left == 5
    assert match.correct(0, "saved", 1).correct(0, "chance", 22).roll().pending.rolls_left == 3
    with pytest.raises(InputError, match="rolls_left="):
        match.enter("ones", points=3)
    with pytest.raises(InputError, match="End the turn first"):
        match.roll().correct(0, "saved", 1)


def test_a_scratch_in_school_costs_points_and_the_penalty_follows():
    text = "scratch sixes\n11234 ones -1\ntwos 0\nthrees 0\nfours 0\nfives 10"
    match = read_record(text, SEEDS / "rules/school.toml")
    assert match.cards[0].total == -18 - 1 + 10 - 50
    assert match.correct(0, "sixes", -6).cards[0].total == -6 - 1 + 10


def test_the_order_of_the_boxes_holds_for_entries_and_corrections():
    match = pad("yatzy-forced", None)
    with pytest.raises(InputError, match="Choose ones"):
        match.enter("twos", points=4)
    with pytest.raises(InputError, match="Ones"):
        match.correct(0, "twos", 4)


def test_a_correction_moves_the_upper_bonus_too():
    match = pad("yahtzee", "fours=16, fives=20, sixes=24")
    assert match.correct(0, "sixes", 30).cards[0].total == 66 + 35
    short = pad("yahtzee", "open=ones+chance, sixes=18, upper=60, total=160, yahtzee=0")
    assert short.correct(0, "sixes", 24).cards[0].total == 160 + 6 + 35


def test_a_corrected_turn_is_not_graded_and_later_ones_are_judged_on_the_right_card():
    later = "13244 keep 44, 44156 keep 44, 44421 fours"
    wrong = read_record(f"game: yahtzee\n66123 sixes\n{later}\ncorrect sixes 24")
    right = read_record(f"game: yahtzee\nsixes 24\n{later}")
    [corrected], [entered] = review(wrong).players, review(right).players
    assert [d.loss for d in corrected.decisions] == [d.loss for d in entered.decisions]
    assert (corrected.ungraded_turns, corrected.ungraded) == (1, approx(entered.ungraded))


def test_a_score_moves_to_the_box_that_was_meant():
    match = pad().enter("fours", points=12).correct(0, "threes", 12, instead_of="fours")
    assert (str(match.cards[0]), match.seat) == ("threes=12", 1)


def test_undo_takes_things_back_in_the_order_in_which_they_were_done():
    states = [pad()]
    for act in (
        lambda match: match.enter("fours", points=12),
        lambda match: match.correct(0, "fours", 8),
        lambda match: match.roll("13244"),
        lambda match: match.correct(1, "ones", 2),
        lambda match: match.play(Keep(44)),
        lambda match: match.correct(0, "fours", None),
        lambda match: match.enter("chance", dice="44666"),
    ):
        states.append(act(states[-1]))
    for later, earlier in zip(states[1:], states, strict=False):
        assert read_record(write_record(later)).undo() == earlier


def test_whoever_is_behind_plays_next():
    match = pad(None, "ones=1, twos=2", "ones=3")
    assert (match.seat, match.turn) == (1, 2)
    assert match.correct(1, "twos", 4).seat == 0
    assert match.correct(1, "ones", None).roll("12345").advice(to_win=True).goal == "points"


def test_a_joined_game_is_reviewed_from_where_it_was_joined():
    card = "open=chance, total=200"
    [player] = review(pad(None, card).roll("66666").play("chance")).players
    # A die rolled up to three times for its pips averages 14/3.
    assert (player.start, player.score) == (approx(200 + 5 * 14 / 3), 230)
    assert player.first_turn == len(rollwise.game().boxes)


def test_a_hand_of_poker_dice_can_be_entered_as_it_ended():
    match = pad("classic-poker").enter(dice="AAK109").enter(dice="KKKQ9")
    assert match.result == "The winner is B with three of a kind, kings, with a queen and a nine."
    assert [(p.errors, p.ungraded_turns) for p in review(match).players] == [(0, 1), (0, 1)]
    assert read_record(write_record(match)) == match


def test_a_leader_who_sets_the_rolls_must_say_how_many_were_left():
    match = pad(HouseRules(leader_sets_rolls=True))
    with pytest.raises(InputError, match="rolls_left="):
        match.enter(dice="AAK109")
    assert match.enter(dice="AAK109", rolls_left=1).roll().pending.rolls_left == 1


def test_only_a_record_that_needs_it_has_version_2():
    match = pad().roll("13244").play("fours")
    assert write_record(match).startswith("version: 1")
    for newer in (match.enter("ones", points=1), match.correct(0, "fours", 4), pad(None, "ones=1")):
        assert write_record(newer).startswith("version: 2")


def test_a_correction_is_refused_if_the_card_does_not_tell_what_becomes_of_the_bonus():
    match = Match.start("yahtzee-simple", cards=["open=chance, sixes=6, total=150"])
    with pytest.raises(InputError, match="may change the upper bonus"):
        match.correct(0, "sixes", 30)
    match = Match.start("yahtzee-simple", cards=["open=chance, full-house=0, total=150"])
    assert match.correct(0, "full-house", 25).cards[0].total == 175


def test_a_card_that_hides_what_a_later_box_waits_for_cannot_be_joined():
    game = house("yacht", boxes={"full-house": {"after": "five-of-a-kind"}})
    with pytest.raises(InputError, match="Add five-of-a-kind=50"):
        Match.start(game, cards=["open=full-house, total=100"])


def test_points_are_entered_if_any_roll_could_have_made_them():
    boxes = {"ones": {"face": 1}, "threes": {"face": 3}, "alike": {"groups": [1], "points": 5}}
    match = Match.start(house(dice=1, joker="forced", boxes=boxes), cards=["alike=5"])
    assert match.enter("threes", points=3).cards[0].total == 8


def test_a_misspelt_header_is_not_taken_for_an_ace():
    with pytest.raises(InputError, match="Did you mean players"):
        read_record("plyers: A,B\nA: 13244 fours")


def test_a_record_is_told_in_its_own_words_to_give_the_rolls_left():
    with pytest.raises(InputError, match=r'line 2: .*"with 1 left"'):
        read_record("game: maxi-yatzy-swedish\nA: fours 12")
