"""What can happen in a match: a roll, a move, a turn entered by its end, or a correction.

An event may leave out what the match can work out, and may call a box by any of its names. The
match checks it, and remembers it in full.
"""

from __future__ import annotations

from typing import NamedTuple

from rollwise.cards.moves import Move
from rollwise.rules.dice import DiceLike, read_dice
from rollwise.rules.lattice import Dice


class Roll(NamedTuple):
    """Dice come on the table: all of them, or only those that were thrown again."""

    dice: Dice
    #: Whether they were written as poker faces. None if they were not written as text.
    poker: bool | None = None

    @staticmethod
    def of(dice: DiceLike) -> Roll:
        pips, poker = read_dice(dice)
        return Roll(pips, poker if isinstance(dice, str) else None)


class Entry(NamedTuple):
    """A turn ends, and its rolls are left out. Known are its points, its final dice or both."""

    box: str | None = None
    points: int | None = None
    extra_bonus: int | None = None
    rolls_left: int | None = None
    final: Roll | None = None
    bonus_rolls_used: int = 0

    @property
    def tells_rolls(self) -> bool:
        """Whether it says how many rolls the turn took."""
        return self.rolls_left is not None or self.bonus_rolls_used > 0


class Correction(NamedTuple):
    """A row of a card is written outside a turn."""

    seat: int
    box: str
    #: None empties the box.
    points: int | None
    #: The box that was filled by mistake, and is open again.
    instead_of: str | None = None
    #: What came with the points, if that was said.
    extra_bonus: int | None = None


Event = Roll | Move | Entry | Correction
