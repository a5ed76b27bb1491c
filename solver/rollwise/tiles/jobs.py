"""The jobs that make and check a tile.

A job is pure: it reads tiles of the later layer, and writes its own, always with the same bytes.
So it may run on any thread or machine, in any order, and more than once. It raises
DamagedTableError if a tile that it reads is damaged.
"""

from __future__ import annotations

from typing import NamedTuple

from rollwise.model.layers import Layer, successors
from rollwise.model.race import LayerJob, agrees_with_numpy
from rollwise.native.executors import Report, executor
from rollwise.store import files
from rollwise.tiles.plans import LEAST_ROOM, pair_bytes
from rollwise.tiles.tiles import Tiles
from rollwise_tables import write_table

#: Workers may run as different users, so only a tile's folder decides who may read it.
_READABLE = 0o644


class Means(NamedTuple):
    """What one job may use. It changes the job's speed, and never its result."""

    threads: int = 1
    #: Bytes for the later chances that it holds at once.
    room: int = LEAST_ROOM
    #: Called now and then. It may raise to stop the job.
    report: Report = lambda _: None


class SolveTile(NamedTuple):
    tiles: Tiles
    tile: int
    #: None at the end of the game.
    later: Tiles | None

    def __call__(self, means: Means) -> None:
        tiles = self.tiles
        layer = tiles.blank(*tiles.states_of(self.tile))
        if self.later is None:
            # With both cards full, the only lead that is not yet decided is a tie.
            layer.chances[:] = tiles.plan.race.tie
        else:
            _fill(layer, self.later, means)
        arrays = {f"{tiles.left}/{field}": array for field, array in layer._asdict().items()}
        meta = {"game": tiles.plan.rules.id, **tiles.meta(self.tile)}
        write_table(tiles.path(self.tile), meta, arrays, durable=False, mode=_READABLE)


class CheckTile(NamedTuple):
    tiles: Tiles
    tile: int

    def __call__(self, means: Means) -> None:
        with self.tiles.opened(self.tile) as reader:
            reader.verify()


Job = SolveTile | CheckTile


def _fill(layer: Layer, later: Tiles, means: Means) -> None:
    """Solve a blank layer, half its movers at a time if what they need takes too much room."""
    plan, movers = later.plan, len(layer.movers)
    reached = successors(plan.model, layer.movers)
    room = len(reached) * len(layer.others) * pair_bytes(later.cut.shape)
    if room > means.room and movers > 1:
        _fill(_some_movers(layer, 0, movers // 2), later, means)
        _fill(_some_movers(layer, movers // 2, movers), later, means)
        return
    if plan.race.flips:
        needed = later.gather(movers=layer.others, others=reached)
    else:
        needed = later.gather(movers=reached, others=layer.others)
    job = LayerJob(plan.model, layer, needed, plan.race.flips)
    executor(threads=means.threads).solve_layer(job, means.report)
    if not agrees_with_numpy(job):
        raise files.disagreement(plan.rules)


def _some_movers(layer: Layer, start: int, stop: int) -> Layer:
    """The part of a layer with these movers. Its chances are a view of the layer's."""
    first_pair, end_pair = start * len(layer.others), stop * len(layer.others)
    starts = layer.starts[first_pair : end_pair + 1]
    return layer._replace(
        movers=layer.movers[start:stop],
        lows=layer.lows[first_pair:end_pair],
        starts=starts - starts[0],
        chances=layer.chances[starts[0] : starts[-1]],
    )
