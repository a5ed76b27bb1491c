"""A fixed workload that times the solver on this machine."""

from __future__ import annotations

import hashlib
import platform
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from statistics import median
from typing import Any

import numpy as np

from rollwise.advice.advise import advise
from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import Worded, say
from rollwise.batches.batch import advise_batch
from rollwise.model.states import model_of
from rollwise.native.executors import in_machine_code
from rollwise.native.processor import described
from rollwise.native.threads import thread_count
from rollwise.reading.game import game
from rollwise.store.points import blank_table, fill

VERSION = 1
GAMES = ("dice-poker", "yahtzee", "yatzy")
_REPEATS = 5
_POSITIONS = 200_000
_QUERIES = 1000


def bench(*, threads: int | None = None, progress: Progress | None = None) -> dict[str, Any]:
    """Solve three games afresh and ask fixed questions. Times are medians, in seconds."""
    most = thread_count(threads)
    counts = sorted({1 << power for power in range(most.bit_length())} | {most})
    dice = np.random.RandomState(0).randint(1, 7, (_POSITIONS, 5))
    compiling = _seconds(lambda: advise_batch(dice[:_QUERIES], progress=progress))
    compiling += _seconds(lambda: in_machine_code().prepare_rows(blank_table(model_of(game()), 0)))

    solves, signature = {}, hashlib.sha256()
    for number, rules in enumerate(map(game, GAMES)):
        if progress:
            progress(Worded(say("Timing")), number / len(GAMES))
        times: dict[int, list[float]] = {count: [] for count in counts}
        for count in counts * _REPEATS:
            solved = blank_table(model_of(rules), model_of(rules).first_state)
            times[count].append(fill(solved, in_machine_code(count), Meter(None, "", 0)))
        table, states, fastest = solved.values, solved.layout.states, median(times[most])
        solves[rules.id] = {
            "value": float(solved.take(solved.model.first_state)),
            "states": states,
            "seconds": fastest,
            "states_per_second": states / fastest,
            "seconds_by_threads": {str(count): median(times[count]) for count in counts},
        }
        # A weighted mean, rounded: one wrong value changes it, but a change in last bits does not.
        signature.update(f"{np.mean(table * (1 + np.arange(len(table)) % 7)):.8f}".encode())

    batch = partial(advise_batch, dice, threads=most)
    signature.update(batch().best.astype("<i8").tobytes())
    query = median(_seconds(partial(advise, roll)) for roll in dice[:_QUERIES].tolist())
    rate = _POSITIONS / median(_seconds(batch) for _ in range(_REPEATS))
    if progress:
        progress(Worded(say("Timing")), 1)
    packages = {name: version(name) for name in ("rollwise", "numpy", "numba", "llvmlite")}
    return {
        "version": VERSION,
        "cpu": described(),
        "threads": most,
        "versions": {"python": platform.python_version(), **packages},
        "compile_seconds": compiling,
        "solves": solves,
        "query_seconds": query,
        "batch_per_second": rate,
        "peak_memory": _peak_memory(),
        "signature": signature.hexdigest()[:16],
    }


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _peak_memory() -> int | None:
    """In bytes, where the system tells."""
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
