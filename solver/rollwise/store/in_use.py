"""A table of points that is asked about one state after another."""

from __future__ import annotations

from rollwise.model.budget import Moment
from rollwise.model.points import PointsTable
from rollwise.model.values import Values, ValuesAt, bind_values
from rollwise.native.executors import executor

#: Numpy loses as much time on so many states as it takes to load machine code,
STATES_IN_NUMPY = 500
#: and on each further state as much as it takes to check so many of a table's values.
_VALUES_CHECKED_PER_STATE = 10_000


class TableInUse:
    """Numpy answers until machine code would have repaid its loading. Both give the same bits."""

    def __init__(self, table: PointsTable) -> None:
        self.table = table
        self._left_to_numpy = STATES_IN_NUMPY + table.layout.size // _VALUES_CHECKED_PER_STATE
        #: Each serves one thread at a time, which takes it out of this list meanwhile.
        self._idle: list[ValuesAt] = []

    def values_at(self, state: int, first: Moment) -> Values:
        if self._left_to_numpy > 0:
            self._left_to_numpy -= 1
            return bind_values(self.table)(state, first)
        try:
            values_at = self._idle.pop()
        except IndexError:
            values_at = executor().bind_values(self.table)
        values = values_at(state, first)
        self._idle.append(values_at)
        return values
