"""Finding the pars that lose least in a sample."""

from __future__ import annotations

import numpy as np

from rollwise.cheat_sheet.patterns import GoodEnough
from rollwise.cheat_sheet.sample import Sample
from rollwise.cheat_sheet.strategy import (
    NO_MARGIN,
    STOP,
    Pars,
    Strategy,
    hold_numbers,
    is_bonus_in_play,
    view_of,
)
from rollwise.model.move_numbers import hold_count
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import upper_count

_MOST_WEIGHT = 4
_MOST_PASSES = 8
#: A margin that no box has, and one that every legal box has.
NEVER, _ALWAYS = -NO_MARGIN, NO_MARGIN + 1


def first_pars(sample: Sample) -> Pars:
    """Each box's mean points where it is the best move, tuned for the last roll of a turn."""
    positions, holds = sample.positions, hold_count(sample.positions.game.dice)
    is_best = sample.loss[:, holds:] == 0
    means = (positions.points * is_best).sum(axis=0) // np.maximum(is_best.sum(axis=0), 1)
    pars = Pars(tuple(means.tolist()), tuple(means.tolist()), 1)
    must_stop = sample.loss[:, :holds].min(axis=1) > 0
    return _tuned(sample, pars, np.where(must_stop, _ALWAYS, NEVER), np.zeros(len(positions)))


def stopping(sample: Sample, strategy: Strategy) -> tuple[Ints, Floats]:
    """[position]: the least margin with which it stops, and its loss if not."""
    positions, rules = sample.positions, sample.positions.game
    view = view_of(positions, strategy, strategy.margins_in(positions))

    def holds_with(margin: int) -> Ints:
        keeps = strategy.keeps(rules, view._replace(margin=margin))
        return np.where(view.rerolls > 0, hold_numbers(rules.dice)[view.roll, keeps], STOP)

    patterns = [rule.pattern for rule in strategy.keep_rules]
    asked = [pattern.margin for pattern in patterns if isinstance(pattern, GoodEnough)]
    enough = np.full(len(positions), NEVER)
    for margin in sorted([*asked, _ALWAYS], reverse=True):
        enough[holds_with(margin) == STOP] = margin
    keep_loss = sample.loss[np.arange(len(positions)), holds_with(_ALWAYS)]
    return enough, keep_loss.astype(float)


def better_pars(sample: Sample, strategy: Strategy) -> Pars:
    """The pars for these keep rules, which may themselves ask for a margin."""
    assert isinstance(strategy.pars, Pars)
    return _tuned(sample, strategy.pars, *stopping(sample, strategy))


def best_bonus_margin(sample: Sample, strategy: Strategy) -> int:
    """The margin below which it loses least to spend a bonus roll."""
    positions = sample.positions
    has_choice = (positions.rolls_left == 0) & (positions.bonus_rolls > 0)
    rows = np.flatnonzero(has_choice & (positions.open.sum(axis=1) > 1))
    positions = positions[rows]
    margins = strategy.margins_in(positions).max(axis=1)

    def loss_with(margin: int) -> Floats:
        moves = strategy._replace(bonus_margin=margin).moves(positions)
        return sample.loss[rows, moves].astype(float)

    gain = loss_with(NO_MARGIN) - loss_with(NEVER)
    tried = [strategy.bonus_margin, *np.unique([margins, margins + 1]).tolist()]
    best: int = max(tried, key=lambda margin: gain[margins < margin].sum())
    return best


def _tuned(sample: Sample, pars: Pars, enough: Ints, keep_loss: Floats) -> Pars:
    """A position stops if it has a margin that is `enough`, and has `keep_loss` if not."""
    in_play = is_bonus_in_play(sample.positions)
    settled = _Choices(sample, ~in_play, enough, keep_loss).descend(pars.settled, 1)[1]
    if not in_play.any():
        return Pars(settled, settled, 1)
    choices = _Choices(sample, in_play, enough, keep_loss)
    weights = range(max(pars.upper_weight - 1, 1), min(pars.upper_weight + 1, _MOST_WEIGHT) + 1)
    _, tuned, weight = min((*choices.descend(pars.in_play, weight), weight) for weight in weights)
    return Pars(settled, tuned, weight)


class _Choices:
    """The positions in which one list of pars decides something. Arrays are [box, position]."""

    def __init__(self, sample: Sample, among: Ints, enough: Ints, keep_loss: Floats) -> None:
        positions, holds = sample.positions, hold_count(sample.positions.game.dice)
        rows = np.flatnonzero(among & (enough < NEVER))
        self.points = positions.points[rows].T.astype(np.int32, "C")
        self.is_legal = positions.legal[rows, holds:].T.copy()
        self.loss = sample.loss[rows, holds:].T.astype(float, "C")
        self.enough, self.keep_loss = enough[rows], keep_loss[rows]
        self.uppers = upper_count(positions.game)

    def descend(self, start: tuple[int, ...], upper_weight: int) -> tuple[float, tuple[int, ...]]:
        """Give one box after another its best par, until none moves. Returns the loss too."""
        pars, boxes = list(start), range(len(start))
        weights = [upper_weight if box < self.uppers else 1 for box in boxes]
        ranks = np.array([self._ranks(box, pars[box], weights[box]) for box in boxes])
        for _ in range(_MOST_PASSES):
            before = list(pars)
            for box in boxes:
                ranks[box] = NO_MARGIN * len(boxes)
                pars[box] = self._best_par(box, pars[box], weights[box], ranks.max(axis=0))
                ranks[box] = self._ranks(box, pars[box], weights[box])
            if pars == before:
                break
        return float(self._loss_with(ranks.max(axis=0)).sum()), tuple(pars)

    def _ranks(self, box: int, par: int, weight: int) -> Ints:
        """Margins, in a scale with room to put the first of equal boxes ahead."""
        margins = NO_MARGIN + self.is_legal[box] * (weight * (self.points[box] - par) - NO_MARGIN)
        ranks: Ints = (margins + 1) * len(self.points) - 1 - box
        return ranks

    def _loss_with(self, best: Ints) -> Floats:
        count, margin = len(self.points), best // len(self.points)
        box = (margin + 1) * count - 1 - best
        box_loss = self.loss.take(box * len(best) + np.arange(len(best)))
        return np.where(margin >= self.enough, box_loss, self.keep_loss)

    def _best_par(self, box: int, par: int, weight: int, rival: Ints) -> int:
        """`rival` is the highest rank among the other boxes."""
        count, is_choice = len(self.points), self.is_legal[box]
        if not is_choice.any():
            return par
        to_beat = np.maximum(rival, self.enough * count - 1)
        # The box takes the roll while its par is at most this.
        limit = (self._ranks(box, 0, weight) - to_beat - 1) // (weight * count)
        reach = int(np.ptp(self.points[box])) // 2 + 2
        tried = np.arange(par - reach, par + reach + 1)
        slot = np.clip(limit - tried[0] + 1, 0, len(tried))
        extra = (self.loss[box] - self._loss_with(rival)) * is_choice
        loss = np.bincount(slot, extra, len(tried) + 1)[::-1].cumsum()[::-1][1:]
        equals = tried[loss == loss.min()]
        return int(equals[np.abs(equals - par).argmin()])
