from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import POKER_READING, show_remarks
from rollwise_cli.terminal.output import say_json, table, tell

_FIRST_ROLL = "That is as the turn's first roll, which can score more. If not, add --rolls-left."


@click.command("score")
@options.dice
@options.rolls_left
@options.announced
@options.card
@options.as_json
def command(dice: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Show what a roll makes in each box that it may fill.

    \b
    Examples:
      rollwise score 13244
      rollwise score 44444 --game yahtzee --card "fours=12, yahtzee=50"
    """
    from rollwise.rules.dice import read_dice, show_dice
    from rollwise_cli.wording.words import box_name

    asked = options.position(**flags)
    typed, poker = options.typed_dice(dice, "score 13244")
    game, scores = asked["game"], rollwise.score(typed, **asked)
    if as_json:
        say_json({"game": game.id, "boxes": {score.box: score.points for score in scores}})
        return
    tell(f"{game.name}: what {show_dice(read_dice(typed)[0], poker)} scores.", bold=True)
    rows = [[box_name(game, score.box, poker), score.points, _extras(score)] for score in scores]
    table(["Box", "Points", ""], rows)
    pays_more = {box.id for box in game.boxes if box.first_roll} & {score.box for score in scores}
    remarks = [POKER_READING] if poker else []
    if pays_more and asked["rolls_left"] is None:
        remarks.append(_FIRST_ROLL)
    show_remarks(remarks)


def _extras(score: rollwise.Score) -> str:
    upper = "upper penalty" if score.upper_bonus < 0 else "upper bonus"
    bonuses = {
        upper: score.upper_bonus,
        "extra bonus": score.extra_bonus,
        "difference": score.difference,
    }
    parts = [f"{amount:+} {name}" for name, amount in bonuses.items() if amount]
    if score.times != 1:
        parts.append(f"counts {score.times} times")
    return ", ".join(["joker", *parts] if score.joker else parts)
