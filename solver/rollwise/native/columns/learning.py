"""Learning a net by play against itself, and measuring what came of it.

A round plays some games with the net as it stands, and meanwhile fits the net to the rounds before.
The dice and the samples of a round follow from the seed and the count of games alone, so neither
threads nor timing can change the result.

A card's target is the exact value of its turn over the net's next cards, plus a part of the later
errors of the same game. That has no luck of the dice in it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

import numpy as np

from rollwise.model.columns.fitting import Stepper, gradient
from rollwise.model.columns.net import (
    LearnedValues,
    Net,
    Singles,
    Strength,
    Weights,
    variance_traits,
)
from rollwise.native.columns.games import Games, Played, draw_dice
from rollwise.native.threads import Work, in_chunks
from rollwise.rules.lattice import Floats

#: The turns in the first rounds. Rounds grow with the root of the games, which steadies the steps.
_FIRST_ROUND = 1600
_GAMES_PER_GROWTH = 4000
_MOST_GROWTH = 16
#: The rounds that are fitted to, the steps in each round, and a step's share of a round's cards.
_ROUNDS_KEPT = 4
_STEPS = 16
_SAMPLE = 1 / 6
_RATE = 0.015
_ROUNDS_TO_WARM_UP = 10
#: The part of the next turn's error that a target takes on.
_LOOK_AHEAD = 0.6
#: The share of turns whose box is chosen with a whim, and its size in units of the net's `scale`.
#: Without them the net would stay wrong about the cards that it avoids.
_WHIMSY = 0.6
_WHIM = 0.6
_MOODS = 256

#: Tell apart the streams of random numbers that one seed gives.
FIRST_WEIGHTS, _PLAYING, _SAMPLING, _MEASURING = range(4)
#: So many turns are played at once in measuring.
_MEASURED_AT_ONCE = 50_000
#: `in_chunks` counts in states of a table, of which a turn takes about as long as this many.
_STATES_PER_TURN = 100


class Learner:
    """Improves a copy of a net, a round at a time."""

    def __init__(self, net: Net, seed: int, threads: int | None) -> None:
        self.net = net._replace(weights=Weights(*(np.array(each) for each in net.weights)))
        self._seed, self._threads, self._rounds = seed, threads, 0
        self._steppers = [Stepper(each.shape) for each in net.weights]
        #: The inputs and the targets of the last rounds.
        self._kept: deque[tuple[Singles, Singles]] = deque(maxlen=_ROUNDS_KEPT)
        self._last: Played | None = None

    @property
    def round_size(self) -> int:
        """The games that the next round should have."""
        growth = min((1 + self.net.games / _GAMES_PER_GROWTH) ** 0.5, _MOST_GROWTH)
        return int(growth * _FIRST_ROUND / self.net.inputs.model.turns) + 1

    def play_round(self, count: int, pace: float) -> None:
        """`pace` scales the steps. To let it fall from 1 to 0 at the end settles the net."""
        games = self._games_with_whims(count)

        def prepare() -> Work:
            play = games.prepare()

            def work(start: int, stop: int) -> None:
                # Item 0 is the fitting, and the others are the games.
                if start == 0:
                    self._fit(pace)
                play(max(start - 1, 0), stop - 1)

            return work

        in_chunks(prepare, count + 1, games.played.gains.size * _STATES_PER_TURN, self._threads)
        self._last = games.played
        self.net = self.net._replace(games=self.net.games + count)

    def _random(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, stream, self.net.games])

    def _games_with_whims(self, count: int) -> Games:
        model, random = self.net.inputs.model, self._random(_PLAYING)
        shape = count, model.turns
        moods = (random.random(shape) < _WHIMSY) * random.integers(1, _MOODS, shape, np.int64)
        whims = random.standard_normal((_MOODS, model.turns), np.float32)
        whims *= _WHIM * self.net.scale
        whims[0] = 0
        return Games(self.net, draw_dice(model, count, random), None, moods, whims)

    def _fit(self, pace: float) -> None:
        if self._last is None:
            return
        self._kept.append(_lessons(self.net, self._last))
        inputs, targets = (np.concatenate(each) for each in zip(*self._kept, strict=True))
        self._rounds += 1
        rate = np.float32(_RATE * pace * min(self._rounds / _ROUNDS_TO_WARM_UP, 1))
        size = int(self._last.gains.size * _SAMPLE) + 1
        for sample in self._random(_SAMPLING).integers(0, len(targets), (_STEPS, size)):
            slopes = gradient(self.net.weights, inputs[sample], targets[sample])
            for each, stepper, slope in zip(self.net.weights, self._steppers, slopes, strict=True):
                each -= rate * stepper.step(slope)


def _inputs(net: Net, played: Played) -> Singles:
    return net.inputs.of(played.cards.reshape(-1, *played.cards.shape[2:]))


def _lessons(net: Net, played: Played) -> tuple[Singles, Singles]:
    """The inputs and the target of each card. What follows a whim says nothing of best play."""
    targets = played.turn_values.copy()
    for turn in reversed(range(targets.shape[1] - 1)):
        error = targets[:, turn + 1] - played.later[:, turn]
        targets[:, turn] += np.where(played.strayed[:, turn], 0, _LOOK_AHEAD * error)
    return _inputs(net, played), (targets.ravel() / net.scale).astype(np.float32)


def fresh_games(net: Net, count: int, seed: int, threads: int | None) -> Iterator[Played]:
    """So many games of the net's best play, some at a time, with dice that no learning sees."""
    model, random = net.inputs.model, np.random.default_rng([seed, _MEASURING])
    at_once = _MEASURED_AT_ONCE // model.turns + 1
    for first in range(0, count, at_once):
        games = Games(net, draw_dice(model, min(at_once, count - first), random))
        turns = games.played.gains
        in_chunks(games.prepare, len(turns), turns.size * _STATES_PER_TURN, threads)
        yield games.played


def strength_of(scores: Floats) -> Strength:
    margin = 1.96 * scores.std(ddof=1) / len(scores) ** 0.5
    return Strength(float(scores.mean()), float(margin), len(scores))


def measured(net: Net, count: int, seed: int, threads: int | None) -> LearnedValues:
    """The net with its strength and its variances, from so many fresh games."""
    model = net.inputs.model
    traits = model.turns + 1
    together, with_target, grades = np.zeros((traits, traits)), np.zeros(traits), []
    for played in fresh_games(net, count, seed, threads):
        grades.append(played.grades)
        # The turns' luck is uncorrelated, so their variances add up to that of all to come.
        to_come = np.cumsum(played.luck[:, ::-1] ** 2, axis=1)
        per_turn = (to_come / np.arange(1, to_come.shape[1] + 1))[:, ::-1].ravel()
        seen = variance_traits(model, played.cards.reshape(-1, *played.cards.shape[2:]))
        together += seen.T @ seen
        with_target += per_turn @ seen
    # A little shrinking keeps the weights small where the games say nothing.
    variance = np.linalg.solve(together + 0.01 * np.eye(traits), with_target)
    return LearnedValues(net, variance.astype(np.float32), strength_of(np.concatenate(grades)))
