"""The layers of targets and duels: solving them in turn, storing them and reading them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache

from rollwise.executors import SMALL_ANSWER, Executor, executor
from rollwise.model.layers import Layer, Race, blank_layer, layer_sizes, sides
from rollwise.model.race import LayerJob
from rollwise.model.states import Model
from rollwise.progress import Meter, Progress
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.cost import work
from rollwise_tables import DamagedTableError, Table

#: Layers by the number of turns that are left in them.
Layers = Mapping[int, Layer]


@lru_cache(maxsize=64)
def count_positions(model: Model, race: Race) -> float:
    return sum(layer_sizes(model, race))


def race_work(model: Model, race: Race) -> float:
    return work(model, count_positions(model, race), race.mover)


def solve_layers(
    model: Model, race: Race, run: Executor, meter: Meter, later: Layer | None = None, done: int = 0
) -> Iterator[tuple[int, LayerJob | None, Layer]]:
    """Each layer with its turns left, from the end of the game, or from after a given layer."""
    both = sides(model, race)
    for left in range(0 if later is None else done + 1, len(both)):
        layer, job = blank_layer(model, race, len(both) - 1 - left, *both[-1 - left]), None
        if later is None:
            # With both cards full, the only lead that is not yet decided is a tie.
            layer.chances[:] = race.tie
        else:
            job = LayerJob(model, layer, later, race.flips)
            run.solve_layer(job, meter.report)
        meter.add(len(layer.chances))
        later = layer
        yield left, job, layer


def solve_from(model: Model, race: Race, progress: Progress | None) -> Layers:
    """All the layers of a race that is small enough for memory."""
    run = executor(race_work(model, race) <= SMALL_ANSWER)
    with Meter(progress, "Searching from this position", count_positions(model, race)) as meter:
        return {left: layer for left, _, layer in solve_layers(model, race, run, meter)}


def layers_in(table: Table) -> dict[int, Layer]:
    try:
        return {
            left: Layer(*(table.arrays[f"{left}/{field}"] for field in Layer._fields))
            for left in table.meta["layers"]
        }
    except (KeyError, TypeError):
        raise DamagedTableError("lacks a layer") from None


def save_layers(
    rules: Rules, goal: str, meta: Mapping[str, object], layers: Layers, path: str | None = None
) -> None:
    arrays = {
        f"{left}/{field}": array
        for left, layer in layers.items()
        for field, array in layer._asdict().items()
    }
    files.save_table(rules, goal, {**meta, "layers": sorted(layers)}, arrays, path)
