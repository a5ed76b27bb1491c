"""Estimated shares of the win, for where the exact ones are out of reach.

First, everyone is taken to play for points after this turn, which makes the final scores
independent. Their whole spreads are used: a mean and a variance miss the lumps that the big boxes
make.

Then that is corrected for what play to win adds: a player can adapt to how the others stand, and
one who moves later in the round knows more when doing so. The correction adds to the logarithm of
each share. `benchmarks/estimate.py` fits its weights to exact shares, and measures the margin.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rollwise.base.progress import Progress
from rollwise.goals.goal import Margin
from rollwise.goals.spreads import Spreads, spreads_of
from rollwise.model.endgame import Player
from rollwise.model.finals import shares_by_own_final
from rollwise.model.states import FINISHED, model_of
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules

#: [trait, (plain, times the logarithm of the share)]. The traits are those of `_traits`.
WEIGHTS = np.array(
    [
        [0.1035, 0.0952],
        [-0.3118, -0.1663],
        [0.0086, -0.0130],
        [0.1370, 0.0874],
        [-0.1279, -0.2225],
        [0.0972, 0.1644],
        [-0.1034, 0.1554],
    ]
)
#: A smaller share is rounding.
_NOTHING = 1e-30


def estimate(
    rules: Rules, players: Sequence[Player], progress: Progress | None = None
) -> tuple[Floats, Margin]:
    """[rerolls carried on, option, player]: the shares after the first player's turn."""
    turns = int(model_of(rules).turns_left(players[0].state))
    is_duel = len(players) == 2 and players[1].state != FINISHED
    return corrected(*for_points(rules, players, progress)), margin_for(turns, is_duel)


def margin_for(turns: int, is_duel: bool) -> Margin:
    """With so many turns left for the mover. A duel has two players, and neither has finished.

    The error grows towards the end, where a few lumps decide the game and adapting is worth most.
    """
    at_evens = max(0.165 * 0.765**turns, 0.012) + (0 if is_duel else 0.02)
    return Margin(at_evens, least=at_evens / 6)


def corrected(shares: Floats, traits: Floats, weights: Floats = WEIGHTS) -> Floats:
    """shares[..., player] under play to win, from those under play for points."""
    plain, steeper = weights.T @ traits
    logarithms = np.log(np.maximum(shares, _NOTHING))
    raised = np.exp(logarithms * (1 + steeper) + plain) * (shares > 0)
    return np.asarray(raised / np.maximum(raised.sum(axis=-1, keepdims=True), _NOTHING))


def _traits(turns: Ints, spreads: Floats) -> Floats:
    """[trait, player], from the turns that each has after this one, and their scores' spreads."""
    plays = turns > 0
    # Of those with most turns, the last to move has the last word.
    order = np.argsort(np.argsort(turns * len(turns) + np.roll(np.arange(len(turns)), 1)))
    lateness = plays * (order - (~plays).sum()) / max(plays.sum() - 1, 1) * (plays.sum() > 1)
    part = spreads**2 / max(float(spreads @ spreads), _NOTHING)
    nearness = 1 / max(turns.max(), 1)
    traits = [plays, plays * nearness, lateness, lateness * nearness, part, part * nearness]
    return np.array([*traits, ~plays], float)


def for_points(
    rules: Rules, players: Sequence[Player], progress: Progress | None = None
) -> tuple[Floats, Floats]:
    """The shares as in `estimate` if all then play for points, and the `_traits`."""
    model, (mover, *others) = model_of(rules), players
    legal, carried = model.legal(mover.state), np.arange(model.most_carried(mover.state) + 1)
    after, gain, _ = np.broadcast_arrays(
        *model.step(mover.state, legal, carried[:, None]), carried[:, None]
    )
    states, of_ending = np.unique(after, return_inverse=True)
    own = spreads_of(rules, mover.state, states, progress)
    own_firsts = own.firsts[of_ending.ravel()] + gain.ravel() / own.size

    firsts, spreads = [], []
    for state, total in others:
        spread = _spread_of(rules, state, progress)
        firsts.append(spread.firsts[0] + (total - mover.total) / own.size)
        spreads.append(spread.chances[0])
    lowest = np.floor(min(own_firsts.min(), *firsts))
    highest = max(own_firsts.max(), *firsts) + max(own.chances.shape[1], *map(len, spreads))
    bins = int(highest - lowest) + 2

    by_final = shares_by_own_final(_placed(spreads, np.array(firsts) - lowest, bins))
    own_finals = _placed(list(own.chances[of_ending.ravel()]), own_firsts - lowest, bins)
    shares = np.zeros((len(carried), len(model.box), len(players)))
    shares[:, legal] = (own_finals @ by_final.T).reshape(len(carried), len(legal), -1)
    turns = [0 if state == FINISHED else model.turns_left(state) for state, _ in players]
    widths = [np.mean(list(map(_width, own.chances))), *map(_width, spreads)]
    turns[0] -= 1
    return shares, _traits(np.array(turns), np.array(widths))


def _width(chances: Floats) -> float:
    """The standard deviation, in bins."""
    bins = np.arange(len(chances))
    return float(np.sqrt(chances @ (bins - chances @ bins) ** 2))


def _spread_of(rules: Rules, state: int, progress: Progress | None) -> Spreads:
    if state == FINISHED:
        return Spreads(np.zeros(1), np.ones((1, 1), np.float32), 1, True)
    return spreads_of(rules, state, np.array([state], np.int64), progress)


def _placed(spreads: Sequence[Floats], firsts: Floats, bins: int) -> Floats:
    """[spread, bin]: each from its first bin on. A first between two bins is split between them."""
    placed = np.zeros((len(spreads), bins))
    for row, chances, first in zip(placed, spreads, firsts.tolist(), strict=True):
        start, over = int(first), first % 1
        row[start : start + len(chances)] = (1 - over) * chances
        row[start + 1 : start + 1 + len(chances)] += over * chances
    return np.asarray(placed / placed.sum(axis=1, keepdims=True))
