"""Listening, and telling the user where."""

from __future__ import annotations

import os
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address
from types import FrameType

import uvicorn

from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise_cli.terminal.output import note, write
from rollwise_cli.views import Catalog
from rollwise_cli.web.app import create_app

#: Linux's request for the IPv4 address of a network interface.
_SIOCGIFADDR = 0x8915


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        # No request changes anything here, so none is worth waiting for.
        self.force_exit = True


def serve(catalog: Catalog, host: str, port: int) -> None:
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        machine = socket.gethostname()
        names = () if ip_address(address).is_loopback else (host, machine, f"{machine}.local")
        config = uvicorn.Config(
            create_app(catalog, names),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
        )
        announce(address, port)
        _Server(config).run([listener])


def announce(address: str, port: int) -> None:
    bound = ip_address(address)
    hosts = [f"[{address}]" if bound.version == 6 else address]
    for host in _own_addresses() if bound.is_unspecified else hosts:
        write(f"Rollwise is at http://{host}:{port}/")
    if bound.is_loopback:
        note("Only this machine can open it. For a phone, add --host 0.0.0.0. Ctrl-C stops it.")
    else:
        note("Anyone on this network can use it: there is no password. Ctrl-C stops it.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InputError(
            say("{host} is not an address.", host=quoted(host)),
            code="bad-address",
            fix=say("Give one of this machine's, or 0.0.0.0 for all."),
        ) from None
    # Unless the protocol is named, asyncio leaves Nagle's delay on: 40 ms for every answer.
    listener = socket.socket(family, kind, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        raise RollwiseError(
            say(
                "Cannot listen on {host}, port {port}: {why}.",
                host=host,
                port=port,
                why=error.strerror,
            ),
            code="cannot-listen",
            fix=say("Try another --port or --host."),
        ) from None
    return listener


def _own_addresses() -> list[str]:
    """The addresses that a phone could use, or else the machine's name."""
    found: list[str] = []
    if sys.platform == "linux":
        # There the machine's name usually stands for a loopback address.
        import fcntl

        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            for _, name in socket.if_nameindex():
                with suppress(OSError):
                    answer = fcntl.ioctl(probe, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                    found.append(socket.inet_ntoa(answer[20:24]))
    else:
        with suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return [one for one in found if not ip_address(one).is_loopback] or [socket.gethostname()]
