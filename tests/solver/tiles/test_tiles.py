"""Targets and duels in tiles: the same table however it is cut, stopped or starved."""

import errno
import json
import pickle
import subprocess
import sys
import threading
import tracemalloc
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import rollwise
from helpers import house, small_games
from rollwise import InputError, RollwiseWarning, TableError, TooLargeError
from rollwise.model.layers import shapes, sides, successors, windows
from rollwise.native import race
from rollwise.store import cost, files, races
from rollwise.store.resources import read_size
from rollwise.tiles import jobs, long_solves, plans, tiles
from rollwise_tables import DamagedTableError, Table
from rollwise_tables.format import BLOCK, PREFIX

GAME = house(
    dice=3,
    rolls=2,
    upper_bonus={"threshold": 20, "points": 9},
    boxes={
        "fours": {"face": 4},
        "sixes": {"face": 6},
        "pair": {"groups": [2]},
        "run": {"run": 3, "points": 15},
        "luck": {"any": True},
    },
)
GOALS = [("duel", None), ("target", 90)]


class Stopped(Exception):
    pass


@pytest.fixture
def small_tiles(tables, monkeypatch):
    """GAME has several tiles each way, and its duel's table keeps about half of its layers."""
    monkeypatch.setattr(cost, "ON_DEMAND", 10_000)
    monkeypatch.setattr(plans, "LEAST_TILE", 4000)
    monkeypatch.setattr(plans, "_TILES", 6)
    monkeypatch.setattr(plans, "OTHERS", 8)
    monkeypatch.setattr(tiles, "TILES_IN_A_FOLDER", 4)
    monkeypatch.setattr(long_solves, "TILES_IN_A_FOLDER", 4)
    monkeypatch.setattr(long_solves, "flush", lambda path: None)


@pytest.fixture
def watch(monkeypatch):
    """Calls a function before each tile is solved. Gives the list of the tiles that then were."""
    solve = jobs.SolveTile.__call__

    def start(before=lambda job, done: None):
        done = []

        def watched(job, means):
            before(job, done)
            solve(pickle.loads(pickle.dumps(job)), means)
            done.append((job.tiles.left, job.tile))

        monkeypatch.setattr(jobs.SolveTile, "__call__", watched)
        return done

    return start


def stop_at(left, tile):
    def before(job, done):
        if (job.tiles.left, job.tile) >= (left, tile):
            raise Stopped

    return before


def assert_is_right(solved, up_to=None, game=GAME):
    """The table holds just what a solve of whole layers in memory gives."""
    plan = plans.target_plan(game, up_to) if up_to else plans.duel_plan(game)
    whole, stored = races.solve_from(plan.model, plan.race, None), Table(solved.path)
    assert solved.states == sum(len(layer.chances) for layer in whole.values())
    assert stored.meta["layers"] == list(plan.kept)
    for left, layer in races.layers_in(stored).items():
        for ours, theirs in zip(layer, whole[left], strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6)
    assert [path.name for path in Path(solved.path).parent.glob("*.partial")] == []


def spoil(path):
    data = bytearray(path.read_bytes())
    data[-200] ^= 1
    path.write_bytes(data)


@given(small_games())
@settings(max_examples=20)
def test_layers_are_counted_exactly_and_hold_every_next_state(game):
    for plan in plans.duel_plan(game), plans.target_plan(game, 25):
        model, both = plan.model, sides(plan.model, plan.race)
        for turn, shape in enumerate(shapes(model, plan.race)):
            movers, others = both[turn]
            if len(movers) * len(others) < 200_000:
                widths = windows(model, plan.race, turn, movers, others)[1]
                assert shape[:4] == (len(movers), len(others), widths.sum(), widths.max())
    for (movers, _), (later, _) in pairwise(both):
        state = int(movers[-1])
        rerolls = np.arange(model.rerolls(state) + 1)[:, None]
        stepped = np.unique(model.step(state, model.legal(state), rerolls)[0])
        assert np.array_equal(successors(model, movers[-1:]), stepped)
        assert np.isin(successors(model, movers), later).all()


