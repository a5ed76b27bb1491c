"""The last turns at a table of any size, cut into layers: one for each turn.

Players never touch each other's cards. So each has a short list of *standings*, the states and
totals that their card can have by then, and a layer is a grid with an axis for each player. Its
first axis is the *bar*: the best total of those who have finished, and how many hold it.

Most cells of a grid play alike. Only the leads matter and not the totals, and a player who can no
longer win or tie has no part in the game. Cells that play alike are one *position*, solved once.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.states import FINISHED, ILLEGAL, Model
from rollwise.rules.lattice import Floats, Ints

Indexes = NDArray[np.int32]

#: Keys are counted off in an array of their own if it is at most so many times as long as they are.
_ROOM_FOR_KEYS = 4


class Player(NamedTuple):
    """A card at the table. A full one has the state FINISHED."""

    state: int
    total: int


class Standings(NamedTuple):
    """Pairs of a state and a total, sorted. For the bar, the state is the number of its holders."""

    states: Ints
    totals: Ints


class Layer(NamedTuple):
    """The cells before one turn, and where that turn leads."""

    #: The bar's, and then each player's. A player who has finished has one, which means nothing.
    axes: list[Standings]
    #: The axes of the players who have turns left, and of the one who moves now.
    playing: list[int]
    mover: int
    #: [mover's standing, rerolls carried on, option]: the next standing, or ILLEGAL.
    after: Indexes
    #: [bar, next standing]: what these two add to the number of the next layer's cell.
    onward: Ints
    #: [bar, next standing]: the part of the next bar's share that is the mover's.
    portion: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return _shape(self.axes)


class Positions(NamedTuple):
    """The positions of a layer, sorted by the mover's standing."""

    #: For one cell of each: the mover's standing, the bar, and what the other players' standings
    #: add to the number of the next layer's cell.
    own: Ints
    bar: Ints
    rest: Ints
    #: [cell]: its position.
    of_cell: Indexes


def contenders(model: Model, players: Sequence[Player]) -> list[int]:
    """The seats of those who can still win or tie, as far as the bounds on their cards tell."""
    states, totals = np.array(players, np.int64).T
    least, most = model.bounds(states)
    return list(np.flatnonzero(totals + most >= (totals + least).max()).tolist())


def layers_from(model: Model, players: Sequence[Player], most_cells: int) -> list[Layer] | None:
    """A layer for each turn to come, or None if they have too many cells.

    The players are in the order in which they move, and at least one has a turn left.
    """
    seated = [player for player in players if player.state != FINISHED]
    axes = [_first_bar(model, players), *(_only(*player) for player in seated)]
    turns = [int(model.turns_left(player.state)) for player in seated]
    layers: list[Layer] = []
    playing, cells = list(range(1, len(axes))), 0
    for played in range(max(turns)):
        for mover in playing.copy():
            cells += math.prod(_shape(axes))
            if cells > most_cells:
                return None
            state, total = seated[mover - 1]
            reached, after = _turn_of(model, state, played)
            reached = reached._replace(totals=reached.totals + total)
            is_last = played + 1 == turns[mover - 1]
            later, onward, portion = (_finishing if is_last else _going_on)(axes, mover, reached)
            layers.append(Layer(axes, playing.copy(), mover, after, onward, portion))
            axes = later
            if is_last:
                playing.remove(mover)
    return layers


def _only(state: int, total: int) -> Standings:
    return Standings(np.array([state], np.int64), np.array([total], np.int64))


def _shape(axes: list[Standings]) -> tuple[int, ...]:
    return tuple(len(axis.states) for axis in axes)


def _strides(axes: list[Standings]) -> list[int]:
    shape = _shape(axes)
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def _first_bar(model: Model, players: Sequence[Player]) -> Standings:
    """While nobody has finished, the bar has no holders and lies below every final total."""
    finals = [total for state, total in players if state == FINISHED]
    if finals:
        return _only(finals.count(max(finals)), max(finals))
    return _only(0, min(total + model.bounds(state).least for state, total in players) - 1)


