from __future__ import annotations

from pathlib import Path

import click

import rollwise
from rollwise.text import printable
from rollwise_cli import options
from rollwise_cli.output import say, say_json
from rollwise_cli.waiting import with_progress


@click.command("review")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.game
@click.option("--player", metavar="NAME", help="Only this player.")
@click.option("--all", "show_all", is_flag=True, help="Show every decision, not just mistakes.")
@options.as_json
def command(
    files: tuple[Path, ...], game: str | None, player: str | None, show_all: bool, as_json: bool
) -> None:
    """Judge a game: what was luck, and what was given away.

    Several files, oldest first, give a trend. --game is for records that name none.

    \b
    Examples:
      rollwise review seeds/games/dice-poker.txt
      rollwise review games/*.txt --player Ann
    """
    from rollwise_cli.reviews import only, show_review, show_trend

    matches = [rollwise.read_record(file, game) for file in files]
    reviews = only(
        with_progress(lambda show: [rollwise.review(m, progress=show) for m in matches]), player
    )
    if len(files) == 1:
        if as_json:
            say_json(reviews[0].to_json())
        else:
            show_review(reviews[0], show_all)
        return
    trends = rollwise.trend(reviews)
    if as_json:
        games = [
            {"file": str(f), **review.to_json()} for f, review in zip(files, reviews, strict=True)
        ]
        say_json({"games": games, "trends": [trend.to_json() for trend in trends]})
        return
    names = {
        id(p): printable(f.name) for f, r in zip(files, reviews, strict=True) for p in r.players
    }
    for number, trend in enumerate(trends):
        if number:
            say()
        show_trend(trend, [names[id(game)] for game in trend.games])
