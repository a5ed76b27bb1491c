"""Weaknesses, and practice."""

import json
from dataclasses import replace

import pytest
from pytest import approx

import rollwise
from helpers import SEEDS, house
from rollwise import InputError, Keep, Match
from rollwise.coach import practice
from rollwise.coach.bots import is_natural
from rollwise.coach.practice import Problem

GAME = rollwise.game("dice-poker")
HABITS = [
    ("chases straights over pairs", "dice-poker", "23466 keep 66, 12366 keep 123", ""),
    ("keeps pairs over straight draws", "dice-poker", "22345 keep 22", ""),
    ("holds the wrong dice for a straight", "dice-poker", "13456 keep 1345", ""),
    ("spends Chance too early", "dice-poker", "11236 chance", ""),
    ("breaks up a made Large straight", "dice-poker", "23456 keep 2345", ""),
    ("stops with useful rerolls left", "dice-poker", "66612 sixes", ""),
    ("holds spare dice that should be rerolled", "dice-poker", "66612 keep 1666", ""),
    ("rerolls dice that are worth holding", "dice-poker", "66612 keep 66", ""),
    ("keeps low dice over high ones", "dice-poker", "11662 keep 11", ""),
    ("scratches too readily", "dice-poker", "final 22333 five-of-a-kind", ""),
    (
        "neglects the upper bonus",
        "yahtzee",
        "final 66612 3k",
        "open=sixes+3k, upper=45, yahtzee=0, total=150",
    ),
    ("rerolls a hand that should stand", "classic-poker", "AAAAA keep AAAA", ""),
]


def played(turn, game="dice-poker", card=""):
    players = "Ann, Bob" if game == "classic-poker" else "Ann"
    joined = f"Ann: card {card}\n" if card else ""
    return rollwise.read_record(
        f"version: 2\ngame: {game}\nplayers: {players}\n{joined}Ann: {turn}"
    )


@pytest.mark.parametrize(("name", "game", "turn", "card"), HABITS, ids=[h[0] for h in HABITS])
def test_a_mistake_is_named_for_its_habit(name, game, turn, card):
    trend = rollwise.trend([rollwise.review(played(turn, game, card))])[0]
    assert name in [weakness.name for weakness in trend.weaknesses]


def bot_game(game, bot, seed):
    match = Match.start(game, bots=[bot], seed=seed)
    while not match.is_over:
        match = match.roll()
        match = match.play(rollwise.bot_move(match))
    return match


@pytest.mark.parametrize("game", ["dice-poker", "crag", "yatzy-forced"])
def test_the_weaknesses_add_up_to_the_errors_of_a_game(game):
    reviews = [rollwise.review(bot_game(game, "easy", seed)) for seed in range(3)]
    [trend] = rollwise.trend(reviews)
    costs = [weakness.loss_per_game for weakness in trend.weaknesses]
    assert sum(costs) == approx(sum(one.errors for one in trend.games) / 3)
    assert costs == sorted(costs, reverse=True)
    for weakness in trend.weaknesses:
        assert weakness.example in trend.games[weakness.example_game].mistakes
    assert json.dumps(trend.to_json())


def test_a_game_of_points_alone_does_not_count_as_flawless():
    real = [rollwise.review(played("11236 chance"))] * 2
    [alone], [both] = (
        rollwise.trend(r) for r in (real, [*real, rollwise.review(played("fours=12"))])
    )
    assert (both.change, both.weaknesses) == (0, alone.weaknesses)


def test_perfect_play_has_no_weakness():
    assert rollwise.trend([rollwise.review(bot_game(GAME, "perfect", 1))])[0].weaknesses == []


@pytest.mark.parametrize("game", ["dice-poker", "crag", "generala"])
def test_a_new_position_has_one_clear_move_and_a_natural_wrong_one(game):
    asked = []
    for _ in range(4):
        problem = practice.next_problem(rollwise.game(game), practice.new_history(), asked, seed=1)
        advice = problem.advice()
        wrong = practice.tempting_move(advice)
        assert advice.moves[1].loss >= 0.5
        assert practice.grade(problem, wrong).played.loss >= 1
        assert not isinstance(wrong, Keep) or is_natural(problem.dice, wrong.dice)
        assert practice.grade(problem, advice.best).is_good
        asked.append(problem.key)
    assert len(set(asked)) == 4


def test_a_game_without_choices_cannot_be_practised():
    game = house(dice=1, rolls=1, boxes={"ones": {"face": 1}})
    with pytest.raises(InputError, match="too few hard choices"):
        practice.next_problem(game, practice.new_history())


def sitting(history, count, matches=(), is_good=True):
    """The sources of the positions that are set, and the history afterwards."""
    asked, sources = [], []
    for _ in range(count):
        problem = practice.next_problem(GAME, history, asked, matches, seed=0)
        history = json.loads(json.dumps(practice.recorded(history, problem, is_good)))
        asked.append(problem.key)
        sources.append(problem.source)
    return sources, history


def test_a_mistake_comes_back_until_it_is_answered_well_in_two_sittings():
    history, matches = practice.new_history(), [(played("11236 chance"), 0)]
    expected = [
        (False, ["game"]),
        (True, ["again", "new"]),
        (False, ["again"]),
        (True, ["again", "new"]),
        (True, ["again", "new"]),
        (True, ["new", "new"]),
    ]
    for is_good, sources in expected:
        seen, history = sitting(history, len(sources), matches, is_good)
        assert seen == sources
    assert [(entry["dice"], entry["misses"]) for entry in history["positions"]] == [("11236", 2)]


def test_a_missed_position_comes_back_after_three_others():
    sources, _ = sitting(practice.new_history(), 5, is_good=False)
    assert sources == ["new"] * 4 + ["again"]


def test_a_gamble_to_win_is_no_mistake_to_practise():
    cards = ["open=chance+five-of-a-kind, total=150", "open=ones+twos, total=200"]
    match = Match.start(GAME, ["Ann", "Bob"], own_dice=True, cards=cards).roll("11456")
    gamble = match.play(match.advice(to_win=True).best)
    assert rollwise.review(gamble).players[0].decisions[0].loss > 0
    assert sitting(practice.new_history(), 1, [(gamble, 0)])[0] == ["new"]


def test_a_version_1_history_opens_and_keeps_what_it_does_not_know():
    stored = json.loads((SEEDS / "formats/practice-1.json").read_text()) | {"later": 1}
    history = practice.checked_history(stored)
    problem = practice.next_problem(GAME, history)
    assert problem == Problem(GAME.card("fours=12"), (1, 1, 2, 3, 6), 0, "again")
    after = practice.recorded(history, problem, is_good=True)
    assert (after["later"], len(after["positions"])) == (1, len(stored["positions"]))


def test_a_position_that_changed_rules_rule_out_is_passed_over():
    history = practice.recorded(practice.new_history(), Problem(GAME.card(), (1,) * 5, 2), False)
    changed = replace(GAME, rolls=2)
    assert practice.next_problem(changed, history, seed=1).source == "new"
