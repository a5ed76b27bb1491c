"""Solving a target's or a duel's table in tiles, from the end of the game to its start.

The tiles on disk are all that a solve knows of its past, so a stopped one simply goes on.
"""

from __future__ import annotations

import os
import shutil
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rollwise.base.errors import RollwiseWarning, TableError
from rollwise.base.progress import Meter, Progress
from rollwise.base.remarks import remark
from rollwise.base.text import printable
from rollwise.native.executors import executor
from rollwise.native.threads import thread_count
from rollwise.store import files
from rollwise.store.resources import Resources
from rollwise.tiles.joining import join
from rollwise.tiles.plans import Plan, Shares
from rollwise.tiles.tiles import TILES_IN_A_FOLDER, CheckTile, SolveTile, Tiles
from rollwise.tiles.workers import TILES_ARE_KEPT, Threads, Workers
from rollwise_tables import DamagedTableError, locked, write_table
from rollwise_tables.atomic import flush

#: Times that a solve looks for damage and goes on, before it blames the disk.
_ATTEMPTS = 3
#: The table that holds the seconds spent so far, among the checkpoints.
_CLOCK = "clock"


def solve_in_tiles(plan: Plan, resources: Resources, progress: Progress | None) -> None:
    root = os.path.abspath(files.table_path(plan.rules, plan.goal, files.PARTIAL))
    try:
        before = _table_written(plan)
        with _alone(root, progress):
            # Another solve may have built the table while this one waited.
            if _table_written(plan) in (None, before):
                _solve_and_join(plan, root, resources, progress)
            files.remove_checkpoints(plan.rules, plan.goal)
    except OSError as error:
        raise _with_tiles_kept(files.cannot_write(error)) from None


def _solve_and_join(plan: Plan, root: str, resources: Resources, progress: Progress | None) -> None:
    shares = plan.shares_of(resources)
    task = f"Solving {plan.rules.name} for {'two players' if plan.race.flips else 'targets'}"
    for _ in range(_ATTEMPTS):
        try:
            with (
                _workers(plan, root, resources, shares) as workers,
                Meter(progress, task, plan.positions) as meter,
            ):
                if resources.scheduler is None:
                    executor().prepare_layers(plan.model)
                solve = _Solve(plan, root, workers, meter)
                solve.remove_damaged()
                solve.finish()
            try:
                join(solve.layers[plan.first_kept :], solve.seconds, shares.joining, progress)
            except TableError as error:
                raise _with_tiles_kept(error) from None
            return
        except DamagedTableError as error:
            cause = str(error)
    raise _with_tiles_kept(
        TableError(f"Again and again a tile in {printable(root)} {cause}. Check that disk.")
    )


def _with_tiles_kept(error: Exception) -> TableError:
    return TableError(f"{error} {TILES_ARE_KEPT}")


def _workers(
    plan: Plan, root: str, resources: Resources, shares: Shares
) -> AbstractContextManager[Workers]:
    if resources.scheduler is None:
        return closing(Threads(thread_count(resources.threads), shares))
    from rollwise.tiles.cluster import cluster_for

    return cluster_for(plan, root, resources.scheduler, resources.memory)


@contextmanager
def _alone(root: str, progress: Progress | None) -> Iterator[None]:
    """Two solves would remove each other's layers, so the second waits."""
    has_said = False

    def waiting() -> None:
        nonlocal has_said
        if not has_said:
            has_said = True
            remark("Another solve of this table is running. Waiting for it to end.")
        if progress is not None:
            progress("Waiting", 0)

    with locked(root, waiting):
        os.makedirs(root, exist_ok=True)
        try:
            yield
        finally:
            with suppress(OSError):
                os.rmdir(root)


def _table_written(plan: Plan) -> int | None:
    """When, if there is a table that reaches as far as the plan."""
    with suppress(DamagedTableError):
        table = files.open_table(plan.rules, plan.goal)
        if table is not None and table.meta.get("up_to", 0) >= (plan.up_to or 0):
            return os.stat(files.table_path(plan.rules, plan.goal)).st_mtime_ns
    return None


