"""What a bonus roll is worth in Yahtzee, and what it adds to the solve."""

from functools import partial

import rollwise
from common import in_turn, own_tables, ratio, solve_in_memory, spread

if __name__ == "__main__":
    with own_tables():
        plain, bonus = map(rollwise.game, ("yahtzee", "yahtzee-bonus-roll"))
        values = [rollwise.solve(game).value for game in (plain, bonus)]
        print(f"Best play averages {values[1]:.4f} with a bonus roll, and {values[0]:.4f} without.")
        times = in_turn(
            7, plain=partial(solve_in_memory, plain, 1), bonus=partial(solve_in_memory, bonus, 1)
        )
        print(f"The solve takes {spread(times['bonus'])}, against {spread(times['plain'])}.")
        print(f"The ratio, which should be at most 2.5: {ratio(times['bonus'], times['plain'])}")
