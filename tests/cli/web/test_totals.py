"""The totals on the screen are the library's, whatever is tapped."""

import random

import pytest

import rollwise

#: The rows that add up to a total, for each player: all but the sum of the upper section.
ROWS = """(sheet) => [...sheet.querySelectorAll("tbody tr")]
  .filter((row) => row.cells[0].textContent !== "Sum")
  .map((row) => [...row.querySelectorAll("td")]
    .map((cell) => (cell.querySelector(".offer") ? 0 : Number(cell.textContent))))"""
#: Taps one of the controls that are on. The share says which.
TAP = """([selector, share]) => {
  const controls = document.querySelectorAll(`:is(${selector}):not([aria-disabled])`);
  controls[Math.floor(share * controls.length)]?.click();
}"""
#: Each kind of tap, and how often it comes.
CONTROLS = {".offer": 6, ".sheet td button": 5, ".felt button": 5, "[aria-label=Undo]": 1}


def tap(phone, selector, chance):
    phone.page.evaluate(TAP, [selector, chance.random()])
    phone.settle()


def act(phone, chance):
    kind = chance.random()
    if kind < 0.06:
        phone.reload()
    elif kind < 0.36:
        # Five alike come often, since the extra bonus and the joker are where totals go wrong.
        faces = chance.choice(["123456", "6", "4"])
        phone.page.keyboard.type("".join(chance.choices(faces, k=5)))
        phone.settle()
    else:
        tap(phone, chance.choices(list(CONTROLS), list(CONTROLS.values()))[0], chance)
    if phone.page.evaluate("document.querySelector('dialog').open"):
        tap(phone, "dialog button", chance)


@pytest.mark.parametrize(("game", "seed"), [("Yahtzee", 1), ("Generala", 2)])
def test_random_taps_reloads_and_corrections_keep_the_totals_true(phone, game, seed):
    chance, totals_seen = random.Random(seed), set()
    phone.start("Ann", "Bob", game=game)
    for _ in range(50):
        act(phone, chance)
        [stored] = phone.games()
        match = rollwise.read_record(stored["state"]["record"])
        totals = [card.total for card in match.cards]
        phone.has_totals(*totals)
        rows = phone.page.locator(".sheet").evaluate(ROWS)
        assert [sum(column) for column in zip(*rows, strict=True)] == totals
        phone.says(match.players[match.seat], ".who b")
        totals_seen.add(tuple(totals))
    assert len(totals_seen) > 8


def test_the_extra_bonus_follows_a_joker_out_of_turn_and_a_correction_of_the_50(phone):
    phone.start("Ann", "Bob", game="Yahtzee")
    phone.write("Ann", "Yahtzee", 50)
    # It is Bob's turn. Only five sixes make 30 in Sixes.
    phone.write("Ann", "Sixes", 30)
    phone.has_totals(180, 0)
    phone.write("Ann", "Yahtzee", 0)
    phone.has_totals(30, 0)
