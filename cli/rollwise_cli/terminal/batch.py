"""`advise --batch`: JSON Lines in, and one answer a line out, as each is read."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Iterator
from typing import Any

import rollwise
from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.sentences import say
from rollwise.base.text import printable, quoted, suggest
from rollwise.reading.notation import read_json
from rollwise_cli.terminal.messages import error_json
from rollwise_cli.terminal.output import exit_status, say_json
from rollwise_cli.terminal.waiting import with_progress

MAX_LINE = 65_536
_KEYS = ("dice", "rolls_left", "announced", "card", "target", "vs", "for", "why", "id")
_EXAMPLE = '{"dice": "13244", "card": {"ones": 3}}'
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
                raise InputError(
                    say("A line has at most {most:,} characters.", most=MAX_LINE),
                    code="line-too-long",
                )
            asked = read_json(line)
            answer = _advise(asked, defaults).to_json()
        except RollwiseError as error:
            answer = {"line": number, **error_json(error, _KEY_NAMES)}
            status = max(status, exit_status(error))
        say_json(answer | ({"id": asked["id"]} if isinstance(asked.get("id"), str | int) else {}))
    return status


def _advise(asked: dict[str, Any], defaults: dict[str, Any]) -> rollwise.Advice:
    for key in asked:
        if key not in _KEYS:
            raise InputError(
                say("Unknown key {key}.", key=quoted(key)),
                code="unknown-key",
                fix=suggest(key, _KEYS),
            )
    if asked.get("dice") is None:
        raise InputError(
            say("No dice given."),
            code="no-dice",
            fix=say("A line looks like {example}.", example=_EXAMPLE),
        )
    given = defaults | {key: asked[key] for key in asked if key != "id" and asked[key] is not None}
    if "for" in given:
        given["for_"] = given.pop("for")
    return with_progress(lambda progress: rollwise.advise(**given, progress=progress))


def _lines(path: str) -> Iterator[str]:
    """The lines. Of one that is too long only the start is kept, so memory stays small."""
    if path == "-" and sys.__stdin__ is None:
        raise InputError(
            say("Standard input is closed."),
            code="no-input",
            fix=say("Pipe the positions in, or name a file."),
        )
    try:
        raw = open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
    except OSError as error:
        raise InputError(
            say("Cannot read {file}: {why}.", file=printable(path), why=error.strerror),
            code="unreadable-file",
        ) from None
    with io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), "replace") as file:
        while line := file.readline(MAX_LINE + 1):
            yield line
            while line and not line.endswith("\n"):
                line = file.readline(MAX_LINE)
