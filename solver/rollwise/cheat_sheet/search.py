"""Finding the keep rules that lose least, in turn with the pars.

What a strategy gives up is the sum of its moves' losses in the games that it plays. So each round
samples games under the strategy so far, and makes that sum smaller. The work is fixed in advance.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rollwise.base.progress import Meter
from rollwise.cheat_sheet import simple
from rollwise.cheat_sheet.conditions import View, conditions_for
from rollwise.cheat_sheet.gains import Gains, Play
from rollwise.cheat_sheet.lists import better_lists, first_lists
from rollwise.cheat_sheet.pars import best_bonus_margin, better_pars, first_pars
from rollwise.cheat_sheet.patterns import NO_MATCH, GoodEnough, Nothing, Pattern, patterns_for
from rollwise.cheat_sheet.sample import Losses, Sample, sample_play
from rollwise.cheat_sheet.strategy import (
    STOP,
    KeepRule,
    Lists,
    Strategy,
    hold_numbers,
    sure_boxes,
    view_of,
)
from rollwise.model.move_numbers import hold_count
from rollwise.reading.game import Game
from rollwise.rules.lattice import Ints
from rollwise.rules.rules import Rules

#: On a full sheet and on a simple one, beside the rule for the sure boxes.
MOST_RULES, MOST_SIMPLE_RULES = 11, 5
#: The games of each round. Early rounds need only be rough.
ROUNDS = (1000, 1000, 2000, 2000, 4000, 6000)
#: The points a game that a rule, and each of its conditions, must gain to be worth reading.
_WORTH_READING = 0.02
#: Rules that a round adds beyond the limit, before it drops those that gain least.
_SPARE_RULES = 3


def search(game: Game, is_simple: bool, meter: Meter, attempt: int = 0) -> Strategy:
    """The meter counts the games of `ROUNDS`. Another attempt has other dice."""
    strategy = None
    for seed, games in enumerate(ROUNDS, attempt * len(ROUNDS)):
        sample = sample_play(game, strategy, _scaled(game, games), seed)
        if strategy is None:
            sure = sure_boxes(game, is_simple)
            pars = first_lists(sample, sure) if is_simple else first_pars(sample)
            strategy = Strategy(pars, (), int(is_simple), sure)
        if (sample.positions.rolls_left > 0).any():
            strategy = strategy._replace(keep_rules=_Keeps(sample, strategy).improved())
        better = better_lists if is_simple else better_pars
        strategy = strategy._replace(pars=better(sample, strategy))
        if game.bonus_rolls and not is_simple:
            strategy = strategy._replace(bonus_margin=best_bonus_margin(sample, strategy))
        meter.add(games)
    assert strategy is not None
    return strategy


def _scaled(game: Game, games: int) -> int:
    """Long games get fewer, so that no sample is larger than one of 13 turns of 3 rolls."""
    return min(games, games * 13 * 3 // (len(game.boxes) * game.rolls))


def _loss_of_patterns(
    rules: Rules, view: View, by_move: Losses, box: Ints
) -> Callable[[Pattern | Nothing], Any]:
    """[position]: the loss of a pattern's keep, or NO_MATCH. To stop is to fill this box."""
    holds, hold_of = hold_count(rules.dice), hold_numbers(rules.dice)
    each = np.arange(len(by_move))
    # STOP is -1, so the loss of stopping goes just before those of a position's holds.
    losses = np.column_stack([by_move[each, holds + box], by_move[:, :holds]])
    # One index into a flat array is several times as fast as two into a grid.
    first_hold = each * losses.shape[1] - STOP
    first_keep = view.roll * hold_of.shape[1]

    def loss_of(pattern: Pattern | Nothing) -> Any:
        keeps = pattern.keeps(rules, view)
        loss = losses.take(first_hold + hold_of.take(first_keep + keeps))
        return loss + (NO_MATCH - loss) * (keeps == NO_MATCH)

    return loss_of


