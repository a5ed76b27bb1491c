"""An estimated chance of winning, for where the exact one is out of reach.

After this turn everyone is taken to play for points, which makes the final scores independent.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rollwise.goals.forecast import rough_gains
from rollwise.goals.points import by_option, next_steps
from rollwise.kernel.states import ceilings, states
from rollwise.kernel.threads import Progress
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules


def estimated_worth(
    rules: Rules, state: int, others: Sequence[tuple[int, int]], progress: Progress | None = None
) -> Floats:
    """The share of the win after each option, against others given as (state, my lead)."""
    gains = np.arange(ceilings(states(rules), np.array([state]))[0] + 1)
    # A tie with n others is worth 1 / (n + 1), the integral of t**n from 0 to 1. So the share is
    # the integral of the product of (chance below + t * chance level), a polynomial in t.
    powers = np.zeros((len(others) + 1, len(gains)))
    powers[0] = 1
    for other, lead in others:
        [theirs] = rough_gains(rules, other, np.array([other]), progress)
        up_to = np.concatenate([[0], np.cumsum(theirs)])
        below, at_most = (up_to[np.clip(lead + gains + n, 0, len(theirs))] for n in (0, 1))
        powers = powers * below + np.roll(powers, 1, axis=0) * (at_most - below)
    share = 1 / np.arange(1, len(powers) + 1) @ powers

    legal, after, gain = next_steps(rules, state)
    distinct, which = np.unique(after, return_inverse=True)
    mine = rough_gains(rules, state, distinct, progress)
    worth = [mine[n] @ share[now : now + len(mine[n])] for n, now in zip(which, gain, strict=True)]
    return by_option(rules, legal, np.array(worth))
