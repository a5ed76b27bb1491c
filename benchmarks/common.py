"""What the benchmarks share."""

import gc
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

ROLLWISE = str(Path(sys.executable).with_name("rollwise"))


def seconds(work):
    gc.collect()  # Otherwise one side may pay for what the other left behind.
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turn(repeats, **works):
    """Each work's times. They take turns, so that a slow spell of the machine hits all alike."""
    times = {name: [] for name in works}
    for _ in range(repeats):
        for name, work in works.items():
            times[name].append(seconds(work))
    return times


def spread(times, unit=1e3, name="ms"):
    """The median, and the range."""
    low, middle, high = (unit * pick(times) for pick in (min, statistics.median, max))
    return f"{middle:,.1f} {name} ({low:,.1f} to {high:,.1f})"


def ratio(these, those):
    """The median ratio of times that were taken side by side."""
    return statistics.median(this / that for this, that in zip(these, those, strict=True))


@contextmanager
def own_tables():
    """An empty table folder, so that nothing stored can pass for a solve."""
    with tempfile.TemporaryDirectory(dir=os.environ.get("ROLLWISE_SCRATCH")) as folder:
        os.environ["ROLLWISE_TABLES"] = folder
        yield Path(folder)


def solve_in_memory(game, threads=None):
    """The whole table of points, by the native executor."""
    from rollwise.base.progress import Meter
    from rollwise.model.states import model_of
    from rollwise.native.executors import in_machine_code
    from rollwise.store.points import blank_table, fill

    table = blank_table(model_of(game), model_of(game).first_state)
    fill(table, in_machine_code(threads), Meter(None, "", 0))
    return table


def processor():
    """Its name and the width of its vectors, to stand beside every figure."""
    # In a process of its own, since a child's peak memory starts at its parent's.
    asked = "from rollwise.native.processor import described; print(described())"
    return subprocess.check_output([sys.executable, "-c", asked], text=True).strip()


def measured(*arguments, folder=None, command=None, environment=None):
    """A command's JSON, with its wall and CPU times, peak memory in MiB and peak disk in GB."""
    command = command or [ROLLWISE, *arguments, "--json"]
    start, disk = time.perf_counter(), 0
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(command, stdout=output, env=environment) as process,
    ):
        while not (ended := os.wait4(process.pid, os.WNOHANG if folder else 0))[0]:
            disk = max(disk, _size(folder))
            time.sleep(0.05)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        if process.returncode:
            sys.exit(f"{command} failed")
        output.seek(0)
        answer = json.load(output)
    memory = ended[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    disk = max(disk, _size(folder)) if folder else 0
    cpu = ended[2].ru_utime + ended[2].ru_stime
    return answer | {"wall": wall, "cpu": cpu, "memory": memory, "disk": disk / 1e9}


def _size(folder):
    try:
        return sum(path.stat().st_size for path in folder.rglob("*"))
    except FileNotFoundError:
        return 0


def agree(what, ours, theirs, within):
    if not abs(ours - theirs) <= within:
        sys.exit(f"{what}: we have {ours}, but it should be {theirs}")
