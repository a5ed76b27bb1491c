"""The games that the page offers. A request picks one or brings its rules, and names no file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import rollwise
from rollwise import Game, HouseRules, InputError, Match
from rollwise.base.sentences import Command, say
from rollwise.base.text import quoted, suggest
from rollwise.goals.solving import GOALS
from rollwise.rules.files import (
    CLASSIC_POKER,
    DEFAULT_GAME,
    game_id,
    is_classic_poker,
    untrusted_rules,
)


class Builds(NamedTuple):
    """Which missing tables the page may offer to build."""

    goals: Sequence[str]
    most_seconds: float
    #: How many times as long as the library's estimate a solve takes here.
    slowdown: float = 1


ON_A_SERVER = Builds(GOALS, most_seconds=240)


class Catalog:
    """The games given, of which the first is the default, and the built-in ones."""

    def __init__(
        self, given: Sequence[str | Game] = (), built_in: bool = True, builds: Builds = ON_A_SERVER
    ) -> None:
        self.games = {game.id: game for game in rollwise.games() if built_in}
        ids = [self._add(name) for name in given]
        self.default = ids[0] if ids else DEFAULT_GAME
        self.builds = builds

    def _add(self, name: str | Game) -> str:
        if isinstance(name, str) and is_classic_poker(name):
            return CLASSIC_POKER
        game = rollwise.game(name)
        if game.id == CLASSIC_POKER or self.games.setdefault(game.id, game) != game:
            raise InputError(
                say("Two games are called {id}.", id=quoted(game.id)),
                code="same-game-id",
                fix=say("Rename {file}.", file=game.source),
            )
        return game.id

    def carrying(self, id: str, data: Mapping[str, object]) -> Catalog:
        """This catalog for a stored game, whose own rules go before any with the same id."""
        game = rollwise.game(untrusted_rules(data, id))
        if self.games.get(id) == game:
            return self
        catalog = copy(self)
        catalog.games = self.games | {id: game}
        return catalog

    def game(self, name: str | None) -> Game:
        """A scorecard game."""
        name = name or (DEFAULT_GAME if self.default == CLASSIC_POKER else self.default)
        if game := self.games.get(name) or self.games.get(game_id(name)):
            return game
        if is_classic_poker(name):
            raise InputError(
                say("Classic poker dice has no card."),
                code="no-card",
                fix=say("Ask about it at {route}.", route=Command("/api/hand")),
            )
        raise InputError(
            say("No game {name} is offered here.", name=quoted(name)),
            code="unknown-game",
            fix=suggest(name, self.games),
        )

    def any_game(self, name: str | None) -> Game | HouseRules:
        return HouseRules() if is_classic_poker(name or self.default) else self.game(name)

    def match(self, record: str, game: str | None = None) -> Match:
        """The match in a record, whose own rules must be those of a game that is offered."""
        match = rollwise.read_record(record, self.any_game(game), games=self.games.values())
        self.id_of(match)
        return match

    def id_of(self, match: Match) -> str:
        """The id under which the match's game is offered. Its file may have had another name."""
        rules = match.variant.scorecard
        if rules is None:
            return CLASSIC_POKER
        for id in (rules.id, *self.games):
            if replace(rules, id=id) == self.games.get(id):
                return id
        raise InputError(
            say(
                "This record has rules of its own, {game}, which are not offered here.",
                game=quoted(rules.name),
            ),
            code="rules-not-offered",
            fix=say(
                "Start the server with `{command}`.", command=Command("rollwise serve --game FILE")
            ),
        )
