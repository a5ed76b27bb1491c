"""A site as a player meets it: one visit, no network, a restarted browser, and a whole game."""

import json

import pytest

import rollwise
from browsers import firefox, webkit
from helpers import SEEDS
from phone import Phone, expect
from rollwise_cli import views

#: A little too large to be solved unasked.
HOUSE = {"extends": "yacht-dice"}
COUNT_SHIFTS = """() => {
    window.shifted = 0;
    const count = (list) => list.getEntries().forEach((shift) => (window.shifted += shift.value));
    new PerformanceObserver(count).observe({ type: "layout-shift", buffered: true });
}"""


def test_after_one_visit_a_game_is_played_to_its_review_offline(built, host, visitor):
    host.open.clear()
    address = host.publish(built, "our games/dice")
    page = visitor.page
    page.goto(address)
    expect(page.locator("#status")).to_contain_text("Downloading")
    assert visitor.until("share > 0.5")["share"] < 1
    page.evaluate(COUNT_SHIFTS)
    host.open.set()
    ready = visitor.until("offline.includes('yacht')")["offline"]
    Phone(page).has_totals(0)
    assert page.evaluate("window.shifted") < 0.01
    assert ready == ["dice-poker", "classic-poker", "yacht"]
    assert (len(host.fetched("/wasm-")), len(host.fetched("files/table"))) == (1, 2)
    Phone(page).roll("13244")
    Phone(page).says("Keep 1 2 3 4 and reroll the other 4.")
    Phone(page).roll("5")
    Phone(page).press("Score it")
    devtools = visitor.browser.new_cdp_session(page)
    assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []

    host.stop()
    visitor.restart()
    phone = Phone(visitor.page)
    phone.page.goto(address)
    phone.has_totals(40)
    phone.open = lambda view: phone.page.goto(address + view)
    phone.start("Åsa", "Perfect bot", game="Dice Poker ✓ offline", thrown=True, options=["Coach"])
    for _ in range(13):
        phone.press("Score ")
        if phone.page.get_by_role("dialog").count():
            phone.press("Score these dice ")
    match = phone.match()
    assert match.is_over
    phone.follow("Review it")
    phone.says(f"{rollwise.review(match).players[0].errors:.1f}Result{match.cards[0].total}.0")

    # Without its table, a game keeps the score, and says what the coach and the bot lack.
    phone.start("Åsa", "Easy bot", game="Yahtzee ↓ 2.2 MB", options=["Coach"])
    phone.roll("66666")
    phone.press("Score 50 in Yahtzee")
    phone.has_totals(50, 0)
    phone.says("Easy cannot play yet.")
    phone.says("table is not on this device yet")
    host.start()
    phone.press("Retry")
    phone.says("Turn 2 of 13")
    phone.open("#games")
    phone.press("Download Kniffel, 2.2 MB")
    visitor.until("offline.includes('kniffel')")


def test_without_https_it_works_online_and_the_saved_card_never_waits(built, host, visitor):
    host.faults = {"files/table": lambda data: bytes(len(data))}
    visitor.page.goto(host.publish(built, "dice").replace("127.0.0.1", "plain.test"))
    phone = Phone(visitor.page)
    phone.says("will not work offline: that needs HTTPS", "#status")
    assert (
        "not on this device" in visitor.ask("advise", **position("dice-poker", "13244"))["failed"]
    )
    host.faults = {}
    phone.write("You", "Fours", 12)
    phone.has_totals(12)
    # Nothing is kept here, so the host can hold the engine back on a second visit.
    host.open.clear()
    phone.page.reload()
    phone.has_totals(12)
    for face in "66621":
        phone.button(f"Add {face}").click()
    assert phone.dice() == "6 6 6 2 1"
    host.open.set()
    phone.says("Keep 6 6 6")


def position(game, dice, card="", vs=(), **keys):
    roll = {"dice": list(map(int, dice)), "left": 2}
    return {"game": game, **roll, "position": {"card": card, "vs": list(vs)}, **keys}


