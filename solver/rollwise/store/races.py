"""The layers of targets and duels: solving a few in memory, and finding the stored ones."""

from __future__ import annotations

from collections.abc import Mapping

from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import say
from rollwise.model.layers import Layer, Race, blank_layer, shapes, sides
from rollwise.model.race import LayerJob
from rollwise.model.states import Model
from rollwise.native.executors import SMALL_ANSWER, executor
from rollwise.store.cost import LAST_TURNS, is_quick, work
from rollwise_tables import DamagedTableError, Table

#: Layers by the number of turns that are left in them.
Layers = Mapping[int, Layer]


def race_work(model: Model, race: Race) -> float:
    return work(model, sum(shape.effort for shape in shapes(model, race)), race.mover)


def is_quick_race(model: Model, race: Race) -> bool:
    is_near_a_target = not race.flips and model.turns_left(race.mover) <= LAST_TURNS
    return is_quick(race_work(model, race), is_near_a_target)


def solve_from(model: Model, race: Race, progress: Progress | None) -> Layers:
    """All the layers of a race that is small enough for memory."""
    run, both = executor(race_work(model, race) <= SMALL_ANSWER), sides(model, race)
    positions = sum(shape.positions for shape in shapes(model, race))
    layers: dict[int, Layer] = {}
    with Meter(progress, say("Searching from this position"), positions) as meter:
        for left, turn in enumerate(reversed(range(len(both)))):
            layer = layers[left] = blank_layer(model, race, turn, *both[turn])
            if left:
                run.solve_layer(LayerJob(model, layer, layers[left - 1], race.flips), meter.report)
            else:
                # With both cards full, the only lead that is not yet decided is a tie.
                layer.chances[:] = race.tie
            meter.add(len(layer.chances))
    return layers


def layers_in(table: Table) -> dict[int, Layer]:
    try:
        return {
            left: Layer(*(table.arrays[f"{left}/{field}"] for field in Layer._fields))
            for left in table.meta["layers"]
        }
    except (KeyError, TypeError):
        raise DamagedTableError("lacks a layer") from None