class _Solve:
    def __init__(self, plan: Plan, root: str, workers: Workers, meter: Meter) -> None:
        self._plan, self._workers, self._meter = plan, workers, meter
        whole = [Tiles(plan, root, left, is_whole=True) for left in range(plan.last + 1)]
        self.layers = [tiles._replace(is_whole=os.path.exists(tiles.path(0))) for tiles in whole]
        self._clock = files.checkpoint_path(plan.rules, plan.goal, _CLOCK)
        self.seconds = self._seconds_so_far()

    def remove_damaged(self) -> None:
        jobs = (
            CheckTile(tiles, int(tile))
            for tiles in self.layers
            for tile in np.flatnonzero(_on_disk(tiles))
        )
        count, first = 0, ""
        for (tiles, tile), damage in self._workers.run(jobs, self._tick):
            if damage:
                Path(tiles.path(tile)).unlink(missing_ok=True)
                self.layers[tiles.left] = tiles._replace(is_whole=False)
                count, first = count + 1, first or f"{printable(tiles.path(tile))} {damage}"
        if count:
            more = f", and {count - 1} more cannot be used" if count > 1 else ""
            message = f"The checkpoint {first}{more}. Solving that part again."
            warnings.warn(message, RollwiseWarning, 1)

    def finish(self) -> None:
        """Solve what the kept layers lack, and whatever that needs."""
        missing: dict[int, NDArray[np.bool_]] = {}
        for tiles in reversed(self.layers):
            is_needed = tiles.left in self._plan.kept or tiles.left + 1 in missing
            is_missing = ~_on_disk(tiles) & is_needed
            if is_missing.any():
                missing[tiles.left] = is_missing
            self._meter.done += tiles.cut.shape.positions * (1 - is_missing.mean())
        for left in range(len(self.layers)):
            if left in missing:
                self._solve_layer(self.layers[left], missing[left])
            if 0 < left <= self._plan.first_kept:
                _remove(self.layers[left - 1])

    def _solve_layer(self, tiles: Tiles, is_missing: NDArray[np.bool_]) -> None:
        start, cut = time.perf_counter(), tiles.cut
        later = self.layers[tiles.left - 1] if tiles.left else None
        folders = [os.path.dirname(tiles.path(n)) for n in range(0, cut.tiles, TILES_IN_A_FOLDER)]
        for folder in folders:
            os.makedirs(folder, exist_ok=True)
        jobs = (SolveTile(tiles, int(tile), later) for tile in np.flatnonzero(is_missing))
        # Waiting for the disk is left to this thread, which has nothing else to do. A layer
        # of one tile is not worth the wait.
        try:
            for job, _ in self._workers.run(jobs, self._tick):
                if cut.tiles > 1:
                    flush(tiles.path(job.tile))
                self._meter.add(cut.shape.positions / cut.tiles)
            for folder in folders if cut.tiles > 1 else ():
                flush(folder)
        finally:
            self.seconds += time.perf_counter() - start
            self._save_seconds()

    def _tick(self) -> None:
        self._meter.report(0)

    def _seconds_so_far(self) -> float:
        with suppress(DamagedTableError):
            clock = files.open_table(self._plan.rules, self._plan.goal, self._clock)
            if clock is not None and clock.meta.get("up_to") == self._plan.up_to:
                return float(clock.meta["seconds"])
        return 0.0

    def _save_seconds(self) -> None:
        meta = {"game": self._plan.rules.id, **self._plan.identity, "seconds": self.seconds}
        with suppress(OSError):  # Only a figure in the report depends on it.
            write_table(self._clock, meta, {}, durable=False)


def _on_disk(tiles: Tiles) -> NDArray[np.bool_]:
    found = np.zeros(tiles.cut.tiles, bool)
    for first in range(0, len(found), TILES_IN_A_FOLDER):
        with suppress(FileNotFoundError):
            names = set(os.listdir(os.path.dirname(tiles.path(first))))
            for tile in range(first, min(first + TILES_IN_A_FOLDER, len(found))):
                found[tile] = os.path.basename(tiles.path(tile)) in names
    return found


def _remove(tiles: Tiles) -> None:
    shutil.rmtree(tiles.folder, ignore_errors=True)
    with suppress(OSError):
        os.remove(tiles._replace(is_whole=True).path(0))
