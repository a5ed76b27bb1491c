"""File locks that end with their process, and the clearing of what a killed process left behind."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

#: A file with such a name is locked for as long as its maker needs it.
_UNFINISHED = re.compile(r"\..+\.([0-9a-f]+|lock)\.unfinished")
#: Seconds between tries for a lock.
_PAUSE = 0.05
#: A lock that is denied so often in a row is taken to be damaged.
_MOST_DENIALS = 10


@contextmanager
def locked(
    path: str | os.PathLike[str], waiting: Callable[[], object] = lambda: None
) -> Iterator[None]:
    """Keep other threads and processes out of their own `locked` block for this path.

    The path need not exist, but its folder must. `waiting` is called again and again while another
    has the lock, and may raise to give up. Where no lock can be had, because its file is damaged or
    the drive has no locks, the block runs without one.
    """
    folder, name = os.path.split(os.path.realpath(path))
    lock = _wait_for(os.path.join(folder, f".{name}.lock.unfinished"), waiting)
    try:
        yield
    finally:
        if lock is not None:
            _discard(lock)


def _wait_for(path: str, waiting: Callable[[], object]) -> BinaryIO | None:
    denials = 0
    while denials < _MOST_DENIALS:
        try:
            return _lock_file(path)
        except BlockingIOError:
            denials = 0
            waiting()
        except PermissionError:  # Windows says so of a lock that its last holder is removing.
            denials += 1
        except OSError:
            break
        time.sleep(_PAUSE)
    return None


def new_unfinished(path: str, mode: int) -> BinaryIO:
    """A new file beside the path, which `clear_abandoned` leaves alone until it is closed."""
    folder, name = os.path.split(path)
    while True:
        # The name is cut short, since the path's own may be as long as the system allows.
        new = os.path.join(folder, f".{name[:50]}.{os.urandom(6).hex()}.unfinished")
        file = open(new, "xb", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
        try:
            if _take(file):
                return file
        except OSError:  # On a drive without locks, nothing is cleared either.
            return file
        file.close()  # Another process cleared it in the moment before it was locked.


def clear_abandoned(folder: str) -> None:
    """Remove the unfinished files in the folder whose makers are dead."""
    with suppress(OSError):
        for name in filter(_UNFINISHED.fullmatch, os.listdir(folder)):
            # Over NFS, only a file that is open for writing can be locked.
            with suppress(OSError), open(os.path.join(folder, name), "r+b") as file:
                if not _may_be_renamed_now(file) and _take(file):
                    _discard(file)


def _may_be_renamed_now(file: BinaryIO) -> bool:
    """On Windows a writer has to close its file, and so unlock it, before it can rename it."""
    return sys.platform == "win32" and time.time() - os.fstat(file.fileno()).st_mtime < 60


def _lock_file(path: str) -> BinaryIO:
    """The file, open and locked. Raises BlockingIOError if another has it."""
    # A link or a pipe in the file's place is damage, which is neither followed nor waited for.
    careful = 0 if sys.platform == "win32" else os.O_NOFOLLOW | os.O_NONBLOCK
    file = open(path, "ab", opener=lambda path, flags: os.open(path, flags | careful, 0o666))  # noqa: SIM115
    try:
        if not _take(file):
            raise BlockingIOError
    except OSError:
        file.close()
        raise
    if sys.platform != "win32" and os.fstat(file.fileno()).st_nlink == 1:
        with suppress(OSError):  # Whoever may write to the folder may wait for this lock.
            os.fchmod(file.fileno(), os.stat(os.path.dirname(path)).st_mode & 0o666)
    return file


def _take(file: BinaryIO) -> bool:
    """Lock an open file. False if another has it, or had it and removed it."""
    if sys.platform == "emscripten":  # A browser runs one process, and has no filelock.
        return True
    from filelock import lock_descriptor

    if not lock_descriptor(file.fileno(), blocking=False):
        return False
    try:
        return os.path.samestat(os.fstat(file.fileno()), os.stat(file.name))
    except FileNotFoundError:
        return False


def _discard(file: BinaryIO) -> None:
    """Remove a file while it is still locked, so that nobody takes it in between."""
    with file, suppress(OSError):
        if sys.platform == "win32":  # It removes no open file, so there the last to close it does.
            file.close()
        os.remove(file.name)
