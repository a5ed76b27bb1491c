"""Closed streams, full disks, and what goes to standard error."""

import json
import os
import sys

import pytest

from helpers import run

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="this needs Unix limits")


@on_unix
@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("advise --batch -", 2, "Standard input is closed"),
        ("play --own-dice", 0, ""),
        ("score 13244", 0, ""),
    ],
)
def test_a_closed_standard_input_is_no_crash(command, status, message):
    ran = run(*command.split(), preexec_fn=lambda: os.close(0))
    assert ran.returncode == status
    assert message in ran.stderr
    assert "Traceback" not in ran.stderr


@on_unix
def test_a_rule_file_is_written_whole_or_not_at_all(tmp_path):
    import resource

    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    ran = run("games", "yahtzee", "--write", tmp_path / "ours.toml", preexec_fn=full_disk)
    assert ran.returncode == 1
    assert ran.stderr.startswith("Error: Cannot write")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("card", ["yahtzee=50", "open=chance+Yahtzee"])
def test_another_games_box_gets_a_line_that_says_which_game_was_assumed(cli, card):
    status, out, err = cli("score", "13244", "--card", card, "--json")
    assert (status, json.loads(out)["game"]) == (0, "dice-poker")
    assert "is read as Dice Poker. If the game is yahtzee, say so with --game." in err
    assert cli("score", "13244", "--card", card, "--game", "yahtzee-simple")[2] == ""


def test_a_batch_takes_a_bare_total_as_an_opponent(cli, tmp_path):
    asked = {"dice": "1.3.2.4.4", "card": "open=chance, total=195"}
    opponents = ["open=none, total=215", "215", 215, ["215"], [215.0]]
    (tmp_path / "in").write_text("\n".join(json.dumps(asked | {"vs": vs}) for vs in opponents))
    status, out, _ = cli("advise", "--batch", tmp_path / "in")
    assert status == 0
    assert out.splitlines() == out.splitlines()[:1] * 5
