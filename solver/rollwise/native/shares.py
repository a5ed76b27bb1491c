"""A layer of an endgame (see `model.shares`), in float64.

The mover's own share is solved with positions in the lanes, and each roll's best move is noted.
Each position then follows its moves, this time with the players in the lanes.

A move has a number: first come the keeps, and then the options, the last of them first. What is
noted is its *merit*, a number that ends in the move's. Of equal moves, the one with the highest
merit is the one that `model.ties` chooses.
"""

from __future__ import annotations

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from rollwise.model.endgame import Indexes, Positions
from rollwise.model.points import PointsTable
from rollwise.model.shares import SharesJob, give_the_rest_to_the_rival
from rollwise.model.states import ILLEGAL
from rollwise.model.ties import CHANCE_TIE, POINTS_TIE
from rollwise.native.endings import Lists, rolls_of_options
from rollwise.native.kernels import bind
from rollwise.native.processor import lanes_of
from rollwise.native.threads import Report, Work, in_chunks
from rollwise.native.turn import Turn, forbid_all, new_turn, solve_moment
from rollwise.native.vectors import (
    Vector,
    Vectors,
    inline,
    load,
    numbers,
    run,
    splat,
    where_at_least,
    width,
)
from rollwise.rules.lattice import Floats, Ints, lattice

#: A merit's last bits hold the move.
_MOVES = 1 << 24
_NO_MOVE = -1.0


class _Cards(NamedTuple):
    """The mover's different states in a layer."""

    of_standing: Ints
    rerolls: Ints
    most_carried: Ints
    legal: Lists
    #: [state][rerolls in hand * keeps + keep] and [state][rerolls carried on * options + option]
    keep_merit: Floats
    option_merit: Floats


class _Job(NamedTuple):
    turn: Turn
    cards: _Cards
    positions: Positions
    #: As in the layer, but [standing][rerolls carried on * options + option].
    after: Indexes
    onward: Ints
    portion: Floats
    later_of_cell: Indexes
    #: [position * players + player], and room for a vector to be read at the last.
    later_shares: Floats
    shares: Floats
    players: int
    mover: int
    follows_moves: bool
    #: For each keep those with one die fewer; for each option its rolls, and then its first rolls.
    parts: Lists
    rolls: Lists
    #: [lane][rerolls carried on * options + option]: where the later shares start.
    reached: Ints
    #: [keep]: the value and the merit of holding just it.
    own_value: Vectors
    own_merit: Vectors
    #: [rerolls in hand * keeps + keep]: the merit of the best move within it.
    chosen: Vectors
    #: [move]: the shares that it brings.
    brings: Vectors


def solve_shares(job: SharesJob, shares: Floats, report: Report, threads: int | None) -> None:
    """Fill in shares[position, player], which starts as zeros."""
    later = np.append(job.later_shares, np.zeros(lanes_of(np.float64).width))
    work = partial(_work, job, _cards(job), later, shares)
    in_chunks(work, len(shares), len(shares), threads, report)
    if job.for_points is None:
        give_the_rest_to_the_rival(job, shares)


def _work(job: SharesJob, cards: _Cards, later_shares: Floats, shares: Floats) -> Work:
    model, layer, lanes = job.model, job.layer, lanes_of(np.float64)
    turn, after = new_turn(model, lanes), layer.after.reshape(len(layer.after), -1)
    kernel_job = _Job(
        turn=turn,
        cards=cards,
        positions=job.positions,
        after=after,
        onward=layer.onward,
        portion=layer.portion,
        later_of_cell=job.later_of_cell,
        later_shares=later_shares,
        shares=shares.reshape(-1),
        players=shares.shape[1],
        mover=job.mover,
        follows_moves=job.for_points is not None,
        parts=_parts(model.dice),
        rolls=rolls_of_options(model),
        reached=np.zeros((lanes.width, after.shape[1]), np.int64),
        own_value=Vectors.zeros(lanes, turn.keeps),
        own_merit=Vectors.zeros(lanes, turn.keeps),
        chosen=Vectors.zeros(lanes, (int(cards.rerolls.max()) + 1) * turn.keeps),
        brings=Vectors.zeros(lanes, turn.keeps + after.shape[1]),
    )
    return bind(_solve_positions, kernel_job)


