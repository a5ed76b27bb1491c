"""Cards and bonuses follow from a match's events, in whatever way those were given."""

import pickle

import pytest
from pytest import approx

import rollwise
from helpers import house
from rollwise import InputError, Match, read_record, review, write_record
from rollwise.coach import practice
from rollwise.match.events import Entry
from rollwise.match.parser import after_words, after_writing, read_typed

TWO_BONUS_ROLLS = house(
    dice=2, rolls=2, bonus_rolls=2, boxes={"sixes": {"face": 6}, "fives": {"face": 5}}
)


def typed(match, *lines):
    for line in lines:
        match = after_words(match, *read_typed(match, line))
    return match


def pad(game="yahtzee", players="A", **more):
    return Match.start(game, list(players), seed=1, own_dice=True, **more)


@pytest.mark.parametrize(
    ("correction", "total"),
    [
        ("correct yahtzee 0", 30),
        ("correct yahtzee open", 30),
        ("correct sixes 24", 74),
        ("correct sixes open", 50),
        ("correct ones 3", 183),
    ],
)
def test_an_extra_bonus_lasts_only_while_it_is_earned(correction, total):
    match = typed(pad(), "44444 yahtzee", "66666 sixes")
    assert match.cards[0].total == 50 + 30 + 100
    corrected = typed(match, correction)
    assert corrected.cards[0].total == total
    assert corrected.undo() == match


def test_a_bonus_comes_back_with_the_fifty():
    match = typed(pad(), "44444 yahtzee", "66666 sixes", "correct yahtzee 0", "correct yahtzee 50")
    assert match.cards[0].extra_bonus == 100


def test_five_alike_before_the_fifty_earns_no_bonus():
    match = typed(pad(), "66666 sixes", "yahtzee 0", "correct yahtzee 50")
    assert match.cards[0].total == 80


@pytest.mark.parametrize("seat", [0, 1], ids=["in turn", "out of turn"])
def test_a_joker_s_points_earn_the_bonus(seat):
    match = pad(players="AB", cards=["yahtzee=50"] * 2)
    assert after_writing(match, seat, Entry("sixes", 30)).cards[seat].total == 50 + 30 + 100


def test_a_first_roll_does_not_stick_to_the_next_turn():
    match = pad("generala", "AB").roll("12345").play("straight")
    match = match.enter("straight", dice="12345", rolls_left=0)
    assert [card.total for card in match.cards] == [25, 20]


@pytest.mark.parametrize("points", [0, 5])
def test_writing_in_an_open_box_ends_the_turn_whose_roll_waits(points):
    match = Match.start("yahtzee", ["A", "B"], bots=[None, "easy"]).roll("11111")
    written = after_writing(match, 0, Entry("ones", points))
    assert (written.seat, written.pending, written.cards[0].total) == (1, None, points)


def test_bonus_rolls_are_spent_after_the_free_ones_and_stay_spent():
    match = typed(pad(TWO_BONUS_ROLLS), "12", "none", "13", "none", "14")
    assert [step.move.bonus_roll for step in match.steps[:2]] == [False, True]
    assert (match.pending.rolls_left, match.advice().card.bonus_rolls) == (0, 1)
    match = typed(match, "fives", "12", "none", "13", "none", "14")
    assert match.cards[0].bonus_rolls == 1
    with pytest.raises(InputError, match="No rolls are left"):
        match.play("none")
    assert read_record(write_record(match)) == match


@pytest.mark.parametrize(
    ("line", "in_hand"),
    [("sixes 6", 2), ("sixes 6 using a bonus roll", 1), ("66 sixes with 2 bonus rolls", 0)],
)
def test_an_entered_turn_says_if_it_took_bonus_rolls(line, in_hand):
    match = typed(pad(TWO_BONUS_ROLLS), line)
    assert match.cards[0].bonus_rolls == in_hand
    assert read_record(write_record(match)) == match
    assert typed(match, "correct bonus rolls 1").cards[0].bonus_rolls == 1


def test_no_more_bonus_rolls_are_used_than_are_in_hand():
    with pytest.raises(InputError, match="from 0 to 2"):
        typed(pad(TWO_BONUS_ROLLS), "sixes 6 using 3 bonus rolls")
    with pytest.raises(InputError, match="no bonus roll"):
        typed(pad(), "sixes 6 using a bonus roll")


def test_each_bonus_roll_throws_dice_of_its_own():
    def last_rolls(seed):
        match = Match.start(TWO_BONUS_ROLLS, seed=seed).roll()
        for _ in range(3):
            match = match.play("none").roll()
        return {step.dice for step in match.steps[1:]}

    assert max(len(last_rolls(seed)) for seed in range(5)) == 3


def test_the_last_turn_has_its_own_rolls():
    game = house(dice=2, last_turn_rolls=5, boxes={"sixes": {"face": 6}, "fives": {"face": 5}})
    first = pad(game).roll("12")
    assert (first.pending.rolls_left, first.play("sixes").roll("12").pending.rolls_left) == (2, 4)


@pytest.mark.parametrize("bot", ["easy", "perfect"])
def test_a_game_with_bonus_rolls_is_reviewed_in_full(bot):
    match = Match.start(TWO_BONUS_ROLLS, ["A", "B"], bots=[bot, bot], seed=3)
    while not match.is_over:
        match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
    assert any(card.bonus_rolls < 2 for card in match.cards)
    for player, card in zip(review(match).players, match.cards, strict=True):
        assert player.start + player.luck - player.errors == approx(card.total)
        for decision in player.to_json()["decisions"]:
            asked = {key: decision[key] for key in ("dice", "card", "rolls_left")}
            again = rollwise.advise(game=TWO_BONUS_ROLLS, **asked)
            assert again.moves[0].to_json() == decision["best"]


def test_practice_takes_a_keep_that_spends_a_bonus_roll():
    problem = practice.Problem(TWO_BONUS_ROLLS.card("fives=5, bonus-rolls=1"), (1, 6), 0)
    assert practice.grade(problem, "6").is_good


def test_simulated_games_with_bonus_rolls_are_recorded_as_played(tmp_path):
    def always_reroll(card, dice, rolls_left):
        return "none" if rolls_left or card.bonus_rolls else card.open[0]

    result = rollwise.simulate(always_reroll, games=5, game=TWO_BONUS_ROLLS, record=tmp_path)
    matches = [read_record(path) for path in tmp_path.glob("game-*")]
    assert [len(match.steps) for match in matches] == [2 + 2 + 2] * 5
    assert sum(match.cards[0].total for match in matches) / 5 == approx(
        result.policies[0].score.mean
    )


def test_a_match_can_be_pickled_and_undone():
    match = pad().roll("13244").play("chance")
    assert pickle.loads(pickle.dumps(match)).undo() == match.undo()
