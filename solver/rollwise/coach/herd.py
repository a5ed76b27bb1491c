"""One player's cards in many games at once, and a turn in all of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.advice.batch import batch_advice
from rollwise.cards.card import Card
from rollwise.cards.moves import Keep, Move, Score
from rollwise.model.options import options
from rollwise.model.positions import Positions
from rollwise.model.states import model_of
from rollwise.rules.lattice import FACE_CODES, Dice, Floats, Ints, lattice
from rollwise.rules.rules import Rules

#: How many of each turn's worst mistakes are remembered.
_REMEMBERED = 10


class Mistake(NamedTuple):
    loss: float
    card: Card
    dice: Dice
    rolls_left: int
    played: Move
    best: Move


class Question(NamedTuple):
    """The games that wait for a move, and every move's value, numbered as in `BatchAdvice`."""

    games: Ints
    dice: NDArray[np.uint8]
    rolls_left: int
    values: Floats
    best: Ints


class Herd:
    def __init__(self, rules: Rules, count: int) -> None:
        self.rules = rules
        self.state = np.full(count, model_of(rules).first_state)
        #: [game, box]: the points, or -1 while the box is open.
        self.points = np.full((count, len(rules.boxes)), -1)
        self.total = np.zeros(count, np.int64)
        self.extra = np.zeros(count, np.int64)
        self.loss = np.zeros(count)
        self.mistakes: list[Mistake] = []

    def card(self, game: int) -> Card:
        points = tuple(None if held < 0 else held for held in self.points[game].tolist())
        pairs = zip(self.rules.boxes, points, strict=True)
        is_open = tuple(box.id for box, held in pairs if held is None)
        upper = sum(held or 0 for held in points[: model_of(self.rules).uppers])
        return Card(
            self.rules, is_open, points, upper, int(self.total[game]), int(self.extra[game])
        )

    def play_turn(
        self,
        decide: Callable[[Question], Ints],
        rng: np.random.Generator,
        threads: int | None,
    ) -> None:
        rules, holds = self.rules, (1 << self.rules.dice) - 1
        games = np.arange(len(self.state))
        dice, moves = np.zeros((len(games), rules.dice), np.uint8), np.zeros(len(games), np.int64)
        for left in reversed(range(rules.rolls)):
            held = moves[:, None] >> np.arange(rules.dice) & 1
            dice = np.sort(np.where(held, dice, rng.integers(1, 7, dice.shape, np.uint8)))
            positions = Positions(
                self.state[games], dice, np.full(len(games), left), np.zeros(len(games))
            )
            question = Question(games, dice, left, *batch_advice(rules, positions, threads)[:2])
            moves = decide(question)
            self._judge(question, moves)
            scores = moves >= holds
            self._score(games[scores], dice[scores], moves[scores] - holds)
            games, dice, moves = games[~scores], dice[~scores], moves[~scores]

    def _judge(self, q: Question, moves: Ints) -> None:
        rows = np.arange(len(moves))
        loss = q.values[rows, q.best] - q.values[rows, moves]
        wrong = np.flatnonzero(loss > 1e-9)
        self.loss[q.games[wrong]] += loss[wrong]
        for row in wrong[np.argsort(-loss[wrong])[:_REMEMBERED]]:
            roll = tuple(q.dice[row].tolist())
            played, best = (move_of(self.rules, roll, some[row]) for some in (moves, q.best))
            card = self.card(q.games[row])
            self.mistakes.append(Mistake(float(loss[row]), card, roll, q.rolls_left, played, best))

    def _score(self, games: Ints, dice: NDArray[np.uint8], boxes: Ints) -> None:
        s = model_of(self.rules)
        state = self.state[games]
        candidates = _candidates(self.rules)[roll_numbers(dice), boxes]
        chosen = candidates[np.arange(len(games)), s.allows(state[:, None], candidates).argmax(1)]
        self.state[games], gain = s.step(state, chosen)
        self.points[games, boxes] = s.points[chosen]
        self.extra[games] += s.extra[chosen] * s.is_armed(state)
        self.total[games] += gain


@lru_cache(maxsize=16)
def _candidates(rules: Rules) -> Ints:
    """[roll, box]: the options that may be the legal one, padded by repeating."""
    known = options(rules)
    lists = [
        [[n for n in numbers if known.all[n].box == box] for box in range(len(rules.boxes))]
        for numbers in known.by_roll[0]
    ]
    most = max(len(some) for row in lists for some in row)
    return np.array([[(some * most)[:most] for some in row] for row in lists])


def move_of(rules: Rules, roll: Dice, number: int) -> Move:
    holds = (1 << rules.dice) - 1
    if number >= holds:
        return Score(rules.boxes[number - holds].id)
    return Keep(die for place, die in enumerate(roll) if number >> place & 1)


def number_of(rules: Rules, roll: Dice, move: Move) -> int:
    if isinstance(move, Score):
        return (1 << rules.dice) - 1 + [box.id for box in rules.boxes].index(move.box)
    assert isinstance(move, Keep)
    return hold_of(roll, move.dice)


def hold_of(roll: Dice, keep: Dice) -> int:
    """The bits that pick the keep from a sorted roll, taking the first of equal dice."""
    return sum((1 << keep.count(face)) - 1 << roll.index(face) for face in set(keep))


def roll_numbers(dice: NDArray[np.uint8]) -> Ints:
    keeps = lattice(dice.shape[1])
    numbers: Ints = keeps.by_code[FACE_CODES[dice - 1].sum(axis=1)] - keeps.first_roll
    return numbers
