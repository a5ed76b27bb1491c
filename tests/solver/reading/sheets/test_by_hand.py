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


@pytest.mark.parametrize(("mark", "lines"), [(" ", 1), (" ", 1900), (" 1 ", 1900), (",", 1900)])
def test_junk_is_refused_without_reading_all_of_it(read, mark, lines):
    letters = "".join(random.Random(0).choices(string.ascii_letters, k=4000))
    words = [f"{letters[n % 3989 :][:3]}{letters[n % 3967 :][:2]}" for n in range(120_000)]
    size = len(words) // lines
    text = "\n".join(mark.join(words[n * size : (n + 1) * size]) for n in range(lines))
    before = labels.read_label.cache_info().misses
    with pytest.raises(InputError):
        read("Ones,3\nTwos,4\n" + text)
    assert labels.read_label.cache_info().misses - before < 10_000


def test_no_mix_of_habits_is_misread_and_few_are_refused():
    found = list(outcomes(range(400)))
    assert [seed for seed, outcome, _ in found if outcome == "misread"] == []
    assert sum(outcome == "refused" for _, outcome, _ in found) < 0.02 * len(found)


@pytest.mark.parametrize(
    "text",
    [
        "Ones-3 / Fours-12 / Full house-25",
        "**Ones: 3** / **Fours: 12** / **Full house: 25**",
        "a. Ones 3 / b. Twos / d. Fours 12 / i. Full house 25",
        "1 Ones 3 / 2 Twos / 3 Fours 12 / 4 Full house 25",
        "Yahtzee game 3, Friday 14 March / Ones: 3 / Fours: 12 / Full house: 25",
        "Ones: 3 / Fours: 12 / Upper total: 15 of 63 / Full house: 25 / Need 48 more for the bonus",
        "Ones: 3 / Fours: 12 / Full house: 25 / ---- / 40",
        "Ones,3,lucky / Fours,12, / Full house,25,first try",
        "Box,Score,Available / Ones,3,no / Twos,0,yes / Fours,12,no / Full house,25,no",
        "Box,Round 1,Round 2 / Ones,1,3 / Fours,4,12 / FH,0,25",
        "Сумма единиц;3 / Сумма четвёрок;12 / Фулл;25",
    ],
)
def test_one_card_in_many_hands(read, text):
    assert read(text.replace(" / ", "\n")) == str(YAHTZEE.card(A))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[3] Ones / [ ] Twos", 'line 1: Cannot read "[3] Ones"'),
        ("Total 1,3 / Total 4,12 / Full house,25", "cell B2: These points have no box"),
        ("Ones: 3 / Fours: 12 / ---- / 40", "line 4: These points have no box"),
        ("Ones: 3 / Fll house: twenty-five", "Did you mean full-house?"),
        ("Ones: 3 / Chance: 20 (preview)", "line 2: Chance must be a whole number"),
        ("Ones: 3 / Bob's turn now / Twos: 4", "could begin another card"),
        ("Ann: ones 3 / Ann again: twos 4", '"Ann again" could be "Ann"'),
        ("Box,Score,Status / Ones,3,1 / Twos,0,0 / Fours,12,1", "which boxes are filled"),
        ('{"upper": [3, null, null, 12, null, null], "lower": {"fh": 25}}', 'Cannot read "3"'),
        ('{"scores": {"ones": 3, "twos": 0}, "used": [true, false]}', "which zeros are open"),
    ],
)
def test_what_cannot_be_accounted_for_is_refused(read, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text.replace(" / ", "\n"))


def test_a_word_that_could_be_a_name_is_not_passed_over_in_silence(read):
    with pytest.warns(rollwise.RollwiseWarning, match='line 2: "Ugh" is read as a remark'):
        assert read("Ones: 3\nUgh\nFours: 12") == "ones=3, fours=12"
