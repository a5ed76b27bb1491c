"""The goal `duel`: the best chance of beating the other players, with a tie shared."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rollwise.base.errors import InputError, TooLargeError, at
from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence, all_of, say, say_counted
from rollwise.cards.card import Card, card_at, state_of
from rollwise.goals.bells import BellShares, bell_shares, rival
from rollwise.goals.goal import Margin, Outlook, TableGoal, total_of
from rollwise.goals.shares import shares_of, without_a_contest
from rollwise.model.budget import Moment
from rollwise.model.endgame import Player, contenders
from rollwise.model.states import FINISHED, model_of
from rollwise.native.executors import has_compiler
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules, has_columns
from rollwise.store.cache import cache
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
        if has_columns(card.game):
            return self._bell_shares(card).outlook()
        rules, players = card.game, self.players(card)
        seats = contenders(model_of(rules), players)
        if seats[0] != 0:
            return Outlook(without_a_contest(rules, players[0].state, np.zeros(1)).turn())
        shares = shares_of(rules, players, progress)
        if shares.margin is None:
            return Outlook(shares.turn())
        is_two_player_game = len(seats) == 2 and players[seats[1]].state != FINISHED
        command = _command(rules) if is_two_player_game else None
        return Outlook(shares.turn(), exact=False, exact_with=command, margin=shares.margin)

    def shares(
        self, card: Card, now: Moment, rolls: Floats, progress: Progress | None
    ) -> tuple[Floats, Margin | None]:
        """[player]: the share of the win, from each roll's chance now. And an estimate's margin."""
        if has_columns(card.game):
            rough = self._bell_shares(card)
            return rough.at(now, rolls), rough.margin
        shares = shares_of(card.game, self.players(card_at(card, now)), progress)
        return shares.at(now, rolls, progress), shares.margin

    def _bell_shares(self, card: Card) -> BellShares:
        self._check_turns(card)
        with at(say("On an opponent's card")):
            rivals = [rival(other, total_of(other, is_own=False)) for other in self.others]
        turns = max(len(other.open) for other in self.others)
        return bell_shares(card, total_of(card), rivals, turns)

    def players(self, card: Card) -> list[Player]:
        """Everyone in the order in which they move, from the player with this card."""
        own = state_of(card)
        self._check_turns(card)
        with at(say("On an opponent's card")):
            states = [state_of(other) if other.open else FINISHED for other in self.others]
        totals = [total_of(card), *(total_of(other, is_own=False) for other in self.others)]
        return list(map(Player, [own, *states], totals))

    def cost(self, rules: Rules, resources: Resources) -> Cost:
        from rollwise.tiles.plans import duel_plan

        return duel_plan(rules).cost(resources)

    def build(self, rules: Rules, resources: Resources, progress: Progress | None) -> None:
        from rollwise.tiles.long_solves import solve_in_tiles
        from rollwise.tiles.plans import duel_plan

        solve_in_tiles(duel_plan(rules), resources, progress)

    def result(self, value: float | None) -> Sentence:
        return say("the first of two perfect players wins {share:.4%}", share=value)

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


def _command(rules: Rules) -> str | None:
    """The solve that would make an answer for two players exact, if it can be done here."""
    if not has_compiler():
        return None
    # Planning the solve takes longer than the estimate.
    cost = cache.kept(("duel cost", rules), lambda: Duel().cost(rules, Resources()))
    try:
        check_fits(cost, "", checkpoint_bytes(rules, Duel.name))
    except TooLargeError:
        return None
    return to_solve(rules, Duel.name).command
