from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import click

import rollwise
from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.progress import Progress, Solving
from rollwise.base.sentences import Command, all_of, one_of, say
from rollwise.base.text import printable, quoted
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.output import say_json, tell
from rollwise_cli.terminal.waiting import with_progress


class _Found(NamedTuple):
    path: Path
    match: rollwise.Match
    #: One game of a folder must not hold up the others, and its bots need no advice.
    is_in_folder: bool


@click.command("review")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@options.game
@click.option("--player", metavar="NAME", help="Only this player.")
@click.option("--all", "show_all", is_flag=True, help="Show every game, decision and reason.")
@options.as_json
def command(
    files: tuple[Path, ...], game: str | None, player: str | None, show_all: bool, as_json: bool
) -> None:
    """Judge a game, or find your weaknesses over several.

    With no file, it takes your saved games. A folder, or several files with the oldest first, gives
    a trend too. --game is for records that name none.

    \b
    Examples:
      rollwise review
      rollwise review game.txt
      rollwise review our-games --player Ann
    """
    from rollwise_cli.terminal.reviews import show_review

    found = _find(files, game)
    _check_player(found, player)
    reviews = with_progress(lambda show: _reviews(found, player, show))
    if found[1:] or found[0].is_in_folder:
        _show_several(reviews, show_all, as_json)
    elif as_json:
        say_json(reviews[0][1].to_json())
    else:
        show_review(reviews[0][1], show_all)


def _find(paths: tuple[Path, ...], game: str | None) -> list[_Found]:
    from rollwise_cli.terminal.play.saves import saves_folder
    from rollwise_cli.terminal.stored import records_in

    found = []
    for path in paths or [saves_folder()]:
        if path.is_dir():
            found += [_Found(file, match, True) for file, match in records_in(path, game)]
        elif paths:
            found.append(_Found(path, rollwise.read_record(path, game), False))
    found = [one for one in found if not one.is_in_folder or _has_begun(one.match)]
    if not found:
        where = all_of(printable(str(path)) for path in paths or [saves_folder()])
        raise InputError(
            say("No game to review in {where}.", where=where),
            code="no-games",
            fix=say("Name a record, or try {command}.", command=Command("rollwise play")),
        )
    return found


def _has_begun(match: rollwise.Match) -> bool:
    return bool(match.corrections) or any(step.move for step in match.steps)


def _check_player(found: list[_Found], name: str | None) -> None:
    names = {player.casefold(): player for one in found for player in one.match.players}
    if name is not None and name.casefold() not in names:
        raise InputError(
            say("No player is called {name}.", name=quoted(name)),
            code="unknown-player",
            fix=say("Use {choices}.", choices=one_of(map(quoted, names.values()))),
        )


def _reviews(
    found: list[_Found], player: str | None, progress: Progress
) -> list[tuple[Path, rollwise.Review]]:
    from rollwise.coach.review import player_review
    from rollwise_cli.terminal.reviews import seats_of
    from rollwise_cli.terminal.stored import remembered_review, warn_of_skipping

    reviews, has_people = [], any(None in one.match.bots for one in found)

    def tell_of_solves(task: str, share: float) -> None:
        if isinstance(task, Solving) or not found[1:]:
            progress(task, share)

    for number, (path, match, is_in_folder) in enumerate(found):
        progress("Reviewing", number / len(found))
        seats = seats_of(match, player)
        if is_in_folder and has_people and player is None:
            seats = [seat for seat in seats if match.bots[seat] is None]
        try:
            review = remembered_review if is_in_folder else player_review
            players = tuple(review(match, seat, tell_of_solves) for seat in seats)
            reviews.append((path, rollwise.Review(match, players)))
        except RollwiseError as error:
            if not is_in_folder or (path == found[-1].path and not reviews):
                raise
            warn_of_skipping(error, path)
    return reviews


def _show_several(
    reviews: list[tuple[Path, rollwise.Review]], show_all: bool, as_json: bool
) -> None:
    from rollwise_cli.terminal.reviews import show_trend

    trends = rollwise.trend(review for _, review in reviews)
    if as_json:
        games = [{"file": str(path), **review.to_json()} for path, review in reviews]
        say_json({"games": games, "trends": [trend.to_json() for trend in trends]})
        return
    origins = {
        id(player): (printable(path.name), review.match)
        for path, review in reviews
        for player in review.players
    }
    for number, trend in enumerate(trends):
        if number:
            tell()
        show_trend(trend, [origins[id(game)] for game in trend.games], show_all)
