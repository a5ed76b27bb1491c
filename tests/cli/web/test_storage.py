"""No game is ever lost."""

import json
from pathlib import Path

import pytest

import rollwise
from phone import expect

FORMATS = Path(__file__).parents[3] / "seeds/formats"


def sample(name):
    return json.loads((FORMATS / name).read_text(encoding="utf-8"))


def rows(phone):
    return phone.page.locator(".list li")


def test_links_back_the_picker_and_a_new_game_leave_a_game_as_it_was(phone):
    phone.open()
    phone.write("You", "Fours", 12)
    [game] = phone.games()
    phone.open("#advise?game=yahtzee&card=ones%3D3")
    phone.roll("13244")
    phone.has_totals(3)
    phone.open("#advise?game=dice-po")
    phone.says("not offered here", "#problem")
    phone.open("#advise?game=dice-poker&card=full-house%3D2")
    phone.says("Full house cannot hold 2")
    assert phone.games() == [game]
    phone.open("#advise?game=yahtzee&card=ones%3D3")
    phone.press("Keep it")
    phone.open(f"#table/{game['id']}")
    phone.pick("Game", "Yacht")
    phone.has_totals(12)
    phone.press("Start Yacht")
    phone.says("Turn 1 of 12")
    phone.page.go_back()
    phone.has_totals(12)
    phone.start("Bob")
    assert game in phone.games() and len(phone.games()) == 4


def test_only_a_confirmed_delete_removes_a_game(phone):
    phone.open()
    phone.write("You", "Fours", 12)
    phone.follow("Games")
    phone.button("Delete ").dblclick(delay=60)
    phone.press("Keep it")
    assert len(phone.games()) == 1
    phone.press("Delete ", "Delete for good")
    assert phone.games() == []


def test_tabs_stay_in_step_and_one_that_slept_cannot_take_a_game_back(phone):
    phone.open()
    phone.write("You", "Threes", 9)
    awake, asleep = phone.another_tab(), phone.another_tab()
    asleep.page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    awake.open()
    asleep.open()
    phone.write("You", "Large straight", 40)
    awake.has_totals(49)
    awake.write("You", "Small straight", 30)
    phone.has_totals(79)
    asleep.page.wait_for_function("() => JSON.stringify(localStorage).includes(':79')")
    asleep.has_totals(9)
    asleep.press("Add 1")
    asleep.says("another tab", "#problem")
    asleep.has_totals(79)
    asleep.press("Undo")
    phone.has_totals(49)


def test_what_the_first_release_stored_opens_whole_and_once(phone):
    old = sample("browser-1.json")
    phone.store(old)
    phone.open("#play")
    phone.has_totals(19, 13)
    assert phone.dice(pressed=True) == "3 6"
    phone.press("Undo")
    phone.says("Turn 2 of 13")
    phone.open("#games")
    expect(rows(phone)).to_have_count(6)
    phone.follow("Yahtzee, a position")
    phone.has_totals(12, 25)
    phone.says("Chance to win")
    phone.press("Undo")
    assert phone.dice() == "6 6 6 2"
    phone.open("#games")
    phone.follow("Dice Poker, a position")
    phone.has_totals(40)
    phone.open("#games")
    phone.press("Delete Dice Poker, a position", "Delete for good")
    phone.reload()
    expect(rows(phone)).to_have_count(5)
    assert json.loads(old["rollwise.review"])["text"] in [
        g["state"].get("text") for g in phone.games()
    ]
    assert old.items() <= phone.storage().items()
    expect(phone.page.locator("html")).to_have_attribute("data-theme", "dark")
    phone.open("#new")
    expect(phone.page.get_by_label("Name of player 1")).to_have_value("Åsa")


@pytest.mark.parametrize("name", ["browser-2.json", "browser-export-2.json"])
def test_version_2_opens_from_storage_and_from_a_file(phone, name):
    if "export" in name:
        phone.import_file(FORMATS / name)
    else:
        phone.store(sample(name))
        phone.open("#games")
    expect(rows(phone)).to_have_count(3)
    phone.follow("Ann 16")
    phone.has_totals(16, 9)
    assert phone.dice() == "6 6 5"
    phone.press("Undo")
    assert phone.dice(pressed=True) == "6 6"


@pytest.mark.parametrize("game", ["yahtzee", "dropped"])
def test_a_game_goes_on_by_its_own_rules_when_they_are_changed_or_dropped(phone, game):
    stored = next(g for g in sample("browser-export-3.json")["games"] if g["rules"])
    stored["rules"]["boxes"]["large-straight"]["points"] = 77
    stored["state"] |= {"game": game, "record": f"game: {game}\ndice: own\nAnn: fours=12\n"}
    lost = sample("browser-export-2.json")["games"][0] | {"id": "lost"}
    lost["state"] |= {"game": "gone", "record": "game: gone\nAnn: fours=12\n"}
    phone.store({f"rollwise.game.{one['id']}": json.dumps(one) for one in (stored, lost)})
    phone.open(f"#table/{stored['id']}")
    phone.press("Score 0 in Large straight", "77")
    phone.has_totals(89)
    phone.open("#table/lost")
    phone.says("The game is safe in the list.")
    phone.follow("Games")
    expect(rows(phone)).to_have_count(2)


