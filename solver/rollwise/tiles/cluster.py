"""Running jobs on a Dask cluster. Scheduling, retrying and transport are all Dask's."""

from __future__ import annotations

import asyncio
import os
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NamedTuple

from rollwise.base.errors import RollwiseError
from rollwise.base.remarks import remark
from rollwise.base.text import counted, printable
from rollwise.store.cost import machine_memory, show_bytes, show_least
from rollwise.tiles.plans import DASK_MEMORY, Plan
from rollwise.tiles.tiles import Job, Means
from rollwise.tiles.workers import TILES_ARE_KEPT, Workers

#: Seconds that a scheduler has to answer.
PATIENCE = 5
#: Dask pauses a worker at 80% of its memory limit.
_USABLE = 0.75


class _Errand(NamedTuple):
    """What a worker is sent. Without a job, it only checks that it could do one."""

    plan: Plan
    #: A file that this solve alone has put among its tiles.
    token: str
    budget: int | None
    job: Job | None = None

    def __call__(self, worker: Any) -> tuple[str | None, Any]:
        """Why the worker cannot help, to follow "The worker ...", and the job's result."""
        root, threads = os.path.dirname(self.token), worker.state.nthreads
        tables = printable(os.path.dirname(root))
        if not os.path.exists(self.token):
            return f"cannot see {tables}. Share that folder, under the same path", None
        if not os.access(root, os.W_OK):
            return f"may not write to {tables}. Give its user that right", None
        limit = (worker.memory_manager.memory_limit or machine_memory()) * _USABLE
        budget, needs = min(limit, self.budget or limit), self.plan.needs
        least = DASK_MEMORY + needs.base + threads * (needs.job + needs.least_room)
        if least > budget:
            return (
                f"needs {show_least(least)} for {counted(threads, 'thread')}, and may use "
                f"{show_bytes(budget)}. Give it fewer threads or more memory"
            ), None
        room = self.plan.shares(threads, budget - DASK_MEMORY).room
        return None, self.job(Means(room=room)) if self.job else None


def _doer() -> Callable[..., tuple[str, str | None, Any]]:
    """Dask sends an inner function as code, so it runs where Rollwise is missing or differs."""

    def do(version: str, errand: bytes, dask_worker: Any = None) -> tuple[str, str | None, Any]:
        """The worker's name, why it cannot help, and the result."""
        worker = dask_worker or import_module("distributed").get_worker()
        try:
            found = f"Rollwise {import_module('rollwise').__version__}"
        except ImportError:
            found = "no Rollwise"
        if found != f"Rollwise {version}":
            return worker.address, f"has {found}. Install Rollwise {version} there", None
        try:
            run = pickle.loads(errand)
        except (ImportError, AttributeError, TypeError):
            return worker.address, f"has another build of {found}. Install the same one", None
        return worker.address, *run(worker)

    return do


class Cluster(Workers):
    def __init__(self, client: Any, errand: _Errand) -> None:
        self._client, self._errand = client, errand
        self._do, self._version = _doer(), import_module("rollwise").__version__
        # Dask would answer a pure call from its memory, though the tile was damaged since.
        self._executor = client.get_executor(pure=False)

    def check_workers(self) -> None:
        """Those that join later are checked by each job."""
        answers = self._client.run(
            self._do, self._version, pickle.dumps(self._errand), on_error="return"
        )
        if not answers:
            remark("The scheduler has no workers yet. Waiting for one to join.")
        unfit = []
        for address, answer in answers.items():
            # One that has just died is Dask's concern.
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                unfit.append(f"The worker {address} failed its check: {answer!r}.")
            elif isinstance(answer, tuple) and answer[1]:
                unfit.append(f"The worker {address} {answer[1]}.")
        if unfit:
            more = f" In all, {len(unfit)} of {len(answers)} cannot help." if unfit[1:] else ""
            raise RollwiseError(unfit[0] + more)

    def submit(self, job: Job) -> Future[Any]:
        errand = pickle.dumps(self._errand._replace(job=job))
        if self._client.status != "running":
            raise _lost()
        future: Future[Any] = self._executor.submit(self._do, self._version, errand)
        return future

    def result(self, future: Future[Any]) -> Any:
        from distributed import KilledWorker

        try:
            address, unfit, result = future.result()
        except CancelledError:
            raise _lost() from None
        except KilledWorker:
            raise RollwiseError(
                "One worker after another died on the same tile: their logs may say why. "
                f"If they lack memory, give `memory=`. {TILES_ARE_KEPT}"
            ) from None
        if unfit:
            raise RollwiseError(f"The worker {address} {unfit}. {TILES_ARE_KEPT}")
        return result


def _lost() -> RollwiseError:
    return RollwiseError(f"The scheduler no longer answers. {TILES_ARE_KEPT}")


async def _greet(address: str) -> None:
    """A client's own timeout leaves out the handshake, so a silent port would hold it for ever."""
    from distributed import Security
    from distributed.comm.core import connect

    arguments = Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    async with asyncio.timeout(PATIENCE):
        await (await connect(address, **arguments)).close()  # type: ignore[no-untyped-call]


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise RollwiseError(
            "`scheduler=` needs the extra cluster: run `pip install distributed`."
        ) from None
    try:
        # On a thread of its own, since a notebook's thread has an event loop already.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _greet(address)).result()
        client: Any = Client(address, timeout=PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:  # Another kind of server can set off almost any error.
        detail = "" if isinstance(error, OSError | MemoryError) else f" ({printable(str(error))})"
        raise RollwiseError(
            f"No Dask scheduler answered at {address}{detail}. "
            "Check the address, and that the scheduler is running."
        ) from None
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close()


def count_threads(address: str) -> int:
    with _connected(address) as client:
        return int(sum(client.nthreads().values()))


@contextmanager
def cluster_for(plan: Plan, root: str, address: str, budget: int | None) -> Iterator[Cluster]:
    """The scheduler's workers, once each of them has shown that it can help."""
    token = os.path.join(root, f"token-{os.urandom(8).hex()}")
    with _connected(address) as client:
        open(token, "xb").close()
        try:
            cluster = Cluster(client, _Errand(plan, token, budget))
            cluster.check_workers()
            yield cluster
        finally:
            with suppress(OSError):
                os.remove(token)
