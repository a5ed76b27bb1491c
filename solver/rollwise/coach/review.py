"""Judging a game: final score = the empty card's value + luck - errors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from rollwise.advice.hand import seats
from rollwise.advice.ranking import Ranked
from rollwise.cards.card import Card
from rollwise.cards.moves import Keep, Score
from rollwise.coach.match import Match, Step, before, id_of
from rollwise.goals.points import option_worth, state_of
from rollwise.kernel.replay import turn_value
from rollwise.progress import Progress
from rollwise.rules.hands import HouseRules

#: The most loss for each unforced decision, in points, that earns each grade.
GRADES = {"perfect": 0.0, "expert": 0.1, "strong": 0.25, "good": 0.5, "fair": 1.0, "beginner": 1e9}
#: From this many open boxes down, a loss of points is checked against the chance of winning.
LATE = 8


class Decision(NamedTuple):
    step: Step
    played: Ranked
    best: Ranked
    #: What the roll before this decision added to the expected result.
    luck: float
    #: Whether every move was as good as any other.
    forced: bool
    #: For a loss of points that was the best move to win: "exact" or "estimate".
    to_win: str | None = None

    @property
    def loss(self) -> float:
        return self.played.loss

    @property
    def kind(self) -> str | None:
        """What sort of mistake this was, or None if it was none."""
        played, best = self.played.move, self.best.move
        if not self.loss or self.to_win:
            return None
        if isinstance(played, Keep):
            return "kept the wrong dice" if isinstance(best, Keep) else "rolled on too long"
        if isinstance(best, Keep):
            return "stopped too early"
        is_scratch = isinstance(played, Score) and not played.points
        return "scratched the wrong box" if is_scratch else "filled the wrong box"

    def to_json(self) -> dict[str, Any]:
        step = self.step
        return {
            "turn": step.turn,
            "card": None if step.card is None else str(step.card),
            "dice": sorted(step.dice),
            "rolls_left": step.rolls_left,
            "played": self.played.to_json(),
            "best": self.best.to_json(),
            **{key: getattr(self, key) for key in ("loss", "luck", "forced", "to_win", "kind")},
        }


class PlayerReview(NamedTuple):
    """Points in a scorecard game, and shares of the pot in classic poker dice."""

    name: str
    start: float
    luck_by_turn: tuple[float, ...]
    #: The final score, or the expected one if the game is not over.
    score: float
    decisions: tuple[Decision, ...]

    @property
    def luck(self) -> float:
        return sum(self.luck_by_turn)

    @property
    def errors(self) -> float:
        """All that was given away, gambles to win included."""
        return sum(decision.loss for decision in self.decisions)

    @property
    def mistakes(self) -> list[Decision]:
        """The worst first."""
        return sorted((d for d in self.decisions if d.kind), key=lambda d: -d.loss)

    @property
    def loss_per_decision(self) -> float:
        """The mistakes' loss for each decision that was not forced."""
        unforced = sum(not decision.forced for decision in self.decisions)
        return sum(mistake.loss for mistake in self.mistakes) / max(unforced, 1)

    @property
    def grade(self) -> str | None:
        if all(decision.forced or decision.step.card is None for decision in self.decisions):
            return None
        return next(grade for grade, most in GRADES.items() if self.loss_per_decision <= most)

    def to_json(self) -> dict[str, Any]:
        keys = "name start luck errors score loss_per_decision grade luck_by_turn"
        decisions = [decision.to_json() for decision in self.decisions]
        return {key: getattr(self, key) for key in keys.split()} | {"decisions": decisions}


class Review(NamedTuple):
    match: Match
    players: tuple[PlayerReview, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "game": id_of(self.match.game),
            "goal": "points" if self.match.cards else "showdown",
            "finished": self.match.is_over,
            "players": [player.to_json() for player in self.players],
        }


def review(match: Match, *, progress: Progress | None = None) -> Review:
    """Judge every decision of a match, finished or not."""
    if isinstance(match.game, HouseRules):
        starts = seats(len(match.players), house=match.game).shares
    else:
        empty = match.steps[0].card if match.steps else match.cards[0]
        assert empty is not None
        starts = (_expected(empty, progress),) * len(match.players)
    return Review(match, tuple(_player(match, *pair, progress) for pair in enumerate(starts)))


def _expected(card: Card, progress: Progress | None) -> float:
    worth = option_worth(card.game, state_of(card), progress) if card.open else None
    return (card.total or 0) + (0.0 if worth is None else turn_value(card.game, worth))


def _positions(match: Match, seat: int) -> Iterator[tuple[Step, Match]]:
    for number, step in enumerate(match.steps):
        if step.seat == seat:
            then = before(match, number)
            yield step, replace(then, steps=(*then.steps, step._replace(move=None)))


def judge(
    position: Match, step: Step, expected: float, progress: Progress | None = None
) -> Decision:
    """The step's move, made in a position that was worth `expected` before the roll."""
    moves = position.advice(progress=progress).moves
    played = next((move for move in moves if move.move == step.move), moves[0])
    decision = Decision(step, played, moves[0], moves[0].value - expected, not moves[-1].loss)
    if played.loss and step.card and len(step.card.open) <= LATE and position.cards[1:]:
        to_win = position.advice(to_win=True, progress=progress)
        loss = {move.move: move.loss for move in to_win.moves}
        if not loss[played.move] and loss[moves[0].move]:
            is_exact = getattr(to_win, "exact", True)
            return decision._replace(to_win="exact" if is_exact else "estimate")
    return decision


def _player(match: Match, seat: int, start: float, progress: Progress | None) -> PlayerReview:
    decisions, expected = [], start
    luck: dict[int, float] = {}
    for step, position in _positions(match, seat):
        decision = judge(position, step, expected, progress)
        luck[step.turn] = luck.get(step.turn, 0.0) + decision.luck
        expected = decision.played.value
        decisions += [decision] if step.move else []
    score = expected
    if match.cards and (not decisions or isinstance(decisions[-1].played.move, Score)):
        if not match.pending or match.pending.seat != seat:
            score = _expected(match.cards[seat], progress)
    elif not match.cards and match.is_over:
        score = (seat in match.leaders) / len(match.leaders)
        # What the later players then did is this player's luck too.
        luck[1] += score - expected
    return PlayerReview(match.players[seat], start, tuple(luck.values()), score, tuple(decisions))
