"""`ManyGames` for a game with columns, whose cards have no numbers and are advised one by one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn

import numpy as np

from rollwise.advice.advise import advice_at
from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.batches.batch import BatchAdvice
from rollwise.cards.card import Card, empty_card, filled, first_moment, scoring
from rollwise.cards.moves import Announce, Keep, move_number, moves_after_holds, numbered_move
from rollwise.model.move_numbers import hold_count
from rollwise.reading.game import Game
from rollwise.rules.lattice import Dice, Ints


class CardGames:
    def __init__(self, game: Game, count: int) -> None:
        self.game = game
        self.dice = np.ones((count, game.dice), np.uint8)
        self._cards = [empty_card(game)] * count
        self._moments = list(map(first_moment, self._cards))
        #: For each game, the dice that stay for the next roll.
        self._kept: list[Dice] = [()] * count

    @property
    def total(self) -> Ints:
        return np.array([card.total for card in self._cards], np.int64)

    def turn(self, rng: np.random.Generator) -> Iterator[Ints]:
        """One turn in every game. Each time, it rolls and gives the rows that must be played."""
        rows, turn = list(range(len(self._cards))), self._cards[0].turn
        while rows:
            for row in rows:
                thrown = rng.integers(1, 7, self.game.dice - len(self._kept[row])).tolist()
                self.dice[row] = sorted([*self._kept[row], *thrown])
            yield np.array(rows, np.int64)
            rows = [row for row in rows if self._cards[row].turn == turn]

    def play(self, rows: Ints, moves: Ints) -> None:
        for row, number in zip(rows.tolist(), moves.tolist(), strict=True):
            (card, roll, _), now = self.position(row), self._moments[row]
            move = numbered_move(number, roll, self.game)
            if isinstance(move, Keep):
                kept, now = move.dice, now.after_keep()
            elif isinstance(move, Announce):
                kept, card = roll, card.announce(move.box)
            else:
                box = number - hold_count(self.game.dice)
                kept, card = (), filled(card, scoring(card, box, roll, now), now)
                now = first_moment(card)
            self._cards[row], self._moments[row], self._kept[row] = card, now, kept

    def advice(self, rows: Ints, threads: int | None = None) -> BatchAdvice:
        holds = hold_count(self.game.dice)
        values = np.full((len(rows), holds + len(moves_after_holds(self.game))), -np.inf)
        best = np.zeros(len(rows), np.int64)
        for n, row in enumerate(rows.tolist()):
            card, roll, _ = self.position(row)
            moves = advice_at(card, roll, self._moments[row]).moves
            numbers = [move_number(ranked.move, roll, self.game) for ranked in moves]
            values[n, numbers], best[n] = [ranked.value for ranked in moves], numbers[0]
        return BatchAdvice(values, best, holds)

    def card(self, row: int) -> Card:
        return self._cards[row]

    def position(self, row: int) -> tuple[Card, Dice, int]:
        """One game's card, roll and rolls left."""
        return self._cards[row], tuple(self.dice[row].tolist()), self._moments[row].rolls_left

    def cards(self, rows: Ints) -> NoReturn:
        raise InputError(
            say("Arrays cannot hold the cards of {game}.", game=self.game.name),
            code="not-for-columns",
            fix=say("Write the policy as a function of the card, the dice and the rolls left."),
        )

    positions = cards
