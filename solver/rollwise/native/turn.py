"""The turn of `model.turn` in a kernel, for a vector of states at once.

A kernel goes upward in the rerolls in hand. At each number it fills in `worth` if that is new,
and then calls `solve_moment`. The turn's value is then in `value[0]`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rollwise.model.states import Model
from rollwise.native.processor import Lanes
from rollwise.native.sweeps import MOST_SHARED, Sweeps, settling, sweeps
from rollwise.native.vectors import Vectors, inline, run, splat
from rollwise.rules.lattice import lattice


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
    options: int
    #: [keep]
    values: Vectors
    value: Vectors
    #: [option]: -inf if it is not legal.
    worth: Vectors
    #: [keep]: room to set the values aside.
    aside: Vectors


def new_turn(model: Model, lanes: Lanes) -> Turn:
    keeps, options = lattice(model.dice), len(model.box)
    values = Vectors.zeros(lanes, len(keeps.keeps) + 1 + options + MOST_SHARED)
    return Turn(
        lanes=lanes,
        sweeps=sweeps(model.dice, lanes),
        settle=settling(model, False, lanes),
        settle_first_roll=settling(model, True, lanes),
        has_first_roll_scores=model.has_first_roll_scores,
        saves=model.budget.saves,
        most_carried=model.most_ever_carried,
        first_roll=keeps.first_roll,
        keeps=len(keeps.keeps),
        options=options,
        values=values,
        value=values.after(len(keeps.keeps)),
        worth=values.after(len(keeps.keeps) + 1),
        aside=Vectors.zeros(lanes, keeps.first_roll),
    )


@inline
def forbid_all(turn: Turn) -> None:
    for option in range(turn.options):
        turn.worth[option] = splat(turn.lanes, -np.inf)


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

    If the pass `goes_on`, the keeps are left as the turn with one more bonus roll needs them.
    """
    add_reroll(turn, bonus_rolls, True)
    if goes_on:
        for keep in range(turn.first_roll):
            turn.aside[keep] = turn.values[keep]
    for rerolls in range(bonus_rolls + 1, bonus_rolls + free + 1):
        solve_moment(turn, rerolls, bonus_rolls + free, False)
    if goes_on:
        for keep in range(turn.first_roll):
            turn.values[keep] = turn.aside[keep]
