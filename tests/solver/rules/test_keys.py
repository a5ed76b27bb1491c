"""What the keys of a rule file mean, and rules that come from no file."""

import pytest

from helpers import SEEDS
from rollwise import InputError, RollwiseWarning
from rollwise.rules.boxes import meets_need, points_by_roll
from rollwise.rules.describe import box_needs, box_pays, rule_sentences, traits
from rollwise.rules.files import load_rules, mapped_rules, toml_of, untrusted_rules
from rollwise.rules.lattice import lattice
from rollwise.rules.rules import boxes_before
from rollwise.rules.schema import data_of, rules_from

SAMPLES = sorted((SEEDS / "rules").glob("*.toml"))
YAMB = load_rules("yamb")
POKER_D_AS = load_rules(SEEDS / "rules/poker-d-as.toml")


def box(rules, id):
    return next(box for box in rules.column_boxes or rules.boxes if box.id == id)


def points(rules, id, dice):
    roll = lattice(rules.dice).roll_number(tuple(map(int, dice)))
    return points_by_roll(box(rules, id), rules.dice, rules.wild)[roll]


@pytest.mark.parametrize(
    ("rules", "id", "dice", "expected"),
    [
        (POKER_D_AS, "sixes", "66123", 28),
        (POKER_D_AS, "one-pair", "22551", 26),
        (POKER_D_AS, "one-pair", "22555", 20),
        (POKER_D_AS, "one-pair", "55512", 0),
        (POKER_D_AS, "two-pairs", "22555", 0),
        (POKER_D_AS, "straight", "12345", 55),
        (YAMB, "sixes", "666666", 30),
        (YAMB, "max", "123456", 20),
        (YAMB, "min", "123456", 15),
        (YAMB, "straight", "123456", 50),
        (YAMB, "full-house", "222555", 59),
        (YAMB, "three-of-a-kind", "222555", 35),
        (YAMB, "five-of-a-kind", "333336", 75),
        (mapped_rules({"extends": YAMB, "wild": 6}), "min", "223466", 9),
        (mapped_rules({"extends": YAMB, "count": 5, "dice": 5}), "min", "23466", 21),
    ],
)
def test_a_box_scores_as_the_keys_say(rules, id, dice, expected):
    assert points(rules, id, dice) == expected


def test_matching_takes_the_dice_that_are_worth_most():
    rules = mapped_rules({"extends": "yatzy", "face-values": [20, 2, 3, 4, 5, 6]})
    assert points(rules, "one-pair", "11663") == 40


def test_a_total_is_of_the_face_values_of_the_dice_that_count():
    boxes = {"forty": {"total": 40, "points": 7}}
    rules = mapped_rules(
        {"dice": 3, "count": 2, "face-values": [20, 2, 3, 4, 5, 6], "boxes": boxes}
    )
    assert [points(rules, "forty", dice) for dice in ("116", "166")] == [7, 0]


def test_exact_groups_are_part_of_the_need():
    met = meets_need(box(POKER_D_AS, "three-of-a-kind"), 5, None)
    # Three of one face, with two of the other five: 6 x 10 x 25 ways.
    assert met @ lattice(5).chances[0] * 6**5 == pytest.approx(1500)


@pytest.mark.parametrize(
    ("order", "before"),
    [("upward", [{1, 2, 3}, {2, 3}, {3}, set()]), ("lower-first", [{2, 3}, {2, 3}, set(), set()])],
)
def test_an_order_says_which_boxes_come_first(order, before):
    boxes = {"a": {"face": 1}, "b": {"face": 2}, "c": {"run": 3}, "d": {"any": True}}
    rules = mapped_rules({"order": order, "boxes": boxes})
    assert [set(boxes_before(rules, number)) for number in range(4)] == before


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_is_written_back_the_same_and_can_be_put_in_words(path):
    rules = load_rules(path)
    again = untrusted_rules(toml_of(rules), rules.id)
    assert again == rules
    words = [*traits(rules), *rule_sentences(rules)]
    words += [say for box in rules.boxes for say in (box_needs(rules, box), box_pays(box))]
    assert all(str(sentence) and "{" not in str(sentence) for sentence in words)


