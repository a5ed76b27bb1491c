"""The goal `points`: the highest expected final score."""

from __future__ import annotations

from rollwise.base.progress import Progress
from rollwise.cards.card import Card, state_of
from rollwise.goals.goal import Outlook, Steps, TableGoal, turn_of_steps
from rollwise.model.states import model_of
from rollwise.model.turn import POINTS_TIE, CardTurn
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules
from rollwise.store.cache import cache
from rollwise.store.cost import Cost
from rollwise.store.files import folder
from rollwise.store.points import build_points, points_cost, read_points
from rollwise.store.resources import Resources


class Points(TableGoal):
    name = "points"
    is_chance = False
    aim = ""

    def outlook(self, card: Card, state: int, progress: Progress | None) -> Outlook:
        return Outlook(points_turn(card.game, state, progress), card.total or 0)

    def cost(self, rules: Rules, resources: Resources) -> Cost:
        return points_cost(rules, resources.threads)

    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None:
        build_points(rules, resources.threads, progress)

    def result(self, value: float | None) -> str:
        return f"best play averages {value:.10f} points"


def points_turn(rules: Rules, state: int, progress: Progress | None = None) -> CardTurn:
    """The turn whose values are the expected points to come. Its rolls share it."""

    def value(steps: Steps) -> Floats:
        later: Floats = read_points(rules, state, lambda table: table.take(steps.after), progress)
        return steps.gain + later

    key = ("turn", folder(), rules, state)
    return cache.kept(key, lambda: turn_of_steps(model_of(rules), state, value, POINTS_TIE))


def expected_score(card: Card, progress: Progress | None = None) -> float:
    """The card's expected final score before its turn, or without a total the points to come."""
    if not card.open:
        return float(card.total or 0)
    state = state_of(card)
    to_come = points_turn(card.game, state, progress).value(model_of(card.game).rerolls(state))
    return (card.total or 0) + float(to_come)
