"""The table file, version 1. docs/file-formats.md has the full specification.

magic, version, header length, header checksum | JSON header | arrays | block checksums
"""

from __future__ import annotations

import json
import os
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from rollwise_tables.atomic import replacing

MAGIC = b"ROLLWISE"
VERSION = 1
PREFIX = struct.Struct("<8sIII")
#: Each block has a checksum, and each array starts a new block.
BLOCK = 1 << 16
ALIGNMENT = 64
MAX_HEADER = 1 << 20
TYPES = ("<f8", "<f4", "<i8", "<i4")

# Flushing this often keeps each wait on the disk short, so Ctrl-C is seen.
_BLOCKS_PER_FLUSH = 1024


class DamagedTableError(Exception):
    """The file is not a whole table that this version can read.

    The message is the table's status, as programs read it. People get a sentence for the `code`.
    """

    def __init__(self, status: str, code: str = "wrong-content", why: str | None = None) -> None:
        super().__init__(status)
        self.code = code
        #: The system's own words, for a file that cannot be read.
        self.why = why

    @classmethod
    def unreadable(cls, error: OSError) -> DamagedTableError:
        return cls(f"cannot be read ({error.strerror})", "unreadable", error.strerror)


class Place(NamedTuple):
    """Where an array is: its offset in the file, and the number of its first block."""

    dtype: np.dtype[Any]
    length: int
    offset: int
    block: int


class Header(NamedTuple):
    meta: dict[str, Any]
    places: dict[str, Place]
    checksums_at: int
    blocks: int


class Streamed(NamedTuple):
    """An array too large to hold, whose parts are made as they are written."""

    dtype: DTypeLike
    length: int
    parts: Iterable[ArrayLike]


def write_table(
    path: str | os.PathLike[str],
    meta: Mapping[str, Any],
    arrays: Mapping[str, ArrayLike | Streamed],
    durable: bool = True,
    mode: int | None = None,
) -> None:
    """Write flat arrays and JSON metadata to a file, atomically, as `replacing` does."""
    streams = {name: _streamed(array) for name, array in arrays.items()}
    index = [
        {"name": name, "type": _stored_type(stream).str, "length": stream.length}
        for name, stream in streams.items()
    ]
    header = json.dumps({"meta": meta, "arrays": index}).encode()
    header += b" " * (-(PREFIX.size + len(header)) % ALIGNMENT)
    sizes = [padded(stream.length * _stored_type(stream).itemsize) for stream in streams.values()]
    checksums_at = PREFIX.size + len(header) + sum(sizes)
    blocks = chain.from_iterable(map(_blocks, streams.values()))
    with replacing(path, durable, mode) as file:
        file.write(PREFIX.pack(MAGIC, VERSION, len(header), zlib.crc32(header)) + header)

        def write(block: bytes | memoryview) -> int:
            file.write(block)
            return zlib.crc32(block)

        # The checksums go to their place as they come, since terabytes have too many to hold.
        while checksums := list(map(write, islice(blocks, _BLOCKS_PER_FLUSH))):
            blocks_at = file.tell()
            file.seek(checksums_at)
            checksums_at += file.write(np.array(checksums, "<u4").tobytes())
            file.seek(blocks_at)
            if durable and len(checksums) == _BLOCKS_PER_FLUSH:
                os.fsync(file.fileno())


def _streamed(array: ArrayLike | Streamed) -> Streamed:
    if isinstance(array, Streamed):
        return array
    flat = np.ravel(array)
    return Streamed(flat.dtype, len(flat), [flat])


def _stored_type(stream: Streamed) -> np.dtype[Any]:
    return np.dtype(stream.dtype).newbyteorder("<")


def _blocks(stream: Streamed) -> Iterator[bytes | memoryview]:
    """The array's bytes in whole blocks, wherever its parts begin and end."""
    dtype, length, rest = _stored_type(stream), 0, b""
    for part in stream.parts:
        data = np.ascontiguousarray(part, dtype).view(np.uint8).data
        length += len(data) // dtype.itemsize
        # The part's first bytes fill up the block that the part before it began.
        first = BLOCK - len(rest) if rest else 0
        rest += data[:first]
        if len(rest) == BLOCK:
            yield rest
            rest = b""
        for start in range(first, len(data), BLOCK):
            if start + BLOCK <= len(data):
                yield data[start : start + BLOCK]
            else:
                rest = bytes(data[start:])
        del part, data  # The next part may need their memory.
    if length != stream.length:
        raise ValueError(f"An array of {stream.length} numbers came with {length}.")
    if rest:
        yield rest.ljust(padded(len(rest)), b"\0")


def padded(size: int) -> int:
    return size + -size % ALIGNMENT


def blocks_in(size: int) -> int:
    """The blocks that so many bytes fill or start."""
    return (size + BLOCK - 1) // BLOCK


def read_header(read: Callable[[int], bytes], size: int) -> Header:
    """Check and parse the header of a file of this size, which `read` reads from its start."""
    prefix = read(PREFIX.size)
    if len(prefix) < PREFIX.size or not prefix.startswith(MAGIC):
        raise DamagedTableError("is not a Rollwise table", "not-a-table")
    _, version, length, checksum = PREFIX.unpack(prefix)
    if version != VERSION:
        raise DamagedTableError(
            f"has format {version}, and this Rollwise reads {VERSION}", "other-version"
        )
    offset, text = PREFIX.size + length, read(min(length, MAX_HEADER))
    if length > MAX_HEADER or offset % ALIGNMENT or zlib.crc32(text) != checksum:
        raise DamagedTableError("has a damaged header", "bad-header")
    places, block = {}, 0
    try:
        header = json.loads(text)
        meta = dict(header["meta"])
        for array in header["arrays"]:
            count = array["length"]
            if array["type"] not in TYPES or type(count) is not int or count < 0:
                raise ValueError(array)
            dtype = np.dtype(array["type"])
            places[array["name"]] = Place(dtype, count, offset, block)
            offset += padded(count * dtype.itemsize)
            block += blocks_in(count * dtype.itemsize)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise DamagedTableError("has a damaged header", "bad-header") from None
    if size < offset + 4 * block:
        raise DamagedTableError("is cut off", "cut-off")
    if size > offset + 4 * block:
        raise DamagedTableError("is too long", "too-long")
    return Header(meta, places, offset, block)
