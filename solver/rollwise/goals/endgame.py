"""Everyone's exact share of the win, near the end of a game at a table of any size."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import say
from rollwise.model.endgame import Layer, Player, Positions, layers_from, positions_of
from rollwise.model.futures import count_below
from rollwise.model.shares import SharesJob, has_single_rival, payoffs
from rollwise.model.states import FINISHED, Model, model_of
from rollwise.native.executors import executor
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules
from rollwise.store.cost import is_quick, work
from rollwise.store.points import points_table

#: The work of a cell of a grid, of a position with a single rival, and of one with several.
_CELL_WORK, _PLAIN_WORK, _FOLLOWING_WORK = 0.15, 2, 7
#: Cells take memory too, so they have at most this part of the work.
_PART_FOR_CELLS = 0.25
#: The most work for which numpy is done before machine code is loaded.
_SMALL = 10_000


class Endgame(NamedTuple):
    """An endgame that is laid out, and not yet solved."""

    players: Sequence[Player]
    layers: list[Layer]
    positions: list[Positions]
    work: float


def exact_endgame(
    rules: Rules, players: Sequence[Player], most_work: float, progress: Progress | None = None
) -> Floats | None:
    """[rerolls carried on, option, player]: the shares after each way to end the first turn.

    It is None if that is too much work, which depends on the position and not on the clock.
    """
    endgame = lay_out(model_of(rules), players, most_work)
    return None if endgame is None else _solve(rules, endgame, progress)


def lay_out(model: Model, players: Sequence[Player], most_work: float) -> Endgame | None:
    most_cells = int(most_work * _PART_FOR_CELLS / _CELL_WORK)
    counts = [count_below(model, state)[:-1] for state, _ in players if state != FINISHED]
    if max(map(math.prod, zip_longest(*counts, fillvalue=1))) > most_cells:
        return None
    layers = layers_from(model, players, most_cells)
    if layers is None:
        return None
    positions, spent = [], _CELL_WORK * sum(math.prod(layer.shape) for layer in layers)
    for layer, later in zip_longest(layers, layers[1:]):
        positions.append(positions_of(model, layer, later))
        each = _PLAIN_WORK if has_single_rival(layer) else _FOLLOWING_WORK
        spent += work(model, each * len(positions[-1].own), _first_state(layers, layer.mover))
        if spent > most_work or not is_quick(spent):
            return None
    return Endgame(players, layers, positions, spent)


def _first_state(layers: list[Layer], axis: int) -> int:
    return int(layers[0].axes[axis].states[0])


def _solve(rules: Rules, endgame: Endgame, progress: Progress | None) -> Floats:
    model, (players, layers, positions, _) = model_of(rules), endgame
    run = executor(endgame.work <= _SMALL)
    tables = {
        layer.mover: points_table(rules, _first_state(layers, layer.mover), progress)
        for layer in layers[1:]
        if not has_single_rival(layer)
    }
    # Once everyone has finished, the whole win is the bar's.
    of_cell = np.zeros(layers[-1].onward.max() + 1, np.int32)
    shares = np.zeros((1, len(layers[0].playing)))
    count = sum(len(some.own) for some in positions[1:])
    with Meter(progress, say("Searching from this position"), count) as meter:
        for layer, some in zip(layers[:0:-1], positions[:0:-1], strict=True):
            table = None if has_single_rival(layer) else tables[layer.mover]
            job = SharesJob(model, layer, some, of_cell, shares, table)
            of_cell, shares = some.of_cell, np.zeros((len(some.own), shares.shape[1]))
            run.solve_shares(job, shares, meter.report)
            meter.add(len(shares))
    first, only = SharesJob(model, layers[0], positions[0], of_cell, shares, None), np.array([0])
    carried = range(layers[0].after.shape[1])
    return _by_seat(players, np.array([payoffs(first, only, n)[1][:, 0] for n in carried]))


def _by_seat(players: Sequence[Player], of_playing: Floats) -> Floats:
    """The shares of those who have turns left, and of the bar's holders, who split the rest."""
    states, totals = np.array(players, np.int64).T
    is_playing = states != FINISHED
    shares = np.zeros((*of_playing.shape[:-1], len(players)))
    shares[..., is_playing] = of_playing
    if not is_playing.all():
        holds = ~is_playing & (totals == totals[~is_playing].max())
        shares[..., holds] = (1 - of_playing.sum(axis=-1, keepdims=True)) / holds.sum()
    return shares
