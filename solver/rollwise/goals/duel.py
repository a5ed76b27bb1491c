"""The goal `duel`: the best chance of beating the other players, with a tie shared."""

from __future__ import annotations

from collections.abc import Sequence

from rollwise.base.errors import InputError, TooLargeError, at
from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence, all_of, say, say_counted
from rollwise.cards.card import Card, state_of
from rollwise.goals.goal import Outlook, TableGoal, total_of
from rollwise.goals.race import exact_turn
from rollwise.model.layers import Race
from rollwise.model.states import FINISHED
from rollwise.native.executors import need_compiler
from rollwise.rules.rules import Rules
from rollwise.store.cost import Cost, check_fits
from rollwise.store.files import checkpoint_bytes, to_solve
from rollwise.store.resources import Resources


class Duel(TableGoal):
    name = "duel"
    aim = say("to win")

    def __init__(self, others: Sequence[Card] = ()) -> None:
        #: In the order in which they move after the player.
        self.others = others

    def outlook(self, card: Card, progress: Progress | None) -> Outlook:
        rules, state = card.game, state_of(card)
        self._check_turns(card)
        with at(say("On an opponent's card")):
            states = [state_of(other) if other.open else FINISHED for other in self.others]
        total = total_of(card)
        leads = [total - total_of(other, is_own=False) for other in self.others]
        lead, playing = min(leads), [other for other in states if other != FINISHED]
        is_two_player_game = len(states) == len(playing) == 1
        if is_two_player_game or not playing:
            other = playing[0] if playing else FINISHED
            race = Race(state, other, lead, lead, 1 / (1 + leads.count(lead)))
            if turn := exact_turn(rules, race, progress):
                return Outlook(turn)
        need_compiler(say("The chance to win from here"))
        from rollwise.goals.estimate import estimated_turn

        turn = estimated_turn(rules, state, list(zip(states, leads, strict=True)), progress)
        return Outlook(turn, 0, False, self._command(rules) if is_two_player_game else None)

    def standing(self, card: Card) -> str:
        lead = total_of(card) - max(other.total or 0 for other in self.others)
        return f"{abs(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "level"

    def cost(self, rules: Rules, resources: Resources) -> Cost:
        from rollwise.tiles.plans import duel_plan

        return duel_plan(rules).cost(resources)

    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None:
        from rollwise.tiles.long_solves import solve_in_tiles
        from rollwise.tiles.plans import duel_plan

        solve_in_tiles(duel_plan(rules), resources, progress)

    def result(self, value: float | None) -> Sentence:
        return say("the first of two perfect players wins {share:.4%}", share=value)

    def _command(self, rules: Rules) -> str | None:
        """The solve that would make the answer exact, if it can be done here."""
        try:
            check_fits(self.cost(rules, Resources()), "", checkpoint_bytes(rules, self.name))
        except TooLargeError:
            return None
        return to_solve(rules, self.name).command

    def _check_turns(self, card: Card) -> None:
        """Those who move after the player this round come first. A full card is always a target."""
        mine = len(card.open)
        theirs = [len(other.open) for other in self.others if other.open]
        if theirs == sorted(theirs, reverse=True) and set(theirs) <= {mine, mine - 1}:
            return
        cause = say_counted(
            "These cards cannot occur together: you are to move with {count} open box, "
            "against {theirs}.",
            "These cards cannot occur together: you are to move with {count} open boxes, "
            "against {theirs}.",
            mine,
            theirs=all_of(theirs),
        )
        fix = say("An opponent has as many, or one fewer if they play before you.")
        if len(theirs) > 1:
            fix = say(
                "An opponent has as many, or one fewer if they play before you, "
                "and they are listed in the order in which they move."
            )
        raise InputError(cause, code="cards-out-of-step", fix=fix)
