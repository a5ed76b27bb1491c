"""A race between two cards, cut into layers: all the positions with the same turns left.

A position is the state of the player to move, the state of the other, and the mover's lead. A
target is a race against a card that is already full.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rollwise.model.futures import Block, blocks_below, states_below
from rollwise.model.states import FINISHED, Model
from rollwise.rules.lattice import Floats, Ints

T = TypeVar("T")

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


class Shape(NamedTuple):
    """How large a layer is."""

    movers: int
    others: int
    positions: int
    #: The most leads that a pair has.
    widest: int
    #: The positions, with each narrow pair counted as what it costs.
    effort: float


class _Spans(NamedTuple):
    """How many states have each span, from `least` up: the most still to come, less the least."""

    least: int
    counts: Floats

    def plus(self, other: _Spans) -> _Spans:
        """The spans of all pairs of one of these states and one of the other's."""
        return _Spans(self.least + other.least, np.convolve(self.counts, other.counts))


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
    pairs = []
    for turn in range(len(mine) + len(theirs) - 1):
        own, other = mine[(turn + 1) // 2], theirs[turn // 2]
        pairs.append((other, own) if turn % 2 else (own, other))
    return pairs


def windows(model: Model, race: Race, turn: int, movers: Ints, others: Ints) -> tuple[Ints, Ints]:
    """For each pair, the first lead and the number of leads that can arise and are undecided."""
    lowest, highest = open_leads(model, movers[:, None], others)
    skipped, widths = _window(model, race, turn, (highest - lowest).ravel())
    return lowest.ravel() + skipped, widths


def _window(model: Model, race: Race, turn: int, spans: Ints) -> tuple[Ints, Ints]:
    """For pairs with these spans: the undecided leads too low to arise, and those that can."""
    lowest, highest = open_leads(model, race.mover, race.other)
    # A lead can have moved only as far as the points still to come have changed.
    from_won, from_lost = highest - race.low, race.high - lowest
    if race.flips and turn % 2:
        from_won, from_lost = from_lost, from_won
    skipped = np.maximum(spans - from_won, 0)
    return skipped, np.maximum(np.minimum(spans, from_lost) - skipped + 1, 0)


def sides(model: Model, race: Race) -> list[tuple[Ints, Ints]]:
    """The movers and the others of each layer, from the first to the end of the game."""
    return _in_turns(race, states_below(model, race.mover), states_below(model, race.other))


def blank_layer(model: Model, race: Race, turn: int, movers: Ints, others: Ints) -> Layer:
    """Room for the chances of these movers and others, so many turns into the race."""
    lows, widths = windows(model, race, turn, movers, others)
    starts = np.concatenate([[0], np.cumsum(widths)])
    return Layer(movers, others, lows.astype(np.int32), starts, np.empty(starts[-1], np.float32))


@lru_cache(maxsize=64)
def shapes(model: Model, race: Race) -> list[Shape]:
    """The size of each layer, from the first to the end of the game, without listing states."""
    mine, theirs = (_spans_below(model, state) for state in (race.mover, race.other))
    found = []
    for turn, (movers, others) in enumerate(_in_turns(race, mine, theirs)):
        least, pairs = movers.plus(others)
        widths = _window(model, race, turn, least + np.arange(len(pairs)))[1]
        found.append(
            Shape(
                movers=int(movers.counts.sum()),
                others=int(others.counts.sum()),
                positions=int(pairs @ widths),
                widest=int(widths[pairs > 0].max()),
                effort=float(pairs @ np.maximum(widths, _LEAST_WIDTH)),
            )
        )
    return found


def span(model: Model, states: Any) -> Any:
    """The most that each state can still gain, less the least."""
    least, most = model.bounds(states)
    return most - least


@lru_cache(maxsize=64)
def _spans_below(model: Model, state: int) -> list[_Spans]:
    turns = blocks_below(model, state)
    # Within a block, what a row adds to the span does not depend on the tally. So its edges tell
    # all, and those of every block are worked out at once.
    edges = [
        model.state_at(*edge)
        for block in chain.from_iterable(turns)
        for edge in ((block.rows, block.tallies[0]), (block.rows[0], block.tallies))
    ]
    ends = np.cumsum([len(edge) for edge in edges])
    spans = iter(np.split(span(model, np.concatenate(edges)), ends[:-1]))
    return [
        _together([_spans_in(block, next(spans), next(spans)) for block in blocks])
        for blocks in turns
    ]


def _spans_in(block: Block, by_row: Ints, by_tally: Ints) -> _Spans:
    def counted(spans: Ints) -> _Spans:
        least = int(spans.min())
        return _Spans(least, np.bincount((spans - least).astype(np.intp)).astype(float))

    least, counts = counted(by_row).plus(counted(by_tally - by_tally[0]))
    return _Spans(least, counts * len(block.carried))


def _together(parts: list[_Spans]) -> _Spans:
    least = min(part.least for part in parts)
    counts = np.zeros(max(part.least + len(part.counts) for part in parts) - least)
    for part in parts:
        counts[part.least - least :][: len(part.counts)] += part.counts
    return _Spans(least, counts)


def successors(model: Model, states: Ints) -> Ints:
    """The states that these can step to, sorted."""
    options = _one_option_for_each_step(model)
    source, option = np.nonzero(model.allows(states[:, None], options))
    after, _ = model.step(states[source], options[option])
    most = model.most_carried(states)[source]
    reached = [
        model.with_carried(_distinct(after[most >= carried]), carried)
        for carried in range(most.max(initial=0) + 1)
    ]
    return np.concatenate(reached)


def _distinct(states: Ints) -> Ints:
    # Several times as fast as np.unique, which hashes.
    ordered = np.sort(states)
    return ordered[np.diff(ordered, prepend=-1) > 0]


@lru_cache(maxsize=64)
def _one_option_for_each_step(model: Model) -> Ints:
    steps = np.column_stack([model.row_mask, model.row_want, model.row_toggle, model.effect])
    return np.unique(steps, axis=0, return_index=True)[1]


def _indexes(states: Any, wanted: Ints) -> Ints | None:
    """Where the wanted states are among these sorted ones, or None if one is not there."""
    states = np.asarray(states)
    indexes: Ints = np.minimum(np.searchsorted(states, wanted), len(states) - 1)
    return indexes if (states[indexes] == wanted).all() else None


def look_up(model: Model, layer: Layer, movers: Ints, others: Ints, leads: Ints) -> Floats | None:
    """The movers' chances in these positions, or None if the layer lacks one of them."""
    mover, other = _indexes(layer.movers, movers), _indexes(layer.others, others)
    if mover is None or other is None:
        return None
    pairs = mover * len(layer.others) + other
    places = layer.starts.take(pairs) + leads - layer.lows.take(pairs)
    inside = (places >= layer.starts.take(pairs)) & (places < layer.starts.take(pairs + 1))
    lowest, highest = open_leads(model, movers, others)
    is_won, is_lost = leads > highest, leads < lowest
    if not (inside | is_won | is_lost).all():
        return None
    chances: Floats = is_won.astype(float)
    chances[inside] = layer.chances.take(places[inside])
    return chances
