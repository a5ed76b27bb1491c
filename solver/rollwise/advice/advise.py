"""The best move in a scorecard game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rollwise.advice.ranking import Ranked, Ranking, keep_moves, moves_as_html, ranked
from rollwise.base.errors import InputError
from rollwise.base.notebook import show_value
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, say
from rollwise.base.text import quoted
from rollwise.cards.card import (
    Card,
    first_moment,
    may_keep,
    moment_of,
    most_saved,
    score_of,
    scorings,
)
from rollwise.cards.moves import Move, Score, show_move
from rollwise.goals.asked import Wanted, goal_of
from rollwise.goals.goal import Goal, Margin, Outlook, aim_in_words, outlook_on as outlook_on
from rollwise.goals.points import POINTS, tie_break
from rollwise.model.budget import Moment
from rollwise.model.ties import first_good, keeps_in_order
from rollwise.model.turn import CardTurn
from rollwise.reading.game import CardLike, GameLike, Opponents, game_of, read_card, read_cards
from rollwise.rules.dice import DiceLike, read_roll, show_dice
from rollwise.rules.lattice import Dice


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
    moment: Moment = Moment(0)
    #: Where a keep would spend a bonus roll: what that roll adds to the best box's value if kept.
    bonus_roll_worth: float | None = None
    #: For an estimated chance: how far off it may be, at any chance.
    margins: Margin | None = None

    @property
    def margin(self) -> float | None:
        """For an estimated chance: the error that 19 answers in 20 stay within."""
        return self.margins.at(self.moves[0].value) if self.margins else None

    @property
    def aim(self) -> str:
        """What is played for, in words such as "to reach 250". Empty for points."""
        return aim_in_words(self.played_for)

    @property
    def moves(self) -> tuple[Ranked, ...]:
        return self.ranking.ranked

    @property
    def best(self) -> Move:
        return self.ranking.best

    def to_json(self) -> dict[str, Any]:
        moves = [move.to_json() for move in self.moves]
        data = heading(self.card, self.goal, self.exact, self.exact_with, self.margin)
        if self.bonus_roll_worth is not None:
            data["bonus_roll_worth"] = self.bonus_roll_worth
        return data | {"moves": moves}

    def __repr__(self) -> str:
        value = show_value(self.moves[0].value, self.played_for.is_chance)
        value = value if self.exact else f"about {value}"
        return f"<Advice {self._question()}: {show_move(self.best)}, for {value}>"

    def _repr_html_(self) -> str:
        caption = self._question() if self.exact else f"{self._question()} (estimate)"
        return moves_as_html(caption, self.moves, self.played_for.is_chance)

    def _question(self) -> str:
        parts = [self.card.game.id, show_dice(self.dice), f"rolls_left={self.rolls_left}", self.aim]
        return ", ".join(filter(None, parts))


def heading(
    card: Card, goal: str, exact: bool, exact_with: str | None, margin: float | None
) -> dict[str, Any]:
    """The JSON keys that say what kind of answer this is."""
    data = {"game": card.game.id, "goal": goal, "exact": exact}
    data |= {"exact_with": exact_with} if exact_with else {}
    data |= {} if margin is None else {"margin": margin}
    return data | ({"to_come": True} if card.total is None and goal != "this-turn" else {})


def check_open(card: Card) -> None:
    if not card.open:
        raise InputError(
            say("The card is full, so the game is over."),
            code="card-full",
            fix=say("Leave at least one box open."),
        )


def advise(
    dice: DiceLike,
    *,
    card: CardLike = None,
    rolls_left: int | None = None,
    game: GameLike = None,
    target: int | None = None,
    vs: Opponents = None,
    for_: Wanted | None = None,
    announced: str | None = None,
    why: bool = False,
    player: str | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank every move for these dice: for points, to reach a `target`, or to beat those in `vs`.

    `for_` plays for a box, some dice, any one of a list of those, "upper-bonus" or "this-turn".
    `announced` is the box announced in this turn. `why` adds how the turn ends to each move.
    The defaults are an empty card, the first roll of the turn, and the card's game or Dice Poker.
    """
    rules = game_of(game, card)
    typed, poker = read_roll(dice, rules.dice, rules.name)
    own, others = read_cards(rules, card, vs, player, poker)
    check_open(own)
    own = own if announced is None else own.announce(str(announced))
    goal = goal_of(rules, target, others, for_, poker)
    advice = advice_on(own, tuple(sorted(typed)), moment_for(goal, own, rolls_left), goal, progress)
    if why not in (True, False):
        raise InputError(
            say("{given} is neither true nor false.", given=quoted(why)),
            code="not-true-or-false",
            fix=say("Give {why} one of those.", why=Argument("why")),
        )
    if why:
        from rollwise.advice.why import explain

        advice.ranking.explain(explain(advice, [move.move for move in advice.moves]))
    return advice


