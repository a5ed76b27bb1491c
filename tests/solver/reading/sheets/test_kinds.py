"""Sheets of each kind that people and apps save, with the right reading of each."""

import io
import json
import logging
import random
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

import rollwise
from rollwise import InputError, RollwiseWarning

SAMPLES = Path(__file__).parent / "samples"
YAHTZEE = rollwise.game("yahtzee")
BOB = "twos=6, fours=16, ss=30, chance=19"
KIM = "1s=1, 2s=8, 3s=6, 4s=12, 5s=20, 6s=18, 3k=26, 4k=0, fh=25, ss=30, yahtzee=0"


def lines(text):
    return json.dumps(text) if not isinstance(text, str) else text.replace(" / ", "\n")


@pytest.mark.parametrize(
    ("file", "game", "player", "card"),
    [
        ("aligned-columns.txt", "yahtzee", "Bob", "twos=6, chance=19"),
        ("turn-log.csv", "yahtzee", "Bob", "twos=6, chance=19"),
        ("turn-log-case.csv", "yahtzee", "Ann", "ones=3, fours=12"),
        ("used-flag.csv", "yahtzee", None, "ones=2, threes=9"),
        ("family-log.csv", "yahtzee", "Kim", KIM),
        ("side-by-side.txt", "yahtzee", None, "ones=2, threes=9, sixes=18, 3k=24, ss=30"),
        ("dice-beside-points.md", "yahtzee", None, "ones=2, fives=15"),
        ("numbered-boxes.csv", "yahtzee", None, "ones=2, threes=9, sixes=18, 3k=24"),
        ("app-state.json", "yahtzee", None, "ones=2, fh=25"),
        ("synonyms.txt", "yatzy", None, "ones=2, 3k=15, 4k=16, ls=20"),
        ("french.csv", "yahtzee", None, "3k=22, fh=25, ss=30"),
        ("swedish-maxi.csv", "maxi-yatzy", None, "ones=4, full-straight=21"),
        ("printed-labels.csv", "yahtzee", "Bob", BOB),
        ("german-short.csv", "yahtzee", "Bob", BOB),
        ("points-row.csv", "yahtzee", "Bob", BOB),
        ("styled-tabs.xlsx", "yahtzee", "Bob", BOB),
    ],
)
def test_a_sample_is_its_clean_card(file, game, player, card):
    game = rollwise.game(game)
    assert game.card(SAMPLES / file, player=player) == game.card(card)


@pytest.mark.parametrize("file", ["turn-log.csv", "aligned-columns.txt", "turn-log-case.csv"])
def test_two_players_are_never_merged(file):
    with pytest.raises(InputError, match='"Ann" or "Bob"'):
        YAHTZEE.card(SAMPLES / file)


def test_max_is_an_opponent_and_not_a_column_of_maxima(cli):
    sheet = SAMPLES / "player-max.csv"
    status, out, err = cli("odds", "--card", sheet, "--vs", sheet, "--player", "Ann", "--json")
    assert (status, json.loads(out)["value"]) == (0, 0)
    assert "Ann's card" in err
    assert "as Dice Poker: 12 boxes filled, total 178. Also playing: Max and Bob." in err
    assert "Max's card" in err
    assert "total 282" in err


def test_a_game_that_has_just_begun_is_the_last_one(read):
    log = (SAMPLES / "family-log.csv").read_text()
    assert read(log + "2,Lou\n3,Lou\n3,Kim\n", "Lou") == ""
    assert read(log + "3,Kim\n", "Kim") == str(YAHTZEE.card(KIM))


