"""Any scorecard game for Gymnasium: `gymnasium.make("rollwise.gym:Rollwise-v0", game="yahtzee")`.

An observation has the arrays that `advise_batch` takes, an action is a move's number, and the
reward is the points gained. `gymnasium.make_vec` steps many games as arrays.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollwise.base.errors import InputError
from rollwise.base.text import counted, quoted, whole
from rollwise.batches.arrays import Flags, arrays_of
from rollwise.batches.batch import BatchAdvice
from rollwise.batches.many_games import ManyGames, loss_of
from rollwise.cards.card import box_points
from rollwise.model.move_numbers import hold_count
from rollwise.model.states import model_of
from rollwise.reading.game import Game, GameLike, game as find_game
from rollwise.rules.dice import show_dice
from rollwise.rules.lattice import Floats
from rollwise.store.points import points_table

try:
    import gymnasium
except ImportError:
    raise ImportError("rollwise.gym needs the extra gym: run `pip install gymnasium`.") from None
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

__all__ = ["RollwiseEnv", "RollwiseVectorEnv"]

MAX_ENVS = 1_000_000

Arrays = dict[str, Any]


def _observation_space(game: Game) -> spaces.Dict:
    model = model_of(game)
    uppers = [box_points(game, box) for box in range(model.uppers)]
    most_saved = model.budget.most_saved(model.boxes, model.boxes)

    def between(low: int, high: int) -> spaces.Box:
        # Gymnasium warns of a range that has only one number.
        return spaces.Box(low, max(high, low + 1), (), np.int64)

    parts: dict[str, spaces.Space[Any]] = {
        "dice": spaces.Box(1, 6, (game.dice,), np.int64),
        "open": spaces.MultiBinary(model.boxes),
        "upper": between(
            sum(min(points[0], 0) for points in uppers),
            sum(max(points[-1], 0) for points in uppers),
        ),
        "armed": between(0, 1),
        "total": between(*_total_range(game)),
        "rolls_left": between(0, game.rolls - 1 + most_saved),
    }
    return spaces.Dict(parts | ({"saved": between(0, most_saved)} if model.budget.saves else {}))


def _total_range(game: Game) -> tuple[int, int]:
    """A range that holds the total at any point of a game, not only at its end."""
    model = model_of(game)
    least, most = model.bounds(model.first_state)
    earned = model.upper.earned
    return int(least + min(earned.min(), 0)), int(most + max(earned.max(), 0))


class _Steps(NamedTuple):
    observation: Arrays
    reward: Floats
    is_over: Flags
    info: Arrays


class _Episodes:
    """What both environments do. A game that is over starts again with its next step."""

    def __init__(self, game: GameLike, count: int, threads: int | None) -> None:
        rules = find_game(game)
        points_table(rules)
        self.games, self.threads = ManyGames(rules, count), threads
        self.observation_space = _observation_space(rules)
        self.moves = hold_count(rules.dice) + len(rules.boxes)
        #: The games that wait for a move, and every move's value in them.
        self._rows = self.games.all
        self._advice: BatchAdvice | None = None

    def reset(self, rng: np.random.Generator) -> tuple[Arrays, Arrays]:
        self.games.start(self.games.all)
        return self._roll(rng)

    def step(self, actions: ArrayLike, rng: np.random.Generator) -> _Steps:
        games, rows, advice = self.games, self._rows, self._advice
        if advice is None:
            raise gymnasium.error.ResetNeeded("Call reset before the first step.")
        moves, count = self._numbers(actions)[rows], len(games.all)
        # Gymnasium's tools draw actions without the mask, so an illegal one cannot be an error.
        # The worst legal move in its place ends every game, and never pays.
        is_illegal = advice.values[np.arange(len(rows)), moves] == -np.inf
        values = advice.values[is_illegal]
        moves[is_illegal] = np.where(values > -np.inf, values, np.inf).argmin(axis=1)

        loss, illegal = np.zeros(count), np.zeros(count, bool)
        loss[rows], illegal[rows] = loss_of(advice, moves), is_illegal
        games.start(np.flatnonzero(games.is_over()))
        before = games.total.astype(float)
        games.play(rows, moves)
        observation, info = self._roll(rng)
        info |= {"loss": loss, "illegal": illegal}
        return _Steps(observation, games.total - before, games.is_over(), info)

    def _numbers(self, actions: ArrayLike) -> NDArray[np.int64]:
        numbers, count = np.asarray(actions), len(self.games.all)
        if numbers.shape != (count,) or numbers.dtype.kind not in "iu":
            raise InputError(
                f"Give an integer for each of {counted(count, 'game')}, "
                f"not {numbers.dtype.name} of shape {numbers.shape}."
            )
        for extreme in (numbers.min(), numbers.max()):
            whole(extreme, "An action", 0, self.moves - 1)
        return numbers.astype(np.int64)

    def _roll(self, rng: np.random.Generator) -> tuple[Arrays, Arrays]:
        games = self.games
        self._rows = np.flatnonzero(~games.is_over())
        games.roll(self._rows, rng)
        self._advice = games.advice(self._rows, self.threads)
        mask = np.zeros((len(games.all), self.moves), np.int8)
        mask[self._rows] = self._advice.legal
        arrays, parts = arrays_of(games.positions(games.all)), self.observation_space.spaces
        observation = {key: np.asarray(arrays[key], part.dtype) for key, part in parts.items()}
        return observation, {"action_mask": mask}


class RollwiseEnv(gymnasium.Env[Arrays, Any]):
    """One game."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, game: GameLike = None, render_mode: str | None = None) -> None:
        if render_mode not in (None, "ansi"):
            raise InputError(f'`render_mode=` can only be "ansi", not {quoted(render_mode)}.')
        self._episodes, self.render_mode = _Episodes(game, 1, 1), render_mode
        self.observation_space = self._episodes.observation_space
        self.action_space = spaces.Discrete(self._episodes.moves)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Arrays]:
        super().reset(seed=seed)
        observation, info = self._episodes.reset(self.np_random)
        return _only_row(observation), _only_row(info)

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Arrays]:
        if self._episodes.games.is_over()[0]:
            raise gymnasium.error.ResetNeeded("The game is over: call reset.")
        number = whole(action, "An action", 0, self._episodes.moves - 1)
        observation, reward, is_over, info = self._episodes.step([number], self.np_random)
        facts = _only_row(info) | {key: info[key].item() for key in ("loss", "illegal")}
        return _only_row(observation), reward.item(), is_over.item(), False, facts

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        card, dice, rolls_left = self._episodes.games.position(0)
        roll = f"dice {show_dice(dice)}, rolls left {rolls_left}" if card.open else "game over"
        return f'{roll}, total {card.total}, card "{card}"\n'


