from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise.base.text import counted
from rollwise.cards.card import rerolls
from rollwise.rules.dice import show_dice
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import show_distribution, show_remarks
from rollwise_cli.terminal.output import percent, points, say, say_json, table
from rollwise_cli.terminal.waiting import with_progress
from rollwise_cli.wording import words


@click.command("odds")
@options.dice
@options.rolls_left
@options.card
@options.goal
@options.for_
@options.as_json
def command(dice: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Say what to expect from a card, or the chance of making something.

    Give the dice to ask from the middle of a turn.

    \b
    Examples:
      rollwise odds --for large-straight
      rollwise odds 23356 --rolls-left 1 --for 333
      rollwise odds --game yahtzee
      rollwise odds --game yahtzee --card "ones=3, fours=12" --for upper-bonus
      rollwise odds --card "ones=3, fours=12" --target 250
      rollwise odds --open sixes+chance --total 170 --vs "open=ones, total=200"
    """
    typed, poker = options.typed_dice(dice, "odds 13244") if dice else (None, False)
    asked = options.position(dice=typed, **flags)
    odds = with_progress(lambda show: rollwise.odds(**asked, progress=show), asked["game"])
    if as_json:
        say_json(odds.to_json())
        return
    heading = words.heading(odds)
    if odds.dice:
        left = words.rerolls_in_hand(odds.rolls_left or 0)
        heading += f", {show_dice(odds.dice, poker)} with {left}"
    if odds.scores is None:
        _show_chance(odds, heading)
    else:
        _show_scores(odds, odds.scores, heading, asked["target"])


def _show_chance(odds: rollwise.Odds, heading: str) -> None:
    chance = ("" if odds.exact else "about ") + percent(odds.value)
    if odds.goal == "duel":
        say(f"{heading}: your chance to win is {chance}.", bold=True)
        say("Everyone plays to win, and a tie is shared.")
    elif odds.goal == "box":
        rolls = counted(rerolls(odds.card) + 1, "roll")
        when = "this turn" if odds.dice else f"a turn of {rolls}"
        say(f"{heading}: the best chance {odds.aim} in {when} is {chance}.", bold=True)
        say(words.BOX_ALONE)
    else:
        say(f"{heading}: the best chance {odds.aim} is {chance}.", bold=True)
        say("This plays for nothing else. Leave out --for to see its chance in play for points.")
    show_remarks(words.estimate_remarks(odds))


def _show_scores(
    odds: rollwise.Odds, scores: rollwise.Distribution, heading: str, target: int | None
) -> None:
    card, game = odds.card, odds.card.game
    what = "more points" if card.total is None else "points"
    expect = f"{points(scores.mean)} {what}, with an SD of {points(scores.sd)}"
    if target is None:
        say(f"{heading}: expect {expect}.", bold=True)
    else:
        say(f"{heading}: the best chance of {target} or more is {percent(odds.value)}.", bold=True)
        say(f"Play for points gets there {percent(scores.at_least(target))} of the time.")
        say(f"It averages {expect}:")
    show_distribution(scores)
    means, scratched = odds.boxes or {}, odds.scratched or {}
    rows = [
        [words.box_name(game, id), points(means[id]), percent(scratched[id], 1)] for id in means
    ]
    rows += [] if odds.extra_bonus is None else [["Extra bonus", points(odds.extra_bonus), ""]]
    misses_count = any(box.miss for box in game.boxes)
    table(["Open box", "Expected", "Missed" if misses_count else "Scratched"], rows)
    remarks = [words.TO_COME] * (card.total is None)
    if odds.upper_bonus is not None:
        what = "the upper bonus" if game.bonus_points else "avoiding the upper penalty"
        remarks.insert(0, f"The chance of {what} is {percent(odds.upper_bonus)}.")
    show_remarks(remarks)
