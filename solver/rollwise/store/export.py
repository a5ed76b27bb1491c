"""Writing a game's states and their values for other programs to read."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.base.errors import InputError, TableError
from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import Command, one_of, say
from rollwise.base.text import printable
from rollwise.model.every_state import count_every_state, every_state
from rollwise.model.options import check_no_columns
from rollwise.model.points import PointsTable
from rollwise.reading.game import GameLike, game as find_game
from rollwise.rules.rules import Rules
from rollwise.store.cost import Cost, check_fits
from rollwise.store.points import points_table
from rollwise_tables import replacing

VERSION = 1


class _Part(NamedTuple):
    """Some states."""

    #: [state, box]
    is_open: NDArray[np.bool_]
    #: `armed`, `upper`, in a game that has it `saved`, and `value`.
    numbers: dict[str, NDArray[Any]]

    def headings(self, rules: Rules) -> list[str]:
        """A box whose id is taken gets a heading with an underscore, which no id has."""
        boxes = [f"open_{box.id}" if box.id in self.numbers else box.id for box in rules.boxes]
        return [*boxes, *self.numbers]


def export_table(
    path: str | os.PathLike[str], game: GameLike = None, *, progress: Progress | None = None
) -> int:
    """Write every state of a game and its expected points to come to a file.

    Its suffix picks the format. Returns the number of states.
    """
    rules, suffix, name = find_game(game), Path(path).suffix.lower(), printable(os.fspath(path))
    check_no_columns(rules, say("{game} cannot be exported.", game=rules.name))
    if suffix not in _WRITERS:
        raise InputError(
            say("{file} must end in {suffixes}.", file=name, suffixes=one_of(_WRITERS)),
            code="unknown-export-format",
        )
    if suffix == ".parquet" and find_spec("pyarrow") is None:
        raise InputError(
            say("Writing .parquet needs the extra parquet."),
            code="missing-extra",
            fix=say(
                "Run {command}, or export to .csv or .npz.",
                command=Command("`pip install pyarrow`"),
            ),
        )
    table = points_table(rules, None, progress)
    count = count_every_state(table)
    if suffix == ".npz":
        # Each state has a byte for each box and 11 for its numbers, and all are held twice.
        memory = 2 * count * (len(rules.boxes) + 11)
        check_fits(Cost(count, count * 1e-6, memory, 0), say("The export"))
    try:
        with replacing(path) as file, Meter(progress, say("Exporting"), count) as meter:
            _WRITERS[suffix](file, rules, _parts(table, meter))
    except OSError as error:
        raise TableError(
            say("Cannot write {file}: {why}.", file=name, why=error.strerror), code="cannot-write"
        ) from None
    return count


def _parts(table: PointsTable, meter: Meter) -> Iterator[_Part]:
    for is_open, details, states in every_state(table):
        yield _Part(is_open, details | {"value": table.take(states).astype(np.float64)})
        meter.add(len(states))


def _write_csv(file: BinaryIO, rules: Rules, parts: Iterator[_Part]) -> None:
    first = next(parts)
    file.write(f"{','.join(first.headings(rules))}\n".encode())
    for part in chain([first], parts):
        armed, *others = part.numbers.values()
        flags = _as_digits(np.column_stack([part.is_open, armed]))
        numbers = [map(repr, some.tolist()) for some in others]
        lines = map(",".join, zip(flags, *numbers, strict=True))
        file.write(("\n".join(lines) + "\n").encode())


def _as_digits(flags: NDArray[np.bool_]) -> list[str]:
    """Each row as text such as "1,0,1". Numpy makes it for all the rows at once."""
    rows, length = len(flags), 2 * flags.shape[1] - 1
    characters = np.full((rows, length), ord(","), np.uint32)
    characters[:, ::2] = flags + ord("0")
    return list(characters.view(f"U{length}").ravel().tolist())


def _write_npz(file: BinaryIO, rules: Rules, parts: Iterator[_Part]) -> None:
    every = list(parts)
    arrays: dict[str, Any] = {"open": np.concatenate([part.is_open for part in every])}
    for name in every[0].numbers:
        arrays[name] = np.concatenate([part.numbers[name] for part in every])
    np.savez_compressed(file, version=VERSION, boxes=[box.id for box in rules.boxes], **arrays)


def _write_parquet(file: BinaryIO, rules: Rules, parts: Iterator[_Part]) -> None:
    import pyarrow
    import pyarrow.parquet

    boxes = [box.id for box in rules.boxes]
    about = {"rollwise": json.dumps({"version": VERSION, "game": rules.id, "boxes": boxes})}

    def table_of(part: _Part) -> Any:
        arrays = [*part.is_open.T, *part.numbers.values()]
        return pyarrow.table(arrays, names=part.headings(rules), metadata=about)

    tables = map(table_of, parts)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


_WRITERS: dict[str, Callable[[BinaryIO, Rules, Iterator[_Part]], None]] = {
    ".csv": _write_csv,
    ".npz": _write_npz,
    ".parquet": _write_parquet,
}
