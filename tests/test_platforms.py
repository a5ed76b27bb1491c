"""What differs from one system to another. `.ci/platforms` runs these on Windows too."""

import json
import mimetypes
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import rollwise
from rollwise.base.sentences import command_line
from rollwise.store.cache import cache
from rollwise.store.cost import machine_memory
from rollwise_tables import reader

SMALL = 'extends = "dice-poker"\nwithout = ["ones", "twos", "threes", "fours"]'


@pytest.fixture
def game(tmp_path, tables):
    (tmp_path / "small.toml").write_text(SMALL)
    return tmp_path / "small.toml"


@pytest.fixture(params=["as usual", "mapped"])
def any_size(request, monkeypatch):
    """Windows maps only large tables, and cannot replace or remove a mapped file."""
    if request.param == "mapped":
        monkeypatch.setattr(reader, "_MOST_COPIED", 0)


def test_a_table_in_use_can_be_solved_again_and_removed(game, any_size):
    rollwise.solve(game)
    cache.close()
    advice = rollwise.advise("13244", game=game)
    assert rollwise.solve(game, force=True).built
    assert rollwise.advise("13244", game=game).moves == advice.moves
    rollwise.remove_table(*rollwise.list_tables())
    assert rollwise.list_tables() == []


def test_a_repair_lasts(game, any_size):
    path = Path(rollwise.solve(game).path)
    cache.close()
    data = path.read_bytes()
    path.write_bytes(data[:-3000] + b"damage" * 500)
    with pytest.warns(rollwise.RollwiseWarning, match="Rebuilding"):
        rollwise.advise("13244", game=game)
    assert [table.status for table in rollwise.list_tables(verify=True)] == ["ok"]


def test_a_table_can_be_solved_again_while_another_program_answers_from_it(game):
    rollwise.solve(game)
    command = [sys.executable, "-m", "rollwise_cli", "advise", "--batch", "-", "--game", game]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as other:
        print('{"dice": "13244"}', file=other.stdin, flush=True)
        before = other.stdout.readline()
        assert rollwise.solve(game, force=True).built
        assert other.communicate('{"dice": "13244"}\n')[0] == before
    assert json.loads(before)["moves"]


@pytest.mark.parametrize("word", ["our rules.toml", "Ann's.toml", "R&D.toml", "a (2).toml"])
def test_a_suggested_command_survives_the_shell(tmp_path, word):
    (tmp_path / "echo.py").write_text("import sys; print(sys.argv[1:])")
    command = command_line([sys.executable, str(tmp_path / "echo.py"), "--game", word])
    shown = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
    assert shown.strip() == str(["--game", word])


def test_the_machines_memory_is_known():
    assert 1e8 < machine_memory() < 1e14


def test_styles_are_served_as_styles_whatever_the_system_calls_them():
    from rollwise_cli.views import Catalog
    from rollwise_cli.web.app import create_app

    mimetypes.add_type("text/plain", ".css")
    client = TestClient(create_app(Catalog([])), base_url="http://127.0.0.1")
    assert client.get("/static/base.css").headers["content-type"].startswith("text/css")
