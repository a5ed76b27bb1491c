import re

import pytest

import rollwise
from helpers import house
from rollwise.cheat_sheet.conditions import AnyOpen
from rollwise.cheat_sheet.patterns import Made
from rollwise.cheat_sheet.strategy import KeepRule, Pars, Strategy
from rollwise_cli.wording.cheat_page import page


def wordiest_sheet(name):
    """Twenty boxes, every note, and twelve rules that each name five boxes."""
    ids = [box.id for box in rollwise.game("maxi-yatzy").boxes]
    boxes = {id: {"name": f"{name}{chr(97 + n) * 2}"} for n, id in enumerate(ids)}
    game = house(
        "maxi-yatzy", name=name, boxes=boxes, wild=1, save_rerolls=True, order="upper-first"
    )
    rule = KeepRule(Made(10), (AnyOpen((6, 7), True), AnyOpen((8, 9), False)))
    return rollwise.CheatSheet(game, Strategy(Pars((10,) * 20, (20,) * 20, 3), (rule,) * 12), 1, 2)


@pytest.mark.parametrize("name", ["Box ", "Three of a kind ", "W" * 38, "骰" * 38])
def test_twenty_boxes_print_on_one_page(browser, name):
    tab = browser.new_page()
    tab.set_content(page(wordiest_sheet(name)))
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format=paper))) == 1


def test_names_stay_text(browser):
    tab, name = browser.new_page(), "</title><i>&amp; <img src=x>: "
    tab.set_content(page(wordiest_sheet(name)))
    assert tab.locator("i, img").count() == 0
    for place in ("h1", "li", "tbody th"):
        assert name.strip() in tab.locator(place).first.inner_text()
