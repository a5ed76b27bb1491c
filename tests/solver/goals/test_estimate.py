"""The estimated chance of winning, and the spreads of scores that it stands on."""

from unittest import mock

import numpy as np
import pytest
from pytest import approx

import rollwise
from helpers import house
from rollwise.advice.odds import rough_scores
from rollwise.cards.card import state_of
from rollwise.goals import spreads
from rollwise.native.executors import in_machine_code, in_numpy
from rollwise.store.cache import cache

BOXES = {"ones": {"face": 1}, "twos": {"face": 2}, "alike": {"groups": [2], "points": 5}}
KEYS = [
    {"upper_bonus": {"threshold": 4, "points": 6, "otherwise": -3}},
    {"save_rerolls": True},
    {"bonus_rolls": 2},
    {"extra_bonus": 7, "joker": "forced"},
]


def small_game(keys):
    return house(dice=2, boxes=BOXES | {"luck": {"any": True, "plus": -8}}, **keys)


def widest_gap(one, other):
    """Between the chances that two distributions give of reaching any score."""
    return max(abs(one.at_least(score) - other.at_least(score)) for score in one.chances)


@pytest.mark.parametrize("run", [in_numpy, in_machine_code])
@pytest.mark.parametrize("keys", KEYS, ids=str)
def test_a_spread_worked_backwards_is_the_distribution_worked_forwards(keys, run):
    card = small_game(keys).card()
    cache.close()
    with mock.patch.object(spreads, "executor", return_value=run()):
        scores, is_exact = rough_scores(card)
    exact = rollwise.odds(card).scores
    assert is_exact
    assert scores.mean == approx(exact.mean, abs=1e-5)
    # The executors choose differently between keeps of exactly equal value.
    assert widest_gap(scores, exact) < (1e-6 if run is in_machine_code else 0.01)


@pytest.mark.parametrize("keys", KEYS, ids=str)
def test_stand_ins_change_the_shape_and_not_the_mean(keys, monkeypatch):
    for name, value in {"_WHOLE_WORK": 0, "_TURN_WORK": 0, "_FEWEST_STAND_INS": 3}.items():
        monkeypatch.setattr(spreads, name, value)
    card = small_game(keys).card()
    cache.close()
    found = spreads.spreads_of(card.game, state_of(card), np.array([state_of(card)]))
    cache.close()
    assert not found.exact
    gains = found.firsts[0] + np.arange(found.chances.shape[1])
    assert found.chances[0] @ gains == approx(rollwise.odds(card).value - card.total, abs=1e-4)


@pytest.mark.parametrize(("game", "exact"), [("dice-poker", 0.49459), ("yacht", 0.49386)])
def test_the_estimate_knows_that_the_first_player_is_behind(game, exact):
    """The exact chances are those of the whole duels. Play for points alone would say 50.0%."""
    odds = rollwise.odds(game=game, vs=[""])
    assert not odds.exact
    assert odds.value == approx(exact, abs=0.002)
    assert 0.002 < odds.margin <= 0.015
