"""Remarks on how a card was read. They go to the logger "rollwise", or to a front end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rollwise.base.sentences import Sentence

_listeners: list[Callable[[Sentence | str], object]] = []


def remark(text: Sentence | str) -> None:
    if _listeners:
        _listeners[-1](text)
    else:
        import logging  # Only here, since it would slow the start of every command.

        logging.getLogger("rollwise").info("%s", str(text))


@contextmanager
def remarks_to(listener: Callable[[Sentence | str], object]) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
