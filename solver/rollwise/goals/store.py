"""Where tables live, and which table belongs to which rules."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from numpy.typing import ArrayLike

from rollwise.errors import TableError
from rollwise.rules.boxes import joker_points, points_by_roll
from rollwise.rules.lattice import FACES
from rollwise.rules.rules import Rules, alike_box
from rollwise.rules.schema import JOKERS
from rollwise.text import printable
from rollwise_tables import DamagedTableError, Table, write_table

SUFFIX = ".rwt"
#: Ends the name of a folder of checkpoints.
PARTIAL = ".partial"


def folder() -> str:
    chosen = os.environ.get("ROLLWISE_TABLES")
    return os.path.expanduser(chosen) if chosen else _cache_folder()


@lru_cache(maxsize=1)
def _cache_folder() -> str:
    import platformdirs

    return platformdirs.user_cache_dir("rollwise", appauthor=False)


@lru_cache(maxsize=64)
def rules_key(rules: Rules) -> str:
    """A hash of what the rules mean: no name enters it, nor the way that a box was written."""
    has_joker = rules.joker != "none"
    trigger = alike_box(rules) if has_joker or rules.extra_bonus else None
    numbers = [rules.dice, rules.rolls, rules.bonus_threshold, rules.bonus_points]
    numbers += [rules.extra_bonus, JOKERS.index(rules.joker), -1 if trigger is None else trigger]
    for box in rules.boxes:
        numbers += [box.needs if box.kind == "face" else 0]
        numbers += points_by_roll(box, rules.dice).tolist()
        if has_joker and box.kind != "face":
            numbers += [joker_points(box, (face,) * rules.dice) for face in FACES]
    return hashlib.sha256(" ".join(map(str, numbers)).encode()).hexdigest()


def table_path(rules: Rules, goal: str, suffix: str = SUFFIX) -> str:
    return os.path.join(folder(), f"{goal}-{rules_key(rules)[:16]}{suffix}")


def open_table(rules: Rules, goal: str, path: str | None = None) -> Table | None:
    """The stored table, or None. Raises DamagedTableError for one that must not be used."""
    try:
        table = Table(path or table_path(rules, goal))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise DamagedTableError(f"cannot be read ({error.strerror})") from None
    if (table.meta.get("rules"), table.meta.get("goal")) != (rules_key(rules), goal):
        raise DamagedTableError("was made for other rules")
    return table


def save_table(
    rules: Rules,
    goal: str,
    meta: Mapping[str, Any],
    arrays: Mapping[str, ArrayLike],
    path: str | None = None,
) -> None:
    path = path or table_path(rules, goal)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_table(
            path, {"game": rules.id, "goal": goal, "rules": rules_key(rules), **meta}, arrays
        )
    except OSError as error:
        raise cannot_write(error) from None


def cannot_write(error: OSError) -> TableError:
    return TableError(
        f"Cannot write tables to {printable(folder())}: {error.strerror}. "
        "Set ROLLWISE_TABLES to a folder with room for them."
    )


def solve_command(rules: Rules, goal: str = "points", up_to: int | None = None) -> str:
    import shlex

    words = ["rollwise", "solve", "--game", rules.source or "FILE"]
    words += ["--goal", goal] if goal != "points" else []
    words += ["--up-to", str(up_to)] if up_to is not None else []
    return printable(shlex.join(words))


def damage(rules: Rules, goal: str, error: DamagedTableError) -> str:
    return f"The {goal} table of {rules.name} ({printable(table_path(rules, goal))}) {error}."


def too_costly_to_rebuild(
    rules: Rules, goal: str, error: DamagedTableError, up_to: int | None = None
) -> TableError:
    command = solve_command(rules, goal, up_to)
    return TableError(f"{damage(rules, goal, error)} To rebuild it, run: {command} --force")
