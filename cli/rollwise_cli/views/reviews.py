"""Reviews, and the trend over several, as the page draws them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean

import rollwise
from rollwise import InputError, Match, Review, Trend
from rollwise.base.sentences import Sentence, paragraph, say, say_counted
from rollwise.coach.review import Decision, PlayerReview, number_of, position_of
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.matches import step_words
from rollwise_cli.views.names import Name
from rollwise_cli.views.positions import position_in
from rollwise_cli.views.request import Json, Request
from rollwise_cli.wording.figures import figure
from rollwise_cli.wording.lessons import LEARNED_REVIEW, mistake_words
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
    name = Name("game", match.variant.name)
    return {
        "title": name if match.is_over else say("{game}, unfinished", game=name),
        "finished": match.is_over,
        "game": game,
        "players": [_player_view(match, game, *pair) for pair in enumerate(found.players)],
    }


def _player_view(match: Match, game: str, seat: int, player: PlayerReview) -> Json:
    show = figure(match.variant.scorecard is not None)
    return player.to_json() | {
        "bot": match.bots[seat],
        "grade": player.grade and Name("grade", player.grade),
        "figures": {
            "start": show(player.start, digits=1),
            "luck": show(player.luck, digits=1, sign="+"),
            "errors": show(-player.errors, digits=1),
            "score": show(player.score, digits=1),
        },
        "summary": _summary(player),
        "decisions": [_decision_view(match, game, decision) for decision in player.decisions],
    }


def _summary(player: PlayerReview) -> Sentence:
    found = [say("No choice was recorded, so there is nothing to grade.")]
    if unforced := sum(not decision.forced for decision in player.decisions):
        mistakes = say_counted("{count} mistake", "{count} mistakes", len(player.mistakes))
        found = [
            say_counted(
                "{mistakes} in {count} real choice.",
                "{mistakes} in {count} real choices.",
                unforced,
                mistakes=mistakes,
            )
        ]
    if not player.exact:
        found.append(LEARNED_REVIEW)
    if player.ungraded_turns:
        found.append(
            say_counted(
                "The rolls of {count} turn were not all recorded, so any errors in it count as "
                "luck.",
                "The rolls of {count} turns were not all recorded, so any errors in them count as "
                "luck.",
                player.ungraded_turns,
            )
        )
    return paragraph(found)


def _decision_view(match: Match, game: str, decision: Decision) -> Json:
    step = decision.step
    if not decision.loss:
        return decision.to_json()
    number = number_of(match, step)
    roll = {"game": game, "dice": sorted(step.dice), "left": step.rolls_left}
    return decision.to_json() | {
        "player": match.players[step.seat],
        "played_words": step_words(step, decision.played.move),
        "best_words": step_words(step, decision.best.move),
        "cost": figure(match.variant.scorecard is not None)(decision.loss),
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
    summary = [
        say_counted(
            "{player}: {count} game, with an average of {mean}.",
            "{player}: {count} games, with an average of {mean}.",
            len(games),
            player=trend.name,
            mean=show(fmean(scores), digits=1),
        )
    ]
    change = show(abs(trend.change))
    if change.amount and trend.change < 0:
        summary.append(say("The loss for each choice has fallen by {change}.", change=change))
    elif change.amount:
        summary.append(say("The loss for each choice has risen by {change}.", change=change))
    charts = [(say("Result of each game"), scores, 0), (say("Loss for each choice"), losses, 2)]
    return {
        "name": trend.name,
        "summary": paragraph(summary),
        "charts": [
            {"title": title, "values": values, "labels": [show(one, digits) for one in values]}
            for title, values, digits in charts
            if len(values) > 1
        ],
        "weaknesses": [
            {
                "name": weakness.name,
                "cost": say("{loss} a game", loss=show(weakness.loss_per_game, digits=1)),
                "example": mistake_words(weakness.example, poker=not has_card),
            }
            for weakness in trend.weaknesses[:WEAKNESSES_SHOWN]
        ],
    }
