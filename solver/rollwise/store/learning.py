"""A run of learning: where it starts, how long it goes on, and what it stores."""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from rollwise.base.progress import Meter, Progress, Solving
from rollwise.base.sentences import say
from rollwise.model.columns.cards import column_model
from rollwise.model.columns.fitting import first_net
from rollwise.model.columns.net import LearnedValues, Net
from rollwise.native.columns.learning import FIRST_WEIGHTS, Learner, measured
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.learned import GOAL, open_learned, save_learned
from rollwise_tables import DamagedTableError

_SECONDS_BETWEEN_CHECKPOINTS = 30
#: For each game that is learned from, this share of a game measures the result.
_MEASURED = 0.05
_FEWEST_MEASURED, _MOST_MEASURED = 200, 20_000


class Effort(NamedTuple):
    """How much to learn: for so many seconds, or from so many games."""

    seconds: float | None
    games: int | None
    seed: int


class Run(NamedTuple):
    """The same start, seed and count of games give the same values again."""

    values: LearnedValues
    games: int
    seconds: float
    #: False if it played no better than the table that was there. `values` is then that table's.
    is_stored: bool


def learn(
    rules: Rules,
    stored: LearnedValues | None,
    effort: Effort,
    threads: int | None,
    progress: Progress | None,
) -> Run:
    """Go on from a checkpoint, or else from the stored values, or else from nothing."""
    start = _checkpoint(rules) or stored
    random = np.random.default_rng([effort.seed, FIRST_WEIGHTS])
    net = start.net if start else first_net(column_model(rules), random)
    with Meter(progress, Solving(say("Learning {game}", game=rules.name)), 1) as meter:
        # This compiles the kernel before the clock starts.
        measured(net, 2, effort.seed, threads)
        began = time.monotonic()
        learned = _learned(rules, net, effort, threads, meter)
        games = learned.games - net.games
        count = min(max(int(games * _MEASURED), _FEWEST_MEASURED), _MOST_MEASURED)
        values = measured(learned, count, effort.seed, threads)
        seconds = time.monotonic() - began
    if stored is not None and not _is_better(values, stored):
        files.remove_checkpoints(rules, GOAL)
        return Run(stored, games, seconds, False)
    save_learned(rules, values, seconds)
    files.remove_checkpoints(rules, GOAL)
    return Run(values, games, seconds, True)


def _is_better(new: LearnedValues, old: LearnedValues) -> bool:
    """Only a gain beyond the margin counts, so that a short run cannot spoil a long one."""
    return new.strength.mean - new.strength.margin > old.strength.mean


def _learned(rules: Rules, net: Net, effort: Effort, threads: int | None, meter: Meter) -> Net:
    """The first half of the games is at full pace, which then falls to 0.

    So a run that is given a time need not know its count of games until half of the time is gone,
    and is the very run that this count would have given.
    """
    learner, total, done = Learner(net, effort.seed, threads), effort.games, 0
    half_time = (effort.seconds or 0) / (1 + _MEASURED) / 2
    began = saved = time.monotonic()
    while total is None or done < total:
        count = learner.round_size if total is None else min(learner.round_size, total - done)
        learner.play_round(count, 1 if total is None else min(2 * (1 - done / total), 1))
        done, now = done + count, time.monotonic()
        if total is None and now - began >= half_time:
            total = 2 * done
        share = (now - began) / half_time / 2 if total is None else done / total
        meter.report(share / (1 + _MEASURED))
        if now - saved >= _SECONDS_BETWEEN_CHECKPOINTS:
            values = measured(learner.net, _FEWEST_MEASURED, effort.seed, threads)
            save_learned(rules, values, now - began, _checkpoint_path(rules))
            saved = now
    return learner.net


def _checkpoint_path(rules: Rules) -> str:
    return files.checkpoint_path(rules, GOAL, "net")


def _checkpoint(rules: Rules) -> LearnedValues | None:
    try:
        return open_learned(rules, _checkpoint_path(rules))
    except DamagedTableError as error:
        files.warn_of_checkpoints(_checkpoint_path(rules), error)
        return None
