"""From the arguments of a question to its goal. Each goal is imported only then, to start fast."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, all_of, say
from rollwise.cards.card import Card
from rollwise.goals.goal import Goal
from rollwise.goals.points import POINTS
from rollwise.rules.dice import DiceLike, read_dice
from rollwise.rules.names import own_box, plain
from rollwise.rules.rules import Rules

#: A box, some dice or a goal's name. Or a list of boxes and sets of dice, of which any will do.
Wanted = DiceLike | Sequence[DiceLike]

_NAMED_GOALS = {
    "upperbonus": "upper-bonus",
    "bonus": "upper-bonus",
    "upper": "upper-bonus",
    "thisturn": "this-turn",
}


def goal_of(
    rules: Rules, target: int | None, others: Sequence[Card], for_: Wanted | None, poker: bool
) -> Goal:
    if target is None and not others and for_ is None:
        return POINTS
    given = {"target": target, "vs": others or None, "for_": for_}
    names = [name for name, value in given.items() if value is not None]
    if len(names) > 1:
        raise InputError(
            say("These are different goals."),
            code="several-goals",
            fix=say("Give just one of {goals}.", goals=all_of(map(Argument, names))),
        )
    if target is not None:
        from rollwise.goals.target import Target

        return Target.in_game(rules, target)
    if others:
        from rollwise.goals.duel import Duel

        return Duel(others)
    assert for_ is not None
    return _playing_for(rules, _each(for_), poker)


def _each(for_: Wanted) -> list[DiceLike]:
    """A list of single dice is one set of dice. Any other list has several things to play for."""
    if isinstance(for_, list | tuple):
        with suppress(InputError):
            read_dice(for_)
            return [for_]
        return list(for_)
    return [for_]  # type: ignore[list-item]


def _playing_for(rules: Rules, wanted: list[DiceLike], poker: bool) -> Goal:
    named = [name for each in wanted if (name := _named_goal(rules, each))]
    if not named:
        from rollwise.goals.box import MakeBox

        return MakeBox(rules, wanted, poker)
    if len(wanted) > 1:
        raise InputError(
            say("Only boxes and dice can be played for together, and not {goal}.", goal=named[0]),
            code="several-goals",
            fix=say("Give {argument} {goal} alone.", argument=Argument("for_"), goal=named[0]),
        )
    if named == ["this-turn"]:
        from rollwise.goals.this_turn import ThisTurn

        return ThisTurn()
    from rollwise.goals.upper_bonus import UpperBonus

    return UpperBonus(rules)


def _named_goal(rules: Rules, text: object) -> str | None:
    """A box of the game's own comes before a goal of the same name."""
    if isinstance(text, str) and own_box(rules, text) is None:
        return _NAMED_GOALS.get(plain(text))
    return None
