"""Keeping a strategy beside its game's tables, so that it is searched for only once."""

from __future__ import annotations

import warnings
from dataclasses import asdict
from typing import Any, get_args

from rollwise.base.errors import TableError
from rollwise.base.sentences import say
from rollwise.cheat_sheet.conditions import Condition
from rollwise.cheat_sheet.patterns import Pattern
from rollwise.cheat_sheet.strategy import KeepRule, Pars, Strategy
from rollwise.rules.rules import Rules, upper_count
from rollwise.store import files
from rollwise_tables import DamagedTableError

GOAL = "cheatsheet"
#: The names and fields of the patterns and conditions are part of the format, as is their meaning.
VERSION = 1

_KINDS = {kind.__name__: kind for kind in (*get_args(Pattern), *get_args(Condition))}


def save(rules: Rules, strategy: Strategy, value: float, optimum: float) -> None:
    keep_rules = [
        [{"kind": type(part).__name__, **asdict(part)} for part in (rule.pattern, *rule.conditions)]
        for rule in strategy.keep_rules
    ]
    meta = {"sheet_version": VERSION, "value": value, "optimum": optimum, "faces": _faces(rules)}
    meta |= {"pars": strategy.pars._asdict(), "keep_rules": keep_rules}
    if rules.bonus_rolls:
        meta["bonus_margin"] = strategy.bonus_margin
    try:
        files.save_table(rules, GOAL, meta, {})
    except TableError as error:
        meanwhile = say("Until then, each cheat sheet takes a search.")
        warnings.warn(error.as_warning(meanwhile), stacklevel=1)


def load(rules: Rules) -> tuple[Strategy, float, float] | None:
    """The strategy, its mean and that of best play, or None if they must be searched for."""
    try:
        table = files.open_table(rules, GOAL)
        return None if table is None else _read(rules, table.meta)
    except DamagedTableError as error:
        files.warn_of_rebuilding(rules, GOAL, error)
    except (KeyError, TypeError, ValueError):
        files.warn_of_rebuilding(rules, GOAL, "holds no cheat sheet")
    return None


def _read(rules: Rules, meta: dict[str, Any]) -> tuple[Strategy, float, float] | None:
    if meta["sheet_version"] != VERSION:
        raise DamagedTableError("is from another version of Rollwise")
    if meta["faces"] != _faces(rules):
        return None
    parts = [[_KINDS[p.pop("kind")](**_frozen(p)) for p in rule] for rule in meta["keep_rules"]]
    keep_rules = tuple(KeepRule(pattern, tuple(conditions)) for pattern, *conditions in parts)
    strategy = Strategy(Pars(**_frozen(meta["pars"])), keep_rules, meta.get("bonus_margin", 0))
    return strategy, float(meta["value"]), float(meta["optimum"])


def _faces(rules: Rules) -> dict[str, Any]:
    """Rules that score alike share a key, but a sheet also speaks of these."""
    return {"wild": rules.wild, "upper": [box.needs for box in rules.boxes[: upper_count(rules)]]}


def _frozen(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _frozen(value) for key, value in data.items()}
    return tuple(map(_frozen, data)) if isinstance(data, list) else data
