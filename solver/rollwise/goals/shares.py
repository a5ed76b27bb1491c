"""Each player's share of the win: exact where one budget of work allows, and else estimated.

The players are always given in the order in which they move, from the one whose turn it is.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rollwise.base.progress import Progress
from rollwise.goals.endgame import exact_endgame
from rollwise.goals.goal import Margin
from rollwise.goals.race import exact_turn
from rollwise.model.budget import Moment
from rollwise.model.endgame import Player, contenders
from rollwise.model.layers import Race
from rollwise.model.policy import CardPolicy
from rollwise.model.states import FINISHED, model_of
from rollwise.model.ties import CHANCE_TIE
from rollwise.model.turn import CardTurn
from rollwise.model.values import Steps, values_of_steps
from rollwise.rules.lattice import Floats, lattice
from rollwise.rules.rules import Rules
from rollwise.store import cost
from rollwise.store.cache import cache
from rollwise.store.files import folder
from rollwise.store.points import points_table
from rollwise.store.races import is_quick_race, race_work

#: Where the race of two players is out of reach, their endgame gets this part of the budget. Bots
#: and reviews meet one at every turn, and against a single rival the estimate loses least.
_PART_FOR_TWO = 1 / 16
#: Outsiders are left out of an endgame if together they have at most this part of the margin.
_PART_FOR_OUTSIDERS = 0.5
#: What an estimate may take for no chance at all.
_UNSEEN = 0.001


class Shares(NamedTuple):
    """Everyone's share after each way in which the turn can end."""

    rules: Rules
    #: The mover's.
    state: int
    #: [rerolls carried on, option, player]: anything, where the option is not legal.
    by_ending: Floats
    #: None if they are exact.
    margin: Margin | None = None

    def turn(self) -> CardTurn:
        """The mover's turn, played for their own share."""

        def own(steps: Steps) -> Floats:
            return self.by_ending[:, steps.option, 0]

        return values_of_steps(model_of(self.rules), self.state, own).turn(CHANCE_TIE)

    def at(self, now: Moment, rolls: Floats, progress: Progress | None = None) -> Floats:
        """[player]: the shares, from each roll's chance at a moment."""
        for_points = None
        if self.by_ending.shape[2] > 2:
            for_points = points_table(self.rules, self.state, progress).turn(self.state)
        chances = CardPolicy(self.turn(), for_points).option_chances(now, rolls)
        shares: Floats = np.tensordot(chances, self.by_ending[: len(chances)]).clip(0, 1)
        return shares

    def before_the_turn(self, progress: Progress | None = None) -> Floats:
        first = model_of(self.rules).first_moment(self.state)
        return self.at(first, lattice(self.rules.dice).chances[0], progress)


def without_a_contest(rules: Rules, state: int, shares: Floats) -> Shares:
    """Shares that the mover's turn does nothing to."""
    model = model_of(rules)
    shape = (model.most_carried(state) + 1, len(model.box), len(shares))
    return Shares(rules, state, np.broadcast_to(shares, shape))


def shares_of(rules: Rules, players: Sequence[Player], progress: Progress | None = None) -> Shares:
    """The shares at a table where the first player has a turn to play."""
    # Those who cannot win or tie make no difference to the others.
    seats, state = contenders(model_of(rules), players), players[0].state
    if seats[0] == 0:
        in_play = [players[seat] for seat in seats]
        found = _exact(rules, in_play, progress) or _estimated(rules, in_play, progress)
        return _seated(found, seats, len(players))
    seats.sort(key=lambda seat: players[seat].state == FINISHED)
    shares, margin = np.full(len(seats), 1 / len(seats)), None
    if players[seats[0]].state != FINISHED:
        found = shares_of(rules, [players[seat] for seat in seats], progress)
        shares, margin = found.before_the_turn(progress), found.margin
    found = without_a_contest(rules, state, shares)._replace(margin=margin)
    return _seated(found, seats, len(players))


