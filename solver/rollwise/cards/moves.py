"""Moves: what a player can do with a roll."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.text import quoted, whole
from rollwise.rules.dice import DiceLike, read_dice, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules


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


def is_miss(move: Move, rules: Rules | None) -> bool:
    """Whether the move, with the points that it earns, scratches a box or takes its penalty."""
    if not (rules and isinstance(move, Score)):
        return False
    return any(box.id == move.box and box.miss == move.points for box in rules.boxes)


def numbered_move(number: int, roll: Sequence[int], rules: Rules | None) -> Move:
    """The move with `advise_batch`'s number, legal or not. Without rules, that of poker dice.

    Bit i of a keep's number holds die i of the roll. The boxes, or standing, come after the keeps.
    """
    keeps, endings = _keep_count(roll), len(rules.boxes) if rules else 1
    number = whole(number, "A move's number", 0, keeps + endings - 1)
    if number < keeps:
        return Keep([die for place, die in enumerate(roll) if (number >> place) & 1])
    return Score(rules.boxes[number - keeps].id) if rules else Stand()


def move_number(move: Move, roll: Sequence[int], rules: Rules | None) -> int:
    """The number of a move. Of equal dice, a keep holds those that come first in the roll."""
    if isinstance(move, Keep) and len(move.dice) < len(roll):
        wanted, number = list(move.dice), 0
        for place, die in enumerate(roll):
            if die in wanted:
                wanted.remove(die)
                number |= 1 << place
        if not wanted:
            return number
    endings: list[Move] = [Score(box.id) for box in rules.boxes] if rules else [Stand()]
    if move not in endings:
        raise InputError(f"{quoted(move)} is not a move with {show_dice(roll)} in this game.")
    return _keep_count(roll) + endings.index(move)


def _keep_count(roll: Sequence[int]) -> int:
    """The ways to hold some dice but not all."""
    return (1 << len(roll)) - 1
