"""The turn of a card with columns: `model.turn`, with announcements beside it.

Stopping is worth the best that any column makes of the roll. Straight after the first roll, a
player may instead announce a box, which starts a turn of its own in which only that box is legal.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from rollwise.model.budget import Moment
from rollwise.model.columns.cards import ColumnModel
from rollwise.model.turn import CardTurn, Turn
from rollwise.model.upper import Flags
from rollwise.rules.lattice import Floats, Ints


class ColumnTurn(CardTurn):
    """Its options are the model's endings, and `worth` is [ending], with -inf for `no_ending`.

    It may have a lane for each of a row of cards with equally many turns left. Then `worth` is
    [lane, ending], and the turn gives only values. A keep that leaves no box is worth -inf.
    """

    def __init__(
        self,
        model: ColumnModel,
        cards: Ints,
        worth: Floats,
        tie: float,
        announced: int | None = None,
    ) -> None:
        super().__init__(model.one_column, lambda carried: worth, tie)
        self.model, self.cards, self.announced = model, cards, announced
        self._stops = _Stops(model, cards, worth, announced)
        self.stop = self._stops.settle

    def may_keep(self, now: Moment) -> bool:
        model, cards = self.model, self.cards
        return now.can_keep and bool(
            model.may_end_in(cards, now.after_keep(), self.announced).any()
        )

    def by_roll(self, now: Moment) -> Ints:
        model, allowed = self.model, self.model.by_roll[int(now.first)]
        endings = model.endings(self.cards, now, model.may_end_in(self.cards, now, self.announced))
        return endings[:, allowed].reshape(-1, allowed.shape[1])

    def after_announcing(self, box: int) -> ColumnTurn:
        """The same turn once the box with this number on the whole card is announced."""
        return ColumnTurn(self.model, self.cards, self._stops.worth, self.tie, box)

    @cached_property
    def _announcements(self) -> tuple[Ints, ...]:
        """The lane, if there are lanes, the column and the box of each that may be made."""
        return np.nonzero(self.model.may_announce(self.cards) & (self.announced is None))

    @cached_property
    def _announcing(self) -> Floats:
        """[first roll, announcement]: what the best play after it is worth."""
        model, cards, stops = self.model, self.cards, self._stops
        *lane, column, box = self._announcements
        is_its_box = model.box[model.fill] == box[:, None]

        def stop(now: Moment) -> Floats:
            by_option = stops.by_option(now, model.legal_boxes(cards))[(*lane, column)]
            return _best_by_roll(model, np.where(is_its_box, by_option, -np.inf), now)

        return Turn(model.dice, stop, self.tie).best(model.first_moment(cards))

    def announcing(self, now: Moment) -> dict[int, Floats]:
        column, box = self._announcements
        if not now.first or not len(box):
            return {}
        return dict(
            zip((column * self.model.boxes + box).tolist(), self._announcing.T, strict=True)
        )

    def best(self, now: Moment) -> Floats:
        best = super().best(now)
        *lane, _, box = self._announcements
        if not now.first or not len(box):
            return best
        if not lane:
            return np.asarray(np.maximum(best, self._announcing.max(axis=1)))
        # Announcements are sorted by lane, so each lane's are neighbours.
        lanes, firsts = np.unique(lane[0], return_index=True)
        best = best.copy()
        announcing = np.maximum.reduceat(self._announcing, firsts, axis=1)
        best[:, lanes] = np.maximum(best[:, lanes], announcing)
        return best


class _Stops:
    """Moments at which the same endings are legal are settled once."""

    def __init__(
        self, model: ColumnModel, cards: Ints, worth: Floats, announced: int | None
    ) -> None:
        self._model, self._cards, self.worth, self._announced = model, cards, worth, announced
        self._settled: dict[tuple[bool, bytes], Floats] = {}

    def by_option(self, now: Moment, boxes: Flags) -> Floats:
        """[lane, column, option]: what it is worth to stop with it in one of these boxes."""
        endings = self._model.endings(self._cards, now, boxes)
        in_a_row = endings.reshape(*endings.shape[:-2], -1)
        return np.take_along_axis(self.worth, in_a_row, axis=-1).reshape(endings.shape)

    def settle(self, now: Moment) -> Floats:
        model, cards = self._model, self._cards
        kind = now.first, model.is_late(cards, now).tobytes()
        if kind not in self._settled:
            by_option = self.by_option(now, model.may_end_in(cards, now, self._announced))
            self._settled[kind] = _best_by_roll(model, by_option.max(axis=-2), now)
        return self._settled[kind]


def _best_by_roll(model: ColumnModel, by_option: Floats, now: Moment) -> Floats:
    """From [lane, option] to [roll, lane]."""
    allowed = model.by_roll[int(now.first)]
    if by_option.ndim > 1:
        # Late in a game few options are legal in any lane, and only those need be read.
        is_idle = (by_option == -np.inf).all(axis=0)[allowed]
        most = max(len(allowed) - is_idle.sum(axis=0).min(), 1)
        allowed = np.take_along_axis(allowed, is_idle.argsort(axis=0)[:most], axis=0)
    best: Floats = np.ascontiguousarray(by_option.T).take(allowed, axis=0).max(axis=0)
    return best
