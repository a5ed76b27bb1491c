"""The public routes. Each answers with the JSON of the command that has its name."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from fastapi import Request

import rollwise
from rollwise import Advice, Card, HandAdvice, InputError, TooLargeError
from rollwise.cards.card import state_of
from rollwise.cards.game import CardLike, read_card
from rollwise.goals.forecast import forecast_work
from rollwise.progress import Progress
from rollwise.rules.dice import read_dice
from rollwise_cli.views import Catalog
from rollwise_cli.web.lanes import Json, Lanes
from rollwise_cli.web.queries import AdviseQuery, HandQuery, OddsQuery, RecordQuery, ScoreQuery

#: The largest distribution, in states of five dice: a few seconds. Yatzy's empty card has 0.95M.
MOST_ODDS_WORK = 1_500_000
_SEAT = {"rolls_left", "beat", "tied", "players_after", "leader_took"}

# Each roll of a turn asks about the same card, and reading it is a third of the work.
_typed_card = lru_cache(maxsize=256)(read_card)


class Api:
    """The docstrings of the routes are their descriptions in OpenAPI."""

    def __init__(self, catalog: Catalog, lanes: Lanes) -> None:
        self._catalog, self._lanes = catalog, lanes

    async def advise(self, request: Request, query: AdviseQuery) -> Json:
        """Every legal move, best first: `game`, `goal`, `exact` and `moves`."""
        answer = await self.advice_as(request, query, Advice.to_json)
        return answer if query.id is None else answer | {"id": query.id}

    async def advice_as(
        self, request: Request, query: AdviseQuery, view: Callable[[Advice], Json]
    ) -> Json:
        game = self._catalog.game(query.game)
        card: CardLike = query.card
        if isinstance(card, str):
            card = _typed_card(game, card, read_dice(query.dice)[1])

        def advise(progress: Progress | None) -> Json:
            advice = rollwise.advise(
                query.dice,
                game=game,
                card=card,
                rolls_left=query.rolls_left,
                target=query.target,
                vs=query.vs,
                progress=progress,
            )
            return view(advice)

        if query.target is None and not query.vs:
            return await self._lanes.for_points(request, game, advise)
        return await self._lanes.slow(request, advise)

    async def odds(self, request: Request, query: OddsQuery) -> Json:
        """What to expect before the turn: `value`, and without `vs` the `distribution` too."""
        card = self._catalog.game(query.game).card(query.card)

        def odds(progress: Progress | None) -> Json:
            if query.vs in (None, []):
                _check_distribution(card)
            vs, target = query.vs, query.target
            return rollwise.odds(card, target=target, vs=vs, progress=progress).to_json()

        return await self._lanes.slow(request, odds)

    async def score(self, request: Request, query: ScoreQuery) -> Json:
        """The points that a roll makes in each box that it may fill: `game` and `boxes`."""
        game = self._catalog.game(query.game)
        scores = rollwise.score(query.dice, game=game, card=query.card)
        return {"game": game.id, "boxes": {score.box: score.points for score in scores}}

    async def hand(self, request: Request, query: HandQuery) -> Json:
        """Classic poker dice: the `moves` for `dice`, or the shares of the `seats` of `players`."""
        players, house = query.players, query.house()
        if players is None:
            return await self.hand_as(request, query, HandAdvice.to_json)
        if query.model_dump(include={"dice", *_SEAT}, exclude_none=True):
            raise InputError("players does not say where you sit: give dice and players_after.")
        return await self._lanes.slow(
            request, lambda _: rollwise.seats(players, house=house).to_json()
        )

    async def hand_as(
        self, request: Request, query: HandQuery, view: Callable[[HandAdvice], Json]
    ) -> Json:
        dice, house = query.dice, query.house()
        if dice is None:
            raise InputError('Give dice, like "AAK109", or the number of players.')
        seat = query.model_dump(include=_SEAT)
        return await self._lanes.slow(
            request, lambda _: view(rollwise.advise_hand(dice, house=house, **seat))
        )

    async def review(self, request: Request, query: RecordQuery) -> Json:
        """Luck, errors and every decision of a record's `players`. `game` is for one without."""

        def review(progress: Progress | None) -> Json:
            match = self._catalog.match(query.record, query.game)
            return rollwise.review(match, progress=progress).to_json()

        return await self._lanes.slow(request, review)


def _check_distribution(card: Card) -> None:
    game = card.game
    if card.open and forecast_work(game, state_of(card)) > MOST_ODDS_WORK:
        raise TooLargeError(
            f"The odds from so early a card of {game.name} take too long for the server: "
            "fill more boxes first, or run `rollwise odds`."
        )
