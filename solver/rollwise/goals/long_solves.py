"""Building the tables for targets and duels."""

from __future__ import annotations

import os
import shutil
import time
import warnings
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import numpy as np

from rollwise.errors import RollwiseWarning, TableError
from rollwise.goals import store
from rollwise.goals.cost import Cost, cost_of, is_quick
from rollwise.goals.points import first_state
from rollwise.goals.race import count_positions, layers_in, save_layers, solve_layers
from rollwise.kernel.layers import FINISHED, Layer, Race, layer_sizes, look_up
from rollwise.kernel.states import pack, states
from rollwise.kernel.threads import Team
from rollwise.progress import Progress
from rollwise.rules.options import options
from rollwise.rules.rules import Rules
from rollwise_tables import DamagedTableError, Table

#: Bytes for a position: its chance, and its share of the index.
_BYTES = 4.06


def _target(rules: Rules, up_to: int) -> Race:
    return Race(first_state(rules), FINISHED, -up_to, 0, 1.0)


def _duel(rules: Rules) -> Race:
    return Race(first_state(rules), first_state(rules), 0, 0, 0.5)


def _compile(rules: Rules, team: Team) -> None:
    last_box = int(pack(states(rules), 1 << len(rules.boxes) - 1, 0))
    dict(solve_layers(rules, Race(last_box, FINISHED, 0, 0, 1.0), team))


def target_cost(rules: Rules, up_to: int, threads: int | None = None) -> Cost:
    count = count_positions(rules, _target(rules, up_to))
    return cost_of(rules, count, _BYTES * count, _BYTES * count, threads)


def solve_target(rules: Rules, up_to: int, threads: int | None, progress: Progress | None) -> None:
    race = _target(rules, up_to)
    task = f"Solving {rules.name} for targets"
    with Team(threads, progress, task, count_positions(rules, race)) as team:
        _compile(rules, team)
        start = time.perf_counter()
        layers = dict(solve_layers(rules, race, team))
        seconds = time.perf_counter() - start
    count = sum(len(layer.chances) for layer in layers.values())
    meta = {"value": None, "states": count, "seconds": seconds, "up_to": up_to}
    save_layers(rules, "target", meta, layers)


@lru_cache(maxsize=16)
def _first_stored(rules: Rules) -> int:
    """The fewest turns left in a stored duel layer. Later positions are solved when asked."""
    s, holds = states(rules), options(rules).holds
    richest = sorted(range(s.boxes), key=lambda box: -holds[box][-1])

    def card(boxes: int) -> int:
        return int(pack(s, sum(1 << box for box in richest[:boxes]), 0))

    # With an upper bonus no one card stands for the worst case, so those games store it all.
    for left in range(2, 2 * s.boxes) if not s.bonus else ():
        worst = count_positions(rules, Race(card((left + 1) // 2), card(left // 2), 0, 0, 0.5))
        if not is_quick(rules, worst):
            return left - 1
    return 0 if s.bonus else 2 * s.boxes - 1


def duel_cost(rules: Rules, threads: int | None = None) -> Cost:
    sizes = [_BYTES * size for size in reversed(layer_sizes(states(rules), _duel(rules)))]
    two_layers = max(map(sum, pairwise(sizes)))
    first = _first_stored(rules)
    # The stored layers are on disk twice while they are joined into one file.
    disk = max(two_layers, 2 * sum(sizes[first:]))
    return cost_of(rules, sum(sizes) / _BYTES, two_layers, disk, threads)


def checkpoint_bytes(rules: Rules) -> int:
    folder = store.table_path(rules, "duel", store.PARTIAL)
    return sum(file.stat().st_size for file in os.scandir(folder)) if os.path.isdir(folder) else 0


def solve_duel(rules: Rules, threads: int | None, progress: Progress | None) -> None:
    """Solve the whole duel, saving each layer as it is done and going on from the last saved."""
    race, first, last = _duel(rules), _first_stored(rules), 2 * len(rules.boxes)
    task = f"Solving {rules.name} for two players"
    with Team(threads, progress, task, count_positions(rules, race)) as team:
        _compile(rules, team)
        done, later, count, seconds = _resume(rules, first, last)
        team.done = count
        layers = solve_layers(rules, race, team, later, done)
        del later  # Only two layers fit in memory.
        start = time.perf_counter()
        for left, layer in layers:
            seconds += time.perf_counter() - start
            count += len(layer.chances)
            meta = {"states": count, "seconds": seconds}
            save_layers(rules, "duel", meta, {left: layer}, _checkpoint(rules, left))
            _remove_checkpoints(rules, range(min(left, first)))
            start = time.perf_counter()
    try:
        _join(rules, race, range(first, last + 1), {"states": count, "seconds": seconds})
    except (DamagedTableError, OSError) as error:
        raise TableError(
            f"A checkpoint changed during the solve ({error}). "
            f"To go on, run again: {store.solve_command(rules, 'duel')}"
        ) from None
    shutil.rmtree(store.table_path(rules, "duel", store.PARTIAL), ignore_errors=True)


def _join(rules: Rules, race: Race, layers: range, meta: dict[str, float]) -> None:
    stored: dict[int, Layer] = {}
    for left in layers:
        stored |= layers_in(Table(_checkpoint(rules, left)))
    both = np.array([race.mover])
    value = look_up(states(rules), stored[layers[-1]], both, both, np.array([0]))
    assert value is not None
    save_layers(rules, "duel", {"value": value[0], **meta}, stored)


def _checkpoint(rules: Rules, left: int) -> str:
    return os.path.join(store.table_path(rules, "duel", store.PARTIAL), f"{left}{store.SUFFIX}")


def _remove_checkpoints(rules: Rules, layers: range) -> None:
    for left in layers:
        with suppress(OSError):
            os.remove(_checkpoint(rules, left))


def _resume(rules: Rules, first: int, last: int) -> tuple[int, Layer | None, int, float]:
    """The latest sound checkpoint with no stored layer missing before it, and the work so far."""
    found: tuple[int, Layer | None, int, float] = (0, None, 0, 0.0)
    for left in range(last + 1):
        try:
            table = store.open_table(rules, "duel", _checkpoint(rules, left))
            if table is not None:
                table.verify()
                found = (left, layers_in(table)[left], table.meta["states"], table.meta["seconds"])
                continue
        except (DamagedTableError, KeyError) as error:
            cause = error if isinstance(error, DamagedTableError) else "holds another layer"
            message = f"The checkpoint {_checkpoint(rules, left)} {cause}. Solving that part again."
            warnings.warn(message, RollwiseWarning, 1)
            _remove_checkpoints(rules, range(left, left + 1))
        if left >= first:
            break
    return found
