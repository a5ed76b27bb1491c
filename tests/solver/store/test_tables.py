import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import rollwise
from helpers import house
from rollwise import RollwiseWarning, TableError, TableNeededError, TooLargeError
from rollwise.store import cost, points
from rollwise.store.cache import cache

BEST = 228.472086


def best_value():
    cache.close()
    return rollwise.advise("13244").moves[0].value


def test_advice_builds_a_missing_table_and_solve_keeps_it(tables):
    assert best_value() == approx(BEST)
    assert [(table.game, table.status) for table in rollwise.list_tables()] == [
        ("dice-poker", "ok")
    ]
    assert not rollwise.solve().built
    assert rollwise.solve(force=True).built


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-1],
        lambda data: b"",
        lambda data: b"something else",
        lambda data: data[:8] + b"\x02" + data[9:],
        lambda data: data[:40_000] + bytes(100) + data[40_100:],
        lambda data: Path(rollwise.solve("yacht").path).read_bytes(),
    ],
    ids=["cut off", "empty", "not a table", "newer", "zeroed", "foreign"],
)
def test_a_damaged_table_is_rebuilt(tables, damage):
    path = Path(rollwise.solve().path)
    path.write_bytes(damage(path.read_bytes()))
    assert rollwise.list_tables("dice-poker", verify=True)[0].status != "ok"
    with pytest.warns(RollwiseWarning, match="Rebuilding"):
        assert best_value() == approx(BEST)
    assert rollwise.list_tables("dice-poker", verify=True)[0].status == "ok"


def test_a_damaged_slow_table_is_left_alone(tables, monkeypatch):
    path = Path(rollwise.solve().path)
    path.write_bytes(b"damaged")
    monkeypatch.setattr(cost, "ON_DEMAND", 100)
    with pytest.raises(TableError, match=r"solve\(game='dice-poker', force=True\)"):
        best_value()
    assert path.read_bytes() == b"damaged"


def test_with_nowhere_to_write_advice_answers_from_memory(tables):
    tables.write_text("a file where the folder should be")
    with pytest.warns(RollwiseWarning, match="from memory"):
        assert best_value() == approx(BEST)
    with pytest.raises(TableError, match="Set ROLLWISE_TABLES"):
        rollwise.solve()


def test_a_slow_table_is_never_started_unasked(tables):
    with pytest.raises(TableNeededError, match=r"solve\(game='maxi-yatzy'\)"):
        rollwise.advise("123456", game="maxi-yatzy")
    with pytest.raises(TableNeededError, match="game='yahtzee', goal='target', up_to=300"):
        rollwise.advise("12345", game="yahtzee", target=300)
    assert rollwise.list_tables() == []


def test_late_cards_of_a_slow_game_are_solved_from_the_position(tables, monkeypatch):
    cards = ["open=chance, 5k=0", "open=5k+fh", "open=fh, 5k=50", "open=chance+ls, 5k=50"]
    expected = [rollwise.advise("66666", card=card, game="yahtzee").moves for card in cards]
    rollwise.remove_table(*rollwise.list_tables())
    monkeypatch.setattr(cost, "ON_DEMAND", 20_000)
    # The same executor gives the same bits.
    monkeypatch.setattr(points, "SMALL_TABLE", 0)
    assert [rollwise.advise("66666", card=card, game="yahtzee").moves for card in cards] == expected
    assert rollwise.list_tables() == []


def test_what_cannot_fit_is_refused_with_its_cost(tables, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=20e9)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(TooLargeError, match="TB of disk"):
        rollwise.solve("yahtzee", "duel")
    monkeypatch.setattr(cost, "machine_memory", lambda: 8e9)
    with pytest.raises(TooLargeError, match=r"GB of memory.*this machine has 8\.0 GB"):
        rollwise.odds(game="maxi-yatzy")
    with pytest.raises(TooLargeError, match="GB of disk"):
        rollwise.advise("123456", game="maxi-yatzy", target=400)
    usage = usage._replace(free=1000)
    with pytest.raises(TooLargeError, match="is free"):
        rollwise.solve()


def test_the_limits_of_a_container_and_of_a_batch_job_are_found(tmp_path):
    files = {
        "proc/self/cgroup": "0::/slurm/job/step",
        "sys/fs/cgroup/memory.max": "900",
        "sys/fs/cgroup/slurm/job/memory.max": "500",
        "sys/fs/cgroup/slurm/job/step/memory.max": "max",
        "sys/fs/cgroup/slurm/other/memory.max": "100",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert set(cost._container_limits(tmp_path)) == {500, 900}


def test_an_export_spells_out_each_state(tmp_path):
    game = house(
        "yahtzee", without=["twos", "threes", "fours", "chance"], upper_bonus={"threshold": 30}
    )
    count = rollwise.export_table(tmp_path / "t.csv", game)
    rollwise.export_table(tmp_path / "t.npz", game)
    header, *rows = csv.reader((tmp_path / "t.csv").read_text().splitlines())
    with np.load(tmp_path / "t.npz") as file:
        arrays = dict(file)
    assert header == [*arrays["boxes"], "armed", "upper", "value"]
    columns = [arrays[name] for name in ("open", "armed", "upper", "value")]
    assert np.array_equal(np.array(rows, float), np.column_stack(columns))
    assert len({tuple(row[:-1]) for row in rows}) == count

    for is_open, armed, upper, value in list(zip(*columns, strict=True))[100::311]:
        card = {"open": arrays["boxes"][is_open].tolist()}
        card |= {} if "five-of-a-kind" in card["open"] else {"five-of-a-kind": 50 * int(armed)}
        if upper < 30 and card["open"]:
            odds = rollwise.odds(card | {"upper": int(upper)}, game=game)
            assert odds.value - (odds.card.total or 0) == approx(value)
