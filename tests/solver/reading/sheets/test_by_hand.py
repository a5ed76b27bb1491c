"""Sheets as people write them: each is read rightly, or refused where it is unclear."""

import logging
import random
import re
import string
from pathlib import Path

import pytest

import rollwise
from helpers import SEEDS
from rollwise import InputError
from rollwise.reading.sheets import labels
from sheet_writer import outcomes

SAMPLES = Path(__file__).parent / "samples"
YAHTZEE = rollwise.game("yahtzee")
A = "ones=3, fours=12, fh=25"
ABROAD = "ones=3, fours=12, 4k=22, ss=30, chance=19"
BY_HAND = re.findall(
    r"^=== ([^|]*) \| (\S+) \| (\S*) ?\| (.*?)\n(.*?)(?=^===|\Z)",
    (SAMPLES / "by-hand.txt").read_text("utf-8"),
    re.MULTILINE | re.DOTALL,
)


@pytest.mark.parametrize(
    ("game", "player", "card", "text"), [pytest.param(*rest, id=title) for title, *rest in BY_HAND]
)
def test_a_sheet_written_by_hand(read, game, player, card, text):
    if card == "refused":
        with pytest.raises(InputError, match=r"line \d|cell [A-Z]\d|several players"):
            read(text, player or None, game)
    else:
        assert read(text, player or None, game) == str(rollwise.game(game).card(card))


@pytest.mark.parametrize(
    ("file", "player", "card"),
    [
        ("in-brackets.txt", None, A),
        ("sum-of.csv", None, A),
        ("total-des.csv", None, "ones=3, fours=12, 3k=22, fh=25"),
        ("first-line.txt", None, "ones=3, fours=20, yahtzee=50, extra-bonus=100"),
        ("headed-players.md", "Ann", "ones=3, fours=12"),
        ("headed-players.md", "Bob", "twos=6, chance=19"),
        ("two-lists.txt", "Ann", "ones=3, fours=12"),
        ("two-lists.txt", "Bob", "twos=6, chance=19"),
        ("players-line.csv", "Ann", "ones=3, fours=12"),
        ("newest-first.csv", None, "ones=3, fours=12"),
        ("bold-list.md", None, A),
        ("with-units.txt", None, A),
        ("with-remarks.txt", None, A),
        ("open-marks.txt", None, A),
        ("menu-keys.txt", None, A),
        ("section-letters.csv", None, A),
        ("remark-line.txt", None, A),
        ("short-ruler.md", "Ann", "ones=3, fours=12"),
        ("tab-aligned.txt", "Ann", A),
        ("tab-for-each.xlsx", "Ann", A),
        ("games-in-columns.csv", None, A),
        ("two-flags.csv", None, "ones=3, fours=12, yahtzee=0"),
        ("struck.json", None, "ones=3, yahtzee=0"),
        ("drawn-borders.txt", None, "ones=3, fours=12, ss=30"),
        ("emoji-and-initials.csv", None, "ones=3, fours=12, ss=30, ls=40"),
        ("polish.csv", None, ABROAD),
        ("dutch.csv", None, ABROAD),
        ("portuguese.csv", None, ABROAD),
    ],
)
def test_a_habit_is_read(file, player, card):
    assert YAHTZEE.card(SAMPLES / file, player=player) == YAHTZEE.card(card)


def test_names_are_known_by_habit():
    yatzy = rollwise.game("yatzy")
    card = yatzy.card("one-pair=12, two-pairs=18, 3k=9, ss=15, chance=20")
    assert yatzy.card(SAMPLES / "nordic-and-spanish.csv") == card


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("misspelt-box.txt", "line 3: .* Did you mean full-house"),
        ("headed-players.md", '"Ann" or "Bob"'),
        ("two-lists.txt", '"Ann" or "Bob"'),
        ("tab-for-each.xlsx", '"Ann" or "Bob"'),
    ],
)
def test_a_habit_that_leaves_doubt_is_refused(file, message):
    with pytest.raises(InputError, match=message):
        YAHTZEE.card(SAMPLES / file)


def test_a_game_can_be_picked_by_its_heading(caplog):
    with caplog.at_level(logging.INFO, "rollwise"):
        YAHTZEE.card(SAMPLES / "games-in-columns.csv")
    assert "That is the last of 2 games." in caplog.text
    assert YAHTZEE.card(SAMPLES / "games-in-columns.csv", player="Game 1").open == ()


def test_what_is_set_aside_is_logged_with_its_reason(read, caplog):
    with caplog.at_level(logging.DEBUG, "rollwise"):
        read("Cup 2026,,\nOnes,11123,3\nFours,44412,12")
    assert 'cell A1: "Cup 2026" is set aside: a title' in caplog.text
    assert 'cell B2: "11123" is set aside: dice' in caplog.text


@pytest.mark.parametrize("text", ["ones - 1", "Ones: - 1", "ones,- 1", "Ones – 1\nTwos -2"])
def test_a_dash_is_not_dropped_where_points_may_be_negative(read, text):
    with pytest.raises(InputError, match="could be 1 or -1"):
        read(text, game=SEEDS / "rules/school.toml")


@pytest.mark.parametrize("mark", [" ", ",", "\t", " 1 "])
@pytest.mark.parametrize("lines", [1, 1900])
def test_junk_is_refused_without_reading_all_of_it(read, mark, lines):
    letters = "".join(random.Random(0).choices(string.ascii_letters, k=4000))
    words = [f"{letters[n % 3989 :][:3]}{letters[n % 3967 :][:2]}" for n in range(120_000)]
    size = len(words) // lines
    text = "\n".join(mark.join(words[n * size : (n + 1) * size]) for n in range(lines))
    before = labels.read_label.cache_info().misses
    with pytest.raises(InputError):
        read(text)
    assert labels.read_label.cache_info().misses - before < 10_000


def test_no_mix_of_habits_is_misread_and_few_are_refused():
    found = list(outcomes(range(400)))
    assert [seed for seed, outcome, _ in found if outcome == "misread"] == []
    assert sum(outcome == "refused" for _, outcome, _ in found) < 0.02 * len(found)