def test_yamb_in_words():
    assert ", ".join(map(str, traits(YAMB))) == (
        "6 dice, 5 counted, 5 rolls in the last turn, 13 boxes, 4 columns, 30 at 60, a difference"
    )
    assert "Up: Boxes are filled from the bottom of the card up." in map(str, rule_sentences(YAMB))


def test_columns_and_the_difference_can_be_changed_and_dropped():
    changes = {"without": ["up", "max"], "difference": False, "columns": {"free": {"times": 2}}}
    rules = mapped_rules({"extends": YAMB, **changes})
    assert [(column.id, column.times) for column in rules.columns] == [
        ("down", 1),
        ("free", 2),
        ("announced", 1),
    ]
    assert rules.difference is None
    assert points(rules, "min", "123456") == 20
    with pytest.raises(InputError, match="difference = false"):
        mapped_rules({"extends": YAMB, "without": ["max"]})


@pytest.mark.parametrize(
    ("keys", "idle"),
    [
        ({"boxes": {"colour-house": {"same-face": True}}}, "boxes.colour-house.same-face"),
        ({"boxes": {"four-of-a-kind": {"same-face": True}}}, "boxes.four-of-a-kind.same-face"),
        ({"boxes": {"straight": {"exact": True}}}, "boxes.straight.exact"),
        ({"boxes": {"chance": {"miss": -5}}}, "boxes.chance.miss"),
        ({"rolls": 1, "save-rerolls": True}, "save-rerolls"),
        ({"rolls": 1, "columns": {"a": {"announce": True}}}, "columns.a.announce"),
        ({"order": "forced", "columns": {"a": {"order": "any"}}}, "order"),
        ({"extends": None, "order": "lower-first", "boxes": {"a": {"run": 3}}}, "order"),
        (
            {
                "extends": None,
                "upper-bonus": {"threshold": 9, "points": 9},
                "boxes": {"a": {"run": 3}},
            },
            "upper-bonus",
        ),
        (
            {"extends": None, "face-values": [1] * 6, "boxes": {"a": {"run": 3, "points": 5}}},
            "face-values",
        ),
    ],
)
def test_a_key_with_no_effect_is_refused(keys, idle):
    with pytest.raises(InputError) as error:
        mapped_rules({"extends": "kismet"} | keys)
    assert (error.value.code, error.value.values["key"]) == ("idle-key", idle)


def test_an_idle_key_that_a_release_wrote_still_opens(tmp_path):
    kismet = load_rules("kismet")
    written = toml_of(kismet).replace(
        "[boxes.colour-house]\n", "[boxes.colour-house]\nsame-face = true\n"
    )
    (tmp_path / "kismet.toml").write_text(written, "utf-8")
    with pytest.warns(RollwiseWarning, match="colour-house.same-face has no effect"):
        assert load_rules(tmp_path / "kismet.toml") == kismet
    in_a_record = data_of(kismet)
    in_a_record["boxes"]["colour-house"]["same-face"] = True
    assert rules_from(in_a_record, "kismet", "") == kismet


def test_a_mapping_may_have_tuples_and_extend_a_file():
    rules = mapped_rules(
        {"extends": SEEDS / "rules/school.toml", "boxes": {"twins": {"groups": (2, 2)}}}
    )
    assert (rules.id, rules.order, rules.boxes[-1].needs) == ("house-rules", "upper-first", (2, 2))


def test_a_mapping_that_holds_itself_is_refused():
    keys = {}
    keys["boxes"] = keys
    with pytest.raises(InputError, match="deeper than any rule"):
        mapped_rules(keys)


@pytest.mark.parametrize("as_text", [True, False])
def test_a_strangers_rules_extend_a_built_in_game_but_no_file(as_text):
    def read(parent):
        return untrusted_rules(f"extends = '{parent}'" if as_text else {"extends": parent})

    assert len(read("Yatzy").boxes) == 15
    with pytest.raises(InputError, match="No built-in game"):
        read(str(SEEDS / "rules/school.toml"))
