"""The game whose only gain is 1, for making the upper bonus certain.

Most lower boxes are *idle* in it: all that they do is take a bad turn. Only their number matters,
so they can be filled in card order, which leaves a few rows of thousands. The box for all alike is
not one of them, since jokers depend on it.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rollwise.model.options import bits_of
from rollwise.model.states import Model, model_of
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules, alike_box, boxes_before


class Securing(NamedTuple):
    model: Model
    #: The idle boxes as bits of a row, and [n]: the last n of them.
    idle: int
    last_idle: Ints

    def state_for(self, state: Any) -> Any:
        """The state here that plays as a state of the real game does."""
        model, row = self.model, self.model.row(state)
        row = (row & ~self.idle) | self.last_idle[np.bitwise_count(row & self.idle)]
        return model.state_at(row, model.tally(state), model.carried(state))


@lru_cache(maxsize=8)
def securing(rules: Rules) -> Securing:
    model = model_of(rules)
    lower = range(model.uppers, model.boxes)
    have_an_order = any(earlier in lower for box in lower for earlier in boxes_before(rules, box))
    from_the_last = [box - model.uppers for box in reversed(lower) if box != alike_box(rules)]
    if have_an_order:
        from_the_last = []
    idle = bits_of(from_the_last)
    last_idle = np.array([bits_of(from_the_last[:n]) for n in range(len(from_the_last) + 1)])

    fills = model.row_toggle & idle
    earlier_idle = np.where(fills, (fills - 1) & idle, 0)
    only_for_the_bonus = replace(
        model,
        points=np.zeros_like(model.points),
        extra=np.zeros_like(model.extra),
        bonus=model.secures_bonus,
        row_mask=model.row_mask | earlier_idle,
        row_arises=model.row_arises & np.isin(np.arange(model.height) & idle, last_idle),
    )
    return Securing(only_for_the_bonus, idle, last_idle)
