"""All that differs between a scorecard game and poker dice, so that no caller has to ask."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from rollwise.advice.advise import Advice
from rollwise.advice.hand import HandAdvice
from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence
from rollwise.cards.card import (
    Card,
)
from rollwise.cards.moves import Score
from rollwise.match.situation import ShownHand, Situation, Step
from rollwise.model.budget import Moment
from rollwise.reading.game import CardLike, Game
from rollwise.rules.hands import HouseRules


class Variant(ABC):
    """A kind of game with its rules, as `Match.variant` gives it."""

    game: Game | HouseRules
    #: The rules of the card, if there is one.
    scorecard: Game | None
    #: The rules that rank the hands, if hands are played.
    house: HouseRules | None = None
    id: str
    name: str
    dice: int
    rolls: int
    #: What a review measures: "points", or in a "showdown" the share of the pot.
    goal: str
    #: In the goal's unit, the difference that is as hard to judge as one point.
    one_point: float
    #: Whether the dice are shown as poker faces, unless they are typed otherwise.
    poker: bool
    #: The numbers of players that it can have.
    players: range
    #: Whether the last player's first roll is on the table before the first player moves.
    is_open = False
    #: Whether everyone has only one turn.
    has_one_round = False
    #: What is wrong with a turn that was left open.
    unfinished_turn: Sentence
    #: Whether every card must tell its total.
    needs_totals = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and (type(self), self.game) == (type(other), other.game)

    def __hash__(self) -> int:
        return hash(self.game)

    def must_show(self, now: Situation) -> bool:
        """Whether the game waits for the roll that the last player shows."""
        return self.is_open and not now.shown

    def leaders(self, now: Situation) -> tuple[int, ...]:
        standings = self.standings(now)
        best = max(standings, default=None)
        return tuple(seat for seat, standing in enumerate(standings) if standing == best)

    def hands_on_show(self, now: Situation, poker: bool) -> list[ShownHand]:
        """The dice that lie on the table for all to beat."""
        return []

    @abstractmethod
    def sentences(self) -> list[Sentence]:
        """The rules in force, in words."""

    @abstractmethod
    def headers(self) -> dict[str, dict[str, Any]]:
        """What a record must say of the rules, beyond their id."""

    @abstractmethod
    def cards(self, players: Sequence[str], given: Sequence[CardLike] | None) -> tuple[Card, ...]:
        """The cards at the start."""

    @abstractmethod
    def next_seat(self, now: Situation) -> int:
        """Who begins the next turn."""

    @abstractmethod
    def is_over(self, now: Situation) -> bool: ...

    @abstractmethod
    def first_moment(self, now: Situation) -> Moment:
        """The rolls in hand after the first roll of this turn."""

    @abstractmethod
    def needs_rolls_left(self, now: Situation) -> bool:
        """Whether the rest of the game depends on the rerolls that this turn leaves unused."""

    @abstractmethod
    def standings(self, now: Situation) -> list[int]:
        """For each player who has a result so far, a number that is higher for a better one."""

    @abstractmethod
    def standing(self, now: Situation, seat: int, poker: bool) -> Sentence | str:
        """The result of a player who has one: "212 points", or the name of a hand."""

    @abstractmethod
    def position(self, now: Situation) -> dict[str, Any]:
        """What the player whose turn it is knows, with the keys of a link to it."""

    @abstractmethod
    def offers(self, step: Step) -> tuple[Score, ...]:
        """What the roll would earn in each box that it may fill."""

    @abstractmethod
    def advice(
        self, now: Situation, step: Step, to_win: bool, poker: bool, progress: Progress | None
    ) -> Advice | HandAdvice:
        """Every move for the step's roll, ranked."""

    @abstractmethod
    def value(self, now: Situation, seat: int, progress: Progress | None) -> float | None:
        """What the player can expect between their turns. None if only their moves tell."""
