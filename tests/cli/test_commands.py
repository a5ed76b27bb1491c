import json
import os
import subprocess
import sys

import pytest
from pytest import approx

import rollwise
from helpers import COMMAND, SEEDS, run
from rollwise_cli.main import cli as group

COMMANDS = group.list_commands(None)


@pytest.fixture
def ask(cli):
    def ask(*arguments):
        status, out, err = cli(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return ask


def test_advise_has_the_promised_json(ask):
    answer = ask("advise", 1, 3, 2, 4, 4)
    moves = answer.pop("moves")
    assert answer == {"game": "dice-poker", "goal": "points", "exact": True}
    assert moves[0] == {
        "action": "keep",
        "dice": [1, 2, 3, 4],
        "value": approx(228.472086),
        "loss": 0,
    }
    assert next(move for move in moves if move["action"] == "score") == {
        "action": "score",
        "box": "small-straight",
        "points": 30,
        "value": approx(225.09329),
        "loss": approx(3.378796),
    }


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["solve"], "game goal value states seconds path"),
        (["solve", "--goal", "duel", "--dry-run"], "game goal states seconds memory disk fits"),
        (["odds"], "game goal exact value mean sd distribution"),
        (
            ["odds", "--open", "ls", "--total", 9, "--vs", "open=ls, total=9"],
            "game goal exact value",
        ),
        (["score", "13244"], "boxes"),
        (["hand", "AAK109"], "game goal exact moves"),
        (["hand", "--players", 3], "seats"),
        (["review", SEEDS / "games/typed.txt"], "players"),
        (["review", *[SEEDS / "games/typed.txt"] * 2], "games trends"),
        (["simulate", "--games", 5], "game games seed optimum policies"),
        (["games"], "games"),
        (["tables", "list"], "folder tables"),
    ],
)
def test_each_command_has_its_promised_keys(ask, arguments, keys):
    assert set(keys.split()) <= set(ask(*arguments))


def test_moves_of_hands_and_reviews_have_their_promised_keys(ask):
    moves = ask("hand", "AAK109", "--beat", "KKQQJ", "--rolls-left", 0)["moves"]
    assert moves == [{"action": "stand", "value": 0, "loss": 0, "win": 0, "tie": 0, "lose": 1}]
    player = ask("review", SEEDS / "games/typed.txt")["players"][0]
    assert {"name", "start", "luck", "errors", "score"} <= set(player)
    first = player["decisions"][0]
    assert (first["turn"], first["played"]["dice"], first["best"]["dice"]) == (
        1,
        [4, 4],
        [1, 2, 3, 4],
    )


def test_the_shorthands_and_the_environment_say_the_same_as_the_flags(ask, monkeypatch):
    plain = ask(
        "advise", "66512", "--game", "yatzy", "--card", "open=sixes+chance, upper=48, total=103"
    )
    monkeypatch.setenv("ROLLWISE_GAME", "yatzy")
    assert ask("advise", "66512", "--open", "sixes,chance", "--upper", 48, "--total", 103) == plain


def test_repeated_flags_add_up_and_a_number_is_a_finished_opponent(ask):
    whole = ask(
        "odds", "--card", "open=sixes+chance, ones=3, total=100", "--vs", "open=, total=130"
    )
    assert (
        ask("odds", "--open", "6s", "--open", "ch", "-c", "1s=3", "-c", "total=100", "--vs", 130)
        == whole
    )


def test_what_a_policy_prints_stays_out_of_the_json(ask, tmp_path):
    (tmp_path / "bot.py").write_text(
        "def move(card, *_):\n    print('hm')\n    return card.open[0]"
    )
    assert ask("simulate", "--policy", f"{tmp_path / 'bot.py'}:move", "-n", 2)["games"] == 2


