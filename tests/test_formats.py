"""Files as each release wrote them. They must open in every later one: add files, change none."""

import shutil

import numpy as np
import pytest
from pytest import approx

import rollwise
import slow
from helpers import SEEDS
from rollwise.store import cost
from rollwise.tiles import jobs
from rollwise_tables import Table

FORMATS = SEEDS / "formats"
RULES = FORMATS / "rules-1.toml"


@pytest.fixture
def stored(tables, monkeypatch):
    """The stored tables, with nothing small enough to solve unasked."""
    shutil.copytree(FORMATS, tables)
    monkeypatch.setattr(cost, "ON_DEMAND", 0)
    return tables


@pytest.mark.parametrize("goal", [{}, {"target": 30}, {"vs": ""}], ids=["points", "target", "duel"])
def test_version_1_tables_give_what_a_fresh_solve_does(request, goal):
    fresh = rollwise.advise("16", game=RULES, **goal)
    request.getfixturevalue("stored")
    advice = rollwise.advise("16", game=RULES, **goal)
    assert advice.exact
    assert {m.move: m.value for m in advice.moves} == approx({m.move: m.value for m in fresh.moves})


def test_a_table_for_ordered_boxes_and_saved_rerolls_opens(stored):
    game = rollwise.game(FORMATS / "rules-1-more-keys.toml")
    found, solver = rollwise.solve(game), slow.Solver(game)
    assert not found.built
    for text in ("", "sixes=6, saved=1", "fives=-5, sixes=0, pair=10, saved=2"):
        card = game.card(text)
        expected = card.total + solver.value((solver.card(card),))
        assert rollwise.odds(card).value == approx(expected)


@pytest.fixture
def solved_layers(monkeypatch):
    """The turns left in each tile that is solved."""
    solved, solve = [], jobs.SolveTile.__call__

    def watched(job, means):
        solved.append(job.tiles.left)
        solve(job, means)

    monkeypatch.setattr(jobs.SolveTile, "__call__", watched)
    return solved


def test_a_version_1_checkpoint_is_resumed(stored, solved_layers):
    whole = rollwise.solve(RULES, "duel")
    resumed = rollwise.solve(RULES, "duel", force=True)
    assert (whole.built, resumed.states) == (False, whole.states)
    assert resumed.value == approx(whole.value)
    assert solved_layers == [3, 4, 5, 6]


@pytest.mark.parametrize(
    ("goal", "up_to", "rest"), [("duel", None, [4, 5, 6]), ("target", 40, [3])]
)
def test_version_1_tiles_are_resumed(tables, monkeypatch, solved_layers, goal, up_to, rest):
    monkeypatch.setattr(cost, "ON_DEMAND", 0)
    fresh = Table(rollwise.solve(RULES, goal, up_to=up_to).path)
    shutil.copytree(FORMATS / "tiles-1", tables, dirs_exist_ok=True)
    solved_layers.clear()
    resumed = Table(rollwise.solve(RULES, goal, up_to=up_to, force=True).path)
    assert solved_layers == rest
    for name, array in fresh.arrays.items():
        assert np.asarray(resumed.arrays[name]) == approx(np.asarray(array), abs=1e-6)


def test_a_version_1_rule_file_and_export_open(tmp_path):
    game = rollwise.game(RULES)
    assert (game.dice, game.joker, game.boxes[-1].aliases) == (2, "forced", ("lucky",))
    rollwise.export_table(tmp_path / "now.npz", game)
    with np.load(FORMATS / "export-1.npz") as then, np.load(tmp_path / "now.npz") as now:
        assert now["value"] == approx(then["value"])
        assert all(np.array_equal(now[name], then[name]) for name in then if name != "value")


def test_version_1_records_open_and_go_on_with_the_same_dice():
    match = rollwise.read_record(FORMATS / "record-1.txt")
    assert (match.game.name, match.bots, match.seed) == ("Version 1", (None, "easy"), 11)
    replayed = rollwise.Match.start(match.game, match.players, bots=match.bots, seed=match.seed)
    for step in match.steps:
        replayed = replayed.roll().play(step.move) if step.move else replayed.roll()
    assert replayed == match

    poker = rollwise.read_record(FORMATS / "poker-record-1.txt")
    assert (poker.game, poker.own_dice) == (rollwise.HouseRules(wild="9", kickers=False), True)
    assert (poker.hands, poker.kept) == (((6, 6, 6, 5, 1),), (5, 5))


def test_a_version_3_record_opens_with_its_bonuses():
    match = rollwise.read_record(FORMATS / "record-3.txt")
    assert [(card.total, card.bonus_rolls) for card in match.cards] == [(187, 0), (40, 0)]


def test_a_version_3_record_with_columns_opens_with_its_announcement():
    match = rollwise.read_record(FORMATS / "record-3-columns.txt")
    assert match.cards[0].total == 19
    assert match.advice().card.announced == "announced.sixes"


def test_a_version_1_learned_table_gives_the_values_that_it_gave(stored):
    best = rollwise.advise("146", game=FORMATS / "rules-1-columns.toml").moves[0]
    assert (best.move, best.value) == (rollwise.Keep(6), approx(228.3818, abs=1e-3))


@pytest.mark.parametrize(("simple", "value"), [(False, 23.592583), (True, 23.502413)])
def test_version_2_cheat_sheets_open_with_their_examples(tables, monkeypatch, simple, value):
    shutil.copytree(FORMATS / "sheets-2", tables)
    monkeypatch.setattr("rollwise.cheat_sheet.sheet.search", None)
    sheet = rollwise.cheatsheet(RULES, simple=simple)
    assert (sheet.value, sheet.simple) == (approx(value), simple)
    assert sheet.examples[0] and sheet.worst
