"""The exact mean score of a strategy, from the last turn back to the first.

    value[state] = sum over options of chance[option] * (gain + value[state after the option])

A strategy does not look at the upper subtotal, only at whether the bonus is in play. So the chances
are worked out once for each *outlook*: the states that differ in nothing else.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from rollwise.base.progress import Meter
from rollwise.cheat_sheet.conditions import View, bonus_in_play
from rollwise.cheat_sheet.strategy import NO_MARGIN, Strategy
from rollwise.model.points import PointsTable, layout_below
from rollwise.model.policy import sum_by
from rollwise.model.states import model_of
from rollwise.model.turn import LANES
from rollwise.rules.lattice import Floats, Ints, lattice
from rollwise.rules.rules import Rules
from rollwise.store.cost import Cost, cost_of

#: In the unit of `store.cost.work`: one roll of one outlook's turn, and one box of one state.
_WORK_OF_ROLL, _WORK_OF_BOX = 0.2, 0.1


def mean_cost(rules: Rules) -> Cost:
    """What `exact_mean` takes. The table of points is in memory too, and is no larger."""
    model = model_of(rules)
    table = PointsTable(model, layout_below(model, model.first_state), None)
    work = 0.0
    for rows in table.layout.layers:
        for block in table.blocks_of(rows):
            examples = model.state_at(rows[0], block.tallies[0], block.carried)
            rolls = (model.rerolls(examples) + 1).sum() * len(lattice(model.dice).rolls)
            outlooks = len(rows) * len(_outlooks(rules, block.tallies)[0])
            work += _WORK_OF_ROLL * rolls * outlooks
            boxes = (model.most_carried(examples) + 1).sum() * model.boxes
            work += _WORK_OF_BOX * boxes * len(rows) * len(block.tallies)
    return cost_of(table.layout.states, work, 2 * 8 * table.layout.size, 0, threads=1)


def exact_mean(rules: Rules, strategy: Strategy, meter: Meter) -> float:
    """The strategy's mean score from an empty card. The meter counts states."""
    follower = _Follower(rules, strategy)
    table = follower.table
    for rows in table.layout.layers:
        for block in table.blocks_of(rows):
            for carried in block.carried.tolist():
                follower.fill(rows, block.tallies, carried, meter)
    return float(table.take(table.model.first_state))


def _outlooks(rules: Rules, tallies: Ints) -> tuple[Ints, Ints]:
    """One tally for each outlook among these, and for each of these the number of its outlook."""
    looks = 2 * model_of(rules).upper.bits[tallies] + bonus_in_play(rules)[tallies]
    _, firsts, outlook = np.unique(looks, return_index=True, return_inverse=True)
    return tallies[firsts], outlook


class _Follower:
    """A player who follows the strategy, and the table of the points that each state brings."""

    def __init__(self, rules: Rules, strategy: Strategy) -> None:
        self.rules, self.strategy, self.model = rules, strategy, model_of(rules)
        layout = layout_below(self.model, self.model.first_state)
        self.table = PointsTable(self.model, layout, np.zeros(layout.size))

    def fill(self, rows: Ints, tallies: Ints, carried: int, meter: Meter) -> None:
        """Work out the states of some rows of one layer, and the tallies of one level."""
        model, table, steps = self.model, self.table, self.model.step_starts
        examples, outlook = _outlooks(self.rules, tallies)
        parts = min(len(rows) * len(examples) // LANES + 1, len(rows))
        for some in np.array_split(rows, parts):
            states = model.state_at(some[:, None], examples, carried)
            values = np.zeros((len(some), len(tallies)))
            for carried_on, chances in self._option_chances(states.ravel()).items():
                points = model.points @ chances
                points += (model.extra @ chances) * model.is_armed(states.ravel())
                values += points.reshape(states.shape)[:, outlook]
                by_step = np.add.reduceat(chances, steps).reshape(-1, *states.shape)
                is_taken = by_step.any(axis=(1, 2))
                later = table.after_options(steps[is_taken], some, tallies, carried_on)
                values += np.einsum("srt,srt->rt", by_step[is_taken].take(outlook, axis=2), later)
            table.values[table.place(model.state_at(some[:, None], tallies, carried))] = values
            meter.add(values.size)

    def _option_chances(self, states: Ints) -> dict[int, Floats]:
        """For each number of rerolls that the turn can carry on, the chances [option, state]."""
        model, keeps = self.model, lattice(self.model.dice)
        in_play = bonus_in_play(self.rules)[model.tally(states)]
        on_later_roll = on_first_roll = self._best_options(states, in_play, first=False)
        if model.has_first_roll_scores:
            on_first_roll = self._best_options(states, in_play, first=True)
        bits = model.bits(states) & ((1 << model.boxes) - 1)
        roll = np.arange(len(keeps.rolls))[:, None]
        rolls = np.repeat(keeps.chances[0][:, None], len(states), axis=1)
        chances: dict[int, Floats] = {}
        for now in model.first_moment(states[0]).onward():
            margin, option, is_made = on_first_roll if now.first else on_later_roll
            stops = rolls
            if now.can_keep:
                view = View(bits, in_play, now.rolls_left, roll, margin, is_made)
                chosen = self.strategy.keeps(self.rules, view)
                if now.spends_bonus_roll:
                    wants_one = self.strategy.wants_bonus_roll(view)
                    chosen = np.where(wants_one, chosen, keeps.first_roll + roll)
                held = sum_by(chosen, rolls, len(keeps.keeps))
                stops, rolls = held[keeps.first_roll :], keeps.chances.T @ held[: keeps.first_roll]
            carried = model.budget.carried(now)
            chances[carried] = chances.get(carried, 0) + sum_by(option, stops, len(model.box))
        return chances

    def _best_options(self, states: Ints, in_play: Ints, first: bool) -> tuple[Ints, Ints, Any]:
        """[roll, state]: the highest margin, the first option with it, and if a hand is made."""
        model, option = self.model, np.arange(len(self.model.box))[:, None]
        both = self.strategy.pars.margins(
            self.rules, model.box[option], model.points[option], np.array([False, True])
        )
        margins = np.where(
            model.allows(states, option), both[:, in_play.astype(np.intp)], NO_MARGIN
        )
        # With the option's number in the low bits, one maximum finds both.
        shift = len(option).bit_length()
        ranks, by_roll = (margins << shift) | (len(option) - option), model.by_roll[int(first)]
        best = ranks[by_roll[0]]
        for options in by_roll[1:]:
            np.maximum(best, ranks[options], out=best)
        makes = self.strategy.makes(self.rules, model.box, model.points)
        has_option = (by_roll[:, :, None] == np.flatnonzero(makes)).any(axis=0)
        is_made = has_option.astype(np.float32) @ (margins[makes] > NO_MARGIN) > 0
        roll = np.arange(len(is_made))[:, None]
        is_made |= self.strategy.earns_an_extra(self.rules, roll, model.is_armed(states))
        return best >> shift, len(option) - (best & ((1 << shift) - 1)), is_made
