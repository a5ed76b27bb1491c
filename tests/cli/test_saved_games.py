"""Saving a game after every move, and going on with it."""

import os
import shutil
import sys

import pytest

import rollwise
from helpers import SEEDS
from rollwise_cli.terminal.play.saves import SavedGame


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLWISE_SAVES", str(tmp_path))
    return shutil.copy(SEEDS / "games" / "notes.txt", tmp_path / "game.txt")


def test_a_terminal_that_only_quits_leaves_the_other_s_turns(saved):
    (idle, first), (busy, second) = SavedGame.resume(saved, None), SavedGame.resume(saved, None)
    second.save(played := busy.enter("ones", points=3))
    first.save(idle)
    assert rollwise.read_record(saved) == played
    assert list(saved.parent.iterdir()) == [saved]


def test_two_terminals_that_both_play_keep_both_games(saved, capfd):
    (match, first), (_, second) = SavedGame.resume(saved, None), SavedGame.resume(saved, None)
    second.save(ones := match.enter("ones", points=3))
    first.save(twos := match.enter("twos", points=6))
    second.save(ones := ones.enter("sixes", points=6))
    assert (rollwise.read_record(saved), rollwise.read_record(first.path)) == (ones, twos)
    assert "now saved in" in capfd.readouterr().err


def test_two_new_games_with_one_name_are_both_kept(tmp_path):
    games = [SavedGame.new(tmp_path / "game.txt") for _ in range(2)]
    for seed, game in enumerate(games):
        game.save(rollwise.Match.start(seed=seed))
    assert [rollwise.read_record(game.path).seed for game in games] == [0, 1]


def test_a_save_keeps_the_title_the_comments_and_the_mode(saved):
    saved.write_text(saved.read_text() + "R3: ones 3 #sad: very\n")
    saved.chmod(0o600)
    match, game = SavedGame.resume(saved, None)
    game.save(match.enter("twos", points=6))
    notes = ["# Friday night at the cabin", "#lucky", "# note: meh", "#sad: very"]
    assert saved.read_text().splitlines()[:4] == notes
    assert sys.platform == "win32" or saved.stat().st_mode & 0o777 == 0o600


def test_a_damaged_latest_game_is_not_passed_over(cli, saved):
    os.utime(saved, (1, 1))
    (saved.parent / "latest.txt").write_text("game: yahtzee\n13244 fo\0\0\0")
    status, _, error = cli("play", "--resume")
    assert status == 2
    assert "latest.txt" in error and "--resume FILE" in error
