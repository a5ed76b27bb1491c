"""Games with columns.

columns.py shipped    the strength of the shipped tables, and the time of their advice
columns.py learning   the strength after some minutes of learning: 13 minutes in all
columns.py bells      the estimate of a chance against exact play, which solves Yacht's duel
"""

import statistics
import sys

import numpy as np

import rollwise
from common import own_tables, processor, seconds, spread
from rollwise.goals import columns, learning as learner

FRESH_GAMES, FRESH_SEED = 20_000, 99
THREE_COLUMNS = {
    "extends": "yahtzee-simple",
    "columns": {"one": {}, "two": {"times": 2}, "three": {"times": 3}},
}
ONE_COLUMN = {"extends": "yahtzee-simple", "columns": {"only": {}}}
#: (name, rules, minutes)
TO_LEARN = [
    ("yahtzee-simple in one column", ONE_COLUMN, 1),
    ("yahtzee-simple in three columns", THREE_COLUMNS, 2),
    ("yamb", "yamb", 10),
]


def report_strength(name, game):
    [played] = rollwise.simulate(game=game, games=FRESH_GAMES, seed=FRESH_SEED).policies
    score, skill = played.score, played.skill
    print(
        f"{name}, {FRESH_GAMES:,} fresh games: {score.mean:.2f} +/- {score.margin:.2f}; "
        f"without the luck, {skill.mean:.2f} +/- {skill.margin:.2f}"
    )


def report_advice(game):
    """The first answer of each turn, which is the one that does the work."""
    match, learned, exact = rollwise.Match.start(game, seed=1).roll(), [], []
    while not match.is_over:
        is_new_turn = match.pending.rolls_left == match.game.rolls - 1
        taken = seconds(match.advice)
        if is_new_turn:
            (exact if match.advice().exact else learned).append(taken)
        match = match.play(match.advice().best)
        match = match if match.pending or match.is_over else match.roll()
    print(f"  learned advice: {spread(learned[1:])}")
    print(f"  the last {len(exact)} turns are exact, after a wait of {max(exact):.2f} s")


def shipped():
    for game in ("yamb", "triple-yahtzee"):
        report_strength(game, game)
        report_advice(game)


def learning():
    # A game that is small enough is solved, not learned. Here it has to be learned, as a check.
    columns.exact_values = learner.exact_values = lambda *_: None
    for name, rules, minutes in TO_LEARN:
        game = rollwise.game(rules)
        rollwise.solve(game, minutes=minutes, force=True)
        report_strength(f"{name} after {minutes} minutes", game)


def in_a_column(card, game):
    """A card of Yacht as one of Yacht in a single column that doubles."""
    boxes = "+".join(f"only.{box}" for box in card.open)
    return game.card(f"open={boxes}, total={2 * card.total}") if boxes else 2 * card.total


def bells():
    game = rollwise.game({"extends": "yacht", "columns": {"only": {"times": 2}}})
    rollwise.solve("yacht", "duel")
    errors, is_within = {}, []
    for seed in range(60):
        match = rollwise.Match.start("yacht", "AB", seed=seed)
        while not match.is_over:
            if not match.situation.is_in_mid_turn:
                own, other = match.cards[match.seat], match.cards[1 - match.seat]
                rough = rollwise.odds(in_a_column(own, game), vs=[in_a_column(other, game)])
                error = abs(rough.value - rollwise.odds(own, vs=[other]).value)
                errors.setdefault(len(own.open), []).append(error)
                is_within.append(error <= (rough.margin or 1e-5))
            match = match.play(match.advice().best) if match.pending else match.roll()
    for turns, some in sorted(errors.items()):
        print(
            f"{turns} turns left: off by {statistics.mean(some):.1%}, "
            f"and by less than {np.quantile(some, 0.95):.1%} in 19 of 20"
        )
    print(f"{statistics.mean(is_within):.1%} are within their margin")


if __name__ == "__main__":
    print(processor())
    for name in sys.argv[1:] or ["shipped"]:
        if name == "bells":
            bells()
        else:
            with own_tables():
                {"shipped": shipped, "learning": learning}[name]()
