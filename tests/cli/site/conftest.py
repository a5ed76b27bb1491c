"""Built sites, a plain static host that can fail, and a phone whose browser can be restarted."""

import os
import shutil
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from helpers import SEEDS
from rollwise_cli import main

#: A name for our own loopback server that, unlike localhost, gets no secure context.
PLAIN_NAME = "plain.test"


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    stop = pytest.fail if os.environ.get("ROLLWISE_REQUIRE_BROWSER") == "1" else pytest.skip
    return stop(f"There is no {names[0]} on PATH.")


@pytest.fixture(scope="session")
def build(shared_tables):
    program("npm")

    def build(folder, *games):
        assert main.run(["site", str(folder), *(f"--game={game}" for game in games)]) == 0
        return folder

    return build


@pytest.fixture(scope="session")
def built(build, tmp_path_factory):
    games = ["dice-poker", "yahtzee", "yatzy", "yacht", "kniffel", "yamb"]
    return build(tmp_path_factory.mktemp("site"), *games, SEEDS / "rules/our-rules.toml")


class Host:
    """Serves a folder, uncompressed. `faults` maps a part of a path to a change of its bytes."""

    def __init__(self, folder):
        self.folder, self.sent, self.faults, self.port = folder, [], {}, 0
        self.open = threading.Event()
        self.open.set()
        self.start()

    def start(self):
        handler = partial(_Handler, self, directory=self.folder)
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), handler)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def stop(self):
        self.open.set()
        self._server.shutdown()
        self._server.server_close()

    def publish(self, site, path):
        shutil.copytree(site, self.folder / path)
        return f"http://127.0.0.1:{self.port}/{path}/"

    def fetched(self, part):
        return [path for path, _ in self.sent if part in path]


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, host, *arguments, **keywords):
        self.host = host
        super().__init__(*arguments, **keywords)

    def end_headers(self):
        # Otherwise the browser's ordinary cache could pass for working offline.
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def copyfile(self, source, outputfile):
        data = source.read()
        for part, change in self.host.faults.items():
            data = change(data) if part in self.path else data
        self.host.sent.append((self.path, len(data)))
        with suppress(ConnectionError):
            outputfile.write(data[: len(data) // 2])
            if "/wasm-" in self.path:
                self.host.open.wait()
            outputfile.write(data[len(data) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path):
    host = Host(tmp_path / "www")
    yield host
    host.stop()


# Playwright keeps an event loop running while it lives, which other modules must not meet.
@pytest.fixture(scope="module")
def chromium():
    path = program("chromium", "chromium-browser")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    names = f"--host-resolver-rules=MAP {PLAIN_NAME} 127.0.0.1"
    with sync_playwright() as playwright:
        yield partial(
            playwright.chromium.launch_persistent_context,
            executable_path=path,
            args=["--disable-gpu", "--disable-sync", "--no-proxy-server", names],
            viewport={"width": 390, "height": 720},
            reduced_motion="reduce",
        )


_ENGINE = 'await import(new URL("engine.js", document.querySelector("script[src]").src))'


class Visitor:
    """A script error, a breach of the content policy or a foreign request fails a test."""

    def __init__(self, launch, profile, port):
        self._launch = partial(launch, profile, base_url=f"http://127.0.0.1:{port}")
        self.faults = []
        self._ours = tuple(f"http://{name}:{port}/" for name in ("127.0.0.1", PLAIN_NAME))
        self._start()

    def _start(self):
        self.browser = self._launch()
        self.browser.set_default_timeout(60_000)
        self.browser.on("weberror", lambda fault: self.faults.append(fault.error.stack))
        self.browser.on("console", self._on_console)
        self.browser.on("request", self._on_request)
        self.page = self.browser.pages[0]

    def _on_console(self, line):
        if "Security Policy" in line.text or "Traceback" in line.text:
            self.faults.append(line.text)

    def _on_request(self, sent):
        if not sent.url.removeprefix("blob:").startswith(self._ours):
            self.faults.append(sent.url)

    def restart(self):
        self.browser.close()
        self._start()

    def ask(self, route, **request):
        """The answer, or {"failed": why there is none}."""
        call = f"({_ENGINE}).ask(route, request).catch((error) => ({{ failed: error.message }}))"
        return self.page.evaluate(f"async ([route, request]) => {call}", [route, request])

    def begin(self, route, **request):
        """Ask without waiting. `window.isAnswered` tells when the answer has come."""
        call = f"({_ENGINE}).ask(route, request).then(() => (window.isAnswered = true))"
        self.page.evaluate(f"async ([route, request]) => void {call}", [route, request])

    def until(self, condition):
        """The engine's state, once it meets a condition on `status`, `share` and `offline`."""
        return self.page.evaluate(f"""async () => {{
            const engine = {_ENGINE};
            return new Promise((resolve, reject) => {{
                let last;
                setTimeout(() => reject(new Error(`It stays at ${{last}}.`)), 60_000);
                engine.watch(({{ status, share, offline }}) => {{
                    last = JSON.stringify([status, share, offline]);
                    if ({condition}) resolve({{ status, share, offline }});
                }});
            }});
        }}""")

    def visit(self, address, game="dice-poker"):
        """Stay until the game is ready offline, and return the games that are."""
        self.page.goto(address)
        return self.until(f"offline.includes('{game}')")["offline"]


@pytest.fixture
def visitor(chromium, host, tmp_path):
    visitor = Visitor(chromium, tmp_path / "profile", host.port)
    yield visitor
    visitor.browser.close()
    assert not visitor.faults
