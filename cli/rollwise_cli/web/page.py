"""The routes that only the page uses: a shell round `views.answer`."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import AsyncIterator
from functools import partial

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from rollwise import RollwiseError
from rollwise.base.sentences import say
from rollwise.base.text import decode
from rollwise.reading.notation import read_json
from rollwise_cli.views import Catalog, answer
from rollwise_cli.views.request import Json
from rollwise_cli.web.guard import read_body
from rollwise_cli.web.lanes import Lanes, stopped
from rollwise_cli.web.replies import refusal, reply

#: A trend sends many records at once.
MAX_PAGE_BODY = 1024 * 1024
#: These share the API's queue, so that they never hold up a move.
_SLOW = ("odds", "review", "trend", "problem")
_REPORT_SECONDS = 0.25


class _Lines(StreamingResponse):
    media_type = "application/x-ndjson"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        except asyncio.CancelledError:
            # Ctrl-C. An answer that is left open would be logged with a traceback.
            await send({"type": "http.response.body", "body": to_json(refusal(stopped()))})


class Page:
    def __init__(self, catalog: Catalog, slow: Lanes) -> None:
        self._catalog, self._slow, self._moves = catalog, slow, Lanes()
        self._building = threading.Lock()

    async def ask(self, request: Request, route: str) -> Response:
        asked = read_json(decode(await read_body(request, MAX_PAGE_BODY)))
        if route == "build":
            return _Lines(self._build(asked))
        lanes = self._slow if route in _SLOW else self._moves
        return reply(await lanes.slow(request, partial(answer, self._catalog, route, asked)))

    async def _build(self, asked: Json) -> AsyncIterator[bytes]:
        """A line of progress now and then, and then the answer. Hanging up stops the solve."""
        latest: Json = {"share": 0.0}
        has_left = threading.Event()

        def progress(task: str, share: float) -> None:
            latest.update(task=task, share=share)
            if has_left.is_set():
                raise RollwiseError(say("The build was stopped."), code="client-left")

        def build() -> Json:
            with self._building:
                return answer(self._catalog, "build", asked, progress)

        work = asyncio.ensure_future(asyncio.to_thread(build))
        try:
            while not work.done():
                yield to_json(dict(latest)) + b"\n"
                await asyncio.wait([work], timeout=_REPORT_SECONDS)
            yield to_json(work.result())
        finally:
            has_left.set()
