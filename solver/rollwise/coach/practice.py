"""Practice: positions from real play, and a history that brings a player's mistakes back.

A history is plain JSON data, which these functions take and return and never change:

    {"version": 1, "positions": [{"game", "card", "dice", "rolls_left", "misses", "streak"}]}
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from rollwise.advice.advise import Advice, advise
from rollwise.advice.ranking import Ranked
from rollwise.advice.why import explain
from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.cards.card import Card
from rollwise.cards.moves import Keep, Move
from rollwise.coach.bots import bot_move, comes_to_mind
from rollwise.coach.review import judge, position_of
from rollwise.match.match import Match
from rollwise.match.moves import MoveLike, legal_move
from rollwise.model.options import check_no_columns
from rollwise.reading.game import Game
from rollwise.rules.dice import show_dice
from rollwise.rules.lattice import Dice

History = dict[str, Any]

VERSION = 1
_FIELDS = {"game": str, "card": str, "dice": str, "rolls_left": int, "misses": int, "streak": int}

#: In points: the most loss of a good answer, the least of every move but the best in a new
#: position, and the least of its natural move or of a mistake from a game.
GOOD_ENOUGH = 0.1
CLEAR = 0.5
WRONG = 1.0
#: Good answers in a row, each in a sitting of its own, after which a position is learned.
LEARNED = 2
#: Other positions that are set before a missed one comes back.
GAP = 3
#: A natural move is among the first few, or nobody would fall for it.
_PLAUSIBLE = 4
_MOST_GAMES = 40


class Problem(NamedTuple):
    card: Card
    dice: Dice
    rolls_left: int
    #: "new", a mistake from a "game", or one that comes "again".
    source: Literal["new", "game", "again"] = "new"

    @property
    def entry(self) -> dict[str, Any]:
        """As a history names it."""
        card, dice = self.card, show_dice(sorted(self.dice), between="")
        return {
            "game": card.game.id,
            "card": str(card),
            "dice": dice,
            "rolls_left": self.rolls_left,
        }

    @property
    def key(self) -> str:
        return _key(self.entry)

    def advice(self, progress: Progress | None = None) -> Advice:
        return advise(self.dice, card=self.card, rolls_left=self.rolls_left, progress=progress)


class Answer(NamedTuple):
    advice: Advice
    played: Ranked

    @property
    def is_good(self) -> bool:
        return self.played.loss <= GOOD_ENOUGH


def _key(entry: dict[str, Any]) -> str:
    return "{game}|{card}|{dice}|{rolls_left}".format_map(entry)


def new_history() -> History:
    return {"version": VERSION, "positions": []}


def checked_history(data: object) -> History:
    """The data, if it is a history. What is refused here must not be stored over."""
    if not isinstance(data, dict) or type(data.get("version")) is not int:
        raise InputError(
            say("The practice history is damaged: it has no version."), code="damaged-history"
        )
    if data["version"] > VERSION:
        raise InputError(
            say("The practice history is from a newer Rollwise."),
            code="newer-history",
            fix=say("Upgrade to use it."),
        )
    entries = data.get("positions")
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise InputError(
            say("The practice history is damaged: its positions cannot be read."),
            code="damaged-history",
        )
    return data


def _is_entry(entry: object) -> bool:
    return isinstance(entry, dict) and all(type(entry.get(k)) is _FIELDS[k] for k in _FIELDS)


def unlearned(history: History, game: Game) -> list[dict[str, Any]]:
    """The entries that will come back: those last missed first, and then the longest waiting."""
    found = [e for e in history["positions"] if e["game"] == game.id and e["streak"] < LEARNED]
    return sorted(found, key=lambda entry: entry["streak"])


def next_problem(
    game: Game,
    history: History,
    asked: Sequence[str] = (),
    played: Iterable[tuple[Match, int]] = (),
    seed: int | None = None,
    progress: Progress | None = None,
) -> Problem:
    """The next position of a sitting, given the keys of those `asked` in it so far.

    Two in three are the player's own, while any are due. `played` has the player's matches, each
    with their seat, and is read only as far as the first mistake that has not been practised.
    """
    check_no_columns(game, say("Practice needs exact answers, which {game} lacks.", game=game.name))
    own = _own_problems(game, history, asked, played) if len(asked) % 3 < 2 else iter(())
    stream = random.Random(None if seed is None else f"{seed}/practice/{len(asked)}")
    return next(own, None) or _new_problem(game, asked, stream, progress)


def _own_problems(
    game: Game, history: History, asked: Sequence[str], played: Iterable[tuple[Match, int]]
) -> Iterator[Problem]:
    for entry in unlearned(history, game):
        if _key(entry) not in (asked if entry["streak"] else asked[-GAP:]):
            # House rules may have changed since, so that the position can no longer arise.
            with suppress(InputError):
                known = advise(
                    entry["dice"], game=game, card=entry["card"], rolls_left=entry["rolls_left"]
                )
                yield Problem(known.card, known.dice, known.rolls_left, "again")
    seen = {*asked, *map(_key, history["positions"])}
    for match, seat in played:
        if match.game != game:
            continue
        for number, problem in _costly_moves(match, seat):
            # Telling a gamble to win from a mistake is slow, so it is left until last.
            if problem.key not in seen and _is_mistake(match, number):
                yield problem


@lru_cache(maxsize=64)
def _costly_moves(match: Match, seat: int) -> list[tuple[int, Problem]]:
    """The steps that lost points, by their numbers, the costliest first."""
    found = []
    for number, step in enumerate(match.steps):
        if step.seat == seat and step.dice and step.move:
            position = position_of(match, number)
            advice = position.advice()
            assert isinstance(advice, Advice)
            loss = next((move.loss for move in advice.moves if move.move == step.move), 0)
            if loss >= WRONG:
                found.append(
                    (-loss, number, Problem(advice.card, advice.dice, advice.rolls_left, "game"))
                )
    return [(number, problem) for _, number, problem in sorted(found)]


@lru_cache(maxsize=256)
def _is_mistake(match: Match, number: int) -> bool:
    return judge(position_of(match, number), match.steps[number], 0).kind is not None


def _new_problem(
    game: Game, asked: Sequence[str], stream: random.Random, progress: Progress | None
) -> Problem:
    for _ in range(_MOST_GAMES):
        match = Match.start(game, bots=["medium"], seed=stream.getrandbits(31))
        while not match.is_over:
            match = match.roll()
            match = match.play(bot_move(match, progress))
        for step in stream.sample(match.steps, len(match.steps)):
            assert step.card is not None
            problem = Problem(step.card, tuple(sorted(step.dice)), step.rolls_left)
            if problem.key not in asked and tempting_move(problem.advice()):
                return problem
    raise InputError(
        say("{game} has too few hard choices to practise.", game=game.name),
        code="nothing-to-practise",
        fix=say("Choose another game."),
    )


def tempting_move(advice: Advice) -> Move | None:
    """If one move is clearly best: a wrong one that a rule of thumb would prefer to it.

    The rules of thumb are to go for the most points this turn, and to keep the most of a kind.
    """
    best, *others = advice.moves[:_PLAUSIBLE]
    if not others or others[0].loss < CLEAR:
        return None
    costly = [other.move for other in others if other.loss >= WRONG]
    wrong = [move for move in costly if comes_to_mind(move, advice.dice, advice.card.game)]
    right, *whys = explain(advice, [best.move, *wrong])
    face = max(advice.dice, key=lambda die: (advice.dice.count(die), die))
    most_alike = Keep([face] * advice.dice.count(face))
    for move, why in zip(wrong, whys, strict=True):
        if (why.now or 0) > (right.now or 0) or (move == most_alike and most_alike.dice[1:]):
            return move
    return None


def grade(problem: Problem, move: MoveLike, progress: Progress | None = None) -> Answer:
    advice = problem.advice(progress)
    played = legal_move(move, problem.card, problem.dice, problem.rolls_left)
    return Answer(advice, next(ranked for ranked in advice.moves if ranked.move == played))


def recorded(history: History, problem: Problem, is_good: bool) -> History:
    """The history after an answer. A new position that was answered well leaves no trace."""
    key = problem.key
    others = [entry for entry in history["positions"] if _key(entry) != key]
    before = next((entry for entry in history["positions"] if _key(entry) == key), None)
    if before is None and is_good and problem.source == "new":
        return history
    entry = before or problem.entry | {"misses": 0, "streak": 0}
    change = (
        {"streak": entry["streak"] + 1} if is_good else {"misses": entry["misses"] + 1, "streak": 0}
    )
    return history | {"positions": [*others, entry | change]}
