"""The table: advice, the score pad, bots and reviews."""

from urllib.parse import quote

import pytest

import rollwise
from helpers import yamb_with_open
from phone import expect


def test_five_taps_give_advice_and_a_turn_goes_on_to_the_card(phone):
    phone.open()
    for face in "13244":
        phone.button(f"Add {face}").click()
    phone.says("Keep 1 2 3 4 and reroll the other 4.")
    assert phone.dice(pressed=True) == "1 3 2 4"
    phone.press("Why?")
    expect(phone.page.get_by_role("row", name="Keep 4 4 ")).to_contain_text("227.990.49")
    phone.roll("5")
    phone.says("Score 40 in Large straight.", "#spoken")
    phone.press("Score it")
    expect(phone.button("Add 1")).to_be_focused()
    assert [step.rolls_left for step in phone.match().steps] == [2, 1]
    phone.reload()
    phone.has_totals(40)
    phone.page.get_by_text("Odds", exact=True).click()
    expect(phone.page.get_by_role("img", name="Final score")).to_be_visible()
    phone.press("Undo")
    phone.says("Score 40 in Large straight.")
    phone.has_totals(0)


def test_the_players_own_hold_outlasts_undo_and_a_reload(phone):
    phone.open()
    phone.roll("13244")
    phone.press("Why?", "Keep 4 4")
    phone.says("4 4", ".reasons")
    phone.roll("1")
    phone.press("Undo")
    phone.reload()
    phone.roll("3")
    phone.press("Erase")
    phone.roll("556")
    assert phone.dice() == "4 4 5 5 6"


def test_advice_for_a_box_gives_its_chance_and_lasts_one_turn(phone):
    phone.open()
    phone.pick("Advice for", "Large straight")
    phone.roll("23455")
    # Two tries at either end of the run: 1 - (4/6)**2.
    phone.says("Chance to make Large straight: 55.56%")
    phone.roll("6")
    phone.says("Score 40 in Large straight.")
    phone.press("Score it")
    phone.has_totals(40)
    phone.roll("66621")
    phone.says("Expected final")


def test_advice_on_a_new_game_is_for_a_first_roll_and_roll_2_has_a_reroll_left(phone):
    phone.start("Ann")
    phone.roll("66621")
    phone.press("Advice")
    phone.says("Keep 6 6 6")
    phone.press("Roll 2", "I will enter it now")
    phone.roll("63")
    phone.says("Keep 6 6 6 6")
    expect(phone.button("Roll 2")).to_have_attribute("aria-pressed", "true")


def test_a_missed_box_that_is_given_0_against_a_bot_takes_one_turn(phone):
    phone.start("Ann", "Easy bot", thrown=True)
    missed = phone.page.locator(".offer.zero").first
    missed.press("Enter")
    phone.press("0")
    assert [card.turn for card in phone.match().cards] == [2, 2]
    phone.says("2 rerolls left")


def test_a_family_enters_turns_in_all_three_ways_and_only_known_choices_are_graded(phone):
    name = "<img src=x> & Å"
    phone.start("Ann", name, "Cy")
    phone.write("Ann", "Fours", 12)
    phone.says(name, ".who")
    phone.roll("33352")
    phone.press("Score 9 in Threes", "Roll 1")
    phone.roll("66123")
    phone.press("Die 1:", "Die 2:")
    phone.roll("661")
    phone.press("Score 24 in Sixes")
    phone.write("Ann", "Fours", 16)
    phone.has_totals(16, 9, 24)
    phone.says("AnnTurn 2 of 13", ".who")
    assert [step.known for step in phone.match().steps] == ["points", "dice", "rolls", "rolls"]
    phone.follow("Review")
    phone.says("nothing to grade")
    phone.press("Cy")
    phone.says("in 2 real choices")


