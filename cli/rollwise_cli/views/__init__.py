"""All that the page asks, answered without a framework: by the server, or in the browser."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import rollwise
from rollwise import HouseRules, Match, RollwiseError
from rollwise.progress import Progress
from rollwise.text import quoted
from rollwise_cli.views import cards, matches
from rollwise_cli.views.catalog import Catalog as Catalog
from rollwise_cli.views.refusals import for_page
from rollwise_cli.views.request import Json, Request


def answer(
    catalog: Catalog, route: str, request: Mapping[str, object], progress: Progress | None = None
) -> Json:
    """The answer to a question of the page, or `error`: why there is none, in the page's words."""
    if route not in ROUTES:
        return {"error": f"There is no route {quoted(route)}: reload the page."}
    try:
        return ROUTES[route](Request(catalog, request, progress))
    except RollwiseError as error:
        return {"error": for_page(error)}


def _games(request: Request) -> Json:
    first, *others = map(cards.game_view, request.catalog.games.values())
    games = [first, cards.game_view(HouseRules()), *others]
    return {"default": request.catalog.default, "games": games}


def _card(request: Request) -> Json:
    game, box, dice = request.game(), request.get("box", str), request.get("dice", list)
    card = game.card(request.get("card", str))
    if box is not None and dice is not None:
        card = card.fill(box, dice)
    elif box is not None:
        card = cards.corrected(game, card, box, request.get("points", int))
    return cards.card_view(card)


def _advise(request: Request) -> Json:
    advice = rollwise.advise(
        request.need("dice", list, str),
        game=request.game(),
        card=request.get("card", str),
        rolls_left=request.get("rolls_left", int),
        target=request.get("target", int),
        vs=request.get("vs", list),
        progress=request.progress,
    )
    return cards.advice_view(advice)


def _odds(request: Request) -> Json:
    card = request.game().card(request.get("card", str))
    target, vs = request.get("target", int), request.get("vs", list)
    return rollwise.odds(card, target=target, vs=vs, progress=request.progress).to_json()


def _hand(request: Request) -> Json:
    seat = ("rolls_left", "beat", "tied", "players_after", "leader_took")
    keys = {key: request.get(key, int, str) for key in seat}
    advice = rollwise.advise_hand(request.need("dice", str), house=request.house(), **keys)
    return cards.advice_view(advice, poker=True)


def _start(request: Request) -> Json:
    game = request.catalog.any_game(request.get("game", str))
    rules = request.house() if isinstance(game, HouseRules) else game
    match = Match.start(rules, request.need("players", list), bots=request.get("bots", list))
    return matches.match_view(matches.advanced(match, request.progress))


ROUTES: dict[str, Callable[[Request], Json]] = {
    "games": _games,
    "card": _card,
    "advise": _advise,
    "odds": _odds,
    "hand": _hand,
    "start": _start,
    "play": lambda request: matches.play(request.match(), request, request.progress),
    "review": lambda request: matches.review_view(
        rollwise.review(request.match(), progress=request.progress)
    ),
}
