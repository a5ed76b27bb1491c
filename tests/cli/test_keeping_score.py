"""`play --own-dice`, with the lines piped in."""

import io
from random import Random

import pytest

import rollwise
from helpers import SEEDS, play_at_random
from rollwise import Score
from rollwise.cards.moves import show_move
from rollwise_cli.wording.reasons import reasons


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    """Types the lines into a new game, and returns the screen and the saved match."""

    def play(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))
        status, out, error = cli("play", "--own-dice", "--save", tmp_path / "game.txt", *arguments)
        assert status == 0, error
        return out, rollwise.read_record(tmp_path / "game.txt")

    return play


def typed(dice):
    return "".join(map(str, dice))


WAYS = {
    "points": lambda step: [f"{step.move.box} {step.move.points}"],
    "dice and box": lambda step: [f"{typed(step.dice)} {step.move.box}"],
    "dice, then box": lambda step: [typed(step.dice), step.move.box],
}


@pytest.fixture(scope="module")
def perfect():
    match = rollwise.Match.start(seed=2)
    while not match.is_over:
        match = match.play(match.advice().best) if match.pending else match.roll()
    return match


@pytest.mark.parametrize("way", WAYS)
def test_a_perfect_game_has_no_errors_however_little_is_typed(play, perfect, way):
    ends = [step for step in perfect.steps if isinstance(step.move, Score)]
    screen, match = play([line for step in ends for line in WAYS[way](step)])
    assert match.cards == perfect.cards
    assert "unrecorded play - 0.00 errors" in screen
    assert "Not all rolls are known in 13 turns" in screen


def test_a_game_typed_roll_by_roll_is_graded_in_full(play, perfect):
    screen, match = play([x for s in perfect.steps for x in (typed(s.dice), show_move(s.move))])
    assert match.steps == perfect.steps
    assert "luck - 0.00 errors" in screen


def test_one_roll_is_the_first_for_a_player_who_types_rolls(play):
    screen, match = play(["13244 keep 44", "412 fours", "44412", "3k", "undo", "44412 3k"])
    assert "Taken as your first roll. If you had rerolled, undo and type: 44412 three" in screen
    assert [step.known for step in match.steps] == ["rolls", "rolls", "dice"]


def test_a_player_who_stops_typing_rolls_is_not_taken_to_stop_early_again(play):
    _, match = play(["13244 keep 44", "412 fours", "44412", "3k", "66612", "sixes"])
    assert match.steps[-1].known == "dice"


def test_a_record_with_no_reroll_at_all_gets_a_word_on_final_dice(cli, tmp_path):
    (tmp_path / "typed.txt").write_text("44412 fours\n66612 sixes\n55512 fives\n33312 threes")
    assert "`final 44412 fours`" in cli("review", tmp_path / "typed.txt")[2]


@pytest.mark.parametrize("game", ["generala", "crag", SEEDS / "rules/school.toml"], ids=str)
def test_a_game_with_new_rules_is_scored_as_it_was_played(play, game):
    played = play_at_random(rollwise.Match.start(game, seed=3), Random(3))
    ends = [step for step in played.steps if isinstance(step.move, Score)]
    lines = [f"{typed(step.dice)} {step.move.box} {step.move.points}" for step in ends]
    screen, match = play(lines, "--game", game)
    assert match.cards == played.cards
    assert f"Game over with {match.cards[0].total} points" in screen


def test_the_coach_and_a_hint_give_the_reasons_that_advice_does(play):
    advice = rollwise.advise("23456")
    screen, _ = play(["23456", "hint", "keep 6"], "--coach")
    hinted, coached = screen.split("That costs")
    assert all(str(sentence) in hinted for sentence in reasons(advice).in_short)
    causes = reasons(advice, rollwise.Keep(6)).causes
    assert causes and all(str(sentence) in coached for sentence in causes)


def test_the_coach_never_says_that_a_move_costs_nothing(play):
    loss = next(m for m in rollwise.advise("11356", card="chance=22").moves if m.loss)
    assert loss.loss < 0.005
    screen, _ = play(["11356", show_move(loss.move)], "--coach", "--card", "chance=22")
    assert "as good as the best move" in screen


def test_a_box_that_begins_with_a_digit_is_not_dice(play):
    _, match = play(["3k 17", "4 of a kind 22", "6s 18", "scratch 5k"])
    assert [step.move.points for step in match.steps] == [17, 22, 18, 0]


def test_anyones_box_can_be_corrected(play):
    lines = ["fours 12", "ones 2", "correct fours 8", "correct ann lee fours 8"]
    lines += ["correct Ann twos 2 instead of ones"]
    screen, match = play(lines, "--players", "Ann Lee,Ann")
    assert "Say whose card it is" in screen
    assert list(map(str, match.cards)) == ["fours=8", "twos=2"]


def test_a_game_is_joined_from_its_sheet(play):
    sheet = SEEDS / "sheets/yahtzee-three-players.csv"
    _, match = play(["chance 20"], "--game", "yahtzee", "--card", sheet)
    assert match.players == ("Player 1", "Player 2", "Player 3")
    assert ([card.total for card in match.cards], match.seat) == ([294, 130, 150], 1)


def test_the_order_of_play_follows_from_who_is_behind(play, tmp_path):
    (tmp_path / "sheet.csv").write_text("Box,Ann,Bob,Cy\nOnes,1,2,3\nTwos,2,,4\n")
    _, match = play([], "--card", tmp_path / "sheet.csv")
    assert (match.players, match.seat) == (("Cy", "Ann", "Bob"), 2)


def test_poker_dice_in_the_open_is_played_to_the_end(play):
    how = ["--game", "classic-poker", "--rolls", "2", "--in-the-open", "--players", "Ann,Bob"]
    screen, match = play(["66612", "22345", "hint", "2345", "6", "666", "11"], *how)
    assert "18.52%" in screen
    assert match.result == "The winner is Bob with a full house, sixes over ones."


@pytest.mark.parametrize("line", ["fh x", "12 fives", "oops"])
def test_a_line_that_is_no_turn_gets_the_ways_to_type_one(play, line):
    out, match = play([line])
    assert '"fours 12", "44412 fours" or "scratch fours"' in out
    assert not match.steps


def test_a_game_names_no_flag_or_call_that_cannot_be_typed_in_it(play):
    out, _ = play(["fours 12", "666612", "hint"], "--game", "maxi-yatzy-swedish")
    assert 'add "with 1 left"' in out
    assert "run: rollwise solve --game maxi-yatzy-swedish" in out


def test_a_card_with_only_a_penalty_shows_the_upper_sum(play):
    out, _ = play(["ones -1", "twos 4"], "--game", SEEDS / "rules/school.toml")
    assert "sum -1" in out
    assert "sum 3" in out
