"""Every state of a table of points, spelled out as the cards that it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.points import PointsTable
from rollwise.rules.lattice import Ints

_STATES_IN_A_PART = 100_000


class SpelledOut(NamedTuple):
    #: [state, box]
    is_open: NDArray[np.bool_]
    #: What else tells the states apart, by its name in an export.
    details: dict[str, NDArray[Any]]
    states: Ints


def count_every_state(table: PointsTable) -> int:
    upper = table.model.upper
    tallies = np.sort(upper.tally[upper.arises])
    return int(np.searchsorted(tallies, table.layout.lengths).sum())


def every_state(table: PointsTable) -> Iterator[SpelledOut]:
    """A part at a time. The table merges subtotals that play alike, but here each has its place."""
    model, lengths = table.model, table.layout.lengths
    bits, index = np.nonzero(model.upper.arises)
    tallies, subtotals = model.upper.tally[bits, index], index + model.upper.lowest
    lines = np.flatnonzero(lengths)
    parts = len(lines) * len(tallies) // _STATES_IN_A_PART + 1
    for some in np.array_split(lines, min(parts, len(lines))):
        line, which = np.nonzero(tallies < lengths[some, None])
        states = some[line] * model.width + tallies[which]
        details = {"armed": model.is_armed(states), "upper": subtotals[which].astype(np.int16)}
        if model.budget.carries:
            # Where rerolls are saved, a bonus roll plays as one of them.
            name = "saved" if model.budget.saves else "bonus_rolls"
            details[name] = model.carried(states).astype(np.int16)
        yield SpelledOut(model.is_open(states).astype(bool), details, states)
