"""What a keep rule may look for in the dice, each as a choice of keep and in words.

`keeps` gives the number of the keep in the lattice, or NO_MATCH. To keep the whole roll is to stop.
`words` gives what the roll must have, and what to do then.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.base.text import listed
from rollwise.cheat_sheet.conditions import View
from rollwise.rules.boxes import patterns as sets_that_meet, points_by_roll
from rollwise.rules.lattice import FACES, Dice, lattice
from rollwise.rules.rules import Rules, upper_count

NO_MATCH = -1
#: More sets of dice than this would not fit in one sentence.
_MOST_SETS = 4


@dataclass(frozen=True)
class _OfDice:
    """A pattern that looks only at the dice that are not wild. Wild dice are always kept."""

    def pick(self, dice: Dice) -> Dice | None:
        raise NotImplementedError

    def keeps(self, rules: Rules, view: View) -> Any:
        return _keeps_by_roll(self, rules).take(view.roll)


@lru_cache(maxsize=4096)
def _keeps_by_roll(pattern: _OfDice, rules: Rules) -> NDArray[np.int16]:
    keeps = lattice(rules.dice)
    numbers = np.full(len(keeps.rolls), NO_MATCH, np.int16)
    for number, roll in enumerate(keeps.rolls):
        plain = tuple(die for die in roll if die != rules.wild)
        if (picked := pattern.pick(plain)) is not None:
            wilds = tuple(die for die in roll if die == rules.wild)
            numbers[number] = keeps.index[tuple(sorted(picked + wilds))]
    return numbers


@dataclass(frozen=True)
class Nothing(_OfDice):
    """What is kept where no rule applies."""

    def pick(self, dice: Dice) -> Dice | None:
        return ()


@dataclass(frozen=True)
class Alike(_OfDice):
    """The largest group of one of these faces, and of equal groups the highest."""

    least: int
    faces: Dice

    def pick(self, dice: Dice) -> Dice | None:
        count, face = max(((dice.count(face), face) for face in self.faces), default=(0, 0))
        return (face,) * count if count >= self.least else None

    def words(self, rules: Rules, which: str = "") -> tuple[str, str]:
        is_any, has_several = len(self.faces) == len(FACES), len(self.faces) > 1
        or_more = " or more" if self.least < rules.dice else ""
        faces = listed((f"{face}s" for face in self.faces), "or")
        if self.least == 1 and is_any and not which:
            return "", "keep the largest group of one face"
        if self.least == 1:
            have = "a face" if is_any else f"any {faces}"
        elif is_any:
            have = f"{self.least}{or_more} alike"
        else:
            have = f"{self.least}{or_more} {'alike in ' if has_several else ''}{faces}"
        has_choice = has_several and 2 * self.least <= rules.dice
        keep = "keep the largest such group" if has_choice else "keep them"
        return f"you have {have}{which}", keep


@dataclass(frozen=True)
class AlikeForUpper:
    """As `Alike`, but only of the faces whose upper box is open."""

    least: int
    faces: Dice

    def keeps(self, rules: Rules, view: View) -> Any:
        upper_bits = view.open & ((1 << upper_count(rules)) - 1)
        table = _keeps_by_upper_bits(self, rules)
        return table.take(upper_bits * table.shape[1] + view.roll)

    def words(self, rules: Rules) -> tuple[str, str]:
        return Alike(self.least, self.faces).words(rules, " whose upper box is open")


@lru_cache(maxsize=256)
def _keeps_by_upper_bits(pattern: AlikeForUpper, rules: Rules) -> NDArray[np.int16]:
    uppers, tables = rules.boxes[: upper_count(rules)], []
    for bits in range(1 << len(uppers)):
        are_open = {box.needs for number, box in enumerate(uppers) if bits & (1 << number)}
        faces = tuple(face for face in pattern.faces if face in are_open)
        tables.append(_keeps_by_roll(Alike(pattern.least, faces), rules))
    return np.array(tables)


@dataclass(frozen=True)
class ForNextUpper:
    """The dice of the first open upper box, even if there are none."""

    def keeps(self, rules: Rules, view: View) -> Any:
        chosen: Any = np.int16(NO_MATCH)
        for number, box in reversed(list(enumerate(rules.boxes[: upper_count(rules)]))):
            keeps = Alike(0, (box.needs,)).keeps(rules, view)
            chosen = np.where(view.open & (1 << number), keeps, chosen)
        return chosen

    def words(self, rules: Rules) -> tuple[str, str]:
        return "an upper box is open", "keep the dice that count for the first such box, if any"


@dataclass(frozen=True)
class Pairs(_OfDice):
    """Every die that has a twin, if so many faces from `lowest` up have one."""

    least: int
    lowest: int

    def pick(self, dice: Dice) -> Dice | None:
        twins = tuple(die for die in dice if die >= self.lowest and dice.count(die) > 1)
        return twins if len(set(twins)) >= self.least else None

    def words(self, rules: Rules) -> tuple[str, str]:
        faces = "different faces" if self.lowest == 1 else f"different faces from {self.lowest} up"
        more = " or more" if 2 * (self.least + 1) <= rules.dice else ""
        return f"you have pairs of {self.least}{more} {faces}", "keep every die of those faces"


@dataclass(frozen=True)
class Toward(_OfDice):
    """As much as the roll has of one of these sets of dice. Of equal parts, the first set's."""

    least: int
    sets: tuple[Dice, ...]

    def pick(self, dice: Dice) -> Dice | None:
        parts = [tuple((Counter(dice) & Counter(some)).elements()) for some in self.sets]
        part = max(parts, key=len)
        return part if len(part) >= self.least else None

    def words(self, rules: Rules) -> tuple[str, str]:
        sets = listed(("-".join(map(str, some)) for some in self.sets), "or")
        if all(len(some) == self.least for some in self.sets):
            return f"you have {sets}", "keep just those dice"
        return f"you have {self.least} or more of {sets}", "keep just those dice"


