"""The goal `showdown`: each seat's share of the pot, solved from the last seat to the first.

Once a hand is on the table, all that matters is its strength, how many hold it, and how many
players are still to roll. For a holder, with `below` and `level` the chances that the next player
ends under that hand or ties it:

    share[after, holders] = below * share[after - 1, holders]
                          + level * share[after - 1, holders + 1]

The next player's own turn gives those chances. The hands to beat are the lanes.
"""

from __future__ import annotations

from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from rollwise.model.budget import Moment
from rollwise.model.policy import Policy
from rollwise.model.ties import CHANCE_TIE
from rollwise.model.turn import Turn
from rollwise.rules.hands import DICE, MAX_PLAYERS, HouseRules, hands, ranks
from rollwise.rules.lattice import Floats, lattice

# The parts of the prospects. First a holder's share and chances to win and not to lose, then the
# share of each player still to roll, from the last, and then the chance that each rank wins.
_SHARE = 0
_SEATS = 3
_RANKS = _SEATS + MAX_PLAYERS - 1
_EVERY_HAND = slice(None)


class Seat(NamedTuple):
    """What a player faces. `holders` is 0 for the first player, who has nothing to beat."""

    house: HouseRules
    rolls: int
    after: int
    holders: int
    #: In the open: the number of the first roll of the one player who is still to move.
    shown: int | None = None

    @property
    def first_moment(self) -> Moment:
        return Moment(self.rolls - 1, first=True)


class _Comparison(NamedTuple):
    """Each is [roll, hand to beat]: 1 where the roll compares so, and otherwise 0."""

    below: Floats
    level: Floats
    above: Floats


@lru_cache(maxsize=16)
def _comparison(house: HouseRules) -> _Comparison:
    known, strengths = hands(house)
    lead = strengths[:, None] - np.arange(len(known))
    return _Comparison(*np.array([lead < 0, lead == 0, lead > 0], float))


@lru_cache(maxsize=1024)
def _prospects(seat: Seat) -> Floats:
    """[hand, part] with so many holders of that hand, and `after` players still to roll."""
    known, strengths = hands(seat.house)
    if seat.after == 0:
        ended = np.zeros((len(known), _RANKS + len(ranks(seat.house))))
        ended[:, :_SEATS] = 1 / seat.holders, seat.holders == 1, 1
        ended[range(len(known)), [_RANKS + hand.level for hand in known]] = 1
        return ended
    following = seat._replace(after=seat.after - 1, shown=None)
    unchanged, tied, overtaken = (
        _prospects(following._replace(holders=holders))
        for holders in (seat.holders, seat.holders + 1, 1)
    )
    ends = _final_rolls(following, _first_rolls(seat.shown))
    below, level, above = _comparison(seat.house)
    ties = np.einsum("rh,rh->h", ends, level)[:, None] * tied
    leads = (ends * above).T @ overtaken[strengths]
    prospects: Floats = np.einsum("rh,rh->h", ends, below)[:, None] * unchanged + ties
    prospects[:, _SEATS:] += leads[:, _SEATS:]
    prospects[:, _SEATS + following.after] = ties[:, _SHARE] + leads[:, _SHARE]
    return prospects


def _first_rolls(shown: int | None = None) -> Floats:
    """[roll]: its chance as a first roll."""
    chances: Floats = lattice(DICE).chances[0]
    return chances if shown is None else 1.0 * (np.arange(len(chances)) == shown)


def _as_leader(seat: Seat, now: Moment) -> Seat:
    """The seat of a player who stands now, and holds the best hand alone."""
    sets_rolls = seat.holders == 0 and seat.house.leader_sets_rolls
    return seat._replace(holders=1, rolls=seat.rolls - now.rerolls if sets_rolls else seat.rolls)


def _standing(seat: Seat, now: Moment, beat: slice, part: int = _SHARE) -> Floats:
    """[roll, hand to beat]: one part of the prospects on standing now."""
    strengths = hands(seat.house)[1]
    leading: Floats = _prospects(_as_leader(seat, now))[strengths, part, None]
    if seat.holders == 0:
        return leading
    tying = _prospects(seat._replace(holders=seat.holders + 1))[strengths, part, None]
    _, level, above = _comparison(seat.house)
    return above[:, beat] * leading + level[:, beat] * tying


def turn_of(seat: Seat, beat: slice = _EVERY_HAND) -> Turn:
    """The seat's turn, with a lane for each of these hands to beat."""
    if seat.holders == 0:
        return Turn(DICE, cache(lambda now: _standing(seat, now, beat)), CHANCE_TIE)
    # Only the first player can change anything by standing early.
    standing = _standing(seat, Moment(0), beat)
    return Turn(DICE, lambda now: standing, CHANCE_TIE)


def _final_rolls(seat: Seat, first_rolls: Floats) -> Floats:
    """[roll, hand to beat]: the chance that best play ends on it."""
    endings = Policy(turn_of(seat)).endings(seat.first_moment, first_rolls)
    return reduce(np.add, (ends for _, ends in endings))


def _keep_the_heap() -> None:
    """Once glibc has freed a block this large it keeps smaller ones, which halves our time."""
    np.empty(1 << 21)


def move_prospects(seat: Seat, beat: int, now: Moment) -> Floats:
    """[keep, (share, win, not lose)] with best play afterwards. A whole roll stands."""
    _keep_the_heap()
    lane = slice(beat, beat + 1)

    def on_standing(then: Moment) -> Floats:
        return np.hstack([_standing(seat, then, lane, part) for part in range(_SEATS)])

    return Policy(turn_of(seat, lane)).carry(now, on_standing)


def whole_game(house: HouseRules, players: int) -> tuple[Floats, Floats]:
    """Each seat's share of the pot, and the chance that each rank wins, from the worst."""
    _keep_the_heap()
    first, strengths = Seat(house, house.rolls, players - 1, 0), hands(house)[1]
    if house.in_the_open:
        return _whole_open_game(first)
    whole = sum(
        ends[:, 0] @ _prospects(_as_leader(first, now))[strengths]
        for now, ends in Policy(turn_of(first)).endings(first.first_moment, _first_rolls())
    )
    assert isinstance(whole, np.ndarray)
    return np.append(whole[_SHARE], whole[_SEATS : _SEATS + players - 1][::-1]), whole[_RANKS:]


def _whole_open_game(first: Seat) -> tuple[Floats, Floats]:
    """The first player's turn has a lane for each roll that the second may show."""
    known, strengths = hands(first.house)
    below, level, _ = _comparison(first.house)
    levels = np.array([hand.level for hand in known])
    winning_level = np.maximum(levels[strengths, None], levels)

    def second(now: Moment) -> Seat:
        return _as_leader(first, now)._replace(after=0)

    @cache
    def standing(now: Moment) -> Floats:
        theirs = turn_of(second(now)).best(second(now).first_moment)
        return 1 - theirs.T[strengths]

    share, winning = 0.0, np.zeros(len(ranks(first.house)))
    both = np.outer(_first_rolls(), _first_rolls())
    for now, ends in Policy(Turn(DICE, standing, CHANCE_TIE)).endings(first.first_moment, both):
        final = _final_rolls(second(now), ends.T @ level)
        share += float((final * (below + level / 2)).sum())
        winning += np.bincount(winning_level.ravel(), final.ravel(), len(winning))
    return np.array([share, 1 - share]), winning
