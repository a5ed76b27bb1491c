"""The goal `points`: the highest expected final score."""

from __future__ import annotations

from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence, say
from rollwise.cards.card import Card, first_moment
from rollwise.goals.goal import Goal, Outlook, TableGoal, outlook_on
from rollwise.goals.values import points_values
from rollwise.model.budget import Moment
from rollwise.model.ties import POINTS_TIE
from rollwise.rules.rules import Rules
from rollwise.store.cache import cache
from rollwise.store.cost import Cost
from rollwise.store.files import folder
from rollwise.store.points import build_points, points_cost
from rollwise.store.resources import Resources


class Points(TableGoal):
    name = "points"
    is_chance = False
    aim = None

    def outlook(self, card: Card, progress: Progress | None) -> Outlook:
        def solve() -> Outlook:
            values = points_values(card, progress)
            return Outlook(values.turn(POINTS_TIE), card.total or 0, values.exact)

        # Every roll of a turn asks about the same card.
        return cache.kept(("turn", folder(), card), solve)

    def cost(self, rules: Rules, resources: Resources) -> Cost:
        return points_cost(rules, resources.threads)

    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None:
        build_points(rules, resources.threads, progress)

    def result(self, value: float | None) -> Sentence:
        return say("best play averages {points:.10f} points", points=value)


POINTS = Points()


def tie_break(
    goal: Goal, card: Card, now: Moment, progress: Progress | None = None
) -> Outlook | None:
    """The card's turn for points, if that decides among the moves that are equal for this goal."""
    if not (goal.is_chance and goal.needs_card):
        return None
    return outlook_on(POINTS, card, now, progress)


def expected_score(card: Card, progress: Progress | None = None) -> float:
    """The card's expected final score before its turn, or without a total the points to come."""
    if not card.open:
        return float(card.total or 0)
    outlook = POINTS.outlook(card, progress)
    return outlook.base + float(outlook.turn.value(first_moment(card)))
