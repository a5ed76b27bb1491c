"""Tiles: the files that hold a layer, and reading a part of the layer back from them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.futures import blocks_below, states_in
from rollwise.model.layers import Layer, windows
from rollwise.model.states import FINISHED, Model
from rollwise.rules.lattice import Ints
from rollwise.store import files
from rollwise.tiles.plans import Cut, Plan, cut_of
from rollwise_tables import DamagedTableError, TableReader

#: Keeps folders short enough to list.
TILES_IN_A_FOLDER = 1000
#: One read takes about so many chances at most, and skips no more than so many unwanted ones.
_MOST_READ, _MOST_GAP = 1 << 18, 1 << 14
#: The C library gives a block straight back to the system only if it has over 32 MiB.
_LEAST_CHANCES_GIVEN_BACK = (32 << 20) // 4 + 1


class Sides(NamedTuple):
    """Sorted states: of the player to move, and of the other."""

    movers: Ints
    others: Ints


class Tiles(NamedTuple):
    """The tiles of one layer."""

    plan: Plan
    #: The solve's folder of checkpoints.
    root: str
    #: The turns left in the layer, on both cards together.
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

    def states(self) -> Sides:
        """The states of the whole layer."""
        model = self.plan.model
        if not self.plan.race.flips:
            return Sides(_states(model, self.left), np.array([FINISHED]))
        others_turns = self.left // 2
        return Sides(_states(model, self.left - others_turns), _states(model, others_turns))

    def states_of(self, tile: int) -> Sides:
        movers, others = self.states()
        its_movers, its_others = self.cut.sides(tile)
        return Sides(movers[its_movers], others[its_others])

    def windows(self, movers: Ints, others: Ints) -> tuple[Ints, Ints]:
        """For each pair, its first lead and its number of leads."""
        turns_played = self.plan.last - self.left
        return windows(self.plan.model, self.plan.race, turns_played, movers, others)

    def blank(self, movers: Ints, others: Ints) -> Layer:
        """Room for the chances of these states."""
        lows, widths = self.windows(movers, others)
        starts = np.concatenate([[0], np.cumsum(widths)])
        count = starts[-1]
        # The part that is never touched takes no memory, and the whole is given back when freed.
        room = np.empty(max(count, _LEAST_CHANCES_GIVEN_BACK), np.float32)
        return Layer(movers, others, lows.astype(np.int32), starts, room[:count])

    def meta(self, tile: int) -> dict[str, Any]:
        """The entries of a tile's header that tell it from every other tile."""
        meta = {**self.plan.identity, "layers": [self.left]}
        if self.is_whole:
            return meta
        return meta | {"tile": tile, "cut": [self.cut.movers, self.cut.others]}

    @contextmanager
    def opened(self, tile: int) -> Iterator[TableReader]:
        try:
            with open(self.path(tile), "rb") as file:
                reader = TableReader(file)
                if any(reader.meta.get(key) != value for key, value in self.meta(tile).items()):
                    raise _of_another_solve()
                yield reader
        except OSError as error:
            raise DamagedTableError.unreadable(error) from None

    def gather(self, movers: Ints, others: Ints) -> Layer:
        """The part of the layer with these sorted states, read from the tiles that hold it."""
        part, cut, whole = self.blank(movers, others), self.cut, self.states()
        places = part.starts[:-1].reshape(len(movers), len(others))
        widths = np.diff(part.starts).reshape(places.shape)
        bands_of_others = _bands(others, whole.others, cut.others)
        for down in _bands(movers, whole.movers, cut.movers):
            for along in bands_of_others:
                pairs = _Pairs(
                    numbers=(down.indexes[:, None] * along.size + along.indexes).ravel(),
                    places=places[down.wanted, along.wanted].ravel(),
                    widths=widths[down.wanted, along.wanted].ravel(),
                )
                with self.opened(down.number * cut.across + along.number) as tile:
                    _copy(tile, self.left, pairs, part)
        return part


# A job needs no more than three: for its own two sides, and for one of the later layer's.
@lru_cache(maxsize=3)
def _states(model: Model, turns_left: int) -> Ints:
    by_turns_played = blocks_below(model, model.first_state)
    return states_in(model, by_turns_played[-1 - turns_left])


def _of_another_solve() -> DamagedTableError:
    return DamagedTableError("belongs to another solve", "other-solve")


class _Band(NamedTuple):
    """The movers, or the others, that a line of tiles has in common."""

    number: int
    #: How many states it has. The last band may have fewer than the rest.
    size: int
    #: Which of the wanted states lie in it, and the index of each within it.
    wanted: slice
    indexes: Ints


def _bands(wanted: Ints, states: Ints, size: int) -> list[_Band]:
    """The bands that hold the wanted states, when all the states are cut into bands of a size."""
    numbers, indexes = np.divmod(np.searchsorted(states, wanted), size)
    bands = []
    for run in _runs(np.diff(numbers) > 0):
        number = int(numbers[run.start])
        bands.append(_Band(number, min(size, len(states) - number * size), run, indexes[run]))
    return bands


def _runs(breaks_after: NDArray[np.bool_]) -> list[slice]:
    """The unbroken runs of a sequence. Each item but the last says whether a run ends with it."""
    breaks = (np.flatnonzero(breaks_after) + 1).tolist()
    length = len(breaks_after) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *breaks, length])]


class _Pairs(NamedTuple):
    """Pairs to copy: their numbers in a tile, where their chances go, and how many each has."""

    numbers: Ints
    places: Ints
    widths: Ints


def _copy(tile: TableReader, left: int, pairs: _Pairs, part: Layer) -> None:
    """Copy the pairs' chances from the tile into the part, in few reads and few copies."""
    starts, ends = _places_in(tile, left, pairs)
    gaps = starts[1:] - ends[:-1]
    fills_a_read = np.diff((starts - starts[0]) // _MOST_READ) > 0
    ends_a_read = fills_a_read | (gaps > _MOST_GAP)
    # Pairs that are neighbours both in the tile and in the part are copied as one.
    ends_a_copy = (gaps > 0) | (np.diff(pairs.places) != pairs.widths[:-1])
    for read in _runs(ends_a_read):
        first, last = read.start, read.stop - 1
        offset = int(starts[first])
        chances = tile.read(f"{left}/chances", offset, int(ends[last]))
        sources, stops, places = starts[read] - offset, ends[read] - offset, pairs.places[read]
        for copy in _runs(ends_a_copy[first:last]):
            copied = chances[sources[copy.start] : stops[copy.stop - 1]]
            place = places[copy.start]
            part.chances[place : place + len(copied)] = copied


def _places_in(tile: TableReader, left: int, pairs: _Pairs) -> tuple[Ints, Ints]:
    """Where each pair's chances start and end in the tile."""
    first, last = int(pairs.numbers[0]), int(pairs.numbers[-1])
    # A pair ends where the next one starts, so one more start is read.
    edges = tile.read(f"{left}/starts", first, last + 2)
    starts, ends = edges[pairs.numbers - first], edges[pairs.numbers - first + 1]
    if (ends - starts != pairs.widths).any():
        raise _of_another_solve()
    return starts, ends
