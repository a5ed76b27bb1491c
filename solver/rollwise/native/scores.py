"""How scores spread under play for points, exactly, worked forwards turn by turn."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.native.endings import Endings, endings
from rollwise.native.kernels import bind
from rollwise.native.threads import Report, after, in_chunks, thread_count
from rollwise.rules.lattice import Floats, Ints

_FAR = 1 << 40
#: Every thread that passes gains on reads all the endings, so more would gain little.
_MOST_THREADS = 8


class Forecast(NamedTuple):
    #: The chance of each gain, from the lowest up.
    lowest: int
    gains: Floats
    #: The chance that each option is ever taken.
    options: Floats
    #: The upper bonus that is still paid on average, and the chance that it is still secured.
    upper_bonus: float
    secures_bonus: float


class _Cards(NamedTuple):
    """The states of a turn: the chance of each, and the lowest and highest gain on the way."""

    state: Ints
    chance: Floats
    low: Ints
    high: Ints


class _Gains(NamedTuple):
    """The chance of being in state n with a gain so far: chances[origin[n] + gain]."""

    origin: Ints
    chances: Floats


class _Taken(NamedTuple):
    """The chance that each option is ever taken, and [effect, tally] that it is taken there."""

    effect: Ints
    options: Floats
    steps: Floats


class _Reach(NamedTuple):
    endings: Endings
    now: _Cards
    #: For each of those cards.
    tally: Ints
    later: _Cards
    taken: _Taken


class _PassOn(NamedTuple):
    endings: Endings
    now: _Cards
    gains: _Gains
    later: _Gains
    #: For each later state, the one thread that adds to it.
    owner: NDArray[np.uint8]
    thread: int


def distribution(
    table: PointsTable,
    turns: list[Ints],
    start: tuple[Ints, Ints, Floats],
    threads: int | None = None,
    report: Report | None = None,
) -> Forecast:
    """What best play gains, from a start in turns[0]: states, each with a gain and a chance."""
    model, (state, gain, chance) = table.model, start
    cards, index = _unreached(turns[0]), np.searchsorted(turns[0], state)
    np.add.at(cards.chance, index, chance)
    np.minimum.at(cards.low, index, gain)
    np.maximum.at(cards.high, index, gain)
    gains = _room_for(cards)
    np.add.at(gains.chances, gains.origin[index] + gain, chance)

    taken = _Taken(model.effect, np.zeros(len(model.box)), np.zeros(model.bonus.shape))
    for done, later in zip(np.cumsum([0, *map(len, turns)]), turns[1:], strict=False):
        cards, gains = _next_turn(table, cards, gains, later, taken, threads, after(done, report))

    lowest = int(cards.low.min())
    final = np.zeros(cards.high.max() - lowest + 1)
    for origin, low, high in zip(gains.origin, cards.low, cards.high, strict=True):
        if low <= high:
            reached = gains.chances[origin + low : origin + high + 1]
            final[low - lowest : high - lowest + 1] += reached
    upper_bonus = float((taken.steps * model.bonus).sum())
    secures_bonus = float((taken.steps * model.secures_bonus).sum())
    return Forecast(lowest, final, taken.options, upper_bonus, secures_bonus)


def _unreached(state: Ints) -> _Cards:
    return _Cards(
        state, np.zeros(len(state)), np.full(len(state), _FAR), np.full(len(state), -_FAR)
    )


def _room_for(cards: _Cards) -> _Gains:
    sizes = np.maximum(cards.high - cards.low + 1, 0)
    return _Gains(np.cumsum(sizes) - sizes - cards.low, np.zeros(sizes.sum()))


def _next_turn(
    table: PointsTable,
    cards: _Cards,
    gains: _Gains,
    state: Ints,
    taken: _Taken,
    threads: int | None,
    report: Report,
) -> tuple[_Cards, _Gains]:
    is_reached = cards.low <= cards.high
    now = _Cards._make(field[is_reached] for field in cards)
    gains = gains._replace(origin=gains.origin[is_reached])
    blocks, later = endings(table, now.state, state, threads, report), _unreached(state)
    tally = table.model.tally(now.state)

    def reach(start: int, stop: int) -> None:
        for block in blocks[start:stop]:
            bind(_reach, _Reach(block, now, tally, later, taken))(0, block.states)

    in_chunks(lambda: reach, len(blocks), len(now.state), 1, lambda _: report(len(now.state)))
    later_gains, count = _room_for(later), min(thread_count(threads), _MOST_THREADS)
    # Each sum has one owner and one order, so it does not depend on the number of threads.
    owner = (np.arange(len(state)) // 8 % count).astype(np.uint8)

    def pass_on(start: int, stop: int) -> None:
        for thread in range(start, stop):
            for block in blocks:
                job = _PassOn(block, now, gains, later_gains, owner, thread)
                bind(_pass_on, job)(0, block.states)

    in_chunks(lambda: pass_on, count, len(now.state), count, lambda _: report(len(now.state)))
    return later, later_gains


def _reach(job: _Reach, start: int, stop: int) -> None:
    ends, now, later, taken = job.endings, job.now, job.later, job.taken
    for n in range(start, stop):
        card = ends.first + n
        tally = job.tally[card]
        for end in range(ends.starts[n], ends.starts[n + 1]):
            reached, option = ends.later[end], ends.option[end]
            chance = now.chance[card] * ends.chance[end]
            later.chance[reached] += chance
            later.low[reached] = min(later.low[reached], now.low[card] + ends.gain[end])
            later.high[reached] = max(later.high[reached], now.high[card] + ends.gain[end])
            taken.options[option] += chance
            taken.steps[taken.effect[option]][tally] += chance


def _pass_on(job: _PassOn, start: int, stop: int) -> None:
    ends, now = job.endings, job.now
    for n in range(start, stop):
        card = ends.first + n
        source = job.gains.origin[card]
        for end in range(ends.starts[n], ends.starts[n + 1]):
            if job.owner[ends.later[end]] == job.thread:
                target = job.later.origin[ends.later[end]] + ends.gain[end]
                chance = ends.chance[end]
                for gain in range(now.low[card], now.high[card] + 1):
                    job.later.chances[target + gain] += chance * job.gains.chances[source + gain]