def _only_row(arrays: Arrays) -> Arrays:
    return {key: array[0, ...] for key, array in arrays.items()}


class RollwiseVectorEnv(VectorEnv[Arrays, Any, Any]):
    """Many games as arrays. They draw their dice from one stream, so they take one seed."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self, num_envs: int = 1, game: GameLike = None, threads: int | None = None
    ) -> None:
        self.num_envs = whole(num_envs, "`num_envs=`", 1, MAX_ENVS)
        self._episodes = _Episodes(game, self.num_envs, threads)
        self.single_observation_space = self._episodes.observation_space
        self.single_action_space = spaces.Discrete(self._episodes.moves)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Arrays]:
        if options and "reset_mask" in options:
            raise InputError("Finished games start again by themselves: leave out reset_mask.")
        super().reset(seed=seed)
        observation, info = self._episodes.reset(self.np_random)
        return observation, self._for_all(info)

    def step(self, actions: Any) -> tuple[Arrays, Floats, Flags, Flags, Arrays]:
        observation, reward, is_over, info = self._episodes.step(actions, self.np_random)
        return observation, reward, is_over, np.zeros_like(is_over), self._for_all(info)

    def _for_all(self, info: Arrays) -> Arrays:
        """Beside each key, Gymnasium wants flags for the games that have it."""
        return info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}


gymnasium.register(
    "Rollwise-v0",
    entry_point="rollwise.gym:RollwiseEnv",
    vector_entry_point="rollwise.gym:RollwiseVectorEnv",
)
