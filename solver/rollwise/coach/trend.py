"""How a player's mistakes change over several games."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from rollwise.coach.habits import habit
from rollwise.coach.review import Decision, PlayerReview, Review


class Weakness(NamedTuple):
    """A habit, such as "chases straights over pairs", and the mistakes that came of it."""

    name: str
    times: int
    loss_per_game: float
    #: The costliest of them, and the place of its game in the trend.
    example: Decision
    example_game: int

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"example": self.example.to_json()}


class Trend(NamedTuple):
    """One player's games of one kind, in the order given."""

    name: str
    game: str
    games: tuple[PlayerReview, ...]

    @property
    def change(self) -> float:
        """The loss for each decision in the later half of the games, minus that in the earlier."""
        rates = [game.loss_per_decision for game in self.games if _graded_share(game)]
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

    @property
    def weaknesses(self) -> list[Weakness]:
        """The costliest first. Every mistake counts in one of them."""
        games = max(sum(map(_graded_share, self.games)), 1)
        by_habit: dict[str, list[tuple[Decision, int]]] = {}
        for number, game in enumerate(self.games):
            for mistake in game.mistakes:
                by_habit.setdefault(habit(mistake), []).append((mistake, number))
        found = []
        for name, cases in by_habit.items():
            loss = sum(mistake.loss for mistake, _ in cases)
            worst = max(cases, key=lambda case: case[0].loss)
            found.append(Weakness(name, len(cases), loss / games, *worst))
        return sorted(found, key=lambda weakness: -weakness.loss_per_game)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "game": self.game,
            "loss_per_decision": [game.loss_per_decision for game in self.games],
            "change": self.change,
            "kinds": [{"kind": k, "count": n, "loss": loss} for k, (n, loss) in self.kinds.items()],
            "weaknesses": [weakness.to_json() for weakness in self.weaknesses],
        }


def _graded_share(game: PlayerReview) -> float:
    """The share of a whole game's turns in which a decision is known."""
    turns = {decision.step.turn for decision in game.decisions}
    card = game.decisions[0].step.card if turns else None
    return len(turns) / (len(card.points) if card else 1)


def trend(reviews: Iterable[Review]) -> list[Trend]:
    """A trend for each player and game in these reviews."""
    games: dict[tuple[str, str], list[PlayerReview]] = {}
    for review in reviews:
        for player in review.players:
            games.setdefault((player.name.casefold(), review.match.variant.id), []).append(player)
    return [Trend(some[0].name, game, tuple(some)) for (_, game), some in games.items()]
