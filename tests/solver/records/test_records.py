import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, strategies as st

import rollwise
from helpers import FIVE_DICE, SEEDS, play_at_random, small_games
from rollwise import HouseRules, InputError, Keep, Match, Score, Stand, read_record, write_record
from rollwise.cards.moves import move_number, numbered_move

NAMES = ["Ann", "[bold]Bo[/]", "<i>Cy</i>", "=1+1", "Zoë 👩\u200d🎨", "Dr: No # 2", "keep 44"]
NAMES += ["1. Bob", "Turn 2: Al", "Card", "correct", "Jules", "7"]
HOUSES = st.builds(
    HouseRules,
    kickers=st.booleans(),
    leader_sets_rolls=st.booleans(),
    wild=st.none() | st.just("J"),
    rolls=st.integers(1, 4),
)


@given(
    game=st.sampled_from(FIVE_DICE) | HOUSES | small_games(uneven_turns=True),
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
        ("13244 keep 44\n44123 ones", "line 1: This turn does not end with a box"),
        ("13244 fours 12", "scores 8 in Fours, not 12"),
        ("13244 scratch ss", "scores 30 in Small straight, not 0"),
        ("13244 c", "is not a move"),
        ("AAK109 keep AA, 66123 chance", "in the same kind of faces"),
        ("1: 13244 ones\n2: 13244 twos\n3: 13244 fours", "could be turns or players"),
        ("13244 stand", "name the box"),
        ("A: 13244 ones\nB: 13244 ones\nB: 13244 twos", 'line 3: It is the turn of "A"'),
        ("game: yahtzee\n44444 5k\n44444 chance", "line 3: By the joker rule"),
        (
            "game: classic-poker\nplayers: A, B\n11111 stand\n11111 stand\n11111",
            "line 5: The game is already over",
        ),
        ("game: yacht\ngame: yacht", "line 2: game is given twice"),
        ("version: 4", "line 1: This Rollwise reads records of version 1, 2 and 3"),
        ("\x1b[2J: 13244 ones", r"printable characters, not .\\x1b"),
        ("1" + " #" * 400_000 + ":", "line 1: A turn has at most 500"),
        ("", "The record holds no game"),
        ("13244 ones\n" * 50_000, "line 4001: A record has at most 4,000 lines"),
        ("verson: 1\n13244 ones", 'line 1: "verson" is not a header.* Did you mean version'),
        ("game: yacht\nplyers: A, B\nbots: person, easy", "line 2: .* Did you mean players"),
        ("sead: 12345\n13244 ones", "line 1: .* Did you mean seed"),
        ('ruels: {"dice": 2}\n12 ones', "line 1: .* Did you mean rules"),
        ("game yahtzee\n13244 ones", "line 1: game needs a colon"),
        ("players: A, B\nseed: 1\nbots: person, medum", "line 3: .* Did you mean medium"),
        ("players: A, B\nbots: easy", "line 2: bots needs an entry for each player"),
        ("players: A, B\nseed: " + "9" * 19, "line 2: The seed must be"),
        ('house: {"kickers": "false"}\nAAK109 stand', "line 1: kickers must be true or false"),
        ('house: {"kicker": false}', "line 1: .* Did you mean kickers"),
        ('house: {"wild": [1, 2]}', "line 1: wild must be one face"),
        ('game: yacht\nhouse: {"kickers": false}', "line 2: house is for classic-poker"),
        ('rules: {"extends": "yatzee"}', "line 1: No built-in game"),
        ('rules: {"extends": "classic-poker"}', "line 1: extends must name a scorecard game"),
        ('house: {"in_the_open": true}\nAAK109 stand', "line 2: .* `Player 2: shows"),
        ("A: fours 13", "line 1: Fours cannot hold 13"),
        ("A: fours 12\nA: card ones=1", "line 2: A card to go on from must come before"),
        ("A: fours 12\nB: fours 8\ncorrect fours 4", "line 3: Say whose card"),
        ("A: final 4441 fours", "line 1: 4 dice given"),
        ("A: 13244, fours 12", "line 1: 1 3 2 4 4 scores 8 in Fours, not 12"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_impossible_step_gets_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_record(text)


@pytest.mark.parametrize("header", ["", "players: You, Bob\n"])
@pytest.mark.parametrize("slip", [0, 1, 2, 9])
def test_a_misspelt_player_is_found_on_their_own_line(header, slip):
    boxes = [box.id for box in rollwise.game().boxes]
    lines = [f"{name}: 13244 {box}" for box in boxes for name in ("You", "Bob")]
    lines[2 * slip] = lines[2 * slip].replace("You", "Yuo")
    number = 2 * slip + 1 + bool(header)
    with pytest.raises(InputError, match=f'line {number}: No player is called "Yuo". Did you mean'):
        read_record(header + "\n".join(lines))


def test_rules_in_a_record_extend_a_game():
    rules = '{"extends": "yahtzee", "boxes": {"two-pairs": {"groups": [2, 2]}}}'
    match = read_record(f"rules: {rules}\n22334 two-pairs")
    assert (len(match.game.boxes), match.game.extra_bonus) == (14, 100)
    assert read_record(write_record(match)) == match


def test_text_can_name_a_game_that_the_caller_offers():
    ours = rollwise.game(SEEDS / "rules/our-rules.toml")
    for name in (ours.id, ours.name, "our-rules.toml"):
        assert read_record(f"game: {name}", games=[ours]).game == ours


def test_typed_games_without_a_seed_go_on_with_their_own_dice():
    matches = [read_record(f"1324{face} chance") for face in range(1, 7)]
    assert len({match.roll().pending.dice for match in matches}) > 3
    assert read_record("1 3 2 4 1  Chance") == matches[0]


def test_version_2_records_open_and_go_on():
    pad = read_record(SEEDS / "formats/record-2.txt")
    assert [str(card) for card in pad.cards] == [
        "twos=6, fours=16, fives=20, large-straight=40",
        "threes=12, sixes=18, full-house=25, chance=22",
    ]
    assert str(pad.undo().cards[0]).startswith("ones=3")
    poker = read_record(SEEDS / "formats/poker-record-2.txt")
    assert poker.game == HouseRules(rolls=2, in_the_open=True)
    assert poker.pending.dice == poker.shown == Match.start(poker.game, "AB", seed=5).roll().shown


@pytest.mark.parametrize(
    "name", ["games/dice-poker", "games/score-pad", "formats/record-2", "formats/poker-record-2"]
)
def test_a_damaged_record_is_read_whole_or_refused_with_its_line(name):
    sample, random = (SEEDS / f"{name}.txt").read_text(), Random(1)
    pieces = [*re.findall(r"\w+|\W", sample), "-", "+", "0", "\0", "9" * 5000, "²", "{}", "[", "#"]
    for _ in range(250):
        start = random.randrange(len(sample))
        stop = random.choice([start, start + 1, start + 9, len(sample)])
        text = sample[:start] + "".join(random.sample(pieces, random.randrange(3))) + sample[stop:]
        try:
            match = read_record(text)
        except InputError as error:
            assert re.match(r"line \d+: ", str(error))
        else:
            assert read_record(write_record(match)) == match


def test_in_the_open_both_roll_before_the_first_player_moves():
    house = HouseRules(rolls=2, in_the_open=True)
    shown = Match.start(house, "AB", own_dice=True).roll("66612")
    asked = shown.roll("22345")
    assert asked.advice().moves == rollwise.advise_hand("22345", vs="66612", rolls=2).moves
    second = asked.play("2345").roll("6")
    assert (second.wants_dice, second.roll().pending.dice) == (False, (6, 6, 6, 1, 2))
    assert second.roll().undo() == asked.play("2345")
    assert (asked.undo(), shown.undo().shown) == (shown, ())
    ended = second.roll().play("666").roll("11")
    assert (ended.leaders, read_record(write_record(ended))) == ((1,), ended)
    first, _ = rollwise.review(ended).players
    assert (first.errors, first.start + first.luck) == (0, pytest.approx(0))


@pytest.mark.parametrize("as_number", [int, np.int64, np.uint8, np.array])
def test_a_move_can_be_given_by_its_number(as_number):
    match = Match.start().roll("41342")
    assert match.play(as_number(0b01001)).kept == (4, 4)
    assert match.play(as_number(31 + 3)) == match.play("fours")
    assert Match.start("classic-poker", "AB").roll("AAK109").play(as_number(31)).hands


def test_moves_and_their_numbers_are_those_of_a_batch():
    roll, game = (4, 1, 3, 4, 2), rollwise.game()
    values = {move.move: move.value for move in rollwise.advise(roll).moves}
    batch = rollwise.advise_batch([roll])
    for number, value in enumerate(batch.values[0]):
        move = numbered_move(number, roll, game)
        assert values[move] == pytest.approx(value)
        assert numbered_move(move_number(move, roll, game), roll, game) == move


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (-1, "from 0 to 43"),
        (44, "from 0 to 43"),
        (True, "from 0 to 43"),
        (Score(3), "Score takes the name of a box"),
        (Score(rollwise.game().boxes[0]), "Score takes the name of a box"),
        (None, "is not a move"),
    ],
    ids=str,
)
def test_what_is_no_move_is_refused(move, message):
    with pytest.raises(InputError, match=message):
        Match.start().roll("13244").play(move)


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


