"""Running work on threads, in chunks short enough for progress and a prompt Ctrl-C.

The threads last for one call, so a later `fork` finds none. The caller's thread only waits, even
while a kernel compiles, and so it sees Ctrl-C at once.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from itertools import pairwise

from rollwise.base.errors import RollwiseError
from rollwise.base.text import whole

#: Does the items from `start` to `stop`.
Work = Callable[[int, int], None]
#: Told now and then, on the caller's thread, how many states are done. It may raise to stop.
Report = Callable[[float], None]

MAX_THREADS = 256
#: The fewest and the most states in a chunk: from under a millisecond to some tens of them.
_LEAST_STATES, _MOST_STATES = 1 << 10, 1 << 17
#: Seconds between reports.
_PAUSE = 0.1


def thread_count(threads: int | None = None) -> int:
    if threads is not None:
        return whole(threads, "`threads=`", 1, MAX_THREADS)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_THREADS)


def in_chunks(
    prepare: Callable[[], Work],
    count: int,
    states: float,
    threads: int | None,
    report: Report | None = None,
) -> None:
    """Do `count` items, which hold about so many states. Each thread prepares its own work."""
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

    size, states_each = thread_count(threads), states / max(count, 1)
    edges = _edges(count, states_each, size)
    # The threads share this. Taking from a list's iterator is atomic.
    chunks = iter(list(pairwise(edges)))
    done, is_over = 0.0, False

    def take_chunks() -> None:
        nonlocal done
        work = prepare()
        for start, stop in chunks:
            if is_over:
                return
            work(start, stop)
            done += (stop - start) * states_each

    pool = ThreadPoolExecutor(size, "rollwise")
    try:
        try:
            busy = {pool.submit(take_chunks) for _ in range(min(len(edges) - 1, size))}
        except RuntimeError:
            raise RollwiseError(
                f"The system would not start {size} threads. Ask for fewer with `threads=`."
            ) from None
        while busy:
            finished, busy = wait(busy, _PAUSE, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            if report is not None:
                report(done if busy else states)
        pool.shutdown()
    finally:
        is_over = True
        pool.shutdown(wait=False, cancel_futures=True)


def after(done: float, report: Report | None) -> Report:
    """A report for work that follows on from so many states."""
    return lambda more: report(done + more) if report else None


def compile_only(prepare: Callable[[], Work]) -> None:
    """Prepare the work and do none of it."""

    def nothing_to_do() -> Work:
        prepare()
        return lambda start, stop: None

    in_chunks(nothing_to_do, 1, 0, 1)


def _edges(count: int, states_each: float, threads: int) -> list[int]:
    """Chunks shrink towards the end, so that the threads finish together."""
    least, most = (int(size / (states_each or 1e-9)) + 1 for size in (_LEAST_STATES, _MOST_STATES))
    least = min(least, -(-count // threads))
    edges = [0]
    while (left := count - edges[-1]) > 0:
        edges.append(edges[-1] + min(max(left // (2 * threads), least), most, left))
    return edges
