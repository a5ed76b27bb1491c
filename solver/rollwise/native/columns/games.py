"""Many games played by a net, each with dice that were drawn beforehand."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.model.columns.cards import ColumnModel
from rollwise.model.columns.net import Net, Singles
from rollwise.model.ties import keeps_in_order
from rollwise.native.columns.net import flat_net
from rollwise.native.columns.turn import (
    Turn,
    boxes_of_plan,
    fill_of,
    flat_model,
    new_turn,
    place,
    solve,
    step,
    value_endings,
    whole_bits,
)
from rollwise.native.kernels import bind
from rollwise.native.threads import Work
from rollwise.native.vectors import inline, numbers, width
from rollwise.rules.lattice import Floats, Ints, lattice

#: In place of a keep.
_STOP = -1


class Played(NamedTuple):
    """[game, turn]: what happened."""

    #: At the start of the turn, with the axes [column, 3] more.
    cards: NDArray[np.int32]
    #: What the turn was worth before its first roll, with the net's values of the cards after it.
    turn_values: Floats
    gains: Ints
    #: The net's value of the card that the turn led to.
    later: Floats
    #: Whether a whim chose another box than the best.
    strayed: NDArray[np.uint8]

    @property
    def totals(self) -> Ints:
        totals: Ints = self.gains.sum(axis=1)
        return totals

    @property
    def luck(self) -> Floats:
        """What the dice gave beyond the turn's value. Without whims, its mean is 0."""
        return self.gains + self.later - self.turn_values

    @property
    def grades(self) -> Floats:
        """[game]: its total without its luck. They have the totals' mean, and far less noise."""
        grades: Floats = self.totals - self.luck.sum(axis=1)
        return grades


class _Dice(NamedTuple):
    """The lattice."""

    #: [keep * 6 + face]
    larger: Ints
    #: A roll's keeps run from starts[roll] to starts[roll + 1], in the order that breaks ties.
    starts: Ints
    keeps: Ints


class _Job(NamedTuple):
    turn: Turn
    lattice: _Dice
    #: [is it the first roll][roll * most_options + n]
    options: Ints
    most_options: int
    turns: int
    start: Ints
    #: [game][turn * dice_per_turn + roll * dice + n]: faces from 0.
    dice: NDArray[np.uint8]
    dice_per_roll: int
    dice_per_turn: int
    #: [game][turn]: its row of `whims`, which is [column * boxes + box]. Row 0 is all zeros.
    moods: Ints
    whims: Singles
    #: As in `Played`, but flat after the game.
    cards: NDArray[np.int32]
    turn_values: Floats
    gains: Ints
    later: Floats
    strayed: NDArray[np.uint8]


@cache
def _flat_lattice(dice: int) -> _Dice:
    keeps = lattice(dice)
    within = [keeps_in_order(roll)[1:] for roll in keeps.rolls]
    starts = np.cumsum([0, *map(len, within)])
    return _Dice(keeps.larger.ravel(), starts, np.concatenate(within))


def draw_dice(model: ColumnModel, games: int, random: np.random.Generator) -> NDArray[np.uint8]:
    """[game, turn, roll, die]: faces from 0. A reroll of n dice takes the first n."""
    rolls = max(model.rolls, model.last_turn_rolls)
    return random.integers(0, 6, (games, model.turns, rolls, model.dice), np.uint8)


class Games:
    """Games from one card, ready to be played on any threads, in any order, to the same result.

    In a turn whose mood is not 0, that row of `whims` is added to the worth of each box.
    """

    def __init__(
        self,
        net: Net,
        dice: NDArray[np.uint8],
        card: Ints | None = None,
        moods: Ints | None = None,
        whims: Singles | None = None,
    ) -> None:
        model = self._model = net.inputs.model
        self._card = model.empty_card if card is None else card
        shape = len(dice), int(model.turns_left(self._card))
        self._dice, self._net = dice, flat_net(net)
        self._moods = np.zeros(shape, np.int64) if moods is None else moods
        self._whims = np.zeros((1, model.turns), np.float32) if whims is None else whims
        self.played = Played(
            cards=np.zeros((*shape, *self._card.shape), np.int32),
            turn_values=np.zeros(shape),
            gains=np.zeros(shape, np.int64),
            later=np.zeros(shape),
            strayed=np.zeros(shape, np.uint8),
        )

    def prepare(self) -> Work:
        """One thread's way to play the games from `start` to `stop`."""
        model, played, games = self._model, self.played, len(self._dice)
        job = _Job(
            turn=new_turn(flat_model(model), self._net),
            lattice=_flat_lattice(model.dice),
            options=model.by_roll.transpose(0, 2, 1).reshape(2, -1),
            most_options=model.by_roll.shape[1],
            turns=played.gains.shape[1],
            start=np.ascontiguousarray(self._card, np.int64),
            dice=self._dice.reshape(games, -1),
            dice_per_roll=model.dice,
            dice_per_turn=self._dice[0, 0].size,
            moods=self._moods,
            whims=self._whims,
            cards=played.cards.reshape(games, -1),
            turn_values=played.turn_values,
            gains=played.gains,
            later=played.later,
            strayed=played.strayed,
        )
        return bind(_play_games, job)


