"""The page in Chromium, used as a player would use it."""

import json

import pytest

import rollwise

expect = pytest.importorskip("playwright.sync_api").expect


class Phone:
    """One tab. Each step waits until the page has nothing more to ask."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector("main[aria-busy=false] > *:not(:empty)", state="attached")

    def open(self, address=""):
        self.page.goto(f"/{address}")
        self.page.evaluate("new Promise((done) => setTimeout(done))")
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def another_tab(self):
        return Phone(self.page.context.new_page())

    def button(self, name):
        """A name that ends with a space or a colon is only the start of one."""
        exact = not name.endswith((" ", ":"))
        return self.page.get_by_role("button", name=name, exact=exact).first

    def press(self, *names):
        # By key, since the page takes two quick taps in one place for a double tap.
        for name in names:
            self.button(name).press("Enter")
            self.settle()

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.press("Enter")
        self.page.evaluate("new Promise((done) => setTimeout(done))")
        self.settle()

    def roll(self, faces):
        for face in faces:
            self.page.keyboard.press(face)
            self.settle()

    def pick(self, label, choice):
        self.page.get_by_label(label, exact=True).select_option(label=choice)
        self.page.evaluate("new Promise((done) => setTimeout(done))")
        self.settle()

    def write(self, player, box, points):
        self.press(f"{player}, {box}:", str(points))

    def start(self, *players, game="Dice Poker", thrown=False, options=()):
        """A name that ends in "bot" is that kind of bot."""
        self.open("#new")
        self.pick("Game", game)
        self.press("On screen" if thrown else "Our own")
        while self.page.locator(".seats li").count() > 1:
            self.press("Remove player 1")
        for number, name in enumerate(players, 1):
            self.press(*["Add a person"][: number - 1])
            is_bot = name.endswith(" bot")
            self.pick(f"Player {number} is", name if is_bot else "Person")
            self.page.get_by_label(f"Name of player {number}").fill("" if is_bot else name)
        for option in options:
            self.page.get_by_label(option).check()
        self.press("Start")
        self.page.wait_for_selector(".table")
        self.settle()

    def says(self, words, where="main"):
        expect(self.page.locator(where)).to_contain_text(words)

    def has_totals(self, *totals):
        expect(self.page.locator("main .total td")).to_have_text(list(map(str, totals)))

    def dice(self, **which):
        dice = self.page.get_by_role("group", name="Dice", exact=True).get_by_role(
            "button", **which
        )
        return " ".join(die.get_attribute("aria-label").split()[-1] for die in dice.all())

    def cut_off(self):
        """The words and controls that reach past a side of the screen. A card may scroll."""
        return self.page.locator("body :is(a, button, select, input, p, h2, span)").evaluate_all(
            """(all) => all.filter((one) => {
              const { left, right } = one.getBoundingClientRect();
              return !one.closest(".sheet, .unseen") && (left < -1 || right > innerWidth + 1);
            }).map((one) => one.outerHTML)"""
        )

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path().read_text(encoding="utf-8")

    def match(self):
        return rollwise.read_record(self.download("Save record"))

    def storage(self):
        return self.page.evaluate("({...localStorage})")

    def store(self, keys):
        """Put these in the browser's storage before the page first runs."""
        self.page.goto("/api/health")
        self.page.evaluate("(keys) => Object.assign(localStorage, keys) && 0", keys)

    def games(self):
        stored = self.storage().items()
        return [json.loads(text) for key, text in stored if key.startswith("rollwise.game.")]

    def import_file(self, path):
        self.open("#games")
        self.page.get_by_label("Import").set_input_files(path)
