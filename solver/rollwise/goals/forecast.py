"""What play for points will bring from a card, exactly."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import say
from rollwise.cards.card import Card, card_at, state_of
from rollwise.model.budget import Moment
from rollwise.model.futures import count_below, states_below
from rollwise.model.policy import CardPolicy
from rollwise.model.states import model_of
from rollwise.native.executors import need_compiler
from rollwise.rules.lattice import Floats
from rollwise.store.cost import Cost, check_fits, cost_of, work
from rollwise.store.points import points_table

if TYPE_CHECKING:
    from rollwise.native.scores import Forecast

#: A state of a distribution takes about as long as this many states of a solve.
_DISTRIBUTION_WORK = 10


def forecast_work(card: Card) -> float:
    model, state = model_of(card.game), state_of(card)
    return work(model, sum(count_below(model, state)), state)


def _cost(card: Card) -> Cost:
    model, state = model_of(card.game), state_of(card)
    counts, (least, most) = count_below(model, state), model.bounds(state)
    # Two turns are held at once, each with about half of all gains possible so far.
    memory = 8 * max(counts) * int(most - least)
    return cost_of(sum(counts), forecast_work(card) * _DISTRIBUTION_WORK, memory, 0, None)


def forecast(card: Card, now: Moment, rolls: Floats, progress: Progress | None = None) -> Forecast:
    """The exact distribution of the points to come, from the chance of each roll at a moment."""
    card = card_at(card, now)
    rules, state, cost = card.game, state_of(card), _cost(card)
    need_compiler(say("The distribution of final scores"))
    check_fits(cost, say("The distribution from so early a card of {game}", game=rules.name))
    from rollwise.native.scores import distribution

    table = points_table(rules, state, progress)
    model, endings = table.model, CardPolicy(table.turn(state)).option_chances(now, rolls)
    carried, option = (index.astype(np.int64) for index in np.nonzero(endings))
    after, gain = model.step(state, option, carried)
    chance, turns = endings[carried, option], states_below(model, state)[1:]
    with Meter(progress, say("Working out the odds"), cost.states) as meter:
        later = distribution(table, turns, (after, gain, chance), None, meter.report)
    return later._replace(
        options=later.options + endings.sum(axis=0),
        upper_bonus=later.upper_bonus + float(chance @ model.upper_bonus(state, option)),
        secures_bonus=later.secures_bonus + float(chance @ model.secures(state, option)),
    )
