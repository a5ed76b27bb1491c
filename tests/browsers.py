"""Debian's Firefox and WebKit. Playwright would need patched builds of them."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest

_PATIENCE = 60
_NAMED = "(//dialog[@open]//{0} | //body[not(dialog[@open])]//{0})[{1}]"


class Browser:
    """What a player does. Each browser has its own `call` for a command of WebDriver."""

    def run(self, script):
        return self.call("ExecuteScript", script=script, args=[])

    def open(self, address):
        self.call("Navigate", url=address)

    def find(self, name):
        """The first button or link that can be used and whose name starts like this."""
        starts = f'starts-with(@aria-label, "{name}") or starts-with(., "{name}")'
        control = "*[self::button or self::a][not(@aria-disabled)]"
        return self.call("FindElement", using="xpath", value=_NAMED.format(control, starts))

    def press(self, *names):
        for name in names:
            [element] = self.find(name).values()
            self.call("ElementSendKeys", id=element, text="\ue007")

    def says(self, words, where="main"):
        for _ in range(20 * _PATIENCE):
            text = self.run(f"return document.querySelector({where!r})?.textContent ?? ''")
            if words in text:
                return
            time.sleep(0.05)
        pytest.fail(f"{words!r} is not in {text!r}")


class Firefox(Browser):
    """Driven over its own Marionette protocol."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.call("NewSession")
        self.call("SetTimeouts", implicit=1000 * _PATIENCE)

    def _receive(self):
        size = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(size)))

    def call(self, command, family="WebDriver", **parameters):
        message = json.dumps([0, 0, f"{family}:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert error is None, error["message"]
        return result.get("value", result) if isinstance(result, dict) else result


class WebKit(Browser):
    """Driven over HTTP."""

    _PATHS = {  # noqa: RUF012
        "NewSession": "",
        "Navigate": "/url",
        "ExecuteScript": "/execute/sync",
        "FindElement": "/element",
        "ElementSendKeys": "/element/{id}/value",
    }

    def __init__(self, client):
        self._client, self._session = client, "/session"
        wanted = {"alwaysMatch": {"timeouts": {"implicit": 1000 * _PATIENCE}}}
        self._session += "/" + self.call("NewSession", capabilities=wanted)["sessionId"]

    def call(self, command, **parameters):
        path = self._session + self._PATHS[command].format(**parameters)
        answer = self._client.post(path, json=parameters)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def quit(self):
        self._client.delete(self._session)


@contextmanager
def webkit():
    """WebKitGTK, which needs a screen. It keeps nothing once it has quit."""
    if not (shutil.which("WebKitWebDriver") and os.environ.get("DISPLAY")):
        pytest.skip("needs WebKitWebDriver and a screen")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    patient = httpx.HTTPTransport(retries=10)
    with (
        subprocess.Popen(["WebKitWebDriver", f"--port={port}"]) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=patient, timeout=90) as client,
        ExitStack() as at_the_end,
    ):
        at_the_end.callback(process.terminate)
        browser = WebKit(client)
        at_the_end.callback(browser.quit)
        yield browser


@contextmanager
def firefox(profile):
    """A browser with its profile in this folder."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        stop = pytest.fail if os.environ.get("ROLLWISE_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("There is no firefox on PATH.")
    (profile / "user.js").write_text('user_pref("marionette.port", 0);\n')
    port_file = profile / "MarionetteActivePort"
    port_file.unlink(missing_ok=True)
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(20 * _PATIENCE):
                if port_file.exists() and port_file.read_text():
                    break
                time.sleep(0.05)
            address = ("127.0.0.1", int(port_file.read_text()))
            with socket.create_connection(address) as link, link.makefile("rwb") as stream:
                browser = Firefox(stream)
                yield browser
                # A signal would lose the last seconds of storage.
                browser.call("Quit", family="Marionette")
            process.wait(_PATIENCE)
        finally:
            process.terminate()
