"""Running work on threads, in chunks short enough for progress and a prompt Ctrl-C.

The threads last for one call, so a later `fork` finds none. The caller's thread only waits, even
while a kernel compiles, and so it sees Ctrl-C at once.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from math import ceil
from threading import Event, current_thread, main_thread

from rollwise.base.errors import RollwiseError
from rollwise.base.sentences import Argument, say
from rollwise.base.text import whole

#: Does the items from `start` to `stop`.
Work = Callable[[int, int], None]
#: Told now and then, on the caller's thread, how many states are done. It may raise to stop.
Report = Callable[[float], None]

MAX_THREADS = 256
#: The fewest and the most states in a chunk: from under a millisecond to some tens of them.
_LEAST_STATES, _MOST_STATES = 1 << 10, 1 << 17
#: Seconds between ticks.
_PAUSE = 0.1


def thread_count(threads: int | None = None) -> int:
    if threads is not None:
        return whole(threads, say("The number of threads"), 1, MAX_THREADS)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_THREADS)


@cache
def _import_pools() -> None:
    """A fork that has waited for LLVM to load would otherwise land in this import."""
    from rollwise.native.obstacles import llvm_lock

    with llvm_lock:
        import concurrent.futures.thread  # noqa: F401


def on_threads(
    task: Callable[[Event], None], count: int, tick: Callable[[], None], must_end: bool = False
) -> None:
    """Run the task on so many threads, and tick on this one until they have all ended.

    If a task or the tick raises, the event tells the tasks to stop. The error comes at once, unless
    they `must_end` first.
    """
    _import_pools()
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

    pool, is_over = ThreadPoolExecutor(max(count, 1), "rollwise"), Event()
    try:
        try:
            busy = {pool.submit(task, is_over) for _ in range(count)}
        except RuntimeError:
            raise RollwiseError(
                say("The system would not start {threads} threads.", threads=count),
                code="no-threads",
                fix=say("Ask for fewer with {argument}.", argument=Argument("threads")),
            ) from None
        while busy:
            ended, busy = wait(busy, _PAUSE, FIRST_EXCEPTION)
            for future in ended:
                future.result()
            tick()
        pool.shutdown()
    finally:
        is_over.set()
        pool.shutdown(wait=must_end, cancel_futures=True)


def in_chunks(
    prepare: Callable[[], Work],
    count: int,
    states: float,
    threads: int | None,
    report: Report | None = None,
) -> None:
    """Do `count` items, which hold about so many states. Each thread prepares its own work."""
    threads, states_each = thread_count(threads), states / max(count, 1)
    chunks = list(pairwise(_edges(count, states_each, threads)))
    # The threads share these. Taking from a list's iterator is atomic, and so is appending.
    waiting = iter(chunks)
    done: list[int] = []

    def take_chunks(is_over: Event) -> None:
        work = prepare()
        for start, stop in waiting:
            if is_over.is_set():
                return
            work(start, stop)
            done.append(stop - start)

    def tick() -> None:
        if report is not None:
            report(states * (sum(done) / count))

    on_threads(take_chunks, min(len(chunks), threads), tick)


def after(done: float, report: Report | None) -> Report:
    """A report for work that follows on from so many states."""
    return lambda more: report(done + more) if report else None


def compile_only(prepare: Callable[[], object]) -> None:
    """Prepare the work and do none of it.

    Ctrl-C reaches only the main thread, and would leave numba half imported, so that one waits.
    """

    def task(is_over: Event) -> None:
        prepare()

    if current_thread() is main_thread():
        on_threads(task, 1, lambda: None)
    else:
        prepare()


def _edges(count: int, states_each: float, threads: int) -> list[int]:
    """Where each chunk starts and ends. Chunks shrink, so that the threads finish together."""
    states_each = max(states_each, 1e-9)
    most = int(_MOST_STATES / states_each) + 1
    least = min(int(_LEAST_STATES / states_each) + 1, ceil(count / threads))
    edges = [0]
    while edges[-1] < count:
        left = count - edges[-1]
        size = max(left // (2 * threads), least)
        edges.append(edges[-1] + min(size, most, left))
    return edges
