"""A client for the routes, and a real server with a real browser for the page."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from rollwise_cli.views import Catalog
from rollwise_cli.web.app import create_app

#: Chromium's own toolbar is a page too, and would take half of each test's time. A second list
#: replaces Playwright's, so this one also keeps the browser off the network.
UNUSED = [
    *("InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    *("WebUIOmniboxFullPopup", "PreloadTopChromeWebUI", "PaintHolding", "HttpsUpgrades"),
    *("MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "Translate"),
]
QUIET_BROWSER = [
    *("--disable-gpu", "--disable-quic", "--disable-sync"),
    f"--disable-features={','.join(UNUSED)}",
]


@pytest.fixture(scope="session")
def seeds():
    return Path(__file__).parents[3] / "seeds"


@pytest.fixture(scope="session")
def client(seeds):
    catalog = Catalog(["dice-poker", str(seeds / "rules/our-rules.toml")])
    with TestClient(create_app(catalog), base_url="http://localhost") as client:
        yield client


@pytest.fixture(scope="session")
def address(shared_tables):
    command = [sys.executable, "-m", "rollwise_cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


# Playwright keeps an event loop running while it lives, which other modules must not meet.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        stop = pytest.fail if os.environ.get("ROLLWISE_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("There is no chromium on PATH.")
    from playwright.sync_api import expect, sync_playwright

    # The first answer may have to compile the solver.
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@pytest.fixture
def phone(browser, address):
    """A script error, a breach of the content policy or a foreign request fails a test."""
    from phone import Phone

    size = {"width": 390, "height": 720}
    context = browser.new_context(base_url=address, viewport=size, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error.stack))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    context.on("request", lambda sent: address[:-1] in sent.url or faults.append(sent.url))
    page = context.new_page()
    yield Phone(page)
    overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    context.close()
    assert not faults
    assert overflow <= 0
