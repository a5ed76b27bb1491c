"""The table of expected points: found, built or mended as needed."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from rollwise.base.errors import TableError, TableNeededError
from rollwise.base.progress import Meter, Progress, Solving
from rollwise.base.sentences import Sentence, say
from rollwise.model.budget import Moment
from rollwise.model.points import Layout, PointsTable, agrees_with_numpy, layout_below
from rollwise.model.states import Model, model_of
from rollwise.model.values import Values
from rollwise.native.executors import SMALL_TABLE, Executor, executor
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.cache import cache
from rollwise.store.cost import Cost, as_solved_here, check_fits, cost_of, is_quick, work
from rollwise.store.in_use import TableInUse
from rollwise_tables import DamagedTableError

T = TypeVar("T")

GOAL = "points"
#: A table with more states than this is stored in float32, and its solve saves checkpoints.
HUGE = 250_000_000
#: Tables for late cards that are remembered for a game: one for each player.
_MOST_PARTS = 10


def read_points(
    rules: Rules, state: int, read: Callable[[PointsTable], T], progress: Progress | None = None
) -> T:
    """Read a table that holds the state."""
    return _read(rules, state, lambda in_use: read(in_use.table), progress)


def read_values(rules: Rules, state: int, first: Moment, progress: Progress | None) -> Values:
    """What the state's options are worth. Its turn begins with this moment."""
    return _read(rules, state, lambda in_use: in_use.values_at(state, first), progress)


def points_table(
    rules: Rules, state: int | None = None, progress: Progress | None = None
) -> PointsTable:
    """A table that holds the state, or the empty card, with its values as a checked array."""
    state = model_of(rules).first_state if state is None else state
    return read_points(
        rules, state, lambda table: table._replace(values=np.asarray(table.values)), progress
    )


def _read(
    rules: Rules, state: int, read: Callable[[TableInUse], T], progress: Progress | None
) -> T:
    """Damage shows only in reading, so that is tried again."""
    try:
        return read(_remembered(rules, state) or _table_for(rules, state, progress))
    except DamagedTableError as error:
        cause = str(error)
    cache.close()
    if not is_quick(_work(model_of(rules))):
        raise files.too_costly_to_rebuild(rules, GOAL, cause)
    files.warn_of_rebuilding(rules, GOAL, cause)
    return read(_remember(rules, _build_unasked(rules, progress)))


def _table_for(rules: Rules, state: int, progress: Progress | None) -> TableInUse:
    with cache.building:
        return _remembered(rules, state) or _remember(rules, _find(rules, state, progress))


def _remembered(rules: Rules, state: int) -> TableInUse | None:
    known: list[TableInUse] = cache.get((GOAL, files.folder(), rules)) or []
    for in_use in known:
        if in_use.table.has(state):
            return in_use
    return None


def _remember(rules: Rules, table: PointsTable) -> TableInUse:
    key = (GOAL, files.folder(), rules)
    known = [TableInUse(table), *(cache.get(key) or [])][:_MOST_PARTS]
    cache.put(key, known, sum(getattr(each.table.values, "nbytes", 0) for each in known))
    return known[0]


def _find(rules: Rules, state: int, progress: Progress | None) -> PointsTable:
    model, stored = model_of(rules), files.open_table(rules, GOAL)
    whole = layout_below(model, model.first_state)
    if stored is not None:
        if len(stored.arrays.get("values", ())) != whole.size:
            raise DamagedTableError("has the wrong size")
        return PointsTable(model, whole, stored.arrays["values"])
    if is_quick(_work(model)):
        return _build_unasked(rules, progress)
    if is_quick(_work(model, state)):
        return solve_in_memory(model, state, _task(rules), progress)
    cost = points_cost(rules)
    check_fits(cost, _task(rules).sentence)
    cause = say(
        "{game} needs its table for so early a card. That takes {cost}.", game=rules.name, cost=cost
    )
    raise TableNeededError(cause).fixed_by(files.to_solve(rules))


def _task(rules: Rules) -> Solving:
    return Solving(say("Solving {game}", game=rules.name))


def _work(model: Model, state: int | None = None) -> float:
    return work(model, layout_below(model, model.first_state if state is None else state).states)


def points_cost(rules: Rules, threads: int | None = None) -> Cost:
    model = model_of(rules)
    layout = layout_below(model, model.first_state)
    size = layout.size * np.dtype(_number_type(layout)).itemsize
    # Checkpoints are a second copy on disk, and one of them is copied in memory to be written.
    memory, disk = (1.25 * size, 2 * size) if layout.states > HUGE else (size, size)
    turns = _work(model)
    return as_solved_here(cost_of(layout.states, turns, memory, disk, threads), turns)


