from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise_cli import options, words
from rollwise_cli.answers import show_distribution, show_remarks
from rollwise_cli.output import percent, points, say, say_json, table
from rollwise_cli.waiting import with_progress


@click.command("odds")
@options.card
@options.goal
@options.as_json
def command(as_json: bool, **flags: Any) -> None:
    """Say what to expect from a card, before the turn's first roll.

    \b
    Examples:
      rollwise odds --game yahtzee
      rollwise odds --card "ones=3, fours=12" --target 250
      rollwise odds --open sixes+chance --total 170 --vs "open=ones, total=200"
    """
    asked = options.position(**flags)
    odds = with_progress(lambda show: rollwise.odds(**asked, progress=show), asked["game"])
    if as_json:
        say_json(odds.to_json())
        return
    card, scores = odds.card, odds.scores
    heading = f"{card.game.name}, turn {card.turn}"
    if scores is None:
        about = "" if odds.exact else "about "
        say(f"{heading}: your chance to win is {about}{percent(odds.value)}.", bold=True)
        say("Everyone plays to win, and a tie is shared.")
        show_remarks(words.estimate_remarks(odds))
        return
    what = "more points" if card.total is None else "points"
    expect = f"{points(scores.mean)} {what}, with an SD of {points(scores.sd)}"
    if odds.goal == "target":
        target = asked["target"]
        say(f"{heading}: the best chance of {target} or more is {percent(odds.value)}.", bold=True)
        say(f"Play for points gets there {percent(scores.at_least(target))} of the time.")
        say(f"It averages {expect}:")
    else:
        say(f"{heading}: expect {expect}.", bold=True)
    show_distribution(scores)
    rows = [
        [words.box_name(card.game, id), points(mean)] for id, mean in (odds.boxes or {}).items()
    ]
    rows += [] if odds.extra_bonus is None else [["Extra bonus", points(odds.extra_bonus)]]
    table(["Open box", "Expected"], rows)
    bonus = odds.upper_bonus
    remarks = [] if bonus is None else [f"The chance of the upper bonus is {percent(bonus)}."]
    show_remarks(remarks + [words.TO_COME] * (card.total is None))
