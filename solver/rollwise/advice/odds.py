"""What to expect from a card, before the turn's first roll."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from rollwise.advice.advise import check_open, goal_of, heading
from rollwise.cards.card import Card, has_secured_bonus, rerolls, state_of
from rollwise.cards.game import CardLike, GameLike, Opponents, game_of, read_cards
from rollwise.goals.forecast import forecast
from rollwise.model.states import model_of
from rollwise.progress import Progress

PERCENTILES = (5, 25, 50, 75, 95)


class Distribution(NamedTuple):
    """The chance of each final score, or of the points to come if the total is not known."""

    chances: Mapping[int, float]

    @property
    def mean(self) -> float:
        return math.fsum(score * chance for score, chance in self.chances.items())

    @property
    def sd(self) -> float:
        mean = self.mean
        return math.sqrt(sum((score - mean) ** 2 * p for score, p in self.chances.items()))

    def at_least(self, score: int) -> float:
        return min(math.fsum(p for final, p in self.chances.items() if final >= score), 1.0)

    def percentile(self, percent: float) -> int:
        """The lowest score that this percentage of games does not pass."""
        reached = zip(self.chances, accumulate(self.chances.values()), strict=True)
        return next((s for s, p in reached if p >= percent / 100 - 1e-12), max(self.chances))

    def to_json(self) -> dict[str, Any]:
        return {
            "mean": self.mean,
            "sd": self.sd,
            "percentiles": {str(percent): self.percentile(percent) for percent in PERCENTILES},
            "distribution": {str(score): chance for score, chance in self.chances.items()},
        }


class Odds(NamedTuple):
    """`value` is for the goal. The fields from `scores` on are for points, and None with `vs`."""

    card: Card
    goal: str
    value: float
    exact: bool = True
    exact_with: str | None = None
    scores: Distribution | None = None
    #: The expected points in each open box.
    boxes: Mapping[str, float] | None = None
    #: The chance of ending with the upper bonus, if the game has one and the card tells.
    upper_bonus: float | None = None
    #: The expected points still to come from extra bonuses, if the game has them.
    extra_bonus: float | None = None

    def to_json(self) -> dict[str, Any]:
        data = heading(self.card, self.goal, self.exact, self.exact_with) | {"value": self.value}
        parts = {key: getattr(self, key) for key in ("boxes", "upper_bonus", "extra_bonus")}
        data |= {key: part for key, part in parts.items() if part is not None}
        return data | (self.scores.to_json() if self.scores else {})


def odds(
    card: CardLike = None,
    *,
    game: GameLike = None,
    target: int | None = None,
    vs: Opponents = None,
    player: str | None = None,
    progress: Progress | None = None,
) -> Odds:
    """The final score's distribution, and the chance to reach a `target` or to beat `vs`."""
    own, others = read_cards(game_of(game, card), card, vs, player)
    check_open(own)
    goal = goal_of(target, others)
    if not goal.is_chance:
        return _for_points(own, progress)
    outlook = goal.outlook(own, state_of(own), progress)
    value = min(max(outlook.base + float(outlook.turn.value(rerolls(own))), 0.0), 1.0)
    if others:
        return Odds(own, goal.name, value, outlook.exact, outlook.exact_with)
    return _for_points(own, progress)._replace(goal=goal.name, value=value)


def _for_points(card: Card, progress: Progress | None) -> Odds:
    rules, model, total = card.game, model_of(card.game), card.total or 0
    future = forecast(rules, state_of(card), progress)
    finals = enumerate(future.gains.tolist(), total + future.lowest)
    scores = Distribution({final: chance for final, chance in finals if chance > 0})
    by_box = np.bincount(model.box, future.options * model.points).tolist()
    boxes = {box.id: by_box[n] for n, box in enumerate(rules.boxes) if box.id in card.open}
    extra = scores.mean - total - sum(by_box) - float((future.steps * model.bonus).sum())
    extra_bonus = max(round(extra, 9), 0.0) + 0.0 if rules.extra_bonus else None
    secured, bonus = has_secured_bonus(card), None
    if rules.bonus.tiers and secured is not None:
        bonus = secured + float((future.steps * model.secures_bonus).sum())
    return Odds(card, "points", scores.mean, True, None, scores, boxes, bonus, extra_bonus)
