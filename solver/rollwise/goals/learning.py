"""`solve` for a game with columns: exactly if it is small, and else by learning."""

from __future__ import annotations

import math
import time
from numbers import Real

from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, say
from rollwise.base.text import MAX_SEED, quoted, whole
from rollwise.goals.goal import Solved
from rollwise.model.columns.cards import column_model
from rollwise.model.columns.exact import ExactValues, exact_values
from rollwise.model.columns.net import LearnedValues
from rollwise.native.executors import need_compiler
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.cost import BASE_MEMORY, Cost
from rollwise.store.learned import GOAL, find_learned, learned_path
from rollwise.store.learning import Effort, learn
from rollwise_tables import DamagedTableError

DEFAULT_MINUTES = 2
MOST_MINUTES = 7 * 24 * 60
MOST_GAMES = 10**9
#: Generous for any game: the rounds in hand, and the table with its checkpoint.
_MEMORY, _DISK = 300_000_000, 6_000_000
#: One core's time to learn from a card of Yamb.
_SECONDS_PER_CARD = 60e-6


def read_effort(minutes: object, games: object, seed: object) -> Effort:
    """With neither `minutes` nor `games`, it has no seconds and no games."""
    if minutes is not None and games is not None:
        raise InputError(
            say("Learning goes on for a time, or for a count of games."),
            code="minutes-and-games",
            fix=say(
                "Give {minutes} or {games}, but not both.",
                minutes=Argument("minutes"),
                games=Argument("games"),
            ),
        )
    return Effort(
        seconds=None if minutes is None else 60 * _minutes(minutes),
        games=None
        if games is None
        else whole(games, say("The games to learn from"), 1, MOST_GAMES),
        seed=whole(0 if seed is None else seed, say("The seed"), 0, MAX_SEED),
    )


def _minutes(given: object) -> float:
    minutes = float(given) if isinstance(given, Real) and not isinstance(given, bool) else math.nan
    if not 0 < minutes <= MOST_MINUTES:
        raise InputError(
            say(
                "The minutes to learn must be above 0 and at most {most:,}, not {given}.",
                most=MOST_MINUTES,
                given=quoted(given),
            ),
            code="bad-minutes",
        )
    return minutes


def _exact(rules: Rules) -> ExactValues | None:
    model = column_model(rules)
    return exact_values(model, model.empty_card)


def learning_cost(rules: Rules, effort: Effort) -> Cost:
    """Its states are the cards that one core would learn from, as a guide."""
    if exact := _exact(rules):
        return Cost(exact.states, 1.0, BASE_MEMORY, 0)
    seconds = effort.seconds or 60 * DEFAULT_MINUTES
    cards = int(seconds / _SECONDS_PER_CARD)
    if effort.games:
        cards = effort.games * len(rules.boxes)
        seconds = cards * _SECONDS_PER_CARD
    return Cost(cards, seconds, BASE_MEMORY + _MEMORY, _DISK)


def solve_columns(
    rules: Rules, effort: Effort, threads: int | None, force: bool, progress: Progress | None
) -> Solved:
    """`force` learns from nothing, and replaces what is stored."""
    if exact := _exact(rules):
        began = time.perf_counter()
        value = float(exact.means(exact.model.empty_card[None])[0])
        return Solved(rules.id, GOAL, value, exact.states, time.perf_counter() - began, "", False)
    stored = None if force else _stored(rules)
    is_asked = effort.seconds is not None or effort.games is not None
    if stored is not None and not is_asked:
        return _solved(rules, stored, 0, 0.0, built=False)
    need_compiler(say("Learning {game}", game=rules.name))
    files.check_writable()
    if force:
        files.remove_checkpoints(rules, GOAL)
    effort = effort if is_asked else effort._replace(seconds=60 * DEFAULT_MINUTES)
    run = learn(rules, stored, effort, threads, progress)
    return _solved(rules, run.values, run.games, run.seconds, run.is_stored)


def _stored(rules: Rules) -> LearnedValues | None:
    try:
        return find_learned(rules)
    except DamagedTableError as error:
        files.warn_of_rebuilding(rules, GOAL, error)
        return None


def _solved(rules: Rules, values: LearnedValues, games: int, seconds: float, built: bool) -> Solved:
    mean, margin, _ = values.strength
    states, path = games * len(rules.boxes), learned_path(rules) or ""
    return Solved(rules.id, GOAL, mean, states, seconds, path, built, False, margin, games)
