"""Seeded games for a policy, graded with the dice's luck and without it."""

from __future__ import annotations

import math
import traceback
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.advice.advise import advise
from rollwise.advice.odds import Distribution
from rollwise.cards.card import Card
from rollwise.cards.game import GameLike, game as find_game
from rollwise.coach.bots import NOISE, is_natural
from rollwise.coach.herd import Herd, Mistake, Question, hold_of, number_of, roll_numbers
from rollwise.coach.match import MAX_SEED
from rollwise.coach.moves import MoveLike, legal_move
from rollwise.errors import InputError
from rollwise.progress import Progress
from rollwise.rules.boxes import points_by_roll
from rollwise.rules.dice import show_dice
from rollwise.rules.lattice import Dice, Floats, Ints, keeps_of, lattice
from rollwise.rules.rules import Rules
from rollwise.store.points import points_table
from rollwise.text import printable, quoted, suggest, whole

#: A built-in policy's name, or a function of the card, the sorted dice and the rolls left.
Policy = str | Callable[[Card, Dice, int], MoveLike]

#: `points` always plays for points. So does `perfect`, unless it has an opponent.
POLICIES = NOISE | {"points": 0.0}
MAX_GAMES = 10_000_000
COSTLIEST = 5


class Estimate(NamedTuple):
    """A mean over the games. It is within `margin` of the truth 95 times in 100."""

    mean: float
    margin: float | None

    @staticmethod
    def of(samples: Floats | Ints) -> Estimate:
        spread = float(samples.std(ddof=1)) if len(samples) > 1 else None
        margin = None if spread is None else 1.96 * spread / math.sqrt(len(samples))
        return Estimate(float(samples.mean()), margin)


class PolicyResult(NamedTuple):
    name: str
    score: Estimate
    #: The optimum minus the mean loss: the same mean, without the dice's luck.
    skill: Estimate
    scores: Distribution
    costliest: tuple[Mistake, ...]
    #: The share of wins against the other policy, a tie counting one half.
    wins: Estimate | None

    def to_json(self) -> dict[str, Any]:
        data = {"policy": self.name, **self.scores.to_json(), **self.score._asdict()}
        data |= {"skill": self.skill.mean, "skill_margin": self.skill.margin}
        data |= {"wins": self.wins.mean, "wins_margin": self.wins.margin} if self.wins else {}
        return data | {"costliest": list(map(_mistake_json, self.costliest))}


class Simulation(NamedTuple):
    game: str
    games: int
    seed: int
    optimum: float
    policies: tuple[PolicyResult, ...]

    def to_json(self) -> dict[str, Any]:
        policies = [policy.to_json() for policy in self.policies]
        return self._asdict() | {"exact": False, "policies": policies}


def _mistake_json(mistake: Mistake) -> dict[str, Any]:
    loss, card, dice, left, *moves = mistake
    played, best = (legal_move(move, card, dice, left).to_json() for move in moves)
    position = {"card": str(card), "dice": list(dice), "rolls_left": left}
    return position | {"played": played, "best": best, "loss": loss}