TURNS = "13244 keep 44, 44156 keep 44, 44421 fours", "23456 large-straight"


@pytest.mark.parametrize(
    "layout",
    [
        "Friday night\n{}\n{}",
        "Game 3, 12 March 2024\ngame: dice-poker # the usual\n{}\n{}",
        "Yahtzee 2024\ngame: dice-poker\n{}\n{}",
        "{} #lucky\n{} # note: meh",
        "A: {} # note: 3 left\nA: {} #1: best",
        "R1: {}\nR2: {}",
        "Runde 1: {}\nRunde 2: {}",
        "Dice Poker with Ann\n{}\n{}",
        "R1: Ann: {}\nr2) Ann: {}",
        "Player #1: {} #yes\nPlayer #1: {}",
        "علی\u200cرضا: {}\n\u200fعلیرضا\u200f: {}",
    ],
)
def test_titles_comments_and_numbers_leave_the_game_as_it_is(layout):
    match = read_record(layout.format(*TURNS))
    assert [str(card) for card in match.cards] == ["fours=12, large-straight=40"]


@pytest.mark.parametrize(
    "first",
    [
        "l3244 keep 44, 44156 fours",
        "1324 fours",
        "fuors 12",
        "scratch fuors",
        "fours",
        "Al scratched",
    ],
)
def test_a_first_turn_with_a_slip_is_not_taken_for_a_title(first):
    with pytest.raises(InputError, match="line 1"):
        read_record(f"{first}\n{TURNS[1]}")


@pytest.mark.parametrize(
    ("title", "game"),
    [("Yahtzee night!", "yahtzee"), ("Yahtzee", "yahtzee"), ("Our Maxi Yatzy", "maxi-yatzy")],
)
def test_a_game_that_only_the_title_names_is_not_played_by_other_rules(title, game):
    with pytest.raises(InputError, match=f"line 1.*`game: {game}`"):
        read_record(f"{title}\nfours 12")
    assert str(read_record(f"{title}\nfours 12", game).cards[0]) == "fours=12"


def test_labels_that_come_round_again_are_players():
    assert read_record("R1: ones 1\nR2: ones 2\nR1: twos 2").players == ("R1", "R2")


def test_a_given_game_wins_over_the_built_in_one_of_its_id():
    changed = replace(rollwise.game("yahtzee"), rolls=4)
    assert read_record("game: yahtzee", games=[changed]).game.rolls == 4
