"""What every request must pass, and the headers that every response carries."""

from __future__ import annotations

import re
from collections.abc import Collection
from ipaddress import ip_address

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollwise import InputError
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise_cli.web.replies import refuse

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
            app = refuse(
                InputError(
                    say("This server is not {host}.", host=quoted(host)),
                    code="foreign-host",
                    fix=say("Use the address that it printed."),
                )
            )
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
        raise InputError(
            say("Send JSON, with the header Content-Type: application/json."),
            code="not-sent-as-json",
        )
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise InputError(
                say("This is larger than the limit of {most} KiB.", most=most // 1024),
                code="body-too-large",
                fix=say("Send less."),
            )
    return body
