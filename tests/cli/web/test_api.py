import json

import pytest

import rollwise
from rollwise_cli.main import run

LATE = "open=sixes+chance, total=170"


@pytest.mark.parametrize(
    ("route", "query", "flags"),
    [
        ("advise", {"dice": "13244"}, ["13244"]),
        (
            "advise",
            {"dice": [6, 6, 5, 1, 2], "rolls_left": 1, "card": {"ones": 3}, "game": "Yacht"},
            ["66512", "-r", "1", "--card", "ones=3", "--game", "yacht"],
        ),
        (
            "advise",
            {"dice": "13244", "card": LATE, "target": 205},
            ["13244", "--card", LATE, "--target", "205"],
        ),
        (
            "advise",
            {"dice": "13244", "card": LATE, "vs": [LATE]},
            ["13244", "--card", LATE, "--vs", LATE],
        ),
        ("advise", {"dice": "13244", "why": True}, ["13244", "--why"]),
        ("advise", {"dice": "13244", "for": "full-house"}, ["13244", "--for", "full-house"]),
        (
            "odds",
            {"dice": "13244", "rolls_left": 1, "for": "444"},
            ["13244", "-r", "1", "--for", "444"],
        ),
        ("odds", {"card": LATE}, ["--card", LATE]),
        ("odds", {"card": LATE, "vs": LATE}, ["--card", LATE, "--vs", LATE]),
        ("score", {"dice": "13244", "card": "ones=3"}, ["13244", "--card", "ones=3"]),
        (
            "hand",
            {"dice": "AAK109", "beat": "KKQQJ", "no_kickers": True, "wild": "9"},
            ["AAK109", "--beat", "KKQQJ", "--no-kickers", "--wild", "9"],
        ),
        ("hand", {"players": 3}, ["--players", "3"]),
        ("hand", {"players": 2, "rolls": 2}, ["--players", "2", "--rolls", "2"]),
        (
            "hand",
            {"dice": "22553", "vs": "66412", "rolls": 2},
            ["22553", "--vs", "66412", "--rolls", "2"],
        ),
        ("odds", {"card": LATE, "vs": [215]}, ["--card", LATE, "--vs", "215"]),
    ],
)
def test_a_route_answers_as_its_command_does(client, capsys, route, query, flags):
    assert run([route, *flags, "--json"]) == 0
    assert client.post(f"/api/{route}", json=query).json() == json.loads(capsys.readouterr().out)


def test_a_review_is_that_of_the_command(client, capsys, tmp_path):
    file = tmp_path / "game.txt"
    file.write_text("Ann: 13244 keep 44, 44156 fours\nBob: 23456 chance\n")
    assert run(["review", str(file), "--json"]) == 0
    answer = client.post("/api/review", json={"record": file.read_text()}).json()
    assert answer == json.loads(capsys.readouterr().out)


def test_a_card_that_was_read_with_pips_is_read_again_with_poker_faces(client):
    answers = [
        client.post("/api/advise", json={"dice": dice, "card": "aces=3"})
        for dice in ("66521", "AAK109")
    ]
    assert [answer.status_code for answer in answers] == [200, 400]


def test_advice_repeats_the_id(client):
    assert client.post("/api/advise", json={"dice": "13244", "id": "é"}).json()["id"] == "é"


def test_openapi_describes_the_public_routes_and_no_others(client):
    paths = client.get("/openapi.json").json()["paths"]
    names = "health advise odds score hand review games"
    assert set(paths) == {f"/api/{name}" for name in names.split()}
    schema = paths["/api/advise"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    keys = "game dice rolls_left card target vs for announced why id"
    assert set(schema["properties"]) == set(keys.split())


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("advise", "{", "Not valid JSON"),
        ("advise", "[" * 5000, "Not valid JSON"),
        ("advise", "[1]", "Expected a JSON object"),
        ("advise", "{}", "dice is missing"),
        ("advise", '{"dise": "13244"}', "Did you mean dice?"),
        ("advise", '{"\\ud800": 1, "dice": "13244"}', "Unknown key"),
        ("advise", '{"dice": "13244", "id": "\\ud800"}', "id must be"),
        ("advise", '{"dice": "13244", "for": 1.5}', "for must be a box"),
        ("advise", '{"dice": "1324"}', "4 dice given"),
        ("advise", '{"dice": "13244", "rolls_left": "two"}', "rolls_left must be a whole number"),
        ("advise", '{"dice": "13244", "card": {"ones": [1]}}', "Ones must be a whole number"),
        ("advise", '{"dice": "13244", "game": "classic-poker"}', "/api/hand"),
        ("odds", '{"card": "open=none"}', "The card is full"),
        ("hand", "{}", "Give dice"),
        ("hand", '{"dice": "AAK109", "players": 3}', "players_after"),
        ("hand", '{"players": 3, "beat": "AAK109"}', "players_after"),
        ("review", '{"record": "13244 keep 66"}', "line 1"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_refused_with_its_cause(client, route, body, cause):
    headers = {"Content-Type": "application/json"}
    answer = client.post(f"/api/{route}", content=body, headers=headers)
    assert answer.status_code == 400
    assert cause in answer.json()["error"]


def test_a_rule_file_is_named_by_its_id_and_never_by_its_path(client, seeds):
    path = str(seeds / "rules/our-rules.toml")
    assert {"id": "our-rules", "name": "Our rules"} in client.get("/api/games").json()["games"]
    by_id = client.post("/api/score", json={"dice": "12344", "game": "our-rules"})
    assert by_id.json()["boxes"]["small-straight"] == 25
    for route, query in [
        ("api/score", {"dice": "12344", "game": path}),
        ("api/score", {"dice": "12344", "card": str(seeds / "sheets/dice-poker-notes.txt")}),
        ("api/review", {"record": f"game: {path}"}),
        ("api/review", {"record": "12344 ones", "game": path}),
    ]:
        assert client.post(route, json=query).status_code == 400


def test_a_record_may_carry_only_rules_that_are_served(client, seeds):
    record = rollwise.write_record(rollwise.Match.start(seeds / "rules/our-rules.toml"))
    renamed = record.replace("game: our-rules", "game: renamed")
    assert client.post("/page/table", json={"record": renamed}).json()["game"] == "our-rules"
    changed = record.replace('"threshold": 60', '"threshold": 61')
    assert (
        "rules of its own" in client.post("/page/table", json={"record": changed}).json()["error"]
    )


@pytest.mark.parametrize(
    ("route", "query", "fix"),
    [("advise", {"dice": "123456"}, "rollwise solve"), ("odds", {}, "rollwise odds")],
)
def test_a_request_cannot_start_a_long_solve(client, tables, route, query, fix):
    answer = client.post(f"/api/{route}", json=query | {"game": "maxi-yatzy"})
    assert answer.status_code == 422
    assert fix in answer.json()["error"]