def test_a_late_player_is_named_and_catches_up_before_the_win_is_played_for(phone):
    phone.open()
    phone.write("You", "Fours", 12)
    phone.write("You", "Chance", 22)
    phone.press("Add a player")
    phone.page.keyboard.type("You\n")
    phone.says("the same name", "#problem")
    assert len(phone.games()) == 1
    phone.press("Add a player")
    phone.page.keyboard.type("Bob\n")
    phone.has_totals(34, 0)
    phone.pick("Advice for", "The win")
    phone.roll("66621")
    phone.says("You: this card is ahead")
    phone.press("Score 18 in Sixes ")
    phone.roll("66621")
    advice = rollwise.advise("66621", card="sixes=18", vs="fours=12, chance=22")
    phone.says(f"Chance to win (estimate): {advice.moves[0].value:.0%}")


def test_a_game_against_a_bot_is_played_to_its_review_and_its_trend(phone):
    phone.start("Åsa", "Medium bot", game="Yacht", thrown=True, options=["Coach"])
    phone.press("Die 1:", "Roll 4")
    phone.says("1 reroll left")
    phone.says("That ", ".coach")
    phone.press("Undo")
    phone.says("2 rerolls left")
    for _ in range(12):
        phone.press("Score ")
        if phone.page.get_by_role("dialog").count():
            phone.press("Score these dice ")
    match = phone.match()
    assert match.is_over and match.players == ("Åsa", "Medium")
    phone.says(match.result)
    phone.follow("Review it")
    phone.says(f"Result{match.cards[0].total}.0")
    phone.page.locator(".mistakes button").first.click()
    phone.follow("Open this position")
    phone.says("This is a link")
    phone.follow("Games")
    phone.says(f"Åsa: 1 game, with an average of {match.cards[0].total}.0.")
    phone.says(rollwise.trend([rollwise.review(match)])[0].weaknesses[0].name[1:])


def test_a_double_tap_rolls_once_and_does_not_go_on_past_the_last_box(phone):
    phone.start("Ann", thrown=True)
    phone.button("Roll 5").dblclick(delay=60)
    phone.settle()
    phone.says("1 reroll left")
    phone.open("#advise?game=dice-poker&card=open%3Dchance,total%3D200&dice=66665&left=0")
    phone.button("Score it").dblclick(delay=60)
    phone.says("Game over with 229 points.")
    assert len(phone.games()) == 2


def test_a_link_of_the_first_release_says_who_still_has_a_turn_and_who_won(phone):
    last = "open%3Dchance%2C+total%3D"
    phone.open(f"#advise?game=dice-poker&dice=66665&left=0&card={last}200&goal=win&vs={last}210")
    advice = rollwise.advise(
        "66665", rolls_left=0, card="open=chance, total=200", vs="open=chance, total=210"
    )
    phone.says(f"Chance to win: {advice.moves[0].value:.2%}")
    phone.press("Link", "Copy")
    phone.says("Copied", "dialog")
    assert "goal=win" in phone.page.get_by_role("textbox", name="Link").input_value()
    phone.press("Close", "Score it")
    phone.says("Opponent still has a turn")
    phone.write("Opponent", "Chance", 18)
    phone.says("You win with 229 points.")


def test_poker_dice_has_its_own_faces_and_a_new_hand_to_beat_each_time(phone):
    phone.open("#advise?game=classic-poker&wild=1")
    phone.says("The 9 stands for any face", "details")
    phone.press("Hand to beat")
    for face in "KKQQJ":
        phone.page.get_by_role("dialog").get_by_role("button", name=f"Add {face}").click()
    phone.page.get_by_label("Game", exact=True).focus()
    phone.roll("AAKTJ")
    advice = rollwise.advise_hand("AAK10J", beat="KKQQJ", house=rollwise.HouseRules(wild=1))
    phone.says(f"Share of the pot: {advice.moves[0].value:.2%}")
    phone.press("Next hand")
    expect(phone.button("Hand to beat")).to_have_text("Enter")


def test_poker_dice_in_the_open_is_scored_and_a_hand_corrected(phone):
    phone.start("Ann", "Bob", game="Classic poker dice", options=["in the open"])
    phone.says("Bob", ".who")
    phone.roll("KKQJ9")
    phone.press("Next")
    phone.press("Roll 1")
    phone.roll("AAQJ9")
    phone.press("Advice")
    advice = rollwise.advise_hand("AAQJ9", vs="KKQJ9")
    phone.says(f"Share of the pot: {advice.moves[0].value:.2%}")
    phone.press("Stand")
    phone.says("Bob", ".who")
    assert phone.dice() == "K K Q J 9"
    phone.press("Stand")
    phone.says("The winner is Ann")
    phone.press("Ann:")
    for face in "QQAJ9":
        phone.page.get_by_role("dialog").get_by_role("button", name=f"Add {face}").click()
    phone.says("The winner is Bob")


