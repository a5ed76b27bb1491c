"""The page in a real Chromium, used as a player would use it."""

import pytest

import rollwise

expect = pytest.importorskip("playwright.sync_api").expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tap(page, faces):
    for face in faces.split():
        button(page, f"Add {face}").click()


def held(page):
    dice = page.get_by_role("group", name="Dice").get_by_role("button", pressed=True)
    return [die.get_attribute("aria-label").split()[-1] for die in dice.all()]


def says(page, words):
    expect(page.locator("main")).to_contain_text(words)


def total(page):
    return page.locator("main .total td").first


def saved_record(page):
    with page.expect_download() as download:
        button(page, "Save record").click()
    return download.value.path().read_text(encoding="utf-8")


def test_five_taps_give_advice_and_a_turn_goes_on_to_the_card(page):
    page.goto("/")
    tap(page, "1 3 2 4 4")
    says(page, "Keep 1 2 3 4 and reroll the other 4.")
    assert held(page) == ["1", "3", "2", "4"]
    expect(page.get_by_role("row", name="Keep 4 4 ")).to_contain_text("227.990.49")
    expect(page.get_by_role("img", name="Final score")).to_be_visible()
    tap(page, "5")
    says(page, "Score 40 in Large straight.")
    expect(button(page, "Roll 2")).to_have_attribute("aria-pressed", "true")
    button(page, "Score 40 in Large straight, the best move").click()
    says(page, "Turn 2 of 13")
    page.reload()
    expect(total(page)).to_have_text("40")
    button(page, "Undo").click()
    says(page, "Score 40 in Large straight.")
    expect(total(page)).to_have_text("0")


def test_a_turn_by_keyboard_is_spoken(page):
    page.goto("/")
    says(page, "What did you roll?")
    page.keyboard.type("23451")
    page.keyboard.press("Backspace")
    page.keyboard.type("6")
    expect(page.get_by_role("status")).to_have_text("Score 40 in Large straight.")
    button(page, "Score it").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Scored. The total is 40.")


def test_a_corrected_card_and_an_opponent_travel_in_the_link(page):
    page.goto("/")
    page.get_by_role("button", name="You, Fours").click()
    button(page, "12").click()
    expect(total(page)).to_have_text("12")
    button(page, "The win").click()
    tap(page, "6 6 6 2 1")
    says(page, "Meanwhile, this advice is for points.")
    page.get_by_role("button", name="Opp. 1, Full house").click()
    button(page, "25").click()
    advice = rollwise.advise("66621", card="fours=12", vs="full-house=25")
    says(page, f"{advice.moves[0].value:.2%}")
    link = page.url
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    page.goto(link)
    says(page, f"{advice.moves[0].value:.2%}")


def test_an_answer_to_an_earlier_position_is_dropped(page):
    page.goto("/#advise?game=dice-poker&card=open%3Dchance,total%3D200&goal=target&target=225")
    late = []
    page.route("**/page/advise", lambda route: late.append(route), times=1)
    tap(page, "6 6 6 6 1")
    expect(page.get_by_text("Working it out")).to_be_visible()
    with page.expect_event("requestfailed", lambda sent: sent.url.endswith("/page/advise")):
        button(page, "Erase").click()
    tap(page, "6")
    says(page, "Score 30 in Chance.")
    says(page, "To reach 225")


def test_classic_poker_dice_has_its_own_faces_and_a_hand_to_beat(page):
    page.goto("/")
    page.get_by_label("Game", exact=True).select_option(label="Classic poker dice")
    button(page, "A hand to beat").click()
    tap(page, "K K Q Q J  A A K 10 9")
    says(page, f"Pot share: {rollwise.advise_hand('AAK109', beat='KKQQJ').moves[0].value:.2%}")
    assert held(page) == ["A", "A"]


def test_a_whole_game_is_played_resumed_and_reviewed(page):
    name = "<img src=x> & Å"
    page.goto("/#play")
    page.get_by_label("Your name").fill(name)
    button(page, "Start").click()
    page.get_by_role("button", name="Die 1").click()
    button(page, "Roll 4").click()
    says(page, "1 roll left")
    expect(page.locator(".coach")).to_contain_text("That ")
    button(page, "Undo").click()
    says(page, "2 rolls left")
    for turn in range(1, 14):
        says(page, f"Turn {turn} of 13")
        if turn == 7:
            sheet = page.get_by_role("table").inner_text()
            page.reload()
            assert page.get_by_role("table").inner_text() == sheet
        page.get_by_role("button", name="Score ").first.click()
    expect(page.get_by_role("link", name="Review it")).to_be_visible()
    expect(page.get_by_role("columnheader", name=name)).to_have_text(name)
    match = rollwise.read_record(saved_record(page))
    assert match.is_over and match.players == (name, "Medium")
    expect(total(page)).to_have_text(str(match.cards[0].total))
    page.get_by_role("link", name="Review it").click()
    says(page, f"Result{match.cards[0].total}.0")


def test_poker_dice_is_played_with_hints_and_without_the_coach(page):
    page.goto("/#play")
    page.get_by_label("Game", exact=True).select_option(label="Classic poker dice")
    page.get_by_label("Coach").uncheck()
    button(page, "Start").click()
    button(page, "Hint").click()
    says(page, "Hint: ")
    button(page, "Stand").click()
    says(page, "Play again")
    expect(page.locator(".coach")).to_have_count(0)
    assert rollwise.read_record(saved_record(page)).is_over


def test_a_mistake_in_a_review_leads_to_its_position(page, tmp_path):
    file = tmp_path / "game.txt"
    file.write_text("Åsa: 13244 keep 44, 44156 fours\nÅsa: 23456 chance\n", encoding="utf-16")
    page.goto("/#review")
    page.get_by_label("Open file").set_input_files(file)
    expect(page.get_by_role("img", name="Expected result")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Chance for 20").click()
    expect(page.get_by_role("dialog")).to_contain_text("Best was Large straight for 40.")
    page.get_by_role("link", name="Open in Advise").click()
    says(page, "Score 40 in Large straight.")
    expect(total(page)).to_have_text("8")
    page.get_by_role("link", name="Review").click()
    button(page, "Play on").click()
    says(page, "Turn 3 of 13")


def test_the_page_shows_why_input_is_refused(page):
    page.goto("/#advise?game=dice-poker&card=full-house%3D20")
    expect(page.get_by_role("alert")).to_contain_text("Full house cannot hold 20")
    page.goto("/#advise?game=dice-poker&dice=789")
    expect(page.get_by_role("alert")).to_contain_text('dice cannot be "789"')
    page.goto("/#review")
    page.get_by_label("Record", exact=True).fill("13244 <b>fours</b>x")
    button(page, "Review").click()
    expect(page.get_by_role("alert")).to_contain_text("<b>fours</b>x")