class _Keeps:
    """The positions that have a reroll, and what each pattern would lose in each."""

    def __init__(self, sample: Sample, strategy: Strategy) -> None:
        margins = strategy.margins_in(sample.positions)
        is_made = view_of(sample.positions, strategy, margins).is_made
        rows = np.flatnonzero((sample.positions.rolls_left > 0) & ~is_made)
        positions, rules, margins = sample.positions[rows], sample.positions.game, margins[rows]
        view = view_of(positions, strategy, margins)
        self.start, self.view = list(strategy.keep_rules), view
        shares = [0.5, 0.65, 0.75, 0.8, 0.85, 0.88, 0.91, 0.93, 0.95, 0.96, 0.97, 0.98, 0.99]
        enough = np.quantile(view.margin, shares, method="lower").tolist() if len(rows) else []
        enough += [r.pattern.margin for r in self.start if isinstance(r.pattern, GoodEnough)]
        self.patterns, self.conditions = patterns_for(rules, enough), conditions_for(rules)
        self.is_simple = isinstance(strategy.pars, Lists)
        self.most_rules = MOST_SIMPLE_RULES if self.is_simple else MOST_RULES
        if self.is_simple:
            self.patterns = list(filter(simple.allows, self.patterns))
            self.conditions = list(filter(simple.allows, self.conditions))
        loss_of = _loss_of_patterns(rules, view, sample.loss[rows], margins.argmax(axis=1))
        #: [pattern, position]
        self.loss = np.array([loss_of(pattern) for pattern in self.patterns])
        self.loss_without_rule = loss_of(Nothing())
        is_met = [np.ones(len(rows), bool), *(each.is_met(view) for each in self.conditions)]
        self.gains = Gains(self.loss, np.array(is_met))
        self.price = round(_WORTH_READING * sample.games * sample.point)
        self._effects: dict[KeepRule, tuple[Any, Any]] = {}
        self._costs: dict[tuple[KeepRule, ...], int] = {}

    def improved(self) -> tuple[KeepRule, ...]:
        rules = self.start
        for _ in range(self.most_rules + _SPARE_RULES - len(rules)):
            rules = self._with_best_rule(rules)
        rules = self._pruned(self._with_each_replaced(rules))
        rules = min(rules, self.start, key=self._cost)
        return tuple(self._pruned(self._with_each_replaced(rules)))

    def _with_each_replaced(self, rules: list[KeepRule]) -> list[KeepRule]:
        for rule in list(rules):
            others, cost = [other for other in rules if other != rule], self._cost(rules)
            changed = self._with_best_rule(others, rule, self._cost(others) - cost)
            rules = changed if self._cost(changed) < cost else rules
        return rules

    def _pruned(self, rules: list[KeepRule]) -> list[KeepRule]:
        while rules:
            fewer = min((rules[:n] + rules[n + 1 :] for n in range(len(rules))), key=self._cost)
            if len(rules) <= self.most_rules and self._cost(fewer) > self._cost(rules):
                break
            rules = fewer
        return rules

    def _cost(self, rules: list[KeepRule]) -> int:
        if tuple(rules) not in self._costs:
            loss = int(self._follow(rules).loss.sum(dtype=np.int64))
            reading = sum(1 + len(rule.conditions) for rule in rules)
            self._costs[tuple(rules)] = loss + reading * self.price
        return self._costs[tuple(rules)]

    def _follow(self, rules: list[KeepRule]) -> Play:
        loss, decider = np.zeros_like(self.loss_without_rule), np.zeros(len(self.view.roll), "i1")
        is_left = np.ones(len(loss), bool)
        for rule in rules:
            if rule not in self._effects:
                its_loss = self.loss[self.patterns.index(rule.pattern)]
                self._effects[rule] = (its_loss != NO_MATCH) & rule.is_asked(self.view), its_loss
            applies, its_loss = self._effects[rule]
            loss += its_loss * (applies & is_left)
            is_left &= ~applies
            decider += is_left
        return Play([*rules, None], decider, loss + self.loss_without_rule * is_left)

    def _with_best_rule(
        self, rules: list[KeepRule], old: KeepRule | None = None, old_saves: int = 0
    ) -> list[KeepRule]:
        """With the one more rule that gains most, at its best place, if any is worth reading.

        If it is to replace a rule, those that cannot save as much cost may be passed over.
        """
        # Every pattern is tried with each condition, and then with its best one and each other.
        play, patterns = self._follow(rules), np.arange(len(self.patterns))
        gains, at_most = self.gains.alone(play)
        firsts = 1 + gains[:, 1:].max(axis=0).argmax(axis=0)
        gains[:, 1:] -= self.price
        if old is not None:
            # A rule that is being replaced may only need one of its conditions changed.
            for condition in old.conditions:
                patterns = np.append(patterns, self.patterns.index(old.pattern))
                firsts = np.append(firsts, 1 + self.conditions.index(condition))
        if not self.is_simple:
            enough = max(gains.max(), self.price + max(old_saves, 0))
            has_hope = at_most[firsts, patterns] - self.price >= enough
            patterns, firsts = patterns[has_hope], firsts[has_hope]
            paired = self.gains.paired(play, patterns, firsts) - self.price
            paired[:, 1:] -= self.price
            gains = np.dstack([gains, paired])
        place, second, tried = np.unravel_index(gains.argmax(), gains.shape)
        if gains.max() <= self.price:
            return rules
        extended = tried - len(self.patterns)
        pattern, first = (tried, 0) if extended < 0 else (patterns[extended], firsts[extended])
        conditions = tuple(self.conditions[n - 1] for n in sorted({first, second}) if n)
        return [*rules[:place], KeepRule(self.patterns[pattern], conditions), *rules[place:]]
