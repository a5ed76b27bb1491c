from __future__ import annotations

import os
from typing import Any, NamedTuple

import click

import rollwise
from rollwise.base.errors import InputError, TableNeededError, TooLargeError
from rollwise.base.sentences import Sentence, pattern, say
from rollwise.base.text import printable
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import show_remarks
from rollwise_cli.terminal.new_files import write_file
from rollwise_cli.terminal.output import say_json, table, tell
from rollwise_cli.terminal.waiting import with_progress


@click.command("games")
@click.argument("game", required=False, shell_complete=options.complete_game)
@click.option(
    "--write", "path", metavar="FILE", help="Write the rules as a rule file, or to - for stdout."
)
@options.force
@options.as_json
def command(game: str | None, path: str | None, force: bool, as_json: bool) -> None:
    """List the games, or show the rules of one, and for a rule file what best play averages.

    \b
    Examples:
      rollwise games
      rollwise games yatzy
      rollwise games yahtzee --write our-rules.toml
    """
    from rollwise.rules import describe
    from rollwise.rules.files import CLASSIC_POKER, is_classic_poker, notes_on
    from rollwise.rules.hands import NAME, HouseRules, house_sentences
    from rollwise.rules.rules import column_boxes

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
    elif is_classic_poker(game) and as_json:
        say_json(
            {
                "game": CLASSIC_POKER,
                "name": NAME,
                "rules": list(map(str, house_sentences(HouseRules()))),
            }
        )
    elif is_classic_poker(game):
        tell(NAME, bold=True)
        show_remarks(house_sentences(HouseRules()))
    elif as_json:
        rules = rollwise.game(game)
        averages = {each.game.id: each.value for each in _averages(rules)}
        say_json(_data(rules) | ({"best_play": averages} if averages else {}))
    else:
        rules = rollwise.game(game)
        turn, *bonuses = describe.rule_sentences(rules)
        tell(f"{rules.name}: {turn}", bold=True)
        boxes = [
            (box.name, box.id, describe.box_needs(rules, box), describe.box_pays(box))
            for box in column_boxes(rules)
        ]
        table(["Box", "Id", "Needs", "Points"], boxes, left=4)
        show_remarks([*bonuses, *notes_on(rules)])
        show_remarks(_averages_in_words(_averages(rules)))


class _Average(NamedTuple):
    game: rollwise.Game
    #: None if that takes a solve which is too long to start unasked.
    value: float | None
    exact: bool = True


def _averages(rules: rollwise.Game) -> list[_Average]:
    """For a rule file: what best play averages in it, and in the game that it extends."""
    from rollwise.rules.files import built_in_ids, rules_extended_by

    # A pipe cannot be read a second time.
    if rules.source in built_in_ids() or not os.path.isfile(rules.source):
        return []
    base = rules_extended_by(rules)
    return [_average(rollwise.game(each)) for each in (rules, base) if each]


def _average(game: rollwise.Game) -> _Average:
    from rollwise.goals.points import POINTS, expected_score

    card = game.card()
    try:
        value = with_progress(lambda show: expected_score(card, show))
    except (TableNeededError, TooLargeError):
        return _Average(game, None)
    return _Average(game, value, POINTS.outlook(card, None).exact)


def _averages_in_words(averages: list[_Average]) -> list[Sentence]:
    from rollwise.store.files import to_solve

    found = []
    for game, value, exact in averages:
        if value is None:
            text = pattern("To see what best play averages in {game}, first run: {solve}")
            found.append(text.filled(game=game.name, solve=to_solve(game)))
        elif exact:
            text = pattern("Best play averages {points:.2f} points in {game}.")
            found.append(text.filled(game=game.name, points=value))
        else:
            text = pattern("Learned play averages about {points:.0f} points in {game}.")
            found.append(text.filled(game=game.name, points=value))
    values = [each.value for each in averages if each.exact and each.value is not None]
    if len(values) == 2:
        found.append(
            say("So these rules are worth {change:+.2f} points.", change=values[0] - values[1])
        )
    return found


def _data(rules: rollwise.Game) -> dict[str, Any]:
    from rollwise.rules.schema import data_of

    return {"game": rules.id, **data_of(rules)}


def _write(rules: rollwise.Game, path: str, force: bool) -> None:
    if path == "-":
        click.echo(rules.to_toml().encode(), nl=False)
        return
    write_file(path, rules.to_toml(), force)
    tell(f"Wrote {printable(path)}. Edit it, then play it with --game {printable(path)}")
