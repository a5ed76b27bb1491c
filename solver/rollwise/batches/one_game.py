"""`ManyGames` for a single game, where each call of numpy would cost more than its work."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from rollwise.batches.batch import BatchAdvice
from rollwise.batches.many_games import ManyGames
from rollwise.model.move_numbers import hold_count
from rollwise.model.positions import Positions
from rollwise.native.executors import executor
from rollwise.reading.game import Game
from rollwise.rules.lattice import Ints, lattice
from rollwise.store.points import points_table


class OneGame(ManyGames):
    """A single game, faster than `ManyGames` of one, with the same dice and values for a seed."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, 1)
        self._holds = hold_count(game.dice)
        values = np.empty((1, self._holds + self.model.boxes))
        self._advice = BatchAdvice(values, np.empty(1, np.int64), self._holds)

    def roll(self, rows: Ints, rng: np.random.Generator) -> None:
        dice = rng.integers(1, 7, self.game.dice, np.uint8).tolist()
        if hold := self.hold.item():
            for place, die in enumerate(self.dice[0].tolist()):
                if (hold >> place) & 1:
                    dice[place] = die
        self.dice[0] = sorted(dice)

    def play(self, rows: Ints, moves: Ints) -> None:
        move = moves.item()
        if move < self._holds:
            self.hold[0] = move
            self.rerolls[0] -= 1
        else:
            self.hold[0] = 0
            self._take(0, self._option(move - self._holds))

    def _option(self, box: int) -> int:
        model, state = self.model, self.state.item()
        roll = lattice(model.dice).roll_number(tuple(self.dice[0].tolist()))
        is_first = model.has_first_roll_scores and self.rerolls.item() == model.rerolls(state)
        options = model.by_roll[int(is_first), :, roll]
        *others, last = dict.fromkeys(options[model.box[options] == box].tolist())
        # The move is legal, so if no other option is allowed then the last one is.
        return int(next((option for option in others if model.allows(state, option)), last))

    def advice(self, rows: Ints, threads: int | None = None) -> BatchAdvice:
        """The next call writes over these arrays."""
        self._work_out_advice()
        return self._advice

    @cached_property
    def _work_out_advice(self) -> Callable[[], None]:
        position = Positions(self.state, self.dice, self.rerolls, np.zeros(1))
        values, best, _ = self._advice
        return executor().bind_positions(points_table(self.game), position, values, best)

    def __getstate__(self) -> dict[str, Any]:
        # The kernel is bound to the addresses of this game's arrays, so a copy needs its own.
        return {name: part for name, part in vars(self).items() if name != "_work_out_advice"}
