from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import rollwise
from rollwise.base.errors import InputError
from rollwise.base.sentences import Command, say
from rollwise.base.text import whole
from rollwise_cli.commands import _options as options

if TYPE_CHECKING:
    from rollwise.reading.game import CardLike

MAX_SEATS = 6


@click.command("play")
@options.game
@click.option(
    "--players",
    metavar="LIST",
    help="The seats in playing order: names, or the bots easy, medium and perfect.  [default: You]",
)
@click.option("--bot", "bots", multiple=True, metavar="easy|medium|perfect", help="Add a bot.")
@options.seed
@click.option("--own-dice", is_flag=True, help="People roll real dice and type them.")
@click.option(
    "--card",
    "-c",
    "cards",
    metavar="CARD|FILE",
    multiple=True,
    help="Join a game from its score sheet, or from a card for each seat.",
)
@click.option("--coach", is_flag=True, help="Show each move's loss at once.")
@click.option("--save", type=click.Path(path_type=Path), metavar="FILE", help="Where to save it.")
@click.option(
    "--resume",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Go on with a saved game.  [default: the latest unfinished one]",
)
@options.house
@click.option("--rolls", type=int, metavar="N", help="Poker dice: the rolls that each player has.")
@click.option(
    "--in-the-open",
    is_flag=True,
    help="Poker dice: both roll, and see the dice, before any reroll.",
)
def command(coach: bool, save: Path | None, resume: str | None, **setup: Any) -> None:
    """Play a game here, or keep the score of one at the table.

    The game is saved after every move. Type `help` while playing for the moves.

    \b
    Examples:
      rollwise play --bot medium --coach
      rollwise play --game yahtzee --players Ann,Bob --own-dice
      rollwise play --game classic-poker --players You,perfect,easy
      rollwise play --game classic-poker --rolls 2 --in-the-open
      rollwise play --own-dice --card sheet.csv
      rollwise play --resume
    """
    from rollwise_cli.terminal.play.saves import SavedGame
    from rollwise_cli.terminal.play.session import Session

    if resume is None:
        match, saved = _start(**setup), SavedGame.new(save)
    else:
        source = click.get_current_context().get_parameter_source
        if any(source(name) is ParameterSource.COMMANDLINE for name in setup):
            raise InputError(
                say("A saved game keeps its own rules and players."),
                code="flags-conflict",
                fix=say("Give {flag} alone.", flag=Command("--resume")),
            )
        match, saved = SavedGame.resume(Path(resume) if resume else save, save)
    Session(match, saved, coach).run()


def _start(
    game: str | None,
    players: str | None,
    bots: tuple[str, ...],
    seed: int | None,
    own_dice: bool,
    cards: tuple[str, ...],
    rolls: int | None,
    in_the_open: bool,
    **flags: Any,
) -> rollwise.Match:
    from rollwise.match.variants import variant
    from rollwise.rules.files import CLASSIC_POKER

    kind = variant(game)
    house = replace(options.house_rules(**flags), in_the_open=in_the_open)
    house = house if rolls is None else replace(house, rolls=rolls)
    if kind.scorecard and (house != rollwise.HouseRules() or rolls is not None):
        raise InputError(
            say("Those house rules are for poker dice."),
            code="flags-conflict",
            fix=say("Add {flag}.", flag=Command(f"--game {CLASSIC_POKER}")),
        )
    given: list[CardLike] = list(map(options.card_or_file, cards))
    seats = _seats(players)
    if kind.scorecard and len(given) == 1 and isinstance(given[0], Path):
        on_sheet = _sheet(kind.scorecard, given[0], players)
        seats, given = [(name, None) for name in on_sheet], list(on_sheet.values())
    elif players is None and given[1:] and not bots:
        seats = _seats(str(len(given)))
    seats += [(bot.capitalize(), bot.lower()) for bot in bots]
    if given and kind.scorecard and len(given) != len(seats):
        cause = say("Give a card for each seat: {seats}, not {n}.", seats=len(seats), n=len(given))
        raise InputError(cause, code="cards-for-players")
    if players is None and len(seats) < kind.players[0]:
        seats.append(("Medium", "medium"))
    whole(len(seats), say("The number of seats"), 1, MAX_SEATS)
    names = [name for name, _ in seats]
    numbered = [
        f"{name} {names[: n + 1].count(name)}" if bot and names.count(name) > 1 else name
        for n, (name, bot) in enumerate(seats)
    ]
    return rollwise.Match.start(
        kind.scorecard or house,
        numbered,
        bots=[bot for _, bot in seats],
        seed=seed,
        own_dice=own_dice,
        cards=given or None,
    )


def _sheet(game: rollwise.Game, path: Path, players: str | None) -> dict[str, rollwise.Card]:
    """The sheet's cards in playing order, or those of the named players in the order given."""
    from rollwise.match.seating import first_player
    from rollwise.reading.sheets.sheet import read_sheet

    sheet = read_sheet(game, path, False)
    if players is not None:
        names = [name.strip() for name in players.split(",")]
        if len({card.player for card in sheet.cards}) == 1 and not names[1:]:
            return {names[0]: sheet.card(None)}
        return {name: sheet.card(name) for name in names}
    everyone = sheet.everyone()
    names, cards = list(everyone), list(everyone.values())
    first = first_player(cards)
    seats = [*range(first, len(cards)), *range(first)]
    return {names[seat] or "You": cards[seat] for seat in seats}


def _seats(players: str | None) -> list[tuple[str, str | None]]:
    from rollwise.match.seating import BOTS

    if players and players.isdecimal():
        count = whole(int(players[:9]), say("The number of seats"), 1, MAX_SEATS)
        return [(f"Player {seat + 1}", None) for seat in range(count)]
    names = [name.strip() for name in (players or "You").split(",")]
    return [(n.capitalize(), n.lower()) if n.lower() in BOTS else (n, None) for n in names]
