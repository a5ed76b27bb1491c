"""The figures behind a move, against every way that the turn can go."""

import pickle
from collections import Counter
from dataclasses import replace
from functools import cache

from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
import slow
from helpers import cards, rolls, small_games
from rollwise import Score
from rollwise.rules.rules import Bonus
from rollwise_cli.wording.reasons import reasons


@st.composite
def positions(draw):
    game = draw(small_games(most_dice=3, most_boxes=4))
    card = draw(cards(game, draw(st.integers(1, 3))))
    return card, draw(rolls(game)), draw(st.integers(0, min(game.rolls - 1 + card.saved, 3)))


def final_rolls(card, **goal):
    """For a move: the chance of each (box, roll, rerolls left), by following plain advice."""

    @cache
    def after(move, roll, left):
        if isinstance(move, Score):
            return {(move.box, roll, left): 1.0}
        ends = Counter()
        for thrown, chance in slow.throws(move.dice, card.game.dice):
            for end, then in after(best(thrown, left - 1), thrown, left - 1).items():
                ends[end] += chance * then
        return ends

    @cache
    def best(roll, left):
        return rollwise.advise(roll, card=card, rolls_left=left, **goal).best

    return after


@settings(max_examples=40)
@given(positions(), st.none() | st.integers(0, 20))
def test_a_turn_ends_as_it_would_if_the_advice_were_followed(position, to_get):
    card, roll, left = position
    goal = {} if to_get is None else {"target": max(card.total + to_get, 0)}
    advice = rollwise.advise(roll, card=card, rolls_left=left, why=True, **goal)
    solver, after = slow.Solver(card.game), final_rolls(card, **goal)
    for move in advice.moves:
        chances, points, now, later = Counter(), Counter(), 0, 0
        for (box, final, unused), chance in after(move.move, advice.dice, left).items():
            score, gain, next_card = solver.fills(solver.card(card), final, unused)[box]
            chances[box] += chance
            points[box] += chance * score
            now += chance * gain
            later += chance * solver.value((next_card,))
        assert {end.box: end.chance for end in move.why.ends} == approx(chances)
        assert {end.box: end.chance * end.points for end in move.why.ends} == approx(points)
        if not goal:
            assert (move.why.now, move.why.later) == approx((now, later), abs=1e-9)
            assert move.value == approx(card.total + now + later, abs=1e-9)
        found = reasons(advice, move.move)
        assert all(str(line).endswith(".") for line in found.in_short + found.details)


@settings(max_examples=40)
@given(positions())
def test_a_box_is_worth_what_the_game_loses_without_it(position):
    card, roll, left = position
    solver, plain = slow.Solver(card.game), slow.Solver(replace(card.game, bonus=Bonus()))
    is_open, upper, armed, _ = solver.card(card)
    for move in rollwise.advise(roll, card=card, rolls_left=left, why=True).moves:
        if isinstance(move.move, Score):
            score, _, after = solver.fills(solver.card(card), tuple(sorted(roll)), left)[
                move.move.box
            ]
            parts, unsaved = move.why.parts, (*after[:3], 0)
            worth = plain.value(((is_open, 0, armed, 0),)) - plain.value(((after[0], 0, armed, 0),))
            assert parts.box == approx(worth, abs=1e-9)
            assert parts.rerolls == approx(
                solver.value((after,)) - solver.value((unsaved,)), abs=1e-9
            )
            # With those two right, the sum of all the parts pins down the upper bonus.
            change = score - 2 * parts.box + sum(parts)
            start = card.total + solver.value(((is_open, upper, armed, 0),))
            assert move.value == approx(start + change, abs=1e-9)


def test_why_is_only_in_the_json_when_asked_for_and_changes_no_value():
    plain, explained = (rollwise.advise("13244", why=why).to_json() for why in (False, True))
    whys = [move.pop("why") for move in explained["moves"]]
    assert explained == plain
    assert whys[0] == {
        "ends": [
            {"box": "small-straight", "chance": approx(25 / 36), "points": 30},
            {"box": "large-straight", "chance": approx(11 / 36), "points": 40},
        ],
        "now": approx(30 + 110 / 36),
        "later": approx(plain["moves"][0]["value"] - 30 - 110 / 36),
    }


def test_explained_advice_is_still_a_value():
    advice = rollwise.advise("13244", card="open=ls+chance, total=150", target=200, why=True)
    assert pickle.loads(pickle.dumps(advice)) == advice
    assert "now" not in advice.to_json()["moves"][0]["why"]
