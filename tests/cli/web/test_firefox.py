from browsers import firefox


def test_the_main_flows_work_in_firefox(address, tmp_path):
    with firefox(tmp_path) as browser:
        browser.open(address)
        browser.press(*(f"Add {face}" for face in "13244"))
        browser.says("Keep 1 2 3 4 and reroll the other 4.")
        browser.press("Add 5", "Score it")
        browser.says("Total40")

        first = browser.call("GetWindowHandle")
        browser.call("SwitchToWindow", handle=browser.call("NewWindow", type="tab")["handle"])
        browser.open(address)
        browser.press("You, Fours", "12")
        browser.says("Total52")
        browser.call("SwitchToWindow", handle=first)
        browser.says("Total52")

        browser.open(f"{address}#advise?game=yacht&card=ones%3D3")
        browser.says("Total3")
        browser.call("Back")
        browser.says("Total52")

        browser.press("New game", "On screen", "Add a bot", "Start")
        browser.says("2 rerolls left")
        pointer = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": browser.find("Roll 5")},
            *[
                {"type": "pointerDown", "button": 0},
                {"type": "pointerUp", "button": 0},
                {"type": "pause", "duration": 120},
            ]
            * 2,
        ]
        browser.call("PerformActions", actions=[{"type": "pointer", "id": "m", "actions": pointer}])
        browser.says("1 reroll left")
        browser.call("Refresh")
        browser.says("1 reroll left")
        browser.press("Review")
        browser.says("in 1 real choice")
        browser.press("Games")
        browser.says("You 52")
