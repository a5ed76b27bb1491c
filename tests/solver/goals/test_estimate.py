import pytest
from pytest import approx

import rollwise
from helpers import house
from rollwise.cards.card import state_of
from rollwise.goals import estimate
from rollwise.store.cache import cache


def against_a_finished_card(card, total):
    """The estimate, and its truth: a tail of the card's own distribution."""
    lead = card.total - total
    turn = estimate.estimated_turn(card.game, state_of(card), [(0, lead)])
    scores = rollwise.odds(card).scores
    return turn.value(2), (scores.at_least(total) + scores.at_least(total + 1)) / 2


@pytest.mark.parametrize("total", [200, 250, 300])
def test_an_early_yatzy_card_drops_boxes_and_stays_near_the_exact_distribution(total):
    card = rollwise.game("yatzy").card("threes=9")
    assert estimate.boxes_to_drop(card.game, [state_of(card)]).bit_count() >= 1
    estimated, exact = against_a_finished_card(card, total)
    assert estimated == approx(exact, abs=0.03)


def test_dropping_boxes_changes_the_shape_and_no_more(monkeypatch):
    card = rollwise.game("dice-poker").card("ones=2")
    whole, exact = against_a_finished_card(card, 230)
    cache.close()
    monkeypatch.setattr(estimate, "_MOST_WORK", 1000)
    assert estimate.boxes_to_drop(card.game, [state_of(card)]).bit_count() == 4
    dropped, _ = against_a_finished_card(card, 230)
    cache.close()
    # The estimate plays this one turn to win, so it is at least what play for points gets.
    assert exact <= whole == approx(exact, abs=0.005)
    assert whole != dropped == approx(exact, abs=0.05)


@pytest.mark.parametrize("keys", [{"save_rerolls": True}, {"extra_bonus": 7}], ids=str)
def test_a_dropped_box_can_still_save_rerolls_or_arm_the_card(keys, monkeypatch):
    boxes = {"ones": {"face": 1}, "twos": {"face": 2}, "alike": {"groups": [2], "points": 5}}
    card = house(dice=2, boxes=boxes | {"chance": {"any": True}}, **keys).card()
    monkeypatch.setattr(estimate, "_MOST_WORK", 0)
    assert estimate.boxes_to_drop(card.game, [state_of(card)]) == 0b1100
    estimated = [against_a_finished_card(card, total)[0] for total in (0, 12, 18, 60)]
    cache.close()
    assert estimated == sorted(set(estimated), reverse=True)
    assert (estimated[0], estimated[-1]) == approx((1, 0), abs=0.01)
