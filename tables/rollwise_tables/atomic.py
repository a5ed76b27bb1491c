"""Replacing a file so that a crash, a kill or a full disk leaves the old one or the new one."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_SUFFIX = ".unfinished"


@contextmanager
def replacing(path: str | os.PathLike[str], durable: bool = True) -> Iterator[BinaryIO]:
    """A file to write, which takes the path's place only if the block ends well.

    Unless `durable`, nothing waits for the disk: until `flush`, a power cut may damage it.
    """
    folder, name = os.path.split(os.path.realpath(path))
    _remove_abandoned(folder, f".{name}.")
    temporary = os.path.join(folder, f".{name}.{os.urandom(6).hex()}{_SUFFIX}")
    try:
        with open(temporary, "xb") as file:
            with suppress(OSError):  # Some network drives have no locks.
                _lock(file)
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
            if sys.platform == "win32":  # It cannot rename an open file.
                file.close()
            os.replace(temporary, os.path.join(folder, name))
    finally:
        with suppress(OSError):
            os.remove(temporary)
    if durable:
        flush(folder)  # The rename survives a power cut once the folder is flushed too.


def flush(path: str) -> None:
    """Wait until a file or a folder is on the disk, where the system lets us."""
    with suppress(OSError):
        handle = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def claim(path: str) -> BinaryIO | None:
    """A file that is this caller's until it is closed or the process dies. None if it is taken."""
    file = open(path, "ab")  # noqa: SIM115
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        _lock(file)
        # Its last holder may have removed it between our opening and locking it.
        if os.path.samestat(os.fstat(file.fileno()), os.stat(path)):
            return file
    except (BlockingIOError, PermissionError, FileNotFoundError):
        pass
    except OSError:  # Some network drives have no locks.
        return file
    file.close()
    return None


def _lock(file: BinaryIO) -> None:
    """Mark the file as in use, or raise if it is. Windows does this for every open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_abandoned(folder: str, prefix: str) -> None:
    for name in os.listdir(folder):
        if name.startswith(prefix) and name.endswith(_SUFFIX):
            path = os.path.join(folder, name)
            # A writer locks its file before the first byte, so an empty one may be a live one.
            with suppress(OSError):
                if os.path.getsize(path):
                    with open(path, "rb") as file:
                        _lock(file)
                    os.remove(path)
