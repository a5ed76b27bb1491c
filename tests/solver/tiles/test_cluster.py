"""Solving on Dask, with a real scheduler and real workers, all on this machine's loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import rollwise
from helpers import COMMAND
from rollwise import RollwiseError, RollwiseWarning, TableError
from rollwise.tiles import cluster, long_solves
from rollwise_tables import Table

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and /proc")

#: Quick to solve, yet its layers with 8 to 10 turns left have several tiles.
RULES = "dice = 1\nrolls = 2\n" + "".join(
    f"[boxes.box-{n}]\nfaces = [{n % 6 + 1}]\npoints = {20 + 3 * n}\n" for n in range(8)
)
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def dask(program, *arguments, **how):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **how) as process:
        try:
            yield process
        finally:
            process.kill()


class Scheduler:
    def __init__(self, folder, process):
        self.folder, self.process = folder, process
        until(lambda: (folder / "at.json").exists() and (folder / "at.json").stat().st_size)
        self.address = json.loads((folder / "at.json").read_text())["address"]

    def workers(self):
        with distributed.Client(self.address, set_as_default=False) as client:
            return set(client.nthreads())

    @contextmanager
    def worker(self, *flags, **how):
        before = self.workers()
        flags = "--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder), *flags
        with dask("worker", self.address, *flags, **how) as process:
            until(lambda: self.workers() - before)
            joined = self.workers() - before
            yield process
        if self.process.poll() is None:
            until(lambda: not self.workers() & joined)


@contextmanager
def new_scheduler(folder):
    # It is given nothing of ours to import, as it needs nothing.
    (folder / "rollwise.py").write_text("raise ImportError")
    flags = "--port", "0", "--scheduler-file", str(folder / "at.json")
    with dask("scheduler", *flags, cwd=folder) as process:
        yield Scheduler(folder, process)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with new_scheduler(tmp_path_factory.mktemp("dask")) as started, started.worker() as worker:
        started.first_worker = worker
        yield started


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "eight.toml"
    path.write_text(RULES)
    return path


@pytest.fixture(scope="module")
def is_right(game):
    """Whether a table holds just the bytes that threads give."""

    def arrays(path):
        return {name: np.asarray(array).tobytes() for name, array in Table(path).arrays.items()}

    expected = arrays(rollwise.solve(game, "duel").path)
    return lambda path: arrays(path) == expected and len(os.listdir(Path(path).parent)) == 1


@pytest.fixture
def midway(monkeypatch):
    """Does something once, when a layer of several tiles has its first."""

    def when(act):
        def once(path):
            monkeypatch.setattr(long_solves, "flush", lambda path: None)
            act(Path(path))

        monkeypatch.setattr(long_solves, "flush", once)

    return when


def tiles_in(tables):
    return list(tables.glob("*/layer-*/*/*.rwt"))


def test_a_cluster_solves_targets_too_and_says_what_they_cost(scheduler, game, tables, cli):
    flags = "solve", "--game", game, "--goal", "target", "--up-to", 200, "--json"
    on_it = "--scheduler", scheduler.address, "--memory", "400MB"
    cost = json.loads(cli(*flags, *on_it, "--dry-run")[1])
    assert (cost["fits"], tables.exists()) == (True, False)
    there = json.loads(cli(*flags, *on_it)[1])
    chances = np.array(Table(there["path"]).arrays["8/chances"])
    here = json.loads(cli(*flags, "--force")[1])
    assert there["states"] == here["states"] == cost["states"]
    assert np.array_equal(chances, Table(here["path"]).arrays["8/chances"])


def test_a_worker_killed_in_the_middle_of_a_tile(scheduler, game, is_right, tables, tmp_path):
    (tmp_path / "doom.py").write_text(
        "import os\nos.replace = lambda *_: os.kill(os.getpid(), 9)\n"
    )
    with scheduler.worker("--preload", str(tmp_path / "doom.py")) as doomed:
        assert is_right(rollwise.solve(game, "duel", scheduler=scheduler.address).path)
        assert doomed.poll() == -9


def test_a_killed_client_goes_on_when_it_is_started_again(
    scheduler, game, is_right, tables, midway
):
    flags = "solve", "--game", game, "--goal", "duel", "--scheduler", scheduler.address
    with subprocess.Popen([*COMMAND, *flags], stderr=subprocess.DEVNULL) as client:
        until(lambda: list(tables.glob("*/layer-8/*/*.rwt")))
        client.kill()
    assert [table.status for table in rollwise.list_tables(verify=True)] == ["unfinished"]
    went_on_with = []
    midway(lambda tile: went_on_with.append(int(tile.parts[-3].removeprefix("layer-"))))
    assert is_right(rollwise.solve(game, "duel", scheduler=scheduler.address).path)
    assert went_on_with[0] >= 8


def test_a_damaged_tile_is_solved_again(scheduler, game, is_right, tables, midway):
    midway(lambda tile: tile.write_bytes(tile.read_bytes()[:-1]))
    with pytest.warns(RollwiseWarning, match="is cut off"):
        assert is_right(rollwise.solve(game, "duel", scheduler=scheduler.address).path)


def test_a_full_disk_keeps_the_finished_tiles(scheduler, game, is_right, tables):
    import resource

    worker, unlimited = scheduler.first_worker.pid, resource.RLIM_INFINITY
    resource.prlimit(worker, resource.RLIMIT_FSIZE, (200_000, unlimited))
    try:
        with pytest.raises(TableError, match=r"Cannot write tables.*tiles are kept"):
            rollwise.solve(game, "duel", scheduler=scheduler.address)
    finally:
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert tiles_in(tables)
    # What a cluster began, threads can end.
    assert is_right(rollwise.solve(game, "duel").path)


@contextmanager
def changed(scheduler, change, undo):
    """Runs Python on the first worker, before the block and after it."""
    with distributed.Client(scheduler.address, set_as_default=False) as client:

        def run(code):
            client.run(partial(exec, f"import os, sys\n{code}", {}))

        run(change)
        try:
            yield
        finally:
            run(undo)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("sysconfig._PY_VERSION_SHORT = '3.9'", r"has Python 3\.9, and this machine has 3\.1"),
        ("distributed.__version__ = '2020.1'", r"has Dask 2020\.1"),
        ("rollwise.__version__ = '0.9'", r"has Rollwise 0\.9"),
        ("sys.modules['rollwise'] = None", "has no Rollwise"),
    ],
)
def test_a_worker_with_another_version_is_reported_first(scheduler, game, tables, change, said):
    saving = (
        "import distributed, sysconfig\n"
        "os.saved = [(d, dict(d)) for d in map(vars, (sysconfig, distributed, rollwise))]\n"
        "os.saved.append((sys.modules, {'rollwise': rollwise}))\n"
    )
    with (
        changed(
            scheduler, f"import rollwise\n{saving}{change}", "for d, old in os.saved: d.update(old)"
        ),
        pytest.raises(RollwiseError, match=rf"worker tcp://127\.0\.0\.1:\d+ {said}"),
    ):
        rollwise.solve(game, "duel", scheduler=scheduler.address)
    assert os.listdir(tables) == []


#: Makes the worker's next so many renames do something else.
SABOTAGE = """
os.sound_replace, left = os.replace, [%d]
def replace(*paths):
    if left[0] and paths[1].endswith("layer-3/0/0.rwt"):
        left[0] -= 1
        %s
    os.sound_replace(*paths)
