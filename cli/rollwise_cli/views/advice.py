"""What a roll scores, the best move, and the odds. A goal out of reach gives way to points."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import rollwise
from rollwise import (
    Advice,
    Card,
    HandAdvice,
    InputError,
    Keep,
    Move,
    Ranked,
    RollwiseError,
    Score,
    Stand,
    TooLargeError,
)
from rollwise.advice.odds import rough_scores
from rollwise.base.sentences import Command, Sentence, paragraph, say, say_counted
from rollwise.cards.card import announcements, first_moment, moment_of
from rollwise.cards.columns import boxes_to_end_in
from rollwise.cards.moves import is_miss
from rollwise.goals.forecast import forecast_work
from rollwise.goals.points import expected_score
from rollwise.goals.values import has_exact_values
from rollwise.rules.rules import has_columns
from rollwise_cli.views.positions import cards_in, poker_faces, seat_in
from rollwise_cli.views.refusals import refusal
from rollwise_cli.views.request import Json, Request
from rollwise_cli.wording import answers
from rollwise_cli.wording.reason_texts import TEXTS
from rollwise_cli.wording.reasons import reasons
from rollwise_cli.wording.words import move_in_short, move_label, move_sentence

#: The largest distribution, in states of five dice: a few seconds. Yatzy's empty card has 0.95M.
MOST_ODDS_WORK = 1_500_000


def score(request: Request) -> Json:
    dice, left = request.need("dice", list), request.need("left", int)
    card = cards_in(request)[0]
    now = moment_of(card, left)
    # Where the first roll was not told, any box may have been announced after it.
    untold = announcements(card, first_moment(card)) if request.flag("untold") else []
    found: Json = {}
    for move in untold:
        found |= offers(card.announce(move.box), dice, left)
    if not untold or boxes_to_end_in(card, now):
        found |= offers(card, dice, left)
    return {"scores": found, "announce": [move.box for move in announcements(card, now)]}


def offers(card: Card, dice: list[int], left: int) -> Json:
    return {
        score.box: {
            "points": score.points,
            "bonus": score.upper_bonus + score.extra_bonus,
            "missed": is_miss(score, card.game),
        }
        for score in rollwise.score(dice, card=card, rolls_left=left)
    }


def advise(request: Request) -> Json:
    """Every move, with the reasons for the best against the `hold`, or against the runner-up."""
    dice, left = request.need("dice", list), request.need("left", int)
    against = Keep(request.need("hold", list)) if request.has("hold") else None
    if request.is_poker():
        seat = seat_in(request.part("position"))
        hand = rollwise.advise_hand(poker_faces(dice), rolls_left=left, **seat)
        return advice_view(hand, against)
    card, *others = cards_in(request)

    def advice_for(goal: dict[str, Any]) -> Json:
        found = rollwise.advise(dice, card=card, rolls_left=left, progress=request.progress, **goal)
        if isinstance(found.best, Stand):
            return _instead_of_standing(found, goal["for_"], request)
        return advice_view(found, against)

    meanwhile = say("Meanwhile, this is for points.")
    answer, setback = _attempt(request, card, others, advice_for, meanwhile)
    return (answer or advice_for({})) | {"setback": setback}


def _instead_of_standing(advice: Advice, wanted: str, request: Request) -> Json:
    """Play for a box ends when it is made or missed, but the player still has a box to fill."""
    dice, card, left = advice.dice, advice.card, advice.rolls_left
    is_made = advice.moves[0].value > 0
    scores = rollwise.score(dice, card=card, rolls_left=left)
    if is_made and Score(wanted) in scores:
        return _ending_with(scores[scores.index(Score(wanted))], advice)
    view = advice_view(rollwise.advise(dice, card=card, rolls_left=left, progress=request.progress))
    if is_made:
        remark = say("These dice make what you were playing for, so this now plays for points.")
    else:
        remark = say("These dice miss what you were playing for, so this now plays for points.")
    return view | {"remarks": [remark, *view["remarks"]]}


def _ending_with(score: Score, advice: Advice) -> Json:
    """The advice to stand, with this score in its place."""
    view, game = advice_view(advice), advice.card.game
    standing, *others = view["moves"]
    scoring = score.to_json() | {
        "cells": [move_label(score, game), *standing["cells"][1:]],
        "sentence": move_sentence(score, advice.dice, game),
    }
    why = [move_in_short(score, game), TEXTS["made"]]
    return view | {"moves": [standing | scoring, *others], "reasons": why, "details": []}


def odds(request: Request) -> Json:
    """The goal's `chance` and the final `scores`, before the turn. Either may be out of reach."""
    card, *others = cards_in(request)

    def chance_of(goal: dict[str, Any]) -> Json:
        if "target" in goal:
            check_distribution(card)
        found = rollwise.odds(card, progress=request.progress, **goal)
        return {
            "label": _chance_label(found.aim, found.exact),
            "value": found.value,
            "margin": found.margin,
            "shares": found.shares,
        }

    chance, setback = _attempt(request, card, others, chance_of)
    answer = {"chance": chance, "setback": setback, "to_come": card.total is None}
    if has_columns(card.game):
        return answer | {"scores": {"mean": expected_score(card), "exact": has_exact_values(card)}}
    try:
        check_distribution(card)
        return answer | {"scores": rollwise.odds(card, progress=request.progress).to_json()}
    except TooLargeError:
        scores, is_exact = rough_scores(card, request.progress)
        mean = {"mean": expected_score(card, request.progress)}
        return answer | mean | {"scores": scores.to_json() | mean | {"exact": is_exact}}


