"""An estimated chance of winning, for where the exact one is out of reach.

After this turn everyone is taken to play for points, which makes the final scores independent.
Their whole distributions are used: a mean and a variance miss the lumps that the big boxes make,
and moves chosen by those give away nine times as much.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rollwise.goals.cost import work
from rollwise.goals.points import by_option, next_steps, whole_table
from rollwise.kernel.states import ceilings, pack, rows_below, states, states_below, unpack
from rollwise.kernel.threads import Team
from rollwise.progress import Progress
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.options import options
from rollwise.rules.rules import Rules

#: The most states, and bins in all of them, that an estimate waits for: about a second.
_MOST_STATES = 250_000
_MOST_BINS = 20_000_000

# The three rolls of a turn ask about the same cards.
_recent: dict[object, dict[int, Floats]] = {}
_MOST_RECENT = 16


def estimated_worth(
    rules: Rules, state: int, others: Sequence[tuple[int, int]], progress: Progress | None = None
) -> Floats:
    """The share of the win after each option, against others given as (state, my lead)."""
    legal, after, gain = next_steps(rules, state)
    wanted = {*after.tolist(), *(other for other, _ in others)}
    future = _futures(
        rules, frozenset({state, *(o for o, _ in others)}), frozenset(wanted), progress
    )
    gains = np.arange(ceilings(states(rules), np.array([state]))[0] + 1)
    # A tie with n others is worth 1 / (n + 1), the integral of t**n from 0 to 1. So the share is
    # the integral of the product of (chance below + t * chance level), a polynomial in t.
    powers = np.zeros((len(others) + 1, len(gains)))
    powers[0] = 1
    for other, lead in others:
        theirs = future[other]
        up_to = np.concatenate([[0], np.cumsum(theirs)])
        below, at_most = (up_to[np.clip(lead + gains + n, 0, len(theirs))] for n in (0, 1))
        powers = powers * below + np.roll(powers, 1, axis=0) * (at_most - below)
    share = 1 / np.arange(1, len(powers) + 1) @ powers

    mine = zip(map(future.__getitem__, after.tolist()), gain, strict=True)
    worth = [later @ share[now : now + len(later)] for later, now in mine]
    return by_option(rules, legal, np.array(worth))


def _futures(
    rules: Rules, cards: frozenset[int], wanted: frozenset[int], progress: Progress | None
) -> dict[int, Floats]:
    """For each wanted state, which is or follows one of the cards, the chance of each gain."""
    key = (rules, cards, wanted)
    found = _recent.get(key)
    if found is None:
        found = _work_out(rules, sorted(cards), np.array(sorted(wanted)), progress)
        if len(_recent) >= _MOST_RECENT:
            _recent.clear()
        _recent[key] = found
    return found


def _work_out(
    rules: Rules, cards: list[int], wanted: Ints, progress: Progress | None
) -> dict[int, Floats]:
    s = states(rules)
    bits, need = unpack(s, np.array(cards))
    # One table must serve all the cards: that of a card with every box that any of them has open.
    # An open trigger box leads to both armed and unarmed cards.
    every = (int(np.bitwise_or.reduce(bits)) | s.trigger) & (1 << s.boxes) - 1
    table = whole_table(rules, int(pack(s, every, 0)), progress)
    dropped = _boxes_to_drop(rules, bits)
    below = [states_below(s, card)[::-1] for card in pack(s, bits & ~dropped, need).tolist()]
    turns = [
        np.unique(np.concatenate([some[left] for some in below if left < len(some)]))
        for left in reversed(range(max(map(len, below))))
    ]
    count = sum(map(len, turns))
    wanted_bits, wanted_need = unpack(s, wanted)
    smaller, tops = pack(s, wanted_bits & ~dropped, wanted_need), ceilings(s, wanted)
    # Long runs of extra bonuses are too rare to be worth their bins.
    span = int(min(tops.max(), 2 * table[wanted].max() + 3 * s.extra.max() + s.points.max())) + 1
    size = -(-span // (_MOST_BINS // count))

    found = {}
    with Team(None, progress, "Estimating", count) as team:
        from rollwise.kernel.spread import histograms
        from rollwise.kernel.vectors import LANES

        bins = (span // size + 1) // LANES * LANES + LANES
        for state, rows in histograms(rules, table, turns, bins, size, team):
            for n in np.flatnonzero(np.isin(smaller, state)):
                below_edge = np.cumsum(rows[np.searchsorted(state, smaller[n])], dtype=float)
                edges = (np.arange(-1, bins) + 0.5) * size
                # A card with boxes dropped lends its shape, stretched to the real mean.
                mean, lent = table[wanted[n]], table[smaller[n]]
                edges = mean + (edges - lent) * np.sqrt(mean / lent) if lent else edges + mean
                below_point = np.interp(np.arange(tops[n]) + 0.5, edges, [0, *below_edge])
                found[int(wanted[n])] = np.diff([0, *below_point, 1])
    return found


def _boxes_to_drop(rules: Rules, bits: Ints) -> int:
    """Lower boxes to treat as filled, so that the cards' futures are few enough to wait for."""
    s, dropped = states(rules), 0
    # The boxes with the fewest points shape the distribution least.
    for box in sorted(range(s.uppers, s.boxes), key=lambda box: options(rules).holds[box][-1]):
        rows = {row for card in bits & ~dropped for some in rows_below(s, card) for row in some}
        if work(rules, len(rows) * s.width) <= _MOST_STATES:
            break
        dropped |= 1 << box
    return dropped