os.replace = replace
"""
MEND = "os.replace = os.sound_replace"


def test_a_tile_that_fails_is_tried_three_times(scheduler, game, is_right, tables, monkeypatch):
    monkeypatch.setattr(cluster, "MOST_PENDING", 2)
    with (
        changed(scheduler, SABOTAGE % (3, "raise ValueError('bad luck')"), MEND),
        pytest.raises(RollwiseError, match=r"failed 3 times \(ValueError: bad luck.*are kept"),
    ):
        rollwise.solve(game, "duel", scheduler=scheduler.address)
    with changed(scheduler, SABOTAGE % (2, "raise OSError(116, 'Stale file handle')"), MEND):
        assert is_right(rollwise.solve(game, "duel", scheduler=scheduler.address).path)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cluster, "SILENCE", 2.5)


def test_a_tile_that_hangs_is_an_error(scheduler, game, tables, impatient, monkeypatch):
    monkeypatch.setattr(cluster, "STALL", 2)
    start = "import threading; os.released = threading.Event()"
    with (
        changed(
            scheduler, start + SABOTAGE % (1, "os.released.wait(120)"), f"{MEND}; os.released.set()"
        ),
        pytest.raises(RollwiseError, match=r"No worker has finished a tile.*are kept"),
    ):
        rollwise.solve(game, "duel", scheduler=scheduler.address)


@pytest.mark.parametrize("whom", ["worker", "scheduler"])
def test_a_frozen_scheduler_or_last_worker_is_an_error(
    scheduler, game, tables, impatient, midway, whom
):
    process = scheduler.process if whom == "scheduler" else scheduler.first_worker
    midway(lambda tile: process.send_signal(signal.SIGSTOP))
    try:
        with pytest.raises(RollwiseError, match="tiles are kept") as error:
            rollwise.solve(game, "duel", scheduler=scheduler.address)
    finally:
        process.send_signal(signal.SIGCONT)
    assert error.value.code == {"worker": "workers-frozen", "scheduler": "scheduler-lost"}[whom]
    assert tiles_in(tables)


def test_the_others_go_on_without_a_frozen_worker(
    scheduler, game, is_right, tables, tmp_path, impatient, caplog
):
    (tmp_path / "freeze.py").write_text(
        "import os, signal\nos.replace = lambda *_: os.kill(os.getpid(), signal.SIGSTOP)\n"
    )
    caplog.set_level("INFO", "rollwise")
    with scheduler.worker("--preload", str(tmp_path / "freeze.py")):
        assert is_right(rollwise.solve(game, "duel", scheduler=scheduler.address).path)
    assert "no longer answers. Going on without it" in caplog.text


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="only root can change user")
def test_a_worker_may_run_as_another_user(scheduler, game, is_right, monkeypatch):
    # The worker has loaded all that it needs by then, since this checkout may be private.
    with tempfile.TemporaryDirectory() as shared:
        monkeypatch.setenv("ROLLWISE_TABLES", shared)
        os.remove(rollwise.solve(game, "duel", scheduler=scheduler.address).path)
        become = "os.setresgid(65534, 65534, 0); os.setresuid(65534, 65534, 0)"
        back = "os.setresuid(0, 0, 0); os.setresgid(0, 0, 0); os.umask(os.usual)"
        with changed(scheduler, f"os.usual = os.umask(0o077); {become}", back):
            os.chmod(shared, 0o755)
            with pytest.raises(RollwiseError, match="may not write to"):
                rollwise.solve(game, "duel", scheduler=scheduler.address)
            os.chown(shared, 0, 65534)
            os.chmod(shared, 0o770)
            seen = []
            monkeypatch.setattr(long_solves, "flush", lambda path: seen.append(os.stat(path)))
            assert is_right(rollwise.solve(game, "duel", scheduler=scheduler.address).path)
    assert (seen[0].st_uid, seen[0].st_mode & 0o777) == (65534, 0o644)


def test_a_worker_that_cannot_see_the_folder_is_reported_first(
    scheduler, game, tmp_path, monkeypatch
):
    # Each process finds a folder of its own under this path.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROLLWISE_TABLES", "/proc/self/cwd/tables")
    with pytest.raises(RollwiseError, match="cannot see /proc/self/cwd/tables"):
        rollwise.solve(game, "duel", scheduler=scheduler.address)
    assert os.listdir(tmp_path / "tables") == []


def test_a_worker_with_more_threads_than_the_budget_allows_is_reported(scheduler, game, tables):
    with (
        scheduler.worker("--nthreads", "20"),
        pytest.raises(RollwiseError, match="for 20 threads, and may use 300 MB"),
    ):
        rollwise.solve(game, "duel", scheduler=scheduler.address, memory="300MB")


def test_a_late_worker_takes_over_and_a_lost_scheduler_is_an_error(
    game, is_right, tables, tmp_path, midway, monkeypatch, caplog
):
    monkeypatch.setattr(cluster, "PATIENCE", 3)
    with new_scheduler(tmp_path) as scheduler, ExitStack() as stack:
        workers = []

        def join_late(task, share):
            if not workers:
                workers.append(stack.enter_context(scheduler.worker()))

        def lose_the_scheduler(tile):
            scheduler.process.kill()
            scheduler.process.wait()

        midway(lose_the_scheduler)
        caplog.set_level("INFO", "rollwise")
        with pytest.raises(RollwiseError, match=r"no longer answers.*tiles are kept"):
            rollwise.solve(game, "duel", scheduler=scheduler.address, progress=join_late)
    assert "no workers yet" in caplog.text
    assert tiles_in(tables)
    assert is_right(rollwise.solve(game, "duel").path)


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_an_address_that_does_not_answer_is_an_error(game, tables, cli, monkeypatch, listens):
    monkeypatch.setattr(cluster, "PATIENCE", 0.5)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        address = f"127.0.0.1:{port.getsockname()[1]}"
        status, _, said = cli("solve", "--game", game, "--goal", "duel", "--scheduler", address)
    assert (status, os.listdir(tables)) == (1, [])
    assert said.startswith(f"Error: No Dask scheduler answered at {address}")


def test_without_dask_the_extra_is_named(game, tables, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(RollwiseError, match=r"extra cluster. Run `pip install distributed`"):
        rollwise.solve(game, "duel", scheduler="127.0.0.1:1")
