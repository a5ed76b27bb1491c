"""All that the page asks, answered without a framework: by the server, or in the browser."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import rollwise
from rollwise import RollwiseError
from rollwise.base.progress import Progress
from rollwise.base.text import quoted
from rollwise_cli.views import advice, cards, matches, positions, practice, reviews
from rollwise_cli.views.catalog import Catalog as Catalog
from rollwise_cli.views.refusals import quick_build, refusal
from rollwise_cli.views.request import Json, Request


def answer(
    catalog: Catalog, route: str, request: Mapping[str, object], progress: Progress | None = None
) -> Json:
    """The answer to a question of the page, or `error`: why there is none, in the page's words."""
    if route not in ROUTES:
        return {"error": f"There is no route {quoted(route)}: reload the page."}
    asked = Request(catalog, request, progress)
    try:
        return ROUTES[route](asked)
    except RollwiseError as error:
        return refusal(error, asked)


def _table(request: Request) -> Json:
    return positions.table(request) if request.has("position") else matches.table(request)


def _build(request: Request) -> Json:
    goal, up_to = request.need("goal", str), request.get("up_to", int)
    if not quick_build(request, goal, up_to):
        return {"error": "This table takes too long to build from the page."}
    rollwise.solve(request.game(), goal, up_to=up_to, progress=request.progress)
    return {}


ROUTES: dict[str, Callable[[Request], Json]] = {
    "games": cards.games,
    "start": matches.start,
    "table": _table,
    "score": advice.score,
    "advise": advice.advise,
    "odds": advice.odds,
    "review": reviews.review,
    "trend": reviews.trend,
    "problem": practice.problem,
    "grade": practice.grade,
    "build": _build,
}
