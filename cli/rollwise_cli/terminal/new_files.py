"""Files that the user asks for by name. None is replaced unasked, or left half written."""

from __future__ import annotations

import os

from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise_tables import replacing


def check_free(path: str, force: bool) -> None:
    name = printable(path)
    if not path or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(
            say("{file} is not a file.", file=name or '""'),
            code="not-a-file",
            fix=say("Choose another name."),
        )
    if os.path.isfile(path) and os.path.getsize(path) and not force:
        raise InputError(
            say("{file} is there already.", file=name),
            code="file-exists",
            fix=say("Add --force, or choose another name."),
        )


def write_file(path: str, text: str, force: bool) -> None:
    check_free(path, force)
    try:
        with replacing(path) as file:
            file.write(text.encode())
    except OSError as error:
        raise RollwiseError(
            say("Cannot write {file}: {why}.", file=printable(path), why=error.strerror),
            code="unwritable-file",
        ) from None
