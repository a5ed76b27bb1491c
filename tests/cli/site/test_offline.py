"""A site as a player meets it: one visit, no network, a restarted browser, and a whole game."""

import rollwise
from firefox import firefox
from helpers import SEEDS
from phone import Phone, expect


def test_after_one_visit_a_game_is_played_to_its_review_offline(built, host, visitor):
    host.open.clear()
    address = host.publish(built, "our games/dice")
    page = visitor.page
    page.goto(address)
    expect(page.locator("#status")).to_contain_text("Downloading")
    assert visitor.until("share > 0.5")["share"] < 1
    for face in "13244":
        Phone(page).button(f"Add {face}").click()
    host.open.set()
    Phone(page).says("Keep 1 2 3 4 and reroll the other 4.")
    Phone(page).roll("5")
    Phone(page).press("Score it")
    assert visitor.until("offline.length")["offline"] == ["dice-poker", "classic-poker"]
    assert sum(size for _, size in host.sent) <= 15e6
    assert len(host.fetched("/wasm-")) == len(host.fetched("files/table")) == 1
    devtools = visitor.browser.new_cdp_session(page)
    assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []

    host.stop()
    visitor.restart()
    phone = Phone(visitor.page)
    phone.page.goto(address)
    phone.has_totals(40)
    phone.open = lambda view: phone.page.goto(address + view)
    phone.start("Åsa", "Medium bot", game="Dice Poker ✓ offline", thrown=True, options=["Coach"])
    for _ in range(13):
        phone.press("Score ")
        if phone.page.get_by_role("dialog").count():
            phone.press("Score these dice ")
    match = phone.match()
    assert match.is_over
    phone.follow("Review it")
    review = rollwise.review(match).players[0]
    phone.says(f"{review.skill:.1f}".lstrip("-"))
    phone.says(f"Result{match.cards[0].total}.0")
