"""What targets and duels share: an exact turn, from a stored table or solved from the position."""

from __future__ import annotations

from functools import partial

import numpy as np

from rollwise.base.progress import Progress
from rollwise.model.layers import Layer, Race, look_up, open_leads, turns_left
from rollwise.model.states import Model, model_of
from rollwise.model.turn import CardTurn
from rollwise.model.values import Steps, turn_of_steps
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise.store.cache import cache
from rollwise.store.races import Layers, is_quick_race, layers_in, solve_from
from rollwise_tables import DamagedTableError


class _NotHeldError(Exception):
    """A layer lacks a position."""


def exact_turn(rules: Rules, race: Race, progress: Progress | None = None) -> CardTurn | None:
    """The mover's turn at the lead `race.low`, or None if that needs a table which is not there."""
    model = model_of(rules)
    lowest, highest = open_leads(model, race.mover, race.other)
    is_won = race.low > highest or (race.low == highest and race.tie == 1)
    if is_won or race.low < lowest:
        return turn_of_steps(model, race.mover, lambda steps: np.array(float(is_won)))
    goal = "duel" if race.flips else "target" if race.tie == 1 else None
    is_past_the_opening = False
    try:
        table = files.open_table(rules, goal) if goal else None
        if table is not None:
            if turn := _turn_from(model, race, layers_in(table)):
                return turn
            is_past_the_opening = race.flips and turns_left(model, race) <= min(layers_in(table))
    except DamagedTableError as error:
        if goal and not is_quick_race(model, race):
            up_to = max(-race.low, 1) if goal == "target" else None
            raise files.too_costly_to_rebuild(rules, goal, error, up_to) from None
    # A duel table holds the opening, and promises that the rest is solved when asked.
    if not (is_past_the_opening or is_quick_race(model, race)):
        return None
    # The last race that was solved also holds the later positions of the same contest.
    key = ("race", rules, race.flips, race.tie)
    if turn := _turn_from(model, race, cache.get(key) or {}):
        return turn
    layers = solve_from(model, race, progress)
    cache.put(key, layers, sum(array.nbytes for layer in layers.values() for array in layer))
    return _turn_from(model, race, layers)


def _turn_from(model: Model, race: Race, layers: Layers) -> CardTurn | None:
    later = layers.get(turns_left(model, race) - 1)
    try:
        return later and turn_of_steps(model, race.mover, partial(_chances, model, race, later))
    except _NotHeldError:
        return None


def _chances(model: Model, race: Race, later: Layer, steps: Steps) -> Floats:
    after, leads = np.broadcast_arrays(steps.after, race.low + steps.gain)
    others = np.full(after.shape, race.other)
    if race.flips:
        chances = look_up(model, later, others, after, -leads)
    else:
        chances = look_up(model, later, after, others, leads)
    if chances is None:
        raise _NotHeldError
    return 1 - chances if race.flips else chances
