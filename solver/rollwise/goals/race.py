"""The goals `target` and `duel`, exactly: from a stored table, or solved from the position."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from rollwise.goals import store
from rollwise.goals.cost import is_quick
from rollwise.goals.points import by_option, next_steps
from rollwise.kernel.layers import Layer, Race, blank_layer, layer_sizes, look_up, sides
from rollwise.kernel.states import ceilings, states, unpack
from rollwise.rules.lattice import Floats
from rollwise.rules.rules import Rules
from rollwise_tables import DamagedTableError, Table

if TYPE_CHECKING:
    from rollwise.kernel.threads import Team
    from rollwise.progress import Progress

#: Layers by the number of turns that are left in them.
Layers = Mapping[int, Layer]

# The last race solved for each game. It also holds the later positions of the same contest.
_recent: dict[tuple[Rules, bool, float], Layers] = {}
_MOST_RECENT = 4


def turns_left(rules: Rules, race: Race) -> int:
    boxes = (1 << len(rules.boxes)) - 1
    both = (race.mover, race.other)
    return sum((int(unpack(states(rules), state)[0]) & boxes).bit_count() for state in both)


@lru_cache(maxsize=64)
def count_positions(rules: Rules, race: Race) -> float:
    return sum(layer_sizes(states(rules), race))


def solve_layers(
    rules: Rules, race: Race, team: Team, later: Layer | None = None, done: int = 0
) -> Iterator[tuple[int, Layer]]:
    """Each layer with its turns left, from the end of the game, or from after a given layer."""
    from rollwise.kernel.race import solve_layer

    s, both = states(rules), sides(states(rules), race)
    for left in range(0 if later is None else done + 1, len(both)):
        layer = blank_layer(s, race, len(both) - 1 - left, *both[-1 - left])
        if later is None:
            # With both cards full, the only lead that is not yet decided is a tie.
            layer.chances[:] = race.tie
        else:
            solve_layer(rules, layer, later, race.flips, team)
        later = layer
        yield left, layer


def worth_from(rules: Rules, race: Race, layers: Layers) -> Floats | None:
    """The mover's chance after each option, at the lead `race.low`, if the layers hold them."""
    layer = layers.get(turns_left(rules, race) - 1)
    if layer is None:
        return None
    s = states(rules)
    legal, after, gain = next_steps(rules, race.mover)
    others, leads = np.full(len(legal), race.other), race.low + gain
    if race.flips:
        theirs = look_up(s, layer, others, after, -leads)
        chances = None if theirs is None else 1 - theirs
    else:
        chances = look_up(s, layer, after, others, leads)
    return None if chances is None else by_option(rules, legal, chances)


def exact_worth(rules: Rules, race: Race, progress: Progress | None = None) -> Floats | None:
    """The mover's chance after each option, or None if that needs a table which is not there."""
    most, their_most = ceilings(states(rules), np.array([race.mover, race.other]))
    if not -most <= race.low < their_most + (race.tie < 1):
        legal = next_steps(rules, race.mover)[0]
        return by_option(rules, legal, np.full(len(legal), float(race.low >= their_most)))
    goal = "duel" if race.flips else "target" if race.tie == 1 else None
    has_duel = False
    try:
        table = store.open_table(rules, goal) if goal else None
        if table is not None:
            worth = worth_from(rules, race, layers_in(table))
            if worth is not None:
                return worth
            has_duel = race.flips and turns_left(rules, race) - 1 < min(layers_in(table))
    except DamagedTableError as error:
        if goal and not is_quick(rules, count_positions(rules, race)):
            up_to = max(-race.low, 1) if goal == "target" else None
            raise store.too_costly_to_rebuild(rules, goal, error, up_to) from None
    # A duel table holds the opening, and promises that the rest is solved when asked.
    if has_duel or is_quick(rules, count_positions(rules, race)):
        return _solve_on_demand(rules, race, progress)
    return None


def _solve_on_demand(rules: Rules, race: Race, progress: Progress | None) -> Floats | None:
    key = (rules, race.flips, race.tie)
    worth = worth_from(rules, race, _recent.get(key, {}))
    if worth is None:
        from rollwise.kernel.threads import Team

        with Team(
            None, progress, "Searching from this position", count_positions(rules, race)
        ) as team:
            layers = dict(solve_layers(rules, race, team))
        if len(_recent) >= _MOST_RECENT:
            _recent.clear()
        _recent[key] = layers
        worth = worth_from(rules, race, layers)
    return worth


def layers_in(table: Table) -> dict[int, Layer]:
    try:
        return {
            left: Layer(*(table.arrays[f"{left}/{field}"] for field in Layer._fields))
            for left in table.meta["layers"]
        }
    except (KeyError, TypeError):
        raise DamagedTableError("lacks a layer") from None


def save_layers(
    rules: Rules, goal: str, meta: Mapping[str, object], layers: Layers, path: str | None = None
) -> None:
    s = states(rules)
    arrays = {"column_bits": s.bits, "column_need": s.need}
    for left, layer in layers.items():
        arrays |= {f"{left}/{field}": array for field, array in layer._asdict().items()}
    store.save_table(rules, goal, {**meta, "layers": sorted(layers)}, arrays, path)
