"""The page in other languages, and with a family's own rules."""

import runpy

import pytest

import rollwise
from helpers import ROOT

TOOL = runpy.run_path(str(ROOT / ".ci/translations"))
CATALOGUES = TOOL["catalogues"]()


@pytest.fixture(scope="module")
def template():
    return TOOL["gathered"]()


def test_the_page_lists_the_catalogues_that_there_are():
    assert set(CATALOGUES) >= {"az", "de", "es", "fr", "sv"}
    assert TOOL["LIST"].read_text("utf-8") == TOOL["language_list"](CATALOGUES)


@pytest.mark.parametrize("code", CATALOGUES)
def test_a_catalogue_has_every_text_with_its_places(code, template):
    assert TOOL["faults"](CATALOGUES[code], template) == []


def test_a_missing_or_mismatched_entry_is_found(template):
    catalogue = TOOL["read"](TOOL["FOLDER"] / "de.po")
    catalogue.delete("Undo")
    catalogue["Take {box}."].string = "Nimm {feld}."
    assert TOOL["faults"](catalogue, template) == ["missing: Undo", "wrong places: Take {box}."]


def said(code, text, context=None):
    return CATALOGUES[code].get(text, context).string


@pytest.mark.parametrize(("code", "fours"), [("de", "Vierer"), ("az", "Dördlər")])
def test_advice_reasons_and_numbers_follow_the_chosen_language(phone, code, fours):
    phone.open("#advise?game=yahtzee&dice=44412&left=0")
    phone.says("Score 12 in Fours.")
    phone.page.get_by_label("Language").select_option(code)
    phone.says(said(code, "Score {points} in {box}.").format(points=12, box=fours))
    phone.press(said(code, "Why?"))
    value = rollwise.advise("44412", game="yahtzee", rolls_left=0).moves[0].value
    phone.says(f"{value:.2f}".replace(".", ","))
    assert phone.page.locator("html").get_attribute("lang") == code
    assert phone.page.locator("nav").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
    for address in ("#new", "#games", "#rules", "#sheet/kniffel", "#advise?game=yamb&dice=114446"):
        phone.open(address)
        assert phone.cut_off() == [], address


def test_the_page_follows_the_browser_and_an_english_sentence_has_english_boxes(browser, address):
    for locale, words in (("sv-FI", "Fyror"), ("en-GB", "Score 12 in Fours."), ("ja", "Fours")):
        context = browser.new_context(locale=locale)
        page = context.new_page()
        page.goto(f"{address}#advise?game=kniffel&dice=44412&left=0")
        page.locator(".headline", has_text=words).wait_for()
        context.close()


def test_house_rules_are_played_at_once_and_go_in_a_link_and_a_file(phone, tmp_path):
    phone.open("#new")
    phone.pick("Game", "Yacht")
    phone.follow("Change these rules")
    phone.pick("Rolls in a turn", "2")
    phone.pick("How Full house scores", "Fixed points")
    phone.press("Drop Ones")
    phone.pick("Add a box", "Three of a kind")
    (tmp_path / "ours.toml").write_text(phone.download("Save as a file"), "utf-8")
    game = rollwise.game(tmp_path / "ours.toml")
    assert (game.name, game.rolls, game.boxes[-1].id) == ("Yacht, our way", 2, "three-of-a-kind")

    elsewhere = phone.another_tab()
    elsewhere.open("#" + phone.page.url.partition("#")[2])
    elsewhere.press("Play")
    elsewhere.page.wait_for_selector("form")
    elsewhere.press("Start")
    elsewhere.page.wait_for_selector(".table")
    elsewhere.settle()
    elsewhere.roll("22333")
    elsewhere.press("Advice")
    value = rollwise.advise("22333", game=game).moves[0].value
    elsewhere.says(f"{value:.2f}")
    elsewhere.press("Link")
    link = elsewhere.page.locator("dialog textarea").input_value()
    phone.open("#" + link.partition("#")[2])
    phone.says(f"{value:.2f}")


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ('{"extends": "seeds/rules/school.toml"}', "No built-in game"),
        ('{"extends": "yacht", "rolls": 99}', "rolls"),
        ('{"boxes": {"a": null}, "name": "<b>"}', "boxes.a"),
    ],
)
def test_rules_in_a_link_keep_the_limits_of_a_rule_file(phone, rules, words):
    phone.open(f"#rules?rules={rules}")
    phone.says(words, "main [role=alert]")
    assert phone.button("Play").get_attribute("aria-disabled") == "true"


def test_a_cheat_sheet_is_ready_made_with_pictured_dice_and_prints_on_one_page(phone):
    phone.open("#sheet/yahtzee")
    for level, simple in (("Simple", True), ("Full", False)):
        phone.press(level)
        sheet = rollwise.cheatsheet("yahtzee", simple=simple)
        phone.says(f"{sheet.value:.2f}")
        assert phone.page.locator(".rules li:has(.die)").count() == len(sheet.keep_rules)
        assert phone.page.pdf(format="A4").count(b"/Type /Page\n") == 1


def test_a_tap_on_play_straight_after_typing_uses_the_number_unless_it_is_out_of_range(phone):
    phone.open("#rules")
    phone.page.get_by_label("Upper bonus").fill("1500")
    phone.button("Play").click()
    phone.settle()
    assert "#rules" in phone.page.url
    # With keys, since two taps in one place with no key between them are a double tap.
    phone.page.get_by_label("Upper bonus").clear()
    phone.page.get_by_label("Upper bonus").press_sequentially("50")
    phone.button("Play").click()
    phone.press("Start")
    phone.says("Bonus of 50 at 63")


def test_a_dropped_box_can_be_added_again_and_a_clash_is_told_in_plain_words(phone):
    phone.open("#new")
    phone.pick("Game", "Kniffel")
    phone.follow("Change these rules")
    phone.press("Drop Kniffel")
    phone.says("A joker and an extra bonus need a box for all dice alike.", "main [role=alert]")
    phone.pick("Add a box", "Kniffel")
    phone.pick("Add a box", "Two pairs")
    assert "[boxes.two-pairs]" in phone.download("Save as a file")


def test_the_boxes_of_a_difference_cannot_be_dropped(phone):
    phone.open("#new")
    phone.pick("Game", "Yamb")
    phone.follow("Change these rules")
    is_off = [phone.button(f"Drop {box}").get_attribute("aria-disabled") for box in ("Min", "Twos")]
    assert [each == "true" for each in is_off] == [True, False]
