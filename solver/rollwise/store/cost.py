"""What a solve costs, and whether this machine can afford it."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rollwise.base.errors import TooLargeError
from rollwise.base.sentences import Argument, Command, Sentence, say
from rollwise.model.states import Model
from rollwise.native.executors import has_compiler
from rollwise.rules.lattice import lattice
from rollwise.store.amounts import (
    show_bytes as show_bytes,
    show_least,
    show_seconds as show_seconds,
)
from rollwise.store.files import folder

#: The most work that is started unasked: a few seconds. See `work` for the unit.
ON_DEMAND = 18_000_000
ON_DEMAND_IN_NUMPY = 100_000
#: The last turns before a target are worth a longer wait, since a target has no estimate.
LAST_TURNS = 3
LAST_TURNS_IN_NUMPY = 2_500_000
#: One core's time for a unit of work in float64, on AVX2. A race, in float32, takes half.
SECONDS_PER_TURN = 0.5e-6
SECONDS_PER_TURN_IN_NUMPY = 15e-6
#: Python, numpy and the compiler themselves.
BASE_MEMORY = 220_000_000
#: A machine that runs this at all has so much, and finding out more would slow a quick solve.
_SURE_MEMORY = 250_000_000


class Cost(NamedTuple):
    """An estimate of a solve. Memory and disk are in bytes; `disk` is the most that is in use."""

    states: int
    seconds: float
    memory: int
    disk: int

    @property
    def sentence(self) -> Sentence:
        """The cost as a value in another sentence."""
        time, memory = show_seconds(self.seconds), show_bytes(self.memory)
        if not self.disk:
            return say(
                "about {time}, {memory} of memory ({states:,} states)",
                time=time,
                memory=memory,
                states=self.states,
            )
        return say(
            "about {time}, {memory} of memory and {disk} of disk ({states:,} states)",
            time=time,
            memory=memory,
            disk=show_bytes(self.disk),
            states=self.states,
        )

    def __str__(self) -> str:
        return str(self.sentence)


def work(model: Model, states: float, after: int | None = None) -> float:
    """The turns of five dice and three rolls that take as long as these states.

    Give the state that they come `after` if each is solved on its own, since saved rerolls then
    make its turn longer. A table of points shares that work.
    """
    rolls = model.budget.rolls if after is None else model.mean_rolls(after)
    return states * max(len(lattice(model.dice).keeps) / len(lattice(5).keeps) * rolls / 3, 0.25)


def is_quick(turns: float, is_near_the_end: bool = False) -> bool:
    in_numpy = LAST_TURNS_IN_NUMPY if is_near_the_end else ON_DEMAND_IN_NUMPY
    return turns <= ON_DEMAND and (turns <= in_numpy or has_compiler())


def cost_of(states: float, turns: float, memory: float, disk: float, threads: int | None) -> Cost:
    from rollwise.native.threads import thread_count

    seconds = turns * SECONDS_PER_TURN / min(thread_count(threads), thread_count())
    return Cost(round(states), seconds, round(memory) + BASE_MEMORY, round(disk))


def as_solved_here(cost: Cost, turns: float) -> Cost:
    """The cost of a table, with numpy's time where there is no compiler."""
    return cost if has_compiler() else cost._replace(seconds=turns * SECONDS_PER_TURN_IN_NUMPY)


def check_fits(
    cost: Cost, what: Sentence | str, disk_in_use: int = 0, budget: int | None = None
) -> None:
    """Refuse work that cannot be held. `disk_in_use` is what a resumed solve has already."""
    if cost.memory > _SURE_MEMORY and cost.memory > machine_memory():
        raise TooLargeError(
            say(
                "{what} would take {cost}, but this machine has {memory} of memory.",
                what=what,
                cost=cost.sentence,
                memory=show_bytes(machine_memory()),
            ),
            code="too-little-memory",
        )
    free = _free_disk() + disk_in_use
    if cost.disk > free:
        raise TooLargeError(
            say(
                "{what} would take {cost}, but only {free} is free for tables.",
                what=what,
                cost=cost.sentence,
                free=show_bytes(free),
            ),
            code="too-little-disk",
            fix=say("{variable} moves them.", variable=Command("ROLLWISE_TABLES")),
        )
    if budget is not None and cost.memory > budget:
        raise TooLargeError(
            say("{what} does not fit in {budget}.", what=what, budget=show_bytes(budget)),
            code="over-budget",
            fix=say(
                "The least {argument} that works is {least}.",
                argument=Argument("memory"),
                least=show_least(cost.memory),
            ),
        )


def machine_memory() -> float:
    """The most that this process may use, in bytes."""
    if sys.platform == "emscripten":
        return 1 << 32  # All that WebAssembly can address.
    import psutil

    limits = [psutil.virtual_memory().total, *_container_limits()]
    if sys.platform != "win32":
        import resource

        limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    return float(min(limit for limit in limits if limit > 0))


def _container_limits(root: Path = Path("/")) -> list[int]:
    """The limits of a container or a batch job, which psutil does not know: Linux's cgroups."""
    groups = root / "sys/fs/cgroup"
    paths = [groups / "memory.max", groups / "memory/memory.limit_in_bytes"]
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            if line.startswith("0::/"):
                own = Path(line.removeprefix("0::/"))
                paths += [groups / group / "memory.max" for group in (own, *own.parents)]
    limits = []
    for path in paths:
        with suppress(OSError, ValueError):  # A group with no limit says "max".
            limits.append(int(path.read_text()))
    return limits


def _free_disk() -> float:
    import shutil

    path = os.path.abspath(folder())
    while not os.path.exists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    try:
        return shutil.disk_usage(path).free
    except OSError:
        return float("inf")
