"""Many cards' scores under play for points, in bins, worked backwards from the full cards."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.native.endings import Endings, endings
from rollwise.native.kernels import bind
from rollwise.native.threads import Report, Work, after, in_chunks
from rollwise.rules.lattice import Ints


class _Turn(NamedTuple):
    #: For each state, the least that it can still gain.
    least: Ints
    #: [state][bin], after one 0 that stands for the bin before the first.
    chances: NDArray[np.float32]


class _Job(NamedTuple):
    endings: Endings
    now: _Turn
    later: _Turn
    bins: int
    #: The points in a bin.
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

    def blank(state: Ints) -> _Turn:
        return _Turn(table.model.bounds(state).least, np.zeros((len(state), 1 + bins), np.float32))

    def work(blocks: list[Endings], now: _Turn, later: _Turn) -> Work:
        def pull_back(start: int, stop: int) -> None:
            for block in blocks[start:stop]:
                bind(_pull_back, _Job(block, now, later, bins, size))(0, block.states)

        return pull_back

    later, done = blank(turns[-1]), 0
    later.chances[:, 1] = 1
    yield turns[-1], later.chances[:, 1:]
    for later_state, state in pairwise(reversed(turns)):
        blocks, now = endings(table, state, later_state, threads, after(done, report)), blank(state)
        in_chunks(partial(work, blocks, now, later), len(blocks), len(state), threads)
        later, done = now, done + len(state)
        yield state, now.chances[:, 1:]


def _pull_back(job: _Job, start: int, stop: int) -> None:
    ends = job.endings
    for n in range(start, stop):
        row, least = job.now.chances[ends.first + n], job.now.least[ends.first + n]
        for end in range(ends.starts[n], ends.starts[n + 1]):
            later = job.later.chances[ends.later[end]]
            bins = (ends.gain[end] + job.later.least[ends.later[end]] - least) / job.size
            shift = int(bins)
            over = ends.chance[end] * (bins - shift)
            near, far = np.float32(ends.chance[end] - over), np.float32(over)
            for place in range(1, job.bins + 1 - shift):
                row[place + shift] += near * later[place] + far * later[place - 1]