@dataclass(frozen=True)
class Among(_OfDice):
    """Every die that shows a face of one of these sets. Of equal counts, the first set's."""

    least: int
    sets: tuple[Dice, ...]

    def pick(self, dice: Dice) -> Dice | None:
        part = max((tuple(die for die in dice if die in faces) for faces in self.sets), key=len)
        return part if len(part) >= self.least else None

    def words(self, rules: Rules) -> tuple[str, str]:
        sets = listed(("/".join(map(str, faces)) for faces in self.sets), "or")
        have = "any dice" if self.least == 1 else f"{self.least} or more dice"
        return f"you have {have} among the faces {sets}", "keep all those dice"


@dataclass(frozen=True)
class Made:
    """Stop, if the roll meets this box and the box is open."""

    box: int

    def keeps(self, rules: Rules, view: View) -> Any:
        box = rules.boxes[self.box]
        is_met = points_by_roll(box, rules.dice, rules.wild) != box.miss
        return _stop_if(is_met[view.roll] & ((view.open & (1 << self.box)) > 0), rules, view)

    def words(self, rules: Rules) -> tuple[str, str]:
        without = " without a joker" if rules.joker != "none" else ""
        return f"{rules.boxes[self.box].name} is open and the dice make it{without}", "stop"


@dataclass(frozen=True)
class GoodEnough:
    """Stop, if the roll has such a margin in some box."""

    margin: int

    def keeps(self, rules: Rules, view: View) -> Any:
        return _stop_if(view.margin >= self.margin, rules, view)

    def words(self, rules: Rules) -> tuple[str, str]:
        return f"some box has a margin of {self.margin} or more", "stop"


def _stop_if(is_met: Any, rules: Rules, view: View) -> Any:
    whole_roll = (lattice(rules.dice).first_roll + view.roll).astype(np.int16)
    return np.where(is_met, whole_roll, np.int16(NO_MATCH))


Pattern = Alike | AlikeForUpper | ForNextUpper | Pairs | Toward | Among | Made | GoodEnough


def patterns_for(rules: Rules, margins: list[int]) -> list[Pattern]:
    """All that the search may choose from, the plainest first."""
    dice, uppers = rules.dice, upper_count(rules)
    from_each_face = [tuple(FACES[first:]) for first in range(len(FACES))]
    found: list[Pattern] = []
    for least in range(1, dice + 1):
        choices = from_each_face if least <= 3 else from_each_face[:1]
        found += [Alike(least, faces) for faces in choices]
        found += [AlikeForUpper(least, faces) for faces in choices if uppers]
    found += [Alike(1, (face,)) for face in FACES]
    found += [ForNextUpper()] if uppers else []
    found += [Pairs(least, low) for least in range(2, dice // 2 + 1) for low in range(1, 8 - least)]
    found += [Among(least, (faces,)) for faces in from_each_face[2:5] for least in (1, dice - 1)]
    for sets in _sets_to_aim_for(rules):
        size = max(map(len, sets))
        found += [Toward(least, sets) for least in range(max(size - 2, 1), size + 1)]
    for box in rules.boxes:
        # A box with many sets may still use few faces in each, as a flush of one colour does.
        used = {frozenset(some) for some in sets_that_meet(box)}
        widest = [tuple(sorted(one)) for one in used if not any(one < other for other in used)]
        if box.kind == "faces" and len(widest) <= _MOST_SETS < len(used):
            sets = tuple(sorted(widest, reverse=True))
            found += [Among(least, sets) for least in range(2, dice + 1)]
    lower = list(enumerate(rules.boxes))[uppers:]
    found += [Made(n) for n, box in lower if (box.kind != "any" or box.total) and not box.after]
    found += map(GoodEnough, margins)
    return [pattern for pattern in dict.fromkeys(found) if getattr(pattern, "least", 1)]


def _sets_to_aim_for(rules: Rules) -> list[tuple[Dice, ...]]:
    of_boxes = [sets_that_meet(box) for box in rules.boxes if box.kind in ("run", "faces")]
    of_boxes = [sets for sets in of_boxes if len(sets) <= _MOST_SETS]
    if not of_boxes:
        return []
    longest = max(len(some) for sets in of_boxes for some in sets)
    runs = [
        {tuple(range(low, low + length)) for low in range(1 + edge, 8 - edge - length)}
        for length in range(2, longest + 1)
        for edge in (0, 1)
    ]
    singles = [{some} for sets in of_boxes for some in sorted(sets)]

    def middle_first(some: Dice) -> tuple[float, int, Dice]:
        # A run in the middle can grow at both ends.
        return abs(sum(some) / len(some) - 3.5), -sum(some), some

    every = [sets for sets in (*of_boxes, *runs, *singles) if 0 < len(sets) <= _MOST_SETS]
    return [tuple(sorted(sets, key=middle_first)) for sets in every]
