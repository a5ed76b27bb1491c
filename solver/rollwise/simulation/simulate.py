"""Seeded games for a policy, graded with the dice's luck and without it."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from contextlib import ExitStack
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rollwise.advice.odds import Distribution
from rollwise.base.errors import InputError
from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import Argument, say
from rollwise.base.text import MAX_SEED, quoted, whole
from rollwise.batches.card_games import CardGames
from rollwise.batches.many_games import ManyGames, loss_of
from rollwise.cards.moves import Move, numbered_move
from rollwise.goals.columns import to_come
from rollwise.goals.points import expected_score
from rollwise.match.moves import Mistake
from rollwise.model.columns.net import LearnedValues
from rollwise.native.executors import need_compiler
from rollwise.reading.game import Game, GameLike, game as find_game
from rollwise.rules.lattice import Dice, Floats, Ints
from rollwise.rules.rules import has_columns
from rollwise.simulation.policies import BY_GAME, Pace, Player, Policy, Question, player_of
from rollwise.simulation.program import Program
from rollwise.simulation.recording import Recorder
from rollwise.store.points import points_table

MAX_GAMES = 10_000_000
COSTLIEST = 5
#: How many of each roll's worst mistakes are looked at, to find so many different ones.
_CANDIDATES = 10
#: The seconds that a program has for each answer, unless it is given more or less.
TIME_LIMIT = 10.0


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
        return data | {"costliest": [mistake.to_json() for mistake in self.costliest]}


class Simulation(NamedTuple):
    game: str
    games: int
    seed: int
    optimum: float
    policies: tuple[PolicyResult, ...]
    #: In a game that is learned, `optimum` is what the learned play averages, and has this margin.
    optimum_margin: float = 0.0

    def to_json(self) -> dict[str, Any]:
        policies = [policy.to_json() for policy in self.policies]
        return self._asdict() | {"exact": False, "policies": policies}


def simulate(
    policy: Policy | None = None,
    against: Policy | None = None,
    *,
    games: int | None = None,
    seed: int = 0,
    game: GameLike = None,
    program: str | Sequence[str] = (),
    time_limit: float = TIME_LIMIT,
    record: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play games with a policy, alone or against another. The two take turns to go first.

    `program` is the command of a program that plays, or two such commands. Programs come first in
    the result. Without one, the policy is "perfect" by default. `record` is a folder for the games.
    """
    rules, programs = find_game(game), _programs(program, time_limit)
    policy = "perfect" if policy is None and not programs else policy
    policies = [one for one in (*programs, policy, against) if one is not None]
    if len(policies) > 2:
        raise InputError(
            say("At most two can play."),
            code="too-many-policies",
            fix=say(
                "Give {policy} and {program} twice in all.",
                policy=Argument("policy"),
                program=Argument("program"),
            ),
        )
    games = None if games is None else whole(games, Argument("games"), 1, MAX_GAMES)
    seed = whole(seed, Argument("seed"), 0, MAX_SEED)
    players = [player_of(one, rules, len(policies) > 1, progress) for one in policies]
    learned = _learned(rules)
    if learned and policies in (["perfect"], ["points"]) and record is None:
        return _learned_play(rules, learned, players[0], games, seed, threads, progress)
    pace = BY_GAME if has_columns(rules) else min(player.pace for player in players)
    count = games or pace.usual_games
    optimum, margin = learned.strength[:2] if learned else (_optimum(rules, progress), 0.0)
    names = [player.name for player in players]
    recorder = None if record is None else Recorder(record, rules, names, count)

    run = _Run(rules, players, seed, threads, recorder)
    with ExitStack() as running, Meter(progress, say("Simulating"), count) as meter:
        for each in programs:
            running.enter_context(each)
        run.play(count, pace, meter)
    return Simulation(rules.id, count, seed, optimum, run.results(optimum), margin)


def _learned(rules: Game) -> LearnedValues | None:
    values = to_come(rules.card()) if has_columns(rules) else None
    return values if isinstance(values, LearnedValues) else None


def _optimum(rules: Game, progress: Progress | None) -> float:
    if has_columns(rules):
        return expected_score(rules.card())
    table = points_table(rules, None, progress)
    return float(table.take(table.model.first_state))


def _learned_play(
    rules: Game,
    learned: LearnedValues,
    player: Player,
    games: int | None,
    seed: int,
    threads: int | None,
    progress: Progress | None,
) -> Simulation:
    """The learned value plays alone, in the kernel that it was learned with."""
    need_compiler(say("Simulating"))
    from rollwise.native.columns.learning import fresh_games

    count, totals, grades = games or player.pace.usual_games, [], []
    with Meter(progress, say("Simulating"), count) as meter:
        for played in fresh_games(learned.net, count, seed, threads):
            totals.append(played.totals)
            grades.append(played.grades)
            meter.add(len(played.totals))
    result = _result(player, np.concatenate(totals), np.concatenate(grades), (), None)
    return Simulation(
        rules.id, count, seed, learned.strength.mean, (result,), learned.strength.margin
    )


