"""How a site arrives in a real Chromium: whole or not at all, and one version at a time."""

from phone import Phone, expect
from rollwise_cli.site import build as site_build
from rollwise_cli.site.bundle import digest

ADVICE = {"game": "dice-poker", "dice": [1, 3, 2, 4, 4], "left": 2}


def cut_off(data):
    return data[: len(data) // 2]


def one_bit_wrong(data):
    return data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]


def cached(visitor):
    return visitor.page.evaluate("""async () => {
        const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
        const requests = await Promise.all(stores.map((store) => store.keys()));
        return requests.flat().map((request) => request.url);
    }""")


def names(visitor):
    found = [game["name"] for game in visitor.ask("games")["games"]]
    return [name if isinstance(name, str) else name["$say"] for name in found]


def has_advice(visitor, **changes):
    return "moves" in visitor.ask("advise", **ADVICE | changes)


def test_a_damaged_download_is_never_used_and_a_retry_mends_it(built, host, visitor):
    host.faults = {"/dice.js": cut_off}
    page = visitor.page
    page.goto(host.publish(built, "dice"))
    expect(page.get_by_text("This page did not arrive whole.")).to_be_visible()

    host.faults = {"/wasm-": one_bit_wrong, "/numpy-": cut_off, "files/table": one_bit_wrong}
    page.get_by_role("button", name="Retry").click()
    Phone(page).says("could not be downloaded whole", "#failed")
    expect(page.locator("#cut-off")).to_be_hidden()
    assert not [url for url in cached(visitor) if any(part in url for part in host.faults)]

    host.faults = {"/worker.js": cut_off, "files/table": one_bit_wrong}
    assert "could not be downloaded whole" in visitor.ask("advise", **ADVICE)["failed"]

    host.faults = {"files/table": one_bit_wrong, "/worker.js": lambda data: b"//x" + data[3:]}
    assert "not on this device" in visitor.ask("advise", **ADVICE)["failed"]
    assert visitor.until("status?.includes('could not be saved')")["offline"] == []

    host.faults = {}
    assert has_advice(visitor)

    # What rots in the browser's storage is fetched again too.
    visitor.page.evaluate("""async () => {
        const cache = await caches.open((await caches.keys())[0]);
        for (const { url } of await cache.keys()) {
            if (url.includes("files/table")) await cache.put(url, new Response("rot"));
        }
    }""")
    host.sent.clear()
    visitor.page.reload()
    assert has_advice(visitor)
    assert len(host.fetched(f"files/table{digest(b'dice-poker')[:8]}")) == 1
    assert not host.fetched("/wasm-")

    # Every read fails while a page is being left, as it is in two quick reloads.
    visitor.until("offline.includes('yacht')")
    before = cached(visitor)
    host.stop()
    page.add_init_script("window.fetch = () => Promise.reject(new TypeError('Failed to fetch'))")
    page.reload()
    Phone(page).says("could not be downloaded whole", "#failed")
    assert cached(visitor) == before


def test_a_new_version_replaces_the_old_as_a_whole(build, host, visitor, tmp_path, monkeypatch):
    rules = tmp_path / "ours.toml"
    rules.write_text('extends = "yacht"\nname = "Old rules"\n')
    # So that the tables come in parts, as those over 25 MiB do.
    monkeypatch.setattr(site_build, "LARGEST_FILE", 20_000)
    address = host.publish(build(tmp_path / "first", "dice-poker", rules), "dice")
    visitor.visit(address, "ours")
    assert len(host.fetched("part1-")) == 2
    before = visitor.ask("advise", **ADVICE | {"game": "ours"})
    visitor.page.evaluate("localStorage.setItem('rollwise.kept', 'my game')")
    old_files = cached(visitor)

    rules.write_text('extends = "yacht"\nname = "New rules"\nrolls = 4\n')
    build(host.folder / "dice", "dice-poker", rules)
    update = """async () => {
        const registration = await (await navigator.serviceWorker.ready).update();
        const worker = registration.installing;
        await new Promise((resolve) => (worker.onstatechange = resolve));
        return worker.state;
    }"""
    host.sent.clear()
    host.faults = {"files/table": cut_off}
    assert visitor.page.evaluate(update) == "redundant"
    host.stop()
    visitor.page.reload()
    assert "Old rules" in names(visitor)
    assert visitor.ask("advise", **ADVICE | {"game": "ours"}) == before

    host.faults = {}
    host.start()
    visitor.page.evaluate("navigator.serviceWorker.ready.then((found) => void found.update())")
    visitor.until("status?.includes('new version')")
    assert "Old rules" in names(visitor)
    assert not host.fetched("/wasm-")
    host.stop()
    visitor.page.reload(wait_until="commit")
    visitor.page.wait_for_selector(
        f"script[src]:not([src*='{version_of(old_files)}'])", state="attached"
    )
    assert "New rules" in names(visitor)
    assert visitor.ask("advise", **ADVICE | {"game": "ours"})["moves"] != before["moves"]
    assert visitor.page.evaluate("localStorage.getItem('rollwise.kept')") == "my game"
    on_host = [address + f"files/{path.name}" for path in (host.folder / "dice/files").iterdir()]
    assert all(url.startswith(tuple(on_host)) for url in cached(visitor))


def version_of(urls):
    return next(url for url in urls if "/page-" in url).split("/")[-2]


def test_two_sites_on_one_origin_leave_each_other_alone(build, built, host, visitor, tmp_path):
    first = host.publish(built, "dice")
    second = host.publish(build(tmp_path / "club", "yacht"), "dice/club")
    visitor.visit(first)
    visitor.visit(second, "yacht")
    host.stop()
    visitor.page.goto(first)
    assert "Yahtzee" in names(visitor)
    assert has_advice(visitor)
    visitor.page.goto(second)
    assert "Yahtzee" not in names(visitor)
    assert has_advice(visitor, game="yacht")
