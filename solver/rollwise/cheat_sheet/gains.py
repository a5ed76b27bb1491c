"""What each rule that could be added to a sheet would gain, at each place among its rules.

The gain of a pattern under a condition is a sum over positions, so all of them together are one
product of matrices: [condition, position] times [position, pattern].
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.batches.arrays import Flags
from rollwise.cheat_sheet.patterns import NO_MATCH
from rollwise.cheat_sheet.sample import MOST_LOSS, Losses
from rollwise.rules.lattice import Floats, Ints

#: Float32 adds so many losses exactly.
_CHUNK = 2**24 // (MOST_LOSS + 1)


class Play(NamedTuple):
    """What some rules do in each position."""

    #: In order. The last stands for no rule at all.
    rules: Sequence[Hashable]
    #: [position]: the number of the rule that decides it, and the loss.
    decider: NDArray[np.int8]
    loss: Losses


class Gains:
    def __init__(self, loss: Losses, is_met: Flags) -> None:
        """From loss[pattern, position], or NO_MATCH, and is_met[condition, position].

        Condition 0 is always met.
        """
        self._loss, self._is_met = loss, is_met
        self._loss_by_position = loss.T.copy()
        distinct, self._from_distinct = _without_opposites(is_met)
        self._distinct = distinct.T.copy().astype(np.float32)
        #: The play that was last asked about, and for each of its rules the sums in `alone`.
        self._last = Play([], np.zeros(0, np.int8), np.zeros(0, np.int16))
        self._sums: dict[Hashable, Floats] = {}

    def alone(self, play: Play) -> tuple[Floats, Floats]:
        """[place, condition, pattern]: the gain of the pattern with that condition.

        Also [condition, pattern]: the most that it could gain with any further condition.
        """
        # One play is much like the last, so only the positions that changed hands are added up.
        last, patterns = self._last, len(self._loss)
        number_now = np.array([_index(play.rules, rule) for rule in last.rules], np.int8)
        has_moved = number_now.take(last.decider) != play.decider if last.rules else np.True_
        nothing = np.zeros((self._distinct.shape[1], 2 * patterns))
        self._sums = {rule: self._sums.get(rule, nothing) for rule in play.rules}
        for sign, which in ((-1, last), (1, play)):
            for number, rule in enumerate(which.rules):
                if rule in self._sums:
                    for rows in _chunks(has_moved & (which.decider == number)):
                        self._sums[rule] = self._sums[rule] + sign * self._sum(rows, which.loss)
        self._last = play
        # A rule may stand twice until the sheet is pruned. Its second copy decides nothing.
        sums = self._sums.copy()
        by_place = self._by_place([sums.pop(rule, nothing) for rule in play.rules])
        return by_place[:, :, :patterns], by_place[0, :, patterns:]

    def paired(self, play: Play, patterns: Ints, firsts: Ints) -> Floats:
        """[place, condition, n]: the same gain for the nth pattern with the nth first condition."""
        its_loss = self._loss[patterns]
        gain = (play.loss - its_loss) * ((its_loss != NO_MATCH) & self._is_met[firsts])
        sums = np.zeros((len(play.rules), self._distinct.shape[1], len(patterns)))
        matters = gain.any(axis=0)
        for number in range(len(play.rules)):
            for rows in _chunks(matters & (play.decider == number)):
                some = gain.take(rows, axis=1).astype(np.float32)
                sums[number] += (some @ self._distinct.take(rows, axis=0)).T
        return self._by_place(sums)

    def _sum(self, rows: Ints, loss: Losses) -> Any:
        """[distinct condition, pattern], and beside that the same without the losses."""
        its_loss = self._loss_by_position.take(rows, axis=0)
        gain = (loss[rows, None] - its_loss) * (its_loss != NO_MATCH)
        both = np.hstack([gain, gain * (gain > 0)], dtype=np.float32)
        return self._distinct.take(rows, axis=0).T @ both

    def _by_place(self, by_rule: Any) -> Floats:
        # A new rule takes positions from all the rules after it.
        sums: Floats = self._from_distinct @ np.cumsum(by_rule[::-1], axis=0)[::-1]
        return sums


def _without_opposites(is_met: Flags) -> tuple[Flags, Floats]:
    """Some of the conditions, and [condition, one of those] how a sum follows from theirs."""
    numbers: dict[bytes, int] = {}
    kept: list[int] = []
    factors = np.zeros((len(is_met), len(is_met)))
    for condition, flags in enumerate(is_met):
        opposite = numbers.get((~flags).tobytes())
        if opposite is None:
            factors[condition, len(kept)] = 1
            numbers[flags.tobytes()] = len(kept)
            kept.append(condition)
        else:
            factors[condition] = factors[0] - factors[kept[opposite]]
    return is_met[kept], factors[:, : len(kept)]


def _index(rules: Sequence[Hashable], rule: Hashable) -> int:
    return rules.index(rule) if rule in rules else -1


def _chunks(is_wanted: Flags) -> Iterator[Ints]:
    rows = np.flatnonzero(is_wanted)
    return (rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK))
