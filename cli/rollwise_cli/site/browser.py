"""The part that runs in the browser's worker: questions in, answers out, both as JSON."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import rollwise
from rollwise import TableError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.rules.schema import rules_from
from rollwise_cli.views import Catalog, answer
from rollwise_cli.views.catalog import Builds

#: Only a table of points is small enough for a phone. `benchmarks/offline.py` gives the slowdown.
BUILDS = Builds(goals=("points",), most_seconds=120, slowdown=3)


class Engine:
    """Answers questions about the games in the site's contents, as the build wrote them.

    Python cannot wait for a download. So opening a table that the page has yet to add is an error,
    and the reply names the table as wanted. The page then adds it and asks again. If it cannot,
    the answer stands: it says what is lacking.
    """

    def __init__(self, contents: str) -> None:
        site = json.loads(contents)
        games = [_game(id, rules) for id, rules in site["rules"]]
        self._catalog = Catalog(games, built_in=False, builds=BUILDS)
        self._catalog.default = site["catalog"]["default"]
        self._folder = Path(os.environ["ROLLWISE_TABLES"])
        self._folder.mkdir()
        self._absent: dict[str, str] = {}
        self._wanted: str | None = None
        sys.addaudithook(self._stop_at_absent_table)

    def _stop_at_absent_table(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (name := self._absent.get(str(arguments[0]))):
            self._wanted = name
            raise TableError(
                say("This game's table is not on this device yet, and could not be downloaded."),
                code="not-on-device",
                fix=say("Check the connection and try again, or reload the page."),
            )

    def ask(self, route: str, request: str, tables: str, progress: Progress) -> str:
        """`tables` lists the names of those that the page has or can get."""
        paths = (self._folder / name for name in json.loads(tables))
        self._absent = {str(path): path.name for path in paths if not path.exists()}
        self._wanted = None
        found = answer(self._catalog, route, json.loads(request), progress)
        return json.dumps({"answer": found, "wants": self._wanted})


def _game(id: str, rules: dict[str, Any] | None) -> rollwise.Game:
    return rollwise.game(id if rules is None else rules_from(rules, id, ""))
