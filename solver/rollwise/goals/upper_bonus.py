"""The goal `upper-bonus`: the best chance of earning it by the end of the game.

That is play for points in a game whose only gain is 1, for making the bonus certain. Of a bonus in
tiers the lowest counts.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from rollwise.base.errors import InputError, TooLargeError
from rollwise.base.progress import Progress
from rollwise.cards.card import Card, has_secured_bonus
from rollwise.goals.goal import Goal, Outlook, Steps, turn_of_steps
from rollwise.model.options import bits_of
from rollwise.model.points import PointsTable, layout_below
from rollwise.model.states import Model, model_of
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.names import own_box, plain
from rollwise.rules.rules import Rules, alike_box
from rollwise.store.cache import cache
from rollwise.store.cost import cost_of, is_quick, work
from rollwise.store.points import solve_in_memory


class UpperBonus(Goal):
    name = "upper-bonus"

    def __init__(self, rules: Rules) -> None:
        if not rules.bonus.tiers:
            raise InputError(f"{rules.name} has no upper bonus: choose a `game=` that has one.")
        self.rules = rules

    @staticmethod
    def is_named(rules: Rules, text: object) -> bool:
        names = ("upperbonus", "bonus", "upper")
        return isinstance(text, str) and plain(text) in names and own_box(rules, text) is None

    @property
    def aim(self) -> str:
        return (
            "to earn the upper bonus" if self.rules.bonus_points else "to avoid the upper penalty"
        )

    def outlook(self, card: Card, state: int, progress: Progress | None) -> Outlook:
        rules, model, secured = self.rules, model_of(self.rules), has_secured_bonus(card)
        if secured is None:
            raise InputError("This goal depends on the sum of ones to sixes: add upper=N.")
        table = _table(rules, int(_with_spares_last(rules, state)), progress)

        def chance(steps: Steps) -> Floats:
            secures = model.secures_bonus[model.effect[steps.option], model.column(state)]
            chances: Floats = secures + table.take(_with_spares_last(rules, steps.after))
            return chances

        return Outlook(turn_of_steps(model, state, chance), secured)

    def standing(self, card: Card) -> str:
        if card.upper is None:
            return ""
        short = self.rules.bonus_threshold - card.upper
        return (f"{short} short" if short > 0 else f"on {card.upper}") + " in the upper boxes"


def _table(rules: Rules, state: int, progress: Progress | None) -> PointsTable:
    key, model = (UpperBonus.name, rules), _bonus_model(rules)
    table: PointsTable | None = cache.get(key)
    if table is None or not table.holds(state):
        layout = layout_below(model, state)
        if not is_quick(turns := work(model, layout.states)):
            cost = cost_of(layout.states, turns, 8 * layout.size, 0, None)
            raise TooLargeError(
                f"The upper bonus from so early a card of {rules.name} would take {cost}: "
                "ask about a later card."
            )
        table = solve_in_memory(model, state, "Working out the upper bonus", progress)
        cache.put(key, table, table.values.nbytes)
    return table


@lru_cache(maxsize=8)
def _spares(rules: Rules) -> tuple[int, Ints]:
    """The lower boxes that only take a bad turn, as bits of a row, and [n]: the last n of them.

    For this goal only their number matters, so they can be filled in card order. That leaves a few
    rows of thousands. The box for all alike is not one of them, since jokers depend on it.
    """
    uppers = model_of(rules).uppers
    lower = range(uppers, len(rules.boxes)) if rules.order != "forced" else ()
    spares = [box - uppers for box in reversed(lower) if box != alike_box(rules)]
    return bits_of(spares), np.array([bits_of(spares[:n]) for n in range(len(spares) + 1)])


def _with_spares_last(rules: Rules, state: Any) -> Any:
    model, (spares, last) = model_of(rules), _spares(rules)
    row = model.row(state)
    row = (row & ~spares) | last[np.bitwise_count(row & spares)]
    return model.state_at(row, model.column(state), model.saved(state))


@lru_cache(maxsize=8)
def _bonus_model(rules: Rules) -> Model:
    model, (spares, last) = model_of(rules), _spares(rules)
    fills = model.row_toggle & spares
    earlier_spares = np.where(fills, (fills - 1) & spares, 0)
    return replace(
        model,
        points=0 * model.points,
        extra=0 * model.extra,
        bonus=model.secures_bonus,
        row_mask=model.row_mask | earlier_spares,
        row_arises=model.row_arises & np.isin(np.arange(model.height) & spares, last),
    )
