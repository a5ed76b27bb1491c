"""The exact figures behind a move: how the turn then ends, and what that does to the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rollwise.advice.advise import POINTS, Advice, moment_for, outlook_on, state_at
from rollwise.cards.card import scorings
from rollwise.cards.moves import Keep, Move
from rollwise.goals.box import MakeBox
from rollwise.model.options import options
from rollwise.model.points import PointsTable
from rollwise.model.states import Model, model_of
from rollwise.model.turn import CardTurn, Moment, Turn
from rollwise.rules.boxes import points_by_roll
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules
from rollwise.store.points import read_points


class Ending(NamedTuple):
    """A box in which the turn may end, and its mean points if it does, before any bonus."""

    #: For the goal `box`, None stands for failing.
    box: str | None
    chance: float
    points: float
    #: The parts of `chance` in which the box is scratched, and in which it takes a joker.
    scratched: float = 0.0
    joker: float = 0.0


class Parts(NamedTuple):
    """What a move does beside its points, in expected points."""

    #: What the box that is used would have added by staying open, the upper bonus aside.
    box: float
    #: The change in what the upper bonus adds, whether it is paid now or later.
    upper_bonus: float
    #: What the rerolls that are saved add.
    rerolls: float
    #: What follows from points in the box for all alike: extra bonuses, jokers and `after`.
    unlocked: float
    #: The extra bonus that this turn pays, which is part of `now`.
    extra_bonus: float


class Why(NamedTuple):
    """For the goal `points`, a move's value is the card's total + `now` + `later`."""

    #: The likeliest first.
    ends: tuple[Ending, ...]
    now: float | None = None
    later: float | None = None
    parts: Parts | None = None

    def to_json(self) -> dict[str, Any]:
        ends = [{"box": end.box, "chance": end.chance, "points": end.points} for end in self.ends]
        return {"ends": ends} | ({} if self.now is None else {"now": self.now, "later": self.later})


def explain(advice: Advice, moves: Sequence[Move]) -> list[Why]:
    """Why for each of these legal moves, if the advice is followed for the rest of the turn."""
    goal, card, rules = advice.played_for, advice.card, advice.card.game
    now = moment_for(goal, card, advice.rolls_left)
    turn = outlook_on(goal, card, now).turn
    if isinstance(goal, MakeBox):
        return [_made_or_not(advice, goal, turn, now, move) for move in moves]
    by_points, model = outlook_on(POINTS, card, now).turn, model_of(rules)
    assert isinstance(turn, CardTurn)
    assert isinstance(by_points, CardTurn)

    # [move, rerolls left, option]: the chance that the turn ends so.
    ends = np.zeros((len(moves), now.rerolls + 1, len(model.box)))
    kept = np.zeros((len(moves), turn.keeps.first_roll))
    numbers = {score: n for n, score in scorings(card, advice.dice, now.rerolls).items()}
    for number, move in enumerate(moves):
        if isinstance(move, Keep):
            kept[number, turn.keeps.index[move.dice]] = 1
        else:
            ends[number, now.rerolls, numbers[move]] = 1  # type: ignore[index]
    for left in reversed(range(now.rerolls if kept.any() else 0)):
        chosen = kept @ turn.keeps.chances @ _choices(model, turn, by_points, Moment(left))
        ends[:, left], kept = np.split(chosen, [len(model.box)], axis=1)

    whys = [Why(_endings(rules, chances.sum(axis=0))) for chances in ends]
    if goal.is_chance:
        return whys
    state, legal = state_at(card, now), model.legal(state_at(card, now))
    figures = read_points(rules, state, lambda table: _figures(table, state, now.rerolls))
    means = np.einsum("mro,fro->mf", ends[:, :, legal], figures).tolist()
    return [
        Why(why.ends, gain, later, Parts(*parts))
        for why, (gain, later, *parts) in zip(whys, means, strict=True)
    ]


def _choices(model: Model, turn: CardTurn, by_points: CardTurn, now: Moment) -> Floats:
    """[roll, each option and then each keep]: 1 for the move that the advice would give.

    A turn alone would stop at the first of equal moves, but the advice goes on to compare points.
    """
    allowed, keeps = model.by_roll[0], turn.keeps
    largest_first = np.arange(keeps.first_roll)[::-1, None]
    moves = np.vstack([allowed, np.tile(len(model.box) + largest_first, len(keeps.rolls))])
    is_good = np.vstack([allowed >= 0, keeps.chances[::-1] > 0])
    for each in (turn, by_points):
        values = np.concatenate([each.worth(now.rerolls), each.values(now)])[moves]
        values[~is_good] = -np.inf
        is_good = values >= values.max(axis=0) - each.tie
    rolls = np.arange(len(keeps.rolls))
    choices = np.zeros((len(rolls), len(model.box) + keeps.first_roll))
    choices[rolls, moves[is_good.argmax(axis=0), rolls]] = 1
    return choices


def _endings(rules: Rules, by_option: Floats) -> tuple[Ending, ...]:
    model, found = model_of(rules), []
    jokers = by_option * [option.joker for option in options(rules).all]
    for number, box in enumerate(rules.boxes):
        own = model.box == number
        chances, points = by_option[own], model.points[own]
        if chance := float(chances.sum()):
            mean, scratched = chances / chance @ points, chances[points == box.miss].sum()
            found.append(Ending(box.id, chance, *map(float, (mean, scratched, jokers[own].sum()))))
    return tuple(sorted(found, key=lambda end: -end.chance))


def _figures(table: PointsTable, state: int, rerolls: int) -> Floats:
    """[(now, later, *Parts), rerolls left, legal option]."""
    model = table.model
    legal, column = model.legal(state), model.column(state)
    after, gain = model.step(state, legal, np.arange(rerolls + 1)[:, None])

    def to_come(card: Any) -> Any:
        return table.take(model.with_saved(card, 0)).astype(float)

    def without_bonus(card: Any, row_bits: int = -1) -> Any:
        settled = model.upper.settled_column[model.upper.bits[model.column(card)]]
        return to_come(model.state_at(model.row(card) & row_bits, settled))

    def bonus(card: Any) -> Any:
        return to_come(card) - without_bonus(card)

    still_unarmed = without_bonus(after, -1 if model.is_armed(state) else ~model.armed)
    parts = Parts(
        box=without_bonus(state) - still_unarmed,
        upper_bonus=model.bonus[model.effect[legal], column] + bonus(after) - bonus(state),
        rerolls=table.take(after) - to_come(after),
        unlocked=without_bonus(after) - still_unarmed,
        extra_bonus=model.extra[legal] * model.is_armed(state),
    )
    return np.array(np.broadcast_arrays(gain, table.take(after), *parts), float)


def _made_or_not(advice: Advice, goal: MakeBox, turn: Turn, now: Moment, move: Move) -> Why:
    rules, keeps = advice.card.game, turn.keeps
    if isinstance(move, Keep):
        thrown = keeps.chances[keeps.index[move.dice]]
        final = sum(rolls for _, rolls in turn.endings(Moment(now.rerolls - 1), thrown))
    else:
        final = 1.0 * (np.arange(len(keeps.rolls)) == keeps.roll_number(advice.dice))
    is_first = now.first and not isinstance(move, Keep)
    points = points_by_roll(goal.box, rules.dice, rules.wild, is_first)
    made = turn.stop(now)
    ends = [
        Ending(box, chance, float(rolls / chance @ points))
        for box, rolls in ((goal.box.id, final * made), (None, final * (1 - made)))
        if (chance := float(rolls.sum()))
    ]
    return Why(tuple(sorted(ends, key=lambda end: -end.chance)))
