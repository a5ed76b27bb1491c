"""Solving a layer of a race in numpy, with leads in the lanes.

chance[mover, other, lead] = turn(worth)
target:  worth[option] = later[mover after the option, other, lead + gain]
duel:    worth[option] = 1 - later[other, mover after the option, -(lead + gain)]
"""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.layers import Layer
from rollwise.model.states import Model
from rollwise.model.ties import CHANCE_TIE
from rollwise.model.turn import LANES, CardTurn
from rollwise.rules.lattice import Floats, Ints

#: Places of a mover that `agrees_with_numpy` looks at, and what float32 can add to one turn.
_SAMPLE = 32
_ROUNDING = 1e-5


class LayerJob(NamedTuple):
    """A layer to fill in, and the layer one turn later.

    `later` may be just a part of that: every state that the movers can step to, against the same
    others in the same order.
    """

    model: Model
    layer: Layer
    later: Layer
    flips: bool


def solve_mover(job: LayerJob, mover: int) -> None:
    """Fill in the chances of the mover with this index, against every other."""
    layer, others = job.layer, len(job.layer.others)
    first, end = layer.starts[mover * others], layer.starts[(mover + 1) * others]
    for place in range(first, end, LANES):
        places = np.arange(place, min(place + LANES, end))
        layer.chances[places] = _solve(job, mover, places)


def agrees_with_numpy(job: LayerJob) -> bool:
    """Whether a sample of the mover with most leads is what numpy makes of the later layer."""
    layer, others = job.layer, len(job.layer.others)
    mover = int(np.diff(layer.starts[::others]).argmax())
    first, end = layer.starts[mover * others], layer.starts[(mover + 1) * others]
    places = np.linspace(first, end - 1, min(end - first, _SAMPLE)).astype(np.int64)
    return bool(np.allclose(layer.chances[places], _solve(job, mover, places), 0, _ROUNDING))


def _solve(job: LayerJob, mover: int, places: Ints) -> Any:
    layer, state = job.layer, int(job.layer.movers[mover])
    pairs = np.searchsorted(layer.starts, places, side="right") - 1
    leads = layer.lows[pairs] + places - layer.starts[pairs]
    worth = partial(_worth, job, state, pairs % len(layer.others), leads)
    return CardTurn(job.model, worth, CHANCE_TIE).value(job.model.first_moment(state))


def _worth(job: LayerJob, state: int, other: Ints, leads: Ints, carried: int) -> Floats:
    model, later, legal = job.model, job.later, job.model.legal(state)
    after, gain = model.step(state, legal[:, None], carried)
    worth = np.full((len(model.box), len(leads)), -np.inf)
    if job.flips:
        pairs = other * len(later.others) + np.searchsorted(later.others, after)
        worth[legal] = 1 - _chances(later, pairs, -(leads + gain))
    else:
        pairs = np.searchsorted(later.movers, after) * len(later.others) + other
        worth[legal] = _chances(later, pairs, leads + gain)
    return worth


def _chances(layer: Layer, pairs: Ints, leads: Ints) -> Floats:
    """A lead that can arise and is not in its pair's run is lost if below it, and won if above."""
    first, end = layer.starts[pairs], layer.starts[pairs + 1]
    places = first + leads - layer.lows[pairs]
    inside = (first <= places) & (places < end)
    chances: Floats = (places >= end).astype(float)
    chances[inside] = layer.chances[places[inside]]
    return chances
