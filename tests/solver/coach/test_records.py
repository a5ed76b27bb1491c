import pytest
from hypothesis import given, strategies as st

import rollwise
from helpers import FIVE_DICE, SEEDS, play_at_random, small_games
from rollwise import HouseRules, InputError, Keep, Match, Score, Stand, read_record, write_record

NAMES = ["Ann", "[bold]Bo[/]", "<i>Cy</i>", "=1+1", "Zoë 👩\u200d🎨", "Dr: No # 2", "keep 44"]
HOUSES = st.builds(
    HouseRules,
    kickers=st.booleans(),
    leader_sets_rolls=st.booleans(),
    wild=st.none() | st.just("J"),
)


@given(
    game=st.sampled_from(FIVE_DICE) | HOUSES | small_games(),
    names=st.lists(st.sampled_from(NAMES), min_size=2, max_size=3, unique=True),
    own_dice=st.booleans(),
    moves=st.integers(0, 150),
    random=st.randoms(use_true_random=False),
)
def test_saving_and_reading_changes_nothing(game, names, own_dice, moves, random):
    bots = [random.choice([None, "easy", "perfect"]) for _ in names]
    match = Match.start(game, names, bots=bots, seed=random.randrange(99), own_dice=own_dice)
    match = play_at_random(match, random, moves)
    assert read_record(write_record(match)) == match


@pytest.mark.parametrize(
    "text",
    [
        "A: 13244 keep 44, 44156 keep 44, 44421 fours",
        "1. 13244 keep 4s, 44156 keep the fours, 44421 fours",
        "\ufeffVersion: 1\r\nGame: Dice Poker\r\n\r\n# lucky\r\n"
        "A : 1 3 2 4 4 KEEP 4 4,44156 hold 44; 44421 4s  # yes",
        "A: 1,3,2,4,4 keep 4,4, [4, 4, 1, 5, 6] 44, 4-4-4-2-1 Fours 12,",
        "13244 reroll 1 3 2 -> 44156 k 44 -> ⚃⚃⚃⚁⚀ score fours (12)",
    ],
)
def test_a_turn_is_read_however_it_is_typed(text):
    steps = read_record(text).steps
    assert [step.dice for step in steps] == [(1, 3, 2, 4, 4), (4, 4, 1, 5, 6), (4, 4, 4, 2, 1)]
    assert [step.move for step in steps] == [Keep(44), Keep(44), Score("fours")]


def test_the_last_line_may_be_half_a_turn():
    match = read_record(SEEDS / "games/typed.txt")
    assert (match.players, [card.total for card in match.cards]) == (("A", "B"), [12, 40])
    assert (match.seat, match.pending.dice, match.pending.rolls_left) == (0, (3, 3, 3, 5, 6), 1)


def test_a_box_may_begin_with_a_digit():
    assert read_record("33345 3 of a kind\n33335 4k").cards[0].total == 35


def test_poker_dice_needs_no_names_and_no_last_stand():
    match = read_record(
        "game: classic-poker\nAAK109 AA, AAKK9 keep AAKK, AAKKQ\nKKKQ9 stand\n9910JQ all"
    )
    assert (len(match.players), match.is_over, match.leaders) == (3, True, (1,))
    assert match.steps[2].move == Stand()


def test_a_record_opens_after_its_rule_file_has_gone(tmp_path):
    rules = tmp_path / "ours.toml"
    rules.write_text('extends = "yahtzee"\nrolls = 4')
    (tmp_path / "typed.txt").write_text("game: ours.toml\n13244 keep 44")
    match = read_record(tmp_path / "typed.txt")
    rules.unlink()
    assert read_record(write_record(match)) == match
    assert match.steps[0].rolls_left == 3


def test_text_cannot_make_the_reader_open_a_file():
    with pytest.raises(InputError, match="No built-in game"):
        read_record(f"game: {SEEDS / 'rules/our-rules.toml'}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("13244 keep 55", "line 1: The roll 1 3 2 4 4 does not have 5 5"),
        ("13244 keep 44, 41256 chance", "line 1: 4 4 was kept, but is not in 4 1 2 5 6"),
        ("13244 44, 44123 44, 44123 44, 44444 fours", "line 1: No rolls are left"),
        ("13244 fours\n\n44123 fours", "line 3: Fours is already filled"),
        ("13244 keep 44, 412 chance", "line 1: 3 dice given"),
        ("13244, 44123 fours", "line 1: 1 3 2 4 4 needs a move"),
        ("13244 fours, 44123 ones", "comes after the end of the turn"),
        ("13244 keep 44\n44123 ones", "line 1: this turn does not end with a box"),
        ("13244 fours 12", "scores 8 in fours, not 12"),
        ("13244 scratch ss", "scores 30 in small-straight, not 0"),
        ("13244 c", "is not a move"),
        ("AAK109 keep AA, 66123 chance", "in the same kind of faces"),
        ("1: 13244 ones\n2: 13244 twos\n3: 13244 fours", "could be turns or players"),
        ("13244 stand", "name the box"),
        ("A: 13244 ones\nB: 13244 ones\nB: 13244 twos", 'line 3: it is the turn of "A"'),
        ("game: yahtzee\n44444 5k\n44444 chance", "line 3: By the joker rule"),
        (
            "game: classic-poker\nplayers: A, B\n11111 stand\n11111 stand\n11111",
            "line 5: the game is already over",
        ),
        ("game: yacht\ngame: yacht", "line 2: game is given twice"),
        ("version: 3", "line 1: this Rollwise reads records of version 1 and 2"),
        ("\x1b[2J: 13244 ones", r"printable characters, not .\\x1b"),
        ("1" + " #" * 400_000 + ":", "line 1: a turn has at most 500"),
        ("", "the record is empty"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_impossible_step_gets_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_record(text)


def test_undo_goes_back_past_the_bots_to_the_persons_move():
    asked = Match.start(None, ["You", "Bot"], bots=[None, "easy"], seed=1).roll()
    match = asked.play("chance").roll()
    while match.seat:
        match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
    assert match.roll().undo() == asked
    assert asked.play("none").roll() == asked.play("none").roll().undo().play("none").roll()
    with pytest.raises(InputError, match="nothing to undo"):
        asked.undo()


def test_real_dice_can_be_undone_and_typed_in_part():
    kept = Match.start(own_dice=True).roll("13244").play("44")
    assert kept.roll("156") == kept.roll("44156")
    assert kept.roll("156").undo() == kept


def test_in_poker_faces_k_is_a_king():
    match = Match.start("classic-poker", ["A", "B"]).roll("AAK109")
    assert match.play("k 10").kept == match.play("keep K 10").kept == (2, 5)


def test_the_leader_sets_the_rolls():
    match = Match.start(HouseRules(leader_sets_rolls=True), ["A", "B"]).roll("AAK109").play("stand")
    assert match.roll("99JQK").is_over