def _seated(shares: Shares, seats: Sequence[int], count: int) -> Shares:
    """The shares of those in some seats, at a table of so many."""
    by_ending = np.zeros((*shares.by_ending.shape[:2], count))
    by_ending[:, :, seats] = shares.by_ending
    return shares._replace(by_ending=by_ending)


def _exact(rules: Rules, players: Sequence[Player], progress: Progress | None) -> Shares | None:
    """As an endgame, or as a race where that can be and is less work.

    A race has every lead for every pair of states, and an endgame only those that can arise. But
    a race needs no grid of all totals, solves twice as fast, and can come from a stored table.
    """
    if len(players) == 1:
        return without_a_contest(rules, players[0].state, np.ones(1))
    model, race = model_of(rules), race_of(players)

    def endgame(most_work: float) -> Shares | None:
        # The three rolls of a turn ask about the same cards, so even a refusal is remembered.
        key = ("endgame", rules, tuple(players), most_work)
        [by_ending] = cache.kept(key, lambda: [exact_endgame(rules, players, most_work, progress)])
        return None if by_ending is None else Shares(rules, players[0].state, by_ending)

    if race is None:
        return endgame(cost.ON_DEMAND)
    if is_quick_race(model, race):
        return endgame(race_work(model, race) / 2) or _raced(rules, race, len(players), progress)
    return _raced(rules, race, len(players), progress) or endgame(cost.ON_DEMAND * _PART_FOR_TWO)


def race_of(players: Sequence[Player]) -> Race | None:
    """The race that they are in, if the mover has one rival or only finished ones on one total."""
    mover, rival, *more = players
    if more and (rival.state != FINISHED or set(more) != {rival}):
        return None
    lead = mover.total - rival.total
    return Race(mover.state, rival.state, lead, lead, 1 / len(players))


def _raced(rules: Rules, race: Race, players: int, progress: Progress | None) -> Shares | None:
    turn = exact_turn(rules, race, progress)
    if turn is None:
        return None
    model = model_of(rules)
    ends = [model.budget.moment(n, False, n) for n in range(model.most_carried(race.mover) + 1)]
    own = np.array([turn.worth(now) for now in ends]).clip(0, 1)
    rivals = [(1 - own) / (players - 1)] * (players - 1)
    return Shares(rules, race.mover, np.stack([own, *rivals], axis=2))


def _estimated(rules: Rules, players: Sequence[Player], progress: Progress | None) -> Shares:
    from rollwise.goals.estimate import estimate

    key = ("estimate", folder(), rules, tuple(players))
    by_ending, margin = cache.kept(key, lambda: estimate(rules, players, progress))
    rough = Shares(rules, players[0].state, by_ending, margin)
    better = _without_outsiders(rough, players, progress) if len(players) > 2 else None
    return better or rough


def _without_outsiders(
    rough: Shares, players: Sequence[Player], progress: Progress | None
) -> Shares | None:
    """The exact endgame of those with a real chance, scaled to what the others may leave them.

    To leave a player out can cost the mover no more than about that player's share.
    """
    assert rough.margin is not None
    shares = rough.before_the_turn(progress)
    least_first = 1 + np.argsort(shares[1:], kind="stable")
    is_outsider = shares[least_first].cumsum() <= _PART_FOR_OUTSIDERS * rough.margin.at(shares[0])
    outsiders = least_first[:-1][is_outsider[:-1]]
    seats = [seat for seat in range(len(players)) if seat not in outsiders]
    if not len(outsiders):
        return None
    exact = _exact(rough.rules, [players[seat] for seat in seats], progress)
    if exact is None:
        return None
    theirs = rough.by_ending[:, :, outsiders]
    by_ending = _seated(exact, seats, len(players)).by_ending * (1 - theirs.sum(2, keepdims=True))
    by_ending[:, :, outsiders] = theirs
    margin = Margin(at_evens=0, least=float(shares[outsiders].sum()) + _UNSEEN, basis="endgame")
    return rough._replace(by_ending=by_ending, margin=margin)
