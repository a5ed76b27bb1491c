"""The goal `showdown`: each seat's share of the pot, solved from the last seat to the first.

Once a hand is on the table, all that matters is its strength, how many hold it, and how many
players are still to roll. For a holder, with `below` and `level` the chances that the next player
ends under that hand or ties it:

    share[after, holders] = below * share[after - 1, holders]
                          + level * share[after - 1, holders + 1]

The next player's own turn gives those chances. The hands to beat are the lanes.
"""

from __future__ import annotations

from collections.abc import Sequence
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


@lru_cache(maxsize=1024)
def _prospects(seat: Seat) -> Floats:
    """[hand, (share, win, not lose)] for one of the holders, with `after` players still to roll."""
    count = len(hands(seat.house)[0])
    if seat.after == 0:
        return np.tile([1 / seat.holders, seat.holders == 1, 1], (count, 1))
    following = seat._replace(after=seat.after - 1)
    below, level = _next_result(following)
    tied = following._replace(holders=seat.holders + 1)
    prospects: Floats = below[:, None] * _prospects(following) + level[:, None] * _prospects(tied)
    return prospects


@lru_cache(maxsize=1024)
def _next_result(seat: Seat) -> tuple[Floats, Floats]:
    known, strengths = hands(seat.house)
    lanes = np.arange(len(known))
    ends = final_rolls(seat)[-1]
    return (ends * (strengths[:, None] < lanes)).sum(0), (ends * (strengths[:, None] == lanes)).sum(
        0
    )


def standing(seat: Seat, taken: int, beat: Ints, column: int = 0) -> Floats:
    """[roll, hand to beat]: one column of the prospects on standing after so many rolls."""
    strengths = hands(seat.house)[1][:, None]
    if seat.holders == 0 and seat.house.leader_sets_rolls:
        seat = seat._replace(rolls=taken)
    leading: Floats = _prospects(seat._replace(holders=1))[strengths, column]
    if seat.holders == 0:
        return leading
    tying = _prospects(seat._replace(holders=seat.holders + 1))[strengths, column]
    return (strengths > beat) * leading + np.where(strengths == beat, tying, 0.0)


def best_keeps(seat: Seat, beat: Ints) -> list[Ints]:
    """[roll, hand to beat] after each roll but the last: the best keep, the whole roll to stand."""
    keeps = lattice(DICE)
    numbers = np.arange(len(keeps.keeps))[:, None]
    found: list[Ints] = []
    scaled = standing(seat, seat.rolls, beat) * 2.0**_SHARE_BITS
    for taken in range(seat.rolls - 1, 0, -1):
        values = np.concatenate(
            [keeps.chances @ scaled, standing(seat, taken, beat) * 2.0**_SHARE_BITS]
        )
        keys = np.rint(values).astype(np.int64)
        keys <<= _KEEP_BITS
        keys |= numbers
        found.insert(0, choose(keeps, keys) & (1 << _KEEP_BITS) - 1)
        scaled = np.take_along_axis(values, found[0], axis=0) if taken > 1 else scaled
    return found


def final_rolls(seat: Seat) -> Sequence[Floats]:
    """[roll, hand to beat]: the chance that best play ends on it, within 0, 1, 2... rolls."""
    keeps = lattice(DICE)
    lanes = np.arange(len(hands(seat.house)[0]) if seat.holders else 1)
    rolling = np.repeat(keeps.chances[0][:, None], len(lanes), axis=1)
    ended = [np.zeros_like(rolling)]
    for best in best_keeps(seat, lanes):
        places = (best * len(lanes) + lanes).ravel()
        kept = np.bincount(places, rolling.ravel(), len(keeps.keeps) * len(lanes))
        kept = kept.reshape(-1, len(lanes))
        ended.append(ended[-1] + kept[keeps.first_roll :])
        rolling = keeps.chances.T @ kept[: keeps.first_roll]
    return [*ended, ended[-1] + rolling]


def move_prospects(seat: Seat, beat: int, rolls_left: int) -> Floats:
    """[keep, (share, win, not lose)] with best play afterwards. A whole roll stands."""
    keeps, lane = lattice(DICE), np.array([beat])
    policy = best_keeps(seat, lane)

    def stand(taken: int) -> Floats:
        return np.hstack([standing(seat, taken, lane, column) for column in range(3)])

    best = stand(seat.rolls)
    values = np.concatenate([np.zeros((keeps.first_roll, 3)), best])
    for taken in range(seat.rolls - 1, seat.rolls - 1 - rolls_left, -1):
        values = np.concatenate([keeps.chances @ best, stand(taken)])
        best = values[policy[taken - 1][:, 0]]
    return values


def whole_game(house: HouseRules, players: int) -> tuple[Floats, Floats]:
    """Each seat's share of the pot, and the chance that each hand is the winning one."""
    known, strengths = hands(house)
    lanes = np.arange(len(known))
    is_hand = (strengths == lanes[:, None]).astype(float)
    shares, winning = np.zeros(players), np.zeros(len(known))
    first = Seat(house, ROLLS, players - 1, 0)
    for taken, ends in enumerate(np.diff(final_rolls(first), axis=0), 1):
        shares[0] += (ends * standing(first, taken, lanes)).sum()
        rolls = taken if house.leader_sets_rolls else ROLLS
        # [holders, hand]: the chance of what lies on the table.
        table = np.zeros((players + 1, len(known)))
        table[1] = is_hand @ ends[:, 0]
        for number in range(1, players):
            before, table = table, np.zeros_like(table)
            for holders in range(1, number + 1):
                seat = Seat(house, rolls, players - 1 - number, holders)
                ends = final_rolls(seat)[-1] * before[holders]
                shares[number] += (ends * standing(seat, rolls, lanes)).sum()
                made = is_hand @ ends
                table[1] += np.tril(made, -1).sum(axis=1)
                table[holders] += np.triu(made, 1).sum(axis=0)
                table[holders + 1] += np.diagonal(made)
        winning += table.sum(axis=0)
    return shares, winning