@lru_cache(maxsize=8)
def _parts(dice: int) -> Lists:
    smaller = lattice(dice).smaller
    has_face = smaller != np.arange(len(smaller))[:, None]
    return Lists(np.append(0, has_face.sum(axis=1).cumsum()), smaller[has_face].astype(np.uint16))


def _cards(job: SharesJob) -> _Cards:
    model, layer = job.model, job.layer
    states, standing, of_standing = np.unique(
        layer.axes[layer.mover].states, return_index=True, return_inverse=True
    )
    is_legal = layer.after[standing, 0] != ILLEGAL
    legal = Lists(np.append(0, is_legal.sum(axis=1).cumsum()), is_legal.nonzero()[1].astype("u2"))
    keep_merit = option_merit = np.zeros((1, 1))
    if job.for_points is not None:
        keep_merit, option_merit = _merits(job.for_points, states)
    rerolls, most_carried = model.rerolls(states), model.most_carried(states)
    return _Cards(of_standing, rerolls, most_carried, legal, keep_merit, option_merit)


def _merits(table: PointsTable, states: Ints) -> tuple[Floats, Floats]:
    """The keeps' and the options' merits: by their expected points, and then by their numbers."""
    model, keeps = table.model, len(lattice(table.model.dice).keeps)
    moments, options = model.rerolls(states).max() + 1, len(model.box)
    by_keep = np.zeros((len(states), moments, keeps))
    by_option = np.zeros((len(states), model.most_carried(states).max() + 1, options))
    for first, some in model.by_moment(states, model.rerolls(states)):
        turn = table.turn(states[some])
        for now in reversed(first.onward()):
            by_keep[some, now.rerolls] = turn.values(now).T
            by_option[some, model.budget.carried(now)] = turn.worth(now).T
    points = np.hstack([by_keep.reshape(len(states), -1), by_option.reshape(len(states), -1)])
    points[np.isinf(points)] = 0

    order = np.argsort(points)
    rises = np.diff(np.take_along_axis(points, order, axis=1), prepend=-np.inf) > POINTS_TIE
    merits = np.empty_like(points)
    np.put_along_axis(merits, order, rises.cumsum(axis=1) * float(_MOVES), axis=1)
    option_moves = keeps + np.arange(by_option[0].size).reshape(-1, options)[:, ::-1]
    keep_merit, option_merit = np.hsplit(merits, [moments * keeps])
    return keep_merit + np.tile(np.arange(keeps), moments), option_merit + option_moves.ravel()


@inline
def _fill_worth(job: _Job, first: int, count: int, card: int, carried: int) -> None:
    positions, legal = job.positions, job.cards.legal
    for lane in range(count):
        after, rest = job.after[positions.own[first + lane]], positions.rest[first + lane]
        bar = positions.bar[first + lane]
        for n in range(legal.starts[card], legal.starts[card + 1]):
            ending = carried * job.turn.options + legal.items[n]
            reached = job.later_of_cell[rest + job.onward[bar][after[ending]]] * job.players
            share, portion = job.later_shares[reached + job.mover], job.portion[bar][after[ending]]
            if portion > 0:
                taken = 0.0
                for player in range(job.players):
                    taken += job.later_shares[reached + player]
                share += portion * (1 - taken)
            numbers(job.turn.worth, legal.items[n])[lane] = share
            job.reached[lane][ending] = reached


@inline
def _if_good(job: _Job, value: Vector, enough: Vector, merit: Vector, so_far: Vector) -> Vector:
    """The higher of the merit so far and this one, where this move's value is enough."""
    offered = where_at_least(value, enough, merit, splat(job.turn.lanes, _NO_MOVE))
    return where_at_least(so_far, offered, so_far, offered)


@inline
def _choose_options(job: _Job, card: int, carried: int, is_first: bool) -> None:
    turn, legal = job.turn, job.cards.legal
    run(turn.settle_first_roll if is_first else turn.settle, turn.values)
    for roll in range(turn.first_roll, turn.keeps):
        job.own_value[roll] = turn.values[roll]
        job.own_merit[roll] = splat(turn.lanes, _NO_MOVE)
    for n in range(legal.starts[card], legal.starts[card + 1]):
        option = legal.items[n]
        nearly = turn.worth[option] + CHANCE_TIE
        merit = splat(turn.lanes, job.cards.option_merit[card][carried * turn.options + option])
        listed = is_first * turn.options + option
        for place in range(job.rolls.starts[listed], job.rolls.starts[listed + 1]):
            roll = job.rolls.items[place]
            so_far = job.own_merit[roll]
            job.own_merit[roll] = _if_good(job, nearly, turn.values[roll], merit, so_far)


