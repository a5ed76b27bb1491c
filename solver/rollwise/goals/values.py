"""What the cards that can follow a card are worth in points, and whether that is exact.

This file alone knows where such values come from.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from rollwise.base.progress import Progress
from rollwise.cards.card import Card, first_moment, state_of
from rollwise.model.values import Values
from rollwise.rules.rules import has_columns
from rollwise.store.points import read_values

if TYPE_CHECKING:
    from rollwise.goals.columns import ColumnValues


def has_exact_values(card: Card) -> bool:
    """Whether the points to come are exact for the card, and so for all that can follow it."""
    if not has_columns(card.game):
        return True
    from rollwise.goals.columns import to_come

    return to_come(card).exact


def points_values(card: Card, progress: Progress | None = None) -> Values | ColumnValues:
    """Each option's gain, plus the points that best play can expect after it."""
    if has_columns(card.game):
        # Only here, so that other games start without it.
        from rollwise.goals.columns import column_points

        return column_points(card)
    return read_values(card.game, state_of(card), first_moment(card), progress)
