"""What a solve costs, and whether this machine can afford it."""

from __future__ import annotations

import math
import os
import sys
from contextlib import suppress
from typing import NamedTuple

from rollwise.base.errors import TooLargeError
from rollwise.model.states import Model
from rollwise.native.executors import has_compiler
from rollwise.rules.lattice import lattice
from rollwise.store.files import folder

#: The most work that is started unasked: a few seconds. See `work` for the unit.
ON_DEMAND = 16_000_000
ON_DEMAND_IN_NUMPY = 100_000
#: A race's last turns are worth a longer wait, where there is no compiler to estimate them with.
LAST_TURNS = 3
LAST_TURNS_IN_NUMPY = 2_500_000
#: One core's time for a unit of work in float64, on AVX2. A race, in float32, takes half.
SECONDS_PER_TURN = 0.5e-6
#: Python, numpy and the compiler themselves.
BASE_MEMORY = 220_000_000


class Cost(NamedTuple):
    """An estimate of a solve. Memory and disk are in bytes; `disk` is the most that is in use."""

    states: int
    seconds: float
    memory: int
    disk: int

    def __str__(self) -> str:
        disk = f" and {show_bytes(self.disk)} of disk" if self.disk else ""
        return (
            f"about {show_seconds(self.seconds)}, {show_bytes(self.memory)} of memory{disk} "
            f"({self.states:,} states)"
        )


def work(model: Model, states: float, after: int | None = None) -> float:
    """The turns of five dice and three rolls that take as long as these states.

    Give the state that they come `after` if each is solved on its own, since saved rerolls then
    make its turn longer. A table of points shares that work.
    """
    rolls: float = model.rolls
    if after is not None and model.saves:
        rolls += int(model.saved(after) + (model.rolls - 1) * model.turns_left(after)) / 2
    return states * max(len(lattice(model.dice).keeps) / len(lattice(5).keeps) * rolls / 3, 0.25)


def is_quick(turns: float, is_near_the_end: bool = False) -> bool:
    if has_compiler():
        return turns <= ON_DEMAND
    return turns <= (LAST_TURNS_IN_NUMPY if is_near_the_end else ON_DEMAND_IN_NUMPY)


def cost_of(states: float, turns: float, memory: float, disk: float, threads: int | None) -> Cost:
    from rollwise.native.threads import thread_count

    seconds = turns * SECONDS_PER_TURN / min(thread_count(threads), thread_count())
    return Cost(round(states), seconds, round(memory) + BASE_MEMORY, round(disk))


def check_fits(cost: Cost, what: str, disk_in_use: int = 0, budget: int | None = None) -> None:
    """Refuse work that cannot be held. `disk_in_use` is what a resumed solve has already."""
    memory, disk = machine_memory(), _free_disk() + disk_in_use
    if cost.memory > memory:
        short = f"this machine has {show_bytes(memory)} of memory"
    elif cost.disk > disk:
        short = f"only {show_bytes(disk)} is free for tables (ROLLWISE_TABLES moves them)"
    elif budget is not None and cost.memory > budget:
        raise TooLargeError(
            f"{what} does not fit in {show_bytes(budget)}. "
            f"The least `memory=` that works is {show_least(cost.memory)}."
        )
    else:
        return
    raise TooLargeError(f"{what} would take {cost}, but {short}.")


def machine_memory() -> float:
    """The most that this process may use, in bytes."""
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX starts with its own size, and its second quadword is the memory.
        status = (ctypes.c_uint64 * 8)(64)
        return status[1] if ctypes.windll.kernel32.GlobalMemoryStatusEx(status) else float("inf")
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError), open(path) as file:
            limits.append(int(file.read()))
    with suppress(ImportError):
        import resource

        limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    return min(limit for limit in limits if limit > 0)


def _free_disk() -> float:
    import shutil

    path = os.path.abspath(folder())
    while not os.path.exists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    try:
        return shutil.disk_usage(path).free
    except OSError:
        return float("inf")


def show_bytes(size: float) -> str:
    units = [("PB", 1e15), ("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)]
    unit, scale = next((pair for pair in units if size >= pair[1]), units[-1])
    return f"{size / scale:,.{1 if size < 10 * scale else 0}f} {unit}"


def show_least(size: float) -> str:
    """Rounded up to two digits, so that what is shown is enough."""
    step = 10 ** (len(str(int(size))) - 2)
    return show_bytes(math.ceil(size / step) * step)


def show_seconds(seconds: float) -> str:
    units = [("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)]
    for unit, scale in units:
        if seconds >= 2 * scale:
            return f"{seconds / scale:,.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{max(seconds, 0.01):.2g} s"
