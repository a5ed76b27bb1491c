"""The environments of many games, which are stepped as arrays."""

from __future__ import annotations

from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, say, say_counted
from rollwise.base.text import whole
from rollwise.batches.arrays import Flags
from rollwise.batches.batch import BatchAdvice
from rollwise.batches.many_games import ManyGames, loss_of
from rollwise.gym.episodes import Episodes, checked_render_mode, worst_legal
from rollwise.gym.observations import Flat, Named
from rollwise.reading.game import GameLike
from rollwise.rules.lattice import Floats, Ints
from rollwise.simulation.policies import Policy

MAX_ENVS = 1_000_000
_NO_STEP_LIMIT = 2**62

Arrays = dict[str, Any]


class _ManyEnvs(VectorEnv[Any, Any, Any]):
    """The games draw their dice from one stream, so they take one seed.

    A game that has ended starts again with its next step.
    """

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": ["ansi"],
        "render_fps": 1,
    }

    def __init__(
        self,
        view: type[Flat | Named],
        num_envs: int,
        game: GameLike,
        opponent: Policy | None,
        threads: int | None,
        /,
        *,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,  # Gymnasium has no checker for this form.
    ) -> None:
        self.num_envs = whole(num_envs, Argument("num_envs"), 1, MAX_ENVS)
        self.render_mode, self._threads = checked_render_mode(render_mode), threads
        self._most_steps = _NO_STEP_LIMIT
        if max_episode_steps not in (None, -1):
            what = Argument("max_episode_steps")
            self._most_steps = whole(max_episode_steps, what, 1, _NO_STEP_LIMIT)
        self._episodes = Episodes(game, partial(ManyGames, count=self.num_envs), opponent, threads)
        self._view = view(self._episodes.game, len(self._episodes.sides))
        self.single_observation_space = self._view.space
        self.single_action_space = gymnasium.spaces.Discrete(self._episodes.moves)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._steps = np.zeros(self.num_envs, np.int64)
        #: The games that wait for a move, and every move's value in them.
        self._rows = self._episodes.own.all
        self._advice: BatchAdvice | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Arrays]:
        super().reset(seed=seed)
        self._episodes.start(self._episodes.own.all, options, self.np_random)
        self._steps[:] = 0
        return self._roll({})

    def step(self, actions: Any) -> tuple[Any, Floats, Flags, Flags, Arrays]:
        episodes, games, rows, advice = self._episodes, self._episodes.own, self._rows, self._advice
        if advice is None:
            raise gymnasium.error.ResetNeeded("Call reset before the first step.")
        moves = self._numbers(actions)[rows]
        is_illegal = advice.values[np.arange(len(rows)), moves] == -np.inf
        moves[is_illegal] = worst_legal(advice.values[is_illegal])
        loss, illegal = np.zeros(self.num_envs), np.zeros(self.num_envs, bool)
        loss[rows], illegal[rows] = loss_of(advice, moves), is_illegal

        has_ended = games.is_over() | (self._steps == self._most_steps)
        before = episodes.earned(games.all)
        games.play(rows, moves)
        episodes.start(np.flatnonzero(has_ended), None, self.np_random)
        reward = np.where(has_ended, 0.0, episodes.earned(games.all) - before)
        self._steps = np.where(has_ended, 0, self._steps + 1)
        loss[has_ended], illegal[has_ended] = 0, False
        observation, info = self._roll({"loss": loss, "illegal": illegal})
        return observation, reward, games.is_over(), self._steps == self._most_steps, info

    def action_masks(self) -> Flags:
        """[game, action]: whether it is legal now."""
        masks = np.zeros((self.num_envs, self._episodes.moves), bool)
        if self._advice is not None:
            masks[self._rows] = self._advice.legal
        return masks

    def render(self) -> Any:
        return tuple(map(self._episodes.shown, range(self.num_envs))) if self.render_mode else None

    def _numbers(self, actions: ArrayLike) -> Ints:
        numbers = np.asarray(actions)
        if numbers.shape != (self.num_envs,) or numbers.dtype.kind not in "iu":
            raise InputError(
                say(
                    "The actions are {kind} of shape {shape}.",
                    kind=numbers.dtype.name,
                    shape=str(numbers.shape),
                ),
                code="bad-shape",
                fix=say_counted(
                    "Give an array of {count:,} integer.",
                    "Give an array of {count:,} integers, one for each game.",
                    self.num_envs,
                ),
            )
        for extreme in (numbers.min(), numbers.max()):
            whole(extreme, say("An action"), 0, self._episodes.moves - 1)
        return numbers.astype(np.int64)

    def _roll(self, facts: Arrays) -> tuple[Any, Arrays]:
        games = self._episodes.own
        self._rows = np.flatnonzero(~games.is_over())
        games.roll(self._rows, self.np_random)
        self._advice = games.advice(self._rows, self._threads)
        info = {"action_mask": self.action_masks().view(np.int8)} | facts
        # Beside each key, Gymnasium wants flags for the games that have it.
        info |= {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return self._view.observe(self._episodes.sides, slice(None)), info


class RollwiseVectorEnv(_ManyEnvs):
    """Many of Rollwise-v0. The other keywords are those of `gymnasium.make`."""

    def __init__(
        self, num_envs: int = 1, game: GameLike = None, threads: int | None = None, **usual: Any
    ) -> None:
        super().__init__(Named, num_envs, game, None, threads, **usual)


class FlatVectorEnv(_ManyEnvs):
    """Many of Rollwise-v1. The other keywords are those of `gymnasium.make`."""

    def __init__(
        self,
        num_envs: int = 1,
        game: GameLike = None,
        opponent: Policy | None = None,
        threads: int | None = None,
        **usual: Any,
    ) -> None:
        super().__init__(Flat, num_envs, game, opponent, threads, **usual)
