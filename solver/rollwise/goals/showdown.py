"""The goal `showdown`: each seat's share of the pot, solved from the last seat to the first.

Once a hand is on the table, all that matters is its strength, how many hold it, and how many
players are still to roll. For a holder, with `below` and `level` the chances that the next player
ends under that hand or ties it:

    share[after, holders] = below * share[after - 1, holders]
                          + level * share[after - 1, holders + 1]

The next player's own turn gives those chances. The hands to beat are the lanes.
"""

from __future__ import annotations

from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from rollwise.kernel.replay import average, choose, throw
from rollwise.rules.hands import DICE, MAX_PLAYERS, ROLLS, HouseRules, hands, ranks
from rollwise.rules.lattice import Floats, Ints, lattice

# A share becomes a whole number, and the keep's number goes in the bits below it, so one sweep of
# maxima finds the best keep too. Each keep also gets an edge over the one before, which outweighs
# rounding errors: of equal keeps the largest wins, and standing comes first.
_UNIT = 2.0**53
_EDGE = 64
_KEEP_BITS = 9
# The columns of the prospects. First a holder's share and chances to win and not to lose, then the
# share of each player still to roll, from the last, and then the chance that each rank wins.
_SEATS = 3
_RANKS = _SEATS + MAX_PLAYERS - 1


class Seat(NamedTuple):
    """What a player faces. `holders` is 0 for the first player, who has nothing to beat."""

    house: HouseRules
    rolls: int
    after: int
    holders: int


@lru_cache(maxsize=1024)
def _prospects(seat: Seat) -> Floats:
    """[hand, column] with so many holders of that hand, and `after` players still to roll."""
    known, strengths = hands(seat.house)
    if seat.after == 0:
        ended = np.zeros((len(known), _RANKS + len(ranks(seat.house))))
        ended[:, :_SEATS] = 1 / seat.holders, seat.holders == 1, 1
        ended[range(len(known)), [_RANKS + hand.level for hand in known]] = 1
        return ended
    following = seat._replace(after=seat.after - 1)
    unchanged, tied, overtaken = (
        _prospects(following._replace(holders=holders))
        for holders in (seat.holders, seat.holders + 1, 1)
    )
    ends, (below, level, above) = reduce(np.add, _endings(following)), _comparison(seat.house)
    ties = np.einsum("rh,rh->h", ends, level)[:, None] * tied
    leads = (ends * above).T @ overtaken[strengths]
    prospects: Floats = np.einsum("rh,rh->h", ends, below)[:, None] * unchanged + ties
    prospects[:, _SEATS:] += leads[:, _SEATS:]
    prospects[:, _SEATS + following.after] = ties[:, 0] + leads[:, 0]
    return prospects


@lru_cache(maxsize=16)
def _comparison(house: HouseRules) -> Floats:
    """[(below, level, above), roll, hand to beat]: 1 where it is so."""
    known, strengths = hands(house)
    sign = np.sign(strengths[:, None] - np.arange(len(known)))
    return np.array([sign < 0, sign == 0, sign > 0], float)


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
    marks = np.arange(len(keeps.keeps))[:, None] * (_EDGE << _KEEP_BITS | 1)
    best = stand = _standing(seat, seat.rolls, beat, 0, _UNIT)
    for taken in range(seat.rolls - 1, 0, -1):
        if seat.holders == 0:
            stand = _standing(seat, taken, beat, 0, _UNIT)
        values = average(keeps, best)
        values[keeps.first_roll :] = stand
        keys = values.astype(np.int64)
        keys <<= _KEEP_BITS
        keys += marks
        chosen = choose(keeps, keys)
        found.append(chosen & (1 << _KEEP_BITS) - 1)
        best = (chosen >> _KEEP_BITS) - _EDGE * found[-1] if taken > 1 else best
    return found[::-1]


def _endings(seat: Seat) -> list[Floats]:
    """[roll, hand to beat] for each number of rolls: the chance that best play ends just so."""
    keeps, policy, ended = lattice(DICE), _best_keeps(seat, slice(None)), []
    count = len(hands(seat.house)[0]) if seat.holders else 1
    rolling = np.repeat(keeps.chances[0][:, None], count, axis=1)
    for best in policy:
        best *= count
        best += np.arange(count)
        sums = np.bincount(best.ravel(), rolling.ravel(), len(keeps.keeps) * count)
        kept = np.asarray(sums, float).reshape(-1, count)
        ended.append(kept[keeps.first_roll :])
        rolling = throw(keeps, kept[: keeps.first_roll])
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
    """Each seat's share of the pot, and the chance that each rank wins, from the worst."""
    _keep_the_heap()
    first, outcomes = Seat(house, ROLLS, players - 1, 0), []
    for taken, ends in enumerate(_endings(first), 1):
        leader = first._replace(rolls=taken if house.leader_sets_rolls else ROLLS, holders=1)
        outcomes.append(ends[:, 0] @ _prospects(leader)[hands(house)[1]])
    whole = np.sum(outcomes, axis=0)
    return np.append(whole[0], whole[_SEATS : _SEATS + players - 1][::-1]), whole[_RANKS:]
