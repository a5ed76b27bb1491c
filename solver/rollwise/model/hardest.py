"""The state from which a duel takes longest to solve."""

from __future__ import annotations

from math import ceil

from rollwise.model.futures import Block, blocks_below, count_below
from rollwise.model.layers import span
from rollwise.model.states import Model

#: States of each block that are tried.
_SAMPLE = 12


def hardest_state(model: Model, turns: int) -> int:
    """Of a sample of the states with so many turns left, the one with most positions after it."""

    def positions_after(state: int) -> int:
        return sum(count_below(model, state)) ** 2 * int(span(model, state))

    blocks = blocks_below(model, model.first_state)[-1 - turns]
    tried = [state for block in blocks for state in _widest_states(model, block)]
    return max(tried, key=positions_after)


def _widest_states(model: Model, block: Block) -> list[int]:
    by_row = span(model, model.state_at(block.rows, block.tallies[0]))
    by_tally = span(model, model.state_at(block.rows[0], block.tallies))
    # The boxes that can give most also leave the most subtotals undecided.
    widest = block.tallies[by_tally == by_tally.max()]
    sample = widest[:: ceil(len(widest) / _SAMPLE)]
    return list(model.state_at(block.rows[by_row.argmax()], sample, block.carried[-1]).tolist())
