"""All that the page asks, answered without a framework: by the server, or in the browser."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

import rollwise
from rollwise import Game, InputError, RollwiseError, TooLargeError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise_cli.views import advice, cards, matches, positions, practice, reviews
from rollwise_cli.views.catalog import Catalog as Catalog
from rollwise_cli.views.refusals import quick_build, refusal
from rollwise_cli.views.request import Json, Request
from rollwise_cli.views.voice import DataVoice, PageVoice


def answer(
    catalog: Catalog, route: str, request: Mapping[str, object], progress: Progress | None = None
) -> Json:
    """The answer to a question of the page, or `error`: why there is none, in the page's words.

    They are English, unless the request asks for them `as_data`, to translate.
    """

    def report(task: str, share: float) -> None:
        if progress is not None:
            progress(PageVoice().words(task), share)

    asked = Request(catalog, request, report if progress else None)
    try:
        asked = asked.with_own_rules()
        found = _route(route)(asked)
    except RollwiseError as error:
        found = refusal(error, asked)
    voice = DataVoice(_game_if_any(asked)) if request.get("as_data") else PageVoice()
    spoken: Json = voice.spoken(found)
    return spoken


def _game_if_any(request: Request) -> Game | None:
    with suppress(InputError):
        return request.game()
    return None


def _route(name: str) -> Callable[[Request], Json]:
    if name not in ROUTES:
        raise InputError(
            say("There is no route {route}.", route=quoted(name)),
            code="unknown-route",
            fix=say("Reload the page."),
        )
    return ROUTES[name]


def _table(request: Request) -> Json:
    return positions.table(request) if request.has("position") else matches.table(request)


def _cheatsheet(request: Request) -> Json:
    # Only here, since its imports would slow the engine's start in a browser.
    from rollwise_cli.views.cheat_sheets import cheatsheet

    return cheatsheet(request)


def _build(request: Request) -> Json:
    goal, up_to = request.need("goal", str), request.get("up_to", int)
    if not quick_build(request, goal, up_to):
        raise TooLargeError(
            say("This table takes too long to build from the page."), code="too-large"
        )
    rollwise.solve(request.game(), goal, up_to=up_to, progress=request.progress)
    return {}


ROUTES: dict[str, Callable[[Request], Json]] = {
    "games": cards.games,
    "game": cards.game,
    "rules": cards.rules,
    "start": matches.start,
    "table": _table,
    "score": advice.score,
    "advise": advice.advise,
    "odds": advice.odds,
    "review": reviews.review,
    "trend": reviews.trend,
    "problem": practice.problem,
    "grade": practice.grade,
    "cheatsheet": _cheatsheet,
    "build": _build,
}
