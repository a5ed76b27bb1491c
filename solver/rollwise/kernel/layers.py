"""A race between two cards, cut into layers: all the positions with the same turns left.

A position is the state of the player to move, the state of the other, and the mover's lead. A
target is a race against a card that is already full.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rollwise.kernel.states import (
    States,
    by_turn,
    ceilings,
    columns_below,
    rows_below,
    states_below,
    unpack,
)
from rollwise.rules.lattice import Floats, Ints

T = TypeVar("T")

#: The state of a full card.
FINISHED = 0
#: Rows, columns and states sampled for each turn, to count positions without listing them.
_SAMPLE = 24
#: However few its leads, a pair takes its place in the index and a whole vector's work.
_LEAST_WIDTH = 8


class Race(NamedTuple):
    """Where a race starts: two states, and a range of leads. A tie is worth `tie`."""

    mover: int
    other: int
    low: int
    high: int
    tie: float

    @property
    def flips(self) -> bool:
        """Whether the players take turns."""
        return self.other != FINISHED


class Layer(NamedTuple):
    """Sorted states, and for each pair of them the mover's chance at a run of leads.

    Pair number `mover index * len(others) + other index` has the leads from lows[pair] on in
    chances[starts[pair] : starts[pair + 1]]. Each field is an array, or one in a table file.
    """

    movers: Any
    others: Any
    lows: Any
    starts: Any
    chances: Any


def _sides(race: Race, mine: Sequence[T], theirs: Sequence[T]) -> list[tuple[T, T]]:
    """For each turn from now to the end, what belongs to the player to move and to the other."""
    if not race.flips:
        return [(mover, theirs[0]) for mover in mine]
    return [
        (theirs[turn // 2], mine[(turn + 1) // 2])
        if turn % 2
        else (mine[turn // 2], theirs[turn // 2])
        for turn in range(len(mine) + len(theirs) - 1)
    ]


def _windows(s: States, race: Race, turn: int, movers: Ints, others: Ints) -> tuple[Ints, Ints]:
    """For each pair, the first lead and the number of leads that can arise and are undecided."""
    low, high = race.low, race.high
    mover_at_first, other_at_first = ceilings(s, np.array([race.mover, race.other]))
    if race.flips and turn % 2:
        low, high, mover_at_first, other_at_first = -high, -low, other_at_first, mover_at_first
    mover, other = ceilings(s, movers)[:, None], ceilings(s, others)
    lows = np.maximum(-mover, low - (other_at_first - other))
    highs = np.minimum(other, high + (mover_at_first - mover))
    return lows.ravel(), np.maximum(highs - lows + 1, 0).ravel()


def sides(s: States, race: Race) -> list[tuple[Ints, Ints]]:
    """The movers and the others of each layer, from the first to the end of the game."""
    return _sides(race, states_below(s, race.mover), states_below(s, race.other))


def blank_layer(s: States, race: Race, turn: int, movers: Ints, others: Ints) -> Layer:
    lows, widths = _windows(s, race, turn, movers, others)
    starts = np.concatenate([[0], np.cumsum(widths)])
    return Layer(movers, others, lows.astype(np.int32), starts, np.empty(starts[-1], np.float32))


def layer_sizes(s: States, race: Race) -> list[float]:
    """About how many positions each layer holds. The sample is fixed, so all machines agree."""

    def thin(items: Ints) -> Ints:
        picks = min(len(items), _SAMPLE)
        return items[(2 * np.arange(picks) + 1) * len(items) // (2 * picks)]

    def sampled(state: int) -> list[tuple[Ints, float]]:
        rows, columns = rows_below(s, int(unpack(s, state)[0])), columns_below(s, state)
        counts = np.convolve([len(some) for some in rows], [len(some) for some in columns])
        samples = by_turn(s, list(map(thin, rows)), list(map(thin, columns)))
        return list(zip(map(thin, samples), counts[::-1].astype(float), strict=True))

    sizes = []
    for turn, (mover, other) in enumerate(_sides(race, sampled(race.mover), sampled(race.other))):
        widths = _windows(s, race, turn, mover[0], other[0])[1]
        sizes.append(float(mover[1] * other[1] * np.maximum(widths, _LEAST_WIDTH).mean()))
    return sizes


def look_up(s: States, layer: Layer, movers: Ints, others: Ints, leads: Ints) -> Floats | None:
    """The movers' chances in these positions, or None if the layer lacks one of them."""
    indexes = []
    for held, wanted in ((np.asarray(layer.movers), movers), (np.asarray(layer.others), others)):
        indexes.append(np.minimum(np.searchsorted(held, wanted), len(held) - 1))
        if (held[indexes[-1]] != wanted).any():
            return None
    pairs = indexes[0] * len(layer.others) + indexes[1]
    places = layer.starts.take(pairs) + leads - layer.lows.take(pairs)
    inside = (places >= layer.starts.take(pairs)) & (places < layer.starts.take(pairs + 1))
    won, lost = leads > ceilings(s, others), leads < -ceilings(s, movers)
    if not (inside | won | lost).all():
        return None
    chances: Floats = won.astype(float)
    chances[inside] = layer.chances.take(places[inside])
    return chances