def questions():
    for game, bonus in [("dice-poker", ""), ("yahtzee", ", five-of-a-kind=50"), ("yatzy", "")]:
        mine = f"open=fours+full-house+chance, upper=52, total=190{bonus}"
        theirs = f"open=ones+sixes+chance, upper=40, total=195{bonus}"
        yield "advise", position(game, "13244")
        yield "advise", position(game, "13244", mine, goal="target", target=255)
        yield "advise", position(game, "13244", mine, [theirs], goal="win")
    yield "advise", position("our-rules", "66621", "fours=12")
    for what in ("large-straight", "upper-bonus"):
        yield "advise", position("yahtzee", "13244", "sixes=18", goal=f"for:{what}")
    yield "problem", {"game": "yahtzee", "seed": 5}
    problem = {"card": "sixes=18", "dice": [1, 2, 3, 4, 4], "rolls_left": 2, "source": "new"}
    yield "grade", {"game": "yahtzee", "problem": problem, "move": [1, 2]}
    yield "score", position("our-rules", "66622")
    yield "game", {"game": "house", "rules": {"extends": "yahtzee", "rolls": 2}}
    yield "rules", {"game": "house", "rules": {"extends": "yahtzee", "bonus-rolls": 1}}
    for simple in (False, True):
        yield "cheatsheet", {"game": "yahtzee", "simple": simple}
    poker = {"after": 2, "beat": [5, 5, 4, 4, 1], "tied": 1}
    yield "advise", position("classic-poker", "66421") | {"position": poker}
    records = {path.stem: path.read_text("utf-8") for path in (SEEDS / "games").glob("*.txt")}
    yield "review", {"game": "dice-poker", "record": records["dice-poker"]}
    yield (
        "problem",
        {"game": "dice-poker", "seed": 1, "records": [records["dice-poker"]], "name": "Easy"},
    )
    yield "trend", {"game": "dice-poker", "records": [records["dice-poker"]] * 2}
    for game, bots in [("yahtzee", ["easy", "medium"]), ("classic-poker", ["easy", "perfect"])]:
        match = rollwise.Match.start(game, ["A", "B"], bots=bots, seed=1)
        yield "table", {"game": game, "record": rollwise.write_record(match)}


def leaves(data, path=""):
    if isinstance(data, dict | list):
        pairs = data.items() if isinstance(data, dict) else enumerate(data)
        return {k: v for key, part in pairs for k, v in leaves(part, f"{path}/{key}").items()}
    return {path: data}


def test_offline_answers_are_those_of_the_command_line(built, host, visitor, cli):
    visitor.visit(host.publish(built, "dice"))
    for game in ("yahtzee", "yatzy", "yamb", "our-rules"):
        visitor.ask("start", game=game, players=["Ann"])
        visitor.until(f"offline.includes('{game}')")
    host.stop()
    catalog = views.Catalog([str(SEEDS / "rules/our-rules.toml")])
    for route, request in questions():
        expected = json.loads(json.dumps(views.answer(catalog, route, request)))
        assert not expected.get("error") and not expected.get("setback"), request
        found = leaves(visitor.ask(route, **request))
        assert found.keys() == leaves(expected).keys(), request
        for key, value in leaves(expected).items():
            # Targets and duels are held in float32.
            assert found[key] == pytest.approx(value, abs=1e-6), (request, key)

    # A learned value is also worked out in float32, which can move the last digit that is shown.
    learned = visitor.ask("advise", **position("yamb", "132446", "free.sixes=24"))["moves"]
    moves = rollwise.advise("132446", game="yamb", card="free.sixes=24").moves
    assert [move["value"] for move in learned] == pytest.approx([m.value for m in moves], abs=2e-3)

    odds = visitor.ask("odds", **position("yahtzee", ""))
    assert pytest.approx(254.5877287345) in leaves(odds).values()
    # The site lacks parts of Python and numpy, so each new route has to be tried here.
    untried = set(views.ROUTES) - {route for route, _ in questions()}
    assert untried == {"games", "start", "odds", "build"}

    typed = json.loads(cli("advise", "13244", "--game", "yatzy", "--json")[1])["moves"]
    for_points = visitor.ask("advise", **position("yatzy", "13244"))["moves"]
    assert [move["value"] for move in for_points] == pytest.approx([m["value"] for m in typed])

    to_win = visitor.ask("advise", **position("yatzy", "13244", goal="win", vs=["", ""]))
    wanted = rollwise.advise("13244", game="yatzy", vs=["", ""]).moves[0].value
    assert to_win["moves"][0]["value"] == pytest.approx(wanted, abs=1e-3)

    early = visitor.ask("advise", **position("yatzy", "13244", goal="target", target=300))
    assert early["moves"] == for_points
    assert "this is for points" in early["setback"]["error"]
    assert not early["setback"].get("build")
    assert "not on this device" in visitor.ask("advise", **position("kniffel", "13244"))["failed"]

    # Solving house rules takes many seconds, and the score pad does not wait for it.
    visitor.begin("build", game="house", rules={"extends": "yahtzee", "rolls": 4}, goal="points")
    visitor.until("status?.startsWith('Solving')")
    assert "scores" in visitor.ask("score", **position("yatzy", "13244"))
    assert not visitor.page.evaluate("window.isAnswered")


