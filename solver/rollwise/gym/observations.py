"""What an agent sees of its game. `rows` is one game's number, or a slice of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from rollwise.batches.many_games import ManyGames
from rollwise.cards.card import box_points
from rollwise.model.states import Model, model_of
from rollwise.reading.game import Game

#: A network learns best from inputs near 1, so the flat array gives points in hundreds.
_UNITS = {"upper": 100, "total": 100}
_OF_THE_ROLL = ("dice", "rolls_left")
#: [pips, face]: 1 where they are the same.
_FACES = np.eye(7, dtype=np.float32)[:, 1:].copy()
#: How to read each part. A game has only some of them.
_PARTS: dict[str, Callable[[ManyGames, Any], Any]] = {
    "dice": lambda games, rows: games.dice[rows],
    "open": lambda games, rows: games.is_open[rows],
    "upper": lambda games, rows: games.upper[rows],
    "armed": lambda games, rows: games.model.is_armed(games.state[rows]),
    "total": lambda games, rows: games.total[rows],
    "rolls_left": ManyGames.rolls_left,
    "saved": ManyGames.saved,
    "bonus_rolls": ManyGames.bonus_rolls,
}


def total_range(model: Model) -> tuple[int, int]:
    """A range that holds the total at any point of a game, not only at its end."""
    # A bonus that is certain is in the bounds, but not in the total until it is paid.
    first = model.first_state
    least, most = model.bounds(np.array([first, model.with_bonus_settled(first)]))
    earned = model.upper.earned
    return int(least.min() + min(earned.min(), 0)), int(most.max() + max(earned.max(), 0))


def _part_spaces(game: Game) -> dict[str, Any]:
    model = model_of(game)
    uppers = [box_points(game, box) for box in range(model.uppers)]
    most_saved = model.budget.most_saved(model.boxes, model.boxes)
    most_free = max(model.budget.free(turns_left) for turns_left in range(1, model.boxes + 1))

    def between(low: int, high: int) -> spaces.Box:
        # Gymnasium warns of a range that has only one number.
        return spaces.Box(low, max(high, low + 1), (), np.int64)

    parts = {
        "dice": spaces.Box(1, 6, (game.dice,), np.int64),
        "open": spaces.MultiBinary(model.boxes),
        "upper": between(
            sum(min(points[0], 0) for points in uppers),
            sum(max(points[-1], 0) for points in uppers),
        ),
        "armed": between(0, 1),
        "total": between(*total_range(model)),
        "rolls_left": between(0, most_free + most_saved),
    }
    if game.save_rerolls:
        parts["saved"] = between(0, most_saved)
    if game.bonus_rolls:
        parts["bonus_rolls"] = between(0, game.bonus_rolls)
    return parts


class Named:
    """The arrays that `advise_batch` takes, by their names."""

    def __init__(self, game: Game, players: int) -> None:
        self.space = spaces.Dict(_part_spaces(game))
        self._types = {name: part.dtype for name, part in self.space.items()}

    def observe(self, sides: list[ManyGames], rows: Any) -> dict[str, Any]:
        [games] = sides
        return {
            name: np.array(_PARTS[name](games, rows), kind) for name, kind in self._types.items()
        }


class _Field(NamedTuple):
    name: str
    #: Where it is in the flat array: one index, or a slice.
    place: int | slice


class Flat:
    """One array: each die's face, how many dice show each face, the rolls left, and each card."""

    def __init__(self, game: Game, players: int) -> None:
        parts = _part_spaces(game)
        self._dice, self._counts = slice(6 * game.dice), slice(6 * game.dice, 6 * game.dice + 6)
        self._each_die = np.ones(game.dice, np.float32)
        #: For each number in the array: its least, its most and its unit.
        limits = [(0, 1, 1)] * 6 * game.dice + [(0, game.dice, 1)] * 6

        def add(name: str) -> _Field:
            start, part = len(limits), parts[name]
            if isinstance(part, spaces.MultiBinary):
                limits.extend([(0, 1, 1)] * part.shape[0])
                return _Field(name, slice(start, len(limits)))
            limits.append((int(part.low), int(part.high), _UNITS.get(name, 1)))
            return _Field(name, start)

        of_a_card = [name for name in parts if name not in _OF_THE_ROLL]
        names = [["rolls_left", *of_a_card]] + [of_a_card] * (players - 1)
        #: [player]
        self._fields = [[add(name) for name in some] for some in names]
        low, high, self._units = np.array(limits, np.float32).T.copy()
        self.space = spaces.Box(low / self._units, high / self._units, dtype=np.float32)

    def observe(self, sides: list[ManyGames], rows: Any) -> Any:
        faces = _FACES.take(sides[0].dice[rows], axis=0)
        count = faces.shape[:-2]
        flat = np.empty((*count, len(self._units)), np.float32)
        flat[..., self._dice] = faces.reshape(*count, -1)
        flat[..., self._counts] = self._each_die @ faces
        for games, fields in zip(sides, self._fields, strict=True):
            for name, place in fields:
                flat[..., place] = _PARTS[name](games, rows)
        flat /= self._units
        return flat
