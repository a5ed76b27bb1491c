"""Play to win at a full table: what exact endgames cost, and how often they win.

winning.py sizes    the time and memory of each size of endgame, beside the solve of Yatzy
winning.py wins     against two and three who play for points: some ten minutes
"""

import sys

import numpy as np

import rollwise
from common import measured, own_tables, processor
from rollwise.goals.duel import Duel
from rollwise.goals.estimate import for_points
from rollwise.goals.shares import shares_of
from rollwise.model.policy import CardPolicy
from rollwise.model.states import model_of
from rollwise.rules.lattice import lattice
from rollwise.simulation.simulate import Estimate
from rollwise.store.points import points_table

#: Everyone has the same card, with the boxes that have the most scores. That is the hardest case.
SIZES = [
    ("dice-poker", 10, "open=chance, total=200"),
    ("yatzy", 10, "open=chance, upper=70, total=240"),
    ("dice-poker", 3, "open=chance+3k+4k, total=150"),
    ("dice-poker", 4, "open=3k+4k, total=150"),
    ("yahtzee", 3, "open=3k+4k, upper=70, total=220, yahtzee=50"),
    ("yatzy", 3, "open=chance+full-house, upper=70, total=220"),
]
GAME, GAMES = "dice-poker", 48


def sizes():
    with own_tables():
        measured("solve", "--game", "yatzy")
        baseline = measured("solve", "--game", "yatzy", "--force")["wall"]
        for game, players, card in SIZES:
            command = ["odds", "--game", game, "--card", card, *["--vs", card] * (players - 1)]
            measured(*command)  # Compiles.
            odds = measured(*command)
            assert odds["exact"]
            print(
                f"{game}, {players} players, {card}: {odds['wall']:.1f} s "
                f"({odds['wall'] / baseline:.1f}x Yatzy's solve), {odds['memory']:.0f} MiB"
            )


def gain_of_a_turn(card, others):
    """What it adds to the share to play this turn to win, if all then play for points."""
    rules, players = card.game, Duel(others).players(card)
    state, rolls = players[0].state, lattice(rules.dice).chances[0]
    first, usual = model_of(rules).first_moment(state), points_table(rules).turn(state)
    to_win = CardPolicy(shares_of(rules, players).turn(), usual)
    change = to_win.option_chances(first, rolls) - CardPolicy(usual).option_chances(first, rolls)
    return float((change * for_points(rules, players)[0][:, :, 0]).sum())


def gain_of_a_game(players, seed):
    """The turns' gains add up to the gain of the whole play, and hold almost none of the luck."""
    match, own, gain = rollwise.Match.start(GAME, "ABCD"[:players], seed=seed), seed % players, 0
    while not match.is_over:
        if match.seat == own and not match.situation.is_in_mid_turn:
            gain += gain_of_a_turn(match.cards[own], match.cards[own + 1 :] + match.cards[:own])
        if match.pending:
            match = match.play(match.advice(to_win=match.seat == own).best)
        else:
            match = match.roll()
    return gain


def wins():
    for players in (3, 4):
        gain = Estimate.of(np.array([gain_of_a_game(players, seed) for seed in range(GAMES)]))
        print(
            f"against {players - 1} who play for points, play to win takes "
            f"{1 / players + gain.mean:.2%} +/- {gain.margin:.2%} instead of {1 / players:.2%}"
        )


if __name__ == "__main__":
    print(processor())
    for name in sys.argv[1:] or ["sizes", "wins"]:
        {"sizes": sizes, "wins": wins}[name]()
