"""Makes the tables that come with Rollwise again: learned values, and cheat sheets.

    shipped.py yamb triple-yahtzee    learns these
    shipped.py sheets [GAME ...]      searches for both cheat sheets of these, or of every game

The same seed and count of games give the same learned table on processors of one kind.
"""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

import rollwise
from common import own_tables
from rollwise.cheat_sheet.sheet import make
from rollwise.cheat_sheet.stored import GOALS
from rollwise.store.files import SHIPPED, table_path

GAMES_TO_LEARN_FROM = {"yamb": 174_490, "triple-yahtzee": 150_000}
#: Searches with other dice differ by some tenths of a point. These are the best of the first four.
BEST_ATTEMPT = {"yahtzee": 3, "yahtzee-free-joker": 3}


def learn(name):
    solved = rollwise.solve(name, games=GAMES_TO_LEARN_FROM[name], seed=0, force=True)
    print(f"{name}: {solved.value:.2f} +/- {solved.margin:.2f}, in {solved.seconds:.0f} s")
    shutil.copy(solved.path, SHIPPED)


def search_for_sheets(game):
    for is_simple, goal in GOALS.items():
        attempt = 0 if is_simple else BEST_ATTEMPT.get(game.id, 0)
        with suppress(rollwise.TooLargeError):
            _, value, optimum, (_, worst) = make(game, is_simple, None, attempt)
            print(f"{game.id}, {goal}: {value:.2f} of {optimum:.2f}, at worst {worst.loss:.1f}")
            shutil.copy(table_path(game, goal), SHIPPED)


if __name__ == "__main__":
    Path(SHIPPED).mkdir(exist_ok=True)
    with own_tables():
        if sys.argv[1:2] == ["sheets"]:
            games = map(rollwise.game, sys.argv[2:]) if sys.argv[2:] else rollwise.games()
            for game in games:
                if not game.columns and rollwise.solve_cost(game).seconds < 10:
                    search_for_sheets(game)
        else:
            for name in sys.argv[1:] or GAMES_TO_LEARN_FROM:
                learn(name)
