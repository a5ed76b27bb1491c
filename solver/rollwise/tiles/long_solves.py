"""Solving a target's or a duel's table in tiles, from the end of the game to its start.

The tiles on disk are all that a solve knows of its past, so a stopped one simply goes on.
"""

from __future__ import annotations

import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rollwise.base.errors import RollwiseError, TableError
from rollwise.base.progress import Meter, Progress, Solving
from rollwise.base.remarks import remark
from rollwise.base.sentences import Worded, paragraph, say
from rollwise.base.text import printable
from rollwise.native.executors import MOST_IN_NUMPY, executor, in_machine_code
from rollwise.native.threads import thread_count
from rollwise.store import files
from rollwise.store.resources import Resources
from rollwise.tiles.jobs import CheckTile, Job, SolveTile
from rollwise.tiles.joining import join
from rollwise.tiles.plans import Plan, Shares
from rollwise.tiles.tiles import TILES_IN_A_FOLDER, Tiles
from rollwise.tiles.workers import Threads, Workers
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
    for _ in range(_ATTEMPTS):
        try:
            with (
                _workers(plan, root, resources, shares) as workers,
                Meter(progress, _task(plan), plan.positions) as meter,
            ):
                if resources.scheduler is None:
                    run = executor() if plan.work <= MOST_IN_NUMPY else in_machine_code()
                    run.prepare_layers(plan.model)
                solve = _Solve(plan, root, workers, meter)
                with _keeping_tiles():
                    solve.remove_damaged()
                    solve.finish()
            with _keeping_tiles():
                join(solve.layers[plan.first_kept :], solve.seconds, shares.joining, progress)
            return
        except DamagedTableError as error:
            tile = say("Again and again a tile in {folder}", folder=printable(root))
            cause = files.damage(tile, error)
    raise _with_tiles_kept(TableError(cause, code="damaged-tiles", fix=say("Check that disk.")))


def _task(plan: Plan) -> Solving:
    if plan.race.flips:
        return Solving(say("Solving {game} for two players", game=plan.rules.name))
    return Solving(say("Solving {game} for targets", game=plan.rules.name))


@contextmanager
def _keeping_tiles() -> Iterator[None]:
    try:
        yield
    except RollwiseError as error:
        _with_tiles_kept(error)
        raise


def _with_tiles_kept(error: RollwiseError) -> RollwiseError:
    kept = say("Finished tiles are kept, and the same solve goes on from them.")
    error.fix = paragraph([error.fix, kept]) if error.fix else kept
    return error


def _workers(
    plan: Plan, root: str, resources: Resources, shares: Shares
) -> AbstractContextManager[Workers]:
    if resources.scheduler is None:
        return nullcontext(Threads(thread_count(resources.threads), shares))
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
            remark(say("Another solve of this table is running. Waiting for it to end."))
        if progress is not None:
            progress(Worded(say("Waiting")), 0)

    with locked(root, waiting):
        _make_shared_folder(Path(root))
        try:
            yield
        finally:
            with suppress(OSError):
                os.rmdir(root)


def _make_shared_folder(folder: Path) -> None:
    """A folder that the same users may write to as its parent, whatever our umask.

    A cluster's workers may run as another user.
    """
    folder.mkdir(exist_ok=True)
    if sys.platform != "win32":
        parent = folder.parent.stat()
        with suppress(OSError):
            os.chown(folder, -1, parent.st_gid)
        # Without the sticky bit, so that one worker can replace another's tile.
        with suppress(OSError):
            folder.chmod(stat.S_IMODE(parent.st_mode) & ~stat.S_ISVTX)


def _table_written(plan: Plan) -> int | None:
    """When the stored table was written, or None if there is none that serves the plan."""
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
        damaged: list[tuple[str, DamagedTableError]] = []

        def checked(job: Job, damage: DamagedTableError | None) -> None:
            if damage is not None:
                path = job.tiles.path(job.tile)
                Path(path).unlink(missing_ok=True)
                self.layers[job.tiles.left] = job.tiles._replace(is_whole=False)
                damaged.append((path, damage))

        self._workers.run(jobs, checked, self._tick)
        if damaged:
            path, damage = damaged[0]
            files.warn_of_checkpoints(path, damage, len(damaged) - 1)

    def finish(self) -> None:
        """Solve the tiles that the kept layers lack, and the later tiles that those need."""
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
        for folder in (tiles.folder, *folders):
            _make_shared_folder(Path(folder))
        # Waiting for the disk is left to this thread, which has nothing else to do.
        is_worth_flushing = cut.tiles > 1

        def solved(job: Job, damage: DamagedTableError | None) -> None:
            if damage is not None:
                raise damage
            if is_worth_flushing:
                flush(tiles.path(job.tile))
            self._meter.add(cut.shape.positions / cut.tiles)

        jobs = (SolveTile(tiles, int(tile), later) for tile in np.flatnonzero(is_missing))
        try:
            self._workers.run(jobs, solved, self._tick)
            if is_worth_flushing:
                for folder in folders:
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
    """For each tile of the layer, whether its file is there."""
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
