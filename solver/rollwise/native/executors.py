"""The two ways to run many turns, and the choice between them.

Both give the same values. Numpy starts at once and runs anywhere, even in a browser. Machine code
is some fifty times as fast, but must first be compiled or loaded.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from rollwise.base.errors import TooLargeError
from rollwise.model.points import PointsTable, solve_rows
from rollwise.model.states import Model
from rollwise.rules.lattice import Floats, Ints

if TYPE_CHECKING:
    from rollwise.model.positions import Positions
    from rollwise.model.race import LayerJob

#: Called with the number of states that the call has solved so far.
Report = Callable[[float], None]

#: The most work that numpy is given for an answer, and for a table that is then stored: in turns
#: of five dice and three rolls, of which it solves about 70,000 a second.
SMALL_ANSWER = 1_000
SMALL_TABLE = 20_000


class Executor(Protocol):
    """To `prepare` is to compile or load now, so that the solve can be timed alone."""

    def prepare_rows(self, table: PointsTable) -> None: ...

    def solve_rows(self, table: PointsTable, rows: Ints, report: Report) -> None: ...

    def prepare_layers(self, model: Model) -> None: ...

    def solve_layer(self, job: LayerJob, report: Report) -> None: ...

    def move_values(
        self, table: PointsTable, positions: Positions, values: Floats, best: Ints
    ) -> None: ...


class Numpy:
    def prepare_rows(self, table: PointsTable) -> None:
        """There is nothing to compile."""

    def solve_rows(self, table: PointsTable, rows: Ints, report: Report) -> None:
        solve_rows(table, rows)

    def prepare_layers(self, model: Model) -> None:
        """There is nothing to compile."""

    def solve_layer(self, job: LayerJob, report: Report) -> None:
        from rollwise.model.race import solve_mover

        for mover in range(len(job.layer.movers)):
            report(int(job.layer.starts[mover * len(job.layer.others)]))
            solve_mover(job, mover)

    def move_values(
        self, table: PointsTable, positions: Positions, values: Floats, best: Ints
    ) -> None:
        from rollwise.model.positions import move_values

        move_values(table, positions, values, best)


class Native:
    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads

    def prepare_rows(self, table: PointsTable) -> None:
        from rollwise.native import points

        points.prepare(table)

    def solve_rows(self, table: PointsTable, rows: Ints, report: Report) -> None:
        from rollwise.native import points

        points.solve_rows(table, rows, self.threads, report)

    def prepare_layers(self, model: Model) -> None:
        from rollwise.native import race

        race.prepare(model)

    def solve_layer(self, job: LayerJob, report: Report) -> None:
        from rollwise.native import race

        race.solve_layer(job, self.threads, report)

    def move_values(
        self, table: PointsTable, positions: Positions, values: Floats, best: Ints
    ) -> None:
        from rollwise.native.positions import move_values

        move_values(table, positions, values, best, self.threads)


@cache
def has_compiler() -> bool:
    return find_spec("numba") is not None


def need_compiler(what: str) -> None:
    if not has_compiler():
        raise TooLargeError(f"{what} needs the compiled solver, which cannot run here.")


def executor(is_small: bool = False, threads: int | None = None) -> Executor:
    return Native(threads) if has_compiler() and not is_small else Numpy()
