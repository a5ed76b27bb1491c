from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import finished_remarks, show_advice
from rollwise_cli.terminal.output import say_json
from rollwise_cli.terminal.waiting import with_progress


@click.command("advise")
@options.dice
@options.rolls_left
@options.announced
@options.card
@options.goal
@options.for_
@options.why
@options.show_all
@options.as_json
@click.option("--batch", metavar="FILE", help="Answer JSON Lines from a file, or from - for stdin.")
def command(
    dice: tuple[str, ...],
    rolls_left: int | None,
    why: str | None,
    show_all: bool,
    as_json: bool,
    batch: str | None,
    **flags: Any,
) -> int:
    """Say which dice to hold, or which box to fill.

    \b
    Examples:
      rollwise advise 13244
      rollwise advise 11166 --game yahtzee --why
      rollwise advise 13244 --why "keep 1234"
      rollwise advise 23356 --for large-straight
      rollwise advise 4 4 4 2 1 --rolls-left 0 --card "ones=3, chance=22"
      rollwise advise 66512 --game yatzy --open sixes+chance --upper 48
      rollwise advise 23346 --open ls+chance --total 150 --target 200
      rollwise advise 23346 --open ls --total 190 --vs "open=ones, total=205"
      echo '{"dice": "13244", "rolls_left": 1}' | rollwise advise --batch -
    """
    asked = options.position(rolls_left=rolls_left, why=why is not None, **flags)
    if batch is not None:
        if dice:
            raise InputError(
                say("With --batch the dice come from the file."),
                code="usage",
                fix=say("Give one or the other."),
            )
        if why:
            raise InputError(
                say("With --batch, --why explains every move."),
                code="usage",
                fix=say("Give it no move."),
            )
        from rollwise_cli.terminal.batch import answer_batch

        return answer_batch(batch, asked)
    dice, why = options.roll_and_why(dice, why, asked["game"].dice)
    typed, poker = options.typed_dice(dice, "advise 13244")
    advice = with_progress(
        lambda show: rollwise.advise(typed, **asked, progress=show), asked["game"]
    )
    card = advice.card if advice.played_for.needs_card else None
    against = options.named_move(why, card, advice, poker)
    if as_json:
        say_json(advice.to_json())
    else:
        assumed = finished_remarks(advice)
        show_advice(
            advice, poker, show_all=show_all, why=why is not None, against=against, assumed=assumed
        )
    return 0
