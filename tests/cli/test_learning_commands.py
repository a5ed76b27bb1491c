"""`advise --why`, `--for`, `review` over folders, and `practice`, as a player types them."""

import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import rollwise
from helpers import SEEDS
from rollwise.cards.moves import show_move
from rollwise.coach import practice
from rollwise.coach.review import judge
from rollwise_cli.terminal.answers import show_distribution
from rollwise_cli.terminal.stored import HistoryFile
from rollwise_cli.wording.lessons import mistake_words
from rollwise_cli.wording.words import verdict

RECORD = "game: dice-poker\nplayers: Ann\nAnn: 11236 chance\n"


@pytest.fixture
def saves(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLWISE_SAVES", str(tmp_path))
    return tmp_path


@pytest.fixture
def practise(cli, saves, monkeypatch):
    def practise(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))
        status, out, error = cli("practice", "--seed", 1)
        assert status == 0, error
        return out, error

    return practise


@pytest.mark.parametrize(
    "typed", ["--why 13244", "--why 1 3 2 4 4", "13244 --why", "13244 --why 44"]
)
def test_why_goes_before_or_after_the_dice(cli, typed):
    status, out, _ = cli("advise", *typed.split())
    assert (status, out) == cli("advise", "13244", "--why", "keep 4 4")[:2]
    assert "It is a close call: keeping 4 4 is only" in out


def test_a_named_move_is_explained_and_listed_however_bad(cli):
    _, out, _ = cli("advise", "13244", "--why", "five of a kind")
    assert "scratching Five of a kind is 15.8 points worse" in out
    assert "Five of a kind for 0" in out
    status, _, error = cli("advise", "13244", "--why", "keep 66")
    assert (status, error) == (2, "Error: In --why: The roll 1 2 3 4 4 does not have 6 6.\n")


