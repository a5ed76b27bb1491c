"""The plan of a target's or a duel's table: its tiles, the layers that it keeps, and its cost.

A position pairs a *mover*, the state of the player to move, with an *other*. A tile holds many
movers against few others. After a move the two swap, so the tile needs its few others as movers of
the later layer, against every state that its own movers can step to. That is one short stretch from
each of many later tiles. Movers share their next states, so a tile with many reads little twice.

The cut depends on the rules alone. So tiles that one budget or cluster solved serve any other.
"""

from __future__ import annotations

from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

from rollwise.model.hardest import hardest_state
from rollwise.model.key import rules_key
from rollwise.model.layers import Race, Shape, shapes, turns_left
from rollwise.model.states import FINISHED, Model, model_of
from rollwise.native.threads import thread_count
from rollwise.rules.rules import Rules
from rollwise.store.cache import cache
from rollwise.store.cost import BASE_MEMORY, SECONDS_PER_TURN, Cost, as_solved_here, machine_memory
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


class Cut(NamedTuple):
    """How a layer is cut: the movers and the others in a tile. Tiles count along the others."""

    shape: Shape
    movers: int
    others: int

    @property
    def across(self) -> int:
        """The tiles that one mover is in."""
        return ceil(self.shape.others / self.others)

    @property
    def tiles(self) -> int:
        return ceil(self.shape.movers / self.movers) * self.across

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
    layer_bytes = shape.movers * shape.others * pair_bytes(shape)
    tile_bytes = min(max(layer_bytes // _TILES, LEAST_TILE), MOST_TILE)
    pairs = max(tile_bytes // pair_bytes(shape), 1)
    # A tile takes more than the usual few others only if it already has every mover.
    most_others = min(max(pairs // shape.movers, OTHERS), pairs)
    others = _evenly(shape.others, most_others)
    movers = _evenly(shape.movers, min(pairs // others, _MOST_MOVERS))
    return Cut(shape, movers, others)


def _evenly(count: int, most: int) -> int:
    """The size of a part, when `count` is cut into the fewest equal parts of at most `most`."""
    parts = ceil(count / most)
    return ceil(count / parts)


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
        """The shape of each layer, by the turns left in it."""
        return shapes(self.model, self.race)[::-1]

    @property
    def last(self) -> int:
        """The turns left at the start of the game, in the layer that is solved last."""
        return len(self.shapes) - 1

    @property
    def kept(self) -> range:
        return range(self.first_kept, self.last + 1)

    @property
    def positions(self) -> int:
        return sum(shape.positions for shape in self.shapes)

    @property
    def work(self) -> float:
        return race_work(self.model, self.race)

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
        """The fastest way to spend the budget, or the smallest way if none fits in it."""
        budget = machine_memory() / 2 if budget is None else min(budget, machine_memory())
        needs = self.needs
        smallest_job = needs.job + needs.least_room
        spare = max(budget - needs.base, smallest_job)
        most_tiles = max(cut_of(shape).tiles for shape in self.shapes)
        jobs = int(min(spare // smallest_job, threads, most_tiles))
        room = int(min(spare // jobs - needs.job, needs.most_room))
        # Joining reads well if it takes as many movers at once as a tile has others.
        ideal = max(OTHERS * shape.others * pair_bytes(shape) for shape in self.shapes)
        joining = int(min(max(ideal, needs.least_room), spare - jobs * _SPARE))
        while_solving, while_joining = jobs * (needs.job + room), jobs * _SPARE + joining
        return Shares(jobs, room, joining, needs.base + max(while_solving, while_joining))

    def shares_of(self, resources: Resources) -> Shares:
        """This process's shares. On a cluster they are those of one thread, beside Dask itself."""
        if resources.scheduler is None:
            return self.shares(thread_count(resources.threads), resources.memory)
        budget = None if resources.memory is None else resources.memory - DASK_MEMORY
        shares = self.shares(1, budget)
        return shares._replace(memory=shares.memory + DASK_MEMORY)

    def cost(self, resources: Resources) -> Cost:
        """With a scheduler, `threads` are all that the cluster has."""
        is_local = resources.scheduler is None
        cores = resources.threads or 1
        if is_local:
            cores = min(thread_count(resources.threads), thread_count())
        sizes = [stored_bytes(shape) for shape in self.shapes]
        table = sum(sizes[self.first_kept :])
        two_layers = max(map(sum, pairwise(sizes)))
        # The kept layers are on disk twice while they are joined into one file.
        disk = max(2 * table, two_layers)
        seconds = self.work * SECONDS_PER_TURN / 2 / cores + table * _SECONDS_TO_JOIN
        cost = Cost(self.positions, seconds, self.shares_of(resources).memory, disk)
        return as_solved_here(cost, self.work) if is_local else cost


def stored_bytes(shape: Shape) -> int:
    return 4 * shape.positions + _STORED_INDEX * shape.movers * shape.others


def target_plan(rules: Rules, up_to: int) -> Plan:
    model = model_of(rules)
    least = int(model.bounds(model.first_state).least)
    return Plan(rules, "target", Race(model.first_state, FINISHED, -up_to, -least, 1.0), 0, up_to)


def duel_plan(rules: Rules) -> Plan:
    """A duel keeps only its opening: later positions are quick to solve when asked for."""
    model = model_of(rules)
    race = Race(model.first_state, model.first_state, 0, 0, 0.5)
    last = turns_left(model, race)
    for left in range(2, last):
        mover, other = _hardest(model, (left + 1) // 2), _hardest(model, left // 2)
        if not is_quick_race(model, Race(mover, other, 0, 0, 0.5)):
            return Plan(rules, "duel", race, left - 1)
    return Plan(rules, "duel", race, last - 1)


def _hardest(model: Model, turns: int) -> int:
    return cache.kept(("hardest state", model, turns), lambda: hardest_state(model, turns))
