"""The turn of `model.turn` in a kernel, for a vector of states at once.

A kernel goes upward in the rerolls in hand. At each number it fills in `worth` if that is new,
and then calls `solve_moment`. The turn's value is then in `value[0]`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.model.states import Model
from rollwise.native.processor import Lanes, processor
from rollwise.native.sweeps import MOST_SHARED, Places, Sweeps, own_places, settling, sweeps
from rollwise.native.vectors import Vector, Vectors, inline, larger, run, splat, where_at_least
from rollwise.rules.lattice import Ints, lattice


class Turn(NamedTuple):
    """A game's steps, and one thread's room to run them in."""

    lanes: Lanes
    sweeps: Sweeps
    settle: int
    settle_first_roll: int
    has_first_roll_scores: bool
    saves: bool
    #: The most rerolls that any turn of the game passes on.
    most_carried: int
    #: The number of the first keep that is a whole roll, and the count of all keeps.
    first_roll: int
    keeps: int
    #: The count of places in `worth`, and each option's. With `own_places`, a place is an option.
    options: int
    place: Ints
    #: [keep]
    values: Vectors
    value: Vectors
    #: [place]: -inf if it is not legal.
    worth: Vectors
    #: [roll]: room to set values aside.
    aside: Vectors


def new_turn(
    model: Model, lanes: Lanes, places: Places | None = None, is_never_negative: bool = False
) -> Turn:
    """It is faster if the kernel promises that no legal option's worth is negative, or -0."""
    keeps, places = lattice(model.dice), places or own_places(model)
    as_integers = is_never_negative and processor().has_integer_max(lanes)
    values = Vectors.zeros(lanes, len(keeps.keeps) + 1 + places.size + MOST_SHARED)
    return Turn(
        lanes=lanes,
        sweeps=sweeps(model.dice, lanes, as_integers),
        settle=settling(model, False, lanes, places, as_integers),
        settle_first_roll=settling(model, True, lanes, places, as_integers),
        has_first_roll_scores=model.has_first_roll_scores,
        saves=model.budget.saves,
        most_carried=model.most_ever_carried,
        first_roll=keeps.first_roll,
        keeps=len(keeps.keeps),
        options=places.size,
        place=np.array(places.of_option, np.int64),
        values=values,
        value=values.after(len(keeps.keeps)),
        worth=values.after(places.first),
        aside=Vectors.zeros(lanes, len(keeps.rolls)),
    )


@inline
def forbid_all(turn: Turn) -> None:
    for option in range(turn.options):
        turn.worth[option] = splat(turn.lanes, -np.inf)


@inline
def offer(turn: Turn, option: int, worth: Vector) -> None:
    """After `forbid_all`: what a legal option is worth."""
    place = turn.place[option]
    # Adding 0 keeps LLVM from a masked store, which is slow on AMD's processors.
    turn.worth[place] = larger(worth, turn.worth[place]) + 0


@inline
def has_new_worth(turn: Turn, rerolls: int) -> bool:
    """Whether options can be worth more than with one reroll fewer, as it would be carried on."""
    return rerolls <= turn.most_carried


@inline
def add_reroll(turn: Turn, rerolls: int, is_new: bool) -> None:
    """From the keeps' values with so many rerolls in hand, to their values with one more."""
    # Otherwise a roll still holds its best move with one reroll fewer, which serves as well.
    if is_new:
        run(turn.settle, turn.values)
    if rerolls > 0:
        run(turn.sweeps.choose_keeps, turn.values)
        run(turn.sweeps.choose_rolls, turn.values)
    run(turn.sweeps.average, turn.values)


@inline
def solve_moment(turn: Turn, rerolls: int, most_rerolls: int, is_new: bool) -> None:
    """At the most rerolls, or at any if they are saved: the value of a turn that has so many."""
    if rerolls == most_rerolls or (turn.saves and turn.has_first_roll_scores):
        if is_new or turn.has_first_roll_scores:
            run(turn.settle_first_roll, turn.values)
        if rerolls == 0:
            for keep in range(turn.first_roll):
                turn.values[keep] = splat(turn.lanes, -np.inf)
        run(turn.sweeps.choose_keeps, turn.values)
        run(turn.sweeps.finish, turn.values)
    if rerolls < most_rerolls:
        add_reroll(turn, rerolls, is_new)
        if not turn.has_first_roll_scores:
            # To keep no dice is to start the turn.
            turn.value[0] = turn.values[0]


@inline
def solve_branch(turn: Turn, bonus_rolls: int, free: int, goes_on: bool) -> None:
    """The value of a turn with so many bonus rolls, and at least one free reroll before them.

    A kernel calls this for each number of bonus rolls from 0 up, while the pass `goes_on`. What a
    roll is worth if its keep leaves so many in hand serves the next number too, and is set aside.
    """
    rolls = turn.keeps - turn.first_roll
    run(turn.settle, turn.values)
    if bonus_rolls > 0:
        for roll in range(rolls):
            stop, keep = turn.values[turn.first_roll + roll], turn.aside[roll]
            turn.values[turn.first_roll + roll] = where_at_least(stop, keep, stop, keep)
    for rerolls in range(1, free + 1):
        run(turn.sweeps.average, turn.values)
        run(turn.sweeps.choose_keeps, turn.values)
        is_set_aside = goes_on and rerolls == 1
        if is_set_aside or rerolls < free:
            run(turn.sweeps.choose_rolls, turn.values)
        if is_set_aside:
            for roll in range(rolls):
                turn.aside[roll] = turn.values[turn.first_roll + roll]
    if turn.has_first_roll_scores:
        run(turn.settle_first_roll, turn.values)
    run(turn.sweeps.finish, turn.values)
