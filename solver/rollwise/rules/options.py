"""Every way to end a turn, as a list of options. Jokers and extra bonuses are decided here alone.

A card is a set of bits: bit i is set while box i is open, and the bit above them all, `armed`,
is set once the box for all alike holds points and an extra bonus is on offer. An option is legal
when `bits & mask == want` and the roll is one of its rolls. Taking it flips the bits in `toggle`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rollwise.rules.boxes import joker_points, points_by_roll
from rollwise.rules.lattice import Dice, lattice
from rollwise.rules.rules import Rules, alike_box, upper_count


class Option(NamedTuple):
    box: int
    mask: int
    want: int
    toggle: int
    points: int
    #: Paid on top of the points if the card is armed.
    extra: int = 0
    joker: bool = False


class Options(NamedTuple):
    all: list[Option]
    #: For each option, the numbers of the rolls that allow it.
    rolls: list[list[int]]
    #: For each roll, the numbers of the options that it allows.
    by_roll: list[list[int]]
    #: The rolls that have rules of their own: all dice alike, given a joker or an extra bonus.
    special: list[int]
    #: For each box, the points that it can hold.
    holds: list[list[int]]
    armed: int


@lru_cache(maxsize=64)
def options(rules: Rules) -> Options:
    rolls = lattice(rules.dice).rolls
    scores = [points_by_roll(box, rules.dice).tolist() for box in rules.boxes]
    has_special = rules.joker != "none" or rules.extra_bonus > 0
    special = [n for n, roll in enumerate(rolls) if has_special and roll[0] == roll[-1]]
    found: dict[Option, list[int]] = {}
    for box, points in enumerate(scores):
        by_points: dict[int, list[int]] = {}
        for number, score in enumerate(points):
            if number not in special:
                by_points.setdefault(score, []).append(number)
        for score, numbers in by_points.items():
            found[Option(box, 1 << box, 1 << box, 1 << box, score)] = numbers
    for number in special:
        for option in _all_alike(rules, rolls[number], [points[number] for points in scores]):
            found.setdefault(option, []).append(number)

    # Sorted, the options that lead to the same card are neighbours, and kernels load it once.
    ordered = sorted(found)
    by_roll: list[list[int]] = [[] for _ in rolls]
    for index, option in enumerate(ordered):
        for number in found[option]:
            by_roll[number].append(index)
    holds = [sorted({o.points for o in ordered if o.box == box}) for box in range(len(scores))]
    armed = 1 << len(rules.boxes) if rules.extra_bonus else 0
    return Options(ordered, [found[option] for option in ordered], by_roll, special, holds, armed)


def _all_alike(rules: Rules, roll: Dice, scores: list[int]) -> Iterator[Option]:
    count, uppers, trigger = len(rules.boxes), upper_count(rules), alike_box(rules)
    assert trigger is not None
    alike = 1 << trigger
    lower = (1 << count) - (1 << uppers)
    own = sum(1 << box for box in range(uppers) if rules.boxes[box].needs == roll[0])

    def repeat(box: int, points: int, is_open: int, filled: int, joker: bool = False) -> Option:
        want = 1 << box | is_open
        return Option(box, want | filled | alike, want, 1 << box, points, rules.extra_bonus, joker)

    for box, points in enumerate(scores):
        bit = 1 << box
        arms = 1 << count if box == trigger and points and rules.extra_bonus else 0
        yield Option(box, bit | alike, bit | alike, bit | arms, points)
        if box == trigger:
            continue
        if rules.joker == "none" or bit == own:
            yield repeat(box, points, 0, 0)
        elif box < uppers:
            yield repeat(box, points, 0, own | lower if rules.joker == "forced" else 0)
        else:
            yield repeat(box, joker_points(rules.boxes[box], roll), 0, own, joker=True)
            if rules.joker == "free" and own:
                yield repeat(box, points, own, 0)


def legal_options(rules: Rules, bits: int, roll: Dice) -> list[tuple[int, Option]]:
    """The numbered options that a roll has on a card: at most one for each box, in card order."""
    known = options(rules)
    numbers = known.by_roll[lattice(rules.dice).roll_number(roll)]
    return [(n, option) for n in numbers if bits & (option := known.all[n]).mask == option.want]


def sums(choices: list[list[int]], made: int = 1) -> int:
    """The totals that one pick from each list can add to `made`. A set of totals is its bits."""
    for points in choices:
        before, made = made, 0
        for score in points:
            made |= before << score
    return made
