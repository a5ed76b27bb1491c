import pickle
from dataclasses import fields

import pytest
from hypothesis import given

import rollwise
from helpers import GAMES, SEEDS, house, small_games
from rollwise import InputError
from rollwise.model.key import FIRST_PARTS, LATER_PARTS, rules_key
from rollwise.model.states import Model
from rollwise.rules.box_schema import BOX_KEYS
from rollwise.rules.boxes import KINDS
from rollwise.rules.schema import BONUS_KEYS, TOP_KEYS, data_of, rules_from


def load(folder, text, encoding="utf-8"):
    (folder / "ours.toml").write_text(text, encoding, newline="")
    return rollwise.game(folder / "ours.toml")


def test_house_rules_change_only_what_they_name():
    game = rollwise.game(SEEDS / "rules/our-rules.toml")
    scores = {score.box: score.points for score in rollwise.score("22345", game=game)}
    assert (game.name, game.bonus_threshold, game.bonus_points) == ("Our rules", 60, 25)
    assert (scores["small-straight"], scores["two-pairs"], scores["twos"]) == (25, 0, 4)
    assert "chance" not in scores


@pytest.mark.parametrize("name", GAMES)
def test_a_written_game_reads_back_the_same(name, tmp_path):
    game = rollwise.game(name)
    assert data_of(load(tmp_path, game.to_toml())) == data_of(game)
    assert pickle.loads(pickle.dumps(game)) == game


@given(small_games())
@pytest.mark.filterwarnings("ignore::rollwise.RollwiseWarning")
def test_a_written_random_game_reads_back_the_same(tmp_path, game):
    assert data_of(load(tmp_path, game.to_toml())) == data_of(game)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_rule_file_is_read_however_it_was_saved(tmp_path, encoding, line_end):
    text = line_end.join(["name = “Vår kväll”", 'extends = "Yatzy"', "rolls = 4.0", ""])
    game = load(tmp_path, text, encoding)
    assert (game.name, game.rolls, len(game.boxes)) == ("Vår kväll", 4, 15)


