"""How a player's mistakes change over several games."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from rollwise.coach.review import PlayerReview, Review


class Trend(NamedTuple):
    """One player's games of one kind, in the order given."""

    name: str
    game: str
    games: tuple[PlayerReview, ...]

    @property
    def change(self) -> float:
        """The loss for each decision in the later half of the games, minus that in the earlier."""
        rates = [game.loss_per_decision for game in self.games]
        half = len(rates) // 2
        return fmean(rates[-half:]) - fmean(rates[:half]) if half else 0.0

    @property
    def kinds(self) -> Mapping[str, tuple[int, float]]:
        """For each kind of mistake, the costliest first: how often, and its whole loss."""
        found: dict[str, tuple[int, float]] = {}
        for mistake in (mistake for game in self.games for mistake in game.mistakes):
            count, loss = found.get(mistake.kind or "", (0, 0.0))
            found[mistake.kind or ""] = (count + 1, loss + mistake.loss)
        return dict(sorted(found.items(), key=lambda item: -item[1][1]))

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "game": self.game,
            "loss_per_decision": [game.loss_per_decision for game in self.games],
            "change": self.change,
            "kinds": [{"kind": k, "count": n, "loss": loss} for k, (n, loss) in self.kinds.items()],
        }


def trend(reviews: Iterable[Review]) -> list[Trend]:
    """A trend for each player and game in these reviews."""
    games: dict[tuple[str, str], list[PlayerReview]] = {}
    for review in reviews:
        for player in review.players:
            games.setdefault((player.name.casefold(), review.match.variant.id), []).append(player)
    return [Trend(some[0].name, game, tuple(some)) for (_, game), some in games.items()]
