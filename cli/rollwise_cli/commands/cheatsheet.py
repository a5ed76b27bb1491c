from __future__ import annotations

import os

import click

import rollwise
from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.new_files import check_free, write_file
from rollwise_cli.terminal.output import say_json, table, tell
from rollwise_cli.terminal.waiting import with_progress
from rollwise_cli.wording import cheat_page


@click.command("cheatsheet")
@options.game
@click.option(
    "--output",
    "-o",
    type=click.Path(),
    metavar="FILE",
    help="Write it to an .html file that prints on one page.",
)
@options.force
@options.as_json
def command(game: str | None, output: str | None, force: bool, as_json: bool) -> None:
    """Make a one-page strategy to follow at the table.

    It has a par for each box and at most 12 rules for what to keep, and says exactly what they
    score on average. The first one for a game takes a search, whose result is stored.

    \b
    Examples:
      rollwise cheatsheet
      rollwise cheatsheet --game yahtzee -o sheet.html
    """
    rules = rollwise.game(game)
    if output is not None:
        output = os.path.expanduser(output)
        _check(output, force)
    sheet = with_progress(lambda show: rollwise.cheatsheet(rules, progress=show), rules)
    if output is not None:
        write_file(output, cheat_page.page(sheet), force)
    if as_json:
        say_json(sheet.to_json() | ({"path": output} if output else {}))
        return
    tell(f"{cheat_page.title(sheet)}.", bold=True)
    tell(cheat_page.promise(sheet))
    if output is None:
        _show(sheet)
    else:
        tell(f"Wrote {printable(output)}. Open it in a browser to print it.")


def _check(path: str, force: bool) -> None:
    """Better to fail now than after a search."""
    name = printable(path)
    if not path.lower().endswith((".html", ".htm")):
        raise InputError(
            say("{file} must be a file that ends in .html, such as sheet.html.", file=name or '""'),
            code="not-html",
            fix=say("A browser can print that, or save it as a PDF."),
        )
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(
            say("There is no folder for {file}.", file=name),
            code="no-folder",
            fix=say("Make it, or choose another name."),
        )
    check_free(path, force)


def _show(sheet: rollwise.CheatSheet) -> None:
    first_note, *other_notes = sheet.keep_notes
    tell()
    tell(cheat_page.KEEP_TITLE, bold=True)
    tell(first_note)
    for number, rule in enumerate(sheet.keep_rules, 1):
        tell(f"{number:4}. {rule}")
    for note in other_notes:
        tell(note)
    tell()
    tell(cheat_page.BOX_TITLE, bold=True)
    for note in sheet.box_notes:
        tell(note)
    table(*cheat_page.par_table(sheet))
