"""Where tables live, and opening and saving the one that belongs to some rules and a goal."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from numpy.typing import ArrayLike

from rollwise.base.errors import RollwiseError, RollwiseWarning, TableError
from rollwise.base.sentences import Command, Sentence, Solve, paragraph, say, say_counted
from rollwise.base.text import printable
from rollwise.model.key import rules_key
from rollwise.model.upper import upper_section
from rollwise.rules.rules import Rules, has_columns
from rollwise.store.cache import cache
from rollwise_tables import DamagedTableError, Streamed, Table, write_table

SUFFIX = ".rwt"
#: Ends the name of a folder of checkpoints.
PARTIAL = ".partial"
SHIPPED = os.path.join(os.path.dirname(__file__), "shipped")


def folder() -> str:
    return _folder(os.environ.get("ROLLWISE_TABLES"))


@lru_cache(maxsize=1)
def _folder(chosen: str | None) -> str:
    if chosen:
        return os.path.expanduser(chosen)
    import platformdirs

    return platformdirs.user_cache_dir("rollwise", appauthor=False)


def table_path(rules: Rules, goal: str, suffix: str = SUFFIX) -> str:
    return os.path.join(folder(), f"{goal}-{rules_key(rules)[:16]}{suffix}")


def checkpoint_path(rules: Rules, goal: str, name: object) -> str:
    return os.path.join(table_path(rules, goal, PARTIAL), f"{name}{SUFFIX}")


def checkpoint_bytes(rules: Rules, goal: str) -> int:
    size = 0
    for parent, _, names in os.walk(table_path(rules, goal, PARTIAL)):
        for name in names:
            with suppress(OSError):  # A solve that is running removes what it is done with.
                size += os.path.getsize(os.path.join(parent, name))
    return size


def remove_checkpoints(rules: Rules, goal: str) -> None:
    if os.path.isdir(table_path(rules, goal, PARTIAL)):
        import shutil

        shutil.rmtree(table_path(rules, goal, PARTIAL), ignore_errors=True)


def shipped_path(rules: Rules, goal: str) -> str:
    """Where such a table would be if it came with Rollwise. `benchmarks/shipped.py` makes them."""
    return os.path.join(SHIPPED, os.path.basename(table_path(rules, goal)))


def open_table(rules: Rules, goal: str, path: str | None = None) -> Table | None:
    """The stored table, or None. Raises DamagedTableError for one that must not be used."""
    try:
        table = Table(path or table_path(rules, goal))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise DamagedTableError.unreadable(error) from None
    if (table.meta.get("rules"), table.meta.get("goal")) != (rules_key(rules), goal):
        raise DamagedTableError("was made for other rules", "other-rules")
    return table


def save_table(
    rules: Rules,
    goal: str,
    meta: Mapping[str, Any],
    arrays: Mapping[str, ArrayLike | Streamed],
    path: str | None = None,
) -> None:
    """Store the goal's table, or with a `path` a checkpoint of it."""
    if path is None:
        cache.close()
    path = path or table_path(rules, goal)
    if not has_columns(rules):
        upper = upper_section(rules)
        arrays = {**arrays, "column_bits": upper.bits, "column_need": upper.need}
    meta = {"game": rules.id, "goal": goal, "rules": rules_key(rules), **meta}
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_table(path, meta, arrays)
    except OSError as error:
        raise cannot_write(error, path) from None


def check_writable() -> None:
    """Better to fail now than after a solve."""
    # Where access is denied, tempfile on Windows would try other names for ever.
    probe = os.path.join(folder(), f".{os.urandom(6).hex()}")
    try:
        os.makedirs(folder(), exist_ok=True)
        open(probe, "xb").close()
        os.remove(probe)
    except OSError as error:
        raise cannot_write(error) from None


def cannot_write(error: OSError, path: str = "") -> TableError:
    # Windows refuses the last step, the rename, while another program has the old table open.
    if isinstance(error, PermissionError) and error.filename2:
        return TableError(
            say("Cannot replace {file}: {why}.", file=printable(path), why=error.strerror),
            code="table-in-use",
            fix=say("Stop any program that has it open, such as a Rollwise server, and try again."),
        )
    return TableError(
        say(
            "Cannot write tables to {folder}: {why}.",
            folder=printable(folder()),
            why=error.strerror,
        ),
        code="cannot-write-tables",
        fix=say(
            "Set {variable} to a folder with room for them.", variable=Command("ROLLWISE_TABLES")
        ),
    )


def to_solve(rules: Rules, goal: str = "points", up_to: int | None = None) -> Solve:
    return Solve(printable(rules.source) or "FILE", goal, up_to)


def damage(file: Sentence, error: DamagedTableError | str) -> Sentence:
    """What is wrong with the file, which is named as the subject of a sentence."""
    if isinstance(error, str):
        error = DamagedTableError(error)
    sentences = {
        "not-a-table": say("{file} is not a Rollwise table.", file=file),
        "other-version": say("{file} is from another version of Rollwise.", file=file),
        "other-rules": say("{file} was made for other rules.", file=file),
        "other-solve": say("{file} belongs to another solve.", file=file),
        "bad-header": say("{file} has a damaged header.", file=file),
        "bad-checksum": say("{file} fails its checksum.", file=file),
        "cut-off": say("{file} is cut off.", file=file),
        "too-long": say("{file} is too long.", file=file),
        "unreadable": say("{file} cannot be read ({why}).", file=file, why=error.why),
        "wrong-content": say("{file} does not hold what it should.", file=file),
    }
    return sentences[error.code]


def _table_named(rules: Rules, goal: str) -> Sentence:
    path = printable(table_path(rules, goal))
    return say("The {goal} table of {game} ({path})", goal=goal, game=rules.name, path=path)


def warn_of_rebuilding(rules: Rules, goal: str, error: DamagedTableError | str) -> None:
    cause = say("{damage} Rebuilding it.", damage=damage(_table_named(rules, goal), error))
    warnings.warn(RollwiseWarning(cause, code="damaged-table"), stacklevel=1)


def warn_of_checkpoints(path: str, error: DamagedTableError, more: int = 0) -> None:
    """The first damaged checkpoint, and how many more there are."""
    sentences = [damage(say("The checkpoint {path}", path=printable(path)), error)]
    if more:
        sentences.append(
            say_counted("{count} more cannot be used.", "{count:,} more cannot be used.", more)
        )
    cause = say("{damage} Solving that part again.", damage=paragraph(sentences))
    warnings.warn(RollwiseWarning(cause, code="damaged-checkpoint"), stacklevel=1)


def too_costly_to_rebuild(
    rules: Rules, goal: str, error: DamagedTableError | str, up_to: int | None = None
) -> TableError:
    fix = to_solve(rules, goal, up_to)._replace(force=True)
    return TableError(damage(_table_named(rules, goal), error), code="damaged-table").fixed_by(fix)


def disagreement(rules: Rules) -> RollwiseError:
    """For compiled code whose values fail the check against the numpy turn."""
    return TableError(
        say(
            "The compiled solver gave wrong values for {game}, so nothing was stored.",
            game=rules.name,
        ),
        code="wrong-values",
        fix=say(
            "Try again with {setting}, and report this with your processor's name.",
            setting=Command("NUMBA_CPU_NAME=generic"),
        ),
    )
