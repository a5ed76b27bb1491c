"""Grading other programs, and stopping a policy."""

import json
import re
import signal
import subprocess
import sys
import textwrap

import psutil
import pytest

import rollwise
from helpers import COMMAND, SEEDS
from rollwise.base.sentences import command_line
from rollwise.simulation.program import Program

RULES = SEEDS / "formats/rules-1.toml"
FIRST_BOX = """
for line in sys.stdin:
    print(json.dumps(json.loads(line)["moves"][0]), flush=True)
"""
#: Starts a child, and writes down the ids of both.
PARENT = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
open(__file__ + ".ids", "w").write(f"{os.getpid()} {child.pid}")
"""


@pytest.fixture
def program(tmp_path):
    path = tmp_path / "my bot.py"

    def command(source):
        path.write_text(f"import json, os, subprocess, sys, time\n{textwrap.dedent(source)}")
        return command_line([sys.executable, str(path)])

    return command


def have_ended(folder):
    """Whether the processes that PARENT wrote down are gone. A signal takes a moment to act."""

    def is_alive(id):
        try:
            psutil.Process(id).wait(0.1)
        except psutil.NoSuchProcess:
            pass
        except psutil.TimeoutExpired:
            return psutil.Process(id).status() != psutil.STATUS_ZOMBIE
        return False

    ids = list(map(int, (folder / "my bot.py.ids").read_text().split()))
    return len(ids) == 2 and not any(all(is_alive(id) for _ in range(50)) for id in ids)


def test_a_program_is_graded_as_a_function_that_makes_the_same_moves(program):
    source = """
    for line in sys.stdin:
        position = json.loads(line)
        keep = {"dice": position["dice"][:2][::-1], "action": "keep", "note": "any order"}
        move = keep if position["rolls_left"] else position["moves"][0]
        sys.stdout.buffer.write(json.dumps(move).encode("utf-8-sig") + b"\\r\\n")
        sys.stdout.flush()
    """

    def function(card, dice, rolls_left):
        return dice[:2] if rolls_left else card.open[0]

    theirs = rollwise.simulate(program=program(source), against="easy", games=4).policies
    ours = rollwise.simulate(function, "easy", games=4).policies
    assert [result[1:] for result in theirs] == [result[1:] for result in ours]


def test_a_program_is_sent_all_that_advice_needs_and_just_the_legal_moves(program, cli, tmp_path):
    source = """
    with open(__file__ + ".log", "w") as log:
        for line in sys.stdin:
            log.write(line)
            print(json.dumps(json.loads(line)["moves"][-1]), flush=True)
    """
    arguments = ["--program", program(source), "--policy", "easy", "--game", RULES, "-n", 30]
    status, out, _ = cli("simulate", *arguments, "--json")
    assert (status, json.loads(out)["policies"][1]["policy"]) == (0, "easy")
    lines = list(map(json.loads, (tmp_path / "my bot.py.log").read_text().splitlines()))
    assert len(lines) > 100
    for line in lines:
        offers, [other] = line.pop("moves"), line.pop("vs")
        advice = rollwise.advise(**line, game=RULES)
        assert sorted(offers, key=str) == sorted((m.move.to_json() for m in advice.moves), key=str)
        assert advice.card.game.card(other).turn - advice.card.turn in (0, 1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "ended with status 0, and gave no answer"),
        ("input(); sys.exit(3)", "ended with status 3"),
        ("os.close(1); time.sleep(60)", "closed its output"),
        ("print('Ready!\\x1b[2J')", r'its line "Ready!\x1b[2J" is not JSON'),
        ("sys.stdout.buffer.write(b'\\xff\\n')", "is not JSON"),
        ("print('[' * 60_000)", "is not JSON"),
        ("while True: print('1' * 999, end='')", "longer than the limit of 65,536 bytes"),
        ("print(3)", 'its answer "3" is not among the legal moves'),
        ("""print('{"action": "keep", "dice": [7]}')""", "not among the legal moves"),
        ("""print('{"action": "keep", "dice": [1, "a"]}')""", "not among the legal moves"),
        ("""while input(): print('{"action": "keep", "dice": []}')""", "rolls left 0"),
    ],
)
def test_a_programs_fault_gets_one_message_with_the_position(program, cli, source, message):
    status, out, err = cli("simulate", "--program", program(source), "-n", 2)
    assert (status, out) == (2, "")
    [line] = [line for line in err.splitlines() if not line.startswith("Solving")]
    assert message in line
    assert "failed with dice" in line


@pytest.mark.parametrize(
    "source",
    ["time.sleep(60)", """while True: print('{"action": "keep", "dice": []}')"""],
    ids=["silent", "never reading"],
)
def test_a_program_that_hangs_is_ended_with_its_children(program, tmp_path, source):
    hanging = Program(program(f"{PARENT}input(); print(0, flush=True)\n{source}"), 60)
    with pytest.raises(rollwise.InputError, match="no answer in"), hanging:
        # The short limit begins once it runs, however long a busy machine takes to start it.
        hanging.ask({})
        hanging.time_limit = 0.2
        while True:
            hanging.ask({"card": " " * 1000})
    assert have_ended(tmp_path)


def test_a_program_that_hangs_gets_the_limit_and_the_position(program, cli):
    status, _, err = cli("simulate", "--program", program("time.sleep(60)"), "--time-limit", 0.2)
    assert status == 2
    assert re.search(r"failed with dice.*no answer in 0\.2 s.*--time-limit", err)


def test_a_program_may_finish_its_work_but_leaves_no_child(program, tmp_path):
    farewell = "print('bye', flush=True); open(__file__ + '.done', 'w').close()"
    rollwise.simulate(program=program(PARENT + FIRST_BOX + farewell), games=1)
    assert (tmp_path / "my bot.py.done").exists()
    assert have_ended(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--program", "no-such-program"], "Cannot start the program"),
        (["--program", " "], "the command is empty"),
        (["--program", "x", "--time-limit", "0"], "Give --time-limit some seconds above 0"),
        (["--program", "x", "--policy", "easy", "--policy", "easy"], "twice in all"),
        (["--record", "x", "-n", 100_001], "At most 100,000 games"),
    ],
)
def test_wrong_flags_get_their_cause(cli, arguments, message):
    status, _, err = cli("simulate", *arguments)
    assert status == 2
    assert message in err


def test_a_policy_that_exits_while_it_is_loaded_is_an_error(cli, tmp_path):
    (tmp_path / "bot.py").write_text("raise SystemExit(0)")
    status, _, err = cli("simulate", "--policy", f"{tmp_path / 'bot.py'}:move")
    assert status == 2
    assert "SystemExit(0)" in err


@pytest.mark.skipif(sys.platform == "win32", reason="It sends signals.")
@pytest.mark.parametrize("kind", ["card, dice, rolls_left", "positions", "program"])
def test_stopping_a_policy_that_hangs_names_the_position(program, tmp_path, kind):
    hang = "print('thinking', file=sys.stderr, flush=True); time.sleep(60)"
    if kind == "program":
        arguments, stop = ["--program", program(f"{PARENT}input(); {hang}")], signal.SIGTERM
    else:
        program(f"def move({kind}): {hang}")
        arguments, stop = ["--policy", f"{tmp_path / 'my bot.py'}:move"], signal.SIGINT
    command = [*COMMAND, "simulate", *arguments, "-n", "2", "--game", RULES]
    # A shell without job control starts background jobs with Ctrl-C ignored.
    with_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **with_ctrl_c) as process:
        assert "thinking\n" in process.stderr
        process.send_signal(stop)
        err = process.stderr.read()
    assert process.returncode == 130
    assert re.search(r'not yet moved with .*dice \d \d, rolls left 1, card ""', err)
    assert "Traceback" not in err
    assert kind != "program" or have_ended(tmp_path)
