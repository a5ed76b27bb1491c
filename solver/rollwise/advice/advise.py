"""The best move in a scorecard game."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from rollwise.advice.ranking import CHANCE_TIE, POINTS_TIE, Ranked, keep_moves, ranked
from rollwise.cards.card import Card, scorings
from rollwise.cards.game import CardLike, GameLike, Opponents, game_of, read_card, read_cards
from rollwise.cards.moves import Move, Score
from rollwise.errors import InputError
from rollwise.goals.points import option_worth, state_of
from rollwise.kernel.replay import keep_values, settle
from rollwise.progress import Progress
from rollwise.rules.dice import DiceLike, read_roll
from rollwise.rules.lattice import Dice, Floats
from rollwise.text import whole


class Advice(NamedTuple):
    """Every legal move, best first. A value is an expected final score, or a chance."""

    card: Card
    dice: Dice
    rolls_left: int
    #: "points", "target" or "duel".
    goal: str
    moves: tuple[Ranked, ...]
    exact: bool = True
    #: For an estimate: the command that would make it exact, if there is one.
    exact_with: str | None = None

    @property
    def best(self) -> Move:
        return self.moves[0].move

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


def advise(
    dice: DiceLike,
    *,
    card: CardLike = None,
    rolls_left: int | None = None,
    game: GameLike = None,
    target: int | None = None,
    vs: Opponents = None,
    player: str | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank every move for these dice: for points, to reach a `target`, or to beat those in `vs`.

    The defaults are an empty card, the first roll of the turn, and the card's game or Dice Poker.
    """
    rules = game_of(game, card)
    typed, poker = read_roll(dice, rules.dice, rules.name)
    roll, most = tuple(sorted(typed)), rules.rolls - 1
    left = most if rolls_left is None else whole(rolls_left, "Rolls left", 0, most)
    own, others = read_cards(rules, card, vs, player, poker)
    check_open(own)
    scores = scorings(own, roll)
    keeps, numbers = keep_moves(roll)
    moves = [*scores.values(), *(keeps if left else ())]

    def values(worth: Floats) -> Floats:
        now = worth.take(list(scores))
        if not left:
            return now
        return np.concatenate([now, keep_values(rules.dice, settle(rules, worth), left)[numbers]])

    def expected() -> Floats:
        return (own.total or 0) + values(option_worth(rules, state_of(own), progress))

    if target is None and not others:
        return Advice(own, roll, left, "points", ranked(moves, expected(), POINTS_TIE))
    from rollwise.goals.chances import chances

    goal = chances(own, target, others, progress)
    order = ranked(moves, values(goal.worth).clip(0, 1), CHANCE_TIE, expected())
    return Advice(own, roll, left, goal.goal, order, goal.exact, goal.exact_with)


def score(
    dice: DiceLike, *, card: CardLike = None, game: GameLike = None, player: str | None = None
) -> tuple[Score, ...]:
    """What the roll earns in each box that it may fill, in card order."""
    rules = game_of(game, card)
    roll, poker = read_roll(dice, rules.dice, rules.name)
    own = read_card(rules, card, poker, player)
    check_open(own)
    return tuple(scorings(own, roll).values())
