"""Positions from seeded games at a table, for the benchmarks of play to win."""

import numpy as np

from rollwise.model.endgame import Player, contenders
from rollwise.model.spreads import links_of
from rollwise.model.states import FINISHED
from rollwise.store.points import points_table

#: People make mistakes, so one turn in so many ends in any way that it can, likely or not.
SLIP = 20


def cards_of_a_game(rules, rng):
    """One player's card before each turn of play for points, and the full card."""
    table = points_table(rules)
    cards = [Player(table.model.first_state, 0)]
    for _ in rules.boxes:
        state, total = cards[-1]
        links = links_of(table, np.array([state]))
        chances = links.chance if rng.integers(SLIP) else np.sqrt(links.chance)
        ending = rng.choice(len(chances), p=chances / chances.sum())
        cards.append(Player(int(links.after[ending]), total + int(links.gain[ending])))
    return [*cards[:-1], cards[-1]._replace(state=FINISHED)]


def position(rules, players, turns_left, rng, finished=0):
    """Those who can still win, from a random seat whose turn it is, where that seat is among them.

    `finished` of the players have a full card, as when someone asks about a total to beat.
    """
    model, played = points_table(rules).model, len(rules.boxes) - turns_left
    while True:
        games = [cards_of_a_game(rules, rng) for _ in range(players)]
        to_move = rng.integers(1, players - finished + 1)
        table = [
            cards[-1] if seat >= players - finished else cards[played + (seat >= to_move)]
            for seat, cards in enumerate(games)
        ]
        seats = contenders(model, table)
        if seats[0] == 0 and len(seats) > 1:
            return [table[seat] for seat in seats]
