"""Writing a game's states and their values for other programs to read."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from rollwise.base.errors import InputError, TableError
from rollwise.base.progress import Meter, Progress
from rollwise.base.text import listed, printable
from rollwise.model.points import PointsTable
from rollwise.reading.game import GameLike, game as find_game
from rollwise.rules.rules import Rules
from rollwise.store.cost import Cost, check_fits
from rollwise.store.points import points_table
from rollwise_tables import replacing

VERSION = 1
#: Some states: `open` [state, box], `armed`, `upper`, in a game that has it `saved`, and `value`.
Part = dict[str, NDArray[Any]]

_STATES_IN_A_PART = 100_000


def export_table(
    path: str | os.PathLike[str], game: GameLike = None, *, progress: Progress | None = None
) -> int:
    """Write every state of a game and its expected points to come to a file.

    Its suffix picks the format. Returns the number of states.
    """
    rules, suffix = find_game(game), Path(path).suffix.lower()
    if suffix not in _WRITERS:
        raise InputError(f"{printable(os.fspath(path))} must end in {listed(_WRITERS, 'or')}.")
    if suffix == ".parquet" and find_spec("pyarrow") is None:
        raise InputError(
            "Writing .parquet needs the extra parquet: run `pip install pyarrow`, "
            "or export to .csv or .npz."
        )
    table = points_table(rules, None, progress)
    columns = np.sort(table.model.upper.column[table.model.upper.arises])
    count = int(np.searchsorted(columns, table.layout.lengths).sum())
    if suffix == ".npz":
        check_fits(Cost(count, count * 1e-6, 2 * count * (len(rules.boxes) + 11), 0), "The export")
    try:
        with replacing(path) as file, Meter(progress, "Exporting", count) as meter:
            _WRITERS[suffix](file, rules, _parts(table, meter))
    except OSError as error:
        raise TableError(f"Cannot write {printable(os.fspath(path))}: {error.strerror}.") from None
    return count


def _parts(table: PointsTable, meter: Meter) -> Iterator[Part]:
    model, lengths = table.model, table.layout.lengths
    # The table merges subtotals that play alike. A reader should find each one.
    bits, index = np.nonzero(model.upper.arises)
    columns, lines = model.upper.column[bits, index], np.flatnonzero(lengths)
    for some in np.array_split(
        lines, min(len(lines) * len(bits) // _STATES_IN_A_PART + 1, len(lines))
    ):
        line, which = np.nonzero(columns < lengths[some, None])
        state = some[line] * model.width + columns[which]
        part = {
            "open": model.is_open(state).astype(bool),
            "armed": model.is_armed(state),
            "upper": (index[which] + model.upper.lowest).astype(np.int16),
        }
        part |= {"saved": model.saved(state).astype(np.int16)} if model.saves else {}
        yield part | {"value": table.take(state).astype(np.float64)}
        meter.add(len(state))


def _write_csv(file: BinaryIO, rules: Rules, parts: Iterator[Part]) -> None:
    for number, part in enumerate(parts):
        if number == 0:
            names = [*(box.id for box in rules.boxes), *list(part)[1:]]
            file.write(f"{','.join(names)}\n".encode())
        # Each flag is one digit, so their text is made for all the states at once.
        flags = np.column_stack([part.pop("open"), part.pop("armed")])
        digits = np.full((len(flags), 2 * flags.shape[1] - 1), ord(","), np.uint32)
        digits[:, ::2] = flags + ord("0")
        texts = digits.view(f"U{digits.shape[1]}").ravel().tolist()
        rows = zip(texts, *(map(repr, column.tolist()) for column in part.values()), strict=True)
        file.write(("\n".join(map(",".join, rows)) + "\n").encode())


def _write_npz(file: BinaryIO, rules: Rules, parts: Iterator[Part]) -> None:
    every = list(parts)
    arrays: dict[str, Any] = {
        name: np.concatenate([part[name] for part in every]) for name in every[0]
    }
    np.savez_compressed(file, version=VERSION, boxes=[box.id for box in rules.boxes], **arrays)


def _write_parquet(file: BinaryIO, rules: Rules, parts: Iterator[Part]) -> None:
    import pyarrow
    import pyarrow.parquet

    boxes = [box.id for box in rules.boxes]
    if taken := {"armed", "saved", "value"}.intersection(boxes):
        raise InputError(
            f"A column is called {min(taken)} too: rename that box, or export to .npz."
        )
    about = {"rollwise": json.dumps({"version": VERSION, "game": rules.id, "boxes": boxes})}

    def table_of(part: Part) -> Any:
        columns = [*part.pop("open").T, *part.values()]
        return pyarrow.table(columns, names=[*boxes, *part], metadata=about)

    tables = map(table_of, parts)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


_WRITERS: dict[str, Callable[[BinaryIO, Rules, Iterator[Part]], None]] = {
    ".csv": _write_csv,
    ".npz": _write_npz,
    ".parquet": _write_parquet,
}
