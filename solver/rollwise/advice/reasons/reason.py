"""What a reason is, and the two moves that it is about."""

from __future__ import annotations

from typing import Any, NamedTuple

from rollwise.advice.why import Ending, Why
from rollwise.cards.moves import Move
from rollwise.model.ties import CHANCE_TIE

#: The least chance, or difference between chances, that is worth a mention.
RARE = 0.02
#: In points: less than this rounds to nothing.
SLIGHT = 0.05


class Reason(NamedTuple):
    """One claim. A figure is a move, a box, a count, points, or under a name in "chance" one."""

    kind: str
    figures: dict[str, Any]


def reason(kind: str, **figures: object) -> Reason:
    return Reason(kind, figures)


class Explanation(NamedTuple):
    #: How far the other move falls short, or that there is none.
    margin: Reason
    #: What decides it. With the margin, these have three or four figures at most.
    causes: list[Reason]
    #: The rest, for whoever asks.
    details: list[Reason]


class Side(NamedTuple):
    """One of the two moves that are compared, and how the turn ends after it."""

    move: Move
    why: Why

    def ending(self, box: str | None) -> Ending:
        return next((end for end in self.why.ends if end.box == box), Ending(box, 0.0, 0.0))

    def made(self, box: str | None) -> float:
        """The chance that the turn ends in this box with a roll that does not miss it."""
        end = self.ending(box)
        chance = end.chance - end.scratched
        return chance if chance > CHANCE_TIE else 0.0

    @property
    def missed(self) -> float:
        """The chance that the turn ends with a miss, in any box."""
        return sum(end.scratched for end in self.why.ends)
