"""Shares of the win among players whose final scores do not depend on each other."""

from __future__ import annotations

import numpy as np

from rollwise.rules.lattice import Floats

#: Gauss's three points and weights for an integral from 0 to 1. That is exact to the fifth power,
#: and so for a tie among six players.
_POINTS = 0.5 + np.array([-1, 0, 1]) * 0.15**0.5
_WEIGHTS = np.array([5, 8, 5]) / 18


def shares_by_own_final(level: Floats) -> Floats:
    """[player, the mover's final bin]: the shares, from the chances level[other player, bin].

    To share a tie is to break it by lot. So each draws a number from 0 to 1, and one who ends in
    a bin with the draw t beats another with the chance of (below that bin + t * in that bin).
    """
    below = np.cumsum(level, axis=1) - level
    shares = np.zeros((1 + len(level), level.shape[1]))
    for draw, weight in zip(_POINTS, _WEIGHTS, strict=True):
        beats = below + draw * level
        shares[0] += weight * beats.prod(axis=0)
        for other in range(len(level)):
            beats_the_rest = level[other] * np.delete(beats, other, axis=0).prod(axis=0)
            above = np.cumsum(beats_the_rest[::-1])[::-1] - beats_the_rest
            shares[1 + other] += weight * (above + draw * beats_the_rest)
    return shares.clip(0, 1)
