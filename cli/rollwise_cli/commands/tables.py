from __future__ import annotations

import os
import sys

import click

import rollwise
from rollwise.base.errors import InputError, TableError
from rollwise.base.sentences import say, say_counted
from rollwise.base.text import counted, printable
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.new_files import check_free
from rollwise_cli.terminal.output import fail, is_terminal, say_json, table, tell
from rollwise_cli.terminal.waiting import with_progress

# Unlike --game elsewhere, this picks among tables, so the environment has no say in it.
_of_game = click.option(
    "--game",
    "-g",
    metavar="NAME|FILE",
    shell_complete=options.complete_game,
    help="Only this game's tables.",
)
_of_goal = click.option("--goal", metavar="points|target|duel", help="Only tables for this goal.")


@click.group("tables")
def command() -> None:
    """Look after stored tables. They live in $ROLLWISE_TABLES, or in your cache folder.

    \b
    Examples:
      rollwise tables list
      rollwise tables export yahtzee.npz --game yahtzee
      rollwise tables remove --game yatzy
    """


@command.command("list")
@_of_game
@_of_goal
@options.as_json
def list_(game: str | None, goal: str | None, as_json: bool) -> None:
    """List the tables."""
    _show(rollwise.list_tables(game, goal), as_json)


@command.command()
@_of_game
@_of_goal
@options.as_json
def verify(game: str | None, goal: str | None, as_json: bool) -> int:
    """Check every byte of the tables."""
    found = rollwise.list_tables(game, goal, verify=True)
    _show(found, as_json)
    if damaged := sum(stored.status not in ("ok", "unfinished") for stored in found):
        cause = say_counted(
            "{count} table cannot be used.", "{count} tables cannot be used.", damaged
        )
        fix = say("`rollwise solve` with the same game and goal builds a table again.")
        return fail(TableError(cause, code="bad-table", fix=fix))
    return 0


@command.command()
@click.argument("file", type=click.Path())
@options.game
@options.force
@options.as_json
def export(file: str, game: str | None, force: bool, as_json: bool) -> None:
    """Write each state and its expected points to come to a .csv, .npz or .parquet FILE."""
    check_free(file, force)
    rules = rollwise.game(game)
    count = with_progress(lambda show: rollwise.export_table(file, rules, progress=show), rules)
    if as_json:
        say_json({"game": rules.id, "states": count, "path": file})
    else:
        tell(f"{rules.name}: wrote {count:,} states to {printable(file)}.")


@command.command()
@_of_game
@_of_goal
@click.option("--all", "everything", is_flag=True, help="Remove the tables of every game.")
@click.option("--yes", is_flag=True, help="Remove a duel table too, without asking.")
@options.as_json
def remove(game: str | None, goal: str | None, everything: bool, yes: bool, as_json: bool) -> None:
    """Delete tables. A duel table goes only if you name its goal or agree."""
    if not (game or goal or everything):
        raise InputError(
            say("No tables are named."),
            code="usage",
            fix=say("Say which tables to remove: --game NAME, --goal GOAL or --all."),
        )
    found = rollwise.list_tables(game, goal)
    slow = [stored for stored in found if stored.goal == "duel" and not (yes or goal)]
    question = "Remove the duel table too? It takes long to build again."
    if slow and is_terminal(sys.stdin) and click.confirm(question, err=True):
        slow = []
    removed = [stored for stored in found if stored not in slow]
    for stored in removed:
        rollwise.remove_table(stored)
    if as_json:
        say_json({"removed": [t.to_json() for t in removed], "kept": [t.to_json() for t in slow]})
    else:
        kept = f" Kept {counted(len(slow), 'duel table')}: --yes removes those too." if slow else ""
        tell(f"Removed {counted(len(removed), 'table')}.{kept}")


def _show(found: list[rollwise.StoredTable], as_json: bool) -> None:
    from rollwise.store.cost import show_bytes
    from rollwise.store.files import folder

    if as_json:
        say_json({"folder": folder(), "tables": [stored.to_json() for stored in found]})
        return
    tell(f"{counted(len(found), 'table')} in {printable(folder())}", bold=True)
    rows = [
        [
            stored.game,
            stored.goal + (f" to {stored.up_to}" if stored.up_to else ""),
            os.path.basename(stored.path),
            stored.status,
            show_bytes(stored.bytes),
        ]
        for stored in found
    ]
    if rows:
        table(["Game", "Goal", "File", "Status", "Size"], rows, left=4)
