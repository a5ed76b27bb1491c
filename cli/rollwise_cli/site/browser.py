"""The part that runs in the browser's worker: questions in, answers out, both as JSON."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rollwise.progress import Progress
from rollwise_cli.views import Catalog, answer


class _TableWanted(BaseException):
    """Not an Exception, so that nothing on the way up takes it for a fault and handles it."""


class Engine:
    """`games` has a built-in game's id, or a rule file's name and text. `tables` has file names.

    Python cannot wait for a download. So a table that is not here yet is an empty file, and opening
    it ends the question with the table's name. The page then fetches it and asks again.
    """

    def __init__(self, games: str, tables: Iterable[str]) -> None:
        self._catalog = Catalog([_name_of(game) for game in json.loads(games)], built_in=False)
        folder = Path(os.environ["ROLLWISE_TABLES"])
        folder.mkdir()
        self._absent = {str(folder / name) for name in tables}
        for path in self._absent:
            Path(path).touch()
        sys.addaudithook(self._stop_at_absent_table)

    def _stop_at_absent_table(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (path := str(arguments[0])) in self._absent:
            if not os.path.getsize(path):
                raise _TableWanted(os.path.basename(path))

    def ask(self, route: str, request: str, progress: Progress) -> str:
        try:
            reply: object = {"answer": answer(self._catalog, route, json.loads(request), progress)}
        except _TableWanted as wanted:
            reply = {"wants": str(wanted)}
        return json.dumps(reply)


def _name_of(game: dict[str, str]) -> str:
    if "rules" not in game:
        return game["id"]
    path = Path(f"{game['id']}.toml").absolute()
    path.write_text(game["rules"], "utf-8")
    return str(path)
