"""Writing a site to a folder, and touching nothing there that is not ours."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise_tables import replacing

MARKER = "rollwise-site.json"
_MARK = {"format": "rollwise-site", "version": 1}
#: A folder with no more than these counts as empty: a new clone, or one that was only looked at.
_HARMLESS = {".git", ".DS_Store", "desktop.ini", "Thumbs.db"}
_NAMED_BY_CONTENTS = re.compile(r"[a-z0-9]+-[0-9a-f]{16}(\.bin)?")


def check_folder(folder: Path) -> None:
    """Refuse all but a new folder, an empty one, or a site that was written before."""
    if not folder.exists():
        return
    name, fix = printable(str(folder)), say("Name a new or empty folder.")
    if not folder.is_dir():
        raise InputError(say("{folder} is a file.", folder=name), code="not-a-folder", fix=fix)
    if {path.name for path in folder.iterdir()} <= _HARMLESS:
        return
    with suppress(FileNotFoundError, ValueError):
        if json.loads((folder / MARKER).read_bytes()) == _MARK:
            return
    raise InputError(
        say("{folder} holds files that this Rollwise did not write.", folder=name),
        code="folder-in-use",
        fix=fix,
    )


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """The old version stays whole until the new one is, wherever this is stopped."""
    check_folder(folder)
    for name, data in {MARKER: json.dumps(_MARK).encode() + b"\n", **files}.items():
        path = folder / name
        if not (path.is_file() and path.read_bytes() == data):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(data)
    current = {name.split("/")[1] for name in files if name.startswith("files/")}
    for path in (folder / "files").iterdir():
        if _NAMED_BY_CONTENTS.fullmatch(path.name) and path.name not in current:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
