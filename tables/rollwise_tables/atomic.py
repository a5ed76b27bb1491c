"""Replacing a file so that a crash, a kill or a full disk leaves the old one or the new one."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from rollwise_tables.locks import clear_abandoned, new_unfinished


@contextmanager
def replacing(
    path: str | os.PathLike[str], durable: bool = True, mode: int | None = None
) -> Iterator[BinaryIO]:
    """A file to write, which takes the path's place only if the block ends well.

    It keeps the old file's owner and mode, unless a `mode` is given. A `durable` write first clears
    the folder of what killed writers left, and at its end waits for the disk. Any other may be
    damaged by a power cut until it is given to `flush`.
    """
    path = os.path.realpath(path)
    folder = os.path.dirname(path)
    if durable:
        clear_abandoned(folder)
    old = os.stat(path) if os.path.exists(path) else None
    if mode is None and old is not None:
        mode = stat.S_IMODE(old.st_mode)
    # What replaces a private file is private from its first byte.
    file = new_unfinished(path, 0o666 if mode is None else 0o600)
    try:
        with file:
            yield file
            file.flush()
            if mode is not None:
                _set_access(file, mode, old)
            if durable:
                os.fsync(file.fileno())
            if sys.platform == "win32":  # It cannot rename an open file.
                file.close()
            os.replace(file.name, path)
    finally:
        with suppress(OSError):
            os.remove(file.name)
    if durable:
        flush(folder)  # The rename survives a power cut once the folder is flushed too.


def _set_access(file: BinaryIO, mode: int, old: os.stat_result | None) -> None:
    """As far as the system lets us: only root may give a file away, and some drives lack modes."""
    if sys.platform == "win32":
        return
    if old is not None:
        with suppress(OSError):
            os.fchown(file.fileno(), -1, old.st_gid)
            os.fchown(file.fileno(), old.st_uid, -1)
    with suppress(OSError):
        os.fchmod(file.fileno(), mode)


def flush(path: str) -> None:
    """Wait until a file or a folder is on the disk, where the system lets us."""
    with suppress(OSError):
        handle = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
