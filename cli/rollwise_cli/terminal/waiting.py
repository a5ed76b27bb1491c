"""What the user sees while the library works."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import click

import rollwise
from rollwise.base.errors import TableNeededError
from rollwise.base.progress import Progress, Solving
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.terminal.output import is_terminal, note

T = TypeVar("T")

#: Seconds before a bar is worth showing, and between lines where there is no terminal.
_BAR_AFTER = 1.0
_LINE_EVERY = 15.0


class _Display:
    """A progress callback. A solve is announced at once, and any long task shows its time left."""

    def __init__(self) -> None:
        self._task = ""
        self._bar: Any = None
        self._start = self._shown = 0.0
        self._first: tuple[float, float] | None = None

    def __call__(self, task: str, share: float) -> None:
        now = time.monotonic()
        if task != self._task:
            self.close()
            self._task, self._start, self._shown, self._first = task, now, now, None
            if isinstance(task, Solving):
                note(f"{task}...")
        if share >= 1:
            self.close()
            return
        # The pace is measured from the first progress, which leaves out compiling and resuming.
        self._first = self._first or ((now, share) if share else None)
        left = ""
        if self._first and share > self._first[1] and now - self._first[0] > _BAR_AFTER:
            from rollwise.store.cost import show_seconds

            seconds = (1 - share) * (now - self._first[0]) / (share - self._first[1])
            left = f"about {show_seconds(round(seconds) or 1)} left"
        if is_terminal(sys.stderr) and now - self._start > _BAR_AFTER:
            self._draw(share, left if share else "getting ready")
        elif now - self._shown > _LINE_EVERY:
            self._shown = now
            note(f"{task}: {share:.0%}" + (f", {left}" if left else ""))

    def _draw(self, share: float, left: str) -> None:
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            text = progress.TextColumn("{task.percentage:3.0f}% {task.description}", markup=False)
            console = Console(stderr=True)
            self._bar = progress.Progress(
                progress.BarColumn(), text, console=console, transient=True
            )
            self._bar.add_task("", total=1)
            self._bar.start()
        self._bar.update(0, completed=share, description=left)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
        self._task, self._bar = "", None


def with_progress(work: Callable[[Progress], T], game: rollwise.Game | None = None) -> T:
    """Do the work with progress shown. On a terminal, offer to build a slow table that it needs."""
    display = _Display()
    try:
        while True:
            try:
                return work(display)
            except TableNeededError as needed:
                if game is None or not (is_terminal(sys.stdin) and is_terminal(sys.stderr)):
                    raise
                if not click.confirm(f"{for_terminal(needed)}\nBuild it now?", err=True):
                    raise click.exceptions.Exit(1) from None
                rollwise.solve(game, needed.goal, up_to=needed.up_to, progress=display)
    finally:
        display.close()
