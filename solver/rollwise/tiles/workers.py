"""Running jobs on tiles. Here on this machine's threads; `cluster` does it on Dask."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from threading import Event, Lock
from typing import NamedTuple, Protocol

from rollwise.native.threads import on_threads
from rollwise.tiles.jobs import Job, Means
from rollwise.tiles.plans import Shares
from rollwise_tables import DamagedTableError

#: Told of each job that has ended, with the damage that stopped it, if any did.
Ended = Callable[[Job, DamagedTableError | None], None]


class Workers(Protocol):
    def run(self, jobs: Iterator[Job], ended: Ended, tick: Callable[[], None]) -> None:
        """Do all the jobs. Both functions are called on the caller's thread, and may raise."""


class Threads(NamedTuple):
    threads: int
    shares: Shares

    def run(self, jobs: Iterator[Job], ended: Ended, tick: Callable[[], None]) -> None:
        taking = Lock()
        outcomes: deque[tuple[Job, DamagedTableError | None]] = deque()

        def take_jobs(is_over: Event) -> None:
            while not is_over.is_set():
                with taking:
                    job = next(jobs, None)
                if job is None:
                    return
                try:
                    job(self._means(job, is_over))
                    outcomes.append((job, None))
                except DamagedTableError as damage:
                    # Its traceback would keep the job's memory.
                    outcomes.append((job, damage.with_traceback(None)))

        def pass_on() -> None:
            while outcomes:
                ended(*outcomes.popleft())
            tick()

        # No job may still be writing when the solve lets go of its folder.
        on_threads(take_jobs, self.shares.jobs, pass_on, must_end=True)

    def _means(self, job: Job, is_over: Event) -> Means:
        def stop_if_over(states: float) -> None:
            if is_over.is_set():
                raise CancelledError

        # Where the budget or the layer has too few tiles for the threads, they share tiles.
        at_once = min(self.shares.jobs, job.tiles.cut.tiles)
        threads = (self.threads + job.tile % at_once) // at_once
        return Means(threads, self.shares.room, stop_if_over)
