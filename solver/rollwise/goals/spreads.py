"""How the points to come are spread under play for points, for any card and at once.

The spreads of all the states that can follow a card are a *chain*. A late card, or any card of a
small game, has a whole chain, and its spreads are exact. Other cards share one chain for the whole
game, in which a few hundred states of each turn stand in for the rest (see `model.spreads`).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import say
from rollwise.model.futures import count_below
from rollwise.model.layers import successors
from rollwise.model.points import PointsTable
from rollwise.model.policy import sum_by
from rollwise.model.spreads import Chances, Links, MixJob, likeness
from rollwise.native.executors import executor
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules
from rollwise.store.cache import cache
from rollwise.store.cost import work
from rollwise.store.files import folder
from rollwise.store.points import points_table

#: The most work for a whole chain, and for each turn of one with stand-ins. Numpy does either in
#: under a second, so a browser has the same answers.
_WHOLE_WORK, _TURN_WORK = 8200, 400
_FEWEST_STAND_INS = 100
#: The most work for which numpy is done before machine code is loaded.
_SMALL = 300
#: A spread has a bin for each point, unless the game's boxes can differ by more than this in all.
_MOST_BINS = 800
#: Bins at either end that no state reaches so often are left out.
_RARE = 1e-8
#: Chains that are remembered for a game: one for each player, and the whole game's.
_MOST_CHAINS = 11


class Spreads(NamedTuple):
    """For some states: bin b of state s holds the chance of (firsts[s] + b) * size more points."""

    firsts: Floats
    chances: Chances
    size: int
    exact: bool


class _Turn(NamedTuple):
    """The states of a chain that have equally many turns left."""

    states: Ints
    #: If they are stand-ins: their likeness without its last `blur` bits, by which they are sorted.
    likenesses: Ints | None = None
    blur: int = 0

    def rows_for(self, table: PointsTable, states: Ints) -> Ints:
        """The index of each of these states, or of its stand-in."""
        if self.likenesses is None:
            return np.searchsorted(self.states, states)
        wanted = likeness(table, states) >> self.blur
        above = np.minimum(np.searchsorted(self.likenesses, wanted), len(self.states) - 1)
        below = np.maximum(above - 1, 0)
        is_nearer = (self.likenesses[below] ^ wanted) < (self.likenesses[above] ^ wanted)
        return np.where(is_nearer, below, above)


class _Step(NamedTuple):
    """Some states, all that they can step to, and how play for points links the two."""

    states: Ints
    reached: Ints
    links: Links


class _Chain(NamedTuple):
    table: PointsTable
    size: int
    is_small: bool
    #: By the turns that are left.
    turns: list[_Turn]
    #: [state, bin] for each turn, lined up so that the states' means are in the same bin.
    rows: list[Chances]

    @property
    def is_whole(self) -> bool:
        return all(turn.likenesses is None for turn in self.turns)

    def holds(self, state: int) -> bool:
        left = int(self.table.model.turns_left(state))
        return left < len(self.turns) and state in self.turns[left].states

    def mean_bins(self, states: Ints) -> Ints:
        bins: Ints = np.rint(self.table.take(states) / self.size).astype(np.int64)
        return bins

    def step_from(self, states: Ints) -> _Step:
        reached = successors(self.table.model, states)
        return _Step(states, reached, executor(self.is_small).links_of(self.table, states, reached))


def spreads_of(rules: Rules, card: int, states: Ints, progress: Progress | None = None) -> Spreads:
    """The spreads of states that have equally many turns left: the card's own, or its next."""
    chain = _chain_for(rules, card, progress)
    table, left = chain.table, int(chain.table.model.turns_left(states[0]))
    if chain.is_whole:
        chances = chain.rows[left][chain.turns[left].rows_for(table, states)]
    else:
        # A turn of their own keeps apart the states that would share a stand-in.
        step = chain.step_from(states)
        rows = chain.turns[left - 1].rows_for(table, step.reached)
        chances = _pull_back(chain, step, rows, chain.rows[left - 1])
    bins = np.arange(chances.shape[1], dtype=float)
    mean_bins = (chances @ bins) / chances.sum(axis=1, dtype=float)
    firsts = table.take(states) / chain.size - mean_bins
    is_exact = chain.is_whole and chain.size == 1
    return Spreads(np.rint(firsts) if is_exact else firsts, chances, chain.size, is_exact)


