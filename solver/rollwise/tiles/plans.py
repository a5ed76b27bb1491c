"""The plan of a target's or a duel's table: its tiles, the layers that it keeps, and its cost.

A tile is many movers against few others. A move swaps the two, so it needs those few as movers,
against all that its movers can step to: a short stretch from each of many tiles. The more movers
it has, the more of their next states they share, and the less is read twice.

The cut depends on the rules alone. So tiles that one budget or cluster solved serve any other.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from rollwise.model.futures import Block, blocks_below, count_below
from rollwise.model.key import rules_key
from rollwise.model.layers import Race, Shape, shapes, span, turns_left
from rollwise.model.states import FINISHED, Model, model_of
from rollwise.native.threads import thread_count
from rollwise.rules.rules import Rules
from rollwise.store.cost import BASE_MEMORY, SECONDS_PER_TURN, Cost, machine_memory
from rollwise.store.races import is_quick_race, race_work
from rollwise.store.resources import Resources

#: Bytes of a tile: enough to be worth a file and a task, and few enough for a small budget.
LEAST_TILE, MOST_TILE = 1 << 21, 1 << 25
#: A layer is cut finer than it must be until it has so many tiles, so that threads end together.
_TILES = 16
#: With fewer others, the stretches that are read would be shorter than a checksum's block.
OTHERS = 16
_MOST_MOVERS = 8192

#: Bytes for the later chances that a job holds at once. With less, it reads more of them twice.
LEAST_ROOM, _MOST_ROOM = 1 << 25, 1 << 28
#: About the most next states that a tile's movers have, for each of them.
_STEPS = 8
#: Bytes for a pair's index while it is worked out, and in a file.
_INDEX, _STORED_INDEX = 96, 12
#: Bytes that a job takes besides its tile and its room, and that a state takes while it is listed.
_SPARE, _LISTED = 16_000_000, 64
#: Bytes that Dask itself takes in a process.
DASK_MEMORY = 50_000_000
#: One core's seconds to join a byte into the table.
_SECONDS_TO_JOIN = 3e-9
#: Columns of a block that are tried for the card with the most ahead of it.
_SAMPLE = 12


class Cut(NamedTuple):
    """How a layer is cut: the movers and the others in a tile. Tiles count along the others."""

    shape: Shape
    movers: int
    others: int

    @property
    def across(self) -> int:
        return -(-self.shape.others // self.others)

    @property
    def tiles(self) -> int:
        return -(-self.shape.movers // self.movers) * self.across

    def sides(self, tile: int) -> tuple[slice, slice]:
        """Which of the layer's movers and others a tile has."""
        down, along = divmod(tile, self.across)
        return (
            slice(down * self.movers, (down + 1) * self.movers),
            slice(along * self.others, (along + 1) * self.others),
        )


def pair_bytes(shape: Shape) -> int:
    """The most memory that a pair of this layer takes."""
    return 4 * shape.widest + _INDEX