def _result(
    player: Player,
    totals: Ints,
    without_luck: Floats,
    costliest: Sequence[Mistake],
    wins: Estimate | None,
) -> PolicyResult:
    scores, counts = np.unique(totals, return_counts=True)
    shares = dict(zip(scores.tolist(), (counts / len(totals)).tolist(), strict=True))
    score, skill = Estimate.of(totals), Estimate.of(without_luck)
    return PolicyResult(player.name, score, skill, Distribution(shares), tuple(costliest), wins)


def _programs(given: str | Sequence[str], time_limit: float) -> list[Program]:
    if not (isinstance(time_limit, Real) and float(time_limit) > 0):
        raise InputError(
            say("{given} is not a time limit.", given=quoted(time_limit)),
            code="bad-time-limit",
            fix=say("Give {argument} some seconds above 0.", argument=Argument("time_limit")),
        )
    commands = given if isinstance(given, list | tuple) else [] if given is None else [given]
    if not all(isinstance(command, str) for command in commands):
        raise InputError(
            say("A program must be a command as text."),
            code="bad-program",
            fix=say('Give {argument} one such as "python bot.py".', argument=Argument("program")),
        )
    return [Program(str(command), float(time_limit)) for command in commands]


class _Grades:
    """What is known so far of one player. The lists have an array for each round of games."""

    def __init__(self) -> None:
        self.totals: list[Ints] = []
        self.losses: list[Floats] = []
        #: The worst first, with one example of each wrong move for a roll.
        self.costliest: list[Mistake] = []

    def judge(self, question: Question, moves: Ints) -> None:
        games, rows, advice, *_ = question
        loss = loss_of(advice, moves)
        wrong = np.flatnonzero(loss)
        self.losses[-1][rows[wrong]] += loss[wrong]
        least = self.costliest[-1].loss if len(self.costliest) == COSTLIEST else 0
        if not (loss > least).any():
            return
        mistakes = self.costliest
        for n in wrong[np.argsort(-loss[wrong])[:_CANDIDATES]]:
            card, dice, left = games.position(rows[n])
            played, best = (
                numbered_move(some[n], dice, card.game) for some in (moves, advice.best)
            )
            mistakes.append(Mistake(float(loss[n]), card, dice, left, played, best))
        distinct: dict[tuple[Dice, Move], Mistake] = {}
        for mistake in sorted(mistakes, key=lambda mistake: -mistake.loss):
            distinct.setdefault((mistake.dice, mistake.played), mistake)
        self.costliest = list(distinct.values())[:COSTLIEST]


class _Run:
    def __init__(
        self,
        game: Game,
        players: list[Player],
        seed: int,
        threads: int | None,
        recorder: Recorder | None,
    ) -> None:
        self.game, self.players, self.seed = game, players, seed
        self.threads, self.recorder = threads, recorder
        self.rng = np.random.default_rng(seed)
        self.grades = [_Grades() for _ in players]

    def play(self, count: int, pace: Pace, meter: Meter) -> None:
        """Play in rounds of many games at once. Each round has the next player go first."""
        seats = len(self.players)
        at_once = min(pace.games_at_once, math.ceil(count / seats))
        for number, start in enumerate(range(0, count, at_once)):
            order = [(number + n) % seats for n in range(seats)]
            self._play_round(min(at_once, count - start), order, meter)
            if self.recorder:
                self.recorder.write(order, self.seed)

    def _play_round(self, count: int, order: list[int], meter: Meter) -> None:
        kind = CardGames if has_columns(self.game) else ManyGames
        sides = [kind(self.game, count) for _ in self.players]
        for grades in self.grades:
            grades.losses.append(np.zeros(count))
        for _ in self.game.boxes:
            for seat in order:
                self._play_turn(seat, sides)
            meter.add(count / len(self.game.boxes))
        for grades, games in zip(self.grades, sides, strict=True):
            grades.totals.append(games.total.copy())

    def _play_turn(self, seat: int, sides: Sequence[ManyGames | CardGames]) -> None:
        games, others = sides[seat], [*sides[seat + 1 :], *sides[:seat]]
        for rows in games.turn(self.rng):
            question = Question(games, rows, games.advice(rows, self.threads), others, self.rng)
            moves = self.players[seat].moves(question)
            self.grades[seat].judge(question, moves)
            if self.recorder:
                self.recorder.note(games, rows, moves)
            games.play(rows, moves)

    def results(self, optimum: float) -> tuple[PolicyResult, ...]:
        totals = [np.concatenate(grades.totals) for grades in self.grades]
        results = []
        for seat, (player, grades) in enumerate(zip(self.players, self.grades, strict=True)):
            own, wins = totals[seat], None
            if len(totals) > 1:
                wins = Estimate.of((np.sign(own - totals[1 - seat]) + 1) / 2)
            without_luck = optimum - np.concatenate(grades.losses)
            results.append(_result(player, own, without_luck, grades.costliest, wins))
        return tuple(results)
