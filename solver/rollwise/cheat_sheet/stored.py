"""Keeping a strategy beside its game's tables, so that it is searched for only once."""

from __future__ import annotations

import warnings
from dataclasses import asdict
from typing import Any, NamedTuple, get_args

from rollwise.base.errors import TableError
from rollwise.base.sentences import say
from rollwise.cheat_sheet.conditions import Condition
from rollwise.cheat_sheet.patterns import Pattern
from rollwise.cheat_sheet.strategy import KeepRule, Lists, Pars, Strategy
from rollwise.cheat_sheet.trial import Blunder, Example, Trial
from rollwise.rules.rules import Rules, upper_count
from rollwise.store import files
from rollwise_tables import DamagedTableError

#: By whether the sheet is simple.
GOALS = {False: "cheatsheet", True: "simplesheet"}
#: The names and fields of the patterns and conditions are part of the format, as is their meaning.
#: Version 1 had no sure boxes and no trial.
VERSION = 2

_KINDS = {kind.__name__: kind for kind in (*get_args(Pattern), *get_args(Condition))}


class Stored(NamedTuple):
    strategy: Strategy
    #: Its exact mean, and that of best play.
    value: float
    optimum: float
    trial: Trial | None


def save(rules: Rules, sheet: Stored) -> None:
    strategy, value, optimum, trial = sheet
    keep_rules = [
        [{"kind": type(part).__name__, **asdict(part)} for part in (rule.pattern, *rule.conditions)]
        for rule in strategy.keep_rules
    ]
    meta = {"sheet_version": VERSION, "value": value, "optimum": optimum, "faces": _faces(rules)}
    meta |= {"pars": strategy.pars._asdict(), "keep_rules": keep_rules, "sure": strategy.sure}
    meta |= {"bonus_margin": strategy.bonus_margin, "trial": trial}
    try:
        files.save_table(rules, GOALS[isinstance(strategy.pars, Lists)], meta, {})
    except TableError as error:
        meanwhile = say("Until then, each cheat sheet takes a search.")
        warnings.warn(error.as_warning(meanwhile), stacklevel=1)


def load(rules: Rules, is_simple: bool) -> Stored | None:
    """The sheet that came with Rollwise, or else the user's, or None if it must be searched for."""
    goal = GOALS[is_simple]
    try:
        for path in (files.shipped_path(rules, goal), files.table_path(rules, goal)):
            table = files.open_table(rules, goal, path)
            if sheet := table and _read(rules, table.meta, is_simple):
                return sheet
    except DamagedTableError as error:
        files.warn_of_rebuilding(rules, goal, error)
    except (KeyError, TypeError, ValueError):
        files.warn_of_rebuilding(rules, goal, "holds no cheat sheet")
    return None


def _read(rules: Rules, meta: dict[str, Any], is_simple: bool) -> Stored | None:
    if meta["sheet_version"] not in (1, VERSION):
        raise DamagedTableError("is from another version of Rollwise", "other-version")
    if meta["faces"] != _faces(rules):
        return None
    meta = _frozen(meta)
    parts = [[_KINDS[part.pop("kind")](**part) for part in rule] for rule in meta["keep_rules"]]
    keep_rules = tuple(KeepRule(pattern, tuple(conditions)) for pattern, *conditions in parts)
    pars = Lists(**meta["pars"]) if is_simple else Pars(**meta["pars"])
    strategy = Strategy(pars, keep_rules, meta.get("bonus_margin", 0), meta.get("sure", ()))
    trial = None
    if meta.get("trial"):
        examples, worst = meta["trial"]
        trial = Trial(tuple(one and Example(*one) for one in examples), worst and Blunder(*worst))
    return Stored(strategy, float(meta["value"]), float(meta["optimum"]), trial)


def _faces(rules: Rules) -> dict[str, Any]:
    """Rules that score alike share a key, but a sheet also speaks of these."""
    return {"wild": rules.wild, "upper": [box.needs for box in rules.boxes[: upper_count(rules)]]}


def _frozen(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _frozen(value) for key, value in data.items()}
    return tuple(map(_frozen, data)) if isinstance(data, list) else data
