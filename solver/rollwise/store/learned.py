"""The learned table of a game with columns: how it is stored, and where it is found."""

from __future__ import annotations

import os
import warnings
from typing import Any

import numpy as np

from rollwise.base.errors import RollwiseWarning
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise.model.columns.cards import column_model
from rollwise.model.columns.net import Inputs, LearnedValues, Net, Singles, Strength, Weights
from rollwise.rules.rules import Rules
from rollwise.store import files
from rollwise_tables import DamagedTableError, Table

GOAL = "points"
#: Of the net's design, as `model.columns.net` describes it.
VERSION = 1

_GRIDS = ("upper", "difference", "clock", *Weights._fields)


def learned_path(rules: Rules) -> str | None:
    """The file that answers come from: the user's own, or else one that came with Rollwise."""
    paths = files.table_path(rules, GOAL), files.shipped_path(rules, GOAL)
    return next(filter(os.path.isfile, paths), None)


def find_learned(rules: Rules) -> LearnedValues | None:
    """Raises DamagedTableError, unless a table that came with Rollwise can stand in."""
    try:
        return open_learned(rules, files.table_path(rules, GOAL)) or _shipped(rules)
    except DamagedTableError as error:
        shipped = _shipped(rules)
        if shipped is None:
            raise
        path = printable(files.table_path(rules, GOAL))
        cause = say(
            "{damage} Using the one that came with Rollwise.",
            damage=files.damage(say("The table {path}", path=path), error),
        )
        warnings.warn(RollwiseWarning(cause, code="damaged-table"), stacklevel=1)
        return shipped


def _shipped(rules: Rules) -> LearnedValues | None:
    return open_learned(rules, files.shipped_path(rules, GOAL))


def open_learned(rules: Rules, path: str) -> LearnedValues | None:
    table = files.open_table(rules, GOAL, path)
    if table is None:
        return None
    if table.meta.get("learned") != VERSION:
        raise DamagedTableError("is from another version of Rollwise", "other-version")
    try:
        return _values(rules, table)
    except (KeyError, IndexError, TypeError, ValueError):
        raise DamagedTableError("does not hold a learned value", "wrong-content") from None


def _values(rules: Rules, table: Table) -> LearnedValues:
    def grid(name: str) -> Singles:
        return np.array(table.arrays[name], np.float32).reshape(meta["shapes"][name])

    meta, model = table.meta, column_model(rules)
    upper, difference, clock, *weights = map(grid, _GRIDS)
    inputs = Inputs(model, (upper, difference), clock)
    net = Net(inputs, Weights(*weights), float(meta["scale"]), int(meta["games"]))
    strength = Strength(float(meta["value"]), float(meta["margin"]), int(meta["games_measured"]))
    values = LearnedValues(net, np.array(table.arrays["variance"], np.float32), strength)
    # Kernels check no bounds, so every shape must be the one that they take it to be.
    rows = [len(upper), len(difference), len(clock)]
    if rows != [*(len(part.after) for part in model.parts), model.turns + 1] or not net.is_whole:
        raise ValueError
    values.spreads(model.empty_card[None])
    return values


def save_learned(
    rules: Rules, values: LearnedValues, seconds: float, path: str | None = None
) -> None:
    """Store the game's table, or with a `path` a checkpoint."""
    net, strength = values.net, values.strength
    arrays = (*net.inputs.side_tables, net.inputs.clock, *net.weights)
    grids = dict(zip(_GRIDS, arrays, strict=True))
    meta: dict[str, Any] = {
        "learned": VERSION,
        "value": strength.mean,
        "margin": strength.margin,
        "games_measured": strength.games,
        "games": net.games,
        "states": net.games * values.model.turns,
        "seconds": seconds,
        "scale": net.scale,
        "shapes": {name: grid.shape for name, grid in grids.items()},
    }
    files.save_table(rules, GOAL, meta, {**grids, "variance": values.variance}, path)
