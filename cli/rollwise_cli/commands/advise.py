from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise.errors import InputError
from rollwise_cli import options
from rollwise_cli.answers import show_advice
from rollwise_cli.output import say_json
from rollwise_cli.waiting import with_progress


@click.command("advise")
@options.dice
@options.rolls_left
@options.card
@options.goal
@options.show_all
@options.as_json
@click.option("--batch", metavar="FILE", help="Answer JSON Lines from a file, or from - for stdin.")
def command(
    dice: tuple[str, ...],
    rolls_left: int | None,
    show_all: bool,
    as_json: bool,
    batch: str | None,
    **flags: Any,
) -> int:
    """Say which dice to hold, or which box to fill.

    \b
    Examples:
      rollwise advise 13244
      rollwise advise 4 4 4 2 1 --rolls-left 0 --card "ones=3, chance=22"
      rollwise advise 66512 --game yatzy --open sixes+chance --upper 48
      rollwise advise 23346 --open ls+chance --total 150 --target 200
      rollwise advise 23346 --open ls --total 190 --vs "open=ones, total=205"
      echo '{"dice": "13244", "rolls_left": 1}' | rollwise advise --batch -
    """
    asked = options.position(rolls_left=rolls_left, **flags)
    if batch is not None:
        if dice:
            raise InputError("With --batch the dice come from the file: give one or the other.")
        from rollwise_cli.batch import answer_batch

        return answer_batch(batch, asked)
    typed, poker = options.typed_dice(dice, "advise 13244")
    advice = with_progress(
        lambda show: rollwise.advise(typed, **asked, progress=show), asked["game"]
    )
    if as_json:
        say_json(advice.to_json())
    else:
        show_advice(advice, poker, advice.aim and f", {advice.aim}", show_all)
    return 0