def test_an_export_replaces_no_file_unasked(cli, tmp_path):
    (tmp_path / "mine.csv").write_text("Ones,3")
    assert [cli("tables", "export", tmp_path / "mine.csv", *f)[0] for f in ([], ["--force"])] == [
        2,
        0,
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("advise AAK109", "keep A A|A is 6"),
        ("advise 13244 --open chance", "Points to come|still to come"),
        ("advise 13244 --all", "Five of a kind for 0"),
        (
            "advise 44444 -g yahtzee -c 5k=50,4s=4 -r 0",
            "as a joker. This roll earns the extra bonus of 100",
        ),
        ("advise 11123 -g yatzy --open 1s --upper 60 -r 0", "earns the upper bonus of 50"),
        (
            "advise 11456 --open chance+5k --total 150 -r 1 --target 205",
            "best move for points is another",
        ),
        ("advise 11456 --open chance --total 150 --target 100", "already certain"),
        ("advise 13244 --vs= ", "This is an estimate"),
        (
            "odds -g yatzy --open 6s+chance --upper 45 --total 150",
            "Percentile|Sixes|upper bonus is",
        ),
        ("hand 66521 --wild 1 --no-kickers --straights high", "three of a kind, sixes.|stand"),
        ("hand 22345 --why 23", "after keeping 2 3|keep 2 3 "),
        ("hand --why 22345", "Keep 2 2. That takes"),
        ("score 23456 -g generala", "25|as the turn's first roll"),
        ("games yahtzee", "Upper bonus: 35|Extra bonus: 100|must go in its own upper box"),
    ],
)
def test_the_answer_says_what_matters(cli, arguments, words):
    status, out, _ = cli(*arguments.split())
    assert status == 0
    for phrase in words.split("|"):
        assert phrase in out