@pytest.mark.parametrize(("goal", "up_to"), GOALS)
@pytest.mark.parametrize("room", [1 << 25, 6000])
def test_tiles_make_the_same_table_as_whole_layers(small_tiles, monkeypatch, goal, up_to, room):
    monkeypatch.setattr(plans, "_MOST_ROOM", room)
    monkeypatch.setattr(tiles, "_MOST_READ", room // 10)
    monkeypatch.setattr(tiles, "_MOST_GAP", room // 100)
    shares = plans.Plan.shares
    monkeypatch.setattr(plans.Plan, "shares", lambda *a: shares(*a)._replace(joining=room))
    assert_is_right(rollwise.solve(GAME, goal, up_to=up_to, threads=3), up_to)


@pytest.mark.parametrize(
    ("goal", "up_to", "left"), [("duel", None, 4), ("duel", None, 7), ("target", 90, 3)]
)
def test_a_stopped_solve_goes_on_under_another_budget(small_tiles, watch, goal, up_to, left):
    before = watch(stop_at(left, 2))
    with pytest.raises(Stopped):
        rollwise.solve(GAME, goal, up_to=up_to, threads=1)
    (listed,) = rollwise.list_tables(verify=True)
    assert (listed.game, listed.status, listed.up_to) == ("house", "unfinished", up_to)

    after = watch()
    assert_is_right(rollwise.solve(GAME, goal, up_to=up_to, memory="250MB"), up_to)
    assert (max(before), min(after)) == ((left, 1), (left, 2))


def test_layers_go_as_soon_as_nothing_needs_them(small_tiles, tables, watch):
    first_kept, on_disk = plans.duel_plan(GAME).first_kept, {}

    def look(job, done):
        names = [path.name for path in tables.glob("*/layer-*")]
        on_disk[job.tiles.left] = sorted(int(name.removeprefix("layer-")) for name in names)

    watch(look)
    rollwise.solve(GAME, "duel", threads=1)
    assert first_kept > 3
    for left in range(1, 11):
        assert on_disk[left] == list(range(min(left - 1, first_kept), left + 1))


@pytest.mark.parametrize(
    "harm", [spoil, lambda path: path.write_bytes(path.read_bytes()[:99])], ids=["bit", "cut"]
)
@pytest.mark.parametrize("layer", [3, 4])
def test_a_tile_damaged_between_runs_is_solved_again(small_tiles, tables, watch, harm, layer):
    watch(stop_at(4, 2))
    with pytest.raises(Stopped):
        rollwise.solve(GAME, "duel", threads=1)
    harm(*tables.glob(f"*/layer-{layer}/0/1.rwt"))
    assert rollwise.list_tables(verify=True)[0].status != "unfinished"
    after = watch()
    with pytest.warns(RollwiseWarning, match=r"checkpoint .*1\.rwt"):
        assert_is_right(rollwise.solve(GAME, "duel"))
    assert (layer, 1) in after
    assert (layer, 0) not in after


@pytest.mark.filterwarnings("ignore:The checkpoint")
@pytest.mark.parametrize("harm", [spoil, Path.unlink], ids=["bit", "gone"])
@pytest.mark.parametrize(("layer", "when"), [(3, 4), (7, 10)], ids=["solving", "joining"])
def test_a_tile_damaged_during_a_run_is_solved_again(small_tiles, tables, watch, harm, layer, when):
    def damage(job, done):
        if (job.tiles.left, job.tile) == (when, 0) and done.count((layer, 1)) == 1:
            harm(*tables.glob(f"*/layer-{layer}/0/1.rwt"))

    done = watch(damage)
    assert_is_right(rollwise.solve(GAME, "duel", threads=1))
    assert (done.count((layer, 1)), done.count((layer, 0))) == (2, 1)


def test_a_tile_in_the_wrong_place_is_not_used(small_tiles, tables, watch):
    watch(stop_at(4, 2))
    with pytest.raises(Stopped):
        rollwise.solve(GAME, "duel", threads=1)
    (folder,) = tables.glob("*/layer-4/0")
    (folder / "2.rwt").write_bytes((folder / "1.rwt").read_bytes())
    watch()
    with pytest.warns(RollwiseWarning, match="another solve"):
        assert_is_right(rollwise.solve(GAME, "duel"))


@pytest.mark.filterwarnings("ignore:The checkpoint")
def test_a_disk_that_spoils_every_tile_is_blamed(small_tiles, tables, watch):
    watch(lambda job, done: job.tiles.left == 2 and spoil(*tables.glob("*/layer-1/0/0.rwt")))
    with pytest.raises(TableError, match="Check that disk"):
        rollwise.solve(GAME, "duel", threads=1)


@pytest.mark.parametrize("writer", [jobs, files], ids=["tile", "table"])
def test_a_full_disk_keeps_the_finished_tiles(small_tiles, watch, monkeypatch, writer):
    write = writer.write_table

    def until_full(path, meta, *arguments, **how):
        if max(meta["layers"]) >= 6:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, meta, *arguments, **how)

    before = watch()
    monkeypatch.setattr(writer, "write_table", until_full)
    with pytest.raises(TableError, match=r"No space left.*Finished tiles are kept"):
        rollwise.solve(GAME, "duel")
    monkeypatch.setattr(writer, "write_table", write)
    after = watch()
    assert_is_right(rollwise.solve(GAME, "duel"))
    assert before
    assert not set(before) & set(after)


def test_wrong_machine_code_stores_nothing(tables, monkeypatch):
    solve = race.solve_layer

    def slightly_wrong(job, threads, report):
        solve(job, threads, report)
        job.layer.chances[:] *= 0.999

    monkeypatch.setattr(race, "solve_layer", slightly_wrong)
    with pytest.raises(TableError, match="wrong values"):
        rollwise.solve(GAME, "duel")
    assert not list(tables.glob("*.rwt")) + list(tables.glob("*/layer-1/*/*.rwt"))


def test_a_second_solve_of_the_same_table_waits_for_the_first(small_tiles, watch):
    is_waiting, second = threading.Event(), []

    def solve_too():
        second.append(rollwise.solve(GAME, "duel", progress=lambda *_: is_waiting.set()))

    other = threading.Thread(target=solve_too)

    def start_the_other(job, done):
        if (job.tiles.left, job.tile) == (5, 0):
            other.start()
            assert is_waiting.wait(60)

    done = watch(start_the_other)
    first = rollwise.solve(GAME, "duel")
    other.join()
    assert_is_right(first)
    assert (second[0].value, len(done)) == (first.value, len(set(done)))


def test_the_known_duels_have_their_sizes_and_fit_a_laptop():
    poker = rollwise.solve_cost("dice-poker", "duel", memory="1GB", threads=64)
    assert (poker.states, poker.memory <= 1e9) == (5_647_464_220, True)
    assert rollwise.solve_cost("yacht", "duel", memory="500MB", threads=64).memory <= 5e8
    assert rollwise.solve_cost("yacht-dice", "duel", memory="500MB").memory <= 5e8


@pytest.mark.parametrize(("game", "goal"), [("yacht", "duel"), ("maxi-yatzy", "points")])
def test_too_small_a_budget_names_the_least_that_works(tables, cli, game, goal):
    with pytest.raises(TooLargeError, match="does not fit in 100 MB") as refusal:
        rollwise.solve(game, goal, memory="100MB")
    least = refusal.value.values["least"]
    assert read_size(least) == least.number

    def fits(memory):
        flags = "--game", game, "--goal", goal, "--memory", memory
        return json.loads(cli("solve", *flags, "--dry-run", "--json")[1])["fits"]

    assert (fits(least), fits(int(read_size(least) * 0.85))) == (True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak of resident memory")
def test_a_table_larger_than_the_memory_to_spare_is_solved_and_checked_in_it(tables, tmp_path):
    boxes = "".join(f"[boxes.box-{n}]\nany = true\npoints = {10 + n}\n" for n in range(10))
    (tmp_path / "wide.toml").write_text(f"dice = 1\nrolls = 1\n{boxes}")
    code = """if True:
        import os, re, rollwise
        from rollwise.store import cost
        def peak():
            return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
        cost.ON_DEMAND = 0
        rollwise.solve("wide.toml", "target", up_to=5)
        before, how = peak(), {"game": "wide.toml", "goal": "duel", "memory": "250MB"}
        solved = rollwise.solve(**how)
        assert not rollwise.solve(**how).built
        print(peak() - before, os.path.getsize(solved.path))
    """
    answer = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)
    grown, table = map(int, answer.split())
    assert grown <= 250e6 - cost.BASE_MEMORY < table / 4


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file with a hole in it")
def test_a_table_of_a_terabyte_opens_without_a_list_of_its_blocks(tmp_path):
    length, blocks = 1 << 38, 1 << 24
    index = [{"name": "chances", "type": "<f4", "length": length}]
    header = json.dumps({"meta": {}, "arrays": index}).encode().ljust(128 - PREFIX.size)
    with (tmp_path / "huge.rwt").open("wb") as file:
        file.write(PREFIX.pack(b"ROLLWISE", 1, len(header), zlib.crc32(header)) + header)
        file.seek(128 + 4 * length + 4 * (blocks - 1))
        file.write(zlib.crc32(bytes(BLOCK)).to_bytes(4, "little"))
    tracemalloc.start()
    try:
        chances = Table(tmp_path / "huge.rwt").arrays["chances"]
        assert chances.take(np.array([length - 1])) == [0]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
        (tmp_path / "huge.rwt").unlink()
    with pytest.raises(DamagedTableError):
        chances.take(np.array([0]))


@pytest.mark.parametrize(
    ("typed", "size"),
    [
        ("500MB", 5e8),
        (" 1 GB ", 1e9),
        ("1.5GiB", 3 << 29),
        ("500m", 5e8),
        ("2Gi", 2 << 30),
        ("1,5\u00a0Gb", 1.5e9),
        (".5g", 5e8),
        ("５００ＭＢ", 5e8),
        ("750000000", 7.5e8),
        (1e9, 1e9),
        (np.int64(5e8), 5e8),
    ],
)
def test_sizes_are_read_as_people_type_them(typed, size):
    assert read_size(typed) == size


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"memory": "500"}, "needs a unit, such as 500MB"),
        ({"memory": 4}, "needs a unit"),
        ({"memory": "1,500MB"}, "comma"),
        ({"memory": "0GB"}, "No solve fits"),
        *(({"memory": size}, "such as 500MB") for size in ["-1GB", "", "50%", True, float("nan")]),
        *(
            ({"scheduler": address}, "tcp://HOST:8786")
            for address in ["", "127.0.0.1", "127.0.0.1:99999", "http://127.0.0.1:8787", 8786]
        ),
        ({"scheduler": "127.0.0.1:1", "threads": 2}, "each worker uses"),
        ({"scheduler": "127.0.0.1:1", "goal": "points"}, "on one machine"),
    ],
)
def test_wrong_resources_get_their_cause(tables, how, cause):
    with pytest.raises(InputError, match=cause):
        rollwise.solve(GAME, **{"goal": "duel"} | how)
    assert not tables.exists()
