"""The states of a card, numbered, and the step from one to the next.

A state is the card's bits (see `rules.options`) and its `need`: the upper points still needed for
the bonus, or 0 once that is decided either way. States form a table. The row is the lower boxes'
bits, the column stands for the upper boxes' bits and the need, and a state's number is
`row * width + column`.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.rules.lattice import Ints
from rollwise.rules.options import options, sums
from rollwise.rules.rules import Rules, alike_box, upper_count


class States(NamedTuple):
    """Numbers and arrays only, so that kernels can take it whole."""

    uppers: int
    boxes: int
    height: int
    width: int
    bonus: int
    #: The bit of the box that arms the extra bonus, or 0 without one.
    trigger: int
    #: For each column: its upper bits and need. Columns are sorted by their count of open boxes,
    #: and those with n open run from levels[n] to levels[n + 1].
    bits: Ints
    need: Ints
    levels: Ints
    #: [upper bits, need]: the column.
    column: Ints
    #: For each option.
    box: Ints
    mask: Ints
    want: Ints
    toggle: Ints
    points: Ints
    upper: Ints
    extra: Ints


@lru_cache(maxsize=64)
def subtotals_that_arise(rules: Rules) -> NDArray[np.bool_]:
    """[open upper bits, subtotal]: whether the filled boxes can make it. The threshold caps it."""
    threshold = rules.bonus_threshold
    made = [1]
    for holds in options(rules).holds[: upper_count(rules)]:
        made = [sums([holds], before) for before in made] + made
    capped = [m & (1 << threshold) - 1 | (m >> threshold > 0) << threshold for m in made]
    size = threshold // 8 + 1
    packed = np.frombuffer(b"".join(m.to_bytes(size, "little") for m in capped), np.uint8)
    return np.unpackbits(packed.reshape(-1, size), 1, threshold + 1, "little").astype(bool)


@lru_cache(maxsize=64)
def states(rules: Rules) -> States:
    known, uppers, boxes = options(rules), upper_count(rules), len(rules.boxes)
    reach = [0]
    for holds in known.holds[:uppers]:
        reach += [before + holds[-1] for before in reach]
    # Subtotals that can no longer reach the bonus play like those that have it: all share need 0.
    needs = np.arange(rules.bonus_threshold + 1)
    used = subtotals_that_arise(rules)[:, ::-1] & (needs <= np.array(reach)[:, None])
    used[:, 0] = True
    order = np.argsort(count_bits(np.arange(1 << uppers)), kind="stable")
    place, need = np.nonzero(used[order])
    bits = order[place]
    column = np.zeros(used.shape, np.int64)
    column[bits, need] = np.arange(len(bits))
    column = np.where(used, column, column[:, :1])

    box, mask, want, toggle, points, extra, _ = np.array(known.all, np.int64).T.copy()
    return States(
        uppers,
        boxes,
        (2 if known.armed else 1) << (boxes - uppers),
        len(bits),
        rules.bonus_points,
        1 << (alike_box(rules) or 0) if known.armed else 0,
        bits,
        need.copy(),
        np.searchsorted(count_bits(bits), np.arange(uppers + 2)),
        column,
        *(box, mask, want, toggle, points, points * (box < uppers), extra),
    )


def count_bits(bits: Ints) -> Ints:
    count: Ints = (bits[..., None] >> np.arange(int(bits.max(initial=0)).bit_length()) & 1).sum(-1)
    return count


# The next four take numbers or arrays alike, and the kernels compile them as they stand.


def pack(s: States, bits: Any, need: Any) -> Any:
    """The number of the state with these bits and this need."""
    return (bits >> s.uppers) * s.width + s.column[bits & (1 << s.uppers) - 1, need]


def unpack(s: States, state: Any) -> tuple[Any, Any]:
    """A state's bits and need."""
    column = state % s.width
    return state // s.width << s.uppers | s.bits[column], s.need[column]


def allows(s: States, bits: Any, option: Any) -> Any:
    return bits & s.mask[option] == s.want[option]


def step(s: States, bits: Any, need: Any, option: Any) -> tuple[Any, Any]:
    """The state after an option, and the points gained, bonuses included."""
    left = np.maximum(need - s.upper[option], 0)
    bonuses = s.bonus * ((need > 0) & (left == 0)) + s.extra[option] * (bits >> s.boxes)
    return pack(s, bits ^ s.toggle[option], left), s.points[option] + bonuses


def rows_below(s: States, bits: int) -> list[Ints]:
    """The rows that a card can reach, its own included, by their count of open boxes."""
    lower, trigger = (1 << s.boxes - s.uppers) - 1, s.trigger >> s.uppers
    row = bits >> s.uppers
    rows, counts = np.array([row & ~lower]), np.array([0])
    for bit in (1 << n for n in range(s.boxes - s.uppers) if row >> n & 1):
        rows, counts = np.append(rows, rows | bit), np.append(counts, counts + 1)
    if row & trigger:
        may_arm = rows & trigger == 0
        rows = np.append(rows, rows[may_arm] | lower + 1)
        counts = np.append(counts, counts[may_arm])
    return [rows[counts == count] for count in range(counts.max() + 1)]


def columns_below(s: States, state: int) -> list[Ints]:
    """The columns that a state can reach, its own included, by their count of open boxes."""
    uppers = np.flatnonzero(s.box < s.uppers)
    found = [np.array([state % s.width])]
    while s.bits[found[0][0]]:
        bits, need = (part[:, None] for part in unpack(s, found[0]))
        after = step(s, bits, need, uppers)[0][bits & s.toggle[uppers] > 0]
        found.insert(0, np.flatnonzero(np.bincount(after)))
    return found


def by_turn(s: States, rows: list[Ints], columns: list[Ints]) -> list[Ints]:
    """Every state of these rows and columns, sorted, for each turn from the first to the end."""
    turns: list[list[Ints]] = [[] for _ in range(len(rows) + len(columns) - 1)]
    for lower, some_rows in enumerate(rows):
        for upper, some_columns in enumerate(columns):
            turns[lower + upper].append((some_rows[:, None] * s.width + some_columns).ravel())
    return [np.sort(np.concatenate(parts)) for parts in reversed(turns)]


def states_below(s: States, state: int) -> list[Ints]:
    """The states that can follow, turn by turn, from the state itself to the full cards."""
    return by_turn(s, rows_below(s, int(unpack(s, state)[0])), columns_below(s, state))


def ceilings(s: States, state: Ints) -> Ints:
    """The most that each state can still gain. No step gains more than its ceiling falls."""
    bits, need = unpack(s, state)
    best = np.zeros(s.boxes, np.int64)
    np.maximum.at(best, s.box, s.points)
    is_open = bits[:, None] >> np.arange(s.boxes) & 1
    waiting = bits & s.trigger > 0
    extras = (waiting | (bits >> s.boxes > 0)) * (is_open.sum(axis=1) - waiting) * s.extra.max()
    ceiling: Ints = is_open @ best + s.bonus * (need > 0) + extras
    return ceiling
