"""The turn of `model.columns.turn` in a kernel, for one card, with a net for the cards after it.

Each *plan* has a lane. Plan 0 announces nothing, and each other plan announces one box.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.columns.cards import BITS, DIFFERENCE, UPPER, ColumnModel
from rollwise.model.columns.net import Singles
from rollwise.model.columns.parts import Part
from rollwise.native.columns.net import FlatNet, Room, look_at, new_room, value_after
from rollwise.native.processor import Lanes
from rollwise.native.sweeps import MOST_SHARED, Sweeps, own_places, settling, sweeps
from rollwise.native.vectors import Vectors, inline, lane_max, larger, numbers, run, splat, width
from rollwise.rules.lattice import Ints, lattice

#: The same on every processor. More lanes than this would seldom be full.
PLANS = Lanes("float32", 8)


class _FlatPart(NamedTuple):
    entries: int
    entry: Ints
    #: [state * entries + entry]
    after: NDArray[np.int32]
    pays: NDArray[np.int32]


class FlatModel(NamedTuple):
    """A `ColumnModel` as a kernel reads it. Threads share it."""

    lanes: Lanes
    sweeps: Sweeps
    settle: int
    settle_first_roll: int
    first_roll: int
    keeps: int
    #: [roll]: its chance as the first.
    chances: NDArray[np.float64]
    rolls: int
    last_turn_rolls: int
    columns: int
    boxes: int
    armed: int
    upper: _FlatPart
    difference: _FlatPart
    times: Ints
    announces: Ints
    most_rolls: Ints
    #: The fewest rolls after which some column is missed.
    tightest: int
    before: Ints
    #: A box's fills run from first_fill[box] to first_fill[box + 1], and its options likewise.
    first_fill: Ints
    first_option: Ints
    box: Ints
    counted: Ints
    extra: Ints
    toggle: Ints
    fill: Ints
    missed: Ints
    mask: Ints
    want: Ints
    waits: Ints


class Turn(NamedTuple):
    """One thread's room to solve a turn in."""

    model: FlatModel
    net: FlatNet
    room: Room
    #: [column][place], and room for one column's next state.
    card: Ints
    state: Ints
    #: [column]: the bits of the boxes that are legal.
    legal: Ints
    #: [column][fill]: its gain, and that with the net's value of the next card.
    gain: Ints
    worth: Singles
    #: [plan]: the column and the box that it announces.
    plan_column: Ints
    plan_box: Ints
    #: As in `native.sweeps`.
    values: Vectors
    by_option: Vectors
    #: [place(...) + keep]: what it is worth to hold it.
    kept: Vectors
    #: [roll]: the best move on the first roll, lane by lane.
    best: Vectors


def flat_model(model: ColumnModel) -> FlatModel:
    keeps, boxes = lattice(model.dice), np.arange(model.boxes + 1)
    places = own_places(model.one_column)

    def flat(part: Part) -> _FlatPart:
        return _FlatPart(len(part.box), part.entry, part.after.ravel(), part.pays.ravel())

    return FlatModel(
        lanes=PLANS,
        sweeps=sweeps(model.dice, PLANS),
        settle=settling(model.one_column, False, PLANS, places),
        settle_first_roll=settling(model.one_column, True, PLANS, places),
        first_roll=keeps.first_roll,
        keeps=len(keeps.keeps),
        chances=keeps.chances[0],
        rolls=model.rolls,
        last_turn_rolls=model.last_turn_rolls,
        columns=model.columns,
        boxes=model.boxes,
        armed=model.armed,
        upper=flat(model.parts[0]),
        difference=flat(model.parts[1]),
        times=model.times,
        announces=model.announces.astype(np.int64),
        most_rolls=model.most_rolls,
        tightest=int(model.most_rolls.min()),
        before=model.before,
        first_fill=model.box.searchsorted(boxes),
        first_option=model.box[model.fill].searchsorted(boxes),
        box=model.box,
        counted=model.counted,
        extra=model.extra,
        toggle=model.toggle,
        fill=model.fill,
        missed=model.missed,
        mask=model.mask,
        want=model.want,
        waits=model.waits.astype(np.int64),
    )


