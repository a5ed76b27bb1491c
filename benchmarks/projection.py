"""What the duels of Yacht Dice and Yahtzee would take, from the CPU time of their tiles.

The end of each duel is really solved. A tile from the middle needs terabytes of later tiles, so
there the job is the real one but the chances that it reads are stand-ins, and its reads are priced
as the real ones were. About two minutes. Give games' names to project others.
"""

import os
import sys
import time
from collections import Counter
from contextlib import contextmanager

import numpy as np

import rollwise
from common import own_tables, processor
from rollwise.native.executors import executor
from rollwise.store.amounts import show_bytes, show_seconds
from rollwise.store.resources import Resources
from rollwise.tiles.jobs import Means, SolveTile
from rollwise.tiles.plans import duel_plan, stored_bytes
from rollwise.tiles.tiles import Tiles
from rollwise_tables.format import BLOCK, blocks_in

#: Layers are solved whole while they have no more positions than this.
WHOLE = 50_000_000
SAMPLE = 8
#: The memory of a worker with one thread.
BUDGET = 1_000_000_000
WORKERS = 1000

#: Files opened, bytes read, and the CPU seconds of both.
reading = Counter()


@contextmanager
def on_the_clock():
    start = time.thread_time()
    yield
    reading["seconds"] += time.thread_time() - start


class Counted:
    def __init__(self, read):
        self._read = read

    def read(self, name, start, stop):
        with on_the_clock():
            numbers = self._read(name, start, stop)
        first, end = start * numbers.itemsize // BLOCK, blocks_in(stop * numbers.itemsize)
        reading["bytes"] += (end - first) * BLOCK
        return numbers


class Real(Tiles):
    @contextmanager
    def opened(self, tile):
        reading["files"] += 1
        with super().opened(tile) as reader:
            yield Counted(reader.read)


class StandIn(Tiles):
    @contextmanager
    def opened(self, tile):
        def read(name, start, stop):
            if name.endswith("chances"):
                return np.full(stop - start, 0.5, np.float32)
            _, widths = self.windows(*self.states_of(tile))
            return np.append(0, widths.cumsum())[start:stop]

        reading["files"] += 1
        yield Counted(read)


def solve(plan, root, left, numbers, later):
    """What these tiles took, in all."""
    tiles, took = Tiles(plan, root, left), Counter()
    means = Means(room=plan.shares(1, BUDGET).room)
    reading.clear()
    for tile in numbers:
        os.makedirs(os.path.dirname(tiles.path(tile)), exist_ok=True)
        start = time.process_time()
        SolveTile(tiles, tile, later(plan, root, left - 1) if left else None)(means)
        took["cpu"] += time.process_time() - start
        _, widths = tiles.windows(*tiles.states_of(tile))
        took["states"] += int(widths.sum())
    return took + reading


def project(game, root):
    plan, dice = duel_plan(rollwise.game(game)), np.random.default_rng(1)
    executor().prepare_layers(plan.model)
    cuts = [Tiles(plan, root, left).cut for left in range(plan.last + 1)]
    left = 0
    while cuts[left].shape.positions <= WHOLE and left < plan.last:
        solve(plan, root, left, range(cuts[left].tiles), Real)
        left += 1
    real = solve(plan, root, left, dice.integers(cuts[left].tiles, size=SAMPLE).tolist(), Real)
    print(f"{game}: {plan.positions:,} states in {sum(cut.tiles for cut in cuts):,} tiles")
    print(f"  real tiles, {left} turns left: {real['cpu'] / real['states'] * 1e9:.0f} ns a state")

    # The sample is spread evenly over the positions, so large layers have more of it.
    ends = np.cumsum([shape.positions for shape in plan.shapes])
    middle, each = Counter(), []
    for left in np.searchsorted(ends, (np.arange(SAMPLE) + 0.5) / SAMPLE * ends[-1]).tolist():
        took = solve(plan, root, left, [int(dice.integers(cuts[left].tiles))], StandIn)
        took["cpu"] += took["bytes"] * real["seconds"] / real["bytes"] - took["seconds"]
        each.append(took["cpu"] / took["states"] * 1e9)
        middle += took
    scale, cost = plan.positions / middle["states"], plan.cost(Resources())
    seconds, read = scale * middle["cpu"], scale * middle["bytes"]
    written = sum(map(stored_bytes, plan.shapes))
    table = sum(map(stored_bytes, plan.shapes[plan.first_kept :]))
    wall = seconds / WORKERS
    print(
        f"  middle tiles: {seconds / plan.positions * 1e9:.0f} ns a state "
        f"({min(each):.0f} to {max(each):.0f}), {middle['cpu'] / SAMPLE:.1f} s each\n"
        f"  projected: {seconds / 3600:,.0f} core-hours; {show_bytes(written)} written and "
        f"{show_bytes(read)} read as tiles; a table of {show_bytes(table)}, "
        f"and at most {show_bytes(cost.disk)} of disk\n"
        f"  {WORKERS:,} workers: {show_seconds(wall)}, if the folder gives "
        f"{show_bytes(read / wall)}/s and takes {show_bytes(written / wall)}/s, with "
        f"{scale * middle['files'] / wall:,.0f} files opened and "
        f"{sum(cut.tiles for cut in cuts) / wall:,.0f} tasks a second"
    )


if __name__ == "__main__":
    print(processor())
    for name in sys.argv[1:] or ["yacht-dice", "yahtzee"]:
        with own_tables() as folder:
            project(name, str(folder))
