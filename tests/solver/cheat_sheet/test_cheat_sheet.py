import shutil
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import rollwise
from helpers import SEEDS, house, small_games
from rollwise.base.progress import Meter
from rollwise.batches.many_games import ManyGames
from rollwise.cheat_sheet import search, sheet as making, stored, trial
from rollwise.cheat_sheet.mean import exact_mean
from rollwise.cheat_sheet.sample import sample_play
from rollwise.store import files
from rollwise_tables import Table, write_table
from sheet_reader import Reader, SimpleReader, random_simple_strategy, random_strategy

SMALL = SEEDS / "formats/rules-1.toml"
LARGE = [
    "yahtzee",
    "kniffel",
    "kismet",
    "generala",
    "yatzy-forced",
    "maxi-yatzy",
    "crag",
    "yahtzee-bonus-roll",
]


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr(search, "ROUNDS", (200, 400))
    monkeypatch.setattr(trial, "GAMES", 100)


@pytest.fixture
def no_search(monkeypatch):
    return lambda: monkeypatch.setattr(making, "search", lambda *_: pytest.fail("It searched."))


def random_sheet(game, seed):
    """Every third is a simple one."""
    strategy = random_strategy if seed % 3 else random_simple_strategy
    return rollwise.CheatSheet(game, strategy(game, Random(seed)), 0, 0)


def reader_of(sheet):
    return (SimpleReader if sheet.simple else Reader)(sheet.game, sheet.to_json())


def mean_of_its_words(sheet):
    reader = reader_of(sheet)
    return reader.mean(reader.start())


@given(small_games(most_dice=3, most_boxes=4, uneven_turns=True), st.integers(0, 10**6))
def test_the_stated_mean_is_that_of_a_player_who_follows_the_words(game, seed):
    sheet = random_sheet(game, seed)
    stated = exact_mean(game, sheet._strategy, Meter(None, "", 0))
    assert stated == approx(mean_of_its_words(sheet), abs=1e-9)


@pytest.mark.parametrize(
    "name", [*LARGE, SEEDS / "rules/school.toml", SEEDS / "rules/wild-ones.toml"]
)
def test_its_moves_are_those_of_a_player_who_follows_the_words(name):
    game = rollwise.game(name)
    for seed in range(6):
        sheet, games, rng = (
            random_sheet(game, seed),
            ManyGames(game, 3),
            np.random.default_rng(seed),
        )
        reader = reader_of(sheet)
        for rows in (rows for _ in game.boxes for rows in games.turn(rng)):
            moves = sheet.moves(games.positions(rows))
            for row, number in zip(rows, moves.tolist(), strict=True):
                card, dice, left = games.position(row)
                move = rollwise.number_to_move(number, dice, game=game)
                read = reader.move(reader.solver.card(card), dice, left + card.bonus_rolls)
                assert read == (getattr(move, "box", None) or move.dice), (sheet.keep_rules, dice)
            games.play(rows, moves)


@settings(max_examples=12)
@given(small_games(most_dice=3, most_boxes=3, uneven_turns=True), st.booleans())
def test_any_rules_get_a_sheet_whose_mean_is_true_and_no_more_than_best_play(game, simple):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "ROUNDS", (100, 100))
        patch.setattr(trial, "GAMES", 100)
        sheet = rollwise.cheatsheet(game, simple=simple)
    assert len(sheet.keep_rules) == len(sheet.examples) <= (6 if simple else 12)
    assert sheet.value == approx(mean_of_its_words(sheet), abs=1e-9)
    assert sheet.value <= sheet.optimum + 1e-9
    assert sheet.optimum == approx(rollwise.solve(game).value)


def test_even_a_short_search_beats_the_published_four_rules(tables):
    assert making.make(rollwise.game("yahtzee-free-joker"), False, None).value > 239.30


@pytest.mark.parametrize(("simple", "least", "most_rules"), [(False, 246.78, 12), (True, 240, 6)])
def test_the_sheets_that_come_with_yahtzee_average_what_they_say(
    simple, least, most_rules, no_search
):
    no_search()
    sheet = rollwise.cheatsheet("yahtzee-free-joker", simple=simple)
    assert least < sheet.value < sheet.optimum == approx(254.5896, abs=1e-4)
    assert len(sheet.keep_rules) <= most_rules
    played = rollwise.simulate(sheet.moves, game=sheet.game, games=4000).policies[0]
    assert sheet.value == approx(played.skill.mean, abs=1.5 * played.skill.margin)
    assert sheet.value == approx(played.score.mean, abs=1.5 * played.score.margin)


