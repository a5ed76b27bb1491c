"""The environments of one game."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np

from rollwise.base.sentences import say
from rollwise.base.text import whole
from rollwise.batches.arrays import Flags
from rollwise.batches.one_game import OneGame
from rollwise.gym.episodes import Episodes, checked_render_mode, worst_legal
from rollwise.gym.observations import Flat, Named
from rollwise.model.ties import POINTS_TIE
from rollwise.reading.game import GameLike
from rollwise.rules.lattice import Floats
from rollwise.simulation.policies import Policy

_AN_ACTION = say("An action")


class _OneEnv(gymnasium.Env[Any, Any]):
    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        view: type[Flat | Named],
        game: GameLike,
        opponent: Policy | None,
        render_mode: str | None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._episodes = Episodes(game, OneGame, opponent)
        self._view = view(self._episodes.game, len(self._episodes.sides))
        self.observation_space = self._view.space
        self.action_space = gymnasium.spaces.Discrete(self._episodes.moves)
        #: Each move's value, or -inf if it is not legal, as all are while no game is on.
        self._values: Floats = np.full(self._episodes.moves, -np.inf)
        self._best_value = -np.inf

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.start(self._episodes.own.all, options, self.np_random)
        return self._roll()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episodes, games = self._episodes, self._episodes.own
        if self._best_value == -np.inf:
            raise gymnasium.error.ResetNeeded("No game is on: call reset.")
        move = whole(action, _AN_ACTION, 0, episodes.moves - 1)
        is_illegal = self._values.item(move) == -np.inf
        if is_illegal:
            move = int(worst_legal(self._values))
        loss = self._best_value - self._values.item(move)

        before = episodes.earned(0)
        games.play(games.all, np.array([move]))
        episodes.let_opponent_play(self.np_random)
        observation, info = self._roll()
        info |= {"loss": loss if loss > POINTS_TIE else 0.0, "illegal": is_illegal}
        is_over = not games.turns_left.item()
        return observation, float(episodes.earned(0) - before), is_over, False, info

    def action_masks(self) -> Flags:
        """Whether each action is legal now, as MaskablePPO asks for it."""
        return self._values > -np.inf

    def render(self) -> Any:
        return self._episodes.shown(0) if self.render_mode else None

    def _roll(self) -> tuple[Any, dict[str, Any]]:
        games = self._episodes.own
        if games.turns_left.item():
            games.roll(games.all, self.np_random)
            advice = games.advice(games.all)
            self._values = advice.values[0]
            self._best_value = self._values.item(advice.best.item())
        else:
            self._values, self._best_value = np.full(len(self._values), -np.inf), -np.inf
        observation = self._view.observe(self._episodes.sides, 0)
        return observation, {"action_mask": self.action_masks().view(np.int8)}


class RollwiseEnv(_OneEnv):
    """Rollwise-v0: one player's game, seen as named arrays."""

    def __init__(self, game: GameLike = None, render_mode: str | None = None) -> None:
        super().__init__(Named, game, None, render_mode)


class FlatEnv(_OneEnv):
    """Rollwise-v1: a game alone or against a policy, seen as one array."""

    def __init__(
        self, game: GameLike = None, opponent: Policy | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__(Flat, game, opponent, render_mode)
