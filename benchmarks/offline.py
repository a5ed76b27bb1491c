"""The static site in Chromium: the first advice from the cache, and later answers.

The baseline is Pyodide as it is published, starting in a worker and importing numpy, with its files
in the browser's cache. Both are timed from the start of the page's load.
"""

import shutil
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

import rollwise
from common import agree, ratio, spread
from rollwise_cli.site import bundle, runtime
from rollwise_cli.site.build import build_site
from rollwise_cli.site.folder import write_folder

GAMES = ["dice-poker", "yahtzee", "yatzy"]
REPEATS = 5
LIMIT = 1.3

BARE_WORKER = b"""
import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await wheel, "zip", { extractDir: "/lib/python3.14/site-packages" });
postMessage(python.runPython("import numpy; numpy.__version__"));
"""
BARE_PAGE = b"""<script>
const worker = new Worker("worker.js", { type: "module" });
var started = new Promise((resolve) => (worker.onmessage = () => resolve(performance.now())));
</script>"""
ENGINE = '(await import(new URL("engine.js", document.querySelector("script[src]").src)))'
ASK = f"""async (request) => {{
    const start = performance.now();
    const answer = await {ENGINE}.ask("advise", request);
    return [answer, start / 1000, performance.now() / 1000];
}}"""
READY = f"""async () => {{
    const {{ watch }} = {ENGINE};
    await new Promise((resolve) => watch(({{ offline }}) => offline.length && resolve()));
}}"""


class Host(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *_):
        pass


def write_both(folder):
    def quietly(*_):
        pass

    site = build_site(GAMES, quietly)
    write_folder(folder / "site", site.files)
    bare = {"index.html": BARE_PAGE, "worker.js": BARE_WORKER, **bundle.pyodide_files(quietly)}
    bare["numpy.whl"] = runtime.fetched(runtime.NUMPY, quietly)
    (folder / "bare").mkdir()
    for name, data in bare.items():
        (folder / "bare" / name).write_bytes(data)
    print(f"A first visit fetches {site.first_visit / 1e6:.1f} MB.")


def advice(page, game, dice, card="", **goal):
    """When the question was asked and when it was answered, if the answer is the library's."""
    position = {"card": card, "vs": goal.get("vs")}
    request = {"game": game, "dice": list(map(int, dice)), "left": 2, "position": position, **goal}
    request["goal"] = "win" if "vs" in goal else next(iter(goal), "points")
    answer, start, end = page.evaluate(ASK, request)
    best = rollwise.advise(dice, game=game, card=card, **goal).moves[0].value
    agree(f"The advice for {request}", answer["moves"][0]["value"], best, 1e-6)
    return start, end


def time_starts(page, address):
    times = {name: [] for name in ["bare", *GAMES]}
    for _ in range(1 + REPEATS):
        page.goto("about:blank")
        page.goto(f"{address}/bare/")
        times["bare"].append(page.evaluate("started") / 1000)
        for game in GAMES:
            page.goto("about:blank")
            page.goto(f"{address}/site/")
            times[game].append(advice(page, game=game, dice="13244")[1])
            page.evaluate(READY)
    # The first round fills the caches.
    bare, *ours = (taken[1:] for taken in times.values())
    print(f"Pyodide's bare start with numpy: {spread(bare)}")
    for game, taken in zip(GAMES, ours, strict=True):
        print(f"First advice, {game}: {spread(taken)}, {ratio(taken, bare):.2f} times that")
    return max(ratio(taken, bare) for taken in ours)


def time_later_answers(page):
    for game in GAMES:
        card, spans = rollwise.game(game).card(), []
        while card.open:
            spans.append(advice(page, game=game, dice="22356", card=str(card)))
            card = card.fill(card.open[0], "22356")
        print(f"Advice for points, {game}: {spread([end - start for start, end in spans[1:]])}")
        # Upper boxes with the bonus in reach make the most states.
        mine = "open=fours+sixes+chance, upper=36, total=170, five-of-a-kind=50"
        theirs = "open=threes+fives+full-house, upper=42, total=180, five-of-a-kind=50"
        for name, goal in [("target", {"target": 250}), ("duel", {"vs": [theirs]})]:
            start, end = advice(page, game=game, dice="22356", card=mine, **goal)
            print(f"  A {name} with three turns left: {1e3 * (end - start):,.0f} ms")


def main():
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        write_both(folder)
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        launch = playwright.chromium.launch_persistent_context
        with launch(folder / "profile", executable_path=chromium) as browser:
            worst = time_starts(browser.pages[0], f"http://127.0.0.1:{server.server_port}")
            time_later_answers(browser.pages[0])
    if worst > LIMIT:
        sys.exit(f"The first advice takes over {LIMIT} times the bare start.")


if __name__ == "__main__":
    main()
