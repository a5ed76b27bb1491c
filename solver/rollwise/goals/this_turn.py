"""The goal `this-turn`: the most points in this turn, bonuses included, whatever comes after."""

from __future__ import annotations

from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.cards.card import Card, state_of
from rollwise.goals.columns import values_of_endings
from rollwise.goals.goal import Goal, Outlook
from rollwise.model.states import model_of
from rollwise.model.ties import POINTS_TIE
from rollwise.model.values import values_of_steps
from rollwise.rules.rules import has_columns


class ThisTurn(Goal):
    name = "this-turn"
    is_chance = False
    aim = say("for the most points in this turn")

    def outlook(self, card: Card, progress: Progress | None) -> Outlook:
        if has_columns(card.game):
            gains = values_of_endings(card, lambda steps: steps.gain.astype(float), exact=True)
            return Outlook(gains.turn(POINTS_TIE))
        model, state = model_of(card.game), state_of(card)
        values = values_of_steps(model, state, lambda steps: steps.gain.astype(float))
        return Outlook(values.turn(POINTS_TIE))
