from __future__ import annotations

from pathlib import Path

import click

from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.base.text import listed, printable
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.output import note, tell


@click.command("site")
@click.argument("folder", type=click.Path())
@click.option(
    "--game",
    "-g",
    "games",
    multiple=True,
    metavar="NAME|FILE",
    shell_complete=options.complete_game,
    help="A game to offer. Repeat it for more; the page opens with the first.  "
    "[default: every built-in game whose table is small]",
)
def command(folder: str, games: tuple[str, ...]) -> None:
    """Write the page as static files, which work offline on a phone.

    Put FOLDER on any web host. Building it needs Node.js with npm.

    \b
    Examples:
      rollwise site public
      rollwise site public --game our-rules.toml --game yahtzee
    """
    from rollwise_cli.site.build import MB, build_site
    from rollwise_cli.site.folder import check_folder, write_folder

    if not folder:
        raise InputError(
            say("The folder's name is empty."), code="usage", fix=say("Try: rollwise site public")
        )
    path = Path(folder).expanduser()
    check_folder(path)
    site = build_site(games, _announcer())
    write_folder(path, site.files)
    names = [*(game.name for game in site.games), "poker dice"]
    size = sum(map(len, site.files.values()))
    tell(f"Wrote {printable(folder)}, with {listed(names, 'and')}.", bold=True)
    tell(f"It takes {size / MB:.1f} MB, and a first visit fetches {site.first_visit / MB:.1f} MB.")
    tell("Put it on any web host. Installing it and playing offline need HTTPS.")
    tell("To try it here, run `python -m http.server -b localhost` in it.")


def _announcer() -> Progress:
    """Names each step once. They are many and short, which suits no bar."""
    seen = set()

    def announce(task: str, _share: float) -> None:
        if task not in seen:
            seen.add(task)
            note(f"{task}...")

    return announce