def simulate(
    policy: Policy = "perfect",
    against: Policy | None = None,
    *,
    games: int | None = None,
    seed: int = 0,
    game: GameLike = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play games with a policy, alone or against another. The two take turns to go first."""
    rules = find_game(game)
    policies = [policy] if against is None else [policy, against]
    for one in policies:
        if not callable(one) and one not in POLICIES:
            fix = f"{suggest(str(one), POLICIES)} Name your own like bot.py:function."
            raise InputError(f"There is no policy {quoted(one)}. {fix}")
    # Play to win solves an endgame that then serves the rest of that game, so it goes one by one.
    to_win = against is not None and "perfect" in policies
    block, usual = (
        (1, 20) if to_win else (250, 1000) if any(map(callable, policies)) else (10_000, 10_000)
    )
    count = usual if games is None else whole(games, "games", 1, MAX_GAMES)
    block = min(block, -(-count // len(policies)))
    rng = np.random.default_rng(whole(seed, "seed", 0, MAX_SEED))
    table = points_table(rules, None, progress)

    totals, losses = np.zeros((len(policies), count), np.int64), np.zeros((len(policies), count))
    mistakes: list[list[Mistake]] = [[] for _ in policies]
    for number, start in enumerate(range(0, count, block)):
        part = slice(start, min(start + block, count))
        herds = [Herd(rules, part.stop - start) for _ in policies]
        for turn in range(len(rules.boxes) * len(policies)):
            seat = (number + turn) % len(policies)
            rival = herds[1 - seat] if to_win and policies[seat] == "perfect" else None
            decide = partial(_decide, policies[seat], herds[seat], rival, rng)
            herds[seat].play_turn(decide, rng, threads)
        for seat, herd in enumerate(herds):
            totals[seat, part], losses[seat, part] = herd.total, herd.loss
            mistakes[seat] = _costliest([*mistakes[seat], *herd.mistakes])
        if progress:
            progress("Simulating", part.stop / count)

    optimum = float(table.take(table.model.first_state))
    results = tuple(
        PolicyResult(
            one if isinstance(one, str) else getattr(one, "__name__", "policy"),
            Estimate.of(totals[seat]),
            Estimate.of(optimum - losses[seat]),
            Distribution(
                {s: n / count for s, n in enumerate(np.bincount(totals[seat]).tolist()) if n}
            ),
            tuple(mistakes[seat]),
            None
            if against is None
            else Estimate.of(np.sign(totals[seat] - totals[1 - seat]) / 2 + 0.5),
        )
        for seat, one in enumerate(policies)
    )
    return Simulation(rules.id, count, seed, optimum, results)


def _costliest(mistakes: Sequence[Mistake]) -> list[Mistake]:
    """The worst, with one example of each wrong move for a roll."""
    distinct: dict[object, Mistake] = {}
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.loss):
        distinct.setdefault((mistake.dice, mistake.played), mistake)
    return list(distinct.values())[:COSTLIEST]


def _decide(
    policy: Policy, herd: Herd, rival: Herd | None, rng: np.random.Generator, q: Question
) -> Ints:
    if isinstance(policy, str) and rival is None:
        return _noisy(herd.rules, q, POLICIES[policy], rng) if POLICIES[policy] else q.best
    moves = []
    for game, dice in zip(q.games.tolist(), map(tuple, q.dice.tolist()), strict=True):
        card = herd.card(game)
        if rival is not None:
            move = advise(dice, card=card, rolls_left=q.rolls_left, vs=rival.card(game)).best
        else:
            move = _ask(policy, card, dice, q.rolls_left)
        moves.append(number_of(herd.rules, dice, move))
    return np.array(moves, np.int64)


@cache
def _natural_holds(dice: int) -> NDArray[np.bool_]:
    """[roll, hold]: whether a bot weighs it. Of holds that keep the same dice, only one counts."""
    rolls = lattice(dice).rolls
    natural = np.zeros((len(rolls), (1 << dice) - 1), bool)
    for number, roll in enumerate(rolls):
        natural[number, [hold_of(roll, k) for k in keeps_of(roll) if is_natural(roll, k)]] = True
    return natural


def _noisy(rules: Rules, q: Question, noise: float, rng: np.random.Generator) -> Ints:
    """`bot_move` for many games at once."""
    rows, rolls = np.arange(len(q.best)), roll_numbers(q.dice)
    scores = np.array([points_by_roll(box, rules.dice) > 0 for box in rules.boxes]).T[rolls]
    weighed = np.hstack([_natural_holds(rules.dice)[rolls], scores])
    is_box = np.arange(weighed.shape[1]) >= (1 << rules.dice) - 1
    weighed |= (is_box[q.best] & ~weighed[rows, q.best])[:, None] & is_box
    weighed[rows, q.best] = True
    reached = (np.exp((q.values - q.values[rows, q.best, None]) / noise) * weighed).cumsum(axis=1)
    moves: Ints = (reached > rng.random((len(rows), 1)) * reached[:, -1:]).argmax(axis=1)
    return moves


def _ask(policy: Any, card: Card, dice: Dice, rolls_left: int) -> Any:
    def position() -> str:
        return f'dice {show_dice(dice)}, rolls left {rolls_left}, card "{card}"'

    try:
        answer = policy(card, dice, rolls_left)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[:2][-1]
        cause = printable(f"{error!r} at {frame.filename}, line {frame.lineno}")
        raise InputError(f"The policy failed with {position()}: {cause}.") from error
    try:
        return legal_move(answer, card, dice, rolls_left)
    except InputError as error:
        raise InputError(f"The policy played {quoted(answer)} with {position()}: {error}") from None