def test_house_rules_are_solved_in_the_browser_and_their_table_is_kept(built, host, visitor):
    visitor.visit(host.publish(built, "dice"))
    host.stop()
    asked = position("house", "13244", rules=HOUSE)
    offer = visitor.ask("advise", **asked)["build"]
    visitor.begin("build", game="house", rules=HOUSE, goal=offer["goal"])
    assert 0 < visitor.until("status?.startsWith('Solving') && share")["share"] < 1
    visitor.page.wait_for_function("() => window.isAnswered")
    visitor.page.reload()
    best = rollwise.advise("13244", game=rollwise.game(HOUSE)).moves[0].value
    assert visitor.ask("advise", **asked)["moves"][0]["value"] == pytest.approx(best, abs=1e-9)

    large = {"extends": "maxi-yatzy"}
    refusal = visitor.ask("advise", **position("house", "132446", rules=large))
    assert "too long to build here" in refusal["error"]
    assert refusal["build"] is None
    card = "open=sixes+chance+castle, upper=60"
    best = rollwise.advise("132446", game="maxi-yatzy", card=card).moves[0].value
    late = visitor.ask("advise", **position("house", "132446", card, rules=large))
    assert late["moves"][0]["value"] == pytest.approx(best, abs=1e-9)


def score_a_straight(browser, address):
    browser.open(address)
    browser.press(*(f"Add {face}" for face in "23456"), "Score it")
    browser.says("Total40")


def go_on_to_the_review(browser, address):
    browser.open(address)
    browser.says("Total40")
    browser.press(*(f"Add {face}" for face in "66621"))
    browser.says("Keep 6 6 6")
    browser.press("Review")
    browser.says("real choice")


def test_webkit_works_offline(built, host):
    address = host.publish(built, "dice")
    with webkit() as browser:
        score_a_straight(browser, address)
        browser.says("Yacht ✓ offline")
        host.stop()
        browser.open("about:blank")
        go_on_to_the_review(browser, address)
        browser.open(f"{address}#advise?game=yacht&dice=66621")
        browser.says("Keep 6 6 6")
        browser.open(f"{address}#advise?game=yamb&dice=132446")
        browser.says("table is not on this device yet", "body")


def test_firefox_works_offline_after_a_restart(built, host, tmp_path):
    address = host.publish(built, "dice")
    with firefox(tmp_path) as browser:
        score_a_straight(browser, address)
        browser.says("Dice Poker ✓ offline")
    host.stop()
    with firefox(tmp_path) as browser:
        go_on_to_the_review(browser, address)
