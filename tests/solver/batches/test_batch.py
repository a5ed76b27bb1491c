"""Positions as arrays: sampling them, labelling them, and the numbers of their moves."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

import rollwise
import slow
from helpers import house, small_games
from rollwise import InputError, Keep, Match, Score, advise_batch, sample_positions
from rollwise.store import cost

SIX_DICE = house(
    dice=6,
    rolls=2,
    save_rerolls=True,
    upper_bonus={"threshold": 18, "points": 20},
    boxes={"sixes": {"face": 6}, "three-pairs": {"groups": [2, 2, 2], "points": "sum"}},
)


def slow_values(game, card, dice, rolls_left):
    """By the move's number."""
    values = slow.solver(game).moves((card,), dice, rolls_left)
    holds = [flags[::-1] for flags in product([False, True], repeat=game.dice)][:-1]
    keeps = [tuple(sorted(np.compress(hold, dice).tolist())) for hold in holds]
    return np.array([values.get(key, -np.inf) for key in keeps + [box.id for box in game.boxes]])


def check_against_the_slow_solver(game, count):
    sample = sample_positions(count, game=game, mistakes=0.5)
    labels, ids = advise_batch(sample), [box.id for box in game.boxes]
    legal, ties, loss = labels.legal, labels.ties, labels.loss
    for n in range(count):
        is_open = frozenset(np.compress(sample.open[n], ids).tolist())
        upper = int(sample.upper[n]) if game.bonus.tiers else 0
        bonus_rolls = int(sample.bonus_rolls[n])
        card = is_open, upper, bool(sample.armed[n]), int(sample.saved[n]) + bonus_rolls
        dice, rolls_left = tuple(sample.dice[n].tolist()), int(sample.rolls_left[n]) + bonus_rolls
        values = slow_values(game, card, dice, rolls_left)
        assert labels.values[n] == approx(values + sample.total[n], abs=1e-9)
        assert loss[n] == approx(values.max() - values, abs=1e-8)
        assert list(legal[n]) == list(sample.legal[n]) == list(values > -np.inf)
        assert list(ties[n]) == list(values > values.max() - 1e-9)
        assert ties[n, labels.best[n]]
        fills = slow.solver(game).fills(card, dice, rolls_left)
        assert list(sample.points[n]) == [fills.get(box, [0])[0] for box in ids]


@settings(max_examples=25)
@given(small_games(most_dice=2, most_boxes=4, uneven_turns=True))
def test_sampled_positions_are_labelled_as_the_slow_solver_would(game):
    check_against_the_slow_solver(game, 20)


@pytest.mark.parametrize("count", [5, 150], ids=["in numpy", "in machine code"])
def test_so_are_those_with_six_dice(count):
    check_against_the_slow_solver(SIX_DICE, count)


def test_late_positions_need_no_whole_table(tables, monkeypatch):
    game, dice = rollwise.game("maxi-yatzy"), [[6, 1, 6, 2, 2, 1], [3, 3, 3, 4, 4, 5]] * 2
    ids = [box.id for box in game.boxes]
    cards = [[ids[-1]], [ids[8]], [ids[-1], ids[-2]], [ids[-2]]]
    is_open = [np.isin(ids, card) for card in cards]
    monkeypatch.setattr(cost, "ON_DEMAND", 100_000)
    batch = advise_batch(dice, open=is_open, upper=0, rolls_left=1, game=game)
    for values, card, roll in zip(batch.values, cards, dice, strict=True):
        assert values == approx(slow_values(game, (frozenset(card), 0, False, 0), roll, 1))
    assert not list(tables.glob("*"))
    with pytest.raises(rollwise.TableNeededError):
        advise_batch(dice, game=game)


def test_every_turn_has_its_share_of_a_sample_and_of_any_part_of_it():
    sample = sample_positions(40_000, game="yahtzee")
    for part in (sample, sample[:10_000]):
        first_rolls = part[part.rolls_left == 2]
        turns = np.bincount(first_rolls.open.sum(axis=1))[1:]
        assert turns / len(first_rolls) == approx([1 / 13] * 13, abs=0.015)
    assert len(sample) == 40_000


def test_best_play_keeps_the_expected_score_and_mistakes_lower_it():
    def expected(mistakes):
        sample = sample_positions(60_000, game="yahtzee", mistakes=mistakes)
        return advise_batch(sample[sample.rolls_left == 2]).values.max(axis=1).mean()

    assert expected(0) == approx(254.59, abs=4)
    assert expected(0.2) < 230


def test_the_seed_fixes_the_sample():
    first, again, other = (sample_positions(50, seed=seed).dice.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_a_samples_arrays_can_be_given_one_by_one():
    sample = sample_positions(200, game="yahtzee")
    arrays = {name: getattr(sample, name) for name in ("open", "upper", "armed", "total")}
    batch = advise_batch(sample.dice, **arrays, rolls_left=sample.rolls_left, game="yahtzee")
    assert np.array_equal(batch.values, advise_batch(sample).values)


def test_a_moves_number_follows_the_order_of_the_dice():
    assert rollwise.number_to_move(0b01001, "43244") == Keep(4, 4)
    assert rollwise.move_to_number(Keep(4, 4), "43244") == 0b01001
    assert rollwise.move_to_number(Score("yahtzee"), "43244", game="yahtzee") == 31 + 11
    assert rollwise.number_to_move(63, "123456", game=SIX_DICE) == Score("sixes")


def test_a_number_is_the_same_move_in_a_match():
    match = Match.start().roll("52641")
    for number in range(44):
        move = rollwise.number_to_move(number, "52641")
        assert match.play(number).steps[-1].move == move
        assert rollwise.move_to_number(move, "52641") == number


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sample_positions(0), "from 1 to 10,000,000"),
        (lambda: sample_positions(5, mistakes=5), "share from 0 to 1"),
        (lambda: sample_positions(5, mistakes=float("nan")), "share from 0 to 1"),
        (lambda: advise_batch(sample_positions(5), game="yahtzee"), "are from Dice Poker"),
        (lambda: advise_batch(sample_positions(5), rolls_left=0), "Give no other arrays"),
        (lambda: rollwise.number_to_move(44, "12345"), "from 0 to 43"),
        (lambda: rollwise.move_to_number(Keep(6), "12345"), "not a move with 1 2 3 4 5"),
        (lambda: rollwise.move_to_number("ones", "12345"), "Give a Keep"),
    ],
)
def test_a_wrong_call_gets_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
