"""Running jobs on a Dask cluster. Scheduling, retrying and transport are all Dask's.

Dask waits for ever for a process that is frozen, so every question here has a time limit.
"""

from __future__ import annotations

import asyncio
import os
import pickle
import warnings
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from rollwise.base.errors import RollwiseError
from rollwise.base.remarks import remark
from rollwise.base.sentences import Argument, Command, paragraph, say
from rollwise.base.text import printable
from rollwise.store.amounts import show_seconds
from rollwise.tiles import errands
from rollwise.tiles.errands import VERSIONS, Errand, check_version, the_worker
from rollwise.tiles.jobs import Job
from rollwise.tiles.plans import Plan
from rollwise.tiles.workers import Ended
from rollwise_tables import DamagedTableError

#: Seconds that an address has to answer as a scheduler.
PATIENCE = 5
#: Seconds without a word, after which a worker or the scheduler counts as frozen.
SILENCE = 30
#: Seconds in which workers that do answer must finish a tile. One takes a few seconds.
STALL = 600
#: The most jobs that are handed out and not yet done. That bounds a scheduler's task graph.
MOST_PENDING = 4096
_TRIES = 3
#: Seconds between ticks while no job ends.
_PAUSE = 0.1


class Cluster:
    def __init__(self, client: Any, errand: Errand) -> None:
        self._client, self._errand = client, errand
        #: When the scheduler had last heard from each worker, at our last look.
        self._last_seen: dict[str, float] = {}

    def run(self, jobs: Iterator[Job], ended: Ended, tick: Callable[[], None]) -> None:
        pending: dict[Any, Job] = {}
        over: SimpleQueue[Any] = SimpleQueue()
        while True:
            for job in islice(jobs, MOST_PENDING - len(pending)):
                future = self._submit(job)
                pending[future] = job
                future.add_done_callback(over.put)
            if not pending:
                return
            future = self._next_over(over, tick)
            ended(pending.pop(future), self._damage_met_by(future))

    def _submit(self, job: Job) -> Any:
        if self._client.status != "running":
            raise _lost()
        task = self._errand._replace(job=job).as_task()
        # Dask would answer a pure call from its memory, though the tile was damaged since.
        return self._client.submit(pickle.loads, task, pure=False, retries=_TRIES - 1)

    def _next_over(self, over: SimpleQueue[Any], tick: Callable[[], None]) -> Any:
        """The next task to end. Pauses are counted, as the clock runs on while we are suspended."""
        stalled = 0.0
        while True:
            for _ in range(round(SILENCE / _PAUSE)):
                with suppress(Empty):
                    return over.get(timeout=_PAUSE)
                tick()
            self._drop_silent_workers()
            stalled = stalled + SILENCE if self._last_seen else 0
            if stalled >= STALL:
                raise RollwiseError(
                    say("No worker has finished a tile for {time}.", time=show_seconds(stalled)),
                    code="cluster-stalled",
                    fix=say("Check the shared folder, and that the workers have no other work."),
                )

    def _damage_met_by(self, future: Any) -> DamagedTableError | None:
        """None for a task that succeeded. Any failure but a damaged tile is raised."""
        from distributed import KilledWorker

        if future.status == "cancelled":
            raise _lost()
        # A task has no result to fetch, so a worker that freezes after it holds nothing up.
        error = future.exception() if future.status == "error" else None
        if error is None or isinstance(error, DamagedTableError):
            return error
        if isinstance(error, RollwiseError | OSError):
            raise error
        if isinstance(error, KilledWorker):
            raise RollwiseError(
                say("One worker after another died on the same tile: their logs may say why."),
                code="workers-died",
                fix=say("If they lack memory, give {argument}.", argument=Argument("memory")),
            )
        self.check_workers()  # One that joined late may not even have Rollwise.
        raise RollwiseError(
            say("A tile failed {tries} times ({detail}).", tries=_TRIES, detail=_detail(error)),
            code="tile-failed",
            fix=say("The workers' logs may say why."),
        )

    def check_scheduler(self) -> None:
        for program in ("Python", "Dask"):
            found = _ask(self._client, partial(self._client.run_on_scheduler, VERSIONS[program]))
            check_version(say("The scheduler"), program, found, VERSIONS[program]())

    def check_workers(self) -> None:
        """Refuse a cluster with a worker that cannot help. Each job checks a later one."""
        addresses = list(self._look())

        async def check_all() -> list[Any]:
            checks = [asyncio.wait_for(self._check(address), SILENCE) for address in addresses]
            return await asyncio.gather(*checks, return_exceptions=True)

        faults = dict(zip(addresses, self._client.sync(check_all), strict=True))
        unfit = [fault for fault in faults.values() if isinstance(fault, RollwiseError)]
        if len(unfit) > 1:
            in_all = say("In all, {unfit} of {all} cannot help.", unfit=len(unfit), all=len(faults))
            unfit[0].cause = paragraph([unfit[0].cause, in_all])
        if unfit:
            raise unfit[0]
        self._drop([address for address in faults if isinstance(faults[address], TimeoutError)])
        self._last_seen = self._look()
        if not self._last_seen:
            remark(say("The scheduler has no workers yet. Waiting for one to join."))

    async def _check(self, address: str) -> None:
        async def answer_to(function: Callable[..., Any], *arguments: Any) -> Any:
            how = {"workers": [address], "on_error": "return"}
            answer = (await self._client.run(function, *arguments, **how))[address]
            if isinstance(answer, RollwiseError | OSError):
                raise answer  # A worker that has just died, with an OSError, is Dask's concern.
            return answer

        who = the_worker(address)
        for program, ask in VERSIONS.items():
            found = await answer_to(ask)
            check_version(who, program, None if isinstance(found, Exception) else found, ask())
        if error := await answer_to(errands.run, *self._errand.arguments()):
            raise RollwiseError(
                say("{who} failed its check ({detail}).", who=who, detail=_detail(error)),
                code="worker-failed",
                fix=say("Install the same build of Rollwise there."),
            )

    def _look(self) -> dict[str, float]:
        """The workers, and when the scheduler last heard from each."""
        about = _ask(self._client, lambda: self._client.scheduler.identity(n_workers=-1))
        return {address: worker["last_seen"] for address, worker in about["workers"].items()}

    def _drop_silent_workers(self) -> None:
        before, now = self._last_seen, self._look()
        self._last_seen = now
        self._drop([address for address in now if now[address] == before.get(address)])
        if before and not now:
            remark(say("The scheduler has no workers left. Waiting for one to join."))

    def _drop(self, frozen: list[str]) -> None:
        """Have Dask give their tiles to others, as it would itself after some minutes."""
        if not frozen:
            return
        if set(frozen) >= set(self._look()):
            raise RollwiseError(
                say("No worker has answered for {time}.", time=show_seconds(SILENCE)),
                code="workers-frozen",
                fix=say("Start them again."),
            )
        for address in frozen:
            remark(say("{who} no longer answers. Going on without it.", who=the_worker(address)))
        # The client's own method refuses a worker without a nanny, which the scheduler removes.
        how = {"timeout": SILENCE / 3, "on_error": "return", "stimulus_id": "rollwise-frozen"}
        _ask(self._client, lambda: self._client.scheduler.restart_workers(workers=frozen, **how))