@pytest.mark.parametrize(
    "arguments",
    [
        *(
            "advise",
            "advise 1324",
            "advise 13244 -r 3",
            "advise 13244 -r two",
            "advise 13244 --crad x",
        ),
        *("advise 13244 -c no-such.csv", "advise 13244 --open=", "advise 13244 -g classic-poker"),
        *(
            "advise 13244 --player Ann",
            "advise --batch no-such",
            "13244",
            "advize",
            "score",
            "hand",
        ),
        *("hand --players 11", "hand AAK109 --wild 7", "solve --goal target", "solve --goal win"),
        *(
            "solve --threads 0",
            "tables remove",
            "tables export t.txt",
            "games --write x",
            "review .",
        ),
        *("simulate --policy nowhere:f", "simulate --policy os:nothing", "simulate -n 0"),
        *("play --bot hard", "play --players 7", "play --wild 9", "play --resume --seed 1"),
        "bench --compare no-such.json",
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("Error: ")


@pytest.mark.parametrize(
    "arguments", ["advise AAK109 --beat KKQQJ", "advise AAK109 -g classic-poker", "odds --rolls 2"]
)
def test_a_question_about_poker_dice_is_sent_to_its_command(cli, arguments):
    status, _, err = cli(*arguments.split())
    assert status == 2
    assert "rollwise hand" in err


def test_a_card_without_quotes_is_told_to_have_them(cli):
    assert "Put quotes round" in cli("advise", "13244", "--card", "ones=3,", "fours=12")[2]
    assert "quotes" not in cli("advise", "hello")[2]


def test_a_penalty_is_shown_as_one(cli):
    card = "ones=-3, twos=-2, threes=0, fives=0, sixes=0"
    out = cli("score", "13244", "--game", SEEDS / "rules/school.toml", "--card", card)[1]
    assert " -50 upper penalty" in out


def test_a_batch_s_errors_name_its_keys_flags_and_commands(cli, tmp_path):
    lines = [{"for": "333", "target": 5}, {"card": "double-generala=100"}, {}]
    (tmp_path / "in").write_text("\n".join(json.dumps({"dice": "123456"} | one) for one in lines))
    out = cli("advise", "--batch", tmp_path / "in", "--game", "maxi-yatzy")[1]
    goals, _, table = (json.loads(line)["error"] for line in out.splitlines())
    assert goals == 'These are different goals. Give just one of "target" and "for".'
    assert table.endswith("run: rollwise solve --game maxi-yatzy")
    assert "`" not in out


def test_a_slow_table_without_a_terminal_fails_with_the_command(cli):
    status, out, err = cli("advise", "123456", "--game", "maxi-yatzy")
    assert (status, out) == (1, "")
    assert "rollwise solve --game maxi-yatzy" in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_goes_on_past_bad_lines(cli, tmp_path, encoding):
    bad = [
        '{"dice": "1324", "id": "x"}',
        "not json",
        '{"dise": 1}',
        "[" * 70_000,
        '{"dice": "13244", "game": "x"}',
    ]
    lines = [*bad, "", *(SEEDS / "positions.jsonl").read_text().splitlines()]
    (tmp_path / "in").write_text("\r\n".join(lines), encoding, newline="")
    status, out, _ = cli("advise", "--batch", tmp_path / "in")
    answers = list(map(json.loads, out.splitlines()))
    assert status == 2
    assert [answer.get("line") for answer in answers] == [1, 2, 3, 4, 5, None, None, None]
    assert (answers[0]["id"], answers[-1]["goal"]) == ("x", "target")
    assert answers[5] == rollwise.advise("13244", card="ones=3").to_json()


def test_a_batch_answers_each_line_before_the_next_comes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "advise", "--batch", "-"], **pipes) as process:
        for dice in ("13244", "66666"):
            print(json.dumps({"dice": dice}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline()) == rollwise.advise(dice).to_json()
    assert process.returncode == 0


def test_tables_are_listed_verified_and_removed(cli, ask, tables, tmp_path):
    (tmp_path / "tiny.toml").write_text("dice = 1\n[boxes.luck]\nany = true")
    tiny = ["--game", tmp_path / "tiny.toml"]
    path = ask("solve", *tiny)["path"]
    ask("solve", *tiny, "--goal", "duel")
    (tables / "notes.txt").write_text("not ours")
    assert cli("tables", "verify")[0] == 0
    os.truncate(path, 100)
    assert cli("tables", "verify")[0] == 1
    assert "Kept 1 duel table" in cli("tables", "remove", "--all")[1]
    assert "Removed 1 table" in cli("tables", "remove", *tiny, "--goal", "duel")[1]
    assert os.listdir(tables) == ["notes.txt"]


def test_written_rules_play_alike_and_overwrite_nothing(cli, ask, tmp_path):
    path = tmp_path / "ours.toml"
    assert [cli("games", "yatzy", "--write", path)[0] for _ in range(2)] == [0, 2]
    assert ask("solve", "--game", path)["path"] == ask("solve", "--game", "yatzy")["path"]
    assert cli("games", "crag", "--write", path, "--force")[0] == 0
    assert rollwise.game(path).dice == 3


def test_bench_signs_its_results_and_shows_a_regression(cli, monkeypatch, tmp_path):
    old = json.loads((SEEDS / "formats/bench-1.json").read_text())
    old["query_seconds"] = 1e-9
    (tmp_path / "old.json").write_text(json.dumps(old))
    monkeypatch.setattr("rollwise.benchmark._REPEATS", 1)
    status, out, _ = cli("bench", "--compare", tmp_path / "old.json")
    assert status == 0
    assert f"Signature: {old['signature']}" in out
    assert "REGRESSION" in next(line for line in out.splitlines() if "One query" in line)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_examples(cli, command):
    assert f"  rollwise {command}" in cli(command, "--help")[1]


def test_completion_knows_the_games():
    asking = {"_ROLLWISE_COMPLETE": "bash_complete", "COMP_WORDS": "rollwise advise --game yac"}
    out = run(env=os.environ | asking | {"COMP_CWORD": "3"}).stdout
    assert out.split() == ["plain,yacht", "plain,yacht-dice"]


@pytest.mark.parametrize("arguments", ["advise 13244 --game yahtzee", "hand AAK109", "score 13244"])
def test_a_quick_answer_imports_nothing_heavy(arguments):
    rollwise.solve("yahtzee")
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments.split()]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imported
    assert not any(name in imported for name in ("numba", "rich", "fastapi", "openpyxl"))


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_poor_encoding_loses_only_ornaments(encoding):
    how = {"env": os.environ | {"PYTHONIOENCODING": encoding}, "encoding": encoding}
    played = run("play", "--players", "Zoë 李", "--seed", 1, input="fours\n", **how)
    assert played.returncode == 0
    assert "Fours for" in played.stdout
    assert "\x1b" not in played.stdout


def test_a_reader_that_leaves_early_causes_no_noise(tmp_path):
    (tmp_path / "in").write_text('{"dice": "13244"}\n' * 500)
    rollwise.solve()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "advise", "--batch", tmp_path / "in"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
