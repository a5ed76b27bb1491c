"""The one cache: open tables, and whatever was solved in memory. The least recently used goes."""

from __future__ import annotations

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

MOST_ENTRIES = 256
MOST_BYTES = 400_000_000


class Cache:
    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._bytes = 0
        self._newest: object = None
        self._make_locks()
        if hasattr(os, "register_at_fork"):
            # A thread that held a lock does not come along to release it.
            os.register_at_fork(after_in_child=self._make_locks)

    def _make_locks(self) -> None:
        self._changing = threading.Lock()
        #: Held while a table is built, so that threads do not each build their own.
        self.building = threading.RLock()

    def get(self, key: Hashable) -> Any:
        """The value, or None."""
        entry = self._entries.get(key)
        if entry is None:
            return None
        # Every roll of a turn asks for the same entry, and to move it takes longer than to find it.
        if entry is not self._newest:
            with self._changing:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    self._newest = entry
        return entry[0]

    def put(self, key: Hashable, value: object, size: int = 0) -> None:
        """`size` is in bytes of memory. The newest entry stays, however large it is."""
        with self._changing:
            self._bytes += size - self._entries.pop(key, (None, 0))[1]
            while self._entries and (
                len(self._entries) >= MOST_ENTRIES or self._bytes > MOST_BYTES
            ):
                self._bytes -= self._entries.popitem(last=False)[1][1]
            self._entries[key] = self._newest = (value, size)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value, which is made if it is not there. For values too small to count."""
        value: T | None = self.get(key)
        if value is None:
            value = make()
            self.put(key, value)
        return value

    def close(self) -> None:
        """Forget everything. That unmaps the tables, which Windows needs to replace one."""
        with self._changing:
            self._entries.clear()
            self._bytes, self._newest = 0, None


cache = Cache()
