"""The routes that only the page uses. They ship with it, and so may change with it."""

from __future__ import annotations

from functools import partial

from fastapi import Request

import rollwise
from rollwise import HouseRules, Match
from rollwise.progress import Progress
from rollwise_cli.web import matches, views
from rollwise_cli.web.api import Api
from rollwise_cli.web.catalog import Catalog
from rollwise_cli.web.lanes import Json, Lanes
from rollwise_cli.web.queries import (
    AdviseQuery,
    HandQuery,
    PlayQuery,
    Query,
    RecordQuery,
    SheetQuery,
    StartQuery,
)


class Page:
    def __init__(self, catalog: Catalog, lanes: Lanes) -> None:
        self._catalog, self._lanes, self._api = catalog, lanes, Api(catalog, lanes)

    async def games(self, request: Request, query: Query) -> Json:
        first, *others = map(views.game_view, self._catalog.games.values())
        games = [first, views.game_view(HouseRules()), *others]
        return {"default": self._catalog.default, "games": games}

    async def card(self, request: Request, query: SheetQuery) -> Json:
        game = self._catalog.game(query.game)
        card = game.card(query.card)
        if query.box is not None and query.dice is not None:
            card = card.fill(query.box, query.dice)
        elif query.box is not None:
            card = views.corrected(game, card, query.box, query.points)
        return views.card_view(card)

    async def advise(self, request: Request, query: AdviseQuery) -> Json:
        return await self._api.advice_as(request, query, views.advice_view)

    async def hand(self, request: Request, query: HandQuery) -> Json:
        return await self._api.hand_as(request, query, partial(views.advice_view, poker=True))

    async def start(self, request: Request, query: StartQuery) -> Json:
        game = self._catalog.any_game(query.game)
        rules = query.house() if isinstance(game, HouseRules) else game
        match = Match.start(rules, query.players, bots=query.bots, seed=query.seed)
        return await self._lanes.slow(
            request, lambda progress: matches.match_view(matches.advanced(match, progress))
        )

    async def play(self, request: Request, query: PlayQuery) -> Json:
        def play(progress: Progress | None) -> Json:
            return matches.play(self._catalog.match(query.record, query.game), query, progress)

        return await self._lanes.slow(request, play)

    async def review(self, request: Request, query: RecordQuery) -> Json:
        def review(progress: Progress | None) -> Json:
            match = self._catalog.match(query.record, query.game)
            return matches.review_view(rollwise.review(match, progress=progress))

        return await self._lanes.slow(request, review)