def new_turn(model: FlatModel, net: FlatNet) -> Turn:
    plans = 1 + int(model.announces.sum()) * model.boxes
    groups, most_rolls = -(-plans // PLANS.width), max(model.rolls, model.last_turn_rolls)
    values = Vectors.zeros(PLANS, model.keeps + 1 + len(model.fill) + MOST_SHARED)
    return Turn(
        model=model,
        net=net,
        room=new_room(net),
        card=np.zeros((model.columns, 3), np.int64),
        state=np.zeros(3, np.int64),
        legal=np.zeros(model.columns, np.int64),
        gain=np.zeros((model.columns, len(model.box)), np.int64),
        worth=np.zeros((model.columns, len(model.box)), np.float32),
        plan_column=np.zeros(plans, np.int64),
        plan_box=np.zeros(plans, np.int64),
        values=values,
        by_option=values.after(model.keeps + 1),
        kept=Vectors.zeros(PLANS, groups * most_rolls * model.first_roll),
        best=Vectors.zeros(PLANS, model.keeps - model.first_roll),
    )


@inline
def whole_bits(turn: Turn) -> int:
    in_any, in_all = 0, turn.model.armed
    for column in range(turn.model.columns):
        in_any |= turn.card[column][BITS]
        in_all &= turn.card[column][BITS]
    return (in_any & ~turn.model.armed) | in_all


@inline
def step(model: FlatModel, old: Ints, fill: int, new: Ints) -> int:
    """Write a column's next state. Returns the gain before `times` and the extra bonus."""
    upper = old[UPPER] * model.upper.entries + model.upper.entry[fill]
    difference = old[DIFFERENCE] * model.difference.entries + model.difference.entry[fill]
    new[BITS] = old[BITS] ^ model.toggle[fill]
    new[UPPER] = model.upper.after[upper]
    new[DIFFERENCE] = model.difference.after[difference]
    return int(model.counted[fill] + model.upper.pays[upper] + model.difference.pays[difference])


@inline
def _value_fills(turn: Turn, column: int, box: int, whole: int, turns_after: int) -> None:
    model, old, new = turn.model, turn.card[column], turn.state
    seen, later = (old[BITS], old[UPPER], old[DIFFERENCE]), 0.0
    for fill in range(model.first_fill[box], model.first_fill[box + 1]):
        gain = step(model, old, fill, new)
        if whole & model.armed:
            gain += model.extra[fill]
        # Fills that lead to one card are nearly always neighbours.
        if turns_after and (new[BITS], new[UPPER], new[DIFFERENCE]) != seen:
            seen = new[BITS], new[UPPER], new[DIFFERENCE]
            later = value_after(turn.net, turn.room, column, old, new, turns_after)
        turn.gain[column][fill] = gain * model.times[column]
        turn.worth[column][fill] = gain * model.times[column] + later


@inline
def value_endings(turn: Turn, whole: int, turns_after: int) -> int:
    """Fill in the legal boxes, their worth and the plans. Returns the number of plans."""
    model, plans = turn.model, 1
    look_at(turn.net, turn.room, turn.card, turns_after)
    for column in range(model.columns):
        turn.legal[column] = 0
        for box in range(model.boxes):
            if turn.card[column][BITS] & ((1 << box) | model.before[column][box]) == 1 << box:
                turn.legal[column] |= 1 << box
                _value_fills(turn, column, box, whole, turns_after)
                if model.announces[column]:
                    turn.plan_column[plans], turn.plan_box[plans] = column, box
                    plans += 1
    return plans


@inline
def boxes_of_plan(turn: Turn, plan: int, column: int, taken: int) -> int:
    """The bits of the boxes in which the plan can end after so many rolls."""
    if plan:
        return 1 << int(turn.plan_box[plan]) if column == turn.plan_column[plan] else 0
    return 0 if turn.model.announces[column] and taken > 1 else int(turn.legal[column])


@inline
def fill_of(turn: Turn, column: int, option: int, taken: int) -> int:
    model = turn.model
    waits = model.waits[option] and not turn.card[column][BITS] & model.armed
    return int(
        model.missed[option] if waits or taken > model.most_rolls[column] else model.fill[option]
    )


@inline
def _settle(turn: Turn, whole: int, first_plan: int, plans: int, taken: int) -> None:
    """Each roll becomes what it is worth to stop with it, for one group of plans."""
    model = turn.model
    for option in range(model.first_option[model.boxes]):
        turn.by_option[option] = splat(model.lanes, -np.inf)
    for lane in range(min(width(model.lanes), plans - first_plan)):
        for column in range(model.columns):
            boxes, box = boxes_of_plan(turn, first_plan + lane, column, taken), 0
            while boxes >> box:
                if boxes & (1 << box):
                    for option in range(model.first_option[box], model.first_option[box + 1]):
                        if whole & model.mask[option] == model.want[option]:
                            worth = turn.worth[column][fill_of(turn, column, option, taken)]
                            by_lane = numbers(turn.by_option, option)
                            by_lane[lane] = max(by_lane[lane], worth)
                box += 1
    run(model.settle_first_roll if taken == 1 else model.settle, turn.values)


@inline
def place(model: FlatModel, plan: int, rolls: int, taken: int) -> int:
    """Where `kept` has the plan's keeps, after so many of the turn's rolls."""
    return (plan // width(model.lanes) * rolls + taken) * model.first_roll


@inline
def solve(turn: Turn, whole: int, plans: int, rolls: int) -> float:
    """Fill in `kept`. Returns what the turn is worth before its first roll."""
    model = turn.model
    for first_plan in range(0, plans, width(model.lanes)):
        for taken in range(rolls, 0, -1):
            # Otherwise a roll still holds its best move with one reroll fewer, which serves too.
            if taken == rolls or taken == 1 or model.tightest < rolls:
                _settle(turn, whole, first_plan, plans, taken)
            if taken < rolls:
                start = place(model, first_plan, rolls, taken)
                for keep in range(model.first_roll):
                    turn.kept[start + keep] = turn.values[keep]
                run(model.sweeps.choose_keeps, turn.values)
                run(model.sweeps.choose_rolls, turn.values)
            if taken > 1:
                run(model.sweeps.average, turn.values)
        for roll in range(model.keeps - model.first_roll):
            best = turn.values[model.first_roll + roll]
            turn.best[roll] = larger(best, turn.best[roll]) if first_plan else best
    mean = 0.0
    for roll in range(model.keeps - model.first_roll):
        mean += model.chances[roll] * lane_max(turn.best[roll])
    return mean
