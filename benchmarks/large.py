"""The large solves: maxi-yatzy and Yahtzee's targets.

With --swedish, Swedish Maxi Yatzy in full: some 5 minutes on two cores.
With --duel, the full duel of Dice Poker in 1 GB: some 12 minutes on two cores.
With --budget [GAME [REPEATS]], the duel of Yacht in 500 MB and with no limit: some 10 minutes.
"""

import sys
from statistics import median

import rollwise
from common import agree, measured, own_tables, processor, ratio

# Published in the repository arclabs561/games, for yahtzee-free-joker.
TARGETS = {200: 0.910805, 250: 0.541887, 300: 0.176031}
#: The undecided positions of two-player Dice Poker, and the tie at its end.
DUEL_STATES = 5_647_464_219 + 1
#: As release 1.0 found it, with whole layers in float64.
FIRST_PLAYER_WINS = 0.494592


def solve(folder, *arguments):
    solved = measured("solve", "--force", *arguments, folder=folder)
    print(
        f"{' '.join(arguments)}: {solved['states']:,} states in {solved['seconds']:.1f} s "
        f"({solved['wall']:.1f} s in all), {solved['memory']:,.0f} MiB, "
        f"at most {solved['disk']:.2f} GB of disk"
    )
    return solved


def within(solved, budget):
    if solved["memory"] * 2**20 > budget:
        sys.exit(f"The solve went over its budget of {budget:,.0f} bytes")


def budget(game="yacht", repeats=2):
    duel, held, free = ("--game", game, "--goal", "duel"), [], []
    with own_tables() as folder:
        for _ in range(int(repeats)):
            held.append(solve(folder, *duel, "--memory", "500MB"))
            free.append(solve(folder, *duel, "--memory", "1000TB"))
            within(held[-1], 500e6)
            agree("the chance in a budget", held[-1]["value"], free[-1]["value"], 0)
    times = ratio(*([solved["wall"] for solved in some] for some in (held, free)))
    print(f"  the first player wins {held[0]['value']:.7f}")
    print(f"  in 500 MB it takes {times:.2f} of the time with no limit")


def yatzy(repeats=9):
    return [rollwise.solve("yatzy", force=True) for _ in range(repeats)]


def duel():
    with own_tables() as folder:
        # First, since a child's peak memory starts at its parent's.
        solved = solve(folder, "--goal", "duel", "--memory", "1GB")
        each = median(one.seconds / one.states for one in yatzy())
        within(solved, 1e9)
        agree("the first player's chance", solved["value"], FIRST_PLAYER_WINS, 1e-6)
        agree("the duel's states", solved["states"], DUEL_STATES, 0)
        print(f"  the first player wins {solved['value']:.7f}")
        cost = solved["wall"] / solved["states"] / each
        print(f"  a state costs {cost:.2f} of one in yatzy, writing included")
        print(f"  the table is {rollwise.list_tables(goal='duel')[0].bytes / 1e9:.2f} GB")


def swedish():
    game = "maxi-yatzy-swedish"
    with own_tables() as folder:
        solved = solve(folder, "--game", game)
        within(solved, 8e9)
        # Computed independently, to two decimals.
        agree(game, solved["value"], 496.63, 0.005)
        size = rollwise.list_tables()[0].bytes / 1e9
        print(f"  worth {solved['value']:.4f}; the table is {size:.2f} GB")
        asked = measured("advise", "123456", "--game", game, folder=folder)
        print(f"  advice from it takes {asked['wall']:.2f} s and {asked['memory']:.0f} MiB")


def main():
    with own_tables() as folder:
        before = yatzy()
        solved = solve(folder, "--game", "maxi-yatzy")
        # From jokkebk's Maxi Yatzy solver, in float32.
        agree("maxi-yatzy", solved["value"], 383.305, 0.005)
        times = solved["seconds"] / median(one.seconds for one in before + yatzy())
        print(f"  worth {solved['value']:.10f}; {times:.0f}x the time of yatzy")
    with own_tables() as folder:
        solve(folder, "--game", "yahtzee", "--goal", "target", "--up-to", "500")
        rollwise.solve("yahtzee-free-joker", "target", up_to=max(TARGETS))
        for target, chance in TARGETS.items():
            value = rollwise.odds(game="yahtzee-free-joker", target=target).value
            agree(f"the chance of {target}", value, chance, 2e-6)
            print(f"  yahtzee-free-joker reaches {target} with {value:.6f}")


if __name__ == "__main__":
    print(processor())
    flag, *arguments = sys.argv[1:] or [""]
    {"": main, "--swedish": swedish, "--duel": duel, "--budget": budget}[flag](*arguments)