def _distinct(states: Ints, totals: Ints) -> tuple[Standings, Ints]:
    """The different standings among these, and the number of each of these among them."""
    lowest, span = totals.min(), np.ptp(totals) + 1
    keys, numbers = np.unique(states * span + (totals - lowest), return_inverse=True)
    return Standings(keys // span, keys % span + lowest), numbers.reshape(totals.shape)


@lru_cache(maxsize=32)
def _turn_of(model: Model, state: int, played: int) -> tuple[Standings, Indexes]:
    """For a card with a total of 0: the standings after `played + 1` turns, and `Layer.after`."""
    now = _turn_of(model, state, played - 1)[0] if played else _only(state, 0)
    states, of_standing = np.unique(now.states, return_inverse=True)
    is_legal = model.allows(states[:, None], np.arange(len(model.box)))[of_standing]
    standing, option = np.nonzero(is_legal)
    carried = np.arange(np.max(model.most_carried(states)) + 1)[:, None]
    next_states, gains = model.step(now.states[standing], option, carried)
    if played + 1 == model.turns_left(state):
        next_states = np.full_like(next_states, FINISHED)
    next_states, totals, _ = np.broadcast_arrays(next_states, now.totals[standing] + gains, carried)
    reached, numbers = _distinct(next_states, totals)
    after = np.full((len(now.states), len(carried), len(model.box)), ILLEGAL, np.int32)
    after[standing, carried, option] = numbers
    return reached, after


def _going_on(
    axes: list[Standings], mover: int, reached: Standings
) -> tuple[list[Standings], Ints, Floats]:
    """The next layer's axes, `onward` and `portion`, for a mover who has more turns to come."""
    later = axes.copy()
    later[mover] = reached
    strides = _strides(later)
    bars, standings = np.indices((len(axes[0].states), len(reached.states)), np.int64)
    return later, bars * strides[0] + standings * strides[mover], np.zeros(bars.shape)


def _finishing(
    axes: list[Standings], mover: int, reached: Standings
) -> tuple[list[Standings], Ints, Floats]:
    """As `_going_on`, for a mover's last turn. Their total then raises, ties or misses the bar."""
    holders, best = axes[0].states[:, None], axes[0].totals[:, None]
    holds = reached.totals >= best
    holders = holders * (reached.totals <= best) + holds
    later = axes.copy()
    later[0], bars = _distinct(holders, np.maximum(best, reached.totals))
    later[mover] = _only(FINISHED, 0)
    return later, bars * np.int64(_strides(later)[0]), holds / holders


def positions_of(model: Model, layer: Layer, later: Layer | None) -> Positions:
    """Group a layer's cells into positions. `later` is the next layer, unless the game ends."""
    keys, key_count = _keys(model, layer)
    by_key = np.full(key_count, -1, np.int32)
    # Any cell can stand for its position, and the last one does.
    np.maximum.at(by_key, keys, np.arange(len(keys), dtype=np.int32))
    cells = by_key[by_key >= 0]
    own = cells // _strides(layer.axes)[layer.mover] % layer.shape[layer.mover]
    cells = cells[np.argsort(own, kind="stable")]
    by_key[keys[cells]] = np.arange(len(cells))

    standings = [index.astype(np.int64) for index in np.unravel_index(cells, layer.shape)]
    rest = np.zeros(len(cells), np.int64)
    if later is not None:
        for axis in set(layer.playing) - {layer.mover}:
            rest += standings[axis] * _strides(later.axes)[axis]
    return Positions(standings[layer.mover], standings[0], rest, by_key.take(keys))


def _keys(model: Model, layer: Layer) -> tuple[Ints, int]:
    """[cell]: a number that is the same for cells that play alike. And a bound on those numbers."""
    parts = [_reach(model, layer, axis) for axis in (0, *layer.playing)]
    # The winner's total will be at least this, so each player's is measured from it.
    floor: Any = parts[0].least
    for part in parts[1:]:
        floor = np.maximum(floor, part.least)
    keys, count = np.zeros(layer.shape, np.int64), 1
    for part in parts:
        if count * part.codes >= 1 << 62:
            keys, count = _renumbered(keys)
        keys *= part.codes
        keys += (floor + part.code) * (floor <= part.most)
        count *= part.codes
    if count > _ROOM_FOR_KEYS * keys.size:
        keys, count = _renumbered(keys)
    return keys.ravel(), count


def _renumbered(keys: Ints) -> tuple[Ints, int]:
    distinct, numbers = np.unique(keys, return_inverse=True)
    return numbers.reshape(keys.shape).astype(np.int64, copy=False), len(distinct)


class _Reach(NamedTuple):
    """Along one axis of a grid: the least and the most that each standing can end on."""

    least: Indexes
    most: Indexes
    #: Plus a floor from `least` to `most`, this tells the state and how far it is below the floor.
    code: Indexes
    #: Such sums are below this, and above 0.
    codes: int


def _reach(model: Model, layer: Layer, axis: int) -> _Reach:
    standings = layer.axes[axis]
    states, of_standing = np.unique(standings.states, return_inverse=True)
    least, most = model.bounds(states) if axis else np.zeros((2, len(states)), np.int64)
    widths = most - least + 1
    lowest = standings.totals + least[of_standing]
    highest = standings.totals + most[of_standing]
    code = (np.cumsum(widths) - widths + 1)[of_standing] - lowest
    along = [-1 if other == axis else 1 for other in range(len(layer.axes))]
    lowest, highest, code = np.array([lowest, highest, code], np.int32).reshape(3, *along)
    return _Reach(lowest, highest, code, int(widths.sum()) + 1)
