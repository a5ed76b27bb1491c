import csv
import io
import json

import openpyxl
import pytest

import rollwise
from helpers import SEEDS
from rollwise import InputError, RollwiseWarning

SHEETS = SEEDS / "sheets"
YAHTZEE = rollwise.game("yahtzee")
THREE_PLAYERS = list(
    csv.reader(io.StringIO((SHEETS / "yahtzee-three-players.csv").read_text("utf-8-sig")))
)
PLAYER_1 = (
    "ones=3, twos=6, fours=16, fives=15, sixes=24, four-of-a-kind=0, full-house=25, "
    "five-of-a-kind=50, extra-bonus=100"
)


def workbook(*pages):
    book = openpyxl.Workbook()
    for rows in pages:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "game", "player", "card"),
    [
        (
            "dice-poker-notes.txt",
            "dice-poker",
            None,
            "ones=2, threes=9, fours=12, three-of-a-kind=22, small-straight=30, five-of-a-kind=0",
        ),
        ("yahtzee-three-players.csv", "yahtzee", "Player 1", PLAYER_1),
        (
            "kniffel.csv",
            "yahtzee-simple",
            None,
            "ones=2, threes=9, fives=15, four-of-a-kind=0, full-house=25, small-straight=30",
        ),
        (
            "yatzy-players-in-rows.tsv",
            "yatzy",
            "b",
            "twos=6, fours=12, two-pairs=18, three-of-a-kind=15, large-straight=20, full-house=27",
        ),
    ],
)
def test_a_sample_sheet_is_its_clean_card(file, game, player, card):
    game = rollwise.game(game)
    assert game.card(SHEETS / file, player=player) == game.card(card)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("mark", [",", ";", "\t", "|", " , "])
@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-16-le", "\n"), ("cp1252", "\r")],
)
def test_any_separator_encoding_and_direction(read, turned, mark, encoding, end):
    rows = zip(*THREE_PLAYERS, strict=True) if turned else THREE_PLAYERS
    text = end.join(mark.join(row) for row in rows)
    assert read(text.encode(encoding), "Player 1") == PLAYER_1


def test_a_workbook_is_read_like_its_csv(read):
    numbers = [
        [None, *(float(c) if c.isdigit() else c or None for c in row)] for row in THREE_PLAYERS
    ]
    assert read(workbook([["Notes"]], numbers), "Player 1") == PLAYER_1


@pytest.mark.parametrize(
    "text",
    [
        "ones=3, fours=12, fh=0",
        pytest.param("Ones,3\nFours,12\nfh,0\n" + ",,,\n" * 5000, id="padded"),
        pytest.param("Ones,3,\nFours,12,\nfh,0,\nnight,," + "a" * 900_000, id="long cell"),
        "Turn,Dice,Box,Points,Total\n1,11123,Ones,3,3\n2,44412,Fours,12,15\n3,12346,fh,0,15",
        json.dumps({"upper": {"ones": 3, "fours": 12}, "lower": {"full house": 0}}),
        "3,Ones\n1.20E+01,Fours\n0,Full house",
        "Section,Box,Score\nUpper,Ones,3\n,Fours,12\nLower,Full house,0",
        "# Friday\nones=3,\nfours=12, fh=x\n",
        "Yahtzee\nGame 2\nDate: 2026-12-25\n\n- Ones: 3 pts\n* Fours ... 12\nFull house -\nChance",
        "Ones\t\t3\nFours\t\t12\nFull house\tx",
        "sep=;\nOnes;3,0\nFours;12,0\nFull house;–\nChance;",
        "Ones,Fours,Full house,Chance\n3,12.0,0,",
        "| Box | Ann |\n|---|---|\n| Ones | 3 |\n| Fours | 12 |\n| Full house | 0 |",
        "No,Box,Points,Notes\n1,Ones,3,lucky\n2,Fours,12,\n3,Full House (25),0,oh no",
        "Yahtzee,Game 1,Game 2\nAces,3,\nFours,12,\nFull House,x,\nYahtzee,,\nYahtzee Bonus,,",
        '"Ones","\'3"\n"Fours","=""12"""\n"Full house","0"',
        json.dumps({"ones": 3, "fours": 12.0, "full house": "x", "chance": None}),
        json.dumps({"version": 1, "game": "yahtzee", "card": {"ones": 3, "fours": 12, "fh": 0}}),
        json.dumps([{"box": b, "points": p} for b, p in [("ones", 3), ("fours", 12), ("fh", 0)]]),
    ],
)
def test_one_players_card_in_any_layout(read, text):
    assert read(text) == "ones=3, fours=12, full-house=0"


