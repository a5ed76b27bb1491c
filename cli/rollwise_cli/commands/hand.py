from __future__ import annotations

from dataclasses import replace
from typing import Any

import click

import rollwise
from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import counted, whole
from rollwise.rules.hands import DICE, MAX_PLAYERS
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import show_hand
from rollwise_cli.terminal.output import say_json, table, tell
from rollwise_cli.wording.figures import percent


@click.command("hand")
@options.dice
@options.rolls_left
@click.option(
    "--rolls", type=int, metavar="N", help="The rolls that each player has.  [default: 3]"
)
@click.option(
    "--vs",
    metavar="DICE",
    help="Play to beat these dice, which the other player will reroll after you.",
)
@click.option("--beat", metavar="HAND", help="The best hand so far.")
@click.option("--tied", type=int, metavar="N", help="How many hold that hand.  [default: 1]")
@click.option(
    "--players-after",
    type=int,
    metavar="N",
    help="Players still to roll after you.  [default: 1, or 0 with --beat]",
)
@click.option(
    "--players", type=int, metavar="N", help="How many play. Without dice, show each seat's share."
)
@options.house
@click.option("--leader-took", type=int, metavar="N", help="The rolls that the first player took.")
@options.why
@options.show_all
@options.as_json
def command(
    dice: tuple[str, ...],
    players: int | None,
    why: str | None,
    show_all: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Advise on classic poker dice, where the best hand wins.

    \b
    Examples:
      rollwise hand AAK109
      rollwise hand AAK109 --beat KKQQJ --players-after 2 --rolls-left 1
      rollwise hand 66521 --wild 1 --no-kickers
      rollwise hand 22345 --rolls 2 --vs 66612
      rollwise hand --players 4
    """
    names = ("straights", "no_kickers", "leader_sets_rolls", "wild")
    house = options.house_rules(*(flags.pop(name) for name in names))
    if (rolls := flags.pop("rolls")) is not None:
        house = replace(house, rolls=rolls)
    if not (dice or why) and players is not None and all(flag is None for flag in flags.values()):
        _show_seats(rollwise.seats(players, house=house), as_json)
        return
    dice, why = options.roll_and_why(dice, why, DICE)
    typed, poker = options.typed_dice(dice, "hand AAK109, or rollwise hand --players 4")
    if players is not None:
        if flags["beat"] is not None or flags["players_after"] is not None:
            raise InputError(
                say("--players does not say where you sit."),
                code="usage",
                fix=say("Use --players-after N alone."),
            )
        flags["players_after"] = whole(players, "--players", 2, MAX_PLAYERS) - 1
    advice = rollwise.advise_hand(typed, house=house, **flags)
    against = options.named_move(why, None, advice, poker)
    if as_json:
        say_json(advice.to_json())
    else:
        show_hand(advice, poker, show_all, why=why is not None, against=against)


def _show_seats(seats: rollwise.Seats, as_json: bool) -> None:
    if as_json:
        say_json(seats.to_json())
        return
    best = seats.shares.index(max(seats.shares)) + 1
    players = f"{len(seats.shares)} perfect players"
    tell(f"Classic poker dice, {players}: seat {best} does best.", bold=True)
    tell(f"Each has up to {counted(seats.rolls, 'roll')}.")
    table(["Seat", "Pot share"], [(n, percent(share)) for n, share in enumerate(seats.shares, 1)])
    table(["Winning hand", "How often"], [(rank, percent(p)) for rank, p in seats.ranks.items()])