def test_reasons_and_chances_need_no_compiler(cli):
    cli("advise", "13244")
    program = """if True:
        import sys
        from rollwise_cli.main import run
        assert not run(["advise", "13244"])
        assert not {"rollwise.advice.why", "rollwise_cli.wording.reasons"} & set(sys.modules)
        assert not run(["advise", "13244", "--why"]) + run(["odds", "--for", "ls"])
        assert not run(["practice", "--count", "1"])
        assert not {"numba", "llvmlite"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program], input=b"skip\n", check=True)


def test_the_order_of_the_boxes_is_not_blamed_on_a_joker(cli):
    _, out, _ = cli("advise", "13244", "--game", "yatzy-forced")
    assert "joker" not in out
    assert "from the top" in out


def test_review_takes_the_saved_games_and_survives_a_damaged_one(cli, saves):
    assert cli("review")[0] == 2
    for name, text in {
        "9.txt": RECORD,
        "10.txt": RECORD,
        "1.txt": "Ann: 123 x",
        "a.png": "?",
    }.items():
        (saves / name).write_text(text)
    status, out, error = cli("review")
    assert (status, out) == cli("review", saves)[:2]
    assert (status, error.count("Warning")) == (0, 1)
    assert "1.txt is left out" in error
    assert out.index("9.txt") < out.index("10.txt")
    assert "Spends Chance too early" in out
    assert "The card is empty." in out
    [trend] = json.loads(cli("review", "--json")[1])["trends"]
    assert trend["weaknesses"][0]["times"] == 2


def test_a_long_trend_lists_its_last_games_and_counts_them_all(cli, saves):
    for number in range(1, 13):
        (saves / f"game-{number}.txt").write_text(RECORD)
    assert cli("review")[1].count("(unfinished)") == 10
    assert "game-12.txt (unfinished)" in cli("review")[1]
    assert "(12 times)" in cli("review")[1]
    assert cli("review", "--all")[1].count("(unfinished)") == 12


def test_a_review_shows_the_card_beside_each_mistake(cli):
    path = SEEDS / "games/dice-poker.txt"
    mistakes = rollwise.review(rollwise.read_record(path)).players[0].mistakes
    _, out, _ = cli("review", path, "--player", "medium", "--all")
    assert out.count("  Open: ") + out.count("  The card is empty.") >= len(mistakes) > 3
    assert out.count("Best was") == len(mistakes)
    assert "cost 0.00" not in out


def test_practice_sets_a_mistake_from_a_saved_game_and_remembers_the_answer(practise, saves):
    (saves / "game.txt").write_text(RECORD)
    out, _ = practise("nonsense", "chance", "quit")
    assert "From one of your games." in out
    assert "has no box" in out
    assert "That costs" in out
    assert "0 of 1 answered well" in out
    out, _ = practise(show_move(rollwise.advise("11236").best))
    assert "You have missed this before." in out
    assert "1 of 1 answered well" in out
    [entry] = json.loads((saves / "practice.json").read_text())["positions"]
    assert (entry["misses"], entry["streak"]) == (1, 1)


@pytest.mark.parametrize(
    "stored",
    [
        b"",
        b'{"version": 1, "posi',
        b"\xff\xfe\xfd",
        b"[]",
        b'{"version": 2}',
        b'{"version": 1, "positions": [{}]}',
    ],
)
def test_a_damaged_or_newer_history_is_never_overwritten(practise, saves, stored):
    (saves / "game.txt").write_text(RECORD)
    (saves / "practice.json").write_bytes(stored)
    out, error = practise("chance")
    assert "That costs" in out
    assert error.count("answers are not saved") == 1
    assert (saves / "practice.json").read_bytes() == stored


def test_sittings_side_by_side_lose_no_answer(tmp_path):
    card, path = rollwise.game().card(), tmp_path / "practice.json"

    def miss_six(face):
        file = HistoryFile(path)
        for other in range(1, 7):
            problem = practice.Problem(card, (face,) * 4 + (other,), 1)
            file.change(partial(practice.recorded, problem=problem, is_good=False))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(miss_six, range(1, 5)))
    assert len(HistoryFile(path).history["positions"]) == 24


def test_a_damaged_lock_file_does_not_stop_practice(tmp_path):
    path = tmp_path / "practice.json"
    (tmp_path / ".practice.json.lock").write_text("not a database")
    (tmp_path / ".practice.json.lock.unfinished").mkdir()
    problem = practice.Problem(rollwise.game().card(), (1, 1, 2, 3, 4), 1)
    HistoryFile(path).change(partial(practice.recorded, problem=problem, is_good=False))
    assert len(HistoryFile(path).history["positions"]) == 1


def test_a_folder_s_gambles_are_judged_once_and_a_damaged_verdict_again(cli, saves, tables):
    cards = ["open=chance+five-of-a-kind, total=150", "open=ones+twos, total=200"]
    match = rollwise.Match.start(players=["Ann", "Bob"], own_dice=True, cards=cards).roll("11456")
    (saves / "game.txt").write_text(rollwise.write_record(match.play(match.advice(True).best)))
    first = cli("review", "--json", "--player", "Ann")[1]
    [cached] = (tables / "gambles").iterdir()
    assert '"to_win": "exact"' in first
    for text in (cached.read_text(), "[nul", "[]", '["maybe"]', "[[]]", "7"):
        cached.write_text(text)
        assert cli("review", "--json", "--player", "Ann")[1] == first
    cached.write_text('["estimate"]')
    assert '"to_win": "estimate"' in cli("review", "--json", "--player", "Ann")[1]


def test_a_batch_line_asks_why_and_for_as_the_flags_do(cli, tmp_path):
    (tmp_path / "lines").write_text('{"dice": "23356", "for": "333", "why": true}\n')
    flags = cli("advise", "23356", "--for", "333", "--why", "--json")
    assert cli("advise", "--batch", tmp_path / "lines") == flags


@pytest.mark.parametrize("has_card", [True, False])
def test_a_coach_never_says_that_a_move_costs_nothing(has_card):
    match = rollwise.Match.start("dice-poker" if has_card else "classic-poker", ["A", "B"], seed=1)
    match = match.roll()
    decision = judge(match, match.play("none").steps[-1], 0, points_only=True)
    slight = decision._replace(played=decision.played._replace(loss=1e-5))
    words = str(verdict(slight, False))
    assert words.startswith("That is as good as the best move, to within 0.01")
    assert "cost <0.01" in str(mistake_words(slight, False))


def test_a_range_below_zero_can_be_read(capfd):
    show_distribution(rollwise.Distribution({-60: 0.5, 0: 0.25, 60: 0.25}))
    assert "-60 to -51" in capfd.readouterr().out
