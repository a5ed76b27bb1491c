"""`advise --batch`: JSON Lines in, and one answer a line out, as each is read."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Iterator
from typing import Any

import rollwise
from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.text import printable, quoted, suggest
from rollwise.reading.notation import read_json
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.terminal.output import say_json
from rollwise_cli.terminal.waiting import with_progress

MAX_LINE = 65_536
_KEYS = ("dice", "rolls_left", "card", "target", "vs", "for", "why", "id")
_KEY_NAMES = {key: f'"{key}"' for key in _KEYS}


def answer_batch(path: str, defaults: dict[str, Any]) -> int:
    """Answer every line, taking what it leaves out from the flags. Returns the exit status."""
    status = 0
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        asked: dict[str, Any] = {}
        try:
            if len(line) > MAX_LINE:
                raise InputError(f"A line has at most {MAX_LINE:,} characters.")
            asked = read_json(line)
            answer = _advise(asked, defaults).to_json()
        except RollwiseError as error:
            answer = {"line": number, "error": for_terminal(error, _KEY_NAMES)}
            status = max(status, 2 if isinstance(error, InputError) else 1)
        say_json(answer | ({"id": asked["id"]} if isinstance(asked.get("id"), str | int) else {}))
    return status


def _advise(asked: dict[str, Any], defaults: dict[str, Any]) -> rollwise.Advice:
    for key in asked:
        if key not in _KEYS:
            raise InputError(f"Unknown key {quoted(key)}. {suggest(key, _KEYS)}")
    if asked.get("dice") is None:
        raise InputError('No dice given: a line looks like {"dice": "13244", "card": {"ones": 3}}.')
    given = defaults | {key: asked[key] for key in asked if key != "id" and asked[key] is not None}
    if "for" in given:
        given["for_"] = given.pop("for")
    return with_progress(lambda progress: rollwise.advise(**given, progress=progress))


def _lines(path: str) -> Iterator[str]:
    """The lines. Of one that is too long only the start is kept, so memory stays small."""
    if path == "-" and sys.__stdin__ is None:
        raise InputError("Standard input is closed: pipe the positions in, or name a file.")
    try:
        raw = open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {printable(path)}: {error.strerror}.") from None
    with io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), "replace") as file:
        while line := file.readline(MAX_LINE + 1):
            yield line
            while line and not line.endswith("\n"):
                line = file.readline(MAX_LINE)
