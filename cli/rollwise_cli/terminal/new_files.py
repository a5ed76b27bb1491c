"""Files that the user asks for by name. None is replaced unasked, or left half written."""

from __future__ import annotations

import os

from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.text import printable
from rollwise_tables import replacing


def check_free(path: str, force: bool) -> None:
    name = printable(path)
    if not path or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"{name or 'The name'} is not a file: choose another name.")
    if os.path.isfile(path) and os.path.getsize(path) and not force:
        raise InputError(f"{name} is there already: add --force, or choose another name.")


def write_file(path: str, text: str, force: bool) -> None:
    check_free(path, force)
    try:
        with replacing(path) as file:
            file.write(text.encode())
    except OSError as error:
        raise RollwiseError(f"Cannot write {printable(path)}: {error.strerror}.") from None