def _ask(client: Any, question: Callable[[], Awaitable[Any]]) -> Any:
    """The scheduler's answer. On the client's own thread, its methods give awaitables."""
    if client.status == "running":
        with suppress(OSError):
            return client.sync(question, callback_timeout=SILENCE)
    raise _lost()


def _lost() -> RollwiseError:
    return RollwiseError(say("The scheduler no longer answers."), code="scheduler-lost")


def _detail(error: BaseException) -> str:
    return printable(f"{type(error).__name__}: {error}")


async def _greet(address: str) -> None:
    """A client's own timeout leaves out the handshake, so a silent port would hold it for ever."""
    from distributed import Security
    from distributed.comm.core import connect

    arguments = Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    async with asyncio.timeout(PATIENCE):
        connection = await connect(address, **arguments)  # type: ignore[no-untyped-call]
        await connection.close()


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise RollwiseError(
            say("Solving on a cluster needs the extra cluster."),
            code="missing-extra",
            fix=say("Run {command}.", command=Command("`pip install distributed`")),
        ) from None
    try:
        # On a thread of its own, since a notebook's thread has an event loop already.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _greet(address)).result()
        # We name the versions that matter ourselves.
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            client: Any = Client(address, timeout=PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:  # Another kind of server can set off almost any error.
        if isinstance(error, OSError | MemoryError):
            cause = say("No Dask scheduler answered at {address}.", address=address)
        else:
            cause = say(
                "No Dask scheduler answered at {address} ({detail}).",
                address=address,
                detail=_detail(error),
            )
        fix = say("Check the address, and that the scheduler is running.")
        raise RollwiseError(cause, code="no-scheduler", fix=fix) from None
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close()


def count_threads(address: str) -> int:
    with _connected(address) as client:
        return int(sum(_ask(client, client.nthreads).values()))


@contextmanager
def cluster_for(plan: Plan, root: str, address: str, budget: int | None) -> Iterator[Cluster]:
    """The scheduler's workers, once each of them has shown that it can help."""
    token = os.path.join(root, f"token-{os.urandom(8).hex()}")
    with _connected(address) as client:
        open(token, "xb").close()
        try:
            cluster = Cluster(client, Errand(plan, token, budget))
            cluster.check_scheduler()
            cluster.check_workers()
            yield cluster
        finally:
            with suppress(OSError):
                os.remove(token)
