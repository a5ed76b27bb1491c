"""The rules of a scorecard game."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

from rollwise.rules.boxes import Box


@dataclass(frozen=True, repr=False)
class Rules:
    """Everything that a rule file says. The upper boxes come first, in the order of their faces."""

    id: str
    name: str
    dice: int
    rolls: int
    boxes: tuple[Box, ...]
    bonus_threshold: int
    bonus_points: int
    extra_bonus: int
    joker: str
    #: What to pass as --game to get these rules again.
    source: str = field(default="", compare=False)

    def __hash__(self) -> int:
        # Rules key every cache, so the hash leaves out the slow part: the boxes.
        return hash((self.id, self.dice, self.rolls, len(self.boxes)))

    def __repr__(self) -> str:
        return f"<Game {self.id}>"


@lru_cache(maxsize=64)
def upper_count(rules: Rules) -> int:
    return sum(box.kind == "face" for box in rules.boxes)


@lru_cache(maxsize=64)
def alike_box(rules: Rules) -> int | None:
    """The box for all dice alike, on which the joker and the extra bonus depend."""
    needs = [(box.kind, box.needs) for box in rules.boxes]
    wanted = ("groups", (rules.dice,))
    return needs.index(wanted) if wanted in needs else None
