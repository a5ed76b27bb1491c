from __future__ import annotations

import click

import rollwise
from rollwise.base.text import whole
from rollwise_cli.commands import _options as options

MOST_POSITIONS = 1000


@click.command("practice")
@options.game
@click.option("--count", "-n", type=int, default=10, metavar="N", help="How many.  [default: 10]")
@click.option("--player", metavar="NAME", help="Take mistakes from this player's games only.")
@options.seed
def command(game: str | None, count: int, player: str | None, seed: int | None) -> None:
    """Practise positions in which a natural move is wrong.

    Your own mistakes, from saved games and from practice, come back until you have learned them.

    \b
    Examples:
      rollwise practice
      rollwise practice --game yahtzee --count 20
    """
    from rollwise_cli.terminal.sitting import Sitting

    count = whole(count, "--count", 1, MOST_POSITIONS)
    Sitting(rollwise.game(game), player, seed).run(count)
