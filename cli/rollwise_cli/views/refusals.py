"""The library's errors, for someone who has buttons and no command line."""

from __future__ import annotations

from contextlib import suppress

import rollwise
from rollwise import RollwiseError, TableNeededError
from rollwise.base.sentences import Argument, Command, Sentence, Solve, leaves, paragraph, say
from rollwise.cards.card import MAX_SCORE
from rollwise.store.cost import check_fits, show_bytes, show_seconds
from rollwise_cli.views.request import Json, Request

#: By an error's code: a fix that uses the page's own controls.
FIXES = dict.fromkeys(
    ("box-locked", "needs-opponents-total", "needs-total", "no-upper-bonus"),
    say("Choose another goal in the menu."),
) | {"needs-announcement": say("Go back to the first roll, and announce one.")}
#: By code: the clashes that the controls for house rules can make, without a rule file's keys.
CLASHES = {
    "bonus-rolls-with-one-roll": say("In this game, bonus rolls need at least two rolls a turn."),
    "carried-rolls-with-columns": say("A card like this cannot have bonus rolls or saved rerolls."),
    "forced-joker-with-columns": say("That joker does not go with these columns. Choose another."),
    "joker-not-possible": say("This game can have no joker and no extra bonus."),
    "joker-without-its-box": say("A joker and an extra bonus need a box for all dice alike."),
}


def for_page(error: RollwiseError) -> Sentence:
    """The cause, and a fix that can be carried out on the page, if there is one."""
    if error.code in CLASHES:
        return CLASHES[error.code]
    fix = FIXES.get(error.code, error.fix)
    if fix is None or any(isinstance(part, Argument | Command | Solve) for part in leaves(fix)):
        return error.placed_cause
    return paragraph([error.placed_cause, fix])


def refusal(error: RollwiseError, request: Request, meanwhile: Sentence | None = None) -> Json:
    """The `error` and its `code`, with the `line` of a record at fault, or a table to `build`."""
    if isinstance(error, TableNeededError):
        build = _offer(request, error)
        sentences, found = _table_needed(error, build), {"build": build}
    else:
        sentences, found = [for_page(error)], {"line": error.values.get("line")}
    if meanwhile:
        sentences.append(meanwhile)
    return {"error": paragraph(sentences), "code": error.code, **found}


def _table_needed(error: TableNeededError, build: Json | None) -> list[Sentence]:
    if error.goal != "points":
        need = say("So early, this goal needs a table.")
        return [need, build["takes"] if build else say("This page cannot build it.")]
    if build:
        return [say("Advice in this game needs a table."), build["takes"]]
    return [
        say("Advice so early in this game needs a table, which would take too long to build here."),
        say("The last turns need none, and their advice is exact."),
    ]


def _offer(request: Request, error: TableNeededError) -> Json | None:
    """A table for targets is offered for all of them, so that the next target needs no other."""
    if error.up_to is not None and (for_all := quick_build(request, error.goal, MAX_SCORE)):
        return for_all
    return quick_build(request, error.goal, error.up_to)


def quick_build(request: Request, goal: str, up_to: int | None) -> Json | None:
    """What to ask for to have this table built, if the page may build it."""
    builds = request.catalog.builds
    with suppress(RollwiseError):
        if goal in builds.goals:
            cost = rollwise.solve_cost(request.game(), goal, up_to=up_to)
            check_fits(cost, say("This table"))
            seconds = cost.seconds * builds.slowdown
            if seconds <= builds.most_seconds:
                time, size = show_seconds(max(round(seconds), 5)), show_bytes(cost.disk)
                takes = say("Building it takes about {time} and {size}.", time=time, size=size)
                return {"goal": goal, "up_to": up_to, "takes": takes}
    return None