@pytest.mark.parametrize(
    "text",
    [
        "Player,Box,Points\nAnn,ones,1\nBob,ones,3\nAnn,twos,4\nBob,fours,12",
        "        Ann  Bob\nOnes     1    3\nTwos\nFours    -   12",
        "| Box | Ann | Bob |\n|---|:--|---|\n| Ones | 1 | 3 |\n| Fours | | 12 |",
        "Bob,Box,Ann\n3,Ones,1\n12,Fours,",
        "Ones,Name,Fours\n1,Ann,\n3,Bob,12",
        "Box,Ann,Bob\nOnes,1,3\nFours,,12\nLower section,Ann,Bob\nChance,,",
        json.dumps({"Ann": {"ones": 1}, "Bob": {"ones": 3, "fours": 12}}),
        json.dumps(
            {"players": [{"name": "Ann", "card": {}}, {"name": "Bob", "card": {"1s": 3, "4s": 12}}]}
        ),
    ],
)
def test_several_players_in_any_layout(read, text):
    assert read(text, "Bob") == "ones=3, fours=12"


def test_a_file_may_hold_the_short_form(read):
    clean = "open=sixes+chance, upper=48, total=103"
    as_json = json.dumps({"open": ["sixes", "chance"], "upper": 48, "total": 103})
    assert read(clean) == read(clean.replace(", ", "\n")) == read(as_json) == clean
    assert read("open,chance\ntotal,200") == "open=chance, total=200"