def _chain_for(rules: Rules, card: int, progress: Progress | None) -> _Chain:
    key = ("chains", folder(), rules)
    known: list[_Chain] = cache.get(key) or []
    chain = next((chain for chain in known if chain.is_whole and chain.holds(card)), None)
    if chain is None:
        table = points_table(rules, card, progress)
        model = table.model
        # A card of its own would cost as much at every turn as the whole game's does once.
        is_shared = _whole_work(table, card) > _WHOLE_WORK and table.has(model.first_state)
        root = model.first_state if is_shared else card
        chain = next((chain for chain in known if chain.turns[-1].states[0] == root), None)
        chain = chain or _chain_from(table, root, progress)
    known = [chain, *(other for other in known if other is not chain)][:_MOST_CHAINS]
    cache.put(key, known, sum(rows.nbytes for each in known for rows in each.rows))
    return chain


def _whole_work(table: PointsTable, card: int) -> float:
    return work(table.model, sum(count_below(table.model, card)), card)


def _chain_from(table: PointsTable, root: int, progress: Progress | None) -> _Chain:
    model, whole_work = table.model, _whole_work(table, root)
    most_states = max(_TURN_WORK / work(model, 1, root), _FEWEST_STAND_INS)
    ranges = [np.ptp(model.points[model.box == box]) for box in range(model.boxes)]
    size = int(sum(ranges) + np.ptp(model.bonus) + model.extra.max()) // _MOST_BINS + 1
    chain = _Chain(table, size, whole_work <= _SMALL, [_Turn(np.array([root], np.int64))], [])

    steps, turns_left = [], int(model.turns_left(root))
    visits: Floats = np.ones(1)
    with Meter(progress, say("Estimating"), turns_left) as meter:
        for _ in range(turns_left):
            _, reached, links = step = chain.step_from(chain.turns[0].states)
            visits = sum_by(links.later, visits[links.source] * links.chance, len(reached))
            turn = _Turn(reached)
            if whole_work > _WHOLE_WORK:
                turn = _stand_ins(table, reached, visits, most_states)
            rows = turn.rows_for(table, reached)
            visits = sum_by(rows, visits, len(turn.states))
            chain.turns.insert(0, turn)
            steps.append((step, rows))
            meter.add(1)

    chain.rows.append(np.ones((len(chain.turns[0].states), 1), np.float32))
    for step, rows in reversed(steps):
        chain.rows.append(_pull_back(chain, step, rows, chain.rows[-1]))
    return chain


def _stand_ins(table: PointsTable, states: Ints, visits: Floats, most: float) -> _Turn:
    """Of the states that are alike, the one that play visits most."""
    likenesses = likeness(table, states)
    ordered, blur = np.sort(likenesses), 0
    while np.count_nonzero(np.diff(ordered >> blur)) >= most:
        blur += 1
    order = np.argsort(-visits, kind="stable")
    kept, firsts = np.unique(likenesses[order] >> blur, return_index=True)
    return _Turn(states[order[firsts]], kept, blur)


def _pull_back(chain: _Chain, step: _Step, rows: Ints, later: Chances) -> Chances:
    """The rows of a step's states, given the row in the next turn of each state that it reaches."""
    states, reached, links = step
    gained = np.rint(links.gain / chain.size).astype(np.int64)
    shift = gained + chain.mean_bins(reached)[links.later] - chain.mean_bins(states)[links.source]
    starts = np.searchsorted(links.source, np.arange(len(states) + 1))
    row = rows[links.later]
    job = MixJob(starts, row, shift - shift.min(), links.chance.astype(np.float32), later)
    chances = np.zeros((len(states), later.shape[1] + np.ptp(shift)), np.float32)
    executor(chain.is_small).mix(job, chances)
    used = np.flatnonzero(chances.max(axis=0) > _RARE)
    return chances[:, used[0] : used[-1] + 1].copy()
