"""Looking after stored tables: listing, checking and removing them."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from rollwise.base.errors import TableError
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise.model.key import rules_key
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.cache import cache
from rollwise_tables import DamagedTableError, TableReader

_NAME = re.compile(rf"(?P<goal>[a-z]+)-(?P<key>[0-9a-f]{{16}})({files.SUFFIX}|{files.PARTIAL})")


class StoredTable(NamedTuple):
    """A table on disk. `status` is "ok", "unfinished", or what is wrong with it."""

    game: str
    goal: str
    path: str
    bytes: int
    status: str
    #: The highest target, in a table for targets.
    up_to: int | None = None

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


def stored_tables(rules: Rules | None, goal: str | None, verify: bool) -> list[StoredTable]:
    folder = Path(files.folder())
    if not folder.is_dir():
        return []
    found = []
    for path in folder.glob("*-*"):
        name = _NAME.fullmatch(path.name)
        if name is None:
            continue
        is_of_the_game = rules is None or rules_key(rules).startswith(name["key"])
        if is_of_the_game and goal in (None, name["goal"]):
            found.append(_describe(path, name["goal"], name["key"], verify))
    return sorted(found)


def _describe(path: Path, goal: str, key: str, verify: bool) -> StoredTable:
    parts = path.rglob(f"*{files.SUFFIX}") if path.is_dir() else [path]
    meta: dict[str, Any] = {}
    size, status = 0, "unfinished" if path.is_dir() else "ok"
    for part in parts:
        try:
            size += part.stat().st_size
            # A solve may have a million tiles, and one tells as much as all.
            if meta and not verify:
                continue
            with part.open("rb") as file:
                table = TableReader(file)
                meta = table.meta
                if meta.get("goal") != goal or not str(meta.get("rules")).startswith(key):
                    raise DamagedTableError("was made for other rules", "other-rules")
                if verify:
                    table.verify()
        except DamagedTableError as error:
            status = str(error)
        except OSError as error:
            # A solve that is running removes the tiles that it is done with.
            if part == path or not isinstance(error, FileNotFoundError):
                status = str(DamagedTableError.unreadable(error))
    game = printable(str(meta.get("game", "?")))
    return StoredTable(game, goal, str(path), size, status, meta.get("up_to"))


def remove_table(table: StoredTable) -> None:
    """Delete a table that `list_tables` gave."""
    cache.close()
    try:
        if os.path.isdir(table.path):
            shutil.rmtree(table.path)
        else:
            Path(table.path).unlink(missing_ok=True)
    except OSError as error:
        raise TableError(
            say("Cannot remove {file}: {why}.", file=printable(table.path), why=error.strerror),
            code="cannot-remove-table",
        ) from None