@pytest.mark.parametrize(
    "rows",
    [
        "Yahtzee,250",
        "Yahtzee,50+100+100",
        "Yahtzee,50\nYahtzee Bonus,200",
        "Yahtzee,50\nYahtzee Bonus,xx",
        "Yahtzee,50\nYahtzee Bonus,✓ ✓",
        "Yahtzee,250\nYahtzee Bonus,",
    ],
)
def test_extra_bonuses_as_points_ticks_or_part_of_the_cell(read, rows):
    assert read(f"Ones,5\nTwos,10\n{rows}") == "ones=5, twos=10, five-of-a-kind=50, extra-bonus=200"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ones,3\nFuors,12", 'cell A2: Yahtzee has no box "Fuors". Did you mean fours?'),
        ("Ones,3\nFuors,12?", 'cell A2: Yahtzee has no box "Fuors"'),
        ("Penalty,5\nOnes,3", 'cell A1: Yahtzee has no box "Penalty"'),
        ("Ones: 3\nPenalty 5", 'line 2: Yahtzee has no box "Penalty"'),
        ("Ones,3\n,12\nTwos,4", "cell A2: These points have no box"),
        ("Ones,3\nFours,13", "cell B2: Fours cannot hold 13"),
        ("Ones,3\nFours,1O", "cell B2: Fours must be a whole number"),
        ("Ones: 3\nFours twelve", "line 2: Fours must be a whole number"),
        ("Ones: 3\n12 in fours", 'line 2: Cannot read "12 in fours"'),
        ("Ones,3\nAces,2", "cell B2: Aces is given twice"),
        ("Ann,Box,Bob\n1,Ones,3\n,Fours,12", 'Pick one with `player=`: "Ann" or "Bob"'),
        ("Ones 3 2\nTwos 4\nFours 8 12", "line 2: The line does not show whose points"),
        (
            "Ones,5\nTwos,10\nYahtzee,150\nYahtzee bonus,100",
            "cell B3: The extra bonus is here and in cell B4",
        ),
        ("Ones,3\nTwo pairs,\nPair,", "The sheet fits maxi-yatzy, maxi-yatzy-swedish, yatzy or"),
        ("Box,Ann,Bob\nOnes,3,2", 'Pick one with `player=`: "Ann" or "Bob"'),
        ("Ann\tBob\nOnes\t3\t2\nTwos\t4\t6", "cell C2: No player is named for these points"),
        ("Box,Ann,Bob\nOnes,3,\nTwos,4,", "Pick one with `player=`"),
        ("Ones (3)\nChance 22", "line 1: Aces must be a whole number"),
        ("Ones 3\nFull house ✓", "line 2: Full house must be a whole number"),
        ("Ones 3\n~~Yahtzee~~", 'line 2: "~~Yahtzee~~" does not agree'),
        ("Ones 3\nscratched yahtzee", "line 2: Cannot read"),
        ("Left:\nchance\nsixes\nTotal 150", "gives no points"),
        ("Box,Max,Ann\nFull House,25,\nYahtzee,50,", '"Max" or "Ann"'),
        ("1,Ones,\n2,Twos,\n3,Threes,\n4,Fours,", "gives no points"),
        ("", "No box is named"),
        ("Ones,3\n" + "remark,\n" * 3000, "at most 2,000 rows"),
        (("Ones" + ",1" * 150 + "\n") * 300, "40,000 cells"),
        ("Ones" + ",1" * 300, "200 columns"),
        (b"\xd0\xcf\x11\xe0old excel", "Save the sheet as CSV or .xlsx"),
        (b"PK\x03\x04 cut off", "not a readable .xlsx"),
        (workbook([["Ones", "=1+2"], ["Twos", 4]]), "cell B1: Aces must be a whole number"),
        (workbook(*[[["Ones", 1], ["Twos", 2]]] * 2), "Sheet1!B1 and cell Sheet2!B1 could each be"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "file",
)
def test_an_unclear_sheet_is_refused_with_its_place(read, text, message):
    with pytest.raises(InputError) as error:
        read(text)
    assert message in str(error.value)


@pytest.mark.parametrize("heading", ["Bob", "bob", "Game 2", "Player 2", "Player: Bob", "Won"])
def test_cards_one_under_another_are_never_joined(read, heading):
    with pytest.raises(InputError, match=r"line \d.* (could|No player)|several players"):
        read(f"Ann\nOnes 3\n\n{heading}\nFours 12")


def test_a_sum_that_disagrees_is_a_warning(read):
    with pytest.warns(RollwiseWarning, match='cell B3: "Sum" is 16, but the boxes make 15'):
        assert read("Ones,3\nFours,12\nSum,16") == "ones=3, fours=12"
    with pytest.warns(RollwiseWarning, match='"Bonus" is 35, but the boxes make 0'):
        assert read("Ones,3\nFours,12\nBonus,35") == "ones=3, fours=12"


def test_another_games_sheet_never_quietly_gets_dice_pokers_advice(read):
    poker = rollwise.game()
    with pytest.raises(InputError, match=r"no upper bonus\. The sheet fits kniffel, yahtzee, "):
        poker.card(SHEETS / "yahtzee-three-players.csv", player="Player 1")
    with pytest.warns(RollwiseWarning, match="is read as Dice Poker"):
        poker.card(SHEETS / "kniffel.csv")
    yacht = "".join(f"{box.name},\n" for box in rollwise.game("yacht").boxes)
    with pytest.raises(InputError, match="The sheet fits yacht or yacht-dice"):
        read(yacht.replace("Ones,", "Ones,3"), game=poker)


def test_a_sheet_stands_for_its_other_players_in_playing_order():
    sheet = SHEETS / "yahtzee-three-players.csv"
    two, three, one = (YAHTZEE.card(sheet, player=f"Player {n}") for n in (2, 3, 1))
    by_sheet = rollwise.odds(sheet, game=YAHTZEE, vs=sheet, player="Player 2")
    assert by_sheet == rollwise.odds(two, vs=[three, one])
