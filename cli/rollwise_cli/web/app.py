"""The application: routes, the page's files, and one shape for every refusal."""

from __future__ import annotations

import mimetypes
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path
from typing import Any, get_type_hints

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import rollwise
from rollwise import InputError, RollwiseError
from rollwise.base.sentences import say, verbatim
from rollwise.base.text import quoted
from rollwise_cli.views import Catalog
from rollwise_cli.web.api import Api
from rollwise_cli.web.guard import Guard, read_body
from rollwise_cli.web.lanes import Json, Lanes
from rollwise_cli.web.page import Page
from rollwise_cli.web.queries import Query
from rollwise_cli.web.replies import Refusal, refusal, refuse, reply

STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".po": "text/plain",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


def create_app(catalog: Catalog, names: Collection[str] = ()) -> FastAPI:
    """`names` opens the server to a network, under these host names and any bare address."""
    # FastAPI's pages of documentation load their scripts from the internet.
    app = FastAPI(title="Rollwise", version=rollwise.__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, names=names)
    for failure in (RollwiseError, HTTPException, ClientDisconnect):
        app.add_exception_handler(failure, _refuse)

    @app.get("/api/health", operation_id="health")
    async def health() -> Response:
        """The `version` of a server that is up."""
        return reply({"version": rollwise.__version__})

    lanes = Lanes()
    api = Api(catalog, lanes)
    for public in (api.advise, api.odds, api.score, api.hand, api.review):
        _post(app, public)

    @app.get("/api/games", operation_id="games")
    async def games() -> Response:
        """The scorecard `games` that a request can name, and the `default`."""
        listed = [{"id": id, "name": game.name} for id, game in catalog.games.items()]
        return reply({"default": catalog.game(None).id, "games": listed})

    app.post("/page/{route}", include_in_schema=False)(Page(catalog, lanes).ask)

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return FileResponse(STATIC / "index.html")

    # Windows' registry may give these other types, and a browser then refuses the files.
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _post(app: FastAPI, answer: Callable[[Request, Any], Awaitable[Json]]) -> None:
    """Add a route that reads its own body, to bound its size and to word its faults."""
    query: type[Query] = get_type_hints(answer)["query"]

    async def route(request: Request) -> Response:
        return reply(await answer(request, query.read(await read_body(request))))

    content = {"application/json": {"schema": query.model_json_schema()}}
    app.post(
        f"/api/{answer.__name__}",
        name=answer.__name__,
        operation_id=answer.__name__,
        description=answer.__doc__,
        responses={"4XX": {"model": Refusal}},
        openapi_extra={"requestBody": {"required": True, "content": content}},
    )(route)


async def _refuse(request: Request, failure: Exception) -> Response:
    if isinstance(failure, RollwiseError):
        return refuse(failure)
    if not isinstance(failure, HTTPException):
        return refuse(RollwiseError(say("The client has left."), code="client-left"))
    error = InputError(verbatim(failure.detail), code="bad-request")
    if failure.status_code in (404, 405):
        error = InputError(
            say("There is no route {route}.", route=quoted(f"{request.method} {request.url.path}")),
            code="unknown-route",
            fix=say("/openapi.json lists them."),
        )
    return reply(refusal(error), failure.status_code, failure.headers)
