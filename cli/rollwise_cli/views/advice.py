"""What a roll scores, the best move, and the odds. A goal out of reach gives way to points."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import rollwise
from rollwise import Advice, Card, Game, InputError, Ranked, RollwiseError, TooLargeError
from rollwise.cards.card import state_of
from rollwise.goals.forecast import forecast_work
from rollwise.rules.lattice import Dice
from rollwise.text import counted
from rollwise_cli import words
from rollwise_cli.views.positions import cards_in, poker_faces, seat_in
from rollwise_cli.views.refusals import for_page, refusal
from rollwise_cli.views.request import Json, Request

#: The largest distribution, in states of five dice: a few seconds. Yatzy's empty card has 0.95M.
MOST_ODDS_WORK = 1_500_000


def score(request: Request) -> Json:
    dice, left = request.need("dice", list), request.need("left", int)
    scores = rollwise.score(dice, card=cards_in(request)[0], rolls_left=left)
    return {
        "scores": {
            score.box: {
                "points": score.points,
                "bonus": score.upper_bonus + score.extra_bonus,
                "missed": score.points <= 0,
            }
            for score in scores
        }
    }


def advise(request: Request) -> Json:
    dice, left = request.need("dice", list), request.need("left", int)
    if request.is_poker():
        seat = seat_in(request.part("position"))
        hand = rollwise.advise_hand(poker_faces(dice), rolls_left=left, **seat)
        header, rows = words.hand_table(hand.moves, poker=True)
        remarks = [" ".join(words.hand_situation(hand))]
        return _moves_view(hand.moves, hand.dice, None, rows, "Share of the pot") | {
            "header": header,
            "remarks": remarks,
        }
    card, *others = cards_in(request)

    def advice_for(goal: dict[str, Any]) -> Json:
        found = rollwise.advise(dice, card=card, rolls_left=left, progress=request.progress, **goal)
        return advice_view(found, _label(request) if goal else None)

    answer, setback = _attempt(request, card, others, advice_for, "Meanwhile, this is for points.")
    return (answer or advice_for({})) | {"setback": setback}


def odds(request: Request) -> Json:
    card, *others = cards_in(request)
    check_distribution(card)

    def chance_of(goal: dict[str, Any]) -> Json:
        found = rollwise.odds(card, progress=request.progress, **goal)
        return {
            "label": _label(request) + ("" if found.exact else " (estimate)"),
            "value": found.value,
        }

    for_points = rollwise.odds(card, progress=request.progress).to_json()
    chance, setback = _attempt(request, card, others, chance_of)
    return for_points | {"chance": chance, "setback": setback}


def check_distribution(card: Card) -> None:
    game = card.game
    if card.open and forecast_work(game, state_of(card)) > MOST_ODDS_WORK:
        raise TooLargeError(
            f"The odds from so early a card of {game.name} take too long here. "
            "Fill more boxes first. To wait for them, run: rollwise odds"
        )


def _attempt(
    request: Request,
    card: Card,
    others: list[Card],
    answer_for: Callable[[dict[str, Any]], Json],
    meanwhile: str = "",
) -> tuple[Json | None, Json | None]:
    """The answer for a goal other than points, or else what stands in its way."""
    try:
        goal = _goal(request, card, others)
        return answer_for(goal) if goal else None, None
    except RollwiseError as error:
        return None, refusal(error, request, meanwhile)


def _goal(request: Request, card: Card, others: list[Card]) -> dict[str, Any]:
    goal = request.get("goal", str)
    if goal == "target":
        if not request.has("target"):
            raise InputError("Type the score that you want to reach.")
        return {"target": request.need("target", int)}
    if goal == "win" and others:
        _check_in_step(card, others, request.each("names", str))
        return {"vs": others}
    return {}


def _check_in_step(card: Card, others: list[Card], names: list[str]) -> None:
    """Those who still move this round come first, and the others are one turn ahead."""
    expected = card.turn
    for number, other in enumerate(others):
        name = "".join(names[number : number + 1]) or "an opponent"
        if other.turn < expected:
            missing = counted(expected - other.turn, "turn")
            raise InputError(f"The card of {name} is {missing} behind: fill it in first.")
        if other.open and other.turn > card.turn + 1:
            raise InputError(f"The card of {name} is ahead: fill in this one first.")
        expected = other.turn if other.open else expected


def _label(request: Request) -> str:
    if request.get("goal", str) == "target":
        return f"Chance to reach {request.need('target', int)}"
    return "Chance to win"


def advice_view(advice: Advice, label: str | None) -> Json:
    header, rows = words.advice_table(advice, advice.moves)
    label = (label or header[1]) + ("" if advice.exact else " (estimate)")
    remarks = [remark for remark in words.remarks(advice) if remark != words.TO_COME]
    view = _moves_view(advice.moves, advice.dice, rollwise.game(advice.card.game), rows, label)
    return view | {"header": header, "remarks": list(map(for_page, remarks))}


def _moves_view(
    moves: tuple[Ranked, ...], dice: Dice, game: Game | None, rows: list[list[str]], label: str
) -> Json:
    def row(ranked: Ranked, cells: list[str]) -> Json:
        sentence = words.move_sentence(ranked.move, dice, game, poker=game is None)
        return ranked.to_json() | {"cells": cells, "sentence": sentence}

    return {"moves": list(map(row, moves, rows)), "worth": f"{label}: {rows[0][1]}."}
