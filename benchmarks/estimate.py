"""The estimated chance of winning against the exact one, in positions of seeded games.

    estimate.py        measures it, on games that it was not fitted on
    estimate.py fit    prints the weights for `goals/estimate.py`

It solves the duels of Dice Poker, Generala and Yacht unless they are stored, which takes 20 minutes
and 11 GB of disk. The exact shares are kept in the table folder.
"""

import pickle
import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

import rollwise
from rollwise.goals import estimate, shares
from rollwise.goals.duel import Duel
from rollwise.model.endgame import contenders
from rollwise.model.states import model_of
from rollwise.store.files import folder


class Source(NamedTuple):
    game: str
    players: int
    #: The mover's open boxes.
    turns: range
    games: int
    #: Whether the others have finished.
    alone: bool = False


TO_FIT = [
    Source("generala", 2, range(2, 12), 60),
    Source("yacht", 2, range(2, 13), 60),
    Source("yahtzee", 2, range(2, 5), 40),
    Source("generala", 3, range(2, 5), 8),
    Source("yacht", 3, range(2, 4), 15),
    Source("yacht", 2, range(2, 13), 12, alone=True),
    Source("yahtzee", 2, range(2, 7), 10, alone=True),
]
TO_MEASURE = [
    Source("dice-poker", 2, range(9, 14), 150),
    Source("dice-poker", 2, range(2, 9), 10),
    Source("yatzy", 2, range(2, 5), 12),
    Source("kniffel", 2, range(2, 5), 12),
    Source("dice-poker", 3, range(2, 4), 20),
    Source("dice-poker", 4, range(2, 3), 10),
    Source("kniffel", 2, range(2, 7), 8, alone=True),
]


class Case(NamedTuple):
    turns: int
    #: [ending, player], after each of a few ways in which the turn may end.
    exact: np.ndarray
    for_points: np.ndarray
    #: [trait, player]
    traits: np.ndarray


def tables_in(source, seed):
    """Everyone's card from the mover's on, before each turn of a game played for points."""
    match = rollwise.Match.start(source.game, "ABCD"[: source.players], seed=seed)
    found = []
    while not match.is_over:
        if not match.situation.is_in_mid_turn:
            found.append(match.cards[match.seat :] + match.cards[: match.seat])
        match = match.play(match.advice().best) if match.pending else match.roll()
    if source.alone:
        return [(cards[0], match.cards[1]) for cards in found[:: source.players]]
    return found


def cases_of(source):
    rules, chooser = rollwise.game(source.game), random.Random(0)
    if source.turns[-1] > 4 and not source.alone:
        rollwise.solve(rules, "duel")
    for seed in range(source.games):
        for card, *others in tables_in(source, seed):
            players = Duel(others).players(card)
            is_in_doubt = len(contenders(model_of(rules), players)) == len(players)
            is_wanted = is_in_doubt and len(card.open) in source.turns
            if is_wanted and (exact := shares._exact(rules, players, None)):
                rough, traits = estimate.for_points(rules, players)
                some = chooser.choices(model_of(rules).legal(players[0].state), k=4)
                yield Case(len(card.open), exact.by_ending[0, some], rough[0, some], traits)


def cases(source):
    path = Path(folder(), "-".join(map(str, ["cases", *source])))
    if not path.exists():
        found = list(map(tuple, cases_of(source)))
        path.write_bytes(pickle.dumps(found))
    return [Case(*case) for case in pickle.loads(path.read_bytes())]


def errors(some, weights):
    """For the mover's share."""
    found = [
        estimate.corrected(case.for_points, case.traits, weights) - case.exact for case in some
    ]
    return np.concatenate([error[:, 0] for error in found])


def fit():
    """Gauss and Newton's method. Early turns count most, since only they are estimated in use."""
    some = [case for source in TO_FIT for case in cases(source)]
    weight = np.repeat([case.turns for case in some], 4)
    weights = np.zeros_like(estimate.WEIGHTS)
    for _ in range(8):
        now = errors(some, weights)
        nudges = 1e-5 * np.eye(weights.size).reshape(-1, *weights.shape)
        slopes = np.array([errors(some, weights + nudge) - now for nudge in nudges]).T / 1e-5
        # Some mixes of traits change nothing, and `rcond` leaves those alone.
        step = np.linalg.lstsq(slopes * weight[:, None], now * weight, rcond=1e-3)[0]
        weights -= step.reshape(weights.shape)
    print(repr(weights.round(4)))


def measure(source):
    some = cases(source)
    before, after = (abs(errors(some, each)) for each in (0 * estimate.WEIGHTS, estimate.WEIGHTS))
    margins = [
        estimate.margin_for(case.turns, source.players == 2 and not source.alone).at(share)
        for case in some
        for share in estimate.corrected(case.for_points, case.traits)[:, 0]
    ]
    rivals = "a finished player" if source.alone else f"{source.players} players"
    print(
        f"{source.game}, {rivals}, {source.turns[0]} to {source.turns[-1]} turns left, "
        f"{len(after):,} chances: off by {after.mean():.2%} ({before.mean():.2%} uncorrected), "
        f"{after.max():.1%} at most; {np.mean(after <= margins):.1%} are within the margin, "
        f"which is at most {max(margins):.1%}"
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["fit"]:
        fit()
    else:
        for source in TO_MEASURE:
            measure(source)
