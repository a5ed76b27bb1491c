from __future__ import annotations

import os
from importlib.util import find_spec

import click

from rollwise.base.errors import RollwiseError
from rollwise.base.sentences import say


@click.command("serve")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="H",
    help="Where to listen. 0.0.0.0 lets in a phone, and anyone else on the network.  "
    "[default: this machine only]",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    metavar="N",
    help="0 takes any free port.  [default: 8765]",
)
@click.option(
    "--game",
    "-g",
    "games",
    multiple=True,
    metavar="NAME|FILE",
    help="The game that the page opens with. Repeat it to offer more rule files.  "
    "[default: $ROLLWISE_GAME, or dice-poker]",
)
def command(host: str, port: int, games: tuple[str, ...]) -> None:
    """Start a page for the score, advice, reviews and practice.

    \b
    Examples:
      rollwise serve
      rollwise serve --host 0.0.0.0
      rollwise serve --game our-rules.toml
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise RollwiseError(
            say("The page needs the extra web."),
            code="missing-extra",
            fix=say('Run `pip install ".[web]"` in a clone, or `pip install fastapi uvicorn`.'),
        )
    from rollwise_cli.views import Catalog
    from rollwise_cli.web.server import serve

    usual = os.environ.get("ROLLWISE_GAME")
    serve(Catalog(games or ([usual] if usual else [])), host, port)
