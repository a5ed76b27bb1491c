"""Someone unlucky: kills, full disks, crowds and read-only folders."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from pytest import approx

import rollwise
from helpers import COMMAND, ROOT, run

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="these need Unix signals and limits"
)

BEST = approx(228.472086)
RULES = 'extends = "dice-poker"\nwithout = ["ones", "twos", "threes", "fours"]'


def start(*arguments, **how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes, **how)


def best_value(out):
    return json.loads(out)["moves"][0]["value"]


def full_disk():
    """In the child: no file can grow past 4 kB."""
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


def test_eight_first_calls_at_once_all_answer(tables):
    crowd = [start("advise", "13244", "--json") for _ in range(8)]
    assert [best_value(process.communicate()[0]) for process in crowd] == [BEST] * 8
    assert [table.status for table in rollwise.list_tables(verify=True)] == ["ok"]
    assert len(os.listdir(tables)) == 1


@pytest.mark.parametrize(
    ("game", "goal", "up_to"),
    [("yatzy", "points", None), ("dice-poker", "target", 300), (None, "duel", None)],
)
def test_a_solve_killed_at_random_moments_leaves_only_sound_tables(
    tables, tmp_path, game, goal, up_to
):
    (tmp_path / "small.toml").write_text(RULES)
    game = game or tmp_path / "small.toml"
    whole = rollwise.solve(game, goal, up_to=up_to)
    moments = random.Random(goal)
    for _ in range(3):
        flags = ["--up-to", up_to] if up_to else []
        with start("solve", "--game", game, "--goal", goal, *flags, "--force") as process:
            assert process.stderr.readline().startswith("Solving")
            time.sleep(moments.uniform(0.2, 1.5))
            process.kill()
        assert {table.status for table in rollwise.list_tables(verify=True)} <= {"ok", "unfinished"}
        assert not rollwise.solve(game, goal, up_to=up_to).built
    again = rollwise.solve(game, goal, up_to=up_to, force=True)
    assert (again.value, again.states) == (whole.value, whole.states)
    assert [table.status for table in rollwise.list_tables(verify=True)] == ["ok"]


def test_ctrl_c_stops_a_solve_and_leaves_no_table(tables):
    with start("solve", "--game", "maxi-yatzy") as process:
        process.stderr.readline()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out, err.strip()) == (130, "", "Stopped.")
    assert os.listdir(tables) == []


def test_on_a_full_disk_advice_answers_and_solve_keeps_the_old_table(tables):
    advised = run("advise", "13244", "--json", preexec_fn=full_disk)
    assert (best_value(advised.stdout), os.listdir(tables)) == (BEST, [])
    assert "from memory" in advised.stderr

    rollwise.solve()
    solved = run("solve", "--force", preexec_fn=full_disk)
    assert solved.returncode == 1
    assert solved.stderr.splitlines()[-1].startswith("Error: Cannot write tables")
    assert [table.status for table in rollwise.list_tables(verify=True)] == ["ok"]
    assert len(os.listdir(tables)) == 1


def test_a_game_that_cannot_be_saved_is_printed(tmp_path):
    (tmp_path / "file").touch()
    played = run("play", "--own-dice", "--save", tmp_path / "file/game.txt", input="13244\nfours\n")
    assert "cannot save" in played.stderr
    assert played.stdout.endswith("You: final 13244 fours=8\n")


def test_advice_answers_when_neither_home_nor_the_install_can_be_written(tmp_path):
    # Root may write anywhere, so a file stands in the way of each folder that would be made.
    for package in ("solver/rollwise", "cli/rollwise_cli", "tables/rollwise_tables"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, tmp_path / os.path.basename(package), ignore=ignore)
    (tmp_path / "rollwise/native/__pycache__").touch()
    (tmp_path / "home").touch()
    env = {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path)}
    advised = run("advise", "13244", "--json", env=env)
    assert best_value(advised.stdout) == BEST
    assert "from memory" in advised.stderr


def test_a_damaged_compiler_cache_costs_only_time(tables, tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    run("solve", env=env, check=True)
    cached = list(tmp_path.glob("numba/rollwise/*"))
    for file in cached:
        os.truncate(file, 40)
    assert cached
    assert json.loads(run("solve", "--force", "--json", env=env).stdout)["value"] == approx(
        229.6385
    )
