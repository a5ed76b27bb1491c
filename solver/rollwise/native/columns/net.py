"""The net of `model.columns.net` in a kernel, with its units in the lanes.

The cards that can end a turn differ from the card in hand in few inputs. So the first layer's sums
are worked out once a turn, by `look_at`, and `value_after` adds only what changes.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.model.columns.cards import BITS, DIFFERENCE, UPPER
from rollwise.model.columns.net import SECOND_UNITS, Net, Singles
from rollwise.native.processor import Lanes
from rollwise.native.vectors import (
    Vectors,
    add_product,
    inline,
    lane_sum,
    larger,
    load,
    splat,
    store,
    width,
)
from rollwise.rules.lattice import Ints

#: A first layer has a whole number of these. Each is many registers, so that their sums overlap.
WIDE = Lanes("float32", 64)
#: A second layer is one of these.
NARROW = Lanes("float32", SECOND_UNITS)


class _SideTable(NamedTuple):
    #: The place of its state in a column's, and of its first input among a column's.
    place: int
    first_input: int
    inputs: int
    #: [state * inputs + input]
    numbers: Singles


class FlatNet(NamedTuple):
    """A net as a kernel reads it. Threads share it."""

    wide: Lanes
    narrow: Lanes
    columns: int
    bits: int
    per_column: int
    inputs: int
    units: int
    upper: _SideTable
    difference: _SideTable
    #: [input * units + unit], and [unit * width(narrow) + unit of the second layer].
    first: Singles
    second: Singles
    #: [turns left][...]: what the clock adds to each layer's sums and to the value.
    first_start: Singles
    second_start: Singles
    value_start: Singles
    #: [turns left][signal], in points.
    last: Singles


class Room(NamedTuple):
    """One thread's."""

    #: A list of inputs, each with the amount by which it changes.
    changed: Ints
    amounts: Singles
    #: For the card in hand: the first layer's sums, and in [0] what its inputs add to the value.
    sums: Singles
    direct: Singles
    units: Singles


def _aligned(numbers: Singles) -> Singles:
    room = Vectors.zeros(Lanes("float32", 1), numbers.size).numbers.reshape(numbers.shape)
    room[...] = numbers
    return room


def flat_net(net: Net) -> FlatNet:
    inputs, (first, second, last) = net.inputs, net.weights
    clock, (upper, difference) = inputs.clock, inputs.side_tables
    moments = clock.shape[1]
    by_turn = clock @ last.T * np.float32(net.scale)
    return FlatNet(
        wide=WIDE,
        narrow=NARROW,
        columns=inputs.model.columns,
        bits=inputs.bits,
        per_column=inputs.per_column,
        inputs=inputs.size,
        units=first.shape[1],
        upper=_SideTable(UPPER, inputs.bits, upper.shape[1], upper.ravel()),
        difference=_SideTable(
            DIFFERENCE, inputs.bits + upper.shape[1], difference.shape[1], difference.ravel()
        ),
        first=_aligned(first.ravel()),
        second=_aligned(second[moments:].ravel()),
        first_start=clock @ first[-moments:],
        second_start=clock @ second[:moments],
        value_start=(clock * by_turn[:, inputs.size - moments : inputs.size]).sum(axis=1),
        last=by_turn,
    )


def new_room(net: FlatNet) -> Room:
    amounts, sums, direct, units = (
        _aligned(np.zeros(size, np.float32)) for size in (net.inputs, net.units, 1, net.units)
    )
    return Room(np.zeros(net.inputs, np.int64), amounts, sums, direct, units)


@inline
def _list_bits(net: FlatNet, room: Room, count: int, column: int, old: int, new: int) -> int:
    """Add the inputs that change to a list of so many. Returns its new length."""
    for bit in range(net.bits):
        room.changed[count] = column * net.per_column + bit
        room.amounts[count] = ((new >> bit) & 1) - ((old >> bit) & 1)
        count += ((old ^ new) >> bit) & 1
    return count


@inline
def _list_part(
    net: FlatNet, room: Room, count: int, column: int, table: _SideTable, old: int, new: int
) -> int:
    """As `_list_bits`, for a part's states. An old state below 0 stands for no inputs at all."""
    if old == new:
        return count
    for n in range(table.inputs):
        room.changed[count + n] = column * net.per_column + table.first_input + n
        amount = table.numbers[new * table.inputs + n]
        if old >= 0:
            amount -= table.numbers[old * table.inputs + n]
        room.amounts[count + n] = amount
    return count + table.inputs


@inline
def _direct(net: FlatNet, room: Room, count: int, turns_left: int) -> float:
    """What the listed inputs add to the value by themselves."""
    last, total = net.last[turns_left], 0.0
    for n in range(count):
        total += room.amounts[n] * last[room.changed[n]]
    return total


@inline
def look_at(net: FlatNet, room: Room, card: Ints, turns_left: int) -> None:
    """Take a card [column][place] in hand, with the clock of the cards that follow it."""
    count = 0
    for column in range(net.columns):
        state = card[column]
        count = _list_bits(net, room, count, column, 0, state[BITS])
        count = _list_part(net, room, count, column, net.upper, -1, state[UPPER])
        count = _list_part(net, room, count, column, net.difference, -1, state[DIFFERENCE])
    for unit in range(0, net.units, width(net.wide)):
        sums = load(net.wide, net.first_start[turns_left], unit)
        for n in range(count):
            weights = load(net.wide, net.first, room.changed[n] * net.units + unit)
            sums = add_product(sums, weights, room.amounts[n])
        store(room.sums, unit, sums)
    room.direct[0] = net.value_start[turns_left] + _direct(net, room, count, turns_left)


@inline
def value_after(
    net: FlatNet, room: Room, column: int, old: Ints, new: Ints, turns_left: int
) -> float:
    """The points to come on the card in hand, if one column goes from an old state to a new."""
    count = _list_bits(net, room, 0, column, old[BITS], new[BITS])
    count = _list_part(net, room, count, column, net.upper, old[UPPER], new[UPPER])
    count = _list_part(net, room, count, column, net.difference, old[DIFFERENCE], new[DIFFERENCE])
    last, value = net.last[turns_left], room.direct[0] + _direct(net, room, count, turns_left)
    for unit in range(0, net.units, width(net.wide)):
        sums = load(net.wide, room.sums, unit)
        for n in range(count):
            weights = load(net.wide, net.first, room.changed[n] * net.units + unit)
            sums = add_product(sums, weights, room.amounts[n])
        first = larger(sums, splat(net.wide, 0))
        store(room.units, unit, first)
        value += lane_sum(first * load(net.wide, last, net.inputs + unit))
    # Two sums, so that neither waits for its own last step.
    even, odd = load(net.narrow, net.second_start[turns_left], 0), splat(net.narrow, 0)
    for unit in range(0, net.units, 2):
        row = unit * width(net.narrow)
        even = add_product(even, load(net.narrow, net.second, row), room.units[unit])
        row += width(net.narrow)
        odd = add_product(odd, load(net.narrow, net.second, row), room.units[unit + 1])
    second = larger(even + odd, splat(net.narrow, 0))
    return float(value + lane_sum(second * load(net.narrow, last, net.inputs + net.units)))