def test_the_library_logs_what_it_read(caplog):
    with caplog.at_level(logging.INFO, "rollwise"):
        YAHTZEE.card(SAMPLES / "family-log.csv", player="Kim")
    assert "11 boxes filled, total 181. That is the last of 2 games." in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        # Halves side by side.
        "Ones,3,Full house,0 / Twos,,Chance, / Fours,12,,",
        "Friday,,,, / Upper,Score,,Lower,Score / Ones,3,,FH,0 / Fours,12,,Chance, / Sum,15,,,",
        "Ones    3     Full house   0 / Twos          Chance / Fours  12     Yahtzee",
        "Ones 3 Full house 0 / Fours 12 Total 15",
        "Ones,Fours / 3,12 /  / Full house,Chance / 0,",
        "┌───────┬────┐ / │ Ones  │  3 │ / │ Fours │ 12 │ / ├───┼──┤ / │ FH │ 0 │ / └──┴──┘",
        # Dice beside the points.
        "Ones,3 (1,1,1,2,3) / Fours,12 (4,4,4,1,2) / Full house,0 (1,2,3,4,6)",
        "Ones: 11123 = 3 / Fours: 4 4 4 1 2 -> 12 / Full house: x [12346]",
        "Ones 3 (1 1 1 2 3) / Fours 12 (4 4 4 1 2) / Full house 0 (1 2 3 4 6)",
        "- [x] Ones 1,1,1,2,3 = 3 / - [ ] Twos / - [x] Fours: 12 / FH 0",
        "Ones 11123 3 / Fours 44412 12 / Full house 12346 0",
        "Ones 3 ⚀⚀⚀⚁⚂ / Fours ⚃⚃⚃⚀⚁ 12 / Full house 0",
        "Ones,11123,3 / Fours,44412,12 / Full house,12346,0",
        "Ones;3;1-1-1-2-3 / Fours;12;4-4-4-1-2 / Full house;0;",
        "Box,D1,D2,D3,D4,D5,Points / Ones,1,1,1,2,3,3 / Fours,4,4,4,1,2,12 / FH,1,2,3,4,6,0",
        # Printed cards.
        "Box,Max,Ann / Ones,5,3 / Fours,20,12 / Full house,25,0 / Chance,30,",
        "Box,Value,Ann / Ones,,3 / Fours,,12 / Full house,25,0 / Yahtzee,50,",
        "Name,Ann,, / Upper section,How to score,Game 1,Game 2 / Aces = 1,Count only aces,3, / "
        "Fours = 4,Count only fours,12, / Lower section,,, / Full house,Score 25,0,",
        "Aces,Add the aces,3 / Fours,Add the fours,12 / Full house,Score 25,0",
        "Id,Box,Score / ones,Aces,3 / fours,Fours,12 / fh,Full house,0",
        "Section,Box,Score / Upper,Ones,3 / Upper,Fours,12 / Lower,Full house,0",
        "One,3 / Four,12 / Full house,0",
        "1 3 / 4 12 / FH 0",
        "⚀,3 / ⚁, / ⚃,12 / Full house,0",
        "1,2,3,4,FH,Chance / 3,,,12,0,",
        "**Ones** | **3** / Fours | 12 / FH | 0",
        "Friday, 25 December 2026 / Ones,3 / Fours,12 / FH,0",
        "Date,2026-12-25 / Ones,3 / Fours,12 / FH,0 / Winner,Ann / Place,2 / Points,15",
        "Name: Ann    Date: 2026-12-25    Game 1 / Ones    3 / Fours   12 / FH      0",
        "Partie supérieure / As 3 / Quatre 12 / Partie inférieure / Full 0",
        # One player's turns and games.
        "1,Ones,3 / 2,Fours,12 / 3,FH,0",
        "Ann,Ones,3 / ann,Fours,12 / ANN,FH,0",
        "Time,Box,Points / 20:01,Ones,3 / 20:02,Fours,12 / 20:05,FH,0",
        "Game,Box,Points / 1,Ones,1 / 1,Twos,2 / 2,Ones,3 / 2,Fours,12 / 2,FH,0",
        "Game 1 / Ones 1 / Twos 2 /  / Game 2 / Ones 3 / Fours 12 / FH 0",
        "Date,Ones,Fours,FH,Twos / 2026-12-25,3,12,0, / 2026-11-01,1,4,25,2",
        "Box,Used,Points / Ones,1,3 / Twos,0,0 / Fours,1,12 / FH,1,0",
        # Apps.
        {"ones": 3, "fours": 12, "fh": 0, "rollsLeft": 2, "dice": [1, 2, 3, 4, 5], "turn": 4},
        {"app": "Dice", "coins": 40, "state": {"scorecard": {"ones": 3, "fours": 12, "fh": 0}}},
        {"game": "yahtzee", "name": "Kim", "total": 15, "scores": {"1s": 3, "4s": 12, "fh": 0}},
        {"scores": {"1s": 3, "4s": 12, "fh": 0}, "possibleScores": {"twos": 4}, "ui": {"zoom": 2}},
        {"upperSection": {"1s": 3, "4s": 12, "total": 15}, "lowerSection": {"fh": 0, "total": 0}},
        {
            "ones": {"score": 3, "used": True},
            "twos": {"score": 0, "used": False},
            "fours": {"score": 12, "used": True},
            "fullHouse": {"score": 0, "used": True},
            "chance": None,
        },
        {"ones": {"value": 3, "dice": [1, 1, 1, 2, 3]}, "4s": {"value": 12}, "fh": {"value": 0}},
        {
            "name": "Kim",
            "categories": [
                {"id": n, "name": box, "score": points}
                for n, (box, points) in enumerate(
                    [("Ones", 3), ("Fours", 12), ("Full House", 0), ("Yahtzee", None)]
                )
            ],
        },
        {"card": {"1s": 3, "4s": 12, "fh": 0}, "history": [{"category": "ones", "score": 3}]},
        {"card": {"1s": 3, "2s": 0, "4s": 12, "fh": 0}, "used": {"fh": True, "2s": False}},
        {"1s": 3, "2s": 0, "4s": 12, "fh": 0, "usedCategories": ["1s", "4s", "fh"]},
        [["ones", 3], ["fours", 12], ["fh", 0]],
    ],
    ids=lambda value: str(value)[:40],
)
def test_one_players_card(read, text):
    assert read(lines(text)) == "ones=3, fours=12, full-house=0"


