"""The goal `target`: the best chance of a final score of at least so much."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from rollwise.base.errors import InputError, TableNeededError
from rollwise.base.progress import Progress
from rollwise.base.text import whole
from rollwise.cards.card import Card
from rollwise.cards.entries import MAX_SCORE
from rollwise.goals.goal import Outlook, TableGoal, total_of
from rollwise.goals.race import exact_turn
from rollwise.model.layers import Race
from rollwise.model.states import FINISHED
from rollwise.rules.rules import Rules
from rollwise.store.cost import Cost, check_fits
from rollwise.store.files import to_solve
from rollwise.store.resources import Resources


class Target(TableGoal):
    name = "target"

    def __init__(self, score: int) -> None:
        self.score = score

    @classmethod
    def for_table(cls, up_to: int | None) -> Self:
        if up_to is None:
            raise InputError("A table for targets needs `up_to=`: the highest target.")
        return cls(whole(up_to, "`up_to=`", 1, MAX_SCORE))

    @property
    def aim(self) -> str:
        return f"to reach {self.score}"

    def outlook(self, card: Card, state: int, progress: Progress | None) -> Outlook:
        rules, lead = card.game, total_of(card, "your") - self.score
        turn = exact_turn(rules, Race(state, FINISHED, lead, lead, 1.0), progress)
        if turn is not None:
            return Outlook(turn)
        up_to, what = max(self.score, 1), f"A target from so early a card of {rules.name}"
        cost = Target(up_to).cost(rules, Resources())
        check_fits(cost, what)
        needed = TableNeededError(f"{what} needs a table. That takes {cost}.", self.name, up_to)
        raise needed.fixed_by(to_solve(rules, self.name, up_to))

    def standing(self, card: Card) -> str:
        lead = total_of(card, "your") - self.score
        return f"{-lead} short of {self.score}" if lead < 0 else f"on {card.total}"

    def cost(self, rules: Rules, resources: Resources) -> Cost:
        from rollwise.tiles.plans import target_plan

        return target_plan(rules, self.score).cost(resources)

    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None:
        from rollwise.tiles.long_solves import solve_in_tiles
        from rollwise.tiles.plans import target_plan

        solve_in_tiles(target_plan(rules, self.score), resources, progress)

    def result(self, value: float | None) -> str:
        return f"targets up to {self.score} are ready"

    def is_served_by(self, meta: Mapping[str, Any]) -> bool:
        return bool(meta.get("up_to", 0) >= self.score)
