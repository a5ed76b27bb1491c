"""The table file, version 1. docs/file-formats.md has the full specification.

magic, version, header length, header checksum | JSON header | arrays | block checksums
"""

from __future__ import annotations

import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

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
    """The file is not a whole table that this version can read. The message completes "it ..."."""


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


def write_table(
    path: str | os.PathLike[str], meta: Mapping[str, Any], arrays: Mapping[str, ArrayLike]
) -> None:
    """Write flat arrays and JSON metadata to a file, atomically."""
    flat = {name: np.ravel(array) for name, array in arrays.items()}
    flat = {name: a.astype(a.dtype.newbyteorder("<"), copy=False) for name, a in flat.items()}
    index = [{"name": name, "type": a.dtype.str, "length": len(a)} for name, a in flat.items()]
    header = json.dumps({"meta": meta, "arrays": index}).encode()
    header += b" " * (-(PREFIX.size + len(header)) % ALIGNMENT)
    checksums = []
    with replacing(path) as file:
        file.write(PREFIX.pack(MAGIC, VERSION, len(header), zlib.crc32(header)) + header)
        for block in _blocks(flat.values()):
            file.write(block)
            checksums.append(zlib.crc32(block))
            if len(checksums) % _BLOCKS_PER_FLUSH == 0:
                os.fsync(file.fileno())
        file.write(np.array(checksums, "<u4").tobytes())


def _blocks(arrays: Iterable[np.ndarray[Any, Any]]) -> Iterator[bytes | memoryview]:
    for array in arrays:
        data = array.view(np.uint8).data
        for start in range(0, len(data), BLOCK):
            block = data[start : start + BLOCK]
            padding = -len(block) % ALIGNMENT
            yield bytes(block) + bytes(padding) if padding else block


def padded(size: int) -> int:
    return size + -size % ALIGNMENT


def read_header(data: memoryview) -> Header:
    """Check and parse the header of a whole file's bytes."""
    if len(data) < PREFIX.size or data[: len(MAGIC)] != MAGIC:
        raise DamagedTableError("is not a Rollwise table")
    _, version, length, checksum = PREFIX.unpack_from(data)
    if version != VERSION:
        raise DamagedTableError(f"has format {version}, and this Rollwise reads {VERSION}")
    offset = PREFIX.size + length
    text = data[PREFIX.size : offset]
    if length > MAX_HEADER or offset % ALIGNMENT or zlib.crc32(text) != checksum:
        raise DamagedTableError("has a damaged header")
    places, block = {}, 0
    try:
        header = json.loads(bytes(text))
        meta = dict(header["meta"])
        for array in header["arrays"]:
            dtype, count = np.dtype(TYPES[TYPES.index(array["type"])]), array["length"]
            if type(count) is not int or count < 0:
                raise ValueError(count)
            places[array["name"]] = Place(dtype, count, offset, block)
            offset += padded(count * dtype.itemsize)
            block += -(-count * dtype.itemsize // BLOCK)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise DamagedTableError("has a damaged header") from None
    if len(data) != offset + 4 * block:
        raise DamagedTableError("is cut off" if len(data) < offset + 4 * block else "is too long")
    return Header(meta, places, offset, block)
