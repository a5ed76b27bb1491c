"""What to expect from a card, before a turn or in the middle of one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rollwise.advice.advise import check_open, heading, moment_for
from rollwise.base.errors import InputError
from rollwise.base.notebook import html_table, show_value
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, say
from rollwise.cards.card import Card, has_secured_bonus, state_of
from rollwise.goals.asked import Wanted, goal_of
from rollwise.goals.forecast import forecast
from rollwise.goals.goal import Goal, Margin, aim_in_words, outlook_on
from rollwise.goals.points import POINTS
from rollwise.model.budget import Moment
from rollwise.model.states import model_of
from rollwise.reading.game import CardLike, GameLike, Opponents, game_of, read_cards
from rollwise.rules.dice import DiceLike, read_roll
from rollwise.rules.lattice import Dice, Floats, lattice
from rollwise.rules.rules import has_columns

if TYPE_CHECKING:
    from rollwise.native.scores import Forecast

PERCENTILES = (5, 25, 50, 75, 95)


class Distribution(NamedTuple):
    """The chance of each final score, or of the points to come if the total is not known."""

    chances: Mapping[int, float]

    @property
    def mean(self) -> float:
        return math.fsum(score * chance for score, chance in self.chances.items())

    @property
    def sd(self) -> float:
        mean = self.mean
        return math.sqrt(sum((score - mean) ** 2 * p for score, p in self.chances.items()))

    def at_least(self, score: int) -> float:
        return min(math.fsum(p for final, p in self.chances.items() if final >= score), 1.0)

    def percentile(self, percent: float) -> int:
        """The lowest score that this percentage of games does not pass."""
        reached = zip(self.chances, accumulate(self.chances.values()), strict=True)
        return next((s for s, p in reached if p >= percent / 100 - 1e-12), max(self.chances))

    def to_json(self) -> dict[str, Any]:
        return {
            "mean": self.mean,
            "sd": self.sd,
            "percentiles": {str(percent): self.percentile(percent) for percent in PERCENTILES},
            "distribution": {str(score): chance for score, chance in self.chances.items()},
        }

    def __repr__(self) -> str:
        return f"<Distribution: mean {self.mean:.2f}, SD {self.sd:.2f}>"


class Odds(NamedTuple):
    """`value` is for the goal. The fields from `scores` to `scratched` are for play for points.

    They are None with `vs` or `for_`, and in a game with columns.
    """

    card: Card
    goal: str
    value: float
    exact: bool = True
    exact_with: str | None = None
    scores: Distribution | None = None
    #: The expected points in each open box.
    boxes: Mapping[str, float] | None = None
    #: The chance of ending with the upper bonus, if the game has one and the card tells.
    upper_bonus: float | None = None
    #: The expected points still to come from extra bonuses, if the game has them.
    extra_bonus: float | None = None
    #: The chance that each open box ends up scratched, or missed where a miss is not 0.
    scratched: Mapping[str, float] | None = None
    #: What is played for, in words such as "to reach 250". Empty for points.
    aim: str = ""
    #: In the middle of a turn: the roll, and the rerolls in hand.
    dice: Dice | None = None
    rolls_left: int | None = None
    played_for: Goal = POINTS
    #: For an estimated chance: how far off it may be, at any chance.
    margins: Margin | None = None
    #: With `vs`: each player's share of the win, in playing order from the one who asks.
    shares: tuple[float, ...] | None = None

    @property
    def margin(self) -> float | None:
        """For an estimated chance: the error that 19 answers in 20 stay within."""
        return self.margins.at(self.value) if self.margins else None

    def to_json(self) -> dict[str, Any]:
        data = heading(self.card, self.goal, self.exact, self.exact_with, self.margin)
        data["value"] = self.value
        if self.shares is not None:
            data["shares"] = list(self.shares)
        keys = ("boxes", "scratched", "upper_bonus", "extra_bonus")
        parts = {key: getattr(self, key) for key in keys}
        data |= {key: part for key, part in parts.items() if part is not None}
        return data | (self.scores.to_json() if self.scores else {})

    def __repr__(self) -> str:
        return f"<Odds {self._in_short()}>"

    def _repr_html_(self) -> str:
        boxes, scratched = self.boxes or {}, self.scratched or {}
        if not boxes:
            seats = enumerate(self.shares or [], 1)
            rows = [[str(seat), show_value(share, True)] for seat, share in seats]
            return html_table(self._in_short(), ["Player", "Share"] if rows else [], rows)
        rows = [[box, f"{points:.2f}", f"{scratched[box]:.1%}"] for box, points in boxes.items()]
        return html_table(self._in_short(), ["Open box", "Expected", "Scratched"], rows)

    def _in_short(self) -> str:
        value = show_value(self.value, self.played_for.is_chance)
        question = ", ".join(filter(None, [self.card.game.id, self.aim]))
        margin = f" +/- {self.margin:.1%}" if self.margin else ""
        return f"{question}: {value}" if self.exact else f"{question}: about {value}{margin}"


def odds(
    card: CardLike = None,
    *,
    dice: DiceLike | None = None,
    rolls_left: int | None = None,
    game: GameLike = None,
    target: int | None = None,
    vs: Opponents = None,
    for_: Wanted | None = None,
    announced: str | None = None,
    player: str | None = None,
    progress: Progress | None = None,
) -> Odds:
    """The final score's distribution, and the chance to reach a `target` or to beat `vs`.

    `for_` asks about another goal, as in `advise`. `dice` are on the table.
    """
    rules = game_of(game, card)
    if dice is None and rolls_left is not None:
        raise InputError(
            say("Rolls are left only in the middle of a turn."),
            code="needs-dice",
            fix=say("With {rolls_left}, give the dice too.", rolls_left=Argument("rolls_left")),
        )
    typed, poker = ((), False) if dice is None else read_roll(dice, rules.dice, rules.name)
    own, others = read_cards(rules, card, vs, player, poker)
    check_open(own)
    own = own if announced is None else own.announce(str(announced))
    goal, keeps = goal_of(rules, target, others, for_, poker), lattice(rules.dice)
    now, rolls = moment_for(goal, own, rolls_left), keeps.chances[0]
    found = Odds(own, goal.name, 0.0, aim=aim_in_words(goal), played_for=goal)
    if typed:
        rolls = keeps.only(typed)
        found = found._replace(dice=tuple(sorted(typed)), rolls_left=now.rolls_left)
    if goal is not POINTS or has_columns(rules):
        outlook = outlook_on(goal, own, now, progress)
        value = outlook.base + float(rolls @ outlook.turn.best(now))
        value = min(max(value, 0.0), 1.0) if goal.is_chance else value
        found = found._replace(value=value, exact=outlook.exact, exact_with=outlook.exact_with)
        found = found._replace(margins=outlook.margin)
    if others:
        return _with_shares(found, now, rolls, progress)
    if for_ is not None or has_columns(rules):
        return found
    found = _with_scores(found, forecast(own, now, rolls, progress))
    assert found.scores is not None
    return found if goal.is_chance else found._replace(value=found.scores.mean)


def _with_shares(found: Odds, now: Moment, rolls: Floats, progress: Progress | None) -> Odds:
    from rollwise.goals.duel import Duel

    assert isinstance(found.played_for, Duel)
    shares, margins = found.played_for.shares(found.card, now, rolls, progress)
    return found._replace(
        shares=(found.value, *shares[1:].tolist()),
        exact=margins is None,
        margins=margins,
    )


def rough_scores(card: Card, progress: Progress | None = None) -> tuple[Distribution, bool]:
    """The final scores before the card's turn, found quickly, and whether they are exact."""
    from rollwise.goals.spreads import spreads_of

    state = state_of(card)
    spreads = spreads_of(card.game, state, np.array([state], np.int64), progress)
    chances = spreads.chances[0].astype(float)
    gains = np.rint(spreads.firsts[0] * spreads.size) + spreads.size * np.arange(len(chances))
    # A borrowed shape may reach past what this card can score.
    finals = (card.total or 0) + gains.clip(*model_of(card.game).bounds(state))
    scores, of_bin = np.unique(finals[chances > 0].astype(np.int64), return_inverse=True)
    by_score = np.bincount(of_bin, chances[chances > 0]) / chances.sum()
    return Distribution(dict(zip(scores.tolist(), by_score.tolist(), strict=True))), spreads.exact


def _with_scores(found: Odds, future: Forecast) -> Odds:
    card = found.card
    rules, model, total = card.game, model_of(card.game), card.total or 0

    def by_open_box(by_option: Floats) -> dict[str, float]:
        sums = np.bincount(model.box, by_option).tolist()
        return {box.id: sums[n] for n, box in enumerate(rules.boxes) if box.id in card.open}

    finals = enumerate(future.gains.tolist(), total + future.lowest)
    scores = Distribution({final: chance for final, chance in finals if chance > 0})
    boxes = by_open_box(future.options * model.points)
    is_miss = model.points == np.take([box.miss for box in rules.boxes], model.box)
    scratched = {box: min(p, 1.0) for box, p in by_open_box(future.options * is_miss).items()}
    extra = scores.mean - total - sum(boxes.values()) - future.upper_bonus
    secured, bonus = has_secured_bonus(card), None
    if rules.bonus.tiers and secured is not None:
        bonus = secured + future.secures_bonus
    return found._replace(
        scores=scores,
        boxes=boxes,
        scratched=scratched,
        upper_bonus=bonus,
        extra_bonus=max(round(extra, 9), 0.0) + 0.0 if rules.extra_bonus else None,
    )