@inline
def _choose_keeps(job: _Job, card: int, rerolls: int) -> None:
    turn, base = job.turn, rerolls * job.turn.keeps
    for keep in range(turn.first_roll):
        job.own_value[keep] = turn.values[keep]
        job.own_merit[keep] = splat(turn.lanes, job.cards.keep_merit[card][base + keep])
    run(turn.sweeps.choose_keeps, turn.values)
    run(turn.sweeps.choose_rolls, turn.values)
    for keep in range(turn.keeps):
        enough, none = turn.values[keep] - CHANCE_TIE, splat(turn.lanes, _NO_MOVE)
        merit = where_at_least(job.own_value[keep], enough, job.own_merit[keep], none)
        for n in range(job.parts.starts[keep], job.parts.starts[keep + 1]):
            part = job.parts.items[n]
            merit = _if_good(job, turn.values[part], enough, job.chosen[base + part], merit)
        job.chosen[base + keep] = merit


@inline
def _note_moves(job: _Job, card: int, rerolls: int, is_new: bool) -> None:
    """As `solve_moment`, but it notes each roll's best move."""
    turn, is_first = job.turn, rerolls == job.cards.rerolls[card]
    if is_new or (is_first and turn.has_first_roll_scores):
        _choose_options(job, card, min(rerolls, job.cards.most_carried[card]), is_first)
    if rerolls > 0:
        _choose_keeps(job, card, rerolls)
    else:
        for roll in range(turn.first_roll, turn.keeps):
            job.chosen[roll] = job.own_merit[roll]
    run(turn.sweeps.average, turn.values)
    # To keep no dice is to start the turn.
    turn.value[0] = turn.values[0]


@inline
def _follow_moves(job: _Job, card: int, lane: int, first_player: int) -> None:
    """Leave in `brings[0]` the shares of the players from this one on."""
    turn, legal, brings = job.turn, job.cards.legal, job.brings
    for carried in range(job.cards.most_carried[card] + 1):
        last_move = turn.keeps + (carried + 1) * turn.options - 1
        for n in range(legal.starts[card], legal.starts[card + 1]):
            start = job.reached[lane][carried * turn.options + legal.items[n]] + first_player
            brings[last_move - legal.items[n]] = load(turn.lanes, job.later_shares, start)
    for rerolls in range(job.cards.rerolls[card] + 1):
        for roll in range(turn.first_roll, turn.keeps):
            merit = numbers(job.chosen, rerolls * turn.keeps + roll)[lane]
            brings[roll] = brings[int(merit) & (_MOVES - 1)]
        run(turn.sweeps.average, brings)


def _solve_positions(job: _Job, start: int, stop: int) -> None:
    turn, cards, own, lanes = job.turn, job.cards, job.positions.own, width(job.turn.lanes)
    first, card = start, -1
    while first < stop:
        if card != cards.of_standing[own[first]]:
            card = cards.of_standing[own[first]]
            forbid_all(turn)
        count = 1
        while count < min(lanes, stop - first) and cards.of_standing[own[first + count]] == card:
            count += 1
        for rerolls in range(cards.rerolls[card] + 1):
            is_new = rerolls <= cards.most_carried[card]
            if is_new:
                _fill_worth(job, first, count, card, rerolls)
            if job.follows_moves:
                _note_moves(job, card, rerolls, is_new)
            else:
                solve_moment(turn, rerolls, cards.rerolls[card], is_new)
        for lane in range(count):
            place = (first + lane) * job.players
            if job.follows_moves:
                for player in range(0, job.players, lanes):
                    _follow_moves(job, card, lane, player)
                    for n in range(min(lanes, job.players - player)):
                        job.shares[place + player + n] = numbers(job.brings, 0)[n]
            job.shares[place + job.mover] = numbers(turn.value, 0)[lane]
        first += count
