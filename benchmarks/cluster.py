"""Two one-thread Dask workers against two local threads, on loopback. About five minutes.

Give a game's name or a rule file to solve its duel in place of a Yacht of eleven boxes.
"""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from distributed import Client

from common import agree, in_turn, measured, own_tables, processor, ratio, spread

GAME = 'extends = "yacht"\nwithout = ["ones"]\n'
REPEATS = 3
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(program, *arguments):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def cluster(folder, workers):
    """The address of a scheduler with so many workers."""
    where = folder / "scheduler.json"
    with ExitStack() as running:
        running.enter_context(dask("scheduler", "--port", "0", "--scheduler-file", str(where)))
        while not (where.exists() and where.stat().st_size):
            time.sleep(0.05)
        address = json.loads(where.read_text())["address"]
        flags = "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)
        for _ in range(workers):
            running.enter_context(dask("worker", address, *flags))
        with Client(address) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address


def main():
    print(processor())
    with own_tables() as folder, cluster(folder, 2) as address:
        (folder / "eleven.toml").write_text(GAME)
        game, solves = sys.argv[1] if sys.argv[1:] else str(folder / "eleven.toml"), []

        def solve(*flags):
            solves.append(measured("solve", "--game", game, "--goal", "duel", "--force", *flags))

        times = in_turn(
            REPEATS,
            threads=lambda: solve("--threads", "2"),
            workers=lambda: solve("--scheduler", address),
        )
    for solved in solves:
        agree("the first player's chance", solved["value"], solves[0]["value"], 0)
    print(f"A duel of {solves[0]['states']:,} states, as a whole process:")
    for name, some in times.items():
        print(f"  two {name}: {spread(some, 1, 's')}")
    print(f"  the workers have {ratio(times['threads'], times['workers']):.0%} of the speed")
    alone = [solved["seconds"] for solved in solves]
    print(f"  without starting and connecting, {ratio(alone[::2], alone[1::2]):.0%}")


if __name__ == "__main__":
    main()
