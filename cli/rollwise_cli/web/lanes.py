"""Where work runs. Quick answers are made at once, and slow ones queue for a few threads."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from fastapi import HTTPException, Request

from rollwise import Game, RollwiseError, TooLargeError
from rollwise.base.progress import Progress
from rollwise.store.points import points_table
from rollwise_cli.views.request import Json as Json

Work = Callable[[Progress | None], Json]

#: Two, so that one long chart does not hold up a move. Each may use every core.
RUNNING = 2
WAITING = 30
#: A review is many searches, each short enough to start, so only a clock can bound their sum.
MOST_SECONDS = 60


class Lanes:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(RUNNING)
        # The loop would wait for threads of its own before it stops, and so delay Ctrl-C.
        self._threads = ThreadPoolExecutor(RUNNING)
        self._admitted = 0
        self._solved: set[Game] = set()

    async def for_points(self, request: Request, game: Game, work: Work) -> Json:
        """Work that is a look-up once the game's table is at hand."""
        if game in self._solved:
            return work(None)

        def first(progress: Progress | None) -> Json:
            answer = work(progress)
            with suppress(RollwiseError):
                points_table(game, None, progress)
                self._solved.add(game)
            return answer

        return await self.slow(request, first)

    async def slow(self, request: Request, work: Work) -> Json:
        if self._admitted >= RUNNING + WAITING:
            busy = "The server is busy with other slow questions: try again in a few seconds."
            raise HTTPException(429, busy, {"Retry-After": "2"})
        self._admitted += 1
        try:
            async with self._turns:
                # The page hangs up on a question as soon as the position changes.
                if await request.is_disconnected():
                    raise HTTPException(408, "The client left before its turn came.")
                return await asyncio.wrap_future(self._threads.submit(work, _deadline()))
        except asyncio.CancelledError:
            raise HTTPException(503, "The server was stopped: start it again.") from None
        finally:
            self._admitted -= 1


def _deadline() -> Progress:
    end = time.monotonic() + MOST_SECONDS

    def check(task: str, share: float) -> None:
        if share < 1 and time.monotonic() >= end:
            raise TooLargeError(
                f"This takes more than the server's limit of {MOST_SECONDS} s: "
                "ask it on the command line."
            )

    return check
