"""Reading a table through a memory map, checking each block the first time that it is used."""

from __future__ import annotations

import mmap
import os
import sys
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise_tables.format import BLOCK, DamagedTableError, Place, padded, read_header

# Windows cannot replace a file that any program has mapped, so there a small one is read instead.
# No system can map an empty one.
_MOST_COPIED = 32 << 20 if sys.platform == "win32" else 0


class CheckedArray:
    """A flat, read-only array. Like numpy's, it has `take` and works with `np.asarray`."""

    def __init__(self, data: memoryview, place: Place, checksums: NDArray[np.uint32]) -> None:
        size = padded(place.length * place.dtype.itemsize)
        self._bytes = data[place.offset : place.offset + size]
        self._values = np.frombuffer(self._bytes, place.dtype, place.length)
        self._checksums = checksums[place.block :]
        self._per_block = BLOCK // place.dtype.itemsize
        self._unchecked = set(range(-(-size // BLOCK)))

    def __len__(self) -> int:
        return len(self._values)

    def take(self, indices: NDArray[np.int64]) -> NDArray[Any]:
        if self._unchecked:
            blocks = np.ravel(indices // self._per_block).tolist()
            self._check(self._unchecked.intersection(blocks))
        return self._values.take(indices)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        self._check(sorted(self._unchecked.copy()))
        return np.array(self._values, dtype, copy=copy or None)

    def _check(self, blocks: Iterable[int]) -> None:
        for block in blocks:
            checksum = zlib.crc32(self._bytes[block * BLOCK : (block + 1) * BLOCK])
            if checksum != self._checksums[block]:
                raise DamagedTableError("fails its checksum")
            self._unchecked.discard(block)


class Table:
    """An open table file. It stays valid if the file is replaced or removed."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > _MOST_COPIED:
                data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            else:
                data = memoryview(file.read())
        header = read_header(data)
        checksums = np.frombuffer(data, "<u4", header.blocks, header.checksums_at)
        self.meta = header.meta
        self.arrays = {
            name: CheckedArray(data, place, checksums) for name, place in header.places.items()
        }

    def verify(self) -> None:
        """Check every block."""
        for array in self.arrays.values():
            np.asarray(array)
