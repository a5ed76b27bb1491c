"""A site's files, from the page, the engine and the games' tables.

All but the entry points are named after their contents. So no cache, in a browser or at a host,
can mix two versions, and an update fetches only what has changed.
"""

from __future__ import annotations

import gzip
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import rollwise
from rollwise import Game, InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.rules.files import DEFAULT_GAME
from rollwise.rules.schema import data_of
from rollwise_cli import views
from rollwise_cli.site import bundle
from rollwise_cli.site.bundle import HERE, Files, digest, integrity
from rollwise_cli.site.page import build_page
from rollwise_tables import Table, write_table

MB = 10**6
#: The largest table of a game that a site has unless it is told which.
USUAL_TABLE = 9 * MB
#: A phone has to hold the whole table in memory.
LARGEST_TABLE = 100 * MB
#: Compressed. Every visitor fetches a table of up to this size, and is offered the others.
SMALL_TABLE = 100_000
#: Cloudflare Pages refuses a larger file.
LARGEST_FILE = 25 * 2**20


class Site(NamedTuple):
    #: In an order that is safe to write: each file after those that it names.
    files: Files
    games: list[Game]
    #: The bytes of the page, the engine, the first game's table and the small ones, from a host
    #: that compresses nothing.
    first_visit: int


def build_site(names: Sequence[str], progress: Progress) -> Site:
    """A site for these games or rule files. With none, for all built-in games that are small."""
    catalog = _catalog(names)
    games = list(catalog.games.values())
    files: Files = {}
    parts = bundle.engine_files(progress)
    engine = {name: _added(files, name, _packed(data)) for name, data in parts.items()}
    tables = _tables(files, games, progress)
    contents = {
        "catalog": views.answer(catalog, "games", {"as_data": True}),
        "rules": [(game.id, None if game in rollwise.games() else data_of(game)) for game in games],
        "engine": engine,
        "tables": tables,
    }
    page = build_page(contents)
    files |= page.files
    files["licences.txt"] = bundle.licences(progress)
    files[".nojekyll"] = b""
    files["index.html"] = page.files[page.start]
    shell = [_entry(url, data) for url, data in page.files.items()]
    version = {
        "start": _entry(page.start, page.files[page.start]),
        "shell": shell,
        "engine": [*engine.values()],
        "tables": [table["parts"] for table in tables],
    }
    files["service-worker.js"] = (
        f"const VERSION = {json.dumps(version)};\n\n".encode()
        + (HERE / "service-worker.js").read_bytes()
    )
    first = [*shell, *engine.values()]
    for table in tables:
        if table["is_small"] or catalog.default in table["games"]:
            first += table["parts"]
    entry_points = len(files["index.html"]) + len(files["service-worker.js"])
    return Site(files, games, entry_points + sum(file["size"] for file in first))


def _catalog(names: Sequence[str]) -> views.Catalog:
    on_a_server = views.Catalog().games.values()
    usual = (game.id for game in on_a_server if _table_size(game) <= USUAL_TABLE)
    catalog = views.Catalog(names or list(usual), built_in=False)
    if not catalog.games:  # The page cannot do without a game that has a card.
        return _catalog([*names, DEFAULT_GAME])
    for game in catalog.games.values():
        if (size := _table_size(game)) > LARGEST_TABLE:
            raise InputError(
                say(
                    "The table of {game} takes {size:,.0f} MB, and a site's limit is {most} MB.",
                    game=game.name,
                    size=size / MB,
                    most=LARGEST_TABLE // MB,
                ),
                code="too-large-for-site",
                fix=say("Leave it out, and play it with `rollwise serve`."),
            )
    return catalog


def _table_size(game: Game) -> int:
    return rollwise.solve_cost(game).disk


def _tables(files: Files, games: list[Game], progress: Progress) -> list[dict[str, Any]]:
    """One entry for each table. Games whose rules differ only in names share one."""
    sharing: dict[Path, list[str]] = {}
    for game in games:
        # A small game with columns is solved whenever it is asked, and has no table.
        if path := rollwise.solve(game, progress=progress).path:
            sharing.setdefault(Path(path), []).append(game.id)
    return [_table(files, path, ids) for path, ids in sharing.items()]


def _table(files: Files, path: Path, games: list[str]) -> dict[str, Any]:
    packed = _packed(_by_planes(_timeless(path, games[0])))
    # The stem outlasts a change of rules, so an update can tell which games were ready offline.
    stem = f"table{digest(games[0].encode())[:8]}"
    parts = []
    for number, start in enumerate(range(0, len(packed), LARGEST_FILE)):
        name = f"{stem}part{number}" if number else stem
        parts.append(_added(files, name, packed[start : start + LARGEST_FILE]))
    is_small = len(packed) <= SMALL_TABLE
    return {"name": path.name, "games": games, "parts": parts, "is_small": is_small}


def _timeless(path: Path, game: str) -> bytes:
    """A table without the traces of its solve, which would make visitors fetch it anew."""
    table = Table(path)
    arrays = {name: np.asarray(array) for name, array in table.arrays.items()}
    with tempfile.TemporaryDirectory() as folder:
        write_table(Path(folder, "table"), table.meta | {"game": game, "seconds": 0}, arrays)
        return Path(folder, "table").read_bytes()


def _by_planes(data: bytes) -> bytes:
    """The first byte of every float, then the second, and so on. That compresses better."""
    return b"".join(data[plane::8] for plane in range(8))


def _packed(data: bytes) -> bytes:
    """A large file is compressed here, because few hosts would."""
    return gzip.compress(data, 6, mtime=0)


def _added(files: Files, stem: str, data: bytes) -> dict[str, Any]:
    # Some hosts would have the browser unpack a name that ends in .gz.
    url = f"files/{stem}-{digest(data)}.bin"
    files[url] = data
    return _entry(url, data)


def _entry(url: str, data: bytes) -> dict[str, Any]:
    return {"url": url, "size": len(data), "integrity": integrity(data)}
