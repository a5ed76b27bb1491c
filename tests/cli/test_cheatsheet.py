import json
import re

import pytest
from pytest import approx

from helpers import SEEDS

GAME = ("--game", SEEDS / "formats/rules-1.toml")


def test_the_terminal_the_json_and_the_page_say_the_same(cli, tmp_path):
    status, text, _ = cli("cheatsheet", *GAME)
    data = json.loads(cli("cheatsheet", *GAME, "--json", "-o", tmp_path / "a.html")[1])
    page = re.sub("<.*?>", "", (tmp_path / "a.html").read_text("utf-8"))
    assert (status, data["game"], bool(data["keep_rules"])) == (0, "rules-1", True)
    for words in (*data["keep_rules"], *(f"{data[key]:.2f}" for key in ("value", "optimum"))):
        assert words in text
        assert words in page


def test_the_name_of_a_box_stays_text_on_the_page(cli, tmp_path):
    rules = "dice = 2\nname = '<i>Ours'\n[boxes]\nsixes = { face = 6 }\n"
    (tmp_path / "ours.toml").write_text(rules + "pair = { name = '<i>Pair', groups = [2] }")
    cli("cheatsheet", "--game", tmp_path / "ours.toml", "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "score in &lt;i&gt;Pair" in page
    assert "<i>Pair" not in page and "<i>Ours" not in page


def test_simulate_follows_the_sheet(cli):
    value = json.loads(cli("cheatsheet", *GAME, "--json")[1])["value"]
    [played] = json.loads(cli("simulate", *GAME, "--policy", "cheatsheet", "--json")[1])["policies"]
    assert played["policy"] == "cheatsheet"
    assert played["mean"] == approx(value, abs=1.5 * played["margin"])


def test_a_file_is_replaced_only_when_that_is_asked_for(cli, tmp_path):
    path = tmp_path / "sheet.html"
    path.write_text("mine")
    status, _, error = cli("cheatsheet", *GAME, "-o", path)
    assert (status, path.read_text()) == (2, "mine")
    assert "--force" in error
    assert cli("cheatsheet", *GAME, "-o", path, "--force")[0] == 0
    assert "cheat sheet" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "cause"), [("sheet.pdf", "ends in .html"), ("missing/sheet.html", "no folder")]
)
def test_a_file_that_cannot_be_is_refused_before_the_search(cli, tables, tmp_path, name, cause):
    status, _, error = cli("cheatsheet", "-o", tmp_path / name)
    assert (status, tables.exists()) == (2, False)
    assert cause in error
