"""The key of a game's rules, which names its tables. No name enters it, only what rules mean."""

from __future__ import annotations

import hashlib
from dataclasses import fields
from functools import lru_cache

import numpy as np

from rollwise.model.states import model_of
from rollwise.rules.boxes import Box, joker_points, points_by_roll
from rollwise.rules.lattice import FACES
from rollwise.rules.rules import Bonus, Rules, alike_box

_FIRST_JOKERS = ("none", "forced", "free")


@lru_cache(maxsize=64)
def rules_key(rules: Rules) -> str:
    return _first_key(rules) if _needs_only_first_keys(rules) else _key_of_model(rules)


def _key_of_model(rules: Rules) -> str:
    """A solver sees nothing but the model, so no rule that matters can be left out of this."""
    model, digest = model_of(rules), hashlib.sha256()
    parts = [getattr(model, field.name) for field in fields(model) if field.name != "upper"]
    for part in [*parts, model.upper.bits, model.upper.need]:
        numbers = np.asarray(part, "<i8")
        digest.update(f"{numbers.shape}".encode() + numbers.tobytes())
    return digest.hexdigest()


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
