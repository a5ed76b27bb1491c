"""The part that runs in the browser's worker: questions in, answers out, both as JSON."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import rollwise
from rollwise.base.progress import Progress
from rollwise.rules.schema import rules_from
from rollwise_cli.views import Catalog, answer


class _TableWanted(BaseException):
    """Not an Exception, so that nothing on the way up takes it for a fault and handles it."""


class Engine:
    """Made from the site's contents, as the build wrote them.

    Python cannot wait for a download. So a table that is not here yet is an empty file, and opening
    it ends the question with the table's name. The page then fetches it and asks again.
    """

    def __init__(self, contents: str) -> None:
        site = json.loads(contents)
        games = [_game(id, rules) for id, rules in site["rules"]]
        self._catalog = Catalog(games, built_in=False, can_build=False)
        self._catalog.default = site["catalog"]["default"]
        folder = Path(os.environ["ROLLWISE_TABLES"])
        folder.mkdir()
        self._tables = {str(folder / table["name"]) for table in site["tables"]}
        for path in self._tables:
            Path(path).touch()
        sys.addaudithook(self._stop_at_absent_table)

    def _stop_at_absent_table(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and str(arguments[0]) in self._tables:
            table = Path(arguments[0])
            if table.stat().st_size == 0:
                raise _TableWanted(table.name)

    def ask(self, route: str, request: str, progress: Progress) -> str:
        try:
            reply: object = {"answer": answer(self._catalog, route, json.loads(request), progress)}
        except _TableWanted as wanted:
            reply = {"wants": str(wanted)}
        return json.dumps(reply)


def _game(id: str, rules: dict[str, Any] | None) -> rollwise.Game:
    return rollwise.game(id if rules is None else rules_from(rules, id, ""))
