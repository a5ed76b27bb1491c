"""What each game's cheat sheet scores, and what a new search costs beside the game's solve.

Name games to measure those instead of the usual three.
"""

import sys
from functools import partial

import rollwise
from common import agree, own_tables, processor, seconds, solve_in_memory
from rollwise.cheat_sheet.sheet import make

#: The best published sheet with at most 12 keep rules, from the repository arclabs561/games.
PUBLISHED = {"yahtzee-free-joker": 243.95}

if __name__ == "__main__":
    print(processor())
    with own_tables():
        for game in map(
            rollwise.game, sys.argv[1:] or ("yahtzee-free-joker", "dice-poker", "yatzy")
        ):
            rollwise.solve(game)
            sheet = rollwise.cheatsheet(game)
            solve = seconds(partial(solve_in_memory, game))
            search = seconds(partial(make, game, False, None))
            print(
                f"{game.id}: {sheet.value:.2f} of {sheet.optimum:.2f}. "
                f"A search takes {search:.0f} s, which is {search / solve:.0f}x the solve."
            )
            mean, margin = rollwise.simulate(sheet.moves, game=game, games=50_000).policies[0].skill
            agree("the simulated mean", mean, sheet.value, 2 * margin)
            print(f"  Simulated, without luck: {mean:.2f} +/- {margin:.2f}.")
            if game.id in PUBLISHED:
                print(f"  The best published: {PUBLISHED[game.id]}.")
                if sheet.value <= PUBLISHED[game.id]:
                    sys.exit("It should beat that.")
