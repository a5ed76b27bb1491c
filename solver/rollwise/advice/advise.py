"""The best move in a scorecard game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rollwise.advice.ranking import Ranked, Ranking, Valued, first_good, keep_moves
from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.text import listed, quoted, whole
from rollwise.cards.card import Card, moment_of, score_of, scorings, state_of
from rollwise.cards.moves import Move, Score
from rollwise.goals.goal import Goal, Outlook
from rollwise.goals.points import Points
from rollwise.model.states import FINISHED, model_of
from rollwise.model.turn import CardTurn, Moment
from rollwise.reading.game import CardLike, GameLike, Opponents, game_of, read_card, read_cards
from rollwise.rules.dice import DiceLike, read_roll
from rollwise.rules.lattice import Dice, Floats, Ints, lattice
from rollwise.rules.rules import Rules

POINTS = Points()


class Advice(NamedTuple):
    """Every legal move, best first. A value is an expected final score, or a chance."""

    card: Card
    dice: Dice
    rolls_left: int
    #: The goal's name, such as "points", "target" or "duel".
    goal: str
    ranking: Ranking
    exact: bool = True
    #: For an estimate: the command that would make it exact, if there is one.
    exact_with: str | None = None
    played_for: Goal = POINTS

    @property
    def aim(self) -> str:
        """What is played for, in words such as "to reach 250". Empty for points."""
        return self.played_for.aim

    @property
    def moves(self) -> tuple[Ranked, ...]:
        return self.ranking.ranked

    @property
    def best(self) -> Move:
        return self.ranking.best

    def to_json(self) -> dict[str, Any]:
        moves = [move.to_json() for move in self.moves]
        return heading(self.card, self.goal, self.exact, self.exact_with) | {"moves": moves}


def heading(card: Card, goal: str, exact: bool, exact_with: str | None) -> dict[str, Any]:
    """The JSON keys that say what kind of answer this is."""
    data = {"game": card.game.id, "goal": goal, "exact": exact}
    data |= {"exact_with": exact_with} if exact_with else {}
    return data | ({"to_come": True} if card.total is None else {})


def check_open(card: Card) -> None:
    if not card.open:
        raise InputError("The card is full, so the game is over: leave at least one box open.")


def goal_of(
    rules: Rules, target: int | None, others: Sequence[Card], for_: DiceLike | None, poker: bool
) -> Goal:
    """The goal that these arguments ask for. Each is imported only then, for a quick start."""
    if (target is not None) + bool(others) + (for_ is not None) > 1:
        given = {"`target=`": target, "`vs=`": others or None, "`for_=`": for_}
        names = listed(name for name, value in given.items() if value is not None)
        raise InputError(f"{names} are different goals: give one of them.")
    if target is not None:
        from rollwise.cards.entries import MAX_SCORE
        from rollwise.goals.target import Target

        return Target(whole(target, "target", _lowest_score(rules), MAX_SCORE))
    if others:
        from rollwise.goals.duel import Duel

        return Duel(others)
    if for_ is not None:
        from rollwise.goals.box import MakeBox
        from rollwise.goals.upper_bonus import UpperBonus

        is_bonus = UpperBonus.is_named(rules, for_)
        return UpperBonus(rules) if is_bonus else MakeBox(rules, for_, poker)
    return POINTS


def _lowest_score(rules: Rules) -> int:
    model = model_of(rules)
    return int(model.bounds(model.first_state).least)


def advise(
    dice: DiceLike,
    *,
    card: CardLike = None,
    rolls_left: int | None = None,
    game: GameLike = None,
    target: int | None = None,
    vs: Opponents = None,
    for_: DiceLike | None = None,
    why: bool = False,
    player: str | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank every move for these dice: for points, to reach a `target`, or to beat those in `vs`.

    `for_` plays for a box, some dice or "upper-bonus". `why` adds how the turn ends to each move.
    The defaults are an empty card, the first roll of the turn, and the card's game or Dice Poker.
    """
    rules = game_of(game, card)
    typed, poker = read_roll(dice, rules.dice, rules.name)
    own, others = read_cards(rules, card, vs, player, poker)
    check_open(own)
    goal = goal_of(rules, target, others, for_, poker)
    advice = advice_on(own, tuple(sorted(typed)), moment_for(goal, own, rolls_left), goal, progress)
    if why not in (True, False):
        raise InputError(f"`why=` is true or false, not {quoted(why)}.")
    if why:
        from rollwise.advice.why import explain

        advice.ranking.explain(explain(advice, [move.move for move in advice.moves]))
    return advice


