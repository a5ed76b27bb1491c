"""The goal `points`: the table of expected points to come, found, built or mended as needed."""

from __future__ import annotations

import os
import threading
import time
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rollwise.cards.card import Card, bonus_need, for_a_turn, is_armed, open_bits
from rollwise.errors import RollwiseWarning, TableError, TableNeededError
from rollwise.goals import store
from rollwise.goals.cost import Cost, check_fits, cost_of, is_quick
from rollwise.kernel.states import allows, pack, rows_below, states, step, unpack
from rollwise.progress import Progress
from rollwise.rules.lattice import Floats, Ints
from rollwise.rules.rules import Rules
from rollwise_tables import DamagedTableError

GOAL = "points"
_MOST_REMEMBERED = 16


class _Known(NamedTuple):
    """Values in memory or in a file, which hold for the cards that can follow `state`."""

    values: Any
    state: int


_known: dict[tuple[str, Rules], _Known] = {}
_building = threading.Lock()


def _unlock() -> None:
    global _building
    _building = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock)


@for_a_turn
def state_of(card: Card) -> int:
    bits = open_bits(card) | is_armed(card) << len(card.points)
    return int(pack(states(card.game), bits, bonus_need(card)))


def first_state(rules: Rules) -> int:
    return int(pack(states(rules), (1 << len(rules.boxes)) - 1, rules.bonus_threshold))


@for_a_turn
def next_steps(rules: Rules, state: int) -> tuple[Ints, Ints, Ints]:
    """The options that a state allows, and for each the next state and the gain."""
    s = states(rules)
    bits, need = map(int, unpack(s, state))
    [legal] = allows(s, bits, slice(None)).nonzero()
    return legal, *step(s, bits, need, legal)


def by_option(rules: Rules, legal: Ints, worth: Floats) -> Floats:
    """The worth of every option, from that of the legal ones."""
    every = np.full(len(states(rules).box), -np.inf)
    every[legal] = worth
    return every


def option_worth(rules: Rules, state: int, progress: Progress | None = None) -> Floats:
    """The expected points to come after each option, its own gain included."""
    legal, after, gain = next_steps(rules, state)
    return by_option(rules, legal, gain + _read(rules, state, lambda v: v.take(after), progress))


def whole_table(rules: Rules, state: int | None = None, progress: Progress | None = None) -> Floats:
    """The expected points to come by state number, at least for all that can follow the state."""
    state = first_state(rules) if state is None else state
    table = _read(rules, state, np.asarray, progress).view()
    table.flags.writeable = False
    return table


def _read(
    rules: Rules, state: int, read: Callable[[Any], Floats], progress: Progress | None
) -> Floats:
    key = (store.folder(), rules)
    known = _known.get(key)
    try:
        if known is None or not _covers(rules, known.state, state):
            with _building:
                known = _remember(key, _find(rules, state, progress))
        return read(known.values)
    except DamagedTableError as error:
        _known.pop(key, None)
        if not is_quick(rules, count_states(rules)):
            raise store.too_costly_to_rebuild(rules, GOAL, error) from None
        warnings.warn(f"{store.damage(rules, GOAL, error)} Rebuilding it.", RollwiseWarning, 1)
        return read(_remember(key, _build(rules, progress)).values)


def _remember(key: tuple[str, Rules], known: _Known) -> _Known:
    if len(_known) >= _MOST_REMEMBERED:
        forget()
    _known[key] = known
    return known


def forget() -> None:
    _known.clear()


def _covers(rules: Rules, solved: int, state: int) -> bool:
    s = states(rules)
    had, has = solved // s.width, state // s.width
    may_arm = s.height >> 1 if had & s.trigger >> s.uppers else 0
    armed = s.height >> 1 if s.trigger else 0
    return not has & ~(had | may_arm) and had & armed <= has & armed


def _find(rules: Rules, state: int, progress: Progress | None) -> _Known:
    s, table = states(rules), store.open_table(rules, GOAL)
    if table is not None:
        if len(table.arrays.get("values", ())) != s.height * s.width:
            raise DamagedTableError("has the wrong size")
        return _Known(table.arrays["values"], first_state(rules))
    if is_quick(rules, count_states(rules)):
        return _build(rules, progress)
    if is_quick(rules, count_states(rules, state)):
        return _Known(solve_below(rules, state, None, progress)[0], state)
    cost = points_cost(rules)
    check_fits(cost, f"Solving {rules.name}")
    raise TableNeededError(
        f"{rules.name} needs its table for so early a card. That takes {cost}. "
        f"To build it, run: {store.solve_command(rules)}"
    )


def _build(rules: Rules, progress: Progress | None) -> _Known:
    values, seconds = solve_below(rules, first_state(rules), None, progress)
    try:
        save_points(rules, values, seconds)
    except TableError as error:
        warnings.warn(f"{error} Until then, answers come from memory.", RollwiseWarning, 1)
    return _Known(values, first_state(rules))


def _rows(rules: Rules, state: int) -> list[Ints]:
    return rows_below(states(rules), int(unpack(states(rules), state)[0]))


def count_states(rules: Rules, state: int | None = None) -> int:
    rows = _rows(rules, first_state(rules) if state is None else state)
    return sum(map(len, rows)) * states(rules).width


def points_cost(rules: Rules, threads: int | None = None) -> Cost:
    size = 8 * states(rules).height * states(rules).width
    return cost_of(rules, count_states(rules), size, size, threads)


def solve_below(
    rules: Rules, state: int, threads: int | None = None, progress: Progress | None = None
) -> tuple[Floats, float]:
    """Solve every card that can follow the state. Returns the table, and the seconds it took."""
    from rollwise.kernel.threads import Team

    with Team(threads, progress, f"Solving {rules.name}", count_states(rules, state)) as team:
        from rollwise.kernel.points import compile_points, solve_points

        compile_points(rules, team)
        start = time.perf_counter()
        table = solve_points(rules, _rows(rules, state), team)
        return table, time.perf_counter() - start


def save_points(rules: Rules, values: Floats, seconds: float) -> None:
    s = states(rules)
    meta = {
        "value": float(values[first_state(rules)]),
        "states": count_states(rules),
        "seconds": seconds,
        "boxes": [box.id for box in rules.boxes],
        "upper_boxes": s.uppers,
    }
    arrays = {"values": values, "column_bits": s.bits, "column_need": s.need}
    store.save_table(rules, GOAL, meta, arrays)
