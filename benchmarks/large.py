"""The large solves: maxi-yatzy and Yahtzee's targets. With --duel, the full duel of Dice Poker."""

import sys
from statistics import median

import rollwise
from common import agree, measured, own_tables

# Published in the repository arclabs561/games, for yahtzee-free-joker.
TARGETS = {200: 0.910805, 250: 0.541887, 300: 0.176031}
#: The undecided positions of two-player Dice Poker, and the tie at its end.
DUEL_STATES = 5_647_464_219 + 1


def solve(folder, *arguments):
    solved = measured("solve", "--force", *arguments, folder=folder)
    print(
        f"{' '.join(arguments)}: {solved['states']:,} states in {solved['seconds']:.1f} s "
        f"({solved['wall']:.1f} s in all), {solved['memory']:,.0f} MiB, "
        f"at most {solved['disk']:.2f} GB of disk"
    )
    return solved


def yatzy(repeats=9):
    return [rollwise.solve("yatzy", force=True) for _ in range(repeats)]


def duel():
    with own_tables() as folder:
        before = yatzy()
        solved = solve(folder, "--goal", "duel")
        each = median(one.seconds / one.states for one in before + yatzy())
        agree("the duel's states", solved["states"], DUEL_STATES, 0)
        print(f"  the first player wins {solved['value']:.7f}")
        cost = solved["wall"] / solved["states"] / each
        print(f"  a state costs {cost:.2f} of one in yatzy, writing included")
        print(f"  the table is {rollwise.list_tables(goal='duel')[0].bytes / 1e9:.2f} GB")
        import winning

        winning.main()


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
    duel() if "--duel" in sys.argv else main()
