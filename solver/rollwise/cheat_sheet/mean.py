"""The exact mean score of a strategy, from the last turn back to the first.

    value[state] = sum over options of chance[option] * (gain + value[state after the option])

A strategy does not look at the upper subtotal, only at whether the bonus is in play. So the chances
are worked out once for each *outlook*: the states that differ in nothing else.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from rollwise.base.progress import Meter
from rollwise.cheat_sheet.conditions import View, bonus_in_play
from rollwise.cheat_sheet.strategy import NO_MARGIN, Strategy
from rollwise.model.points import layout_below
from rollwise.model.states import model_of
from rollwise.model.turn import LANES, sum_by
from rollwise.rules.lattice import Floats, Ints, lattice
from rollwise.rules.rules import Rules
from rollwise.store.cost import Cost, cost_of

#: In the unit of `store.cost.work`: one roll of one outlook's turn, and one box of one state.
_WORK_OF_ROLL, _WORK_OF_BOX = 0.2, 0.1


def mean_cost(rules: Rules) -> Cost:
    """The table of points is in memory too, and is no larger than this one."""
    model = model_of(rules)
    layout = layout_below(model, model.first_state)
    lines = np.flatnonzero(layout.lengths)
    throws = model.rerolls(lines * model.width) + 1
    outlooks = 2 * len(np.unique(model.upper.bits)) * layout.lengths[lines] / model.width
    work = _WORK_OF_ROLL * len(lattice(model.dice).rolls) * (throws @ outlooks)
    work += _WORK_OF_BOX * model.boxes * (throws**model.saves @ layout.lengths[lines])
    return cost_of(layout.states, work, 2 * 8 * layout.size, 0, threads=1)


def exact_mean(rules: Rules, strategy: Strategy, meter: Meter) -> float:
    """The meter counts states."""
    values = _Values(rules, strategy)
    model, layout = values.model, values.layout
    lengths = layout.lengths.reshape(-1, model.height)
    for lower, level in product(range(len(layout.layers)), range(model.uppers + 1)):
        rows, columns = layout.layers[lower], np.arange(*model.upper.levels[level : level + 2])
        for saved in np.flatnonzero(lengths[:, rows[0]] > columns[0]) if lower or level else ():
            values.fill(rows, columns, int(saved), meter)
    line, column = divmod(model.first_state, model.width)
    return float(values.table[layout.starts[line] + column])


class _Values:
    def __init__(self, rules: Rules, strategy: Strategy) -> None:
        self.rules, self.strategy, self.model = rules, strategy, model_of(rules)
        self.layout = layout_below(self.model, self.model.first_state)
        self.table = np.zeros(self.layout.size)
        # Neighbouring options that differ only in points lead to the same state: they are a step.
        leads_to = np.column_stack([self.model.row_toggle, self.model.effect])
        self.steps = np.flatnonzero(np.diff(leads_to, axis=0, prepend=-1).any(axis=1))

    def fill(self, rows: Ints, columns: Ints, saved: int, meter: Meter) -> None:
        """The states of rows of one layer and columns of one level."""
        model, starts = self.model, self.layout.starts
        outlooks = 2 * model.upper.bits[columns] + bonus_in_play(self.rules)[columns]
        _, examples, outlook = np.unique(outlooks, return_index=True, return_inverse=True)
        for some in np.array_split(rows, min(len(rows) * len(examples) // LANES + 1, len(rows))):
            states = model.state_at(some[:, None], columns[examples], saved)
            values = np.zeros((len(some), len(columns)))
            for kept, chances in self._option_chances(states.ravel()):
                points = model.points @ chances
                points += (model.extra @ chances) * model.is_armed(states.ravel())
                values += points.reshape(states.shape)[:, outlook]
                by_step = np.add.reduceat(chances, self.steps).reshape(-1, *states.shape)
                is_taken = by_step.any(axis=(1, 2))
                later = self._after(self.steps[is_taken], some, columns, kept)
                values += np.einsum("src,src->rc", by_step[is_taken].take(outlook, axis=2), later)
            self.table[starts[saved * model.height + some, None] + columns] = values
            meter.add(values.size)

    def _after(self, steps: Ints, rows: Ints, columns: Ints, saved: int) -> Floats:
        """[step, row, column]: the upper bonus and all later turns, where the step is legal."""
        model = self.model
        lines = saved * model.height + (rows ^ model.row_toggle[steps, None])
        effects = np.ix_(model.effect[steps], columns)
        places = self.layout.starts[lines][:, :, None] + model.next_column[effects][:, None]
        later: Floats = self.table.take(places, mode="clip") + model.bonus[effects][:, None]
        return later

    def _option_chances(self, states: Ints) -> Iterator[tuple[int, Floats]]:
        """Each number of rerolls that the turn can save, with the chances [option, state]."""
        model, keeps = self.model, lattice(self.model.dice)
        in_play = bonus_in_play(self.rules)[model.column(states)]
        rerolls, roll = int(model.rerolls(states[0])), np.arange(len(keeps.rolls))[:, None]
        on_later_roll = self._best_options(states, in_play, first=False)
        best = on_later_roll
        if model.has_first_roll_scores:
            best = self._best_options(states, in_play, first=True)
        bits = model.bits(states) & ((1 << model.boxes) - 1)
        rolls = np.repeat(keeps.chances[0][:, None], len(states), axis=1)
        chances = np.zeros((len(model.box), len(states)))
        for left in range(rerolls, 0, -1):
            margin, option = best
            chosen = self.strategy.keeps(self.rules, View(bits, in_play, left, roll, margin))
            held = sum_by(chosen, rolls, len(keeps.keeps))
            chances = chances + sum_by(option, held[keeps.first_roll :], len(model.box))
            if model.saves:
                yield left, chances
                chances = np.zeros_like(chances)
            rolls, best = keeps.chances.T @ held[: keeps.first_roll], on_later_roll
        yield 0, chances + sum_by(best[1], rolls, len(model.box))

    def _best_options(self, states: Ints, in_play: Ints, first: bool) -> tuple[Ints, Ints]:
        """[roll, state]: the highest margin, and the first option that has it."""
        model, option = self.model, np.arange(len(self.model.box))[:, None]
        both = self.strategy.pars.margins(
            self.rules, model.box[option], model.points[option], np.array([False, True])
        )
        margins = np.where(model.allows(states, option), both[:, 1 * in_play], NO_MARGIN)
        # With the option's number in the low bits, one maximum finds both.
        shift = len(option).bit_length()
        ranks, by_roll = (margins << shift) | (len(option) - option), model.by_roll[int(first)]
        best = ranks[by_roll[0]]
        for options in by_roll[1:]:
            np.maximum(best, ranks[options], out=best)
        return best >> shift, len(option) - (best & ((1 << shift) - 1))
