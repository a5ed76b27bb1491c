"""One player's cards in many games at once: the engine of simulation, sampling and learning.

Each method takes `rows`, the numbers of the games that it is about. A game is rolled and played in
turn, as a `Match` is. Moves are numbered as in `BatchAdvice`, and must be legal.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from rollwise.batches.arrays import (
    CardArrays,
    Flags,
    PositionArrays,
    arrays_of,
    box_options,
    roll_numbers,
)
from rollwise.batches.batch import BatchAdvice, batch_advice
from rollwise.cards.card import Card, card_at, empty_card, moment_of, state_of
from rollwise.model.budget import Moment
from rollwise.model.move_numbers import held_places, hold_count
from rollwise.model.positions import Positions
from rollwise.model.states import model_of
from rollwise.model.ties import points_lost
from rollwise.reading.game import Game
from rollwise.rules.lattice import Dice, Floats, Ints

#: In place of the points of a box that was filled before the start, if the card left them out.
_NOT_GIVEN = np.iinfo(np.int64).min


class ManyGames:
    def __init__(self, game: Game, count: int) -> None:
        self.game, self.model = game, model_of(game)
        self.all = np.arange(count)
        self.state = np.empty(count, np.int64)
        self.is_open = np.empty((count, len(game.boxes)), bool)
        self.points = np.empty((count, len(game.boxes)), np.int64)
        self.upper, self.total, self.extra_bonus = np.empty((3, count), np.int64)
        self.turns_left = np.empty(count, np.int64)
        self.dice = np.ones((count, game.dice), np.uint8)
        #: The bits of the dice that are held for the next roll.
        self.hold = np.empty(count, np.int64)
        #: All the rerolls in hand once the dice are rolled.
        self.rerolls = np.empty(count, np.int64)
        #: The bonus rolls in hand when the turn began.
        self._bonus_rolls = np.empty(count, np.int64)
        self._is_held = held_places(game.dice).astype(bool)
        #: For a row, the card that was last asked for. It serves a whole turn.
        self._cards: dict[int, Card] = {}
        self.start(self.all)

    def start(self, rows: Ints, card: Card | None = None) -> None:
        """Give these games an empty card, or one that has its upper sum and its total."""
        card = card or empty_card(self.game)
        state, is_open = state_of(card), [box.id in card.open for box in self.game.boxes]
        self.state[rows], self.rerolls[rows] = state, self.model.rerolls(state)
        self.is_open[rows], self.turns_left[rows] = is_open, len(card.open)
        self.points[rows] = [
            0 if flag else _NOT_GIVEN if points is None else points
            for points, flag in zip(card.points, is_open, strict=True)
        ]
        self.upper[rows], self.total[rows] = card.upper or 0, card.total or 0
        self._bonus_rolls[rows] = card.bonus_rolls
        self.extra_bonus[rows], self.hold[rows] = card.extra_bonus, 0
        self._cards.clear()

    def roll(self, rows: Ints, rng: np.random.Generator) -> None:
        # Held dice draw their numbers too. Seeded games depend on that.
        thrown = rng.integers(1, 7, (len(rows), self.game.dice), np.uint8)
        is_held = self._is_held.take(self.hold[rows], axis=0)
        self.dice[rows] = np.sort(np.where(is_held, self.dice.take(rows, axis=0), thrown))

    def play(self, rows: Ints, moves: Ints) -> None:
        holds = hold_count(self.game.dice)
        is_keep = moves < holds
        self.hold[rows] = moves * is_keep
        self.rerolls[rows] -= is_keep
        if not is_keep.all():
            self._fill(rows[~is_keep], moves[~is_keep] - holds)

    def _fill(self, rows: Ints, boxes: Ints) -> None:
        state, rolls = self.state[rows], roll_numbers(self.dice[rows])
        is_first = self.rerolls[rows] == self.model.rerolls(state)
        options = box_options(self.game, self.model.bits(state), rolls, is_first)
        self._take(rows, options[np.arange(len(rows)), boxes].astype(np.int64))

    def _take(self, rows: Any, option: Any) -> None:
        """End the turn with a legal option. Both are arrays, or both are numbers."""
        model, state, boxes = self.model, self.state[rows], self.model.box[option]
        after, gain = model.step(state, option, self.rerolls[rows])
        if self.game.bonus_rolls:
            self._bonus_rolls[rows] = self.bonus_rolls(rows)
        self.state[rows], self.rerolls[rows] = after, model.rerolls(after)
        self.is_open[rows, boxes], self.points[rows, boxes] = False, model.points[option]
        self.upper[rows] += model.points[option] * (boxes < model.uppers)
        self.extra_bonus[rows] += model.extra_bonus(state, option)
        self.total[rows] += gain
        self.turns_left[rows] -= 1

    def turn(self, rng: np.random.Generator) -> Iterator[Ints]:
        """One turn in every game. Each time, it rolls and gives the rows that must be played."""
        rows = self.all
        while len(rows):
            self.roll(rows, rng)
            before = self.turns_left[rows]
            yield rows
            rows = rows[self.turns_left[rows] == before]

    def to_the_end(self, rng: np.random.Generator) -> Iterator[Ints]:
        """As `turn`, for every turn of the game."""
        for _ in self.game.boxes:
            yield from self.turn(rng)

    def bonus_rolls(self, rows: Any) -> Any:
        """Those in hand. They are the last rerolls to be spent."""
        at_first = self._bonus_rolls[rows]
        return np.minimum(at_first, self.rerolls[rows]) if self.game.bonus_rolls else at_first

    def saved(self, rows: Any) -> Any:
        """The rerolls that were saved before this turn."""
        return self.model.carried(self.state[rows]) - self._bonus_rolls[rows]

    def rolls_left(self, rows: Any) -> Any:
        return self.rerolls[rows] - self.bonus_rolls(rows)

    def is_over(self) -> Flags:
        is_over: Flags = self.turns_left == 0
        return is_over

    def advice(self, rows: Ints, threads: int | None = None) -> BatchAdvice:
        """The value of every move, in points still to come."""
        dice, no_total = self.dice.take(rows, axis=0), np.zeros(len(rows))
        positions = Positions(self.state[rows], dice, self.rerolls[rows], no_total)
        return batch_advice(self.game, positions, threads)

    def cards(self, rows: Ints) -> CardArrays:
        return CardArrays(
            self.game,
            open=self.is_open.take(rows, axis=0),
            upper=self.upper[rows],
            armed=self.model.is_armed(self.state[rows]),
            total=self.total[rows],
            saved=self.saved(rows),
            bonus_rolls=self.bonus_rolls(rows),
        )

    def positions(self, rows: Ints) -> PositionArrays:
        cards, dice = arrays_of(self.cards(rows)), self.dice.take(rows, axis=0).astype(np.int64)
        return PositionArrays(self.game, **cards, dice=dice, rolls_left=self.rolls_left(rows))

    def card(self, row: int) -> Card:
        card = self._cards.get(row)
        if card is None or len(card.open) != self.turns_left.item(row):
            card = self._cards[row] = self._new_card(row)
        if (in_hand := self.rerolls.item(row)) < card.bonus_rolls:
            return card_at(card, Moment(in_hand, False, in_hand))
        return card

    def _new_card(self, row: int) -> Card:
        is_open, points = self.is_open[row].tolist(), self.points[row].tolist()
        return Card(
            self.game,
            tuple(box.id for box, flag in zip(self.game.boxes, is_open, strict=True) if flag),
            tuple(
                None if flag or held == _NOT_GIVEN else held
                for held, flag in zip(points, is_open, strict=True)
            ),
            self.upper.item(row),
            self.total.item(row),
            self.extra_bonus.item(row),
            int(self.saved(row)),
            self.game.bonus_rolls - self._bonus_rolls.item(row),
        )

    def position(self, row: int) -> tuple[Card, Dice, int]:
        """One game's card, roll and rolls left."""
        card, rerolls = self.card(row), self.rerolls.item(row)
        return card, tuple(self.dice[row].tolist()), rerolls - card.bonus_rolls

    def moment(self, row: int) -> Moment:
        card, _, rolls_left = self.position(row)
        return moment_of(card, rolls_left)


def loss_of(advice: BatchAdvice, moves: Ints) -> Floats:
    """The loss of one move in each position."""
    each = np.arange(len(moves))
    return points_lost(advice.values[each, advice.best], advice.values[each, moves])
