"""A stored game brings its own rules to each question, and a table is asked for only once."""

from rollwise_cli.views import Catalog, answer

CATALOG = Catalog()


def ask(route, **request):
    return answer(CATALOG, route, request)


def test_a_game_is_played_by_the_rules_that_it_brings():
    rules = ask("game", game="yahtzee")["data"]
    rules["boxes"]["large-straight"]["points"] = 77
    own = {"game": "dropped", "rules": rules}
    record = ask("start", **own, players=["Ann"], own_dice=True)["record"]
    table = ask("table", **own, record=record, move="ls", dice=[1, 2, 3, 4, 5], left=0)
    assert table["players"][0]["card"]["total"] == 77
    assert ask("game", game="dropped", record=table["record"])["data"] == rules
    assert "dropped" not in CATALOG.games


def test_rules_in_a_request_name_no_file_and_keep_the_limits(seeds):
    for rules in (
        {"extends": str(seeds / "rules/our-rules.toml")},
        {"extends": "yacht", "dice": 99},
    ):
        assert "error" in ask("game", game="house", rules=rules)
    assert ask("game", game="house", rules={"extends": "yacht", "rolls": 2})["rolls"] == 2


def test_a_table_for_one_target_is_offered_for_all():
    def build(target):
        asked = {"dice": [1, 3, 2, 4, 4], "left": 2, "position": {}, "target": target}
        return ask("advise", game="yahtzee", goal="target", **asked)["setback"]["build"]

    assert build(250) == build(300) and build(250)["up_to"] >= 1575
