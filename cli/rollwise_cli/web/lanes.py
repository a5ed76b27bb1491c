"""Where work runs. Quick answers are made at once, and slow ones queue for a few threads."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from fastapi import Request
from starlette.requests import ClientDisconnect

from rollwise import Game, RollwiseError, TooLargeError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Command, say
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
        """Work in a thread. It stops at its next report of progress once the client has left."""
        if self._admitted >= RUNNING + WAITING:
            raise RollwiseError(
                say("The server is busy with other slow questions."),
                code="busy",
                fix=say("Try again in a few seconds."),
            )
        self._admitted += 1
        has_left = threading.Event()
        watching = asyncio.ensure_future(_watch(request, has_left))
        try:
            async with self._turns:
                # The page hangs up on a question as soon as the position changes.
                if has_left.is_set():
                    raise ClientDisconnect
                return await asyncio.wrap_future(self._threads.submit(work, _limits(has_left)))
        except asyncio.CancelledError:
            raise stopped() from None
        finally:
            watching.cancel()
            self._admitted -= 1


def stopped() -> RollwiseError:
    return RollwiseError(say("Rollwise was stopped."), code="stopped", fix=say("Start it again."))


async def _watch(request: Request, has_left: threading.Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    has_left.set()


def _limits(has_left: threading.Event) -> Progress:
    end = time.monotonic() + MOST_SECONDS

    def check(task: str, share: float) -> None:
        if share >= 1:
            return  # What is finished is worth storing.
        if has_left.is_set():
            # Not an error of ours, which a view would take as a cue to try a cheaper goal.
            raise ClientDisconnect
        if time.monotonic() >= end:
            raise TooLargeError(
                say(
                    "This takes more than the server's limit of {seconds} s.", seconds=MOST_SECONDS
                ),
                code="too-slow",
                fix=say("Ask it on the command line, with {command}.", command=Command("rollwise")),
            )

    return check
