"""What a Dask worker is sent, and how it checks that it can help.

Functions travel by name only. Dask would send any other as bytecode, which crashes another Python.
"""

from __future__ import annotations

import os
import pickle
import sysconfig
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple

from rollwise.base.errors import RollwiseError
from rollwise.base.sentences import Sentence, say, say_counted
from rollwise.base.text import printable
from rollwise.native.executors import in_machine_code, need_compiler
from rollwise.store.amounts import show_bytes, show_least
from rollwise.store.cost import machine_memory
from rollwise.tiles.jobs import Job, Means
from rollwise.tiles.plans import DASK_MEMORY, Plan

#: How to ask any Python for each version that must match, with the standard library alone.
VERSIONS: dict[str, Callable[[], str]] = {
    "Python": sysconfig.get_python_version,
    "Dask": partial(resolve_name, "distributed:__version__"),
    "Rollwise": partial(resolve_name, "rollwise:__version__"),
}
#: Dask pauses a worker at 80% of its memory limit.
_USABLE = 0.75


def the_worker(address: str) -> Sentence:
    return say("The worker {address}", address=printable(address))


def check_version(who: Sentence, program: str, found: object, wanted: str) -> None:
    """`found` is None if the program is missing there."""
    if found == wanted:
        return
    if found is None:
        cause = say("{who} has no {program}.", who=who, program=program)
    else:
        cause = say(
            "{who} has {program} {found}, and this machine has {wanted}.",
            who=who,
            program=program,
            found=printable(str(found)),
            wanted=wanted,
        )
    fix = say("Run it with {program} {wanted}.", program=program, wanted=wanted)
    raise RollwiseError(cause, code="cluster-version", fix=fix)


class Errand(NamedTuple):
    """Without a job, the worker only checks that it could do one."""

    plan: Plan
    #: A file that this solve alone has put among its tiles.
    token: str
    budget: int | None
    job: Job | None = None

    def arguments(self) -> tuple[dict[str, str], bytes]:
        """For `run`. The errand stays packed until the worker has compared its versions."""
        return {program: ask() for program, ask in VERSIONS.items()}, pickle.dumps(self)

    def as_task(self) -> bytes:
        """Bytes whose loading runs the errand. A scheduler passes them on, with no Rollwise."""
        return pickle.dumps(_Run(self))

    def check_folder(self, who: Sentence) -> None:
        root = os.path.dirname(self.token)
        tables = printable(os.path.dirname(root))
        if not os.path.exists(self.token):
            raise RollwiseError(
                say("{who} cannot see {folder}.", who=who, folder=tables),
                code="worker-cannot-see",
                fix=say("Share that folder with its user, under the same path."),
            )
        if not os.access(root, os.W_OK):
            raise RollwiseError(
                say("{who} may not write to {folder}.", who=who, folder=tables),
                code="worker-cannot-write",
                fix=say("Give its user that right."),
            )

    def room(self, who: Sentence, threads: int, memory_limit: int | None) -> int:
        """The bytes that each of the worker's threads may use for later chances."""
        budget = (memory_limit or machine_memory()) * _USABLE
        if self.budget is not None:
            budget = min(budget, self.budget)
        needs = self.plan.needs
        least = DASK_MEMORY + needs.base + threads * (needs.job + needs.least_room)
        if least > budget:
            raise RollwiseError(
                say_counted(
                    "{who} needs {least} for {count} thread, and may use {budget}.",
                    "{who} needs {least} for {count} threads, and may use {budget}.",
                    threads,
                    who=who,
                    least=show_least(least),
                    budget=show_bytes(budget),
                ),
                code="worker-memory",
                fix=say("Give it fewer threads or more memory."),
            )
        return self.plan.shares(threads, budget - DASK_MEMORY).room


class _Run:
    def __init__(self, errand: Errand) -> None:
        self._errand = errand

    def __reduce__(self) -> tuple[Any, ...]:
        return run, self._errand.arguments()


def run(versions: dict[str, str], packed: bytes, dask_worker: Any = None) -> None:
    """Do an errand on a worker, or raise the reason why this worker cannot."""
    from distributed import get_worker

    worker = dask_worker or get_worker()
    who = the_worker(worker.address)
    for program, wanted in versions.items():
        check_version(who, program, VERSIONS[program](), wanted)
    errand: Errand = pickle.loads(packed)
    errand.check_folder(who)
    room = errand.room(who, worker.state.nthreads, worker.memory_manager.memory_limit)
    # In numpy, one worker would hold up every layer.
    need_compiler(who)
    if errand.job is not None:
        try:
            in_machine_code().prepare_layers(errand.plan.model)
        finally:
            need_compiler(who)  # If the compiler has just failed, the error names this worker.
        errand.job(Means(room=room))
