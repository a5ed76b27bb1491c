"""Solving a layer of an endgame (see `model.endgame`) in numpy, with positions in the lanes.

A position's value is the share of the win of each player who has turns left. What those leave is
the bar's. The mover chooses by their own share, and among equal moves plays for points.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from rollwise.model.budget import Moment
from rollwise.model.endgame import Indexes, Layer, Positions
from rollwise.model.points import PointsTable
from rollwise.model.policy import CardPolicy
from rollwise.model.states import ILLEGAL, Model
from rollwise.model.ties import CHANCE_TIE
from rollwise.model.turn import LANES, CardTurn
from rollwise.rules.lattice import Floats, Ints, lattice


class SharesJob(NamedTuple):
    """A layer, and the shares in the layer one turn later."""

    model: Model
    layer: Layer
    positions: Positions
    #: [the later layer's cell]: its position, and [position, player] its shares.
    later_of_cell: Indexes
    later_shares: Floats
    #: It holds the mover's card. With a single rival there is no need of one: whatever the mover
    #: does not win is the rival's, however the mover chooses among equal moves.
    for_points: PointsTable | None

    @property
    def mover(self) -> int:
        """The mover's place among the shares."""
        return self.layer.mover - 1

    @property
    def states(self) -> Ints:
        """[position]: the mover's state."""
        return self.layer.axes[self.layer.mover].states[self.positions.own]


def has_single_rival(layer: Layer) -> bool:
    """Whether the mover has only the bar, or only one other player, to share the win with."""
    has_bar = bool(layer.axes[0].states.any())
    return len(layer.playing) + has_bar <= 2


def give_the_rest_to_the_rival(job: SharesJob, shares: Floats) -> None:
    for rival in set(job.layer.playing) - {job.layer.mover}:
        shares[:, rival - 1] = 1 - shares[:, job.mover]


def payoffs(job: SharesJob, some: Ints, carried: int) -> tuple[Floats, Floats]:
    """What each option brings in some positions: [option, position] to the mover, or -inf where
    it is not legal, and [option, position, player] to all.
    """
    layer, positions = job.layer, job.positions
    after = layer.after[positions.own[some], carried].T
    option, lane = np.nonzero(after != ILLEGAL)
    bar, reached = positions.bar[some][lane], after[option, lane]
    cells = positions.rest[some][lane] + layer.onward[bar, reached]
    later = job.later_shares[job.later_of_cell[cells]]
    later[:, job.mover] += layer.portion[bar, reached] * (1 - later.sum(axis=1))
    own, everyone = np.full(after.shape, -np.inf), np.zeros((*after.shape, later.shape[1]))
    own[option, lane], everyone[option, lane] = later[:, job.mover], later
    return own, everyone


def solve_shares(job: SharesJob, shares: Floats, report: Callable[[float], None]) -> None:
    """Fill in shares[position, player], which starts as zeros."""
    model, states, done = job.model, job.states, 0
    for first, positions in model.by_moment(states, model.rerolls(states)):
        for start in range(0, len(positions), LANES):
            report(done + start)
            some = positions[start : start + LANES]
            _solve_lanes(job, some, states[some], first, shares)
        done += len(positions)
    if job.for_points is None:
        give_the_rest_to_the_rival(job, shares)


def _solve_lanes(job: SharesJob, some: Ints, states: Ints, first: Moment, shares: Floats) -> None:
    paid = cache(lambda carried: payoffs(job, some, carried))
    turn = CardTurn(job.model, lambda carried: paid(carried)[0], CHANCE_TIE)
    if job.for_points is None:
        shares[some, job.mover] = turn.value(first)
        return
    policy = CardPolicy(turn, job.for_points.turn(states))
    endings = policy.option_chances(first, lattice(job.model.dice).chances[0])
    for carried, chances in enumerate(endings):
        shares[some] += np.einsum("ol,olp->lp", chances, paid(carried)[1])
