"""From cards to a goal other than points: what each way of ending this turn is worth."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rollwise.cards.card import Card
from rollwise.cards.entries import MAX_SCORE
from rollwise.errors import InputError, TableNeededError, TooLargeError, prefixed
from rollwise.goals import store
from rollwise.goals.cost import check_fits
from rollwise.goals.points import state_of
from rollwise.goals.race import exact_worth
from rollwise.kernel.layers import FINISHED, Race
from rollwise.progress import Progress
from rollwise.rules.lattice import Floats
from rollwise.text import counted, listed, whole


class Chances(NamedTuple):
    goal: str
    worth: Floats
    exact: bool = True
    #: The command that would make an estimate exact, if there is one.
    exact_with: str | None = None


def chances(
    card: Card, target: int | None, others: Sequence[Card], progress: Progress | None = None
) -> Chances:
    if target is None:
        return _duel(card, others, progress)
    if others:
        raise InputError("--target and --vs are two different goals: give one of them.")
    return _target(card, whole(target, "target", 0, MAX_SCORE), progress)


def _total(card: Card, whose: str) -> int:
    if card.total is None:
        raise InputError(f"This goal depends on the score so far: add total=N to {whose} card.")
    return card.total


def _target(card: Card, target: int, progress: Progress | None) -> Chances:
    rules, lead = card.game, _total(card, "your") - target
    worth = exact_worth(rules, Race(state_of(card), FINISHED, lead, lead, 1.0), progress)
    if worth is not None:
        return Chances("target", worth)
    from rollwise.goals.long_solves import target_cost

    cost = target_cost(rules, target)
    check_fits(cost, f"A target from so early a card of {rules.name}")
    raise TableNeededError(
        f"A target from so early a card of {rules.name} needs a table. That takes {cost}. "
        f"To build it, run: {store.solve_command(rules, 'target', target)}",
        "target",
        target,
    )


def _duel(card: Card, others: Sequence[Card], progress: Progress | None) -> Chances:
    rules = card.game
    _check_turns(card, others)
    state = state_of(card)
    with prefixed("On an opponent's card: "):
        states = [state_of(other) if other.open else FINISHED for other in others]
    leads = [_total(card, "your") - _total(other, "each opponent's") for other in others]
    lead, worth = min(leads), None
    if not any(states):
        race = Race(state, FINISHED, lead, lead, 1 / (1 + leads.count(lead)))
        worth = exact_worth(rules, race, progress)
    elif len(others) == 1:
        worth = exact_worth(rules, Race(state, states[0], lead, lead, 0.5), progress)
    if worth is not None:
        return Chances("duel", worth)
    from rollwise.goals.estimate import estimated_worth

    worth = estimated_worth(rules, state, list(zip(states, leads, strict=True)), progress)
    is_duel = len(others) == 1 and states[0] != FINISHED
    return Chances("duel", worth, False, _duel_command(card) if is_duel else None)


def _duel_command(card: Card) -> str | None:
    from rollwise.goals.long_solves import duel_cost

    try:
        check_fits(duel_cost(card.game), "")
    except TooLargeError:
        return None
    return store.solve_command(card.game, "duel")


def _check_turns(card: Card, others: Sequence[Card]) -> None:
    """Those who move after the player this round come first. A full card is always a target."""
    mine = len(card.open)
    theirs = [len(other.open) for other in others if other.open]
    if theirs != sorted(theirs, reverse=True) or not set(theirs) <= {mine, mine - 1}:
        raise InputError(
            f"These cards cannot occur together: you are to move with "
            f"{counted(mine, 'open box', 'open boxes')}, against {listed(theirs)}. "
            f"An opponent has as many, or one fewer if they play before you"
            + (", and they are listed in the order in which they move." if theirs[1:] else ".")
        )
