from __future__ import annotations

import click

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise_cli.terminal.output import write


@click.command("help")
@click.argument("names", nargs=-1, metavar="[COMMAND]")
@click.pass_context
def command(ctx: click.Context, names: tuple[str, ...]) -> None:
    """List the commands, or explain one.

    \b
    Examples:
      rollwise help
      rollwise help advise
      rollwise help tables export
    """
    about = ctx.find_root()
    for name in names:
        group = about.command
        found = group.get_command(about, name) if isinstance(group, click.Group) else None
        if found is None:
            path = about.command_path
            raise InputError(
                say("`{path}` has no command {name}.", path=path, name=quoted(name)),
                code="unknown-command",
                fix=say("See `{path} --help`.", path=path),
            )
        about = click.Context(found, parent=about, info_name=name)
    write(about.get_help())
