"""The page's questions, with no server and no browser."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, strategies as st

import rollwise
from rollwise.base.sentences import Argument, Command, Solve, one_of, say
from rollwise_cli.views import ROUTES, Catalog, answer
from rollwise_cli.views.catalog import Builds
from rollwise_cli.views.refusals import for_page

CATALOG = Catalog()
TECHNICAL = re.compile(r"--\w|`|rollwise \w|cannot occur")


def ask(route, catalog=CATALOG, **request):
    return json.loads(json.dumps(answer(catalog, route, request)))


def test_the_views_need_no_framework():
    code = "import sys, rollwise_cli.views; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "rollwise_cli.views" in loaded.split()
    assert not {"click", "rich", "numba", "pydantic", "fastapi"} & set(loaded.split())


@pytest.mark.parametrize(
    ("fix", "words"),
    [
        (say("To build it, run: {solve}", solve=Solve("yatzy")), "It failed."),
        (say("Add {argument}.", argument=Argument("rolls_left")), "It failed."),
        (say("Use {flags}.", flags=one_of([Command("--force")])), "It failed."),
        (say("Try again."), "It failed. Try again."),
    ],
)
def test_no_message_names_a_flag_an_argument_or_a_command(fix, words):
    assert str(for_page(rollwise.InputError(say("It failed."), fix=fix))) == words


@pytest.mark.parametrize("game", CATALOG.games)
def test_every_game_can_be_scored_to_its_end_without_a_table(game, tables):
    table = ask("start", game=game, players=["Ann"], own_dice=True)
    table, written = ask("table", record=table["record"]), {}
    while "result" not in table:
        # A box that was not announced can take only a first roll.
        left = table["rerolls"] if CATALOG.game(game).columns else 0
        roll = {"dice": [6, 6, 5, 5, 5, 4][: CATALOG.game(game).dice], "left": left}
        box, score = ask("score", game=game, position=table["position"], **roll)["scores"].popitem()
        table = ask("table", record=table["record"], move=box, **roll)
        written[box] = score["points"]
    rows = table["players"][0]["card"]["points"]
    assert rows.pop("bonus-rolls", 0) == CATALOG.game(game).bonus_rolls
    assert rows == written
    assert len(written) == len(CATALOG.game(game).boxes)
    assert not tables.exists()


@pytest.mark.parametrize("can_build", [True, False])
def test_a_missing_table_is_offered_only_where_it_can_be_built(tables, can_build):
    catalog = Catalog() if can_build else Catalog(builds=Builds(["points"], most_seconds=1))
    refusal = ask("advise", catalog, game="maxi-yatzy", dice=[1, 2, 3, 4, 5, 6], left=2)
    assert bool(refusal["build"]) == can_build
    assert not TECHNICAL.search(refusal["error"])
    record = ask("start", game="maxi-yatzy", players=["Bot"], bots=["easy"])["record"]
    table = ask("table", catalog, game="maxi-yatzy", record=record)
    assert (table["note"], table["setback"]["build"]) == ("Bot cannot play yet.", refusal["build"])
    record = ask("start", game="maxi-yatzy", players=["Ann"], own_dice=True)["record"]
    turn = {"dice": [1, 2, 3, 4, 5, 6], "left": 0, "move": "chance", "coach": True}
    table = ask("table", catalog, game="maxi-yatzy", record=record, **turn)
    assert table["players"][0]["card"]["total"] == 21
    assert table["setback"]["error"] == f"{refusal['error']} Meanwhile, there is no coach."


@pytest.mark.parametrize(
    ("dice", "left", "sentence"),
    [
        ([1, 1, 1, 6, 6], 2, "Score 25 in Full house."),
        ([1, 1, 1, 6, 6], 0, "Score 25 in Full house."),
        ([2, 3, 4, 5, 6], 0, "Score 40 in Large straight."),
    ],
)
def test_play_for_a_box_ends_with_a_box_to_fill(dice, left, sentence):
    advice = ask("advise", game="yahtzee", dice=dice, left=left, goal="for:full-house")
    best = advice["moves"][0]
    assert (best["action"], best["sentence"]) == ("score", sentence)
    assert "no other move" not in " ".join(advice["reasons"])


def test_a_long_solve_cannot_be_started_from_the_page(tables):
    assert "too long" in ask("build", game="maxi-yatzy", goal="duel")["error"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"goal": "win", "names": ["Bob"]}, "Bob: this card is 1 turn behind"),
        ({"goal": "target"}, "Type the score"),
        ({"goal": "target", "target": 300}, "needs a table"),
    ],
)
def test_a_goal_out_of_reach_gives_way_to_points(keys, cause):
    position = {"card": "ones=3", "vs": [""]}
    advice = ask("advise", game="yahtzee", position=position, dice=[1, 3, 2, 4, 4], left=2, **keys)
    assert cause in advice["setback"]["error"]
    assert not TECHNICAL.search(advice["setback"]["error"])
    for_points = rollwise.advise("13244", game="yahtzee", card="ones=3")
    assert advice["moves"][0]["value"] == for_points.moves[0].value


def test_a_roll_whose_keep_was_never_said_is_not_recorded():
    rolls = [{"dice": [1, 3, 2, 4, 4], "keep": None}]
    turn = {"move": "fours", "dice": [4, 4, 4, 1, 2], "left": 1, "rolls": rolls}
    record = ask("table", record="players: Ann\ndice: own", **turn)["record"]
    [step] = rollwise.read_record(record).steps
    assert (step.known, step.move.points) == ("dice", 12)


def test_a_typed_record_can_name_a_house_game_that_is_served(seeds):
    catalog = Catalog(["yacht", str(seeds / "rules/our-rules.toml")])
    assert ask("review", catalog, record="game: our-rules\n12344 ones")["game"] == "our-rules"


def test_the_position_of_a_poker_dice_mistake_has_the_hand_to_beat():
    record = "game: classic-poker\nA: KKQQJ stand\nB: AAK109 stand\nC: 99JQK stand"
    position = ask("review", record=record)["players"][1]["decisions"][0]["position"]
    assert (position["dice"], position["beat"]) == ([1, 2, 5, 6, 6], [3, 4, 4, 5, 5])
    assert position["after"] == 1


VALUES = st.sampled_from(
    [None, True, -1, 0, 1, 99, 1.5, "", "chance", "stand", [], [6] * 5, [None], [[1]], [{}], {}]
)
PARTS = st.dictionaries(
    st.sampled_from(["seat", "box", "points", "dice", "name", "card", "vs", "beat"]), VALUES
)
KEYS = "move dice left rolls write hand rename add again undo position goal target players bots"


@pytest.mark.parametrize("route", [route for route in ROUTES if route not in ("odds", "problem")])
@given(
    game=st.sampled_from(["yacht", "classic-poker"]),
    keys=st.dictionaries(st.sampled_from(KEYS.split()), VALUES | PARTS, max_size=4),
)
def test_any_request_gets_an_answer_or_a_plain_refusal(route, game, keys):
    usual = {"game": game, "record": "players: A, B\ndice: own", "dice": [6] * 5, "left": 0}
    assert not TECHNICAL.search(ask(route, **usual | keys).get("error", ""))


def test_a_turn_with_real_dice_spends_a_bonus_roll_and_is_handed_back_by_undo():
    table = ask("start", game="yahtzee-bonus-roll", players=["Ann"], own_dice=True)
    rolls = [{"dice": [1, 2, 3, 4, 6], "keep": [1, 2, 3, 4]}] * 3
    turn = {"dice": [1, 2, 3, 4, 5], "left": 0, "spent": 1, "rolls": rolls}
    table = ask("table", record=table["record"], move="large-straight", **turn)
    assert (table["bonus_rolls"], table["rerolls"], len(table["players"][0]["turn"])) == (0, 2, 4)
    table = ask("table", record=table["record"], undo=True)
    assert (table["bonus_rolls"], table["turn"]) == (1, turn | {"held": None, "announced": None})


def test_a_position_spends_a_bonus_roll_and_loses_a_bonus_that_is_not_earned():
    game = {"game": "yahtzee-bonus-roll"}
    turn = {"move": "sixes", "dice": [6] * 5, "left": 0, "spent": 1}
    table = ask("table", position={"card": "yahtzee=50"}, **game, **turn)
    assert (table["bonus_rolls"], table["players"][0]["card"]["total"]) == (0, 180)
    write = {"seat": 0, "box": "five-of-a-kind", "points": 0}
    table = ask("table", position=table["position"], write=write, **game)
    assert table["players"][0]["card"]["total"] == 30


def test_a_zero_written_against_a_bot_scores_one_turn():
    table = ask("start", game="dice-poker", players=["Ann", "Bot"], bots=[None, "easy"])
    write = {"seat": 0, "box": "five-of-a-kind", "points": 0}
    table = ask("table", record=ask("table", record=table["record"])["record"], write=write)
    assert [card.turn for card in rollwise.read_record(table["record"]).cards] == [2, 2]
