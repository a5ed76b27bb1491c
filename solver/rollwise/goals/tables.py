"""Looking after stored tables: listing, checking, removing and exporting them."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.cards.game import GameLike, game as find_game
from rollwise.errors import InputError, TableError
from rollwise.goals import points, store
from rollwise.goals.cost import Cost, check_fits
from rollwise.goals.solving import check_goal
from rollwise.kernel.states import pack, rows_below, states, subtotals_that_arise
from rollwise.progress import Progress
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules
from rollwise.text import printable
from rollwise_tables import DamagedTableError, Table, replacing

_NAME = re.compile(rf"([a-z]+)-([0-9a-f]{{16}})({store.SUFFIX}|{store.PARTIAL})")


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


def list_tables(
    game: GameLike = None, goal: str | None = None, *, verify: bool = False
) -> list[StoredTable]:
    """The stored tables, of one game or of all. `verify` checks every byte, not just headers."""
    key = "" if game is None else store.rules_key(find_game(game))
    if goal is not None:
        check_goal(goal)
    folder = Path(store.folder())
    found = []
    for path in folder.glob("*-*") if folder.is_dir() else ():
        name = _NAME.fullmatch(path.name)
        if name and goal in (None, name[1]) and name[2].startswith(key[:16]):
            found.append(_describe(path, name[1], name[2], verify))
    return sorted(found)


def _describe(path: Path, goal: str, key: str, verify: bool) -> StoredTable:
    files = sorted(path.glob(f"*{store.SUFFIX}")) if path.is_dir() else [path]
    meta, size, status = {}, 0, "unfinished" if path.is_dir() else "ok"
    for file in files:
        try:
            size += file.stat().st_size
            table = Table(file)
            meta = table.meta
            if meta.get("goal") != goal or not str(meta.get("rules")).startswith(key):
                raise DamagedTableError("was made for other rules")
            if verify:
                table.verify()
        except DamagedTableError as error:
            status = str(error)
        except OSError as error:
            status = f"cannot be read ({error.strerror})"
    game = printable(str(meta.get("game", "?")))
    return StoredTable(game, goal, str(path), size, status, meta.get("up_to"))


def remove_table(table: StoredTable) -> None:
    """Delete a table that `list_tables` gave."""
    points.forget()
    try:
        if os.path.isdir(table.path):
            shutil.rmtree(table.path)
        else:
            Path(table.path).unlink(missing_ok=True)
    except OSError as error:
        raise TableError(f"Cannot remove {printable(table.path)}: {error.strerror}.") from None


def export_table(
    path: str | os.PathLike[str], game: GameLike = None, *, progress: Progress | None = None
) -> int:
    """Write every state of a game and its expected points to come to a .csv or .npz file.

    Returns the number of states.
    """
    rules, kind = find_game(game), Path(path).suffix.lower()
    if kind not in (".csv", ".npz"):
        raise InputError(f"{printable(os.fspath(path))} must end in .csv or .npz.")
    s, table = states(rules), points.whole_table(rules, None, progress)
    # The table merges subtotals that play alike. A reader should find each one.
    bits, upper = np.nonzero(subtotals_that_arise(rules))
    columns = pack(s, bits, rules.bonus_threshold - upper)
    rows = np.sort(np.concatenate(rows_below(s, (1 << s.boxes) - 1)))
    values = (table[row * s.width + columns] for row in rows)
    count = len(rows) * len(columns)
    if kind == ".npz":
        check_fits(Cost(count, count * 1e-6, 2 * count * (s.boxes + 11), 0), "The export")
    try:
        with replacing(path) as file:
            write = _write_csv if kind == ".csv" else _write_npz
            write(file, rules, rows, bits, upper, _reported(values, len(rows), progress))
    except OSError as error:
        raise TableError(f"Cannot write {printable(os.fspath(path))}: {error.strerror}.") from None
    return count


def _reported(rows: Iterator[Any], count: int, progress: Progress | None) -> Iterator[Any]:
    for number, row in enumerate(rows):
        if progress and number % 16 == 0:
            progress("Exporting", number / count)
        yield row
    if progress:
        progress("Exporting", 1)


def _flags(bits: Ints, count: int) -> NDArray[np.bool_]:
    return (bits[:, None] >> np.arange(count) & 1).astype(bool)


def _write_csv(
    file: BinaryIO, rules: Rules, rows: Ints, bits: Ints, upper: Ints, values: Iterator[Any]
) -> None:
    def texts(flags: NDArray[np.bool_]) -> list[str]:
        return ["".join(f"{flag:d}," for flag in row) for row in flags.tolist()]

    s = states(rules)
    names = [box.id for box in rules.boxes]
    file.write(",".join([*names, "armed", "upper", "value\n"]).encode())
    uppers = list(zip(texts(_flags(bits, s.uppers)), upper.tolist(), strict=True))
    for row, lower in zip(values, texts(_flags(rows, s.boxes - s.uppers + 1)), strict=True):
        cells = zip(uppers, row.tolist(), strict=True)
        file.write("".join(f"{a}{lower}{n},{value!r}\n" for (a, n), value in cells).encode())


def _write_npz(
    file: BinaryIO, rules: Rules, rows: Ints, bits: Ints, upper: Ints, values: Iterator[Any]
) -> None:
    s = states(rules)
    lower = np.repeat(_flags(rows, s.boxes - s.uppers + 1), len(bits), axis=0)
    np.savez_compressed(
        file,
        version=1,
        boxes=[box.id for box in rules.boxes],
        open=np.hstack([np.tile(_flags(bits, s.uppers), (len(rows), 1)), lower[:, :-1]]),
        armed=lower[:, -1],
        upper=np.tile(upper.astype(np.int16), len(rows)),
        value=np.concatenate(list(values)),
    )
