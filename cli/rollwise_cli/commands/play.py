from __future__ import annotations

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import rollwise
from rollwise.errors import InputError
from rollwise.text import whole
from rollwise_cli import options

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
def command(coach: bool, save: Path | None, resume: str | None, **setup: Any) -> None:
    """Play a game here, or keep the score of one at the table.

    The game is saved after every move. Type `help` while playing for the moves.

    \b
    Examples:
      rollwise play --bot medium --coach
      rollwise play --game yahtzee --players Ann,Bob --own-dice
      rollwise play --game classic-poker --players You,perfect,easy
      rollwise play --resume
    """
    from rollwise_cli.play.saves import SavedGame
    from rollwise_cli.play.session import Session

    if resume is None:
        match, saved = _start(**setup), SavedGame.new(save)
    else:
        source = click.get_current_context().get_parameter_source
        if any(source(name) is ParameterSource.COMMANDLINE for name in setup):
            raise InputError("A saved game keeps its own rules and players: give --resume alone.")
        match, saved = SavedGame.resume(Path(resume) if resume else save, save)
    Session(match, saved, coach).run()


def _start(
    game: str | None,
    players: str | None,
    bots: tuple[str, ...],
    seed: int | None,
    own_dice: bool,
    **flags: Any,
) -> rollwise.Match:
    from rollwise.rules.files import CLASSIC_POKER, game_id

    house, is_classic = options.house_rules(**flags), game_id(game or "") == CLASSIC_POKER
    if house != rollwise.HouseRules() and not is_classic:
        raise InputError(f"Those house rules are for poker dice: add --game {CLASSIC_POKER}.")
    seats = _seats(players) + [(bot.capitalize(), bot.lower()) for bot in bots]
    if is_classic and players is None and not bots:
        seats.append(("Medium", "medium"))
    whole(len(seats), "The number of seats", 1, MAX_SEATS)
    names = [name for name, _ in seats]
    numbered = [
        f"{name} {names[: n + 1].count(name)}" if bot and names.count(name) > 1 else name
        for n, (name, bot) in enumerate(seats)
    ]
    return rollwise.Match.start(
        house if is_classic else game,
        numbered,
        bots=[bot for _, bot in seats],
        seed=seed,
        own_dice=own_dice,
    )


def _seats(players: str | None) -> list[tuple[str, str | None]]:
    from rollwise.coach.match import BOTS

    if players and players.isdecimal():
        count = whole(int(players[:9]), "The number of seats", 1, MAX_SEATS)
        return [(f"Player {seat + 1}", None) for seat in range(count)]
    names = [name.strip() for name in (players or "You").split(",")]
    return [(n.capitalize(), n.lower()) if n.lower() in BOTS else (n, None) for n in names]
