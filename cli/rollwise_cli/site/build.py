"""A site's files, from the page, the engine and the games' tables.

All but the entry points are named after their contents. So no cache, in a browser or at a host,
can mix two versions, and an update fetches only what has changed.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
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
from rollwise_cli.site.bundle import HERE, Files, digest, files_in
from rollwise_tables import Table, write_table

MB = 10**6
#: Compressed, a table of about this size is what the engine leaves of a first visit of 15 MB.
SMALL_TABLE = 9 * MB
#: GitHub takes no larger file, and a phone has to hold the whole table in memory.
LARGEST_TABLE = 100 * MB

_PAGE = HERE.parent / "web" / "static"
_POLICY = "default-src 'self'; connect-src 'self' blob:; base-uri 'none'; form-action 'none'"
_HEAD = f"""\
  <meta http-equiv="Content-Security-Policy" content="{_POLICY}">
    <link rel="manifest" href="static/manifest.json">
    <link rel="apple-touch-icon" href="static/icon-192.png">
    <link rel="license" href="licences.txt">
  """


class Site(NamedTuple):
    #: In an order that is safe to write: each file after those that it names.
    files: Files
    games: list[Game]
    #: The bytes fetched to make the first game work offline, from a host that compresses nothing.
    first_visit: int


def build_site(names: Sequence[str], progress: Progress) -> Site:
    """A site for these games or rule files. With none, for all built-in games that are small."""
    catalog = _catalog(names)
    games = list(catalog.games.values())
    files: Files = {}
    engine = {
        name: _packed(files, name, data) for name, data in bundle.engine_files(progress).items()
    }
    tables = _tables(files, games, progress)
    contents = {
        "catalog": views.answer(catalog, "games", {}),
        "rules": [(game.id, None if game in rollwise.games() else data_of(game)) for game in games],
        "engine": engine,
        "tables": tables,
    }
    page = _page(contents)
    files |= page.files
    files["licences.txt"] = bundle.licences(progress)
    files[".nojekyll"] = b""
    files["index.html"] = page.files[page.start]
    shell = [_entry(url, data) for url, data in page.files.items()]
    version = {"start": page.start, "shell": shell, "engine": [*engine.values()], "tables": tables}
    files["service-worker.js"] = (
        f"const VERSION = {json.dumps(version)};\n\n".encode()
        + (HERE / "service-worker.js").read_bytes()
    )
    # The page is fetched twice: to show it, and to keep it.
    first = [*shell, *shell, *engine.values()]
    first += [table for table in tables if catalog.default in table["games"]]
    return Site(files, games, sum(file["size"] for file in first))


def _catalog(names: Sequence[str]) -> views.Catalog:
    small = (
        game.id
        for game in rollwise.games()
        if not game.columns and _table_size(game) <= SMALL_TABLE
    )
    catalog = views.Catalog(names or list(small), built_in=False, can_build=False)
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
        sharing.setdefault(Path(rollwise.solve(game, progress=progress).path), []).append(game.id)
    return [
        # The stem outlasts a change of rules, so an update can tell which games were ready offline.
        _packed(files, f"table{digest(ids[0].encode())[:8]}", _by_planes(_timeless(path, ids[0])))
        | {"name": path.name, "games": ids}
        for path, ids in sharing.items()
    ]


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


def _packed(files: Files, stem: str, data: bytes) -> dict[str, Any]:
    """Add a large file, compressed here because few hosts would."""
    packed = gzip.compress(data, 6, mtime=0)
    # Some hosts would have the browser unpack a name that ends in .gz.
    url = f"files/{stem}-{digest(packed)}.bin"
    files[url] = packed
    return _entry(url, packed)


def _entry(url: str, data: bytes) -> dict[str, Any]:
    checksum = base64.b64encode(hashlib.sha256(data).digest()).decode()
    return {"url": url, "size": len(data), "integrity": f"sha256-{checksum}"}


class _Page(NamedTuple):
    files: Files
    #: The copy of index.html that is kept offline. Hosts redirect and rewrite what ends in .html.
    start: str


def _page(contents: dict[str, Any]) -> _Page:
    static = files_in(_PAGE) | files_in(HERE / "static")
    static["contents.js"] = f"export default {json.dumps(contents)};\n".encode()
    html = static.pop("index.html").decode().replace("</head>", f"{_HEAD}</head>")
    version = digest(
        repr([html, *((name, digest(data)) for name, data in static.items())]).encode()
    )
    folder = f"files/page-{version}"
    static["index.bin"] = html.replace('"static/', f'"{folder}/').encode()
    return _Page({f"{folder}/{name}": data for name, data in static.items()}, f"{folder}/index.bin")