def moment_for(goal: Goal, card: Card, rolls_left: int | None) -> Moment:
    """The moment that someone asks about, with this goal."""
    if goal.needs_card or rolls_left is None or rolls_left == first_moment(card).rolls_left:
        return moment_of(card, rolls_left)
    # Without a card, the turn may be the last, and have every reroll that a game can save.
    last_turn = replace(card, open=card.open[:1])
    return moment_of(max(card, last_turn, key=_most_rolls_left), rolls_left)


def _most_rolls_left(card: Card) -> int:
    return first_moment(card).rolls_left + most_saved(card)


def advice_at(
    card: Card,
    roll: Dice,
    now: Moment,
    others: Sequence[Card] = (),
    progress: Progress | None = None,
) -> Advice:
    """The advice for a sorted roll at a moment of a game: for points, or to beat the others."""
    return advice_on(card, roll, now, goal_of(card.game, None, others, None, False), progress)


def advice_on(card: Card, roll: Dice, now: Moment, goal: Goal, progress: Progress | None) -> Advice:
    if card.game.columns and goal.needs_card:
        scorings(card, roll, now)  # Refuses a roll that could not have come unannounced.
    outlook = outlook_on(goal, card, now, progress)
    position = _Position(card, roll, now, goal, outlook, tie_break(goal, card, now, progress))
    ranking = Ranking(position)
    worth = position.bonus_roll_worth() if now.spends_bonus_roll else None
    _, _, exact, exact_with, margins = outlook
    return Advice(
        card, roll, now.rolls_left, goal.name, ranking, exact, exact_with, goal, now, worth, margins
    )


class _Position(NamedTuple):
    card: Card
    roll: Dice
    now: Moment
    goal: Goal
    outlook: Outlook
    #: What decides among equal moves.
    for_points: Outlook | None

    def best(self) -> Move:
        """For points, the best move is found without listing the others."""
        card, roll, now, goal, outlook, for_points = self
        turn = outlook.turn
        if goal.is_chance or for_points or card.game.columns:
            return self.ranked()[0].move
        if now.can_keep:
            place = first_good(turn.values(now)[keeps_in_order(roll)].tolist(), turn.tie)
            if place > 0:
                return keep_moves(roll, now.spends_bonus_roll)[0][place - 1]
        assert isinstance(turn, CardTurn)
        options = turn.options_of(now, roll)
        return score_of(card, options.item(first_good(turn.worth(now)[options].tolist(), turn.tie)))

    def ranked(self) -> tuple[Ranked, ...]:
        moves, values = self._valued(self.goal, self.outlook)
        expected = self._valued(POINTS, self.for_points)[1] if self.for_points else None
        if self.goal.is_chance:
            values = [min(max(value, 0.0), 1.0) for value in values]
        return ranked(moves, values, self.outlook.turn.tie, expected)

    def bonus_roll_worth(self) -> float:
        card, roll, now, goal, outlook, _ = self
        kept = goal.stops(card, roll, now, outlook.turn)[1]
        spent = goal.stops(card, roll, now.after_keep(), outlook.turn)[1]
        best = first_good(kept, outlook.turn.tie)
        return max(kept[best] - spent[best], 0.0)

    def _valued(self, goal: Goal, outlook: Outlook) -> tuple[Sequence[Move], list[float]]:
        card, roll, now, turn, base = self.card, self.roll, self.now, outlook.turn, outlook.base
        moves, values = goal.stops(card, roll, now, turn)
        if may_keep(card, now) if goal.needs_card else now.can_keep:
            keeps, numbers = keep_moves(roll, now.spends_bonus_roll)
            moves += keeps
            values += turn.values(now)[numbers].tolist()
        return moves, [base + value for value in values]


def score(
    dice: DiceLike,
    *,
    card: CardLike = None,
    game: GameLike = None,
    player: str | None = None,
    rolls_left: int | None = None,
    announced: str | None = None,
) -> tuple[Score, ...]:
    """What the roll earns in each box that it may fill, in card order.

    `rolls_left` tells a first roll, which is the default, from a later one.
    """
    rules = game_of(game, card)
    roll, poker = read_roll(dice, rules.dice, rules.name)
    own = read_card(rules, card, poker, player)
    check_open(own)
    own = own if announced is None else own.announce(str(announced))
    return tuple(scorings(own, roll, moment_of(own, rolls_left)).values())
