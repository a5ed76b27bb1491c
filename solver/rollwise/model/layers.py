"""A race between two cards, cut into layers: all the positions with the same turns left.

A position is the state of the player to move, the state of the other, and the mover's lead. A
target is a race against a card that is already full.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rollwise.model.futures import Block, blocks_below, states_below, states_in
from rollwise.model.states import FINISHED, Model
from rollwise.rules.lattice import Floats, Ints

T = TypeVar("T")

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


def turns_left(model: Model, race: Race) -> int:
    """On both cards together."""
    return int(model.turns_left(race.mover) + model.turns_left(race.other))


def open_leads(model: Model, movers: Any, others: Any) -> tuple[Any, Any]:
    """The lowest and the highest lead that is not yet certain to lose or to win."""
    mover, other = model.bounds(movers), model.bounds(others)
    return other.least - mover.most, other.most - mover.least


def _in_turns(race: Race, mine: Sequence[T], theirs: Sequence[T]) -> list[tuple[T, T]]:
    """For each turn from now to the end, what belongs to the player to move and to the other."""
    if not race.flips:
        return [(mover, theirs[0]) for mover in mine]
    return [
        (theirs[turn // 2], mine[(turn + 1) // 2])
        if turn % 2
        else (mine[turn // 2], theirs[turn // 2])
        for turn in range(len(mine) + len(theirs) - 1)
    ]


def windows(model: Model, race: Race, turn: int, movers: Ints, others: Ints) -> tuple[Ints, Ints]:
    """For each pair, the first lead and the number of leads that can arise and are undecided."""
    if race.flips and turn % 2:
        race = Race(race.other, race.mover, -race.high, -race.low, race.tie)
    lowest_then, highest_then = open_leads(model, race.mover, race.other)
    lowest, highest = open_leads(model, movers[:, None], others)
    # A lead can have moved only as far as the points still to come have changed.
    lows = np.maximum(lowest, race.low - (highest_then - highest))
    highs = np.minimum(highest, race.high + (lowest - lowest_then))
    return lows.ravel(), np.maximum(highs - lows + 1, 0).ravel()


def sides(model: Model, race: Race) -> list[tuple[Ints, Ints]]:
    """The movers and the others of each layer, from the first to the end of the game."""
    return _in_turns(race, states_below(model, race.mover), states_below(model, race.other))


def blank_layer(model: Model, race: Race, turn: int, movers: Ints, others: Ints) -> Layer:
    """Room for the chances of these movers and others, so many turns into the race."""
    lows, widths = windows(model, race, turn, movers, others)
    starts = np.concatenate([[0], np.cumsum(widths)])
    return Layer(movers, others, lows.astype(np.int32), starts, np.empty(starts[-1], np.float32))


def layer_sizes(model: Model, race: Race) -> list[float]:
    """About how many positions each layer holds. The sample is fixed, so all machines agree."""

    def thin(items: Ints) -> Ints:
        picks = min(len(items), _SAMPLE)
        return items[(2 * np.arange(picks) + 1) * len(items) // (2 * picks)]

    def sampled(state: int) -> list[tuple[Ints, int]]:
        return [
            (
                thin(states_in(model, [Block(*map(thin, block)) for block in blocks])),
                sum(block.size for block in blocks),
            )
            for blocks in blocks_below(model, state)
        ]

    sizes = []
    pairs = _in_turns(race, sampled(race.mover), sampled(race.other))
    for turn, ((movers, mover_count), (others, other_count)) in enumerate(pairs):
        widths = windows(model, race, turn, movers, others)[1]
        sizes.append(mover_count * other_count * float(np.maximum(widths, _LEAST_WIDTH).mean()))
    return sizes


def look_up(model: Model, layer: Layer, movers: Ints, others: Ints, leads: Ints) -> Floats | None:
    """The movers' chances in these positions, or None if the layer lacks one of them."""
    indexes = []
    for held, wanted in ((np.asarray(layer.movers), movers), (np.asarray(layer.others), others)):
        indexes.append(np.minimum(np.searchsorted(held, wanted), len(held) - 1))
        if (held[indexes[-1]] != wanted).any():
            return None
    pairs = indexes[0] * len(layer.others) + indexes[1]
    places = layer.starts.take(pairs) + leads - layer.lows.take(pairs)
    inside = (places >= layer.starts.take(pairs)) & (places < layer.starts.take(pairs + 1))
    lowest, highest = open_leads(model, movers, others)
    is_won, is_lost = leads > highest, leads < lowest
    if not (inside | is_won | is_lost).all():
        return None
    chances: Floats = is_won.astype(float)
    chances[inside] = layer.chances.take(places[inside])
    return chances
