"""Remarks on how a card was read. They go to the logger "rollwise", or to a front end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_listeners: list[Callable[[str], object]] = []


def remark(text: str) -> None:
    if _listeners:
        _listeners[-1](text)
    else:
        import logging  # Only here, since it would slow the start of every command.

        logging.getLogger("rollwise").info("%s", text)


@contextmanager
def remarks_to(listener: Callable[[str], object]) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
