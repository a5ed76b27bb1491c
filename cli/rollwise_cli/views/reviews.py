"""Reviews, and the trend over several, as the page draws them."""

from __future__ import annotations

from contextlib import suppress

import rollwise
from rollwise import InputError, Match, Review, Trend
from rollwise.coach.review import Decision, PlayerReview, position_of
from rollwise.text import counted
from rollwise_cli.figures import figure
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.matches import step_words
from rollwise_cli.views.positions import position_in
from rollwise_cli.views.request import Json, Request
from rollwise_cli.words import verdict

MOST_TREND_GAMES = 50
_MOST_REMEMBERED = 100
_reviews: dict[Match, Review] = {}


def _reviewed(record: str, request: Request) -> Review:
    """The trend asks about the same games again and again, so their reviews are kept."""
    match = request.catalog.match(record, request.get("game", str))
    found = _reviews.get(match) or rollwise.review(match, progress=request.progress)
    if len(_reviews) >= _MOST_REMEMBERED:
        _reviews.clear()
    return _reviews.setdefault(match, found)


def review(request: Request) -> Json:
    found = _reviewed(request.need("record", str), request)
    match, game = found.match, request.catalog.id_of(found.match)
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
        "sheet": card_view(step.card) if step.card else None,
        "position": roll | position_in(position_of(match, number)),
    }


def trend(request: Request) -> Json:
    """Each person's trend over these records of one game, the oldest first."""
    reviews = []
    for record in request.each("records", str)[-MOST_TREND_GAMES:]:
        # One record that no longer reads must not hide the trend of the others.
        with suppress(InputError):
            found = _reviewed(record, request)
            seats = zip(found.players, found.match.bots, strict=True)
            reviews.append(found._replace(players=tuple(one for one, bot in seats if not bot)))
    trends = sorted(rollwise.trend(reviews), key=lambda one: -len(one.games))
    return {"players": [_trend_view(one, not request.is_poker()) for one in trends]}


def _trend_view(whole: Trend, has_card: bool) -> Json:
    show, games = figure(has_card), whole.games
    graded = whole._replace(games=tuple(g for g in games if not all(d.forced for d in g.decisions)))
    scores, losses = [g.score for g in games], [g.loss_per_decision for g in graded.games]
    mean = show(sum(scores) / len(scores), digits=1)
    summary = f"{whole.name}: {counted(len(games), 'game')}, with an average of {mean}."
    if graded.change:
        way = "fallen" if graded.change < 0 else "risen"
        summary += f" The loss for each choice has {way} by {show(abs(graded.change))}."

    def chart(title: str, values: list[float], digits: int) -> Json:
        return {
            "title": title,
            "values": values,
            "labels": [show(v, digits=digits) for v in values],
        }

    charts = [chart("Result of each game", scores, 0), chart("Loss for each choice", losses, 2)]
    return {
        "name": whole.name,
        "summary": summary,
        "charts": [chart for chart in charts if chart["values"]],
        "weaknesses": [
            {"name": kind.capitalize(), "cost": f"{show(loss / len(losses), digits=1)} a game"}
            for kind, (_, loss) in graded.kinds.items()
        ],
    }
