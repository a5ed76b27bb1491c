"""How a match stands after its events."""

from __future__ import annotations

from typing import Literal, NamedTuple

from rollwise.base.sentences import Sentence
from rollwise.cards.card import Card, card_at
from rollwise.cards.moves import Announce, Keep, Move, Score, Stand
from rollwise.match.bonuses import Fills
from rollwise.model.budget import Moment
from rollwise.rules.lattice import Dice


class Step(NamedTuple):
    """A roll, and the move made with it, if any yet. Turns count from 1 for each player."""

    seat: int
    turn: int
    #: The card, with the bonus rolls that are still in hand. None in classic poker dice.
    card: Card | None
    #: Empty if only the points are known.
    dice: Dice
    moment: Moment
    move: Move | None = None
    #: "rolls" for a roll that follows the step before it. Where rolls were left out, the step
    #: ends the turn, and this says what is known of that end: its "dice", or only its "points".
    known: Literal["rolls", "dice", "points"] = "rolls"

    @property
    def rolls_left(self) -> int:
        return self.moment.rolls_left

    @property
    def ends_turn(self) -> bool:
        return isinstance(self.move, Score | Stand)

    @property
    def must_stand(self) -> bool:
        return self.card is None and not self.moment.can_keep


class ShownHand(NamedTuple):
    seat: int
    dice: Dice
    name: Sentence | str
    #: False for a first roll that lies in the open.
    stands: bool


class Situation(NamedTuple):
    """All that follows from a match's events. Only the referee makes one from another."""

    seats: int
    cards: tuple[Card, ...]
    #: For each card, the boxes that were filled in this match.
    fills: tuple[Fills, ...]
    turns_done: int
    #: Whose turn it is.
    seat: int = 0
    steps: tuple[Step, ...] = ()
    #: In poker dice in the open: the second player's first roll, which is made before all else.
    shown: Dice = ()

    @property
    def card(self) -> Card | None:
        """The card of the player whose turn it is."""
        return self.cards[self.seat] if self.cards else None

    def step_at(self, moment: Moment, dice: Dice) -> Step:
        """The step that these dice begin for the player whose turn it is."""
        card = card_at(self.cards[self.seat], moment) if self.cards else None
        return Step(self.seat, self.turn, card, dice, moment)

    @property
    def turn(self) -> int:
        if self.is_in_mid_turn:
            return self.steps[-1].turn
        return self.cards[self.seat].turn if self.cards else 1

    @property
    def is_in_mid_turn(self) -> bool:
        return bool(self.steps) and not self.steps[-1].ends_turn

    @property
    def open_turn(self) -> tuple[Step, ...]:
        """The steps of the turn that is under way."""
        start = len(self.steps)
        while start and not self.steps[start - 1].ends_turn:
            start -= 1
        return self.steps[start:]

    @property
    def pending(self) -> Step | None:
        return self.steps[-1] if self.steps and self.steps[-1].move is None else None

    @property
    def has_just_announced(self) -> bool:
        """Whether the roll that waits has had one move already: an announcement."""
        return any(isinstance(step.move, Announce) for step in self.steps[-2:] if self.pending)

    @property
    def moves_made(self) -> int:
        return len(self.steps) - 1 if self.pending else len(self.steps)

    @property
    def kept(self) -> Dice:
        move = self.steps[-1].move if self.steps else None
        return move.dice if isinstance(move, Keep) else ()

    @property
    def hands(self) -> tuple[Dice, ...]:
        return tuple(step.dice for step in self.steps if isinstance(step.move, Stand))

    @property
    def is_shown_roll_next(self) -> bool:
        """Whether the next roll is the one that is on the table already."""
        return bool(self.shown) and self.seat == 1 and self.steps[-1].seat == 0