def moment_for(goal: Goal, card: Card, rolls_left: int | None) -> Moment:
    """Where no card is needed, the turn may be the last, with every reroll of a game saved."""
    return moment_of(card if goal.needs_card else replace(card, open=card.open[:1]), rolls_left)


def state_at(card: Card, now: Moment) -> int:
    return state_of(card, now.rerolls * card.game.save_rerolls)


def outlook_on(goal: Goal, card: Card, now: Moment, progress: Progress | None = None) -> Outlook:
    return goal.outlook(card, state_at(card, now) if goal.needs_card else FINISHED, progress)


def advice_on(card: Card, roll: Dice, now: Moment, goal: Goal, progress: Progress | None) -> Advice:
    outlook = outlook_on(goal, card, now, progress)
    has_points = goal.is_chance and goal.needs_card
    for_points = outlook_on(POINTS, card, now, progress) if has_points else None
    position = _Position(card, roll, now, goal, outlook, for_points)
    ranking = Ranking(position.best, position.ranked)
    return Advice(
        card, roll, now.rerolls, goal.name, ranking, outlook.exact, outlook.exact_with, goal
    )


class _Position(NamedTuple):
    card: Card
    roll: Dice
    now: Moment
    goal: Goal
    outlook: Outlook
    #: What breaks a tie between equal chances.
    for_points: Outlook | None

    def best(self) -> Move:
        card, roll, now, goal, outlook, _ = self
        turn = outlook.turn
        if goal.is_chance:
            return self.ranked()[0].move
        if now.rerolls and (keep := first_good(turn.values(now)[_with_stop_first(roll)], turn.tie)):
            return keep_moves(roll)[0][keep - 1]
        assert isinstance(turn, CardTurn)
        options = turn.options_of(now, roll)
        return score_of(card, int(options[first_good(turn.worth(now.rerolls)[options], turn.tie)]))

    def ranked(self) -> tuple[Ranked, ...]:
        moves, values = self._valued(self.goal, self.outlook)
        expected = self._valued(POINTS, self.for_points)[1] if self.for_points else None
        values = values.clip(0, 1) if self.goal.is_chance else values
        return Valued(moves, values, expected).ranked(self.outlook.turn.tie)

    def _valued(self, goal: Goal, outlook: Outlook) -> tuple[Sequence[Move], Floats]:
        moves, values = goal.stops(self.card, self.roll, self.now, outlook.turn)
        if self.now.rerolls:
            keeps, numbers = keep_moves(self.roll)
            moves = [*moves, *keeps]
            values = np.concatenate([values, outlook.turn.values(self.now).take(numbers)])
        return moves, outlook.base + values


@cache
def _with_stop_first(roll: Dice) -> Ints:
    """The numbers of a roll's keeps, after that of the whole roll."""
    return np.append(lattice(len(roll)).index[roll], keep_moves(roll)[1])


def score(
    dice: DiceLike,
    *,
    card: CardLike = None,
    game: GameLike = None,
    player: str | None = None,
    rolls_left: int | None = None,
) -> tuple[Score, ...]:
    """What the roll earns in each box that it may fill, in card order.

    `rolls_left` tells a first roll, which is the default, from a later one.
    """
    rules = game_of(game, card)
    roll, poker = read_roll(dice, rules.dice, rules.name)
    own = read_card(rules, card, poker, player)
    check_open(own)
    return tuple(scorings(own, roll, moment_of(own, rolls_left).rerolls).values())
