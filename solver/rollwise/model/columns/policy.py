"""Following the best moves of a turn in which a box may be announced."""

from __future__ import annotations

import numpy as np

from rollwise.model.budget import Moment
from rollwise.model.columns.turn import ColumnTurn
from rollwise.model.policy import CardPolicy
from rollwise.model.turn import CardTurn, Turn
from rollwise.rules.lattice import Floats


def policy_after_announcing(turn: Turn, for_points: Turn | None, box: int) -> CardPolicy:
    assert isinstance(turn, ColumnTurn)
    assert isinstance(for_points, ColumnTurn | None)
    return CardPolicy(turn.after_announcing(box), for_points and for_points.after_announcing(box))


def ending_chances(turn: CardTurn, now: Moment, rolls: Floats) -> Floats:
    """[ending]: the chance that the turn ends so, from each roll's chance now."""
    chances, best = np.zeros(len(turn.worth(now))), turn.best(now)
    for box, by_roll in turn.announcing(now).items():
        announces = by_roll >= best
        policy = policy_after_announcing(turn, None, box)
        chances += policy.option_chances(now, rolls * announces)[0]
        rolls = rolls * ~announces
    return np.asarray(chances + CardPolicy(turn).option_chances(now, rolls)[0])
