"""The public routes. Each answers with the JSON of the command that has its name."""

from __future__ import annotations

from functools import lru_cache

from fastapi import Request

import rollwise
from rollwise import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.reading.game import CardLike, read_card
from rollwise.rules.dice import read_dice
from rollwise_cli.views import Catalog
from rollwise_cli.views.advice import check_distribution
from rollwise_cli.web.lanes import Json, Lanes
from rollwise_cli.web.queries import AdviseQuery, HandQuery, OddsQuery, RecordQuery, ScoreQuery

_SEAT = {"rolls_left", "beat", "tied", "players_after", "leader_took", "vs"}

# Each roll of a turn asks about the same card, and reading it is a third of the work.
_typed_card = lru_cache(maxsize=256)(read_card)


class Api:
    """The docstrings of the routes are their descriptions in OpenAPI."""

    def __init__(self, catalog: Catalog, lanes: Lanes) -> None:
        self._catalog, self._lanes = catalog, lanes

    async def advise(self, request: Request, query: AdviseQuery) -> Json:
        """Every legal move, best first: `game`, `goal`, `exact` and `moves`."""
        game = self._catalog.game(query.game)
        card: CardLike = query.card
        if isinstance(card, str):
            card = _typed_card(game, card, read_dice(query.dice)[1])

        def advise(progress: Progress | None) -> Json:
            advice = rollwise.advise(
                game=game, card=card, why=query.why, progress=progress, **query.arguments()
            )
            return advice.to_json() | ({} if query.id is None else {"id": query.id})

        if query.target is None and query.for_ is None and not query.has_opponents():
            return await self._lanes.for_points(request, game, advise)
        return await self._lanes.slow(request, advise)

    async def odds(self, request: Request, query: OddsQuery) -> Json:
        """What to expect: `value`, and without `vs` or `for` the `distribution` too."""
        card = self._catalog.game(query.game).card(query.card)

        def odds(progress: Progress | None) -> Json:
            if query.for_ is None and not query.has_opponents():
                check_distribution(card)
            return rollwise.odds(card, progress=progress, **query.arguments()).to_json()

        return await self._lanes.slow(request, odds)

    async def score(self, request: Request, query: ScoreQuery) -> Json:
        """The points that a roll makes in each box that it may fill: `game` and `boxes`."""
        game = self._catalog.game(query.game)
        scores = rollwise.score(
            query.dice,
            game=game,
            card=query.card,
            rolls_left=query.rolls_left,
            announced=query.announced,
        )
        return {"game": game.id, "boxes": {score.box: score.points for score in scores}}

    async def hand(self, request: Request, query: HandQuery) -> Json:
        """Classic poker dice: the `moves` for `dice`, or the shares of the `seats` of `players`."""
        players, house = query.players, query.house()
        if players is None:
            return await self._hand(request, query)
        if query.model_dump(include={"dice", *_SEAT}, exclude_none=True):
            raise InputError(
                say("players does not say where you sit."),
                code="usage",
                fix=say("Give dice and players_after."),
            )
        return await self._lanes.slow(
            request, lambda _: rollwise.seats(players, house=house).to_json()
        )

    async def _hand(self, request: Request, query: HandQuery) -> Json:
        dice, house = query.dice, query.house()
        if dice is None:
            raise InputError(
                say("No dice given."),
                code="no-dice",
                fix=say('Give dice, like "AAK109", or the number of players.'),
            )
        seat = query.model_dump(include=_SEAT)
        return await self._lanes.slow(
            request, lambda _: rollwise.advise_hand(dice, house=house, **seat).to_json()
        )

    async def review(self, request: Request, query: RecordQuery) -> Json:
        """Luck, errors and every decision of a record's `players`. `game` is for one without."""

        def review(progress: Progress | None) -> Json:
            match = self._catalog.match(query.record, query.game)
            return rollwise.review(match, progress=progress).to_json()

        return await self._lanes.slow(request, review)
