"""What play for points and the estimate give away against exact play, in positions of real games.

It needs the table of `rollwise solve --goal duel`.
"""

import sys
from collections import defaultdict

import numpy as np

import rollwise
from rollwise.goals import duel
from rollwise.simulation.simulate import Estimate

GAMES = 400
#: Yahtzee is exact only late, so that is where its estimate can be measured.
YAHTZEE_GAMES, YAHTZEE_OPEN = 100, 4


def estimate(match):
    """The advice that would be given if the exact answer were out of reach."""
    exact, duel.exact_turn = duel.exact_turn, lambda *_: None
    try:
        return match.advice(to_win=True)
    finally:
        duel.exact_turn = exact


def decisions(game, seed, most_open):
    """One game in which seat `seed % 2` plays for points, and the other to win where it can."""
    match = rollwise.Match.start(game, ["A", "B"], seed=seed)
    while not match.is_over:
        if not match.pending:
            match = match.roll()
            continue
        move = match.advice().best
        if len(match.pending.card.open) <= most_open:
            exact, guess = match.advice(to_win=True), estimate(match)
            assert exact.exact and not guess.exact
            loss = {ranked.move: ranked.loss for ranked in exact.moves}
            error = abs(guess.moves[0].value - exact.moves[0].value)
            yield match.seat, len(exact.card.open), loss[move], loss[guess.best], error
            move = move if match.seat == seed % 2 else exact.best
        match = match.play(move)


def measure(game, games, parts):
    rows, gifts = defaultdict(list), []
    for seed in range(games):
        found = list(decisions(game, seed, max(max(part) for part in parts.values())))
        gifts.append(sum(points for seat, _, points, *_ in found if seat == seed % 2))
        for name, part in parts.items():
            rows[name] += [row[2:] for row in found if row[1] in part]
    for name, some in rows.items():
        points, guess, error = np.array(some).T
        print(
            f"{game}, {name}, {len(some):,} decisions: the chance is off by {error.mean():.2%} "
            f"on average and {error.max():.1%} at most; a player gives away "
            f"{guess.sum() / games / 2:.3%} a game by the estimate and "
            f"{points.sum() / games / 2:.3%} by points: {guess.sum() / points.sum():.2f}"
        )
    return gifts


def main():
    if not rollwise.odds(vs="").exact:
        sys.exit("This needs the duel table: rollwise solve --goal duel")
    gifts = measure("dice-poker", GAMES, {"all turns": range(14), "turns 1 to 5": range(9, 14)})
    # Exact play on both sides wins half with seats alternating. Each gift then adds its own size.
    wins = Estimate.of(0.5 + np.array(gifts))
    print(f"the exact player beats play for points {wins.mean:.2%} +/- {wins.margin:.2%}")
    measure("yahtzee", YAHTZEE_GAMES, {f"last {YAHTZEE_OPEN} turns": range(YAHTZEE_OPEN + 1)})


if __name__ == "__main__":
    main()
