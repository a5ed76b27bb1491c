from __future__ import annotations

import os

import click

import rollwise
from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise.rules.dice import show_dice
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.new_files import check_free, write_file
from rollwise_cli.terminal.output import say_json, table, tell
from rollwise_cli.terminal.waiting import with_progress
from rollwise_cli.wording import cheat_page, cheat_sheets as words


@click.command("cheatsheet")
@options.game
@click.option(
    "--output",
    "-o",
    type=click.Path(),
    metavar="FILE",
    help="Write it to an .html file that prints on one page.",
)
@click.option("--simple", is_flag=True, help="At most 6 rules, with no sums to do.")
@options.force
@options.as_json
def command(game: str | None, output: str | None, simple: bool, force: bool, as_json: bool) -> None:
    """Make a one-page strategy to follow at the table.

    It has a par for each box and at most 12 rules for what to keep, and says exactly what they
    score on average. House rules take a search, whose result is stored.

    \b
    Examples:
      rollwise cheatsheet --simple
      rollwise cheatsheet --game yahtzee -o sheet.html
    """
    rules = rollwise.game(game)
    if output is not None:
        output = os.path.expanduser(output)
        _check(output, force)
    sheet = with_progress(
        lambda show: rollwise.cheatsheet(rules, simple=simple, progress=show), rules
    )
    if output is not None:
        write_file(output, cheat_page.page(sheet), force)
    if as_json:
        say_json(sheet.to_json() | ({"path": output} if output else {}))
        return
    tell(f"{words.title(sheet)}.", bold=True)
    tell(words.promise(sheet))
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
    tell(words.KEEP_TITLE, bold=True)
    tell(first_note)
    for number, (rule, example) in enumerate(zip(sheet.keep_rules, sheet.examples, strict=True), 1):
        tell(f"{number:4}. {rule}")
        if example:
            roll, keep = show_dice(example.roll), show_dice(example.keep) or "none"
            tell(f"      Of {roll}, keep {'all' if keep == roll else keep}.", dim=True)
    for note in other_notes:
        tell(note)
    tell()
    tell(words.BOX_TITLE, bold=True)
    if sheet.simple:
        for note, lines in words.box_lists(sheet):
            tell(note)
            for number, line in enumerate(lines, 1):
                tell(f"{number:4}. {line}")
    else:
        for note in sheet.box_notes:
            tell(note)
        table(*words.par_table(sheet))
    for sentence in words.worst_blunder(sheet):
        tell()
        tell(sentence)
