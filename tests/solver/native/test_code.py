"""Compiled code cannot be mixed up, and its store can fail without harm."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import rollwise
from helpers import ROOT, house, run
from rollwise.model.points import PointsTable, layout_below
from rollwise.model.states import model_of
from rollwise.native import code, sweeps
from rollwise.native.points import solve_rows
from rollwise.native.processor import Lanes
from rollwise_tables import Table

DICE_POKER = 229.6384995505
SWEEPS = (
    "from rollwise.native import processor, sweeps; sweeps.sweeps(2, processor.lanes_of(float))"
)


def best_play(game):
    model = model_of(game)
    layout = layout_below(model, model.first_state)
    table = PointsTable(model, layout, np.zeros(layout.size))
    for rows in layout.layers:
        solve_rows(table, rows)
    return table.take(model.first_state)


def forget_addresses():
    sweeps.sweeps.cache_clear()
    sweeps.settling.cache_clear()


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """An empty folder for code. To call this is to be a new process, with nothing loaded."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    def start():
        monkeypatch.setattr(code, "_loaded", {})
        forget_addresses()

    start()
    yield start
    forget_addresses()


def stored():
    return {path: path.read_bytes() for path in code.folder().glob(f"*{code.SUFFIX}")}


def test_a_disk_that_fills_up_cannot_leave_one_games_code_for_anothers(restart):
    resource = pytest.importorskip("resource")
    best_play(
        house("dice-poker", dice=4, without=["full-house", "large-straight", "five-of-a-kind"])
    )
    for path in stored():
        path.write_bytes(b"")
    restart()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8 * 1024, limits[1]))
    try:
        with_no_room = best_play(rollwise.game("dice-poker"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    restart()
    assert [with_no_room, best_play(rollwise.game("dice-poker"))] == approx([DICE_POKER] * 2)
    assert set(code.folder().iterdir()) == set(stored())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda own, other: b"",
        lambda own, other: own[:-100],
        lambda own, other: own[:200] + bytes([own[200] ^ 1]) + own[201:],
        lambda own, other: other,
    ],
    ids=["emptied", "cut off", "one bit changed", "swapped"],
)
def test_a_spoilt_file_is_compiled_again(restart, spoil):
    def load_both():
        restart()
        for dice in (1, 2):
            sweeps.sweeps(dice, Lanes("float64", 2))

    load_both()
    sound = stored()
    one, other = sound
    one.write_bytes(spoil(sound[one], sound[other]))
    load_both()
    assert stored() == sound


def test_a_folder_that_cannot_be_written_costs_only_a_compilation(restart, tmp_path):
    (tmp_path / "rollwise").write_text("a file is in the way")
    game = house(dice=1, rolls=1, boxes={"chance": {"any": True, "points": "sum"}})
    assert best_play(game) == approx(3.5)


def test_the_oldest_files_make_room(restart, monkeypatch):
    monkeypatch.setattr(code, "_MOST_FILES", 2)
    sweeps.sweeps(1, Lanes("float64", 2))
    [oldest] = stored()
    os.utime(oldest, (0, 0))
    for lanes in (4, 8):
        sweeps.sweeps(1, Lanes("float64", lanes))
    assert len(stored()) == 2
    assert oldest not in stored()


def start_compiling(**variables):
    return subprocess.Popen([sys.executable, "-c", SWEEPS], env=os.environ | variables)


def test_processes_that_compile_at_once_leave_one_file(restart):
    processes = [start_compiling() for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert len(list(code.folder().iterdir())) == 1


def test_another_processor_setting_or_source_gets_code_of_its_own(restart, tmp_path):
    sources = shutil.copytree(ROOT / "solver", tmp_path / "solver")
    path = os.pathsep.join([str(sources), *sys.path])

    def files_after(**variables):
        assert start_compiling(PYTHONPATH=path, **variables).wait() == 0
        return len(stored())

    assert [files_after(), files_after(), files_after(NUMBA_CPU_NAME="generic")] == [1, 1, 2]
    assert [files_after(NUMBA_OPT="0"), files_after(NUMBA_NUM_THREADS="1")] == [3, 3]
    for count, name in enumerate(["native/straight.py", "model/turn.py"], 4):
        with open(sources / "rollwise" / name, "a") as file:
            file.write("CHANGED = True\n")
        assert files_after() == count


def test_a_process_that_outlives_an_upgrade_stores_no_code(restart, monkeypatch):
    monkeypatch.setattr(code, "_TOOLCHAIN", "the version before")
    assert all(sweeps.sweeps(1, Lanes("float64", 2)))
    assert stored() == {}


def test_a_solve_from_stored_code_does_not_import_numba(tables):
    rollwise.solve("yahtzee")
    listing = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    solved = run("solve", "--game", "yahtzee", "--force", env=listing)
    assert "254.5877" in solved.stdout
    assert "llvmlite" in solved.stderr
    assert "numba." not in solved.stderr


def test_a_processor_without_avx_gets_the_same_table(tables):
    def table(**variables):
        solved = run("solve", "--force", "--json", env=os.environ | variables)
        return np.asarray(Table(json.loads(solved.stdout)["path"]).arrays["values"]).tobytes()

    assert table(NUMBA_CPU_NAME="generic") == table()
