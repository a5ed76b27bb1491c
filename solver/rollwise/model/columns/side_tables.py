"""What a net is told of each part of a column, so that it need learn only how the parts compete.

A part is solved alone for many imagined players. Each has its own luck in each box, and its own
liking for risk, which stands for the freedom to put a poor roll elsewhere. A few mixes of those
tables say nearly all that they do, and are the net's inputs.
"""

from __future__ import annotations

import numpy as np

from rollwise.model.columns.cards import ColumnModel
from rollwise.model.columns.net import Inputs, Singles
from rollwise.model.columns.parts import ELSEWHERE, Part
from rollwise.model.policy import Policy
from rollwise.model.ties import POINTS_TIE
from rollwise.model.turn import Turn
from rollwise.model.upper import flags
from rollwise.rules.lattice import Floats, Ints

_PLAYERS = 128
_MOST_MIXES = 8
_MOMENTS = 10


def inputs_for(model: ColumnModel) -> Inputs:
    upper, difference = (_side_table(model, part) for part in model.parts)
    # Values change fastest near the end, so the moments are closest there.
    moments = np.unique(np.rint(np.linspace(1, model.turns**0.5, _MOMENTS) ** 2))
    turns = np.arange(model.turns + 1)
    shares = [np.interp(turns, moments, moment, left=0) for moment in np.eye(len(moments))]
    return Inputs(model, (upper, difference), np.array(shares, np.float32).T.copy())


def chances_when_pursued(model: ColumnModel, box: int, sign: int = 1) -> Floats:
    """[fill]: its chance in a turn that is played for the most points in the box, or the least."""
    fills = model.fill[model.by_roll[0]]
    # Of a roll's options in the box, the first is not a joker unless that scores less.
    own = fills[(model.box[fills] == box).argmax(axis=0), np.arange(fills.shape[1])]
    turn = Turn(model.dice, lambda now: sign * model.points[own].astype(float), POINTS_TIE)
    endings = Policy(turn).endings(model.first_moment(model.empty_card), turn.keeps.chances[0])
    return np.asarray(np.bincount(own, sum(stops for _, stops in endings), len(model.box)), float)


def _side_table(model: ColumnModel, part: Part) -> Singles:
    """[state, mix]"""
    if not part.pays.any():
        return np.zeros((len(part.after), 0), np.float32)
    random = np.random.default_rng(0)
    luck = random.uniform(-0.5, 1.5, _PLAYERS)
    chances = np.zeros((len(part.box), _PLAYERS))
    for box in _boxes(part):
        chances[part.box == box] = _with_luck(model, part, box, random.normal(luck, 0.5))
    risk = 1 / (np.abs(part.pays).max() * np.geomspace(0.15, 3, _PLAYERS))
    values = _values(part, chances, risk)
    return _main_mixes(values, part, np.sqrt(_visits(part, chances.mean(axis=1))))


def _boxes(part: Part) -> list[int]:
    return sorted(set(part.box.tolist()) - {ELSEWHERE})


def _with_luck(model: ColumnModel, part: Part, box: int, luck: Floats) -> Floats:
    """[entry of the box, player]: its chance. A luck of 1 is about one standard deviation."""
    entries = np.flatnonzero(part.box == box)
    is_low = part.pays[:, entries[0]].sum() > part.pays[:, entries[-1]].sum()
    sign = -1 if is_low else 1
    by_fill = chances_when_pursued(model, box, sign)
    chances = np.bincount(part.entry, by_fill, len(part.box))[entries] + 1e-6
    lead = sign * (part.points[entries] - chances @ part.points[entries])
    spread = max(float(chances @ lead**2) ** 0.5, 1.0)
    tilted = chances[:, None] * np.exp(np.clip(lead[:, None] / spread, -5, 5) * luck)
    return np.asarray(tilted / tilted.sum(axis=0))


def _states_with(part: Part, open_boxes: int, box: int) -> Ints:
    """The states with so many open boxes, in which `box` is open."""
    has_count = np.bitwise_count(part.open_boxes) == open_boxes
    return np.flatnonzero(has_count & ((part.open_boxes & (1 << box)) > 0))


def _values(part: Part, chances: Floats, risk: Floats) -> Floats:
    """[state, player]: the sure points that the player would take for what the part will pay."""
    values = np.zeros((len(part.after), _PLAYERS))
    for open_boxes in range(1, len(_boxes(part)) + 1):
        # The order of the boxes makes no difference to such a player, so any open one will do.
        for box in _boxes(part):
            states, liking = _states_with(part, open_boxes, box), np.zeros(1)
            for entry in np.flatnonzero(part.box == box):
                worth = part.pays[states, entry, None] + values[part.after[states, entry]]
                liking = liking + chances[entry] * np.exp(risk * worth)
            values[states] = np.log(liking) / risk
    return values


def _visits(part: Part, chances: Floats) -> Floats:
    """[state]: how often a part that is filled in any order passes through it."""
    visits = np.zeros(len(part.after))
    visits[part.start] = 1
    for open_boxes in range(len(_boxes(part)), 0, -1):
        for box in _boxes(part):
            states, entries = _states_with(part, open_boxes, box), part.box == box
            flow = np.outer(visits[states] / open_boxes, chances[entries])
            np.add.at(visits, part.after[states][:, entries], flow)
    return visits


def _main_mixes(values: Floats, part: Part, weight: Floats) -> Singles:
    """The principal components of what the open boxes do not already tell of the values."""
    root = np.sqrt(weight / weight.sum())[:, None]
    boxes = _boxes(part)
    known = np.column_stack([flags(part.open_boxes, boxes[-1] + 1)[:, boxes], np.ones(len(root))])
    rest = values - known @ np.linalg.lstsq(known * root, values * root)[0]
    _, sizes, mixes = np.linalg.svd(rest * root, full_matrices=False)
    count = min(_MOST_MIXES, int((sizes > 1e-4 * max(sizes[0], 1)).sum()))
    # Lesser mixes are told more softly, since they are large only on rare cards.
    loudness = 0.5 * (sizes[:count] / sizes[0]) ** 0.25
    return np.ascontiguousarray(rest @ mixes[:count].T * (loudness / sizes[:count]), np.float32)
