"""Matches, records, reviews and bots in games with columns."""

import random

import pytest
from pytest import approx

import rollwise
from helpers import house, play_at_random, yamb_with_open
from rollwise import Announce, InputError, Match, Score

CARD = yamb_with_open("free.fours", "announced.fours", "announced.sixes", "up.ones")
SMALL = house(
    dice=3,
    boxes={"twos": {"face": 2}, "pair": {"groups": [2], "points": "sum"}},
    columns={"free": {}, "called": {"announce": True, "times": 2}, "dry": {"rolls": 1}},
)


def at_the_table(card=CARD):
    return Match.start(card.game, ["Ann"], own_dice=True, cards=[card])


def refusal(action):
    with pytest.raises(InputError) as caught:
        action()
    return caught.value.code


def test_after_an_announcement_the_same_roll_waits_and_the_turn_must_end_there():
    match = at_the_table().roll("114446").play("announce fours")
    assert match.steps[0].move == Announce("announced.fours")
    assert (match.pending.dice, match.pending.rolls_left) == ((1, 1, 4, 4, 4, 6), 2)
    assert refusal(lambda: match.play("free.fours")) == "box-announced"
    assert refusal(lambda: match.enter("free.fours", points=12)) == "box-announced"
    assert refusal(lambda: match.play("announce sixes")) == "box-announced"
    done = match.play("keep 444").roll("412").play("fours")
    assert done.steps[-1].move == Score("announced.fours")
    assert done.cards[0].announced is None
    assert match.undo().pending.card.announced is None


def test_a_box_cannot_be_announced_or_taken_unannounced_after_a_reroll():
    match = at_the_table().roll("114446").play("keep 444").roll("412")
    assert refusal(lambda: match.play("announce fours")) == "too-late-to-announce"
    assert refusal(lambda: match.play("announced.fours")) == "not-announced"
    assert match.play("fours").steps[-1].move == Score("free.fours")


def test_a_bare_box_that_fits_two_columns_is_refused():
    assert refusal(lambda: at_the_table().roll("114446").play("fours")) == "unclear-column"
    assert refusal(lambda: at_the_table().enter("fours", points=12)) == "unclear-column"


def test_with_no_other_box_the_dice_wait_for_an_announcement():
    match = at_the_table(yamb_with_open("announced.fours", "announced.sixes")).roll("114446")
    assert refusal(lambda: match.play("keep 444")) == "needs-announcement"


def test_a_turn_that_is_entered_by_its_end_was_announced_if_it_had_to_be():
    match = at_the_table().enter("announced.fours", dice="444412").enter("sixes", points=18)
    assert match.cards[0].open == ("free.fours", "up.ones")
    assert rollwise.read_record(rollwise.write_record(match)) == match
    assert rollwise.review(match).players[0].errors == 0


def test_points_in_a_column_for_first_rolls_are_taken_as_a_first_roll():
    match = Match.start(SMALL, own_dice=True).enter("dry.twos", points=4)
    assert (match.cards[0].total, match.steps[-1].rolls_left) == (4, 2)


def test_a_correction_leaves_an_announcement_standing():
    match = at_the_table().roll("114446").play("announce fours").correct(0, "free.twos", 8)
    assert match.pending.card.announced == "announced.fours"
    match = match.play("keep 444")
    assert rollwise.read_record(rollwise.write_record(match)) == match


@pytest.mark.parametrize("seed", range(6))
def test_a_record_holds_any_moment_of_a_game_and_its_review_adds_up(seed):
    chooser, match = random.Random(seed), Match.start(SMALL, ["Ann", "Bob"], seed=seed)
    while not match.is_over:
        match = play_at_random(match, chooser, 1)
        assert rollwise.read_record(rollwise.write_record(match)) == match
    review = rollwise.review(match)
    assert review.exact
    for player, card in zip(review.players, match.cards, strict=True):
        assert player.start + player.luck - player.errors == approx(card.total)


def test_the_review_of_a_learned_game_says_that_it_is_an_estimate(cli, tmp_path):
    match = play_at_random(Match.start("yamb", seed=1), random.Random(3), 14)
    assert rollwise.review(match).to_json()["exact"] is False
    (tmp_path / "game.txt").write_text(rollwise.write_record(match))
    status, output, _ = cli("review", tmp_path / "game.txt", "--all")
    assert (status, "are estimates" in output) == (0, True)


def test_bots_and_functions_are_graded_and_recorded(tmp_path):
    def first_box(card, dice, rolls_left):
        return rollwise.score(dice, card=card, rolls_left=rolls_left)[0]

    result = rollwise.simulate("medium", first_box, game=SMALL, games=12, record=tmp_path)
    medium, hasty = result.policies
    assert hasty.skill.mean < medium.skill.mean <= result.optimum
    matches = [rollwise.read_record(path) for path in sorted(tmp_path.glob("game-*.txt"))]
    totals = [match.cards[match.players.index("medium")].total for match in matches]
    assert sum(totals) / 12 == approx(medium.score.mean)
    [best] = rollwise.simulate(game=SMALL, games=5).policies
    assert best.skill.mean == approx(result.optimum)


def test_an_extra_bonus_is_multiplied_and_goes_when_any_yahtzee_is_corrected_to_0():
    match = Match.start("triple-yahtzee", own_dice=True)
    for column in ("x1", "x2", "x3"):
        match = match.enter(f"{column}.yahtzee", dice="66666")
    assert (match.cards[0].total, match.cards[0].extra_bonus) == (300, 0)
    match = match.enter("x3.sixes", dice="66666")
    assert (match.cards[0].total, match.cards[0].extra_bonus) == (690, 300)
    assert match.correct(0, "x1.yahtzee", 0).cards[0].total == 340
    assert match.correct(0, "x2.sixes", 30, instead_of="x3.sixes").cards[0].total == 560