@pytest.mark.parametrize(
    "text",
    [
        # Turn logs.
        "Ann,Ones,1 / Bob,Ones,3 / Ann,Twos,4 / Bob,Fours,12",
        "Ones,1,Ann / Ones,3,Bob / Twos,4,Ann / Fours,12,bob",
        "Kid,What,Got / Ann,Ones,1 / Bob,Ones,3 / Ann,Twos,4 / Bob,Fours,12",
        "Runde;Wer;Feld;Punkte / 1;Ann;1er;1 / 1;Bob;1er;3 / 2;Ann;2er;4 / 2;Bob;4er;12",
        "1,Ann,Ones,1 / 1,Bob,Ones,3 / 2,Ann,Twos,4 / 2,Bob,Fours,12",
        "Team,Box,Points / Ann,Ones,1 / Bob,Ones,3 / Bob,Fours,12",
        "Box,Points,Current player / Twos,2,Ann / Ones,3,Bob / Fours,12,Bob",
        "Date,Who,Box,Points / 2026-01-01,Bob,Ones,1 / 2026-02-01 20:01,Ann,Ones,1 / "
        "2026-02-01 20:02,Bob,Ones,3 / 2026-02-01 20:05,Bob,Fours,12",
        '{"player": "Ann", "box": "2s", "points": 2} / {"player": "Bob", "box": "1s", "points": 3}'
        ' / {"player": "Bob", "box": "4s", "points": 12}',
        "Ann Ones 1 / Bob Ones 3 / Ann Full house 25 / Bob Fours 12",
        "Ann: Ones 1 / Bob: Ones 3 / Ann: 3 of a kind 25 / Bob: Fours 12",
        "Ann  Ones         1 / Bob  Ones         3 / Ann  Full house  25 / Bob  Fours       12",
        "Family night,, / Player,Box,Points / Ann,Yahtzee,50 / Bob,Ones,3 / Bob,Fours,12",
        "player_id,player_name,category,dice,rolls,score,total,comment / "
        "7,Ann,ones,12345,3,1,1,oh / 9,Bob,ones,11123,2,3,3, / 9,Bob,fours,44412,1,12,15,good",
        "Game,Player,Box,Points / 1,Bob,Twos,2 / 1,Cy,Twos,2 / 2,Ann,Ones,1 / 2,Bob,Ones,3 / "
        "2,Bob,Fours,12",
        "Type,Player,Box,Points / yahtzee,Ann,Ones,1 / yahtzee,Bob,Ones,3 / yahtzee,Bob,Fours,12",
        # A card a row.
        "Id,Date,Name,Ones,Fours,Total,Winner,Place / 1,2026-01-02,Bob,1,4,5,Bob,1 / "
        "2,2026-01-02,Cy,2,8,10,Bob,2 / 3,2026-02-03,Ann,1,,1,, / 4,2026-02-03,Bob,3,12,15,,",
        "Game,Who,Ones,Fours,Won / 10,Ann,1,,no / 10,Bob,3,12,yes / 9,Bob,1,4,yes",
        "Game,Player,Ones,Fours / 1,Bob,1,4 / ,Cy,1,4 / 2,Ann,1, / ,Bob,3,12",
        "Date,Kid,Ones,Fours / 1/2/2026,Bob,1,4 / 12/25/2026,Ann,1, / 12/25/2026,Bob,3,12",
        "Our scores,, / Player,Ones,Fours / Ann,1, / Bob,3,12 / Average,2,12 / Total,4,12",
        "Id,Player,Ones,Fours / 1,Ann,1,4 / 2,Bob,3,12 / Total,,4,16",
        ",player,Ones,Twos,Fours / 0,Bob,1,NaN,4 / 1,Ann,1,NaN,4 / 2,Bob,3,NaN,12",
        "Id,Player,Ones,Fours / 3,Bob,3,12 / 2,Ann,1,4 / 1,Bob,1,4",
        "Name   Ones  Twos  Fours / Ann       1     2 / Bob       3           12",
        "Name Ones Fours / Ann 1 4 / Bob 3 12",
        # Columns lined up with spaces.
        "Friday game /  / Box          Ann   Bob / -----------  ---   --- / "
        "Ones           1     3 / Full house    25 / Fours               12",
        "        Ann Bob / Twos      2 / Ones          3 / Fours        12",
        "        Ann Lee   Bob / Ones    1         3 / Fours             12",
        "      Ann   Bob / 1       1     3 / 2 / 4            12 / FH     25",
        "Ann         Bob / Ones: 1     Ones: 3 / Yatzy:      Yatzy: / Fours:      Fours: 12",
        "\tAnn\tBob / Ones\t1\t3 / Fours\t\t12",
        # Headers that change on the way down.
        "Box,Ann,Cy / Ones,1,2 / Box,Bob,Dee / Ones,3, / Fours,12,4",
        "Box,Ann,Bob / Ones,1,3 / Lower,Bob,Ann / Fours,12,8",
        "Ann,,Bob, / Twos,2,Ones,3 / Sixes,6,Fours,12",
        "Game 1,Ann,Bob / Ones,1,2 / Game 2,Bob,Ann / Ones,3,4 / Fours,12,",
        # Titles, halves and more rows.
        "Yahtzee, Friday, at home / Box,Ann,Bob / Ones,1,3 / Fours,,12",
        "Box,Ann,Bob / Upper section,(63 for the bonus), / Ones,1,3 / Fours,,12",
        "Box,Ann,Bob / Date,2026-12-25, / Team,Red,Blue / Ones,1,3 / Fours,,12",
        "Game,Ann,Bob / Ones,1,3 / Fours,,12 / Winner,,x / Rank,2,1 / Punkte,1,15",
        "Box,Ann,,Bob, / ,Dice,Pts,Dice,Pts / Ones,12345,1,11123,3 / Fours,,,44412,12",
        ",Ann,Bob / Aces,1,3 / Fours,,12 / Sm. Straight Sequence of 4,30, / YAHTZEE 5 of a kind,,",
        "Game 1,Ann,Bob / Ones,2,2 / Game 2,Ann,Bob / Ones,1,3 / Fours,,12",
        ",Ann,Bob / ,Points,Points / Ones,1,3 / Fours,,12",
        "Box,Ann,Bob,,Box,Ann,Bob / Ones,1,3,,Chance,20, / Fours,,12,,Yahtzee,,",
        "Box,Ann,Bob,Total / Ones,1,3,4 / Fours,4,12,16",
        # Apps.
        {
            "id": 77,
            "currentPlayer": 0,
            "settings": {"sound": True},
            "players": [
                {"id": 1, "name": "Ann", "isBot": False, "xp": 40, "scores": {"ones": 1}},
                {"id": 2, "name": "Bob", "isBot": True, "xp": 9, "scores": {"ones": 3, "4s": 12}},
            ],
        },
        {"players": ["Ann", "Bob"], "scores": [{"ones": 1}, {"ones": 3, "fours": 12}]},
        {"players": ["Ann", "Bob"], "scores": {"ones": [1, 3], "fours": [None, 12]}},
        {"round": 2, "scores": {"Ann": {}, "Bob": {"ones": 3, "fours": 12}}},
        {"ones": {"Ann": 1, "Bob": 3}, "fours": {"Ann": None, "Bob": 12}},
        {
            "turns": [
                {"player": who, "category": box, "points": points, "dice": [1, 1, 1, 2, 3]}
                for who, box, points in [("Ann", "2s", 2), ("Bob", "1s", 3), ("Bob", "4s", 12)]
            ]
        },
        [
            {"name": "Ann", "rows": [{"name": "Twos", "score": 2}]},
            {"name": "Bob", "rows": [{"name": "1s", "score": 3}, {"name": "4s", "score": 12}]},
        ],
        {
            "games": [
                {"players": [{"name": "Cy", "ones": 1}, {"name": "Bob", "ones": 2}]},
                {"players": [{"name": "Ann", "ones": 1}, {"name": "Bob", "ones": 3, "fours": 12}]},
            ]
        },
    ],
    ids=lambda value: str(value)[:40],
)
def test_one_of_several_players(read, text):
    assert read(lines(text), "Bob") == "ones=3, fours=12"
    with pytest.raises(InputError, match=r'several players.*"Ann'):
        read(lines(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Player,Box,Points / Ann,Ones,3 / ,Fours,12", "cell C3: No player is named"),
        ("Player,Ones,Fours / Ann,3, / ,,12", "cell C3: No player is named"),
        ("Round,Box,Points / 1,Ones,3 / 1,Twos,4 / 2,Fours,8", "cell A2: The column with"),
        ("Ann,Red,Ones,3 / Bob,Red,Twos,4", 'cell B1: The column with "Red"'),
        ("Who,Box,A,B / Ann,Ones,3,1 / Bob,Twos,4,2", 'cell D2: The column with "1"'),
        ("ones,yes,2 / twos,no,4", 'cell B2: "no" does not agree'),
        ("Box,Free,Points / ones,no,2 / twos,yes,0", "which boxes are filled"),
        ("Upper,Ann,Lower,Bob / Ones,3,3K,20 / Twos,,4K,", 'cell D1: "Bob" could begin'),
        ("Seat,Box,Points / 1,Ones,3 / 2,Twos,4", "several players"),
        ("Box,Ann,Max / FH,0,25 / SS,0,30 / LS,0,40 / Yahtzee,0,50", '"Ann" or "Max"'),
        ("Box,Ann,Ann / Ones,1,2", "cell B2 and cell C2 could each be the card"),
        ("Ones,3,Ones,2 / Twos,4,Twos,6", "given twice"),
        ("      Ann   Bob / Ones 3 / Full house 25", "does not show whose points"),
        ("Ones,11123 / Twos,22345", "Aces cannot hold 11123"),
        ("Ones,3 / Twos,2 / Yahtzee,50 / Yahtzee bonus,x,x", "several players"),
        ("Name,Ones,Twos,Sevens / Ann,1,2,14", 'cell D1: Yahtzee has no box "Sevens"'),
        ({"upper": {"ones": 3}, "lower": {"chanse": 12}}, "Did you mean chance?"),
        ({"ones": 3, "fuors": 12}, 'key "fuors": Yahtzee has no box'),
        ({"scores": {"ones": 3, "twos": 0}, "remaining": ["twos"]}, "which zeros are open"),
        ({"myCard": {"ones": 3}, "opponentCard": {"twos": 4}}, "several players"),
        (
            [{"rows": [{"box": b, "points": 2}, {"box": "fh"}]} for b in ("ones", "twos")],
            "several players",
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_might_be_a_player_a_card_or_points_is_refused(read, text, message):
    with pytest.raises(InputError) as error:
        read(lines(text))
    assert message in str(error.value)


def played(game, turns, stream):
    card = game.card()
    for _ in range(turns):
        roll = [stream.randint(1, 6) for _ in range(game.dice)]
        card = card.fill(stream.choice(rollwise.score(roll, card=card)).box, roll)
    return card


def layouts(game, cards):
    """The same cards in columns, in rows, as a log, lined up with spaces and as JSON."""
    names = [box.name for box in game.boxes]
    points = {who: ["" if p is None else str(p) for p in c.points] for who, c in cards.items()}
    columns = [["Box", *cards], *zip(names, *points.values(), strict=True)]
    rows = [["Player", *names], *([who, *cells] for who, cells in points.items())]
    turns = [
        [who, box, points[who][n]] for n, box in enumerate(names) for who in cards if points[who][n]
    ]
    for table in (columns, rows, [["Player", "Box", "Points"], *turns]):
        yield "\n".join(map(",".join, table))
        yield "\n".join("".join(cell.ljust(30) for cell in row) for row in table)
    scores = {who: dict(zip(names, card.points, strict=True)) for who, card in cards.items()}
    yield json.dumps([{"name": who, "scores": boxes} for who, boxes in scores.items()])


@pytest.mark.parametrize(
    "name",
    [
        "Max",
        "Maxi",
        "Won",
        "Sum",
        "Day",
        "Dice",
        "Note",
        "Page",
        "No",
        "Roll",
        "Bonus",
        "Chance",
        "Åsa",
        "李",
        "🎲",
        "Al7",
        "Win",
        "Pos",
    ],
)
def test_no_player_is_dropped_for_their_name(tmp_path, name):
    stream = random.Random(name)
    game = stream.choice([game for game in rollwise.games() if not game.extra_bonus])
    cards = {who: played(game, 5, stream) for who in stream.sample([name, "Ann", "Bob"], 3)}
    for text in layouts(game, cards):
        (tmp_path / "sheet").write_text(text, "utf-8")
        assert {who: game.card(tmp_path / "sheet", player=who) for who in cards} == cards, text


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp850", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    ("text", "player"),
    [
        (";Åsa;Björn\nTvåor;4;2\nKåk;25;", "Åsa"),
        (";Jürgen;Zoë\nZweier;4;\nFünfer;;5\nFull House;25;\nGroße Straße;;40", "Jürgen"),
        ("Tvåor 4\nKåk 25", None),
        ("Kakkoset,4\nTäyskäsi,25\nYkköset,", None),
    ],
)
def test_names_are_matched_in_any_code_page(read, encoding, text, player):
    assert read(text.encode(encoding), player) == "twos=4, full-house=25"


def test_dashes_never_finish_a_card_without_a_word(read):
    boxes = "".join(f"{box.name},-\n" for box in YAHTZEE.boxes[:-1])
    with pytest.warns(RollwiseWarning, match="dashes read as 0, the card is finished"):
        read(boxes + "Chance,20")
    with pytest.raises(InputError, match="Chance cannot hold 0"):
        read(boxes + "Chance,-")


def book(**tabs):
    workbook = openpyxl.Workbook()
    for title, rows in tabs.items():
        tab = workbook.create_sheet(title.replace("_", " "))
        for row in rows:
            tab.append(row)
        tab["ZZ3000"].font = Font(bold=True)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "others",
    [
        {"Rules": [["Ones", "Add the ones"], ["Full house", 25], ["Yahtzee", 50]]},
        {"Blank": [["Ones"], ["Twos"], ["Total", 0]], "About": [["Yahtzee"], ["Version", 2]]},
        {"Rolls": [[n, 12345] for n in range(2500)]},
        {"Game_1": [["Ones", 1], ["Twos", 2]]},
    ],
    ids=lambda tabs: next(iter(tabs)),
)
def test_the_card_is_found_among_a_workbooks_tabs(read, others):
    assert read(book(Game_2=[["Ones", 3], ["Fours", 12]], **others)) == "ones=3, fours=12"


def test_reading_workbooks_from_threads_leaves_the_warnings_alone(tmp_path):
    (tmp_path / "card.xlsx").write_bytes(book(Card=[["Ones", 3]]))
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(YAHTZEE.card, [tmp_path / "card.xlsx"] * 12)) == {YAHTZEE.card("1s=3")}
    assert warnings.filters == before