def test_poker_dice_has_a_first_seat_rounds_a_tally_and_a_hand_to_beat(phone):
    phone.start("Ann", "Bob", game="Classic poker dice")
    phone.pick("Who starts", "Bob")
    for first, hands in [("Bob", ["AAAAK", "KKQJ9"]), ("Ann", ["99TJK", "KKQJ9"])]:
        phone.says(first, ".who")
        for hand in hands:
            phone.roll(hand)
            phone.press("Stand")
        phone.press("Next round")
    phone.reload()
    phone.says("Wins after 2 roundsBob2Ann0")
    phone.press("Enter a hand to beat")
    for face in "KKQQJ":
        phone.page.get_by_role("dialog").get_by_role("button", name=f"Add {face}").click()
    phone.says("Players who hold it")
    phone.roll("AAKQJ")
    advice = rollwise.advise_hand("AAKQJ", beat="KKQQJ")
    phone.says(f"Share of the pot: {advice.moves[0].value:.2%}")


def test_a_typed_record_shows_its_faulty_line_is_saved_as_edited_and_played_on(phone, tmp_path):
    file = tmp_path / "game.txt"
    file.write_text("Åsa: 13244 keep 44, 44156 fours\nÅsa: 23456 <b>x\n", encoding="utf-16")
    phone.import_file(file)
    phone.says("game.txt was not imported.", "#problem")
    phone.press("Edit it")
    assert phone.games() == []
    phone.says("Åsa: 23456 <b>x", "pre")
    text = "Åsa: 13244 keep 44, 44156 fours\nÅsa: 23456 chance\nÅsa: 66612 keep 666\n"
    phone.page.get_by_label("Record", exact=True).fill(text)
    assert phone.download("Save record") == text
    phone.press("Review")
    phone.reload()
    phone.page.get_by_role("button", name="Chance for 20").click()
    phone.says("Best was Large straight for 40.", "dialog")
    phone.press("Close", "Play on")
    phone.has_totals(28)
    phone.roll("66")
    phone.press("Score 30 in Sixes")
    assert [step.known for step in phone.match().steps] == ["rolls"] * 5
    assert text in [game["state"].get("text") for game in phone.games()]


def test_a_failed_request_loses_no_tap_and_the_next_tap_tries_it_again(phone):
    phone.open()
    phone.write("You", "Fours", 12)
    phone.page.route("**/page/{table,score,advise}", lambda route: route.abort())
    phone.write("You", "Sixes", 18)
    phone.reload()
    phone.says("Your games are safe.", "#failed")
    phone.has_totals(12)
    phone.roll("2345")
    phone.page.unroute_all()
    phone.roll("6")
    phone.has_totals(30)
    expect(phone.page.locator("#failed")).to_be_hidden()
    phone.says("Score 40 in Large straight.")


def test_a_missing_table_is_built_from_the_page(phone):
    phone.open("#advise?game=yacht&dice=13244&goal=target&target=200")
    phone.page.route(
        "**/page/advise",
        lambda route: route.fulfill(
            json={"error": "No table.", "build": {"goal": "points", "takes": "about 5 s"}}
        ),
        times=1,
    )
    phone.reload()
    with phone.page.expect_response("**/page/build"):
        phone.press("Build it ")
    phone.says("Chance to reach 200")


@pytest.mark.parametrize("size", [(320, 568), (390, 720), (720, 390)])
def test_ten_long_names_neither_widen_the_page_nor_hide_the_headings(phone, size):
    phone.page.set_viewport_size({"width": size[0], "height": size[1]})
    players = ", ".join(f"{'W' * 38}{number}" for number in range(10))
    phone.open("#review")
    phone.page.get_by_label("Record", exact=True).fill(f"players: {players}\ndice: own\n")
    phone.press("Review", "Play on")
    last = phone.button(f"{'W' * 38}9, Chance:")
    last.scroll_into_view_if_needed()
    expect(phone.page.get_by_role("columnheader").last).to_be_in_viewport()
    expect(phone.page.get_by_role("rowheader", name="Chance")).to_be_in_viewport()
    heights = phone.page.locator(".felt button").evaluate_all("all => all.map(b => b.offsetHeight)")
    assert min(heights) >= 40


