"""Train Stable-Baselines3's MaskablePPO on Rollwise-v1, by the manual's recipe, and grade it.

It needs `pip install sb3-contrib`, which brings PyTorch. Give the number of steps to train longer.
"""

import sys
import time

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from common import own_tables

ID, GAME = "rollwise.gym:Rollwise-v1", "yahtzee"
STEPS, GAMES = 200_000, 200
LEAST_GAIN = 25


def mean_return(model, **keywords):
    """With the half width of its 95% interval. Untrained, the model plays at random."""
    env, returns = gymnasium.make(ID, game=GAME, **keywords), np.zeros(GAMES)
    for seed in range(GAMES):
        (observation, _), is_over = env.reset(seed=seed), False
        while not is_over:
            masks, is_trained = env.unwrapped.action_masks(), model.num_timesteps > 0
            action, _ = model.predict(observation, action_masks=masks, deterministic=is_trained)
            observation, reward, is_over, _, _ = env.step(action)
            returns[seed] += reward
    return returns.mean(), 1.96 * returns.std(ddof=1) / GAMES**0.5


def trained(steps, **keywords):
    envs = make_vec_env(ID, n_envs=32, seed=0, env_kwargs={"game": GAME, **keywords})
    envs = VecNormalize(envs, norm_obs=False)
    model = MaskablePPO(
        "MlpPolicy", envs, n_steps=128, batch_size=512, n_epochs=4, gamma=0.8, learning_rate=3e-3
    )
    return model.learn(steps)


def main(steps):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    check_env(gymnasium.make(ID, game=GAME, opponent="easy"))
    before, margin = mean_return(trained(0))
    print(f"At random: {before:.0f} ± {margin:.0f} points")
    start = time.process_time()
    model = trained(steps)
    taken = time.process_time() - start
    after, margin = mean_return(model)
    print(f"After {steps:,} steps and {taken:.0f} CPU seconds: {after:.0f} ± {margin:.0f} points")
    print(f"Against an opponent it ran for {trained(1, opponent='easy').num_timesteps:,} steps")
    if after < before + LEAST_GAIN:
        sys.exit(f"Training should gain at least {LEAST_GAIN} points.")


if __name__ == "__main__":
    with own_tables():
        main(int(sys.argv[1]) if sys.argv[1:] else STEPS)
