"""What to expect from a card, before the turn's first roll."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from rollwise.advice.advise import check_open, heading
from rollwise.cards.card import Card, bonus_need
from rollwise.cards.game import CardLike, GameLike, Opponents, game_of, read_cards
from rollwise.goals.chances import chances
from rollwise.goals.forecast import forecast
from rollwise.goals.points import state_of
from rollwise.kernel.replay import turn_value
from rollwise.kernel.states import states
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
    if target is None and not others:
        return _for_points(own, progress)
    goal = chances(own, target, others, progress)
    value = min(max(turn_value(own.game, goal.worth), 0.0), 1.0)
    if others:
        return Odds(own, goal.goal, value, goal.exact, goal.exact_with)
    return _for_points(own, progress)._replace(goal=goal.goal, value=value)


def _for_points(card: Card, progress: Progress | None) -> Odds:
    rules, s, total = card.game, states(card.game), card.total or 0
    future = forecast(rules, state_of(card), progress)
    scores = Distribution({total + n: p for n, p in enumerate(future.gains.tolist()) if p > 0})
    by_box = np.bincount(s.box, future.options * s.points).tolist()
    boxes = {box.id: by_box[n] for n, box in enumerate(rules.boxes) if box.id in card.open}
    extra = scores.mean - total - sum(by_box) - future.upper_bonus * rules.bonus_points
    bonus = None
    if bonus_need(card):
        bonus = future.upper_bonus
    elif rules.bonus_points and card.upper is not None:
        bonus = float(card.upper >= rules.bonus_threshold)
    extra_bonus = max(round(extra, 9), 0.0) + 0.0 if rules.extra_bonus else None
    return Odds(card, "points", scores.mean, True, None, scores, boxes, bonus, extra_bonus)
