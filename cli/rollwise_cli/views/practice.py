"""Practice. The browser keeps the history, and sends it with each question."""

from __future__ import annotations

from collections.abc import Iterator

from rollwise import InputError
from rollwise.coach import practice
from rollwise.coach.review import Decision
from rollwise.rules.dice import read_roll
from rollwise_cli.figures import points
from rollwise_cli.views.advice import advice_view, offers
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.request import Json, Request
from rollwise_cli.views.reviews import reviews_in
from rollwise_cli.words import move_name, move_sentence


def problem(request: Request) -> Json:
    """The next position of a sitting. The mistakes of `name` in the `records` may be set."""
    game, (history, fault) = request.game(), _history(request)
    asked, seed = request.each("asked", str), request.get("seed", int)
    found = practice.next_problem(game, history, asked, _mistakes(request), seed, request.progress)
    return {
        "key": found.key,
        "problem": found.entry | {"dice": found.dice, "source": found.source},
        "sheet": card_view(found.card),
        "scores": offers(found.card, list(found.dice), found.rolls_left),
        "waiting": len(practice.unlearned(history, game)),
        "fault": fault,
    }


def grade(request: Request) -> Json:
    """The verdict on a `move`, and the `history` to store, unless the stored one is unreadable."""
    game, given = request.game(), request.part("problem")
    dice, _ = read_roll(given.need("dice", list), game.dice, game.name)
    card, left = game.card(given.need("card", str)), given.need("rolls_left", int)
    asked = practice.Problem(card, dice, left, given.need("source", str))
    answer = practice.grade(asked, request.need("move", str, list), request.progress)
    played, best = answer.played, move_sentence(answer.advice.best, dice, game)
    if answer.is_good:
        words = f"{'Good enough. Best is to' if played.loss else 'Right:'} {best}."
    else:
        name = move_name(played.move, game)
        words = f"{name[0].upper()}{name[1:]} costs {points(played.loss)}. Best is to {best}."
    history, fault = _history(request)
    return {
        "good": answer.is_good,
        "words": words,
        "advice": advice_view(answer.advice, played.move),
        "history": None if fault else practice.recorded(history, asked, answer.is_good),
    }


def _history(request: Request) -> tuple[practice.History, str | None]:
    """The history, or an empty one and the reason why the stored one cannot be used."""
    if not request.has("history"):
        return practice.new_history(), None
    try:
        return practice.checked_history(request.keys["history"]), None
    except InputError as error:
        return practice.new_history(), str(error)


def _mistakes(request: Request) -> Iterator[Decision]:
    name = (request.get("name", str) or "").casefold()
    for review in reviews_in(request):
        for player in review.players:
            yield from player.mistakes if player.name.casefold() == name else ()