def check_distribution(card: Card) -> None:
    game = card.game
    if card.open and not has_columns(game) and forecast_work(card) > MOST_ODDS_WORK:
        raise TooLargeError(
            say(
                "The odds from so early a card of {game} take too long here. Fill more boxes "
                "first.",
                game=game.name,
            ),
            code="too-early-for-odds",
            fix=say("To wait for them, run: {command}", command=Command("rollwise odds")),
        )


def _attempt(
    request: Request,
    card: Card,
    others: list[Card],
    answer_for: Callable[[dict[str, Any]], Json],
    meanwhile: Sentence | None = None,
) -> tuple[Json | None, Json | None]:
    """The answer for a goal other than points, or else what stands in its way."""
    try:
        goal = _goal(request, card, others)
        return answer_for(goal) if goal else None, None
    except RollwiseError as error:
        return None, refusal(error, request, meanwhile)


def _goal(request: Request, card: Card, others: list[Card]) -> dict[str, Any]:
    goal = request.get("goal", str) or ""
    if goal.startswith("for:"):
        return {"for_": goal.removeprefix("for:")}
    if goal == "target":
        if not request.has("target"):
            raise InputError(say("Type the score that you want to reach."), code="no-target")
        return {"target": request.need("target", int)}
    if goal == "win" and others:
        _check_in_step(card, others, request.each("names", str))
        return {"vs": others}
    return {}


def _check_in_step(card: Card, others: list[Card], names: list[str]) -> None:
    """Those who still move this round come first, and the others are one turn ahead."""
    expected = card.turn
    for number, other in enumerate(others):
        name = names[number] if number < len(names) else say("Opponent")
        if other.turn < expected:
            raise InputError(
                say_counted(
                    "{player}: this card is {count} turn behind.",
                    "{player}: this card is {count} turns behind.",
                    expected - other.turn,
                    player=name,
                ),
                code="card-behind",
                fix=say("Fill it in first."),
            )
        if other.open and other.turn > card.turn + 1:
            raise InputError(
                say("{player}: this card is ahead.", player=name),
                code="card-ahead",
                fix=say("Fill in the mover's card first."),
            )
        if other.open:
            expected = other.turn


def _chance_label(aim: str, is_exact: bool) -> Sentence:
    return say("Chance {aim}", aim=aim) if is_exact else say("Chance {aim} (estimate)", aim=aim)


def advice_view(advice: Advice | HandAdvice, against: Move | None = None) -> Json:
    if isinstance(advice, HandAdvice):
        game, figures = None, answers.hand_figures(advice.moves)
        label, remarks = say("Share of the pot"), [paragraph(answers.hand_situation(advice))]
    else:
        game, figures = advice.card.game, answers.advice_figures(advice, advice.moves)
        label, remarks = figures[0].title, answers.remarks(advice)
        if advice.played_for.is_chance:
            label = _chance_label(advice.aim, advice.exact)
        elif not advice.exact:
            label = say("{label} (estimate)", label=label)
        if not advice.exact:
            remarks.append(paragraph(answers.on_the_estimate(advice)))
    # The page shows poker faces in the game without a card, and only there.
    poker = game is None
    names = [move_label(ranked.move, game, poker) for ranked in advice.moves]
    header, rows = answers.move_table(names, figures)
    why = reasons(advice, against, poker)

    def row(ranked: Ranked, cells: list[object]) -> Json:
        sentence = move_sentence(ranked.move, advice.dice, game, poker)
        return ranked.to_json() | {"cells": cells, "sentence": sentence}

    return {
        "header": header,
        "moves": list(map(row, advice.moves, rows)),
        "worth": say("{label}: {value}.", label=label, value=figures[0].cells[0]),
        "reasons": why.in_short,
        "details": why.details,
        "remarks": [remark for remark in remarks if remark not in why.causes],
    }
