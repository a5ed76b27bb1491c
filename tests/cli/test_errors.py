"""An error is data, and each front end words it for its own reader."""

import json

import pytest
from fastapi.testclient import TestClient

import rollwise
from rollwise_cli.views import Catalog, answer
from rollwise_cli.web.app import create_app


def test_an_error_has_a_code_values_and_a_place(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("version: 2\ngame: yahtzee\nplayers: Ann\nAnn: card ones=9\n")
    with pytest.raises(rollwise.InputError) as caught:
        rollwise.read_record(path)
    error = caught.value
    assert error.code == "impossible-points"
    assert (error.values["line"], error.values["points"], error.values["box"].id) == (4, 9, "ones")


def test_each_front_end_words_the_fix_for_its_own_reader(cli):
    cause, code = "Generala has no upper bonus.", "no-upper-bonus"
    with pytest.raises(rollwise.InputError) as caught:
        rollwise.advise("13244", game="generala", for_="upper-bonus")
    assert (str(caught.value), caught.value.code) == (
        f"{cause} Choose a `game=` that has one.",
        code,
    )

    status, out, _ = cli("advise", 13244, "-g", "generala", "--for", "upper-bonus", "--json")
    assert status == 2
    assert json.loads(out) == {"error": f"{cause} Choose a --game that has one.", "code": code}

    client = TestClient(create_app(Catalog()), base_url="http://localhost")
    asked = {"dice": "13244", "game": "generala", "for": "upper-bonus"}
    refusal = client.post("/api/advise", json=asked).json()
    assert refusal == {"error": f'{cause} Choose a "game" that has one.', "code": code}

    asked = {"game": "generala", "dice": [1, 3, 2, 4, 4], "left": 2, "goal": "for:upper-bonus"}
    setback = answer(Catalog(), "advise", asked)["setback"]
    assert setback["error"].startswith(f"{cause} Choose another goal in the menu.")
    assert setback["code"] == code


def test_a_users_text_is_not_taken_for_an_argument_or_a_place(cli):
    _, _, error = cli("advise", 13244, "-g", "`seed=` {box}")
    assert "`seed=` {box}" in error


@pytest.mark.parametrize("names", [(), ("advise",), ("tables", "export")])
def test_help_is_a_command_too(cli, names):
    status, out, _ = cli("help", *names)
    assert (status, out) == (0, cli(*names, "--help")[1])
    assert out.startswith(" ".join(["Usage: rollwise", *names]))


def test_help_for_a_misspelt_command_names_the_nearest(cli):
    status, _, error = cli("help", "advse")
    assert (status, "Did you mean advise?" in error) == (2, True)


@pytest.mark.parametrize(
    ("typed", "flag"),
    [
        ("advise 13244 -g yahtzee --game kniffel", "--game"),
        ("advise --target=200 13244 --target 300", "--target"),
        ("advise 13244 -r0 -r1", "--rolls-left"),
        ("hand 22345 --beat 22334 --beat 22335", "--beat"),
        ("tables export out.csv -g yatzy -g yahtzee", "--game"),
    ],
)
def test_a_flag_that_takes_one_value_refuses_two(cli, typed, flag):
    status, out, error = cli(*typed.split())
    assert (status, out) == (2, "")
    assert error.startswith(f"Error: {flag} is given more than once")


def test_a_flag_may_be_repeated_where_nothing_is_lost(cli):
    once = cli("advise", 13244, "-r", 1, "--card", "ones=1, twos=2")[:2]
    assert once[0] == 0
    assert cli("advise", 13244, "-r", 1, "-r", 1, "-c", "ones=1", "-c", "twos=2")[:2] == once
