"""Running a kernel on threads, in chunks short enough for progress and a prompt Ctrl-C."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Self, TypeVar

from rollwise.progress import Progress
from rollwise.text import whole

Job = Callable[[int, int], None]
T = TypeVar("T")

MAX_THREADS = 256
#: The fewest and the most states in a chunk: from under a millisecond to some tens of them.
_CHUNK = (1 << 10, 1 << 17)
#: Seconds between reports of progress.
_PAUSE = 0.1


def thread_count(threads: int | None = None) -> int:
    if threads is not None:
        return whole(threads, "threads", 1, MAX_THREADS)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_THREADS)


class Team:
    """Threads that last for one solve, so a later `fork` finds none.

    The caller's thread only waits, even while a kernel compiles, and so it sees Ctrl-C at once.
    """

    def __init__(
        self,
        threads: int | None = None,
        progress: Progress | None = None,
        task: str = "",
        total: float = 1,
    ) -> None:
        self.size = thread_count(threads)
        self._progress, self._task, self._total = progress, task, max(total, 1)
        self.done = 0.0
        self._stopped = False
        self._orders: SimpleQueue[tuple[Job, Iterator[tuple[int, int]]] | None] = SimpleQueue()
        self._reports: SimpleQueue[BaseException | None] = SimpleQueue()
        self._share = self._told = 0.0

    def __enter__(self) -> Self:
        self._tell(0)
        for _ in range(self.size):
            threading.Thread(target=self._work, name="rollwise").start()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._stopped = True
        for _thread in range(self.size):
            self._orders.put(None)
        if failure is None:
            self._tell(1)

    def run(self, job: Job, count: int, states: float) -> None:
        """Call `job(start, stop)` to cover `range(count)`, which holds about so many states."""
        self._share = states / max(count, 1)
        least, most = (int(size / (self._share or 1e-9)) + 1 for size in _CHUNK)
        least = min(least, -(-count // self.size))
        # Chunks shrink towards the end, so that the threads finish together.
        edges = [0]
        while (left := count - edges[-1]) > 0:
            edges.append(edges[-1] + min(max(left // (2 * self.size), least), most, left))
        # Threads share this iterator. Taking from a list's iterator is atomic.
        chunks = iter(list(pairwise(edges)))
        self._tell_now_and_then()
        busy = min(len(edges) - 1, self.size)
        for _ in range(busy):
            self._orders.put((job, chunks))
        while busy:
            try:
                failure = self._reports.get(timeout=_PAUSE)
            except Empty:
                self._tell_now_and_then()
                continue
            if failure is not None:
                raise failure
            busy -= 1

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """The result of one call, made on one of the threads."""
        results: list[T] = []
        self.run(lambda _, __: results.append(function(*arguments)), 1, 0)
        return results[0]

    def _work(self) -> None:
        for job, chunks in iter(self._orders.get, None):
            try:
                for start, stop in chunks:
                    if self._stopped:
                        return
                    job(start, stop)
                    self.done += (stop - start) * self._share
                self._reports.put(None)
            except BaseException as failure:
                self._reports.put(failure)

    def _tell_now_and_then(self) -> None:
        if time.monotonic() - self._told >= _PAUSE:
            self._tell(min(self.done / self._total, 0.999))

    def _tell(self, share: float) -> None:
        self._told = time.monotonic()
        if self._progress is not None:
            self._progress(self._task, share)
