"""The library's sentences and errors, worded for the command line."""

from __future__ import annotations

from collections.abc import Mapping

from rollwise.base.errors import Problem
from rollwise.base.sentences import Solve, Voice


class TerminalVoice(Voice):
    """Has a flag wherever the library has an argument, unless `names` has other words for it."""

    def __init__(self, names: Mapping[str, str] | None = None) -> None:
        self._names = names or {}

    def argument(self, name: str) -> str:
        name = name.rstrip("_")
        return self._names.get(name, "--" + name.replace("_", "-"))

    def solve(self, solve: Solve) -> str:
        return solve.command


def for_terminal(message: object, names: Mapping[str, str] | None = None) -> str:
    voice = TerminalVoice(names)
    return message.worded(voice) if isinstance(message, Problem) else voice.words(message)


def error_json(error: Problem, names: Mapping[str, str] | None = None) -> dict[str, object]:
    """An error for a program, which tells errors apart by `code`."""
    return {"error": for_terminal(error, names), "code": error.code}
