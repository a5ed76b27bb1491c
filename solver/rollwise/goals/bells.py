"""Chances in a game with columns, from the mean and the spread of what each card has to come.

Each final score is taken to follow a bell curve. That is rough: `margin_for` says how rough.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rollwise.cards.card import Card
from rollwise.cards.columns import column_state
from rollwise.goals.columns import ColumnValues, to_come
from rollwise.goals.goal import Margin, Outlook
from rollwise.model.budget import Moment
from rollwise.model.columns.cards import column_model
from rollwise.model.columns.policy import ending_chances
from rollwise.model.finals import shares_by_own_final
from rollwise.model.ties import CHANCE_TIE
from rollwise.rules.lattice import Floats

#: A bell curve is followed for so many standard deviations either way, in at most so many bins.
_REACH = 6
_MOST_BINS = 600


class Rival(NamedTuple):
    """The mean and the standard deviation of a final score."""

    mean: float
    spread: float


class BellShares(NamedTuple):
    card: Card
    #: [ending, player], with -inf for an ending that is not legal.
    by_ending: Floats
    #: None in the last turn against finished cards, where nothing is left to estimate.
    margin: Margin | None

    def outlook(self) -> Outlook:
        is_exact = self.margin is None
        turn = ColumnValues(self.card, self.by_ending[:, 0].copy(), is_exact).turn(CHANCE_TIE)
        return Outlook(turn, exact=is_exact, margin=self.margin)

    def at(self, now: Moment, rolls: Floats) -> Floats:
        """[player]: the shares, from each roll's chance at a moment."""
        turn = ColumnValues(self.card, self.by_ending[:, 0].copy(), False).turn(CHANCE_TIE)
        return np.asarray(ending_chances(turn, now, rolls) @ self.by_ending.clip(0, 1))


def rival(card: Card, total: int) -> Rival:
    if not card.open:
        return Rival(total, 0)
    later, state = to_come(card), column_state(card)[None]
    return Rival(total + float(later.means(state)[0]), float(later.spreads(state)[0]))


def margin_for(turns: int) -> Margin:
    """With so many turns left on the longest card. Few turns make lumps that no bell curve has.

    `benchmarks/columns.py` measures it.
    """
    return Margin(at_evens=0.03 + 0.25 / turns, least=0.01 + 0.08 / turns, basis="bells")


def bell_shares(card: Card, total: int, rivals: Sequence[Rival], turns: int) -> BellShares:
    """The shares after each way to end the turn. `turns` is the most that a rival has left."""
    model, later = column_model(card.game), to_come(card)
    steps = model.steps(column_state(card))
    means, spreads = total + steps.gain + later.means(steps.after), later.spreads(steps.after)
    theirs = np.array(rivals, float).T
    edges = _edges(np.append(means, theirs[0]), np.append(spreads, theirs[1]))
    by_final = shares_by_own_final(_binned(edges, *theirs))
    by_ending = np.full((model.no_ending + 1, 1 + len(rivals)), -np.inf)
    by_ending[steps.ending] = _binned(edges, means, spreads) @ by_final.T
    most_turns = max(len(card.open) - 1, turns)
    return BellShares(card, by_ending, margin_for(most_turns) if most_turns else None)


def _edges(means: Floats, spreads: Floats) -> Floats:
    """The edges of the bins. A score that is known has a bin to itself, so that its ties count."""
    low, high = (means - _REACH * spreads).min(), (means + _REACH * spreads).max()
    even = np.rint(np.linspace(low - 1, high + 1, _MOST_BINS)) + 0.25
    known = means[spreads == 0]
    return np.unique(np.concatenate([even, known - 0.25, known + 0.25]))


def _binned(edges: Floats, means: Floats, spreads: Floats) -> Floats:
    """[score, bin]: its chance, with a bin before the first edge and one after the last."""
    distance = (edges - means[:, None]) / np.maximum(spreads, 1e-9)[:, None]
    below = np.interp(distance, _DISTANCES, _BELOW, left=0, right=1)
    return np.asarray(np.diff(below, prepend=0, append=1))


# Numpy has no error function, so it is read from a table.
_DISTANCES = np.linspace(-_REACH - 1, _REACH + 1, 2801)
_BELOW = np.array([math.erfc(-distance / 2**0.5) / 2 for distance in _DISTANCES])
