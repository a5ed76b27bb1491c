"""Reviews, and the trend over several, as the page draws them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean

import rollwise
from rollwise import InputError, Match, Review, Trend
from rollwise.base.text import counted
from rollwise.coach.review import Decision, PlayerReview, position_of
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.matches import step_words
from rollwise_cli.views.positions import position_in
from rollwise_cli.views.request import Json, Request
from rollwise_cli.wording.figures import figure
from rollwise_cli.wording.lessons import mistake_words
from rollwise_cli.wording.reasons import reasons_for
from rollwise_cli.wording.words import verdict

MOST_RECORDS = 50
WEAKNESSES_SHOWN = 4
_MOST_REMEMBERED = 100
_reviews: dict[Match, Review] = {}


def _reviewed(match: Match, request: Request) -> Review:
    """The trend asks about the same games again and again, so their reviews are kept."""
    found = _reviews.get(match) or rollwise.review(match, progress=request.progress)
    if len(_reviews) >= _MOST_REMEMBERED:
        _reviews.clear()
    return _reviews.setdefault(match, found)


def review(request: Request) -> Json:
    match = request.catalog.match(request.need("record", str), request.get("game", str))
    found, game = _reviewed(match, request), request.catalog.id_of(match)
    return {
        "title": match.variant.name + ("" if match.is_over else ", unfinished"),
        "finished": match.is_over,
        "game": game,
        "players": [_player_view(match, game, *pair) for pair in enumerate(found.players)],
    }


def _player_view(match: Match, game: str, seat: int, player: PlayerReview) -> Json:
    show = figure(bool(match.cards))
    unforced = sum(not decision.forced for decision in player.decisions)
    summary = f"{counted(len(player.mistakes), 'mistake')} in {counted(unforced, 'real choice')}."
    summary = summary if unforced else "No choice was recorded, so there is nothing to grade."
    if player.ungraded_turns:
        summary += (
            f" The rolls of {counted(player.ungraded_turns, 'turn')} were not all recorded, so "
            "any errors in them count as luck."
        )
    return player.to_json() | {
        "bot": match.bots[seat],
        "figures": {
            "start": show(player.start, digits=1),
            "luck": show(player.luck, digits=1, sign="+"),
            "errors": show(-player.errors, digits=1),
            "score": show(player.score, digits=1),
        },
        "summary": summary,
        "decisions": [_decision_view(match, game, decision) for decision in player.decisions],
    }


def _decision_view(match: Match, game: str, decision: Decision) -> Json:
    step = decision.step
    if not decision.loss:
        return decision.to_json()
    same = (step.seat, step.turn, step.dice, step.rolls_left)
    number = [(s.seat, s.turn, s.dice, s.rolls_left) for s in match.steps].index(same)
    roll = {"game": game, "dice": sorted(step.dice), "left": step.rolls_left}
    return decision.to_json() | {
        "player": match.players[step.seat],
        "played_words": step_words(step, decision.played.move),
        "best_words": step_words(step, decision.best.move),
        "cost": figure(bool(match.cards))(decision.loss),
        "verdict": verdict(decision, step.card is None),
        "reasons": reasons_for(decision, match),
        "sheet": card_view(step.card) if step.card else None,
        "position": roll | position_in(position_of(match, number)),
    }


def matches_in(request: Request) -> Iterator[Match]:
    for record in request.each("records", str)[-MOST_RECORDS:]:
        # One record that no longer reads must not hide the others.
        with suppress(InputError):
            yield request.catalog.match(record, request.get("game", str))


def _of_people(review: Review) -> Review:
    seats = zip(review.players, review.match.bots, strict=True)
    return review._replace(players=tuple(player for player, bot in seats if not bot))


def trend(request: Request) -> Json:
    """Each person's trend over these records of one game, the oldest first."""
    reviews = (_of_people(_reviewed(match, request)) for match in matches_in(request))
    trends = sorted(rollwise.trend(reviews), key=lambda one: -len(one.games))
    return {"players": [_trend_view(one, not request.is_poker()) for one in trends]}


def _trend_view(trend: Trend, has_card: bool) -> Json:
    show, games = figure(has_card), trend.games
    scores = [game.score for game in games]
    losses = [game.loss_per_decision for game in games if game.decisions]
    mean = show(fmean(scores), digits=1)
    summary = f"{trend.name}: {counted(len(games), 'game')}, with an average of {mean}."
    if show(abs(trend.change)) != show(0):
        way = "fallen" if trend.change < 0 else "risen"
        summary += f" The loss for each choice has {way} by {show(abs(trend.change))}."

    def chart(title: str, values: list[float], digits: int) -> Json:
        labels = [show(value, digits=digits) for value in values]
        return {"title": title, "values": values, "labels": labels}

    charts = [chart("Result of each game", scores, 0), chart("Loss for each choice", losses, 2)]
    return {
        "name": trend.name,
        "summary": summary,
        "charts": [chart for chart in charts if chart["values"][1:]],
        "weaknesses": [
            {
                "name": weakness.name[0].upper() + weakness.name[1:],
                "cost": f"{show(weakness.loss_per_game, digits=1)} a game",
                "example": mistake_words(weakness.example, poker=not has_card),
            }
            for weakness in trend.weaknesses[:WEAKNESSES_SHOWN]
        ],
    }
