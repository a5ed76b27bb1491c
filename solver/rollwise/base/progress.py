"""How long work tells its caller how far it has come."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Self

from rollwise.base.sentences import Sentence, Worded

#: Called with what is being done, and the share of it that is done, from 0 to 1.
Progress = Callable[[str, float], None]

#: Seconds between reports.
_PAUSE = 0.1


class Solving(Worded):
    """A task that solves a game. It may take long, so a front end announces it at once."""


class Meter:
    """Turns a count of states into reports of progress, from 0 on entry to 1 on success."""

    def __init__(self, progress: Progress | None, task: Sentence | str, total: float) -> None:
        self._progress, self._total = progress, max(total, 1)
        self._task = Worded(task) if isinstance(task, Sentence) else task
        self.done = 0.0
        self._told = 0.0

    def __enter__(self) -> Self:
        self._tell(0)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self._tell(1)

    def add(self, count: float) -> None:
        """A part of the work is finished."""
        self.done += count
        self.report(0)

    def report(self, count: float) -> None:
        """So much of the part in hand is done."""
        if time.monotonic() - self._told >= _PAUSE:
            self._tell(min((self.done + count) / self._total, 0.999))

    def _tell(self, share: float) -> None:
        self._told = time.monotonic()
        if self._progress is not None:
            self._progress(self._task, share)