def test_a_file_extends_another_beside_it(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "yacht"\nrolls = 2')
    assert load(tmp_path, 'extends = "base.toml"\ndice = 6').rolls == 2


def test_names_and_wording_share_a_table_but_rules_do_not():
    same = [
        house("yahtzee", name="Ours", boxes={"chance": {"name": "Luck", "aliases": ["lk"]}}),
        house("yahtzee-simple", joker="forced", extra_bonus=100),
        house("yahtzee", boxes={"chance": {"groups": [1]}, "full-house": {"groups": [2, 3]}}),
    ]
    changed = [
        house("yahtzee", **change)
        for change in (
            {"rolls": 4},
            {"joker": "free"},
            {"extra_bonus": 50},
            {"without": ["ones"]},
            {"upper_bonus": {"threshold": 62}},
            {"upper_bonus": {"points": 0}},
            {"boxes": {"full-house": {"points": 26}}},
        )
    ]
    key = rules_key(rollwise.game("yahtzee"))
    assert {rules_key(game) for game in same} == {key}
    assert len({key, *map(rules_key, changed)}) == len(changed) + 1


#: For each key, a value that changes the game. A new key fails the test below until it has one.
OTHER_GAME = {"dice": 4, "rolls": 2, "joker": "maximum", "extra-bonus": 9, "order": "forced"}
OTHER_GAME |= {"save-rerolls": True, "wild": 2, "without": ["chance"], "count": 4}
OTHER_GAME |= {"bonus-rolls": 1, "last-turn-rolls": 4, "face-values": [1, 2, 3, 4, 5, 7]}
OTHER_BONUS = {"threshold": 0, "points": 9, "tiers": [[63, 35], [70, 40]], "otherwise": -5}
OTHER_BOX = {"points": 9, "same-face": True, "total": 20, "plus": 1, "miss": -1, "run": 3}
OTHER_BOX |= {"first-roll": {"plus": 1}, "after": "five-of-a-kind", "groups": [2], "any": True}
OTHER_BOX |= {"faces": [[1, 2], [3, 4]], "face": 1, "exact": True}
ONLY_WORDS = {"version", "name", "aliases", "extends"}
TABLES = {"upper-bonus", "boxes", "columns", "difference"}


@pytest.mark.parametrize("more", [{}, {"order": "upper-first"}], ids=["old key", "new key"])
def test_every_key_of_the_schema_changes_the_tables_key(more):
    pairs = {"full-house": {"groups": [2, 2]}}
    base = house("yahtzee-simple", without=["ones"], boxes=pairs, **more)
    changes = [{key: OTHER_GAME[key]} for key in {*TOP_KEYS} - ONLY_WORDS - TABLES]
    changes += [{"upper-bonus": {key: OTHER_BONUS[key]}} for key in BONUS_KEYS]
    changes += [
        {"boxes": {"full-house": {key: OTHER_BOX[key]}}} for key in {*BOX_KEYS, *KINDS} - ONLY_WORDS
    ]
    keys = [rules_key(rules_from(change, "house", "", base)) for change in [{}, *changes]]
    assert len(set(keys)) == len(keys) > 20


def test_every_field_of_the_model_is_listed_for_the_tables_key():
    listed = {part.split(".")[0] for part in (*FIRST_PARTS, *LATER_PARTS)}
    assert listed == {field.name for field in fields(Model)}


def test_stored_tables_are_found_under_the_keys_that_they_were_given():
    keys = {game.id: rules_key(game)[:16] for game in rollwise.games()}
    assert keys == {
        "dice-poker": "77af77b8ed0493f1",
        "crag": "cd25c9e7ce0b2920",
        "generala": "9073bcef849b4bb1",
        "kismet": "bda462f6286cf882",
        "kniffel": "96d14d7c9f42254f",
        "maxi-yatzy": "0e941a5717ebb139",
        "maxi-yatzy-swedish": "202f47d296cb925c",
        "yacht": "6260bea246430277",
        "yacht-dice": "589c8f1797669dfb",
        "triple-yahtzee": "af0a63488ebafff4",
        "yamb": "480ec010fce2880b",
        "yahtzee-bonus-roll": "3a72901d092d5693",
        "yahtzee": "df2ce422c8fdc3b0",
        "yahtzee-free-joker": "70a5fb8e97bef23b",
        "yahtzee-simple": "0f5be42e43786e16",
        "yams": "4c874ed4a9e5cefc",
        "yatzy": "dad9e2c3d62de993",
        "yatzy-forced": "98f7bcde2e9d4063",
    }


def test_balut_is_said_to_be_unsolved():
    with pytest.raises(InputError, match="Balut's points for rows are not solved") as error:
        rollwise.game("Balut")
    assert error.value.code == "not-solved"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extra_bonus = 5", 'unknown key "extra_bonus". Did you mean extra-bonus?'),
        ("[upper-bonus]\nthreshhold = 60", '"upper-bonus.threshhold". Did you mean threshold?'),
        ("[upper-bonus]\npoints = 5\njoker = 'free'", "Move it above the first"),
        ("[boxes.ones]\npoint = 5", '"boxes.ones.point". Did you mean points?'),
        ("[boxes.small-straigt]\npoints = 5", "Or did you mean small-straight?"),
        ("[boxes.new]\nrun = 3\nface = 2", "has both face and run"),
        ("[boxes.new]\nface = 2", "share face = 2"),
        ("[boxes.new]\nany = true\nname = 'Chance'", 'share the name "chance"'),
        ("[boxes.total]\nany = true", "no box can be called"),
        ("[boxes.new]\ngroups = 3", "boxes.new.groups must be a list"),
        ("[boxes.ones]\npoints = 'all'", 'boxes.ones.points, unless "sum" or "matching"'),
        ("[boxes.ones]\npoints = -1", "from 0 to 1,000"),
        ("dice = 7", 'dice must be a whole number from 1 to 6, not "7"'),
        ("dice = true", "dice must be a whole number"),
        ("rolls = '3'", "rolls must be a whole number from 1 to 5"),
        ("joker = true", 'joker must be "none", "forced", "free" or "maximum"'),
        ("upper-bonus = 35", "upper-bonus must be a table"),
        ("without = 'chance'", "without must be a list"),
        ("without = ['chanse']", "Did you mean chance?"),
        ("without = ['five-of-a-kind']", "need a box for all dice alike"),
        ('name = "a\\u001b[2J"', "printable characters"),
        ("order = 'top'", 'order must be "any", "forced", "upper-first", "upward" or'),
        ("save-rerolls = 'yes'", "save-rerolls must be true or false"),
        ("wild = 1", "wild cannot be combined with a joker or an extra-bonus"),
        ("wild = 7", "wild, unless false, must be a whole number from 1 to 6"),
        ("columns = 3", "like [columns.down] and [columns.free]"),
        ("row-points = 2", "Balut's points for rows are not solved"),
        ("[boxes.new]\nface = 8", "Only dice with six sides"),
        ("face-values = [1, 2, 3, 4, 5, 6, 7, 8]", "Only dice with six sides"),
        ("face-values = [1, 2, 3, 4, 5, -6]", "Each number in face-values"),
        ("bonus-rolls = 6", "bonus-rolls must be a whole number from 0 to 5"),
        ("last-turn-rolls = 0", "last-turn-rolls, unless false, must be"),
        ("count = 6", "count is 6, but dice is only 5"),
        ("count = 4", "count cannot be combined with a joker"),
        ("[boxes.full-house]\nexact = true\nsame-face = true", "both exact and same-face"),
        ("[columns.a]\ntime = 2", '"columns.a.time". Did you mean times?'),
        ("[columns.a]\ntimes = 0", "columns.a.times must be a whole number from 1 to 10"),
        ("[columns.a]\ndice = 6", "Move it above the first"),
        ("[columns.A]", "lower case and hyphens"),
        ("[columns.a]\n[columns.b]\nname = 'A'", 'columns.b and columns.a share the name "a"'),
        ("[columns.chance]", "columns.chance and boxes.chance share the name"),
        ("".join(f"[columns.c{n}]\n" for n in range(9)), "at most 8 columns, not 9"),
        ("[difference]\nhigh = 'chance'", "needs both high and low"),
        ("[difference]\nhigh = 'chance'\nlow = 'ful-house'", "Did you mean full-house?"),
        ("[difference]\nhigh = 'chance'\nlow = 'chance'", "names a box twice"),
        ("[difference]\nhigh = 'chance'\nlow = 'ones'", "names the upper box ones"),
        ("sides = 8", "Only dice with six sides"),
        ("[upper-bonus]\ntiers = [63, 35]", "pairs of a threshold and its points"),
        ("[upper-bonus]\ntiers = [[63, 35], [63, 50]]", "has a threshold twice"),
        ("[upper-bonus]\ntiers = [[63, 35]]\npoints = 5", "keep one form"),
        ("[boxes.chance]\ntotal = [20, 10]", "write [10, 20]"),
        ("[boxes.chance]\ntotal = [1, 2, 3]", "a sum or a range like [20, 30]"),
        ("[boxes.chance]\nfirst-roll = 5", "must be like { plus = 5 }"),
        ("[boxes.chance]\nfirst-roll = { time = 2 }", "Did you mean times?"),
        ("[boxes.chance]\nafter = 'full-house'", "the one for all dice alike"),
        ("[boxes.five-of-a-kind]\nafter = 'five-of-a-kind'", "can only name another box"),
        ("[boxes.chance]\nfaces = [[1, 2], 3]", "Each set in boxes.chance.faces"),
        ("version = 2", "upgrade it"),
        ("dice = ", "not valid TOML"),
        ("a" + ".a" * 10**5 + " = 1", "more than 200 dots"),
        ("".join(f"[boxes.b{n}]\nany = true\n" for n in range(8)), "1 to 20 boxes, not 21"),
        ("#" * 2**20, "larger than the limit of 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_rule_gets_the_file_the_key_and_the_fix(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        load(tmp_path, f'extends = "yahtzee"\n{text}')
    assert "ours.toml" in str(error.value)
    assert message in str(error.value)


def test_a_rule_that_can_never_apply_is_a_warning(tmp_path):
    with pytest.warns(rollwise.RollwiseWarning) as warned:
        load(tmp_path, 'extends = "yahtzee-simple"\ndice = 4\nupper-bonus.threshold = 90')
    assert [str(each.message).split("ours.toml: ")[1] for each in warned] == [
        "no roll can score in full-house, large-straight or five-of-a-kind.",
        "the upper boxes cannot reach 90.",
    ]


def test_a_circle_of_extends_is_refused(tmp_path):
    (tmp_path / "other.toml").write_text('extends = "ours.toml"')
    with pytest.raises(InputError, match="circle"):
        load(tmp_path, 'extends = "other.toml"')


def test_a_misspelt_game_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean yahtzee"):
        rollwise.game("yahtze")
