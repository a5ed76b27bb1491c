"""Moves: what a player can do with a roll."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from rollwise.rules.dice import DiceLike, read_dice, show_dice
from rollwise.rules.lattice import Dice


@dataclass(frozen=True, init=False, repr=False)
class Keep:
    """Hold these dice and reroll the others: `Keep(4, 4)`, `Keep("44")`, or `Keep()` for none."""

    dice: Dice

    def __init__(self, *dice: DiceLike) -> None:
        held = sorted(die for part in dice for die in read_dice(part)[0])
        object.__setattr__(self, "dice", tuple(held))

    def __repr__(self) -> str:
        return f"Keep({', '.join(map(str, self.dice))})"

    def to_json(self) -> dict[str, Any]:
        return {"action": "keep", "dice": list(self.dice)}


@dataclass(frozen=True, repr=False)
class Score:
    """Fill a box. In an answer, the other fields say what that earns; they never affect `==`."""

    box: str
    #: What goes in the box, before any bonus.
    points: int = field(default=0, compare=False)
    joker: bool = field(default=False, compare=False)
    upper_bonus: int = field(default=0, compare=False)
    extra_bonus: int = field(default=0, compare=False)

    def __repr__(self) -> str:
        return f"Score({self.box!r})"

    def to_json(self) -> dict[str, Any]:
        data = {"action": "score", "box": self.box, "points": self.points}
        for key in ("joker", "upper_bonus", "extra_bonus"):
            if value := getattr(self, key):
                data[key] = value
        return data


@dataclass(frozen=True)
class Stand:
    """End a turn of classic poker dice with the roll as it lies."""

    def to_json(self) -> dict[str, Any]:
        return {"action": "stand"}


Move = Keep | Score | Stand


def show_move(move: Move, poker: bool = False, between: str = " ") -> str:
    """A move as a player would type it."""
    if isinstance(move, Keep):
        return f"keep {show_dice(move.dice, poker, between) or 'none'}"
    return move.box if isinstance(move, Score) else "stand"
