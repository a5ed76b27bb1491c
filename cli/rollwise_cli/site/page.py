"""The site's page: the server's, with the site's own scripts and what an installed app needs."""

from __future__ import annotations

import gzip
import json
from typing import Any, NamedTuple

from rollwise_cli.site.bundle import HERE, Files, digest, files_in, integrity

_SHARED = HERE.parent / "web" / "static"
_STYLE = "html:not(.cut-off) #cut-off { display: none; }"
_HEAD = """\
<meta http-equiv="Content-Security-Policy" content="{policy}">
    <style>{style}</style>
    <script>{guard}</script>
    <link rel="manifest" href="static/manifest.json">
    <link rel="apple-touch-icon" href="static/icon-192.png">
    <link rel="license" href="licences.txt">
    """
#: This shows when the scripts have not arrived, and so cannot be worded by them.
_CUT_OFF = """\
<div id="cut-off" class="warning" role="alert" lang="en">
      <p>This page did not arrive whole. Check the connection and try again.</p>
      <button type="button">Retry</button>
    </div>
    """


class Page(NamedTuple):
    files: Files
    #: The copy of index.html that is kept offline. Hosts redirect and rewrite what ends in .html.
    start: str


def build_page(contents: dict[str, Any]) -> Page:
    static = files_in(_SHARED) | files_in(HERE / "static")
    for name in [name for name in static if name.endswith(".po")]:
        static[name] = gzip.compress(static[name], mtime=0)
    static["contents.js"] = f"export default {json.dumps(contents)};\n".encode()
    html = _for_a_site(static.pop("index.html").decode())
    digests = [(name, digest(data)) for name, data in static.items()]
    folder = f"files/page-{digest(repr([html, digests]).encode())}"
    static["index.bin"] = html.replace('"static/', f'"{folder}/').encode()
    return Page({f"{folder}/{name}": data for name, data in static.items()}, f"{folder}/index.bin")


def _for_a_site(html: str) -> str:
    guard = (HERE / "guard.js").read_text("utf-8")
    policy = [
        "default-src 'self'",
        f"script-src 'self' '{integrity(guard.encode())}'",
        f"style-src 'self' '{integrity(_STYLE.encode())}'",
        "connect-src 'self' blob:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    head = _HEAD.format(policy="; ".join(policy), style=_STYLE, guard=guard)
    return html.replace("<link", f"{head}<link", 1).replace("<main", f"{_CUT_OFF}<main", 1)
