from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import show_remarks
from rollwise_cli.terminal.new_files import write_file
from rollwise_cli.terminal.output import say_json, table, tell


@click.command("games")
@click.argument("game", required=False, shell_complete=options.complete_game)
@click.option(
    "--write", "path", metavar="FILE", help="Write the rules as a rule file, or to - for stdout."
)
@options.force
@options.as_json
def command(game: str | None, path: str | None, force: bool, as_json: bool) -> None:
    """List the games, or show the rules of one.

    \b
    Examples:
      rollwise games
      rollwise games yatzy
      rollwise games yahtzee --write our-rules.toml
    """
    from rollwise.rules import describe
    from rollwise.rules.files import CLASSIC_POKER, game_id, notes_on
    from rollwise.rules.hands import NAME, HouseRules, house_sentences

    if path is not None:
        if game is None:
            raise InputError(
                say("No game is named."),
                code="usage",
                fix=say("Say which game to write: rollwise games yahtzee --write FILE"),
            )
        _write(rollwise.game(game), path, force)
    elif game is None and as_json:
        say_json({"games": [_data(rules) for rules in rollwise.games()]})
    elif game is None:
        tell(
            "Pick a game with --game, or with ROLLWISE_GAME. The default is dice-poker.", bold=True
        )
        rows = [
            [rules.id, ", ".join(map(str, describe.traits(rules)))] for rules in rollwise.games()
        ]
        table(["Game", "Rules"], [*rows, [CLASSIC_POKER, "no card: see `rollwise hand`"]], left=2)
    elif game_id(game) == CLASSIC_POKER and as_json:
        say_json(
            {
                "game": CLASSIC_POKER,
                "name": NAME,
                "rules": list(map(str, house_sentences(HouseRules()))),
            }
        )
    elif game_id(game) == CLASSIC_POKER:
        tell(NAME, bold=True)
        show_remarks(house_sentences(HouseRules()))
    elif as_json:
        say_json(_data(rollwise.game(game)))
    else:
        rules = rollwise.game(game)
        turn, *bonuses = describe.rule_sentences(rules)
        tell(f"{rules.name}: {turn}", bold=True)
        boxes = [
            (box.name, box.id, describe.box_needs(rules, box), describe.box_pays(box))
            for box in rules.boxes
        ]
        table(["Box", "Id", "Needs", "Points"], boxes, left=4)
        show_remarks([*bonuses, *notes_on(rules)])


def _data(rules: rollwise.Game) -> dict[str, Any]:
    from rollwise.rules.schema import data_of

    return {"game": rules.id, **data_of(rules)}


def _write(rules: rollwise.Game, path: str, force: bool) -> None:
    if path == "-":
        click.echo(rules.to_toml().encode(), nl=False)
        return
    write_file(path, rules.to_toml(), force)
    tell(f"Wrote {printable(path)}. Edit it, then play it with --game {printable(path)}")
