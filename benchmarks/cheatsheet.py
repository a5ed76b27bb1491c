"""What each game's cheat sheet scores, and what its search costs beside the game's solve.

Name games to measure those instead of the usual three.
"""

import sys

import rollwise
from common import agree, measured, own_tables

#: The best published sheet with at most 12 keep rules, from the repository arclabs561/games.
PUBLISHED = {"yahtzee-free-joker": 243.95}

if __name__ == "__main__":
    with own_tables():
        for game in sys.argv[1:] or ("yahtzee-free-joker", "dice-poker", "yatzy"):
            solve = measured("solve", "--game", game)
            sheet, again = (measured("cheatsheet", "--game", game) for _ in range(2))
            print(
                f"{game}: {sheet['value']:.2f} of {sheet['optimum']:.2f} with "
                f"{len(sheet['keep_rules'])} rules. The search takes {sheet['wall']:.0f} s "
                f"({sheet['wall'] / solve['wall']:.0f}x the solve) and {sheet['memory']:.0f} MiB, "
                f"and the stored sheet {again['wall']:.2f} s."
            )
            moves = rollwise.cheatsheet(game).moves
            mean, margin = rollwise.simulate(moves, game=game, games=50_000).policies[0].skill
            agree("the simulated mean", mean, sheet["value"], 2 * margin)
            print(f"  Simulated, without luck: {mean:.2f} +/- {margin:.2f}.")
            if game in PUBLISHED:
                print(f"  The best published: {PUBLISHED[game]}.")
                if sheet["value"] <= PUBLISHED[game]:
                    sys.exit("It should beat that.")
