"""Every kind of policy as a player of many games at once. A policy's fault names its position."""

from __future__ import annotations

import inspect
import json
import os
import traceback
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.advice.advise import advise
from rollwise.advice.ranking import keep_moves
from rollwise.base.errors import InputError, at
from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence, paragraph, say, say_counted
from rollwise.base.text import printable, quoted, suggest
from rollwise.batches.arrays import Flags, roll_numbers
from rollwise.batches.batch import BatchAdvice
from rollwise.batches.card_games import CardGames
from rollwise.batches.many_games import ManyGames
from rollwise.cards.card import Card, announcements, may_keep, moment_of, scorings
from rollwise.cards.corrections import rows as card_rows
from rollwise.cards.moves import Keep, Move, Score, move_number
from rollwise.coach.bots import NOISE, bot_moves
from rollwise.match.moves import MoveLike, legal_move
from rollwise.model.move_numbers import hold_count
from rollwise.rules.dice import show_dice
from rollwise.rules.lattice import Dice, Ints, keeps_of
from rollwise.rules.rules import Rules
from rollwise.simulation.program import Program, ProgramError

#: A built-in policy's name, a function of a card, its sorted dice and the rolls left, or a
#: function of `PositionArrays`. A function with a parameter `vs` also gets the other cards.
Policy = str | Callable[..., Any]

#: `points` always plays for points. So does `perfect`, unless it has an opponent.
_NOISE = NOISE | {"points": 0.0}
POLICIES = (*_NOISE, "cheatsheet")

_LIBRARY = os.path.dirname(os.path.dirname(__file__)) + os.sep


class Question(NamedTuple):
    """The games that wait for a player's move."""

    games: ManyGames | CardGames
    rows: Ints
    advice: BatchAdvice
    #: The other players' sides of the same games.
    others: Sequence[ManyGames | CardGames]
    rng: np.random.Generator


class Pace(NamedTuple):
    games_at_once: int
    usual_games: int


#: Play to win, and a card with columns, solve an endgame that then serves the rest of that game.
BY_GAME = Pace(1, 20)
_BY_POSITION = Pace(250, 1000)
_BY_ARRAY = Pace(10_000, 10_000)


class Player(NamedTuple):
    name: str
    pace: Pace
    moves: Callable[[Question], Ints]


class _Position(NamedTuple):
    card: Card
    dice: Dice
    rolls_left: int
    vs: tuple[Card, ...]

    @staticmethod
    def of(question: Question, row: int) -> _Position:
        others = tuple(other.card(row) for other in question.others)
        return _Position(*question.games.position(row), others)

    def __str__(self) -> str:
        cards = "".join([f'card "{self.card}"', *(f', vs "{other}"' for other in self.vs)])
        return f"dice {show_dice(self.dice)}, rolls left {self.rolls_left}, {cards}"


def player_of(
    policy: Policy | Program, rules: Rules, has_opponent: bool, progress: Progress | None
) -> Player:
    if isinstance(policy, Program):
        return Player(policy.command, _BY_POSITION, _one_by_one(partial(_ask_program, policy)))
    if callable(policy):
        return _function_player(policy)
    if not isinstance(policy, str) or policy not in POLICIES:
        own = say("Name your own like bot.py:function.")
        raise InputError(
            say("There is no policy {name}.", name=quoted(policy)),
            code="unknown-policy",
            fix=paragraph([suggest(str(policy), POLICIES), own]),
        )
    if policy == "cheatsheet":
        from rollwise.cheat_sheet.sheet import cheatsheet

        return _function_player(cheatsheet(rules, progress=progress).moves)._replace(name=policy)
    if policy == "perfect" and has_opponent:
        return Player(policy, BY_GAME, _one_by_one(_play_to_win))
    return Player(policy, _BY_ARRAY, partial(_ask_bot, _NOISE[policy]))


def _function_player(policy: Callable[..., Any]) -> Player:
    name = getattr(policy, "__name__", "policy")
    try:
        parameters = dict(inspect.signature(policy).parameters)
    except ValueError:  # Compiled functions may not tell.
        parameters = {}
    has_vs = parameters.pop("vs", None) is not None
    takes_one = [p.kind is p.VAR_POSITIONAL for p in parameters.values()] == [False]
    if takes_one or next(iter(parameters), None) == "positions":
        return Player(name, _BY_ARRAY, partial(_ask_for_arrays, policy, has_vs))
    return Player(name, _BY_POSITION, _one_by_one(partial(_ask_function, policy, has_vs)))


def _one_by_one(ask: Callable[[_Position], MoveLike]) -> Callable[[Question], Ints]:
    def moves(question: Question) -> Ints:
        numbers = []
        for row, is_legal in zip(question.rows.tolist(), question.advice.legal, strict=True):
            position = _Position.of(question, row)
            try:
                numbers.append(_number_of(ask(position), position, is_legal))
            except KeyboardInterrupt as stop:
                stop.add_note(_interrupted(position))
                raise
        return np.array(numbers, np.int64)

    return moves


def _number_of(answer: MoveLike, position: _Position, is_legal: Flags) -> int:
    """Reading an answer in full takes longer than most policies do, so a plain one is looked up."""
    rules, roll = position.card.game, position.dice
    match answer:
        case Keep(dice=key) | Score(box=str(key)) | str(key):
            number = _numbers(rules, roll).get(key)
            if number is not None and is_legal[number]:
                return number
    return move_number(_legal(answer, position), roll, rules)


@lru_cache(maxsize=512)
def _numbers(rules: Rules, roll: Dice) -> dict[Dice | str, int]:
    """The moves' numbers, by the dice kept or by the box's id."""
    keeps = {keep: move_number(Keep(keep), roll, rules) for keep in keeps_of(roll)}
    return {box.id: n for n, box in enumerate(rules.boxes, hold_count(rules.dice))} | keeps


