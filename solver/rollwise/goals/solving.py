"""Building a table when asked to."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, say
from rollwise.base.text import quoted, suggest
from rollwise.goals.goal import Solved as Solved, TableGoal
from rollwise.model.options import check_no_columns
from rollwise.reading.game import GameLike, game as find_game
from rollwise.rules.rules import Rules, has_columns
from rollwise.store import files
from rollwise.store.cost import Cost, check_fits
from rollwise.store.resources import Resources, read_resources
from rollwise_tables import DamagedTableError, TableReader

if TYPE_CHECKING:
    from rollwise.store.listing import StoredTable

#: The goals that have a table. Each is the class of that name in the module of that name.
GOALS = ("points", "target", "duel")


def _check_name(goal: str) -> None:
    if goal not in GOALS:
        raise InputError(
            say("There is no goal {goal}.", goal=quoted(goal)),
            code="unknown-goal",
            fix=suggest(str(goal), GOALS),
        )


def table_goal(name: str, up_to: int | None) -> TableGoal:
    _check_name(name)
    kind: type[TableGoal] = getattr(import_module(f"rollwise.goals.{name}"), name.capitalize())
    return kind.for_table(up_to)


def _resources(
    goal: str, threads: int | None, memory: int | str | None, scheduler: str | None
) -> Resources:
    if goal == "points" and scheduler is not None:
        raise InputError(
            say("Points are solved on one machine."),
            code="scheduler-for-points",
            fix=say(
                "{scheduler} is for {goal} target or duel.",
                scheduler=Argument("scheduler"),
                goal=Argument("goal"),
            ),
        )
    return read_resources(threads, memory, scheduler)


def solve_cost(
    game: GameLike = None,
    goal: str = "points",
    *,
    up_to: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    minutes: float | None = None,
    games: int | None = None,
) -> Cost:
    """An estimate of what `solve` would take. If `memory` is too little, with the least it can."""
    rules, wanted = find_game(game), table_goal(goal, up_to)
    resources = _resources(goal, threads, memory, scheduler)
    if _is_learned(rules, goal):
        from rollwise.goals.learning import learning_cost, read_effort

        return learning_cost(rules, read_effort(minutes, games, None))
    if resources.scheduler is not None:
        from rollwise.tiles.cluster import count_threads

        resources = resources._replace(threads=count_threads(resources.scheduler))
    return wanted.cost(rules, resources)


def _is_learned(rules: Rules, goal: str) -> bool:
    if goal != "points":
        refusal = say("{game} has no table for the goal {goal}.", game=rules.name, goal=goal)
        check_no_columns(rules, refusal)
    return has_columns(rules)


def check_affordable(rules: Rules, goal: str, cost: Cost, memory: int | None) -> None:
    what = say("Solving {game} for the goal {goal}", game=rules.name, goal=goal)
    check_fits(cost, what, files.checkpoint_bytes(rules, goal), memory)


def solve(
    game: GameLike = None,
    goal: str = "points",
    *,
    up_to: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    minutes: float | None = None,
    games: int | None = None,
    seed: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Solved:
    """Build and store the table for "points", "target" or "duel", unless a sound one is there.

    `memory` is a budget, in bytes or such as "500MB". `scheduler` is a Dask scheduler's address.
    A game with columns that is too large to solve is learned instead, going on from what is
    stored: for so many `minutes`, or from so many `games`, with dice from the `seed`.
    """
    rules, wanted = find_game(game), table_goal(goal, up_to)
    resources = _resources(goal, threads, memory, scheduler)
    if _is_learned(rules, goal):
        from rollwise.goals.learning import learning_cost, read_effort, solve_columns

        effort = read_effort(minutes, games, seed)
        check_affordable(rules, goal, learning_cost(rules, effort), resources.memory)
        return solve_columns(rules, effort, resources.threads, force, progress)
    built = force or not _is_stored(rules, wanted)
    if built:
        check_affordable(rules, goal, wanted.cost(rules, resources), resources.memory)
        files.check_writable()
        wanted.build(rules, resources, progress)
    table = files.open_table(rules, goal)
    assert table is not None
    meta, path = table.meta, files.table_path(rules, goal)
    return Solved(rules.id, goal, meta["value"], meta["states"], meta["seconds"], path, built)


def _is_stored(rules: Rules, goal: TableGoal) -> bool:
    try:
        table = files.open_table(rules, goal.name)
        if table is None or not goal.is_served_by(table.meta):
            return False
        with open(files.table_path(rules, goal.name), "rb") as file:
            TableReader(file).verify()
    except DamagedTableError as error:
        files.warn_of_rebuilding(rules, goal.name, error)
        return False
    return True


def list_tables(
    game: GameLike = None, goal: str | None = None, *, verify: bool = False
) -> list[StoredTable]:
    """The stored tables, of one game or of all. `verify` checks every byte, not just headers."""
    from rollwise.store.listing import stored_tables

    if goal is not None:
        _check_name(goal)
    return stored_tables(None if game is None else find_game(game), goal, verify)
