"""Finding the lists of boxes that lose least in a sample, for a simple sheet."""

from __future__ import annotations

import numpy as np

from rollwise.cheat_sheet.pars import NEVER, first_pars, stopping
from rollwise.cheat_sheet.sample import Sample
from rollwise.cheat_sheet.strategy import NO_MARGIN, Lists, Strategy
from rollwise.model.move_numbers import hold_count

_PASSES = 3
#: The most values of a box's least points that are tried.
_MOST_TRIED = 12


def first_lists(sample: Sample, sure: tuple[int, ...]) -> Lists:
    """Each box is wanted from its par up, and those with the lowest par are used up first."""
    pars = first_pars(sample).settled
    spare = sorted(range(len(pars)), key=pars.__getitem__)
    wanted = [(box, 1) for box in reversed(sure)]
    wanted += [(box, max(pars[box], 1)) for box in reversed(spare) if box not in sure]
    return Lists(tuple(wanted), tuple(spare))


def better_lists(sample: Sample, strategy: Strategy) -> Lists:
    """Give one box after another its best place in each list, and its best least points."""
    lists, choices = strategy.pars, _Choices(sample, strategy)
    assert isinstance(lists, Lists)
    for _ in range(_PASSES):
        for box in range(len(lists.spare)):
            lists = choices.with_best_places(lists, box)
    return lists


class _Choices:
    """The positions in which the lists choose the box. Arrays are [position, box]."""

    def __init__(self, sample: Sample, strategy: Strategy) -> None:
        positions, holds = sample.positions, hold_count(sample.positions.game.dice)
        rows = np.flatnonzero(stopping(sample, strategy)[0] < NEVER)
        self.rules, self.points = positions.game, positions.points[rows]
        self.is_legal, self.loss = positions.legal[rows, holds:], sample.loss[rows, holds:]

    def with_best_places(self, lists: Lists, box: int) -> Lists:
        rows = np.flatnonzero(self.is_legal[:, box] & (self.is_legal.sum(axis=1) > 1))
        if not len(rows):
            return lists
        wanted = [line for line in lists.wanted if line[0] != box]
        spare = [other for other in lists.spare if other != box]
        others = Lists(tuple(wanted), (*spare, box))
        margins = others.margins(self.rules, np.arange(len(lists.spare)), self.points[rows], False)
        margins = np.where(self.is_legal[rows], margins, NO_MARGIN)
        margins[:, box] = NO_MARGIN
        rival, points = margins.max(axis=1), self.points[rows, box]
        gain = (self.loss[rows, margins.argmax(axis=1)] - self.loss[rows, box]).astype(float)

        # The rival's place, counting down the first list and then the second.
        place, places = len(wanted) - rival, len(wanted) + len(spare) + 1
        scores = np.unique(points[points > self.rules.boxes[box].miss])
        tried = scores[:: len(scores) // _MOST_TRIED + 1].tolist()
        found = []
        for least in [NEVER, *reversed(tried)]:
            # The box takes a position if it stands at the rival's place or before.
            enough, short = (
                np.bincount(place, gain * has, places)[::-1].cumsum()[::-1]
                for has in (points >= least, points < least)
            )
            early, late = enough[: len(wanted) + 1], short[len(wanted) :]
            found.append((early.max() + late.max(), least, int(early.argmax()), int(late.argmax())))
        _, least, in_wanted, in_spare = max(found)
        if least != NEVER:
            wanted.insert(in_wanted, (box, least))
        spare.insert(in_spare, box)
        return Lists(tuple(wanted), tuple(spare))
