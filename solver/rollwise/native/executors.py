"""The two ways to run many turns, and the choice between them.

Both give the same values. Numpy starts at once and runs anywhere, even in a browser. Machine code
is some fifty times as fast, but must first be compiled or loaded. Each is imported only when it is
chosen, since advice from a stored table needs neither.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rollwise.base.errors import RollwiseWarning, TooLargeError
from rollwise.base.sentences import Sentence, say
from rollwise.model.points import PointsTable, solve_rows
from rollwise.model.states import Model
from rollwise.model.values import ValuesAt, bind_values
from rollwise.rules.lattice import Floats, Ints

if TYPE_CHECKING:
    from rollwise.model.positions import Positions
    from rollwise.model.race import LayerJob
    from rollwise.model.shares import SharesJob
    from rollwise.model.spreads import Chances, Links, MixJob

#: Called with the number of states that the call has solved so far.
Report = Callable[[float], None]

#: The most work that numpy is given for an answer, and for a table that is then stored: in turns
#: of five dice and three rolls, of which it solves about 70,000 a second.
SMALL_ANSWER = 1_000
SMALL_TABLE = 20_000
#: The most that it is given on request where machine code cannot run: about ten minutes.
MOST_IN_NUMPY = 40_000_000


class Executor(NamedTuple):
    """To prepare is to compile or load now, so that the solve can be timed alone."""

    prepare_rows: Callable[[PointsTable], None]
    solve_rows: Callable[[PointsTable, Ints, Report], None]
    prepare_layers: Callable[[Model], None]
    solve_layer: Callable[[LayerJob, Report], None]
    move_values: Callable[[PointsTable, Positions, Floats, Ints], None]
    #: Gives a `move_values` for arrays that stay in place, which costs far less a call.
    bind_positions: Callable[[PointsTable, Positions, Floats, Ints], Callable[[], None]]
    bind_values: Callable[[PointsTable], ValuesAt]
    solve_shares: Callable[[SharesJob, Floats, Report], None]
    links_of: Callable[[PointsTable, Ints, Ints], Links]
    mix: Callable[[MixJob, Chances], None]


def executor(is_small: bool = False, threads: int | None = None) -> Executor:
    """Numpy for small work, and wherever machine code cannot run."""
    if is_small or not has_compiler():
        return in_numpy()
    steps: Iterable[tuple[Any, Any]] = zip(in_machine_code(threads), in_numpy(), strict=True)
    return Executor._make(_or_else(compiled, plain) for compiled, plain in steps)


def in_machine_code(threads: int | None = None) -> Executor:
    from rollwise.native.obstacles import llvm_lock

    # A fork that has waited for LLVM to load would otherwise land in this import, and hang there.
    with llvm_lock:
        from rollwise.native import points, positions, race, shares, spreads, values

    return Executor(
        prepare_rows=points.prepare,
        solve_rows=lambda table, rows, report: points.solve_rows(table, rows, threads, report),
        prepare_layers=race.prepare,
        solve_layer=lambda job, report: race.solve_layer(job, threads, report),
        move_values=partial(positions.move_values, threads=threads),
        bind_positions=positions.bind_positions,
        bind_values=values.bind_values,
        solve_shares=partial(shares.solve_shares, threads=threads),
        links_of=partial(spreads.links_of, threads=threads),
        mix=partial(spreads.mix, threads=threads),
    )


def in_numpy() -> Executor:
    from rollwise.model import positions, race, shares, spreads

    def prepare_rows(table: PointsTable) -> None:
        if table.layout.states > MOST_IN_NUMPY:
            need_compiler(say("So large a table"))

    def solve_layer(job: LayerJob, report: Report) -> None:
        for mover in range(len(job.layer.movers)):
            report(int(job.layer.starts[mover * len(job.layer.others)]))
            race.solve_mover(job, mover)

    return Executor(
        prepare_rows=prepare_rows,
        solve_rows=lambda table, rows, report: solve_rows(table, rows),
        prepare_layers=lambda model: None,
        solve_layer=solve_layer,
        move_values=positions.move_values,
        bind_positions=lambda *arrays: partial(positions.move_values, *arrays),
        bind_values=bind_values,
        solve_shares=shares.solve_shares,
        links_of=spreads.links_of,
        mix=spreads.mix,
    )


def _or_else(compiled: Callable[..., Any], plain: Callable[..., Any]) -> Callable[..., Any]:
    """The compiled step, or the same step in numpy once the compiler has failed."""

    def step(*arguments: Any) -> Any:
        from rollwise.native.obstacles import obstacle

        failure = None
        if obstacle() is None:
            try:
                return compiled(*arguments)
            except TooLargeError:
                failure = obstacle()
                if failure is None:
                    raise
        result = plain(*arguments)
        if failure is not None:
            slower = say("{why} Solving goes on without it, far more slowly.", why=failure.why)
            warnings.warn(
                RollwiseWarning(slower, code="no-compiler", fix=failure.fix), stacklevel=1
            )
        return result

    return step


def has_compiler() -> bool:
    """This loads LLVM, so ask only when there is work for it."""
    from rollwise.native.obstacles import obstacle

    return obstacle() is None


def need_compiler(what: Sentence | str) -> None:
    from rollwise.native.obstacles import obstacle

    if found := obstacle():
        raise found.refusal(what)
