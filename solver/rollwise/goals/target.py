"""The goal `target`: the best chance of a final score of at least so much."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from rollwise.base.errors import InputError, TableNeededError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, Sentence, say
from rollwise.base.text import whole
from rollwise.cards.card import MAX_SCORE, Card, state_of
from rollwise.goals.bells import Rival, bell_shares
from rollwise.goals.goal import Outlook, TableGoal, total_of
from rollwise.goals.race import exact_turn
from rollwise.model.layers import Race
from rollwise.model.states import FINISHED, model_of
from rollwise.rules.rules import Rules, has_columns
from rollwise.store.cost import Cost, check_fits
from rollwise.store.files import to_solve
from rollwise.store.resources import Resources


class Target(TableGoal):
    name = "target"

    def __init__(self, score: int) -> None:
        self.score = score

    @classmethod
    def in_game(cls, rules: Rules, given: object) -> Self:
        """The target that someone asks for. It may be below 0 only if a game can end there."""
        lowest = -MAX_SCORE
        if not has_columns(rules):
            model = model_of(rules)
            lowest = int(model.bounds(model.first_state).least)
        return cls(whole(given, say("The target"), lowest, MAX_SCORE))

    @classmethod
    def for_table(cls, up_to: int | None) -> Self:
        if up_to is None:
            raise InputError(
                say("A table for targets needs its highest target."),
                code="needs-up-to",
                fix=say("Give it with {up_to}.", up_to=Argument("up_to")),
            )
        return cls(whole(up_to, say("The highest target"), 1, MAX_SCORE))

    @property
    def aim(self) -> Sentence:
        return say("to reach {score}", score=self.score)

    def outlook(self, card: Card, progress: Progress | None) -> Outlook:
        if has_columns(card.game):
            # To reach a target is to beat a score just below it.
            return bell_shares(card, total_of(card), [Rival(self.score - 0.5, 0)], 0).outlook()
        rules, state, lead = card.game, state_of(card), total_of(card) - self.score
        turn = exact_turn(rules, Race(state, FINISHED, lead, lead, 1.0), progress)
        if turn is not None:
            return Outlook(turn)
        up_to = max(self.score, 1)
        cost = Target(up_to).cost(rules, Resources())
        check_fits(cost, say("A target from so early a card of {game}", game=rules.name))
        cause = say(
            "A target from so early a card of {game} needs a table. That takes {cost}.",
            game=rules.name,
            cost=cost,
        )
        raise TableNeededError(cause, self.name, up_to).fixed_by(to_solve(rules, self.name, up_to))

    def cost(self, rules: Rules, resources: Resources) -> Cost:
        from rollwise.tiles.plans import target_plan

        return target_plan(rules, self.score).cost(resources)

    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None:
        from rollwise.tiles.long_solves import solve_in_tiles
        from rollwise.tiles.plans import target_plan

        solve_in_tiles(target_plan(rules, self.score), resources, progress)

    def result(self, value: float | None) -> Sentence:
        return say("targets up to {score} are ready", score=self.score)

    def is_served_by(self, meta: Mapping[str, Any]) -> bool:
        return bool(meta.get("up_to", 0) >= self.score)
