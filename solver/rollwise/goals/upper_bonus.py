"""The goal `upper-bonus`: the best chance of earning it by the end of the game.

That is play for points in a game whose only gain is 1, for making the bonus certain (see
`model.securing`). Of a bonus in tiers the lowest counts.
"""

from __future__ import annotations

from rollwise.base.errors import InputError, TooLargeError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, Sentence, say
from rollwise.cards.card import Card, has_secured_bonus, state_of
from rollwise.goals.goal import Goal, Outlook
from rollwise.model.points import PointsTable, layout_below
from rollwise.model.securing import securing
from rollwise.model.states import model_of
from rollwise.model.values import Steps, turn_of_steps
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules
from rollwise.store.cache import cache
from rollwise.store.cost import cost_of, is_quick, work
from rollwise.store.points import solve_in_memory


class UpperBonus(Goal):
    name = "upper-bonus"

    def __init__(self, rules: Rules) -> None:
        if not rules.bonus.tiers:
            raise InputError(
                say("{game} has no upper bonus.", game=rules.name),
                code="no-upper-bonus",
                fix=say("Choose a {argument} that has one.", argument=Argument("game")),
            )
        self.rules = rules

    @property
    def aim(self) -> Sentence:
        if self.rules.bonus_points:
            return say("to earn the upper bonus")
        return say("to avoid the upper penalty")

    def outlook(self, card: Card, progress: Progress | None) -> Outlook:
        model, state, secured = model_of(self.rules), state_of(card), has_secured_bonus(card)
        if secured is None:
            raise InputError(
                say("This goal depends on the sum of ones to sixes."),
                code="needs-upper",
                fix=say("Add upper=N to the card."),
            )
        game = securing(self.rules)
        table = _table(self.rules, int(game.state_for(state)), progress)

        def chance(steps: Steps) -> Floats:
            later = table.take(game.state_for(steps.after))
            chances: Floats = model.secures(state, steps.option) + later
            return chances

        return Outlook(turn_of_steps(model, state, chance), secured)


def _table(rules: Rules, state: int, progress: Progress | None) -> PointsTable:
    key, model = (UpperBonus.name, rules), securing(rules).model
    table: PointsTable | None = cache.get(key)
    if table is None or not table.has(state):
        layout = layout_below(model, state)
        if not is_quick(turns := work(model, layout.states)):
            raise TooLargeError(
                say(
                    "The upper bonus from so early a card of {game} would take {cost}.",
                    game=rules.name,
                    cost=cost_of(layout.states, turns, 8 * layout.size, 0, None).sentence,
                ),
                code="too-slow",
                fix=say("Ask about a later card."),
            )
        table = solve_in_memory(model, state, say("Working out the upper bonus"), progress)
        cache.put(key, table, table.values.nbytes)
    return table
