"""Every parser, on mangled samples: an answer or an InputError, and nothing else."""

import json
import os
import random
import struct
import warnings
import zlib
from contextlib import suppress

import pytest

import rollwise
from helpers import ROOT, SEEDS
from rollwise import InputError
from rollwise_tables import DamagedTableError, Table

#: Set ROLLWISE_FUZZ to a larger number for a longer run.
ROUNDS = int(os.environ.get("ROLLWISE_FUZZ", 400))
SAMPLES = ROOT / "tests/solver/reading/sheets/samples"
SCRAPS = [
    *b"\n\r\t ,;:=+-.#|/\\\"'[]{}()x019\x00\x1b\xff\xe5",
    *(b"null", b"true", b"NaN", b"1e999", b"-1", b"9" * 5000, b"[" * 2000, b"{}", b"[]", b'""'),
    *(
        b"open",
        b"total",
        b"upper",
        b"keep",
        b"yahtzee",
        b"bonus",
        b"player",
        b"rules: ",
        b"house: ",
    ),
    *("٣²①⚄İß\u2028\u202e".encode(), b"\\ud800", b"\xef\xbb\xbf", b"extends = 3\n", b"[boxes.x]\n"),
]


def mangled(sample):
    stream = random.Random(sample)
    for _ in range(ROUNDS):
        data = bytearray(sample)
        for _ in range(stream.choice([1, 1, 2, 5])):
            start, source = stream.randint(0, len(data)), stream.randrange(len(sample))
            scrap = stream.choice([stream.choice(SCRAPS), sample[source : source + 20], b""])
            end = start + stream.choice([0, 0, 1, 2, 8, 60])
            data[start:end] = [scrap] if isinstance(scrap, int) else scrap
        yield bytes(data)


def survives(sample, read):
    """The sample is read, and its mangled copies are read or refused in one safe line."""
    read(sample)
    refused = 0
    for data in mangled(sample):
        try:
            with warnings.catch_warnings(action="ignore", category=rollwise.RollwiseWarning):
                read(data)
        except InputError as error:
            assert str(error).isprintable(), data
            assert len(str(error)) < 1000, data
            refused += 1
    assert refused


def text(data):
    return data.decode(errors="surrogateescape")


@pytest.mark.parametrize("sample", [b"[1, 3, 2, 4, 4]", b"A A K 10 9"])
def test_dice(sample):
    survives(sample, lambda data: rollwise.score(text(data)))


@pytest.mark.parametrize(
    "sample",
    [
        b"ones=3, fours=12, 5 of a kind: 50, extra-bonus=100",
        b"open=sixes+chance, upper=48, total=153, yahtzee=50",
        b'{"open": ["sixes"], "upper": 48, "5k": "x"}',
    ],
)
def test_cards(sample):
    survives(sample, lambda data: rollwise.advise("44444", card=text(data), game="yahtzee"))


@pytest.mark.parametrize("sample", [b"keep 4 4", b"reroll 1 3", b"score fours (8)"])
def test_moves(sample):
    match = rollwise.Match.start().roll("13244")
    survives(sample, lambda data: match.play(text(data)))


@pytest.mark.parametrize(
    ("sample", "game", "player"),
    [
        ((SEEDS / "sheets/dice-poker-notes.txt").read_bytes(), "dice-poker", None),
        ((SEEDS / "sheets/kniffel.csv").read_bytes(), "yahtzee", None),
        ((SEEDS / "sheets/yahtzee-three-players.csv").read_bytes(), "yahtzee", "Player 1"),
        ((SEEDS / "sheets/yatzy-players-in-rows.tsv").read_bytes(), "yatzy", "B"),
        (b"  Ann Bob\nOnes 1 3\nTwos\nFours - 12", "yatzy", "Bob"),
        (b"Player,Box,Points\nAnn,ones,1\nBob,ones,3", "yatzy", "Bob"),
        (b'{"players": [{"name": "A", "card": {"ones": 3}}, {"name": "B"}]}', "yatzy", "A"),
        ((SAMPLES / "family-log.csv").read_bytes(), "yahtzee", "Kim"),
        ((SAMPLES / "side-by-side.txt").read_bytes(), "yahtzee", None),
        ((SAMPLES / "aligned-columns.txt").read_bytes(), "yahtzee", "Bob"),
        ((SAMPLES / "used-flag.csv").read_bytes(), "yahtzee", None),
        (b"Ann: Ones 3 (1 1 1 2 3)\nBob: Twos 4 (2 2 1 5 3)", "yahtzee", "Bob"),
        (b'{"players": ["A"], "ones": {"score": 3, "used": true}, "2s": null}', "yatzy", None),
        (b'{"upper": {"ones": 3, "twos": 0}, "used": ["ones"], "dice": [[1], {}]}', "yatzy", None),
    ],
    ids=range(14),
)
def test_sheets(tmp_path, sample, game, player):
    def read(data):
        (tmp_path / "sheet").write_bytes(data)
        rollwise.game(game).card(tmp_path / "sheet", player=player)

    survives(sample, read)


@pytest.mark.parametrize(
    "name", ["rules/our-rules.toml", "formats/rules-1.toml", "formats/rules-1-more-keys.toml"]
)
def test_rule_files(tmp_path, name):
    def read(data):
        (tmp_path / "rules.toml").write_bytes(data)
        rollwise.solve_cost(tmp_path / "rules.toml")

    survives((SEEDS / name).read_bytes(), read)


@pytest.mark.parametrize(
    "name",
    [
        "games/typed.txt",
        "formats/record-1.txt",
        "formats/poker-record-1.txt",
        "formats/record-2.txt",
        "formats/poker-record-2.txt",
    ],
)
def test_records(name):
    def read(data):
        match = rollwise.read_record(text(data))
        assert rollwise.read_record(rollwise.write_record(match)).steps == match.steps

    survives((SEEDS / name).read_bytes(), read)


def test_batch_lines(cli, tmp_path):
    cards = {"card": "open=ls,total=9", "vs": [{"open": "ls", "total": 9}]}
    sample = json.dumps({"dice": [1, 3, 2, 4, 4], "rolls_left": 1, **cards}).encode()
    (tmp_path / "in").write_bytes(b"\n".join([sample, *mangled(sample)]))
    status, out, _ = cli("advise", "--batch", tmp_path / "in")
    answers = list(map(json.loads, out.splitlines()))
    assert status == 2
    assert "moves" in answers[0]
    assert len(answers) >= ROUNDS


def test_table_headers_even_with_a_right_checksum(tmp_path):
    data = min((SEEDS / "formats").glob("points-*.rwt")).read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    opened = 0
    for number, header in enumerate(mangled(data[20 : 20 + length])):
        header += b" " * (-(20 + len(header)) % 64)
        prefix = data[:12] + struct.pack("<II", len(header), zlib.crc32(header))
        (tmp_path / str(number)).write_bytes(prefix + header + data[20 + length :])
        with suppress(DamagedTableError):
            Table(tmp_path / str(number)).verify()
            opened += 1
    assert 0 < opened < ROUNDS