@pytest.mark.parametrize("simple", [False, True])
def test_no_sheet_of_kniffel_rerolls_a_kniffel_and_its_worst_blunder_is_as_it_says(simple):
    sheet = rollwise.cheatsheet("kniffel", simple=simple)
    card = sheet.game.card("open=fours+sixes+ls+kniffel, upper=26, total=138")
    reader = reader_of(sheet)
    assert reader.move(reader.solver.card(card), (5,) * 5, 2) == "five-of-a-kind"
    loss, card, dice, left, played, _ = sheet.worst
    moves = rollwise.advise(dice, card=card, rolls_left=left).moves
    assert next(each.loss for each in moves if each.move == played) == approx(loss)
    assert reader.move(reader.solver.card(card), dice, left) == (
        getattr(played, "box", None) or played.dice
    )


@pytest.mark.parametrize("name", ["kniffel", "yahtzee", "yahtzee-bonus-roll"])
@pytest.mark.parametrize("simple", [False, True])
def test_no_sheet_that_is_shipped_rerolls_a_hand_that_earns_an_extra_bonus(name, simple):
    game = rollwise.game(name)
    reader = reader_of(making.ready_made(game, simple))
    card = game.card("open=fours+sixes+fh, upper=33, total=189, five-of-a-kind=50")
    assert reader.move(reader.solver.card(card), (5,) * 5, 2) in card.open


def test_for_one_box_of_sixes_it_finds_best_play():
    sheet = rollwise.cheatsheet(house(boxes={"sixes": {"face": 6}}))
    assert sheet.value == approx(5 * 6 * (1 - (5 / 6) ** 3))
    assert len(sheet.keep_rules) == 1


def test_the_same_rules_give_the_same_sheet(tables):
    first = rollwise.cheatsheet(SMALL)
    shutil.rmtree(tables)
    assert rollwise.cheatsheet(SMALL) == first


def test_a_stored_sheet_needs_no_search_and_takes_its_games_names(tables, no_search):
    boxes = {"pair": {"groups": [2], "points": 9}, "sum": {"any": True, "points": "sum"}}
    first = rollwise.cheatsheet(house(dice=3, boxes=boxes))
    no_search()
    again = rollwise.cheatsheet(house(dice=3, boxes={"par": boxes["pair"], "sum": boxes["sum"]}))
    assert (again.value, list(again.pars)) == (first.value, ["par", "sum"])
    assert again.keep_rules == [rule.replace("Pair", "Par") for rule in first.keep_rules]


@pytest.mark.parametrize("name", LARGE)
def test_every_kind_of_rule_comes_back_as_it_was_stored(tables, name, monkeypatch):
    monkeypatch.setattr(files, "SHIPPED", str(tables))
    game = rollwise.game(name)
    for seed in range(4):
        sheet = random_sheet(game, seed)
        stored.save(game, stored.Stored(sheet._strategy, 1.5, 2.5, None))
        assert stored.load(game, sheet.simple) == (sheet._strategy, 1.5, 2.5, None)


def test_a_version_1_sheet_opens_and_still_means_what_it_did(tables, no_search):
    shutil.copytree(SEEDS / "formats", tables)
    no_search()
    sheet = rollwise.cheatsheet(SMALL)
    assert sheet.keep_rules
    assert sheet.value == approx(mean_of_its_words(sheet))


def with_meta(**changes):
    return lambda path: write_table(path, Table(path).meta | changes, {})


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:200]),
        lambda path: path.write_bytes(path.read_bytes().replace(b'"value": ', b'"value":1')),
        with_meta(sheet_version=3),
        with_meta(keep_rules=[[{"kind": "Lucky"}]]),
        with_meta(pars=None),
    ],
)
def test_a_damaged_sheet_costs_only_a_search(tables, no_search, damage):
    first = rollwise.cheatsheet(SMALL)
    damage(next(tables.glob("cheatsheet-*")))
    with pytest.warns(rollwise.RollwiseWarning, match="Rebuilding"):
        assert rollwise.cheatsheet(SMALL) == first
    no_search()
    assert rollwise.cheatsheet(SMALL) == first


def test_a_folder_that_cannot_be_written_costs_only_a_search(tables):
    tables.write_text("a file, not a folder")
    with pytest.warns(rollwise.RollwiseWarning, match="Cannot write"):
        sheet = rollwise.cheatsheet(SMALL)
    assert sheet.value == approx(mean_of_its_words(sheet))


def test_a_game_that_is_too_large_is_refused_with_its_cost_before_any_work(tables):
    with pytest.raises(rollwise.TooLargeError, match=r"would take about .* hours.*saved rerolls"):
        rollwise.cheatsheet("maxi-yatzy-swedish")
    assert not tables.exists()


def test_a_sheet_does_not_play_another_game():
    positions = sample_play(rollwise.game("crag"), None, 1, 0).positions
    with pytest.raises(rollwise.InputError, match="is for Version 1, not Crag"):
        rollwise.cheatsheet(SMALL).moves(positions)