def _number_type(layout: Layout) -> Any:
    return np.float32 if layout.states > HUGE else np.float64


def blank_table(model: Model, state: int) -> PointsTable:
    layout = layout_below(model, state)
    return PointsTable(model, layout, np.zeros(layout.size, _number_type(layout)))


def solve_in_memory(
    model: Model, state: int, task: Sentence | Solving, progress: Progress | None = None
) -> PointsTable:
    """A table for the state and all that can follow it."""
    table = blank_table(model, state)
    fill(
        table,
        executor(_work(model, state) <= SMALL_TABLE),
        Meter(progress, task, table.layout.states),
    )
    return table


def fill(
    table: PointsTable, run: Executor, meter: Meter, checkpoints: _Checkpoints | None = None
) -> float:
    """Solve a blank table. Returns the seconds that it took, without compiling or writing."""
    seconds = 0.0
    with meter:
        run.prepare_rows(table)
        for number, rows in enumerate(table.layout.layers):
            spent = checkpoints.load(number) if checkpoints else None
            if spent is None:
                start = time.perf_counter()
                run.solve_rows(table, rows, meter.report)
                spent = time.perf_counter() - start
                if checkpoints:
                    checkpoints.save(number, spent)
            seconds += spent
            meter.add(table.count_states(rows))
    return seconds


def _build_unasked(rules: Rules, progress: Progress | None) -> PointsTable:
    table, seconds = _solve(rules, executor(_work(model_of(rules)) <= SMALL_TABLE), progress)
    try:
        _save(rules, table, seconds)
    except TableError as error:
        meanwhile = say("Until then, answers come from memory.")
        warnings.warn(error.as_warning(meanwhile), stacklevel=1)
    return table


def build_points(rules: Rules, threads: int | None, progress: Progress | None) -> None:
    _save(rules, *_solve(rules, executor(threads=threads), progress))
    files.remove_checkpoints(rules, GOAL)


def _solve(rules: Rules, run: Executor, progress: Progress | None) -> tuple[PointsTable, float]:
    model = model_of(rules)
    table = blank_table(model, model.first_state)
    checkpoints = _Checkpoints(rules, table) if table.layout.states > HUGE else None
    meter = Meter(progress, _task(rules), table.layout.states)
    seconds = fill(table, run, meter, checkpoints)
    if not agrees_with_numpy(table, np.concatenate(table.layout.layers)):
        raise files.disagreement(rules)
    return table, seconds


def _save(rules: Rules, table: PointsTable, seconds: float) -> None:
    meta = {
        "value": float(table.take(table.model.first_state)),
        "states": table.layout.states,
        "seconds": seconds,
        "boxes": [box.id for box in rules.boxes],
        "upper_boxes": table.model.uppers,
    }
    files.save_table(rules, GOAL, meta, {"values": table.values})


class _Checkpoints:
    """A file for each finished layer of rows."""

    def __init__(self, rules: Rules, table: PointsTable) -> None:
        self._rules, self._table = rules, table

    def save(self, layer: int, seconds: float) -> None:
        rows = self._table.layout.layers[layer]
        if not agrees_with_numpy(self._table, rows):
            raise files.disagreement(self._rules)
        values = np.concatenate(self._table.lines_of(rows))
        meta = {"layer": layer, "seconds": seconds}
        files.save_table(self._rules, GOAL, meta, {"values": values}, self._path(layer))

    def load(self, layer: int) -> float | None:
        """Copy a sound checkpoint into the table, and return the seconds that its solve took."""
        lines = self._table.lines_of(self._table.layout.layers[layer])
        ends = np.cumsum([len(line) for line in lines])
        try:
            stored = files.open_table(self._rules, GOAL, self._path(layer))
            if stored is None:
                return None
            values = np.asarray(stored.arrays.get("values", ()))
            if (stored.meta.get("layer"), len(values)) != (layer, ends[-1]):
                raise DamagedTableError("holds another layer")
        except DamagedTableError as error:
            files.warn_of_checkpoints(self._path(layer), error)
            return None
        for line, saved in zip(lines, np.split(values, ends[:-1]), strict=True):
            line[:] = saved
        return float(stored.meta["seconds"])

    def _path(self, layer: int) -> str:
        return files.checkpoint_path(self._rules, GOAL, layer)
