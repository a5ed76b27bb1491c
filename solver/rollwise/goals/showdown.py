"""The goal `showdown`: each seat's share of the pot, solved from the last seat to the first.

Once a hand is on the table, all that matters is its strength, how many hold it, and how many
players are still to roll. For a holder, with `below` and `level` the chances that the next player
ends under that hand or ties it:

    share[after, holders] = below * share[after - 1, holders]
                          + level * share[after - 1, holders + 1]

The next player's own turn gives those chances. The hands to beat are the lanes.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rollwise.kernel.replay import choose
from rollwise.rules.hands import DICE, ROLLS, HouseRules, hands
from rollwise.rules.lattice import Floats, Ints, lattice

# A share is rounded to so many bits, and the keep's number goes in the bits below. One sweep of
# maxima then finds the best keep too, and of equal ones the largest, so standing comes first.
_SHARE_BITS = 40
_KEEP_BITS = 9


class Seat(NamedTuple):
    """What a player faces. `holders` is 0 for the first player, who has nothing to beat."""

    house: HouseRules
    rolls: int
    after: int
    holders: int


class _Result(NamedTuple):
    """For each hand to beat: the chances of ending below it, level, and on each roll above."""

    below: Floats
    level: Floats
    above: Floats


@lru_cache(maxsize=1024)
def _prospects(seat: Seat) -> Floats:
    """[hand, (share, win, not lose)] for one of the holders, with `after` players still to roll."""
    count = len(hands(seat.house)[0])
    if seat.after == 0:
        return np.tile([1 / seat.holders, seat.holders == 1, 1], (count, 1))
    following = seat._replace(after=seat.after - 1)
    below, level, _ = _result(following)
    tied = following._replace(holders=seat.holders + 1)
    prospects: Floats = below[:, None] * _prospects(following) + level[:, None] * _prospects(tied)
    return prospects


@lru_cache(maxsize=16)
def _comparison(house: HouseRules) -> Floats:
    """[(below, level, above), roll, hand to beat]: 1 where it is so."""
    known, strengths = hands(house)
    sign = np.sign(strengths[:, None] - np.arange(len(known)))
    return np.array([sign < 0, sign == 0, sign > 0], float)


@lru_cache(maxsize=64)
def _result(seat: Seat) -> _Result:
    below, level, above = _comparison(seat.house)
    first, *later = _endings(seat, slice(None))
    for ends in later:
        first += ends
    return _Result(
        np.einsum("rh,rh->h", first, below), np.einsum("rh,rh->h", first, level), first * above
    )


def _standing(seat: Seat, taken: int, beat: slice, column: int = 0, scale: float = 1) -> Floats:
    """[roll, hand to beat]: one column of the prospects on standing after so many rolls."""
    strengths = hands(seat.house)[1]
    if seat.holders == 0 and seat.house.leader_sets_rolls:
        seat = seat._replace(rolls=taken)
    leading: Floats = scale * _prospects(seat._replace(holders=1))[strengths, column, None]
    if seat.holders == 0:
        return leading
    tying = scale * _prospects(seat._replace(holders=seat.holders + 1))[strengths, column]
    standing: Floats = _comparison(seat.house)[2, :, beat] * leading
    lanes = strengths - (beat.start or 0)
    [ties] = ((lanes >= 0) & (lanes < standing.shape[1])).nonzero()
    standing[ties, lanes[ties]] = tying[ties]
    return standing


def _best_keeps(seat: Seat, beat: slice) -> list[Ints]:
    """[roll, hand to beat] after each roll but the last: the best keep, the whole roll to stand."""
    keeps, found = lattice(DICE), []
    best = stand = _standing(seat, seat.rolls, beat, 0, 2.0**_SHARE_BITS) + 0.5
    keys = np.empty((len(keeps.keeps), stand.shape[1]), np.int64)
    for taken in range(seat.rolls - 1, 0, -1):
        if seat.holders == 0:
            stand = _standing(seat, taken, beat, 0, 2.0**_SHARE_BITS) + 0.5
        keys[: keeps.first_roll], keys[keeps.first_roll :] = keeps.chances @ best, stand
        keys <<= _KEEP_BITS
        keys |= np.arange(len(keys))[:, None]
        chosen = choose(keeps, keys)
        found.append(chosen & (1 << _KEEP_BITS) - 1)
        best = (chosen >> _KEEP_BITS) + 0.5 if taken > 1 else best
    return found[::-1]


def _endings(seat: Seat, beat: slice) -> list[Floats]:
    """[roll, hand to beat] for each number of rolls: the chance that best play ends just so."""
    keeps, policy, ended = lattice(DICE), _best_keeps(seat, beat), []
    count = len(hands(seat.house)[0][beat]) if seat.holders else 1
    rolling = np.repeat(keeps.chances[0][:, None], count, axis=1)
    for best in policy:
        best *= count
        best += np.arange(count)
        kept = np.bincount(best.ravel(), rolling.ravel(), len(keeps.keeps) * count).reshape(
            -1, count
        )
        ended.append(kept[keeps.first_roll :])
        rolling = keeps.chances.T @ kept[: keeps.first_roll]
    return [*ended, rolling]


def _keep_the_heap() -> None:
    """Once glibc has freed a block this large it keeps smaller ones, which halves our time."""
    np.empty(1 << 21)


def move_prospects(seat: Seat, beat: int, rolls_left: int) -> Floats:
    """[keep, (share, win, not lose)] with best play afterwards. A whole roll stands."""
    _keep_the_heap()
    keeps, lane = lattice(DICE), slice(beat, beat + 1)
    policy = _best_keeps(seat, lane)

    def stand(taken: int) -> Floats:
        return np.hstack([_standing(seat, taken, lane, column) for column in range(3)])

    best = stand(seat.rolls)
    values = np.concatenate([np.zeros((keeps.first_roll, 3)), best])
    for taken in range(seat.rolls - 1, seat.rolls - 1 - rolls_left, -1):
        values = np.concatenate([keeps.chances @ best, stand(taken)])
        best = values[policy[taken - 1][:, 0]]
    return values


def whole_game(house: HouseRules, players: int) -> tuple[Floats, Floats]:
    """Each seat's share of the pot, and the chance that each hand is the winning one."""
    _keep_the_heap()
    known, strengths = hands(house)
    shares, winning = np.zeros(players), np.zeros(len(known))
    first = Seat(house, ROLLS, players - 1, 0)
    for taken, ends in enumerate(_endings(first, slice(None)), 1):
        rolls = taken if house.leader_sets_rolls else ROLLS
        # [holders, hand]: the chance of what lies on the table.
        table = np.zeros((players + 1, len(known)))
        table[1] = np.bincount(strengths, ends[:, 0])
        shares[0] += table[1] @ _prospects(first._replace(rolls=rolls, holders=1))[:, 0]
        for number in range(1, players):
            before, table = table, np.zeros_like(table)
            for holders in range(1, number + 1):
                seat = Seat(house, rolls, players - 1 - number, holders)
                below, level, above = _result(seat)
                table[holders] += below * before[holders]
                leads = np.bincount(strengths, above @ before[holders])
                for count, chance in ((1, leads), (holders + 1, level * before[holders])):
                    table[count] += chance
                    shares[number] += chance @ _prospects(seat._replace(holders=count))[:, 0]
        winning += table.sum(axis=0)
    return shares, winning
