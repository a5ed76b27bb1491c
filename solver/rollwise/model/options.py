"""Every way to end a turn, as a list of options. Jokers, `after` and order are decided here alone.

A card is a set of bits: bit i is set while box i is open. The bit above them all, `armed`, is set
once the box for all alike holds points, in the games where that matters. An option is legal when
`(bits & mask) == want` and the roll is one of its rolls. Taking it flips the bits in `toggle`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.sentences import Sentence, say
from rollwise.model.budget import budget_of
from rollwise.rules.boxes import joker_points, points_by_roll
from rollwise.rules.lattice import Dice, lattice
from rollwise.rules.rules import (
    Rules,
    alike_box,
    arming_box,
    boxes_before,
    has_columns,
    upper_count,
)


class Option(NamedTuple):
    """A box, the points that it would get, and the cards on which it can."""

    box: int
    mask: int
    want: int
    toggle: int
    points: int
    #: Paid on top of the points if the card is armed.
    extra: int = 0
    joker: bool = False

    def only_if(self, are_set: int = 0, are_clear: int = 0) -> Option:
        return Option(self.box, self.mask | are_set | are_clear, self.want | are_set, *self[3:])


class Options(NamedTuple):
    #: Sorted, so the boxes are in card order and options that lead to one card are neighbours.
    all: list[Option]
    #: [is it the turn's first roll][roll]: the numbers of the options that the roll allows.
    by_roll: tuple[list[list[int]], list[list[int]]]
    #: For each box, the points that it can hold, sorted.
    box_points: list[list[int]]


def check_no_columns(rules: Rules, refusal: Sentence | None = None) -> None:
    """Refuse work that needs every card of the game in a table."""
    if has_columns(rules):
        cause = say(
            "{refusal} A game with columns or a difference has too many cards for that.",
            refusal=refusal or say("This cannot be worked out for {game}.", game=rules.name),
        )
        raise InputError(cause, code="not-for-columns")


def bits_of(boxes: Iterable[int]) -> int:
    return sum(1 << box for box in boxes)


def armed_bit(rules: Rules) -> int:
    return 0 if arming_box(rules) is None else 1 << len(rules.boxes)


@lru_cache(maxsize=64)
def options(rules: Rules) -> Options:
    check_no_columns(rules)
    later = _rolls_by_option(rules, first=False)
    has_first_roll_scores = any(box.first_roll for box in rules.boxes)
    first = _rolls_by_option(rules, first=True) if has_first_roll_scores else later
    if not budget_of(rules).has_rerolls:
        later = first
    ordered = sorted(later.keys() | first.keys())

    def by_roll(rolls_of: dict[Option, list[int]]) -> list[list[int]]:
        allowed: list[list[int]] = [[] for _ in lattice(rules.dice).rolls]
        for number, option in enumerate(ordered):
            for roll in rolls_of.get(option, ()):
                allowed[roll].append(number)
        return allowed

    on_later_rolls = by_roll(later)
    return Options(
        ordered,
        (on_later_rolls, on_later_rolls if first is later else by_roll(first)),
        [sorted({o.points for o in ordered if o.box == box}) for box in range(len(rules.boxes))],
    )


def _rolls_by_option(rules: Rules, first: bool) -> dict[Option, list[int]]:
    found: dict[Option, list[int]] = {}
    before = [bits_of(boxes_before(rules, box)) for box in range(len(rules.boxes))]
    for unordered, rolls in _in_any_order(rules, first):
        earlier = before[unordered.box]
        option = unordered.only_if(are_clear=earlier) if earlier else unordered
        # A joker may ask for a box to be open that the order has filled by then.
        if not option.want & earlier:
            for case in _waiting_for_all_alike(rules, option):
                found.setdefault(case, []).extend(rolls)
    return found


def _in_any_order(rules: Rules, first: bool) -> Iterator[tuple[Option, list[int]]]:
    rolls = lattice(rules.dice).rolls
    has_own_rules = rules.joker != "none" or rules.extra_bonus > 0
    all_alike = [n for n, roll in enumerate(rolls) if has_own_rules and roll[0] == roll[-1]]
    others = [n for n in range(len(rolls)) if n not in all_alike]
    for number, box in enumerate(rules.boxes):
        scores = points_by_roll(box, rules.dice, rules.wild, first).tolist()
        rolls_by_points: dict[int, list[int]] = defaultdict(list)
        for roll in others:
            rolls_by_points[scores[roll]].append(roll)
        for points, some in rolls_by_points.items():
            yield _fill(rules, number, points), some
        for roll in all_alike:
            for option in _all_alike(rules, _fill(rules, number, scores[roll]), rolls[roll], first):
                yield option, [roll]


def _fill(rules: Rules, box: int, points: int) -> Option:
    arms = armed_bit(rules) if box == arming_box(rules) and points > 0 else 0
    return Option(box, 1 << box, 1 << box, (1 << box) | arms, points)


def _all_alike(rules: Rules, ordinary: Option, roll: Dice, first: bool) -> Iterator[Option]:
    """What becomes of an ordinary option when all the dice are alike."""
    alike, uppers, box = alike_box(rules), upper_count(rules), rules.boxes[ordinary.box]
    assert alike is not None
    yield ordinary.only_if(are_set=1 << alike)
    if ordinary.box == alike:
        return
    repeat = ordinary.only_if(are_clear=1 << alike)._replace(extra=rules.extra_bonus)
    own = bits_of(upper for upper in range(uppers) if rules.boxes[upper].needs == roll[0])
    lower = bits_of(range(uppers, len(rules.boxes)))
    if rules.joker == "forced" and own:
        before_own = boxes_before(rules, own.bit_length() - 1)
        if alike in before_own and ordinary.box in before_own:
            # The order still bars the roll's own upper box, so the roll is no joker yet.
            yield repeat.only_if(are_set=own)
    if rules.joker == "maximum":
        most = int(points_by_roll(box, rules.dice, first=first).max())
        yield repeat.only_if(are_set=armed_bit(rules))._replace(points=most, joker=True)
        yield repeat.only_if(are_clear=armed_bit(rules))
    elif rules.joker == "none" or own == 1 << ordinary.box:
        yield repeat
    elif ordinary.box < uppers:
        yield repeat.only_if(are_clear=own | lower) if rules.joker == "forced" else repeat
    else:
        points = joker_points(box, roll, first)
        yield repeat.only_if(are_clear=own)._replace(points=points, joker=True)
        if rules.joker == "free" and own:
            yield repeat.only_if(are_set=own)


def _waiting_for_all_alike(rules: Rules, option: Option) -> Iterator[Option]:
    """A box with `after` scores as usual on an armed card, and is missed on any other."""
    box, armed = rules.boxes[option.box], armed_bit(rules)
    if not box.after or option.points == box.miss:
        yield option
        return
    if option.want & armed or not option.mask & armed:
        yield option.only_if(are_set=armed)
    if not option.want & armed:
        yield option.only_if(are_clear=armed)._replace(points=box.miss, joker=False)
