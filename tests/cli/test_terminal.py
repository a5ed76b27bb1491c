"""Whole games through a real pseudo-terminal."""

import os
import re
import signal
import sys

import pytest

import rollwise
from helpers import COMMAND
from rollwise.cards.moves import show_move

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


@pytest.fixture
def spawn(tmp_path):
    import pexpect

    started = []

    def spawn(*arguments, columns=80, **environment):
        env = os.environ | {"ROLLWISE_SAVES": str(tmp_path), "TERM": "xterm"} | environment
        how = {"env": env, "encoding": "utf-8", "timeout": 120, "dimensions": (40, columns)}
        started.append(pexpect.spawn(COMMAND[0], [*COMMAND[1:], *arguments], **how))
        started[-1].delaybeforesend = None
        return started[-1]

    yield spawn
    for terminal in started:
        terminal.close(force=True)


def say(terminal, line):
    """Types a line, and returns all that comes before the next prompt or the end."""
    import pexpect

    terminal.sendline(line)
    terminal.expect([r"\w> ", pexpect.EOF])
    return terminal.before


def saved(folder):
    [path] = folder.glob("*.txt")
    return rollwise.read_record(path)


def play_best(terminal, folder, moves=10**9):
    for _ in range(moves):
        match = saved(folder)
        if match.is_over:
            break
        screen = say(terminal, show_move(match.advice().best, match.poker))
    return screen


def test_a_whole_game_of_dice_poker_with_undo_a_kill_and_a_resume(spawn, tmp_path):
    terminal = spawn("play", "--bot", "easy", "--seed", "7", "--coach")
    terminal.expect("left> ")
    first = saved(tmp_path)
    assert "This roll" in terminal.before
    assert "has no box" in say(terminal, "fuors")
    assert saved(tmp_path) == first
    assert "That costs" in say(terminal, "five of a kind")
    say(terminal, "undo")
    assert saved(tmp_path) == first
    assert "best move" in play_best(terminal, tmp_path, 12)

    before = saved(tmp_path)
    terminal.kill(signal.SIGKILL)
    terminal.wait()
    terminal = spawn("play", "--resume")
    terminal.expect(r"\w> ")
    assert saved(tmp_path) == before
    play_best(terminal, tmp_path, 18)
    if not saved(tmp_path).is_over:
        assert "to win" in say(terminal, "hint")
    screen = play_best(terminal, tmp_path)
    assert "The winner is" in screen
    assert "0.00 errors" in screen

    unbroken = rollwise.Match.start(None, ["You", "Easy"], bots=[None, "easy"], seed=7)
    while not unbroken.is_over:
        choose = rollwise.bot_move if unbroken.seat else lambda match: match.advice().best
        unbroken = unbroken.play(choose(unbroken)) if unbroken.pending else unbroken.roll()
    assert saved(tmp_path) == unbroken


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGHUP])
def test_a_whole_game_of_poker_dice_with_real_dice(spawn, tmp_path, stop):
    players = "[red]Ann,Bob,perfect"
    terminal = spawn(
        "play", "-g", "classic-poker", "--players", players, "--own-dice", "--seed", "1"
    )
    terminal.expect_exact("[red]Ann, roll 5 dice> ")
    assert "4 dice given" in say(terminal, "AAK9")
    for line in ("AAK99", "undo", "AAK109", "AA"):
        say(terminal, line)
    terminal.kill(stop)
    terminal.wait()

    terminal = spawn("play", "--resume")
    terminal.expect_exact("roll 3 dice to go with A A> ")
    for line in ("AAA", "stand", "KKQQJ"):
        say(terminal, line)
    assert "The hand to beat is five of a kind, aces" in say(terminal, "hint")
    assert "The winner is [red]Ann" in say(terminal, "stand")
    assert saved(tmp_path).hands[:2] == ((6, 6, 6, 6, 6), (5, 5, 4, 4, 3))


@pytest.mark.parametrize(
    "arguments", ["advise 13244 --target 250", "hand AAK109", "odds", "games yatzy"]
)
def test_a_narrow_terminal_without_colour(spawn, arguments):
    rollwise.solve()
    screen = spawn(*arguments.split(), columns=36, NO_COLOR="1").read()
    answer = re.split(r"\x1b\[2K", screen)[-1]
    assert "\x1b" not in answer
    assert 20 < max(map(len, answer.splitlines())) <= 36


def test_a_terminal_gets_colour(spawn):
    assert "\x1b[1m" in spawn("score", "13244").read()


def test_a_terminal_is_offered_a_slow_table(spawn, tables):
    terminal = spawn("advise", "123456", "--game", "maxi-yatzy")
    terminal.expect_exact("Build it now? [y/N]")
    terminal.sendline("n")
    assert (terminal.wait(), rollwise.list_tables()) == (1, [])
