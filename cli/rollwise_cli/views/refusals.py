"""The library's errors, worded for someone who has buttons and no command line."""

from __future__ import annotations

import re
from contextlib import suppress

import rollwise
from rollwise import RollwiseError, TableNeededError
from rollwise.base.sentences import LIBRARY
from rollwise.store.cost import show_bytes, show_seconds
from rollwise_cli.views.request import Json, Request

#: The longest solve that the page offers to run.
MOST_BUILD_SECONDS = 240

_SENTENCE = re.compile(r"(?<=[.?])\s+(?=[A-Z`])")
#: A flag, an argument, a command or a variable of the environment.
_TECHNICAL = re.compile(r"(?<![\w-])--[a-z]|`[a-z_]+=`|\brollwise [a-z]|ROLLWISE_|command line")
#: The start of a sentence that only leads up to a command.
_LEAD_IN = re.compile(r".*\brun")
_LINE = re.compile(r"line ([0-9]+): ")


def for_page(error: RollwiseError | str) -> str:
    """The message without the clauses that name a flag, an argument or a command."""
    sentences = []
    for sentence in _SENTENCE.split(
        str(error) if isinstance(error, str) else error.worded(LIBRARY, not error.solve)
    ):
        if technical := _TECHNICAL.search(sentence):
            cause = sentence[: technical.start()].rpartition(": ")[0]
            sentence = "" if not cause or _LEAD_IN.fullmatch(cause) else f"{cause}."
        sentences += [sentence] if sentence else []
    words = " ".join(sentences) or "Rollwise cannot answer that here."
    return words[0].upper() + words[1:]


def refusal(error: RollwiseError, request: Request, meanwhile: str = "") -> Json:
    """`error` in words, with the `line` of a record at fault, or a table to `build`."""
    if not isinstance(error, TableNeededError):
        line = _LINE.match(str(error))
        return {"error": f"{for_page(error)} {meanwhile}".strip(), "line": line and int(line[1])}
    build = quick_build(request, error.goal, error.up_to)
    what = "Advice in this game" if error.goal == "points" else "So early, this goal"
    table = f"that takes {build['takes']} to build" if build else "that this page cannot build"
    return {"error": f"{what} needs a table {table}. {meanwhile}".strip(), "build": build}


def quick_build(request: Request, goal: str, up_to: int | None) -> Json | None:
    """What to ask for to have this table built, if the page may build it."""
    with suppress(RollwiseError):
        if request.catalog.can_build:
            cost = rollwise.solve_cost(request.game(), goal, up_to=up_to)
            takes = f"about {show_seconds(max(round(cost.seconds), 5))} and {show_bytes(cost.disk)}"
            if cost.seconds <= MOST_BUILD_SECONDS:
                return {"goal": goal, "up_to": up_to, "takes": takes}
    return None
