"""Building a table when asked to."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from rollwise.cards.entries import MAX_SCORE
from rollwise.cards.game import GameLike, game as find_game
from rollwise.errors import InputError, RollwiseWarning
from rollwise.goals import long_solves, points, store
from rollwise.goals.cost import Cost, check_fits
from rollwise.progress import Progress
from rollwise.rules.rules import Rules
from rollwise.text import quoted, suggest, whole
from rollwise_tables import DamagedTableError


class Solved(NamedTuple):
    """A stored table. `seconds` is the solve, without compiling or writing."""

    game: str
    goal: str
    #: Of the empty card: its expected score, or the first player's chance. None for targets.
    value: float | None
    states: int
    seconds: float
    path: str
    #: False if the table was there already.
    built: bool

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


class _Builder(NamedTuple):
    cost: Callable[[Rules, int, int | None], Cost]
    build: Callable[[Rules, int, int | None, Progress | None], None]


def _build_points(rules: Rules, _: int, threads: int | None, progress: Progress | None) -> None:
    solved = points.solve_below(rules, points.first_state(rules), threads, progress)
    points.save_points(rules, *solved)
    points.forget()


GOALS = {
    "points": _Builder(lambda rules, _, threads: points.points_cost(rules, threads), _build_points),
    "target": _Builder(long_solves.target_cost, long_solves.solve_target),
    "duel": _Builder(
        lambda rules, _, threads: long_solves.duel_cost(rules, threads),
        lambda rules, _, threads, progress: long_solves.solve_duel(rules, threads, progress),
    ),
}


def check_goal(goal: str) -> None:
    if goal not in GOALS:
        raise InputError(f"There is no goal {quoted(goal)}. {suggest(str(goal), GOALS)}")


def _checked(goal: str, up_to: int | None) -> int:
    check_goal(goal)
    if (goal == "target") != (up_to is not None):
        raise InputError("--goal target and --up-to N go together: N is the highest target.")
    return 0 if up_to is None else whole(up_to, "up-to", 1, MAX_SCORE)


def solve_cost(
    game: GameLike = None,
    goal: str = "points",
    *,
    up_to: int | None = None,
    threads: int | None = None,
) -> Cost:
    """An estimate of what `solve` would take."""
    highest = _checked(goal, up_to)
    return GOALS[goal].cost(find_game(game), highest, threads)


def solve(
    game: GameLike = None,
    goal: str = "points",
    *,
    up_to: int | None = None,
    threads: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Solved:
    """Build and store the table for "points", "target" or "duel", unless a sound one is there."""
    rules, highest = find_game(game), _checked(goal, up_to)
    cost = GOALS[goal].cost(rules, highest, threads)
    built = force or not _is_stored(rules, goal, highest)
    if built:
        resumed = long_solves.checkpoint_bytes(rules) if goal == "duel" else 0
        check_fits(cost, f"Solving {rules.name} for the goal {goal}", resumed)
        _check_writable()
        GOALS[goal].build(rules, highest, threads, progress)
    table = store.open_table(rules, goal)
    assert table is not None
    meta, path = table.meta, store.table_path(rules, goal)
    return Solved(rules.id, goal, meta["value"], meta["states"], meta["seconds"], path, built)


def _is_stored(rules: Rules, goal: str, up_to: int) -> bool:
    try:
        table = store.open_table(rules, goal)
        if table is None or table.meta.get("up_to", 0) < up_to:
            return False
        table.verify()
    except DamagedTableError as error:
        warnings.warn(f"{store.damage(rules, goal, error)} Rebuilding it.", RollwiseWarning, 1)
        return False
    return True


def _check_writable() -> None:
    """Better to fail now than after the solve."""
    import tempfile

    try:
        os.makedirs(store.folder(), exist_ok=True)
        tempfile.TemporaryFile(dir=store.folder()).close()
    except OSError as error:
        raise store.cannot_write(error) from None