def cut_of(shape: Shape) -> Cut:
    size = shape.movers * shape.others * pair_bytes(shape) // _TILES
    pairs = max(min(max(size, LEAST_TILE), MOST_TILE) // pair_bytes(shape), 1)
    others = _evenly(shape.others, min(max(pairs // shape.movers, OTHERS), pairs))
    return Cut(shape, _evenly(shape.movers, min(pairs // others, _MOST_MOVERS)), others)


def _evenly(count: int, most: int) -> int:
    """The size of the fewest equal parts of at most so many."""
    parts = -(-count // most)
    return -(-count // parts)


class Needs(NamedTuple):
    """Bytes of memory: for a process, for each job besides its room, and for that room."""

    base: int
    job: int
    least_room: int
    most_room: int


class Shares(NamedTuple):
    """How a process spends its memory: jobs at once, the room of each, and the room for joining."""

    jobs: int
    room: int
    joining: int
    #: The most that it then holds, in bytes.
    memory: int


class Plan(NamedTuple):
    rules: Rules
    goal: str
    race: Race
    #: The fewest turns left in a layer that the table keeps.
    first_kept: int
    up_to: int | None = None

    @property
    def model(self) -> Model:
        return model_of(self.rules)

    @property
    def shapes(self) -> list[Shape]:
        """By the turns left."""
        return shapes(self.model, self.race)[::-1]

    @property
    def last(self) -> int:
        return len(self.shapes) - 1

    @property
    def kept(self) -> range:
        return range(self.first_kept, self.last + 1)

    @property
    def positions(self) -> int:
        return sum(shape.positions for shape in self.shapes)

    @property
    def identity(self) -> dict[str, Any]:
        """What each checkpoint says of the solve that it belongs to."""
        return {"goal": self.goal, "rules": rules_key(self.rules), "up_to": self.up_to}

    @property
    def needs(self) -> Needs:
        cuts = [cut_of(shape) for shape in self.shapes]
        room = 0
        for later, cut in zip(self.shapes, cuts[1:], strict=False):
            states = later.others if self.race.flips else later.movers
            reached = min(states, _STEPS * cut.movers)
            room = max(room, cut.others * reached * pair_bytes(later))
        return Needs(
            base=BASE_MEMORY + _LISTED * max(shape.movers for shape in self.shapes),
            job=_SPARE + max(cut.movers * cut.others * pair_bytes(cut.shape) for cut in cuts),
            least_room=min(room, LEAST_ROOM),
            most_room=min(room, _MOST_ROOM),
        )

    def shares(self, threads: int, budget: float | None) -> Shares:
        """The fastest within the budget, or else the least. Unasked, half the machine's memory."""
        budget = machine_memory() / 2 if budget is None else min(budget, machine_memory())
        base, job, least, most = self.needs
        spare = max(budget - base, job + least)
        tiles = max(cut_of(shape).tiles for shape in self.shapes)
        jobs = int(min(spare // (job + least), threads, tiles))
        room = int(min(spare // jobs - job, most))
        # Joining reads well if it takes as many movers at once as a tile has others.
        rows = max(OTHERS * shape.others * pair_bytes(shape) for shape in self.shapes)
        joining = int(min(max(rows, least), spare - jobs * _SPARE))
        return Shares(jobs, room, joining, base + max(jobs * (job + room), jobs * _SPARE + joining))

    def shares_of(self, resources: Resources) -> Shares:
        """With a scheduler, of a process with one thread."""
        if resources.scheduler is None:
            return self.shares(thread_count(resources.threads), resources.memory)
        shares = self.shares(1, resources.memory and resources.memory - DASK_MEMORY)
        return shares._replace(memory=shares.memory + DASK_MEMORY)

    def cost(self, resources: Resources) -> Cost:
        """With a scheduler, `threads` are all that the cluster has."""
        cores = resources.threads or 1
        if resources.scheduler is None:
            cores = min(thread_count(resources.threads), thread_count())
        sizes = [stored_bytes(shape) for shape in self.shapes]
        table = sum(sizes[self.first_kept :])
        # The kept layers are on disk twice while they are joined into one file.
        disk = max(2 * table, *map(sum, pairwise(sizes)))
        seconds = race_work(self.model, self.race) * SECONDS_PER_TURN / 2 / cores
        memory = self.shares_of(resources).memory
        return Cost(self.positions, seconds + table * _SECONDS_TO_JOIN, memory, disk)


def stored_bytes(shape: Shape) -> int:
    return 4 * shape.positions + _STORED_INDEX * shape.movers * shape.others


def target_plan(rules: Rules, up_to: int) -> Plan:
    model = model_of(rules)
    least = int(model.bounds(model.first_state).least)
    return Plan(rules, "target", Race(model.first_state, FINISHED, -up_to, -least, 1.0), 0, up_to)


def duel_plan(rules: Rules) -> Plan:
    """It keeps only the opening: later positions are quick to solve when they are asked for."""
    model = model_of(rules)
    race = Race(model.first_state, model.first_state, 0, 0, 0.5)
    last = turns_left(model, race)
    for left in range(2, last):
        cards = _hardest_card(model, (left + 1) // 2), _hardest_card(model, left // 2)
        if not is_quick_race(model, Race(*cards, 0, 0, 0.5)):
            return Plan(rules, "duel", race, left - 1)
    return Plan(rules, "duel", race, last - 1)


@lru_cache(maxsize=256)
def _hardest_card(model: Model, turns: int) -> int:
    """Of a sample of the states with so many turns left, the one with the most ahead of it."""

    def tried(block: Block) -> list[int]:
        by_row = span(model, model.state_at(block.rows, block.columns[0]))
        by_column = span(model, model.state_at(block.rows[0], block.columns))
        # The boxes that can give most also leave the most subtotals undecided.
        columns = block.columns[by_column == by_column.max()]
        columns = columns[:: -(-len(columns) // _SAMPLE)]
        return list(model.state_at(block.rows[by_row.argmax()], columns, block.saved[-1]).tolist())

    def ahead(state: int) -> int:
        return sum(count_below(model, state)) ** 2 * int(span(model, state))

    blocks = blocks_below(model, model.first_state)[-1 - turns]
    return max((state for block in blocks for state in tried(block)), key=ahead)