def _ask_bot(noise: float, question: Question) -> Ints:
    games, rows, advice, _, rng = question
    return bot_moves(games.game, roll_numbers(games.dice.take(rows, axis=0)), advice, noise, rng)


def _play_to_win(position: _Position) -> Move:
    card, dice, rolls_left, others = position
    return advise(dice, card=card, rolls_left=rolls_left, vs=others).best


def _ask_function(policy: Callable[..., Any], has_vs: bool, position: _Position) -> Any:
    card, dice, rolls_left, others = position
    try:
        return policy(card, dice, rolls_left, **({"vs": others} if has_vs else {}))
    except (Exception, SystemExit) as error:
        raise _failure(error, position) from error


def _legal(answer: Any, position: _Position) -> Move:
    try:
        return legal_move(answer, position.card, position.dice, position.rolls_left)
    except InputError as error:
        cause = say(
            "The policy played {move} with {position}: {problem}",
            move=quoted(answer),
            position=str(position),
            problem=error.placed_cause,
        )
        raise InputError(cause, code="illegal-policy-move", fix=error.fix) from None
    except (Exception, SystemExit) as error:  # A generator runs only when it is read.
        raise _failure(error, position) from error


def _interrupted(position: object) -> str:
    return str(say("The policy had not yet moved with {position}.", position=str(position)))


def _failure(error: BaseException, position: object) -> InputError:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_LIBRARY)]
    about = {"position": str(position), "error": printable(repr(error))}
    cause = say("The policy failed with {position}: {error}.", **about)
    if theirs:
        about |= {"file": printable(theirs[0].filename), "line": str(theirs[0].lineno)}
        cause = say("The policy failed with {position}: {error} at {file}, line {line}.", **about)
    return InputError(cause, code="policy-failed")


def _ask_for_arrays(policy: Callable[..., Any], has_vs: bool, question: Question) -> Ints:
    games, rows, advice, others, _ = question

    def asked() -> Sentence:
        return say_counted(
            "{count} position, the first with {first}",
            "{count:,} positions, the first with {first}",
            len(rows),
            first=str(_Position.of(question, rows[0])),
        )

    keywords = {"vs": tuple(other.cards(rows) for other in others)} if has_vs else {}
    try:
        moves = np.asarray(policy(games.positions(rows), **keywords))
    except (Exception, SystemExit) as error:
        raise _failure(error, asked()) from error
    except KeyboardInterrupt as stop:
        stop.add_note(_interrupted(asked()))
        raise
    if moves.shape != rows.shape or moves.dtype.kind not in "iu":
        raise InputError(
            say(
                "The policy gave {type} of shape {shape} for {positions}.",
                type=moves.dtype.name,
                shape=str(moves.shape),
                positions=asked(),
            ),
            code="bad-policy-array",
            fix=say("Return an array of integers, with a move's number for each position."),
        )
    numbers: Ints = moves.astype(np.int64).clip(0, advice.values.shape[1] - 1)
    is_legal = (numbers == moves) & (advice.values[np.arange(len(rows)), numbers] > -np.inf)
    for wrong in np.flatnonzero(~is_legal):
        _legal(moves.item(wrong), _Position.of(question, rows[wrong]))
    is_keep = numbers < advice.holds
    numbers[is_keep] = _holding_the_first(games.dice[rows[is_keep]], numbers[is_keep])
    return numbers


def _holding_the_first(dice: NDArray[np.uint8], holds: Ints) -> Ints:
    """The same keeps as `move_number` has them, so that the same moves draw the same dice."""
    count = dice.shape[1]
    for _ in range(count - 1):
        for die in range(count - 1):
            holds_only_the_next = ((holds >> die) & 0b11) == 0b10
            holds = holds - ((holds_only_the_next & (dice[:, die] == dice[:, die + 1])) << die)
    return holds


def _ask_program(program: Program, position: _Position) -> Move:
    card, dice, rolls_left, others = position
    now = moment_of(card, rolls_left)
    moves: list[Move] = [*scorings(card, dice, now).values(), *announcements(card, now)]
    if may_keep(card, now):
        moves += [legal_move(keep, card, dice, now) for keep in keep_moves(dice)[0]]
    offers = [move.to_json() for move in moves]
    question = {
        "card": _card_json(card),
        "dice": dice,
        "rolls_left": rolls_left,
        "vs": list(map(_card_json, others)),
        "moves": offers,
    }
    try:
        answer = program.ask(question)
        for move, offer in zip(moves, offers, strict=True):
            if _meaning(offer) == _meaning(answer):
                return move
        raise ProgramError(
            say(
                "its answer {answer} is not among the legal moves.",
                answer=quoted(json.dumps(answer)),
            ),
            code="illegal-program-move",
            fix=say('Send back one of "moves", such as {move}.', move=json.dumps(offers[0])),
        )
    except ProgramError:
        name = quoted(program.command)
        with at(
            say("The program {name} failed with {position}", name=name, position=str(position))
        ):
            raise


def _card_json(card: Card) -> dict[str, int | str]:
    """The filled boxes, in the form that `Game.card` reads."""
    rows: dict[str, int | str | None] = {**card_rows(card), "announced": card.announced}
    return {row: held for row, held in rows.items() if held is not None}


def _meaning(move: Any) -> object:
    """What tells a move in JSON from the others: its box, or its dice in any order."""
    match move:
        case {"action": "score" | "announce" as action, "box": str(box)}:
            return action, box
        case {"action": "keep", "dice": list(dice)} if set(map(type, dice)) <= {int, float}:
            return sorted(dice)
    return None
