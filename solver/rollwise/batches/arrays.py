"""Many cards or positions as arrays, and what their rolls allow."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rollwise.model.budget import budget_of
from rollwise.model.move_numbers import hold_count
from rollwise.model.options import armed_bit, options
from rollwise.model.states import ILLEGAL, model_of
from rollwise.reading.game import Game
from rollwise.rules.lattice import FACE_CODES, Ints, lattice
from rollwise.rules.rules import Rules

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class CardArrays:
    """Cards of one game. Every array has a row for each."""

    game: Game
    #: [card, box]
    open: Flags
    #: The sum of the upper boxes.
    upper: Ints
    #: Whether the box for all alike holds points, in a game where that matters.
    armed: Flags
    total: Ints
    #: The rerolls that earlier turns left over.
    saved: Ints
    #: Those still in hand. By default, all that the game has.
    bonus_rolls: Ints = field(default_factory=lambda: np.empty(0, np.int64), kw_only=True)

    def __post_init__(self) -> None:
        if not len(self.bonus_rolls):
            object.__setattr__(self, "bonus_rolls", np.full(len(self), self.game.bonus_rolls))

    def __len__(self) -> int:
        return len(self.total)

    def __getitem__(self, rows: slice | NDArray[Any] | list[int]) -> Self:
        """Some of the rows, by a slice, a mask or their numbers."""
        if self.total[rows].ndim != 1:
            raise TypeError("Pick rows with a slice, a mask or a list, such as [:10] or [[3]].")
        return replace(self, **{name: array[rows] for name, array in arrays_of(self).items()})


@dataclass(frozen=True, eq=False)
class PositionArrays(CardArrays):
    """Cards, each with a roll that waits for its move."""

    #: [position, die], sorted.
    dice: Ints
    #: The rerolls in hand, saved ones included and bonus rolls not.
    rolls_left: Ints

    @cached_property
    def legal(self) -> Flags:
        """[position, move]: whether the move with that number may be made."""
        keeps = np.repeat(self._rerolls[:, None] > 0, hold_count(self.game.dice), axis=1)
        return np.hstack([keeps, self._options != ILLEGAL])

    @cached_property
    def points(self) -> Ints:
        """[position, box]: what the roll would put there, before bonuses. 0 if it may not."""
        # ILLEGAL is -1, and so takes the 0.
        return np.append(model_of(self.game).points, 0).take(self._options)

    @cached_property
    def _rerolls(self) -> Ints:
        return self.rolls_left + self.bonus_rolls

    @cached_property
    def _options(self) -> NDArray[np.int32]:
        rules, bits = self.game, open_bits(self.open)
        free = budget_of(rules).free(np.bitwise_count(bits).astype(np.int64))
        is_first = self.rolls_left == free + self.saved
        bits |= self.armed * armed_bit(rules)
        return box_options(rules, bits, roll_numbers(self.dice), is_first)


def arrays_of(cards: CardArrays) -> dict[str, Any]:
    """The arrays by their names, which are those of `advise_batch`'s arguments."""
    names = [each.name for each in fields(cards) if each.name != "game"]
    return {name: getattr(cards, name) for name in names}


def joined(parts: list[PositionArrays]) -> PositionArrays:
    names = arrays_of(parts[0])
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    return PositionArrays(parts[0].game, **arrays)


def open_bits(is_open: NDArray[Any]) -> Ints:
    # Float32 holds 20 bits exactly, and its product is far faster than that of integers.
    weights = 2 ** np.arange(is_open.shape[1], dtype=np.float32)
    bits: Ints = np.einsum("pb,b->p", is_open.astype(np.float32), weights).astype(np.int64)
    return bits


def roll_numbers(dice: NDArray[Any]) -> Ints:
    """Each roll's number in its lattice."""
    keeps = lattice(dice.shape[1])
    codes = np.einsum("pd->p", FACE_CODES.take(dice - 1))
    numbers: Ints = keeps.by_code[codes] - keeps.first_roll
    return numbers


def box_options(rules: Rules, bits: Ints, roll: Ints, is_first: Flags) -> NDArray[np.int32]:
    """[position, box]: the option that puts the roll there, or ILLEGAL. See `model.options`."""
    (first_choice, *others), has_others = _candidates(rules)
    lines, cards = is_first * len(lattice(rules.dice).rolls) + roll, bits.astype(np.int32)[:, None]
    option, mask, want = first_choice.take(lines, axis=1)
    found = np.where(cards & mask == want, option, np.int32(ILLEGAL))
    rows = np.flatnonzero(has_others[lines])
    for choice in others:
        option, mask, want = choice.take(lines[rows], axis=1)
        found[rows] = np.where(cards[rows] & mask == want, option, found[rows])
    return found


@lru_cache(maxsize=16)
def _candidates(rules: Rules) -> tuple[NDArray[np.int32], Flags]:
    """[n, (number, mask, want), line, box]: the options of which a card allows at most one.

    The lines are the rolls, and then the first rolls. The flags say which have more than one.
    """
    known, boxes = options(rules), range(len(rules.boxes))
    lists = [
        [option for option in allowed if known.all[option].box == box]
        for by_roll in known.by_roll
        for allowed in by_roll
        for box in boxes
    ]
    most = max(map(len, lists))
    numbers = np.array([(some * most)[:most] for some in lists]).T.reshape(most, -1, len(boxes))
    masks, wants = np.array([(option.mask, option.want) for option in known.all]).T
    candidates = np.stack([numbers, masks[numbers], wants[numbers]], axis=1).astype(np.int32, "C")
    return candidates, np.asarray((numbers != numbers[0]).any(axis=(0, 2)))
