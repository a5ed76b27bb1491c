"""The key of a game's rules, which names its tables. No name enters it, only what rules mean."""

from __future__ import annotations

import hashlib
from functools import lru_cache
from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike

from rollwise.model.columns.cards import column_model
from rollwise.model.states import model_of
from rollwise.rules.boxes import Box, joker_points, points_by_roll
from rollwise.rules.lattice import FACES
from rollwise.rules.rules import Bonus, Rules, alike_box, has_columns

#: The parts of a `Model` that every key is made of. Stored tables fix this list and its order.
FIRST_PARTS = (
    *("dice", "budget.rolls", "budget.saves"),
    *("boxes", "uppers", "armed", "arming", "row_arises", "top_level"),
    *("box", "row_mask", "row_want", "row_toggle", "points", "extra", "effect"),
    *("upper_toggle", "upper_points", "next_tally", "bonus", "by_roll"),
    *("upper.bits", "upper.need"),
)
#: A new part goes at the end of these. It must be all zeros in a game that does not use it, and it
#: then stays out of that game's key, so the game's stored tables are still found.
LATER_PARTS = ("budget.bonus_rolls", "budget.more_in_last_turn")

_FIRST_JOKERS = ("none", "forced", "free")


@lru_cache(maxsize=64)
def rules_key(rules: Rules) -> str:
    if has_columns(rules):
        return column_model(rules).key
    return _first_key(rules) if _needs_only_first_keys(rules) else _key_of_model(rules)


def _key_of_model(rules: Rules) -> str:
    model, digest = model_of(rules), hashlib.sha256()
    for name in FIRST_PARTS:
        digest.update(_as_bytes(attrgetter(name)(model)))
    for name in LATER_PARTS:
        part = attrgetter(name)(model)
        if np.any(part):
            digest.update(name.encode() + _as_bytes(part))
    return digest.hexdigest()


def _as_bytes(part: ArrayLike) -> bytes:
    numbers = np.asarray(part, "<i8")
    return f"{numbers.shape}".encode() + numbers.tobytes()


def _needs_only_first_keys(rules: Rules) -> bool:
    """Whether the keys of Rollwise 1.0 say it all. Any later key, listed or not, makes it False."""
    boxes = tuple(
        Box(box.id, box.name, box.kind, box.needs, box.points, box.same_face, box.aliases)
        for box in rules.boxes
    )
    bonus = Bonus(tuple(tier for tier in rules.bonus.tiers[:1] if tier.threshold > 0))
    joker = rules.joker if rules.joker in _FIRST_JOKERS else "none"
    said = Rules(
        rules.id, rules.name, rules.dice, rules.rolls, boxes, bonus, rules.extra_bonus, joker
    )
    return said == Rules(**vars(rules))


def _first_key(rules: Rules) -> str:
    """The key under which Rollwise 1.0 stored such a game's tables."""
    has_joker = rules.joker != "none"
    alike = alike_box(rules) if has_joker or rules.extra_bonus else None
    numbers = [rules.dice, rules.rolls, rules.bonus_threshold, rules.bonus_points]
    numbers += [rules.extra_bonus, _FIRST_JOKERS.index(rules.joker), -1 if alike is None else alike]
    for box in rules.boxes:
        numbers += [box.needs if box.kind == "face" else 0]
        numbers += points_by_roll(box, rules.dice, None, False).tolist()
        if has_joker and box.kind != "face":
            numbers += [joker_points(box, (face,) * rules.dice) for face in FACES]
    return hashlib.sha256(" ".join(map(str, numbers)).encode()).hexdigest()
