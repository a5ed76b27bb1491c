"""The environment against a plain wrapper round `Match`, and sampling against labelling."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

import rollwise
from common import in_turn, own_tables, ratio, seconds, spread

GAME, ID = "yahtzee", "rollwise.gym:Rollwise-v0"
ENVS, VECTOR_STEPS, SINGLE_STEPS = 4096, 100, 2000
POSITIONS = 1_000_000
LEAST_GAIN = 30


class MatchEnv:
    """What a user would write: a mask from `score`, and the loss from the advice if wanted."""

    def __init__(self, with_loss):
        self.with_loss, self.games = with_loss, 0
        self.boxes = {box.id: 31 + n for n, box in enumerate(rollwise.game(GAME).boxes)}

    def reset(self):
        self.games += 1
        self.match = rollwise.Match.start(GAME, seed=self.games).roll()
        return self._observe()

    def step(self, action):
        before, info = self.match, {}
        self.match = before.play(action)
        if self.with_loss:
            played = self.match.steps[-1].move
            info["loss"] = next(m.loss for m in before.advice().moves if m.move == played)
        reward = self.match.cards[0].total - before.cards[0].total
        if self.match.is_over:
            return None, reward, True, False, info
        self.match = self.match.roll()
        observation, more = self._observe()
        return observation, reward, False, False, info | more

    def _observe(self):
        step, mask = self.match.pending, np.zeros(44, np.int8)
        mask[:31] = step.rolls_left > 0
        mask[[self.boxes[score.box] for score in rollwise.score(step.dice, card=step.card)]] = 1
        is_open = [box in step.card.open for box in self.boxes]
        observation = np.array([*step.dice, *is_open, step.card.upper, step.rolls_left])
        return observation, {"action_mask": mask}


def at_random(mask, noise):
    return (mask * noise).argmax(axis=-1)


def run_single(env, noise):
    _, info = env.reset()
    for step in range(SINGLE_STEPS):
        _, _, is_over, _, info = env.step(at_random(info["action_mask"], noise[step]))
        if is_over:
            _, info = env.reset()


def run_vector(envs, noise):
    """Returns the moves that were made, which leaves out the steps that only start a new game."""
    (_, info), moves = envs.reset(seed=0), 0
    for step in range(VECTOR_STEPS):
        moves += info["action_mask"].any(axis=1).sum()
        *_, info = envs.step(at_random(info["action_mask"], noise[step : step + ENVS]))
    return moves


def environments():
    noise = np.random.default_rng(0).integers(1, 128, (ENVS + VECTOR_STEPS, 44), np.int8)
    singles = {
        "wrapper round Match, with the loss": MatchEnv(with_loss=True),
        "wrapper round Match, without the loss": MatchEnv(with_loss=False),
        "one environment": gymnasium.make(ID, game=GAME),
    }
    vectors = {
        f"{ENVS:,} environments, one thread": gymnasium.make_vec(ID, ENVS, game=GAME, threads=1),
        f"{ENVS:,} environments, all cores": gymnasium.make_vec(ID, ENVS, game=GAME),
    }
    steps = dict.fromkeys(singles, SINGLE_STEPS)
    steps |= {name: run_vector(envs, noise) for name, envs in vectors.items()}
    works = {name: partial(run_single, env, noise) for name, env in singles.items()}
    works |= {name: partial(run_vector, envs, noise) for name, envs in vectors.items()}
    each = {name: np.array(times) / steps[name] for name, times in in_turn(5, **works).items()}
    with_loss, without_loss, *_ = each.values()
    for name, times in each.items():
        print(
            f"{name}: {1 / np.median(times):,.0f} steps a second, {ratio(with_loss, times):.1f}x "
            f"the wrapper with the loss and {ratio(without_loss, times):.1f}x without"
        )
    if max(ratio(with_loss, each[name]) for name in vectors) < LEAST_GAIN:
        sys.exit(f"The vector form should be at least {LEAST_GAIN} times as fast as the wrapper.")


def sampling():
    sample = partial(rollwise.sample_positions, POSITIONS, game=GAME)
    times = in_turn(3, sample=sample, label=partial(rollwise.advise_batch, sample()))
    print(
        f"{POSITIONS:,} positions: sampled in {spread(times['sample'], 1, 's')}, labelled in "
        f"{spread(times['label'], 1, 's')}: {ratio(times['sample'], times['label']):.1f}x"
    )


def example():
    script = Path(__file__).parent.parent / "seeds" / "bots" / "learn.py"
    taken = seconds(lambda: subprocess.run([sys.executable, script], check=True))
    print(f"{script.name} took {taken:.1f} s")


if __name__ == "__main__":
    with own_tables():
        environments()
        sampling()
        example()
