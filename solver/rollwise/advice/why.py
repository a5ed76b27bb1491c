"""The figures behind a move: how the turn then ends, and what that does to the rest."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from rollwise.cards.card import Card, card_at, scorings, state_of
from rollwise.cards.columns import column_state
from rollwise.cards.moves import Announce, Keep, Move
from rollwise.goals.box import MakeBox
from rollwise.goals.columns import to_come
from rollwise.goals.goal import Goal, outlook_on
from rollwise.goals.points import POINTS, tie_break
from rollwise.model.budget import Moment
from rollwise.model.columns.cards import column_model
from rollwise.model.columns.policy import policy_after_announcing
from rollwise.model.options import options
from rollwise.model.points import PointsTable
from rollwise.model.policy import CardPolicy, Policy
from rollwise.model.states import model_of
from rollwise.model.turn import CardTurn, Turn
from rollwise.rules.boxes import meets_need, points_by_roll
from rollwise.rules.lattice import Dice, Floats, Ints
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules, has_columns
from rollwise.store.points import read_points


class Question(Protocol):
    """What an `Advice` was asked."""

    @property
    def card(self) -> Card: ...
    @property
    def dice(self) -> Dice: ...
    @property
    def moment(self) -> Moment: ...
    @property
    def played_for(self) -> Goal: ...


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
    #: What the rerolls and the bonus rolls that are carried on add.
    rerolls: float
    #: What follows from points in the box for all alike: extra bonuses, jokers and `after`.
    #: No reason names it. It is here so that the other parts leave it out, and all add up.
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


def explain(advice: Question, moves: Sequence[Move]) -> list[Why]:
    """Why for each of these legal moves, if the advice is followed for the rest of the turn."""
    goal, card, now, rules = advice.played_for, advice.card, advice.moment, advice.card.game
    turn = outlook_on(goal, card, now).turn
    if isinstance(goal, MakeBox):
        return [_made_or_not(advice, goal, turn, move) for move in moves]
    ends = _ends(advice, turn, moves)
    whys = [Why(_endings(rules, chances.sum(axis=0))) for chances in ends]
    if goal != POINTS:
        return whys
    if has_columns(rules):
        legal, figures = _figures_in_columns(card)
    else:
        state = state_of(card_at(card, now))
        legal = model_of(rules).legal(state)
        figures = read_points(rules, state, lambda table: _figures(table, state, now))
    means = np.einsum("mco,fco->mf", ends[:, :, legal], figures).tolist()
    return [
        Why(why.ends, gain, later, Parts(*parts))
        for why, (gain, later, *parts) in zip(whys, means, strict=True)
    ]


def _ends(advice: Question, turn: Turn, moves: Sequence[Move]) -> Floats:
    """[move, rerolls carried on, option]: the chance that the turn ends so after the move."""
    card, dice, now = advice.card, advice.dice, advice.moment
    for_points = tie_break(advice.played_for, card, now)
    second = for_points.turn if for_points else None
    assert isinstance(turn, CardTurn)
    assert isinstance(second, CardTurn | None)
    carried = turn.rules.budget.carried(now)
    ends = np.zeros((len(moves), carried + 1, len(turn.worth(now))))

    option_of: dict[Move, int] = {score: n for n, score in scorings(card, dice, now).items()}
    keep_of = {}
    for number, move in enumerate(moves):
        if isinstance(move, Keep):
            keep_of[number] = turn.keeps.index[move.dice]
        elif isinstance(move, Announce):
            policy = policy_after_announcing(turn, second, find_box(card.game, move.box))
            ends[number] = policy.option_chances(now, turn.keeps.only(dice))
        else:
            ends[number, carried, option_of[move]] = 1
    if keep_of:
        thrown = turn.keeps.chances[list(keep_of.values())].T
        chances = CardPolicy(turn, second).option_chances(now.after_keep(), thrown)
        ends[list(keep_of), : len(chances)] = np.moveaxis(chances, -1, 0)
    return ends


def _endings(rules: Rules, by_option: Floats) -> tuple[Ending, ...]:
    boxes, all_points, is_joker = _what_options_score(rules)
    jokers, found = by_option * is_joker, []
    for number in np.unique(boxes[by_option > 0]).tolist():
        box, own = rules.boxes[number], boxes == number
        chances, points = by_option[own], all_points[own]
        if chance := float(chances.sum()):
            mean, scratched = chances / chance @ points, chances[points == box.miss].sum()
            found.append(Ending(box.id, chance, *map(float, (mean, scratched, jokers[own].sum()))))
    return tuple(sorted(found, key=lambda end: -end.chance))


@lru_cache(maxsize=16)
def _what_options_score(rules: Rules) -> Ints:
    """[(box, points, whether it is a joker), option]. With columns, the options are the endings."""
    if not has_columns(rules):
        return np.array([(each.box, each.points, each.joker) for each in options(rules).all]).T
    model = column_model(rules)
    by_ending = [model.box_of_ending, *np.tile([model.points, model.joker], model.columns)]
    return np.pad(by_ending, [(0, 0), (0, 1)])


def _figures_in_columns(card: Card) -> tuple[Ints, Floats]:
    """The legal endings, and their `_figures`. A learned value cannot be split into parts."""
    model, state = column_model(card.game), column_state(card)
    steps = model.steps(state)
    later, nothing = to_come(card).means(steps.after), np.zeros(len(steps.gain))
    extra_bonus = model.extra_gains(state).ravel()[steps.ending]
    figures = [steps.gain, later, nothing, nothing, nothing, nothing, extra_bonus]
    return steps.ending, np.array(figures, float)[:, None]


def _figures(table: PointsTable, state: int, now: Moment) -> Floats:
    """[(now, later, *Parts), rerolls carried on, legal option]."""
    model, legal = table.model, table.model.legal(state)
    carried = np.arange(model.budget.carried(now) + 1)[:, None]
    after, gain = model.step(state, legal, carried)

    def points_after(card: Any) -> Any:
        return table.take(model.with_carried(card, 0)).astype(float)

    def without_bonus(card: Any) -> Any:
        return points_after(model.with_bonus_settled(card))

    def bonus(card: Any) -> Any:
        return points_after(card) - without_bonus(card)

    armed_as_before = without_bonus(after if model.is_armed(state) else model.unarmed(after))
    parts = Parts(
        box=without_bonus(state) - armed_as_before,
        upper_bonus=model.upper_bonus(state, legal) + bonus(after) - bonus(state),
        rerolls=table.take(after) - points_after(after),
        unlocked=without_bonus(after) - armed_as_before,
        extra_bonus=model.extra_bonus(state, legal),
    )
    shape = len(carried), len(legal)
    return np.array(
        [np.broadcast_to(each, shape) for each in (gain, table.take(after), *parts)], float
    )


def _made_or_not(advice: Question, goal: MakeBox, turn: Turn, move: Move) -> Why:
    rules, keeps, now = advice.card.game, turn.keeps, advice.moment
    if isinstance(move, Keep):
        thrown = keeps.chances[keeps.index[move.dice]]
        endings = Policy(turn).endings(now.after_keep(), thrown)
        final = np.sum([rolls for _, rolls in endings], axis=0)
    else:
        final = keeps.only(advice.dice)
    is_first = now.first and not isinstance(move, Keep)
    ends = []
    # A roll that makes several of the boxes counts for the first.
    for box in goal.boxes:
        made = final * meets_need(box, rules.dice, rules.wild)
        if chance := float(made.sum()):
            points = points_by_roll(box, rules.dice, rules.wild, is_first)
            ends.append(Ending(box.id, chance, float(made / chance @ points)))
        final = final - made
    if chance := float(final.sum()):
        missed = points_by_roll(goal.boxes[0], rules.dice, rules.wild, is_first)
        ends.append(Ending(None, chance, float(final / chance @ missed)))
    return Why(tuple(sorted(ends, key=lambda end: -end.chance)))