def test_the_keypad_leaves_the_card_its_room_and_large_text_stays_on_the_screen(phone):
    phone.start("Ann", "Bob")
    assert phone.page.locator(".dock").bounding_box()["height"] < 720 / 5
    phone.page.evaluate("document.documentElement.style.fontSize = '200%'")
    phone.roll("66621")
    phone.press("Advice")
    for view in ("", "#new", "#games", "#practice"):
        phone.open(view or "#table")
        assert phone.cut_off() == []


def test_saved_rerolls_and_first_roll_scores_follow_what_was_entered(phone):
    phone.start("Ann", game="Maxi Yatzy (Swedish)")
    phone.roll("123456")
    phone.press("Score 21 ")
    phone.says("4 rerolls left", ".felt")
    phone.press("Ann, Ones:")
    phone.page.get_by_label("Rerolls left over").select_option(label="3")
    phone.press("2")
    assert phone.match().cards[0].saved == 3
    phone.write("Ann", "Rerolls saved", 1)
    assert phone.match().cards[0].saved == 1
    phone.pick("Game", "Generala")
    phone.press("Start Generala")
    phone.says("Turn 1 ")
    phone.roll("12345")
    phone.says("pick Roll 1 first")
    expect(phone.button("Score 20 ")).to_be_visible()
    phone.press("Roll 1", "Score 25 ")
    phone.write("Ann", "Full house", 35)
    phone.has_totals(60)


def test_a_bonus_roll_is_advised_spent_once_and_recorded(phone):
    card = "open%3Dfive-of-a-kind%2Bchance,upper%3D0,total%3D100"
    phone.open(f"#advise?game=yahtzee-bonus-roll&card={card}&dice=66662&left=0")
    phone.says("Keep 6 6 6 6")
    phone.press("Bonus roll")
    phone.roll("1")
    phone.says("Score ", ".headline")
    phone.start("Ann", game="Yahtzee with a bonus roll")
    phone.press("Final")
    phone.roll("66662")
    phone.press("Die 1:", "Die 2:", "Die 3:", "Die 4:", "Bonus roll")
    phone.roll("6")
    phone.press("Score 50 ")
    assert phone.match().cards[0].bonus_rolls == 0


def test_advice_to_announce_marks_no_die_as_held(phone):
    card = str(yamb_with_open("announced.fours", "announced.sixes"))
    phone.open(f"#advise?game=yamb&dice=114446&left=2&card={quote(card)}")
    phone.says("Announce ", ".headline")
    assert phone.dice(pressed=True) == ""


def test_yamb_fits_a_phone_and_an_announcement_binds_the_turn(phone):
    phone.start("Ann", "Bob", game="Yamb", options=["Advice on every roll"])
    phone.roll("114446")
    phone.says("Expected final (estimate):", ".felt")
    phone.press("Announce", "Fours (Announced)")
    phone.says("Announced: Fours (Announced)")
    assert phone.page.locator(".offer").count() == 1
    phone.roll("412")
    phone.page.locator(".offer").press("Enter")
    phone.says("Ann: 16")
    assert phone.page.locator(".sheet").first.evaluate(
        "(one) => one.scrollWidth <= one.clientWidth"
    )
    # Final dice say nothing of the first roll, so any box may have been announced.
    phone.page.get_by_label("Advice on every roll").uncheck()
    phone.roll("666612")
    phone.press("Score 24 in Sixes (Announced)")
    phone.write("Ann", "Ones (Down)", 3)
    first, second = phone.match().cards
    assert (str(first), str(second)) == ("down.ones=3, announced.fours=16", "announced.sixes=24")
    assert [type(step.move).__name__ for step in phone.match().steps[:2]] == ["Announce", "Keep"]
