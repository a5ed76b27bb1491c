"""Building the tables for targets and duels."""

from __future__ import annotations

import os
import time
import warnings
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import numpy as np

from rollwise.errors import RollwiseWarning, TableError
from rollwise.executors import executor
from rollwise.model.layers import Layer, Race, layer_sizes, look_up
from rollwise.model.options import bits_of, options
from rollwise.model.race import agrees_with_numpy
from rollwise.model.states import FINISHED, Model, model_of
from rollwise.progress import Meter, Progress
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.cost import Cost, cost_of, is_quick
from rollwise.store.races import count_positions, layers_in, race_work, save_layers, solve_layers
from rollwise_tables import DamagedTableError, Table

#: Bytes for a position: its chance, and its share of the index.
_BYTES = 4.06


def _target(model: Model, up_to: int) -> Race:
    return Race(
        model.first_state, FINISHED, -up_to, -int(model.bounds(model.first_state).least), 1.0
    )


def _duel(model: Model) -> Race:
    return Race(model.first_state, model.first_state, 0, 0, 0.5)


def target_cost(rules: Rules, up_to: int, threads: int | None = None) -> Cost:
    model = model_of(rules)
    race = _target(model, up_to)
    count = count_positions(model, race)
    return cost_of(count, race_work(model, race), _BYTES * count, _BYTES * count, threads)


def solve_target(rules: Rules, up_to: int, threads: int | None, progress: Progress | None) -> None:
    model, run, layers = model_of(rules), executor(threads=threads), {}
    race = _target(model, up_to)
    with Meter(
        progress, f"Solving {rules.name} for targets", count_positions(model, race)
    ) as meter:
        run.prepare_layers(model)
        start = time.perf_counter()
        for left, job, layer in solve_layers(model, race, run, meter):
            layers[left] = layer
            if job and not agrees_with_numpy(job):
                raise files.disagreement(rules)
        seconds = time.perf_counter() - start
    count = sum(len(layer.chances) for layer in layers.values())
    meta = {"value": None, "states": count, "seconds": seconds, "up_to": up_to}
    save_layers(rules, "target", meta, layers)


@lru_cache(maxsize=16)
def _first_stored(rules: Rules) -> int:
    """The fewest turns left in a stored duel layer. Later positions are solved when asked."""
    model, points = model_of(rules), options(rules).box_points
    richest = sorted(range(model.boxes), key=lambda box: -points[box][-1])

    def card(boxes: int) -> int:
        return int(model.state(bits_of(richest[:boxes])))

    # With such rules no one card stands for the worst case, so those games store it all.
    if rules.bonus.tiers or rules.order != "any" or rules.save_rerolls:
        return 0
    for left in range(2, 2 * model.boxes):
        if not is_quick(race_work(model, Race(card((left + 1) // 2), card(left // 2), 0, 0, 0.5))):
            return left - 1
    return 2 * model.boxes - 1


def duel_cost(rules: Rules, threads: int | None = None) -> Cost:
    model = model_of(rules)
    sizes = [_BYTES * size for size in reversed(layer_sizes(model, _duel(model)))]
    two_layers = max(map(sum, pairwise(sizes)))
    # The stored layers are on disk twice while they are joined into one file.
    disk = max(two_layers, 2 * sum(sizes[_first_stored(rules) :]))
    return cost_of(sum(sizes) / _BYTES, race_work(model, _duel(model)), two_layers, disk, threads)


def solve_duel(rules: Rules, threads: int | None, progress: Progress | None) -> None:
    """Solve the whole duel, saving each layer as it is done and going on from the last saved."""
    model, run = model_of(rules), executor(threads=threads)
    race, first, last = _duel(model), _first_stored(rules), 2 * len(rules.boxes)
    task = f"Solving {rules.name} for two players"
    with Meter(progress, task, count_positions(model, race)) as meter:
        run.prepare_layers(model)
        done, later, count, seconds = _resume(rules, first, last)
        meter.add(count)
        layers = solve_layers(model, race, run, meter, later, done)
        del later  # Only two layers fit in memory.
        start = time.perf_counter()
        for left, job, layer in layers:
            seconds += time.perf_counter() - start
            if job and not agrees_with_numpy(job):
                raise files.disagreement(rules)
            del job
            count += len(layer.chances)
            meta = {"states": count, "seconds": seconds}
            save_layers(rules, "duel", meta, {left: layer}, _checkpoint(rules, left))
            _remove_checkpoints(rules, range(min(left, first)))
            start = time.perf_counter()
    try:
        _join(rules, race, range(first, last + 1), {"states": count, "seconds": seconds})
    except (DamagedTableError, OSError) as error:
        changed = TableError(f"A checkpoint changed during the solve ({error}).")
        raise changed.fixed_by(files.to_solve(rules, "duel")) from None
    files.remove_checkpoints(rules, "duel")


def _join(rules: Rules, race: Race, layers: range, meta: dict[str, float]) -> None:
    stored: dict[int, Layer] = {}
    for left in layers:
        stored |= layers_in(Table(_checkpoint(rules, left)))
    both = np.array([race.mover])
    value = look_up(model_of(rules), stored[layers[-1]], both, both, np.array([0]))
    assert value is not None
    save_layers(rules, "duel", {"value": value[0], **meta}, stored)


def _checkpoint(rules: Rules, left: int) -> str:
    return files.checkpoint_path(rules, "duel", left)


def _remove_checkpoints(rules: Rules, layers: range) -> None:
    for left in layers:
        with suppress(OSError):
            os.remove(_checkpoint(rules, left))


def _resume(rules: Rules, first: int, last: int) -> tuple[int, Layer | None, int, float]:
    """The latest sound checkpoint with no stored layer missing before it, and the work so far."""
    found: tuple[int, Layer | None, int, float] = (0, None, 0, 0.0)
    for left in range(last + 1):
        try:
            table = files.open_table(rules, "duel", _checkpoint(rules, left))
            if table is not None:
                table.verify()
                layer = Layer(*map(np.asarray, layers_in(table)[left]))
                found = (left, layer, table.meta["states"], table.meta["seconds"])
                continue
        except (DamagedTableError, KeyError) as error:
            cause = error if isinstance(error, DamagedTableError) else "holds another layer"
            message = f"The checkpoint {_checkpoint(rules, left)} {cause}. Solving that part again."
            warnings.warn(message, RollwiseWarning, 1)
            _remove_checkpoints(rules, range(left, left + 1))
        if left >= first:
            break
    return found
