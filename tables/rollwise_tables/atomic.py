"""Replacing a file so that a crash, a kill or a full disk leaves the old one or the new one."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_SUFFIX = ".unfinished"


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes the path's place only if the block ends well."""
    folder, name = os.path.split(os.path.realpath(path))
    _remove_abandoned(folder, f".{name}.")
    temporary = os.path.join(folder, f".{name}.{os.urandom(6).hex()}{_SUFFIX}")
    try:
        with open(temporary, "xb") as file:
            with suppress(OSError):  # Some network drives have no locks.
                _lock(file)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":  # It cannot rename an open file.
                file.close()
            os.replace(temporary, os.path.join(folder, name))
    finally:
        with suppress(OSError):
            os.remove(temporary)
    with suppress(OSError):  # The rename survives a power cut once the folder is flushed too.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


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
