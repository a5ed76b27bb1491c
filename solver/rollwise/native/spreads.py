"""The steps of `model.spreads` in machine code."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.model.points import PointsTable
from rollwise.model.spreads import Chances, Links, MixJob
from rollwise.native.endings import endings
from rollwise.native.kernels import bind
from rollwise.native.threads import in_chunks
from rollwise.rules.lattice import Ints


class _Job(NamedTuple):
    endings: MixJob
    rows: Chances
    later_bins: int


def links_of(table: PointsTable, states: Ints, reached: Ints, threads: int | None) -> Links:
    blocks = endings(table, states, reached, threads, None)
    counts = np.concatenate([np.diff(block.starts) for block in blocks])
    return Links(
        source=np.repeat(np.arange(len(states)), counts),
        later=np.concatenate([block.later for block in blocks], dtype=np.int64),
        gain=np.concatenate([block.gain for block in blocks], dtype=np.int64),
        chance=np.concatenate([block.chance for block in blocks]),
    )


def mix(job: MixJob, rows: Chances, threads: int | None) -> None:
    kernel_job = _Job(job, rows, job.later.shape[1])
    in_chunks(lambda: bind(_mix, kernel_job), len(rows), len(rows), threads)


def _mix(job: _Job, start: int, stop: int) -> None:
    ends = job.endings
    for state in range(start, stop):
        row = job.rows[state]
        for end in range(ends.starts[state], ends.starts[state + 1]):
            later, shift, chance = ends.later[ends.row[end]], ends.shift[end], ends.chance[end]
            for place in range(job.later_bins):
                row[shift + place] += chance * later[place]
