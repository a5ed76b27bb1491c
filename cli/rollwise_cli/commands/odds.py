from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise.base.sentences import all_of, paragraph, say
from rollwise.base.text import counted
from rollwise.cards.card import first_moment
from rollwise.rules.dice import show_dice
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import (
    TO_COME,
    estimate_remarks,
    finished_remarks,
    heading,
    show_distribution,
    show_remarks,
)
from rollwise_cli.terminal.output import say_json, table, tell
from rollwise_cli.terminal.waiting import with_progress
from rollwise_cli.wording.answers import BOX_ALONE, TURN_ALONE, bonus_rolls_counted
from rollwise_cli.wording.figures import chance_within, percent, points
from rollwise_cli.wording.words import box_name, roll_words


@click.command("odds")
@options.dice
@options.rolls_left
@options.announced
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
    title = heading(odds)
    if odds.dice:
        title += f", {roll_words(show_dice(odds.dice, poker), odds.rolls_left or 0)}"
    if odds.goal == "this-turn":
        most = say(
            "{title}: the most that this turn can average is {points} points.",
            title=title,
            points=points(odds.value),
        )
        tell(most, bold=True)
        tell(paragraph([TURN_ALONE, *bonus_rolls_counted(odds.card)]))
    elif odds.shares is not None:
        _show_shares(odds, odds.shares, title)
    elif odds.goal == "points" and odds.scores is None:
        _show_mean(odds, title)
    elif odds.scores is None:
        _show_chance(odds, title)
    else:
        _show_scores(odds, odds.scores, title, asked["target"])


def _show_shares(odds: rollwise.Odds, shares: tuple[float, ...], title: str) -> None:
    own, *others = (chance_within(share, odds.margin) for share in shares)
    if odds.exact:
        tell(say("{title}: your chance to win is {chance}.", title=title, chance=own), bold=True)
        tell(say("Everyone plays to win, and a tie is shared."))
    else:
        estimated = say(
            "{title}: your estimated chance to win is {chance}.", title=title, chance=own
        )
        tell(estimated, bold=True)
        tell(say("A tie is shared."))
    if len(others) > 1:
        tell(say("In the order given, the others have {chances}.", chances=all_of(others)))
    show_remarks([*finished_remarks(odds), *estimate_remarks(odds)])


def _show_mean(odds: rollwise.Odds, title: str) -> None:
    mean = points(odds.value) if odds.exact else f"about {points(odds.value, 0)}"
    what = "more points" if odds.card.total is None else "points"
    tell(f"{title}: expect {mean} {what}.", bold=True)
    tell("A game with columns has no chart of final scores. For a chance, give --target N.")
    show_remarks(estimate_remarks(odds))


def _show_chance(odds: rollwise.Odds, title: str) -> None:
    chance = chance_within(odds.value, odds.margin)
    best = "the best chance" if odds.exact else "the estimated best chance"
    if odds.goal == "box":
        rolls = counted(len(first_moment(odds.card).onward()), "roll")
        when = "this turn" if odds.dice else f"a turn of {rolls}"
        tell(f"{title}: {best} {odds.aim} in {when} is {chance}.", bold=True)
        tell(paragraph([BOX_ALONE, *bonus_rolls_counted(odds.card)]))
    else:
        tell(f"{title}: {best} {odds.aim} is {chance}.", bold=True)
    if odds.goal == "upper-bonus":
        tell("This plays for nothing else. Leave out --for to see its chance in play for points.")
    show_remarks(estimate_remarks(odds))


def _show_scores(
    odds: rollwise.Odds, scores: rollwise.Distribution, title: str, target: int | None
) -> None:
    card, game = odds.card, odds.card.game
    what = "more points" if card.total is None else "points"
    expect = f"{points(scores.mean)} {what}, with an SD of {points(scores.sd)}"
    if target is None:
        tell(f"{title}: expect {expect}.", bold=True)
    else:
        tell(f"{title}: the best chance of {target} or more is {percent(odds.value)}.", bold=True)
        tell(f"Play for points gets there {percent(scores.at_least(target))} of the time.")
        tell(f"It averages {expect}:")
    show_distribution(scores)
    means, scratched = odds.boxes or {}, odds.scratched or {}
    rows: list[list[object]] = [
        [box_name(game, id), points(means[id]), percent(scratched[id], 1)] for id in means
    ]
    if odds.extra_bonus is not None:
        rows.append(["Extra bonus", points(odds.extra_bonus), ""])
    misses_count = any(box.miss for box in game.boxes)
    table(["Open box", "Expected", "Missed" if misses_count else "Scratched"], rows)
    remarks = [TO_COME] if card.total is None else []
    if odds.upper_bonus is not None:
        what = "the upper bonus" if game.bonus_points else "avoiding the upper penalty"
        remarks.insert(0, f"The chance of {what} is {percent(odds.upper_bonus)}.")
    show_remarks(remarks)
