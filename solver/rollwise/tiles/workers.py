"""Running jobs on tiles, a bounded number at a time. Here on threads; `cluster` does it on Dask."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from rollwise.base.errors import RollwiseError
from rollwise.tiles.plans import Shares
from rollwise.tiles.tiles import Job, Means

AnyJob = TypeVar("AnyJob", bound=Job)

#: The most jobs that are handed out and not yet done. That bounds a scheduler's task graph.
MOST_PENDING = 4096
#: Seconds between signs of life while no job ends.
_PAUSE = 0.1
TILES_ARE_KEPT = "Finished tiles are kept, and the same solve goes on from them."


class Workers(ABC):
    @abstractmethod
    def submit(self, job: Job) -> Future[Any]: ...

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def run(self, jobs: Iterable[AnyJob], tick: Callable[[], None]) -> Iterator[tuple[AnyJob, Any]]:
        """Each job with its result, as they end."""
        waiting = iter(jobs)
        pending: dict[Future[Any], AnyJob] = {}
        ended: SimpleQueue[Future[Any]] = SimpleQueue()
        while True:
            for job in islice(waiting, MOST_PENDING - len(pending)):
                future = self.submit(job)
                pending[future] = job
                future.add_done_callback(ended.put)
            if not pending:
                return
            try:
                future = ended.get(timeout=_PAUSE)
            except Empty:
                tick()
            else:
                yield pending.pop(future), self.result(future)


class Threads(Workers):
    def __init__(self, threads: int, shares: Shares) -> None:
        self._threads, self._shares = threads, shares
        self._pool = ThreadPoolExecutor(shares.jobs, "rollwise-tile")
        self._is_closed = False

    def submit(self, job: Job) -> Future[Any]:
        # Where the budget or the layer has too few tiles for the threads, they share tiles.
        at_once = min(self._shares.jobs, job.tiles.cut.tiles)
        threads = (self._threads + job.tile % at_once) // at_once
        means = Means(threads, self._shares.room, self._stop_if_closed)
        try:
            return self._pool.submit(lambda: job(means))
        except RuntimeError:
            raise RollwiseError(
                f"The system would not start {self._threads} threads. "
                "Ask for fewer with `threads=`."
            ) from None

    def close(self) -> None:
        self._is_closed = True
        self._pool.shutdown(cancel_futures=True)

    def _stop_if_closed(self, _: float) -> None:
        if self._is_closed:
            raise CancelledError
