"""Many cards' scores under play for points, in bins, worked backwards from the full cards."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.native.endings import Endings, endings
from rollwise.native.kernels import bind
from rollwise.native.processor import Lanes, lanes_of
from rollwise.native.threads import Report, Work, after, in_chunks
from rollwise.native.vectors import load, store, width
from rollwise.rules.lattice import Ints


class _Turn(NamedTuple):
    #: For each state, the least that it can still gain.
    least: Ints
    #: [state][bin], after a vector of zeros that a shifted load may run into.
    chances: NDArray[np.float32]


class _Job(NamedTuple):
    lanes: Lanes
    endings: Endings
    now: _Turn
    later: _Turn
    #: The length of a row of chances, and the points in a bin.
    length: int
    size: int


def histograms(
    table: PointsTable,
    turns: list[Ints],
    bins: int,
    size: int,
    threads: int | None = None,
    report: Report | None = None,
) -> Iterator[tuple[Ints, NDArray[np.float32]]]:
    """Each turn's states, last turn first, with their chances to gain least + bin * size.

    `least` is the state's own bound. A gain between two bins is split between them, which keeps
    the mean. Chances beyond the last bin are left out.
    """
    lanes = lanes_of(np.float32)
    length = (1 + math.ceil(bins / lanes.width)) * lanes.width
    asked = slice(lanes.width, lanes.width + bins)

    def blank(state: Ints) -> _Turn:
        return _Turn(table.model.bounds(state).least, np.zeros((len(state), length), np.float32))

    def work(blocks: list[Endings], now: _Turn, later: _Turn) -> Work:
        def pull_back(start: int, stop: int) -> None:
            for block in blocks[start:stop]:
                bind(_pull_back, _Job(lanes, block, now, later, length, size))(0, block.states)

        return pull_back

    later, done = blank(turns[-1]), 0
    later.chances[:, lanes.width] = 1
    yield turns[-1], later.chances[:, asked]
    for later_state, state in pairwise(reversed(turns)):
        blocks, now = endings(table, state, later_state, threads, after(done, report)), blank(state)
        in_chunks(partial(work, blocks, now, later), len(blocks), len(state), threads)
        later, done = now, done + len(state)
        yield state, now.chances[:, asked]


def _pull_back(job: _Job, start: int, stop: int) -> None:
    ends, lanes = job.endings, job.lanes
    for n in range(start, stop):
        row, least = job.now.chances[ends.first + n], job.now.least[ends.first + n]
        for end in range(ends.starts[n], ends.starts[n + 1]):
            later = job.later.chances[ends.later[end]]
            bins = (ends.gain[end] + job.later.least[ends.later[end]] - least) / job.size
            shift = int(bins)
            far = ends.chance[end] * (bins - shift)
            near = ends.chance[end] - far
            first = (shift // width(lanes) + 1) * width(lanes)
            for place in range(first, job.length, width(lanes)):
                both = load(lanes, later, place - shift) * near
                both = both + load(lanes, later, place - shift - 1) * far
                store(row, place, load(lanes, row, place) + both)
