"""What every request must pass, and the headers that every response carries."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from ipaddress import ip_address

from fastapi import HTTPException, Request, Response
from pydantic_core import to_json
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollwise.base.text import quoted

#: Ten players' record of the longest game takes a quarter of this.
MAX_BODY = 64 * 1024

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    # Without this, a browser may mix an old script with a new server after an upgrade.
    (b"cache-control", b"no-cache"),
]


def reply(data: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # The standard encoder takes four times as long over a list of moves.
    return Response(to_json(data), status, headers, "application/json")


class Guard:
    """Refuses a foreign Host, which is how a site that points its name at this machine arrives.

    `names` are the host names besides localhost. If there are any, the server is open to a
    network, and any bare address passes too: no other site can have this server's address.
    """

    def __init__(self, app: ASGIApp, names: Collection[str] = ()) -> None:
        self._app, self._is_open = app, bool(names)
        self._names = {"localhost", "127.0.0.1", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._app
        host = dict(scope.get("headers", ())).get(b"host", b"").decode("latin-1")
        if scope["type"] == "http" and not self._allows(host):
            cause = f"This server is not {quoted(host)}: use the address that it printed."
            app = reply({"error": cause}, 403)
        await app(scope, receive, send_with_headers)

    def _allows(self, host: str) -> bool:
        name = re.sub(r":[0-9]+$", "", host).strip("[]").lower()
        try:
            return name in self._names or ip_address(name).is_loopback or self._is_open
        except ValueError:
            return False


async def read_body(request: Request, most: int = MAX_BODY) -> bytes:
    # A browser lets another site post a form here, but not JSON.
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send JSON, with the header Content-Type: application/json.")
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            limit = f"{most // 1024} KiB"
            raise HTTPException(413, f"This is larger than the limit of {limit}: send less.")
    return body
