"""Moves: what a player can do with a roll."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import quoted, whole
from rollwise.model.move_numbers import dice_held, hold_count, hold_for
from rollwise.rules.dice import DiceLike, read_dice, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules


@dataclass(frozen=True, init=False, repr=False)
class Keep:
    """Hold these dice and reroll the others: `Keep(4, 4)`, `Keep("44")`, or `Keep()` for none."""

    dice: Dice
    #: In an answer: whether the reroll takes a bonus roll. It never affects `==`.
    bonus_roll: bool = field(default=False, compare=False)

    def __init__(self, *dice: DiceLike, bonus_roll: bool = False) -> None:
        held = sorted(die for part in dice for die in read_dice(part)[0])
        object.__setattr__(self, "dice", tuple(held))
        object.__setattr__(self, "bonus_roll", bonus_roll)

    def __repr__(self) -> str:
        return f"Keep({', '.join(map(str, self.dice))})"

    def to_json(self) -> dict[str, Any]:
        data = {"action": "keep", "dice": list(self.dice)}
        return data | {"bonus_roll": True} if self.bonus_roll else data


@dataclass(frozen=True, repr=False)
class Score:
    """Fill a box. In an answer, the other fields say what that earns; they never affect `==`."""

    box: str
    #: What goes in the box, before any bonus.
    points: int = field(default=0, compare=False)
    joker: bool = field(default=False, compare=False)
    upper_bonus: int = field(default=0, compare=False)
    extra_bonus: int = field(default=0, compare=False)
    #: What the difference pays, if this box completes it.
    difference: int = field(default=0, compare=False)
    #: The column's multiplier. All the figures above are before it.
    times: int = field(default=1, compare=False)
    #: False in a difference's high and low, whose points add nothing themselves.
    counts: bool = field(default=True, compare=False)

    @property
    def gain(self) -> int:
        """What it adds to the total."""
        own = self.points if self.counts else 0
        return self.times * (own + self.upper_bonus + self.extra_bonus + self.difference)

    def __repr__(self) -> str:
        return f"Score({self.box!r})"

    def to_json(self) -> dict[str, Any]:
        data = {"action": "score", "box": self.box, "points": self.points}
        for key in ("joker", "upper_bonus", "extra_bonus", "difference"):
            if value := getattr(self, key):
                data[key] = value
        if self.times != 1:
            data["times"] = self.times
        return data if self.counts else data | {"counts": False}


@dataclass(frozen=True, repr=False)
class Announce:
    """Straight after the first roll, name the box in which the turn will end."""

    box: str

    def __repr__(self) -> str:
        return f"Announce({self.box!r})"

    def to_json(self) -> dict[str, Any]:
        return {"action": "announce", "box": self.box}


@dataclass(frozen=True)
class Stand:
    """End a turn of classic poker dice with the roll as it lies."""

    def to_json(self) -> dict[str, Any]:
        return {"action": "stand"}


Move = Keep | Score | Announce | Stand


def show_move(move: Move, poker: bool = False, between: str = " ") -> str:
    """A move as a player would type it."""
    if isinstance(move, Keep):
        return f"keep {show_dice(move.dice, poker, between) or 'none'}"
    if isinstance(move, Announce):
        return f"announce {move.box}"
    return move.box if isinstance(move, Score) else "stand"


def is_miss(move: Move, rules: Rules | None) -> bool:
    """Whether the move, with the points that it earns, scratches a box or takes its penalty."""
    if not (rules and isinstance(move, Score)):
        return False
    return _misses(rules).get(move.box) == move.points


@lru_cache(maxsize=64)
def _misses(rules: Rules) -> dict[str, int]:
    return {box.id: box.miss for box in rules.boxes}


def numbered_move(number: int, roll: Sequence[int], rules: Rules | None) -> Move:
    """The move with this number (see `model.move_numbers`), legal or not.

    Without rules it is a move of poker dice, where standing takes the place of the boxes.
    """
    holds, others = hold_count(len(roll)), moves_after_holds(rules)
    number = whole(number, say("A move's number"), 0, holds + len(others) - 1)
    return Keep(dice_held(number, roll)) if number < holds else others[number - holds]


@lru_cache(maxsize=16)
def moves_after_holds(rules: Rules | None) -> list[Move]:
    """The moves that are not keeps, in the order of their numbers."""
    if rules is None:
        return [Stand()]
    moves: list[Move] = [Score(box.id) for box in rules.boxes]
    if any(column.announce for column in rules.columns):
        moves += [Announce(box.id) for box in rules.boxes]
    return moves


def move_number(move: Move, roll: Sequence[int], rules: Rules | None) -> int:
    """The number of a move. Of equal dice, a keep holds those that come first in the roll."""
    if isinstance(move, Keep) and (hold := hold_for(move.dice, roll)) is not None:
        return hold
    others = moves_after_holds(rules)
    if move not in others:
        raise InputError(
            say(
                "{move} is not a move with {dice} in this game.",
                move=quoted(move),
                dice=show_dice(roll),
            ),
            code="not-a-move",
        )
    return hold_count(len(roll)) + others.index(move)
