"""The parts of a column that remember points: its upper section and its difference.

Each is a small machine. It has numbered states, and an *entry*, which is so many points in one of
its boxes, takes it to another state and may pay something.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.base.errors import TooLargeError
from rollwise.base.sentences import say
from rollwise.model.options import bits_of
from rollwise.model.upper import upper_section
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules, column_boxes, upper_count

#: Yamb's difference has some 400.
MOST_DIFFERENCES = 5000
#: The box of entry 0, which stands for every box outside the part and changes nothing.
ELSEWHERE = -1


class Part(NamedTuple):
    #: The state on an empty card.
    start: int
    #: For each state: the bits of the part's open boxes.
    open_boxes: Ints
    #: For each entry.
    box: Ints
    points: Ints
    #: For each of the model's fills: its entry.
    entry: Ints
    #: [state, entry], for an entry whose box is open: the next state, and what is paid.
    after: NDArray[np.int32]
    pays: NDArray[np.int32]


def _entries(boxes: Sequence[int], fills: list[tuple[int, int]]) -> tuple[Ints, Ints, Ints]:
    """The box and the points of each entry, and the entry of each fill."""
    entries = [(ELSEWHERE, 0), *sorted({fill for fill in fills if fill[0] in boxes})]
    numbers = {entry: number for number, entry in enumerate(entries)}
    box, points = np.array(entries, np.int64).T.copy()
    return box, points, np.array([numbers.get(fill, 0) for fill in fills], np.int64)


def upper_part(one_column: Rules, fills: list[tuple[int, int]]) -> Part:
    """`fills` holds the box and the points of each fill."""
    upper, count = upper_section(one_column), upper_count(one_column)
    box, points, entry = _entries(range(count), fills)
    toggle = np.where(box == ELSEWHERE, 0, 1 << np.maximum(box, 0))
    return Part(
        start=int(upper.tally[bits_of(range(count)), upper.index(0)]),
        open_boxes=upper.bits,
        box=box,
        points=points,
        entry=entry,
        after=np.ascontiguousarray(upper.next_tally(toggle, points).T, np.int32),
        pays=np.ascontiguousarray(upper.change(upper.earned, toggle, points).T, np.int32),
    )


class _Difference(NamedTuple):
    """What a column has of its difference so far."""

    open_boxes: int
    gap: int = 0
    factor: int = 1


def difference_part(rules: Rules, fills: list[tuple[int, int]]) -> Part:
    """Without a difference, it has one state."""
    ids = [box.id for box in column_boxes(rules)]
    boxes = [ids.index(id) for id in rules.difference or () if id]
    box, points, entry = _entries(boxes, fills)
    entries = list(zip(box.tolist(), points.tolist(), strict=True))

    def step(state: _Difference, box: int, points: int) -> tuple[_Difference, int]:
        if box == ELSEWHERE or not state.open_boxes & (1 << box):
            return state, 0
        high, low, *_ = boxes
        open_boxes, gap, factor = state.open_boxes ^ (1 << box), state.gap, state.factor
        if box == high:
            gap += points
        elif box == low:
            gap -= points
        else:
            factor = points
        if not open_boxes:
            return _Difference(0), max(gap * factor, 0)
        # With a factor of 0 all gaps play alike, so they share one state.
        return _Difference(open_boxes, gap if factor else 0, factor), 0

    states = [_Difference(bits_of(boxes))]
    numbers = {states[0]: 0}
    steps = []
    for state in states:
        for later, pays in (step(state, *each) for each in entries):
            if later not in numbers:
                numbers[later] = len(states)
                states.append(later)
            steps.append((numbers[later], pays))
        if len(states) > MOST_DIFFERENCES:
            raise TooLargeError(
                say("The difference of {game} can stand in too many ways.", game=rules.name),
                code="difference-too-large",
                fix=say("Let its boxes score fewer different points."),
            )
    after, paid = np.array(steps, np.int32).T.reshape(2, len(states), -1).copy()
    open_boxes = np.array([state.open_boxes for state in states], np.int64)
    return Part(0, open_boxes, box, points, entry, after, paid)
