"""An estimated chance of winning, for where the exact one is out of reach.

After this turn everyone is taken to play for points, which makes the final scores independent.
Their whole distributions are used: a mean and a variance miss the lumps that the big boxes make,
and moves chosen by those give away nine times as much.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import say
from rollwise.goals.values import Steps, turn_of_steps
from rollwise.model.futures import count_below, rows_below, states_below
from rollwise.model.options import options
from rollwise.model.points import PointsTable
from rollwise.model.states import Model, model_of
from rollwise.model.turn import CardTurn
from rollwise.native.histograms import histograms
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules
from rollwise.store.cache import cache
from rollwise.store.cost import work
from rollwise.store.points import points_table

#: The most work, and bins in all states, that an estimate waits for: about a second.
_MOST_WORK = 250_000
_MOST_BINS = 20_000_000
_FEWEST_BINS = 16

#: For some states: the chance of each gain to come, from the least that the state can gain.
Futures = dict[int, Floats]


def estimated_turn(
    rules: Rules, state: int, others: Sequence[tuple[int, int]], progress: Progress | None = None
) -> CardTurn:
    """The turn whose values are shares of the win, against others given as (state, my lead)."""
    shares = partial(_shares, rules, state, others, progress)
    # The three rolls of a turn ask about the same cards.
    key = ("estimate", rules, state, tuple(others))
    return cache.kept(key, lambda: turn_of_steps(model_of(rules), state, shares))


def _shares(
    rules: Rules,
    state: int,
    others: Sequence[tuple[int, int]],
    progress: Progress | None,
    steps: Steps,
) -> Floats:
    model, theirs = model_of(rules), [other for other, _ in others]
    futures = _futures(rules, [state, *theirs], np.union1d(steps.after, theirs), progress)
    least, most = model.bounds(state)
    gains = np.arange(least, most + 1)
    # A tie with n others is worth 1 / (n + 1), the integral of t**n from 0 to 1. So the share is
    # the integral of the product of (chance below + t * chance level), a polynomial in t.
    powers = np.zeros((len(others) + 1, len(gains)))
    powers[0] = 1
    for other, lead in others:
        up_to = np.concatenate([[0], np.cumsum(futures[other])])
        level = lead + gains - model.bounds(other).least
        below, at_most = (up_to[np.clip(level + n, 0, len(up_to) - 1)] for n in (0, 1))
        powers = powers * below + np.roll(powers, 1, axis=0) * (at_most - below)
    share_by_gain = 1 / np.arange(1, len(powers) + 1) @ powers

    firsts = steps.gain + model.bounds(steps.after).least - least
    shares = [
        futures[after] @ share_by_gain[first : first + len(futures[after])]
        for after, first in zip(steps.after.ravel().tolist(), firsts.ravel().tolist(), strict=True)
    ]
    return np.reshape(shares, steps.after.shape)


def _futures(rules: Rules, cards: list[int], wanted: Ints, progress: Progress | None) -> Futures:
    """The distribution of points still to come, for each wanted state."""
    found: Futures = {}
    dropped = boxes_to_drop(rules, cards)
    # Without the game's whole table, each card may have a small one of its own.
    while cards:
        table = points_table(rules, cards[0], progress)
        held = [card for card in cards if table.has(card)]
        cards = [card for card in cards if card not in held]
        some = wanted[table.has(wanted)]
        found = _work_out(table, held, some, dropped, progress) | found
    return found


def _work_out(
    table: PointsTable, cards: list[int], wanted: Ints, dropped: int, progress: Progress | None
) -> Futures:
    model = table.model
    smaller = model.with_filled(wanted, dropped)
    turns = _turns_below(model, [model.with_filled(card, dropped) for card in cards], smaller)
    count = sum(map(len, turns))
    least, most = model.bounds(wanted)
    means, lent = table.take(wanted) - least, table.take(smaller) - model.bounds(smaller).least
    # Long runs of extra bonuses are too rare to be worth their bins.
    likely = 2 * means.max() + 3 * model.extra.max() + model.points.max()
    span = int(min((most - least).max(), likely)) + 1
    size = -(-span // max(_MOST_BINS // count, _FEWEST_BINS))
    bins = span // size + 2
    edges, found = (np.arange(-1, bins) + 0.5) * size, {}
    with Meter(progress, say("Estimating"), count) as meter:
        for states, rows in histograms(table, turns, bins, size, None, meter.report):
            for n in np.flatnonzero(np.isin(smaller, states)):
                below_edge = np.cumsum(rows[np.searchsorted(states, smaller[n])], dtype=float)
                # A card with boxes dropped lends its shape, stretched to the real mean.
                stretch = np.sqrt(means[n] / lent[n]) if min(means[n], lent[n]) > 0 else 1
                moved = means[n] + (edges - lent[n]) * stretch
                below_gain = np.interp(np.arange(most[n] - least[n]) + 0.5, moved, [0, *below_edge])
                found[int(wanted[n])] = np.diff([0, *below_gain, 1])
    return found


def _turns_below(model: Model, cards: list[int], wanted: Ints) -> list[Ints]:
    """The states of each turn, from the earliest of the cards to the end, with all those wanted."""
    below = [states_below(model, card) for card in set(cards)]
    # Filling a dropped box takes no turn here, but it may still save rerolls or arm the card.
    reached = np.concatenate([states for turns in below for states in turns])
    missing = set(wanted[~np.isin(wanted, reached)].tolist())
    below += [states_below(model, state) for state in missing]
    return [
        np.unique(np.concatenate([turns[-left] for turns in below if left <= len(turns)]))
        for left in range(max(map(len, below)), 0, -1)
    ]


def boxes_to_drop(rules: Rules, cards: list[int]) -> int:
    """The bits of lower boxes to treat as filled, to leave few enough futures to wait for."""
    model, points, dropped = model_of(rules), options(rules).box_points, 0
    # A card that is filled in order has few futures, and none with a gap.
    lower = range(model.uppers, model.boxes) if rules.order == "any" else ()
    # The boxes with the fewest points shape the distribution least.
    for box in sorted(lower, key=lambda box: points[box][-1]):
        smaller = [model.with_filled(card, dropped) for card in cards]
        rows = np.unique(
            np.concatenate([some for card in smaller for some in rows_below(model, card)])
        )
        states = len(rows) * model.width
        if model.budget.carries:
            states = sum(sum(count_below(model, card)) for card in smaller)
        if work(model, states, cards[0]) <= _MOST_WORK:
            break
        dropped |= 1 << box
    return dropped