@inline
def _throw(job: _Job, keep: int, game: int, number: int, taken: int) -> int:
    """The roll that a keep becomes, after so many rolls of the turn with this number."""
    die = number * job.dice_per_turn + taken * job.dice_per_roll
    while keep < job.turn.model.first_roll:
        keep = job.lattice.larger[keep * 6 + job.dice[game][die]]
        die += 1
    return keep - job.turn.model.first_roll


@inline
def _best_ending(
    job: _Job, whole: int, plan: int, roll: int, taken: int, mood: int
) -> tuple[float, int, int]:
    """The roll's best ending: its worth with any noise for exploring, its column and its fill."""
    turn, model, options = job.turn, job.turn.model, job.options[1 if taken == 1 else 0]
    best, best_column, best_fill = -np.inf, 0, 0
    for column in range(model.columns):
        boxes = boxes_of_plan(turn, plan, column, taken)
        for n in range(job.most_options if boxes else 0):
            option = options[roll * job.most_options + n]
            box = model.box[model.fill[option]]
            if boxes & (1 << box) and whole & model.mask[option] == model.want[option]:
                fill = fill_of(turn, column, option, taken)
                worth = turn.worth[column][fill] + job.whims[mood][column * model.boxes + box]
                if worth > best:
                    best, best_column, best_fill = worth, column, fill
    return best, best_column, best_fill


@inline
def _best_keep(
    job: _Job, plans: range, roll: int, rolls: int, taken: int, to_beat: float
) -> tuple[int, int]:
    """The best of these plans and its keep, or _STOP if none beats stopping."""
    turn, best_plan, best_keep = job.turn, plans.start, _STOP
    for plan in plans:
        start, lane = place(turn.model, plan, rolls, taken), plan % width(turn.model.lanes)
        for n in range(job.lattice.starts[roll], job.lattice.starts[roll + 1]):
            value = numbers(turn.kept, start + job.lattice.keeps[n])[lane]
            if value > to_beat:
                to_beat, best_plan, best_keep = value, plan, job.lattice.keeps[n]
    return best_plan, best_keep


@inline
def _play_turn(job: _Job, game: int, number: int) -> None:
    turn, model, turns_after = job.turn, job.turn.model, job.turns - number - 1
    whole, rolls = whole_bits(turn), model.rolls if turns_after else model.last_turn_rolls
    plans = value_endings(turn, whole, turns_after)
    job.turn_values[game][number] = solve(turn, whole, plans, rolls)

    plan, keep, taken, roll, column, fill = 0, 0, 0, 0, 0, 0
    while keep != _STOP:
        roll = _throw(job, keep, game, number, taken)
        taken += 1
        stopping, column, fill = _best_ending(job, whole, plan, roll, taken, 0)
        if taken == rolls:
            break
        choices = range(plan, plans if taken == 1 else plan + 1)
        plan, keep = _best_keep(job, choices, roll, rolls, taken, stopping)

    if job.moods[game][number]:
        _, other_column, other = _best_ending(
            job, whole, plan, roll, taken, job.moods[game][number]
        )
        job.strayed[game][number] = other_column != column or other != fill
        column, fill = other_column, other
    job.gains[game][number] = turn.gain[column][fill]
    job.later[game][number] = turn.worth[column][fill] - turn.gain[column][fill]
    step(model, turn.card[column], fill, turn.card[column])


def _play_games(job: _Job, start: int, stop: int) -> None:
    card, columns = job.turn.card, job.turn.model.columns
    for game in range(start, stop):
        for column in range(columns):
            for part in range(3):
                card[column][part] = job.start[column][part]
        for number in range(job.turns):
            for column in range(columns):
                for part in range(3):
                    job.cards[game][(number * columns + column) * 3 + part] = card[column][part]
            _play_turn(job, game, number)
