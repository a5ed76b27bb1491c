"""Cheat sheets that are ready made, as the page draws them."""

from __future__ import annotations

from rollwise import InputError
from rollwise.base.sentences import Command, say
from rollwise.cheat_sheet.sheet import ready_made
from rollwise_cli.views.request import Json, Request
from rollwise_cli.wording import cheat_sheets as words


def cheatsheet(request: Request) -> Json:
    sheet = ready_made(request.game(), request.flag("simple"))
    if sheet is None:
        raise InputError(
            say("No cheat sheet is ready for these rules."),
            code="no-cheat-sheet",
            fix=say("To make one, run: {command}", command=Command("rollwise cheatsheet")),
        )
    examples = [one and one._asdict() for one in sheet.examples]
    return {
        "title": words.title(sheet),
        "promise": words.promise(sheet),
        "keep_title": words.KEEP_TITLE,
        "rules": list(zip(sheet.keep_rules, examples, strict=True)),
        "keep_notes": sheet.keep_notes,
        "box_title": words.BOX_TITLE,
        "lists": words.box_lists(sheet) if sheet.simple else [],
        "pars": None if sheet.simple else words.par_table(sheet),
        "box_notes": [] if sheet.simple else sheet.box_notes,
        "worst": words.worst_blunder(sheet),
    }
