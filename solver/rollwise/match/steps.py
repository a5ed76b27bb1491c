"""What a match remembers."""

from __future__ import annotations

from typing import Literal, NamedTuple

from rollwise.cards.card import Card
from rollwise.cards.moves import Keep, Move
from rollwise.rules.lattice import Dice


class Step(NamedTuple):
    """A roll, and the move made with it, if any yet. Turns count from 1 for each player."""

    seat: int
    turn: int
    #: The card at the start of the turn. None in classic poker dice.
    card: Card | None
    #: Empty if only the points are known.
    dice: Dice
    rolls_left: int
    move: Move | None = None
    #: "rolls" for a roll that follows the step before it. Where rolls were left out, the step
    #: ends the turn, and this says what is known of that end: its "dice", or only its "points".
    known: Literal["rolls", "dice", "points"] = "rolls"

    @property
    def ends_turn(self) -> bool:
        return self.move is not None and not isinstance(self.move, Keep)

    @property
    def must_stand(self) -> bool:
        return self.card is None and not self.rolls_left


class Correction(NamedTuple):
    """A row of a card that was written outside a turn."""

    seat: int
    box: str
    #: None if the box was emptied.
    points: int | None
    #: The box that was filled by mistake, and is open again.
    instead_of: str | None
    #: The card before.
    card: Card
    #: The rolls and moves that had been made by then. A step with its move counts as two.
    time: int
