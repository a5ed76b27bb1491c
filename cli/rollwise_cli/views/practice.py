"""Practice. The browser keeps the history, and sends it with each question."""

from __future__ import annotations

from collections.abc import Iterator

from rollwise import InputError, Match
from rollwise.base.sentences import Sentence
from rollwise.coach import practice
from rollwise.rules.dice import read_roll
from rollwise_cli.views.advice import advice_view, offers
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.refusals import for_page
from rollwise_cli.views.request import Json, Request
from rollwise_cli.views.reviews import matches_in
from rollwise_cli.wording.lessons import answer_words, card_words


def problem(request: Request) -> Json:
    """The next position of a sitting. The mistakes of `name` in the `records` may be set."""
    game, (history, fault) = request.game(), _history(request)
    asked, seed = request.each("asked", str), request.get("seed", int)
    found = practice.next_problem(game, history, asked, _played(request), seed, request.progress)
    return {
        "key": found.key,
        "problem": found.entry | {"dice": found.dice, "source": found.source},
        "card_words": card_words(found.card, list_open=True),
        "sheet": card_view(found.card),
        "scores": offers(found.card, list(found.dice), found.rolls_left),
        "fault": fault,
    }


def grade(request: Request) -> Json:
    """The verdict on a `move`, and the `history` to store, unless the stored one is unreadable."""
    game, given = request.game(), request.part("problem")
    dice, _ = read_roll(given.need("dice", list), game.dice, game.name)
    card, left = game.card(given.need("card", str)), given.need("rolls_left", int)
    asked = practice.Problem(card, dice, left, given.need("source", str))
    answer = practice.grade(asked, request.need("move", str, list), request.progress)
    verdict, *reasons = answer_words(answer)
    history, fault = _history(request)
    return {
        "good": answer.is_good,
        "words": verdict,
        "advice": advice_view(answer.advice) | {"reasons": reasons, "details": []},
        "history": None if fault else practice.recorded(history, asked, answer.is_good),
    }


def _history(request: Request) -> tuple[practice.History, Sentence | None]:
    """The history, or an empty one and the reason why the stored one cannot be used."""
    if not request.has("history"):
        return practice.new_history(), None
    try:
        return practice.checked_history(request.keys["history"]), None
    except InputError as error:
        return practice.new_history(), for_page(error)


def _played(request: Request) -> Iterator[tuple[Match, int]]:
    for match in matches_in(request):
        if (name := request.get("name", str)) in match.players:
            yield match, match.players.index(name)
