"""Reading a table, through a memory map or a part at a time. No block is used unchecked."""

from __future__ import annotations

import mmap
import os
import sys
import zlib
from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from rollwise_tables.format import BLOCK, DamagedTableError, Place, blocks_in, padded, read_header

# Windows cannot replace a file that any program has mapped, so there a small one is read instead.
# No system can map an empty one.
_MOST_COPIED = 32 << 20 if sys.platform == "win32" else 0
_BLOCKS_PER_READ = 16


class CheckedArray:
    """A flat, read-only array. Like numpy's, it has `take` and works with `np.asarray`."""

    def __init__(self, data: memoryview, place: Place, checksums: NDArray[np.uint32]) -> None:
        size = padded(place.length * place.dtype.itemsize)
        self._bytes = data[place.offset : place.offset + size]
        self._values = np.frombuffer(self._bytes, place.dtype, place.length)
        self._checksums = checksums[place.block :]
        self._per_block = BLOCK // place.dtype.itemsize
        self._blocks = blocks_in(size)
        self._checked: set[int] = set()

    def __len__(self) -> int:
        return len(self._values)

    def take(self, indices: NDArray[np.int64]) -> NDArray[Any]:
        values = self._values.take(indices)
        if len(self._checked) < self._blocks:
            blocks = indices % len(self._values) // self._per_block
            self._check(set(np.asarray(blocks).ravel().tolist()) - self._checked)
        return values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if len(self._checked) < self._blocks:
            self._check(range(self._blocks))
        return np.array(self._values, dtype, copy=copy or None)

    def _check(self, blocks: Iterable[int]) -> None:
        for block in blocks:
            if block not in self._checked:
                _check(self._bytes[block * BLOCK : (block + 1) * BLOCK], self._checksums[block])
                self._checked.add(block)


def _check(block: memoryview, checksum: int) -> None:
    if zlib.crc32(block) != checksum:
        raise DamagedTableError("fails its checksum", "bad-checksum")


class Table:
    """An open table file. It stays valid if the file is replaced or removed."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            header = read_header(file.read, size)
            if size > _MOST_COPIED:
                data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            else:
                file.seek(0)
                data = memoryview(file.read())
        checksums = np.frombuffer(data, "<u4", header.blocks, header.checksums_at)
        self.meta = header.meta
        self.arrays = {
            name: CheckedArray(data, place, checksums) for name, place in header.places.items()
        }

    def verify(self) -> None:
        """Check every block."""
        for array in self.arrays.values():
            np.asarray(array)


class TableReader:
    """Reads parts of an open table file. Unlike mapped pages, they take memory only while held."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._header = read_header(file.read, os.fstat(file.fileno()).st_size)
        self.meta = self._header.meta

    def read(self, name: str, start: int, stop: int) -> NDArray[Any]:
        """The numbers from `start` to `stop` of an array."""
        place = self._header.places.get(name)
        if place is None or not 0 <= start <= stop <= place.length:
            raise DamagedTableError(f"lacks a part of {name}")
        each = place.dtype.itemsize
        first, end = start * each // BLOCK, blocks_in(stop * each)
        size = min(end * BLOCK, padded(place.length * each)) - first * BLOCK
        data = memoryview(self._bytes(place.offset + first * BLOCK, size))
        checksums_at = self._header.checksums_at + 4 * (place.block + first)
        checksums = np.frombuffer(self._bytes(checksums_at, 4 * (end - first)), "<u4")
        for block, checksum in enumerate(checksums.tolist()):
            _check(data[block * BLOCK : (block + 1) * BLOCK], checksum)
        return np.frombuffer(data, place.dtype, stop - start, start * each - first * BLOCK)

    def verify(self) -> None:
        """Check every block."""
        for name, place in self._header.places.items():
            step = _BLOCKS_PER_READ * BLOCK // place.dtype.itemsize
            for start in range(0, place.length, step):
                self.read(name, start, min(start + step, place.length))

    def _bytes(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        data = self._file.read(size)
        if len(data) < size:
            raise DamagedTableError("is cut off", "cut-off")
        return data