def test_damaged_and_newer_games_are_left_as_they_are_and_travel_in_an_export(phone, tmp_path):
    good = sample("browser-2.json")
    key, text = next(pair for pair in good.items() if "Ann" in pair[1] and ".game." in pair[0])
    game = json.loads(text)
    bad = {
        "rollwise.game.cut": text[:200],
        "rollwise.game.newer": json.dumps(game | {"id": "newer", "version": 4}),
        "rollwise.game.odd": json.dumps(game | {"id": "odd", "state": {"record": 7}}),
        "rollwise.advise": "[{",
        "rollwise.match": "7",
    }
    phone.store(good | bad | {key: json.dumps(game | {"seen": {"table": 1}, "past": [None]})})
    phone.open("#table/newer")
    phone.says("A newer Rollwise saved it.")
    phone.open()
    phone.has_totals(16, 9)
    phone.open("#games")
    file = tmp_path / "games.json"
    file.write_text(phone.download("Export"), encoding="utf-8")
    before = phone.storage()
    assert bad.items() <= before.items()
    phone.page.evaluate("localStorage.clear()")
    for _ in range(2):
        phone.import_file(file)
        phone.says("Games added")
        expect(rows(phone)).to_have_count(6)
        phone.reload()
    games = {key: text for key, text in before.items() if ".game." in key}
    assert games == phone.storage()


def test_an_import_never_replaces_a_game_that_has_gone_on(phone):
    phone.store(sample("browser-2.json"))
    phone.open()
    phone.write("Bob", "Threes", 12)
    phone.import_file(FORMATS / "browser-export-2.json")
    phone.says("Games added: 1.")
    phone.says("Ann 16 · Bob 12")
    phone.says("Ann 16 · Bob 9")


def fill_storage(phone):
    phone.page.evaluate("""() => {
      for (let size = 1 << 22, n = 0; size; size >>= 1)
        try { localStorage[`x${n++}`] = "x".repeat(size) } catch {}
    }""")


def make_room(phone):
    phone.page.evaluate("delete localStorage.x0")


def test_an_unsaved_game_that_goes_on_in_another_tab_becomes_two(phone):
    phone.open()
    phone.write("You", "Fours", 12)
    fill_storage(phone)
    phone.write("You", "Sixes", 18)
    other = phone.another_tab()
    other.open()
    make_room(other)
    other.write("You", "Ones", 3)
    phone.has_totals(15)
    phone.follow("Games")
    phone.says("You 30")
    assert len(phone.games()) == 2


def test_with_storage_full_play_goes_on_and_is_saved_once_there_is_room(phone):
    phone.open()
    phone.write("You", "Fours", 12)
    fill_storage(phone)
    phone.write("You", "Sixes", 18)
    phone.has_totals(30)
    expect(phone.page.locator("#unsaved")).to_be_visible()
    assert "sixes=18" in phone.download("Export")
    assert "fours=12" in phone.games()[0]["state"]["record"]
    make_room(phone)
    phone.roll("1")
    expect(phone.page.locator("#unsaved")).to_be_hidden()
    phone.reload()
    phone.has_totals(30)


def test_a_thousand_games_are_listed_a_page_at_a_time(phone):
    game = next(g for g in sample("browser-export-2.json")["games"] if "record" in g["state"])
    many = {f"rollwise.game.{n}": json.dumps(game | {"id": str(n)}) for n in range(1000)}
    phone.store(many)
    phone.open("#games")
    phone.press("980 more")
    expect(rows(phone)).to_have_count(120)
    assert len(json.loads(phone.download("Export"))["games"]) == 1000


def test_a_mistake_of_a_game_is_practised_and_comes_back_after_a_miss(phone, tmp_path):
    phone.open()
    phone.roll("23456")
    phone.press("Score 20 in Chance")
    phone.follow("Practice")
    phone.says("From a game of yours")
    phone.press("Score 2 in Twos")
    advice = rollwise.advise("23456")
    loss = next(one.loss for one in advice.moves if one.move == rollwise.Score("twos"))
    phone.says(f"That costs {loss:.2f} points. Best is Large straight for 40.")
    phone.says("Large straight", ".moves .chosen")
    phone.open("#games")
    file = tmp_path / "games.json"
    file.write_text(phone.download("Export"), encoding="utf-8")
    phone.page.evaluate("localStorage.clear()")
    phone.import_file(file)
    phone.says("Games added: 1.")
    phone.reload()
    phone.follow("Practice")
    phone.says("Once more")
    phone.press("Score 40 in Large straight")
    phone.says("1 of 1 right")
    [position] = json.loads(phone.storage()["rollwise.practice"])["positions"]
    assert (position["dice"], position["misses"], position["streak"]) == ("23456", 1, 1)


def test_practice_stays_with_the_game_that_was_chosen(phone):
    phone.open("#practice")
    phone.pick("Game", "Yacht")
    phone.reload()
    phone.says("Yacht", ".sheet thead")


def test_a_version_1_practice_history_brings_its_miss_back(phone):
    stored = sample("browser-practice-1.json")
    [missed] = json.loads(stored["rollwise.practice"])["positions"]
    phone.store(stored)
    phone.open("#practice")
    phone.says("Once more")
    assert phone.dice() == " ".join(missed["dice"])


@pytest.mark.parametrize("history", ['{"version": 1, "posi', '{"version": 2}'])
def test_a_practice_history_that_cannot_be_read_is_not_stored_over(phone, history):
    phone.store({"rollwise.practice": history})
    phone.open("#practice")
    phone.says("It is kept, but your answers are not saved.")
    phone.press("Score ")
    phone.says(" of 1 right")
    assert phone.storage() == {"rollwise.practice": history}
    phone.press("Start a new one")
    assert list(phone.storage().values()) == [history]


def test_records_that_are_imported_together_make_a_trend(phone, tmp_path):
    files = [tmp_path / "first.txt", tmp_path / "second.txt"]
    for file, hand in zip(files, ("AAAAK", "9 10 J Q A"), strict=True):
        file.write_text(f"game: classic-poker\nAnn: {hand} stand\nBob: KKQQJ stand\n")
    phone.import_file(files)
    phone.says("Ann: 2 games, with an average of 50.0%.")
