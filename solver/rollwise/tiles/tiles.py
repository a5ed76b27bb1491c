"""Tiles: the files that hold a layer, and the jobs that make and check them.

A job is pure: it reads tiles of the later layer, and writes its own, always with the same bytes.
So it may run on any thread or machine, in any order, and more than once.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.futures import blocks_below, states_in
from rollwise.model.layers import Layer, successors, windows
from rollwise.model.race import LayerJob, agrees_with_numpy
from rollwise.model.states import FINISHED, Model
from rollwise.native.executors import Report, executor
from rollwise.rules.lattice import Ints
from rollwise.store import files
from rollwise.tiles.plans import LEAST_ROOM, Cut, Plan, cut_of, pair_bytes
from rollwise_tables import DamagedTableError, TableReader, write_table

#: Keeps folders short enough to list.
TILES_IN_A_FOLDER = 1000
#: Chances in one read: at most about so many, and with no gap of so many that are not wanted.
_MOST_READ, _MOST_GAP = 1 << 18, 1 << 14
#: The C library gives only blocks of over 32 MiB straight back to the system.
_GIVEN_BACK = (32 << 20) // 4 + 1


class Tiles(NamedTuple):
    """The tiles of the layer with so many turns left."""

    plan: Plan
    #: The solve's folder of checkpoints.
    root: str
    left: int
    #: Release 1.0 saved a duel's layer in one file, which serves as its only tile.
    is_whole: bool = False

    @property
    def cut(self) -> Cut:
        shape = self.plan.shapes[self.left]
        return Cut(shape, shape.movers, shape.others) if self.is_whole else cut_of(shape)

    @property
    def folder(self) -> str:
        reach = "" if self.plan.up_to is None else f"-to-{self.plan.up_to}"
        return os.path.join(self.root, f"layer-{self.left}{reach}")

    def path(self, tile: int) -> str:
        if self.is_whole:
            return os.path.join(self.root, f"{self.left}{files.SUFFIX}")
        return os.path.join(self.folder, str(tile // TILES_IN_A_FOLDER), f"{tile}{files.SUFFIX}")

    def states(self) -> tuple[Ints, Ints]:
        """All the layer's movers and others."""
        model = self.plan.model
        if not self.plan.race.flips:
            return _states(model, self.left), np.array([FINISHED])
        return _states(model, (self.left + 1) // 2), _states(model, self.left // 2)

    def windows(self, movers: Ints, others: Ints) -> tuple[Ints, Ints]:
        return windows(self.plan.model, self.plan.race, self.plan.last - self.left, movers, others)

    def blank(self, movers: Ints, others: Ints) -> Layer:
        lows, widths = self.windows(movers, others)
        starts = np.concatenate([[0], np.cumsum(widths)])
        # What is never touched takes no memory, and what is freed then leaves none behind.
        chances = np.empty(max(starts[-1], _GIVEN_BACK), np.float32)[: starts[-1]]
        return Layer(movers, others, lows.astype(np.int32), starts, chances)

    def meta(self, tile: int) -> dict[str, Any]:
        """What tells a tile from every other."""
        meta, cut = {**self.plan.identity, "layers": [self.left]}, self.cut
        return meta if self.is_whole else meta | {"tile": tile, "cut": [cut.movers, cut.others]}

    @contextmanager
    def opened(self, tile: int) -> Iterator[TableReader]:
        try:
            with open(self.path(tile), "rb") as file:
                reader = TableReader(file)
                if any(reader.meta.get(key) != value for key, value in self.meta(tile).items()):
                    raise DamagedTableError("belongs to another solve")
                yield reader
        except OSError as error:
            raise DamagedTableError(f"cannot be read ({error.strerror})") from None

    def gather(self, movers: Ints, others: Ints) -> Layer:
        """The part of the layer with these sorted states, read from the tiles that hold it."""
        part, cut = self.blank(movers, others), self.cut
        all_movers, all_others = self.states()
        down, row = np.divmod(np.searchsorted(all_movers, movers), cut.movers)
        along, column = np.divmod(np.searchsorted(all_others, others), cut.others)
        places = part.starts[:-1].reshape(len(movers), len(others))
        widths = np.diff(part.starts).reshape(places.shape)
        for rows in _runs(np.diff(down) > 0):
            for columns in _runs(np.diff(along) > 0):
                others_before = int(along[columns.start]) * cut.others
                in_a_row = min(cut.others, cut.shape.others - others_before)
                pairs = _Pairs(
                    numbers=(row[rows, None] * in_a_row + column[columns]).ravel(),
                    places=places[rows, columns].ravel(),
                    widths=widths[rows, columns].ravel(),
                )
                with self.opened(int(down[rows.start] * cut.across + along[columns.start])) as tile:
                    _copy(tile, self.left, pairs, part)
        return part


@lru_cache(maxsize=3)
def _states(model: Model, turns: int) -> Ints:
    return states_in(model, blocks_below(model, model.first_state)[-1 - turns])


def _runs(breaks: Any) -> list[slice]:
    """The stretches of a sequence, given whether it breaks after each item but the last."""
    edges = [0, *(np.flatnonzero(breaks) + 1).tolist(), len(breaks) + 1]
    return [slice(start, stop) for start, stop in pairwise(edges)]


class _Pairs(NamedTuple):
    """Pairs to copy: their numbers in a tile, where their chances go, and how many each has."""

    numbers: Ints
    places: Ints
    widths: Ints


def _copy(tile: TableReader, left: int, pairs: _Pairs, part: Layer) -> None:
    first = int(pairs.numbers[0])
    index = tile.read(f"{left}/starts", first, int(pairs.numbers[-1]) + 2)
    starts, ends = index[pairs.numbers - first], index[pairs.numbers - first + 1]
    if (ends - starts != pairs.widths).any():
        raise DamagedTableError("belongs to another solve")
    gaps = starts[1:] - ends[:-1]
    ends_a_read = (gaps > _MOST_GAP) | (np.diff((starts - starts[0]) // _MOST_READ) > 0)
    ends_a_copy = (gaps > 0) | (np.diff(pairs.places) != pairs.widths[:-1])
    for read in _runs(ends_a_read):
        begin = int(starts[read.start])
        chances = tile.read(f"{left}/chances", begin, int(ends[read.stop - 1]))
        sources, stops, places = starts[read] - begin, ends[read] - begin, pairs.places[read]
        for run in _runs(ends_a_copy[read.start : read.stop - 1]):
            some, place = chances[sources[run.start] : stops[run.stop - 1]], places[run.start]
            part.chances[place : place + len(some)] = some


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
        tiles, rules = self.tiles, self.tiles.plan.rules
        (movers, others), (mine, theirs) = tiles.states(), tiles.cut.sides(self.tile)
        layer = tiles.blank(movers[mine], others[theirs])
        if self.later is None:
            # With both cards full, the only lead that is not yet decided is a tie.
            layer.chances[:] = tiles.plan.race.tie
        else:
            _fill(layer, self.later, means)
        arrays = {f"{tiles.left}/{field}": array for field, array in layer._asdict().items()}
        meta = {"game": rules.id, **tiles.meta(self.tile)}
        write_table(tiles.path(self.tile), meta, arrays, durable=False)


def _fill(layer: Layer, later: Tiles, means: Means) -> None:
    """Solve a blank layer, half its movers at a time if what they need takes too much room."""
    plan, count = later.plan, len(layer.movers)
    reached = successors(plan.model, layer.movers)
    if count > 1 and len(reached) * len(layer.others) * pair_bytes(later.cut.shape) > means.room:
        _fill(_rows(layer, 0, count // 2), later, means)
        _fill(_rows(layer, count // 2, count), later, means)
        return
    needed = (layer.others, reached) if plan.race.flips else (reached, layer.others)
    job = LayerJob(plan.model, layer, later.gather(*needed), plan.race.flips)
    executor(threads=means.threads).solve_layer(job, means.report)
    if not agrees_with_numpy(job):
        raise files.disagreement(plan.rules)


def _rows(layer: Layer, start: int, stop: int) -> Layer:
    """Some movers of a layer, with a view of its chances."""
    first, end = start * len(layer.others), stop * len(layer.others)
    starts = layer.starts[first : end + 1]
    return layer._replace(
        movers=layer.movers[start:stop],
        lows=layer.lows[first:end],
        starts=starts - starts[0],
        chances=layer.chances[starts[0] : starts[-1]],
    )


class CheckTile(NamedTuple):
    tiles: Tiles
    tile: int

    def __call__(self, means: Means) -> str | None:
        """What is wrong with the tile, if anything."""
        try:
            with self.tiles.opened(self.tile) as reader:
                reader.verify()
        except DamagedTableError as error:
            return str(error)
        return None


Job = SolveTile | CheckTile
