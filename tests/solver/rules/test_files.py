import pickle

import pytest
from hypothesis import given

import rollwise
from helpers import GAMES, SEEDS, house, small_games
from rollwise import InputError
from rollwise.model.key import rules_key
from rollwise.rules.schema import data_of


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
    doubts = (
        "score in full-house, large-straight or five-of-a-kind and the upper boxes cannot reach 90"
    )
    with pytest.warns(rollwise.RollwiseWarning, match=doubts):
        load(tmp_path, 'extends = "yahtzee-simple"\ndice = 4\nupper-bonus.threshold = 90')


def test_a_circle_of_extends_is_refused(tmp_path):
    (tmp_path / "other.toml").write_text('extends = "ours.toml"')
    with pytest.raises(InputError, match="circle"):
        load(tmp_path, 'extends = "other.toml"')


def test_a_misspelt_game_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean yahtzee"):
        rollwise.game("yahtze")
