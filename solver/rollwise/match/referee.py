"""Whether an event may happen now, and the situation that follows from it.

A match is folded from its events by `Referee.after` alone. A new kind of event is a case there.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, TypeVar

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, say
from rollwise.base.text import whole
from rollwise.cards.card import Card, box_to_fill, card_at, card_that_ends_in, filled
from rollwise.cards.columns import check_as_announced
from rollwise.cards.corrections import row_id
from rollwise.cards.moves import Announce, Move, Score, Stand
from rollwise.match.bonuses import after_correction, fill_of
from rollwise.match.entries import checked_points, ending_of
from rollwise.match.events import Correction, Entry, Event, Roll
from rollwise.match.moves import MoveLike, legal_move
from rollwise.match.situation import Situation, Step
from rollwise.match.variants import Variant
from rollwise.model.budget import Moment
from rollwise.rules.dice import read_roll, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.names import find_box

T = TypeVar("T")


class Ruling(NamedTuple):
    """An event as the match remembers it, and the situation after it."""

    events: tuple[Event, ...]
    situation: Situation


def first_situation(variant: Variant, seats: int, cards: tuple[Card, ...]) -> Situation:
    turns_done = sum(card.turn - 1 for card in cards)
    unseated = Situation(seats, cards, ((),) * len(cards), turns_done)
    return unseated._replace(seat=variant.next_seat(unseated))


class Referee(NamedTuple):
    variant: Variant
    now: Situation
    players: tuple[str, ...]
    #: Whether the dice are shown as poker faces.
    poker: bool

    def after(self, event: Event) -> Ruling:
        if isinstance(event, Roll):
            return self._roll(event)
        if isinstance(event, Entry):
            return self._entry(event)
        if isinstance(event, Correction):
            return self._correction(event)
        return self.move(event)

    def move(self, given: MoveLike) -> Ruling:
        seat, turn, card, dice, moment, *_ = self.waiting_step()
        move = legal_move(given, card, dice, moment, self.poker)
        step = Step(seat, turn, card, dice, moment, move)
        after = self._with_step(self.now.steps[:-1], step)
        return Ruling((move,), _announced(after, move) if isinstance(move, Announce) else after)

    def waiting_step(self) -> Step:
        step = self.now.pending
        if step is None:
            self._check_not_over()
            raise InputError(say("Roll the dice first."), code="roll-needed")
        return step

    def next_moment(self) -> Moment:
        """The moment that the next roll brings."""
        if self.now.is_in_mid_turn:
            return self.now.steps[-1].moment.after_keep()
        return self.variant.first_moment(self.now)

    def check_may_roll(self) -> None:
        self._check_not_over()
        if waiting := self.now.pending:
            raise InputError(
                say("{dice} needs a move before the next roll.", dice=self._show(waiting.dice)),
                code="move-needed",
                fix=say("Say what was kept."),
            )

    def rolled(self, dice: Dice) -> Ruling:
        """The ruling on a whole roll that is known to be possible."""
        now = self.now
        if self.variant.must_show(now):
            return Ruling((Roll(dice),), self._seated(now._replace(shown=dice)))
        step = now.step_at(self.next_moment(), dice)
        if step.must_stand:
            step = step._replace(move=Stand())
        return Ruling((Roll(dice),), self._with_step(now.steps, step))

    def _roll(self, roll: Roll) -> Ruling:
        self.check_may_roll()
        dice, shown = self._whole_roll(roll), self.now.shown
        if self.now.is_shown_roll_next and sorted(dice) != sorted(shown):
            cause = say("The first roll was {dice}.", dice=self._show(shown))
            raise InputError(cause, code="not-the-shown-roll")
        return self.rolled(dice)

    def _whole_roll(self, roll: Roll) -> Dice:
        kept, count = self.now.kept, self.variant.dice
        if kept and roll.poker not in (None, self.poker):
            raise InputError(
                say("{dice} was kept.", dice=self._show(kept)),
                code="mixed-faces",
                fix=say("Write this roll in the same kind of faces."),
            )
        if len(kept) + len(roll.dice) == count:
            return kept + roll.dice
        if kept and len(roll.dice) != count:
            raise InputError(
                say(
                    "Give the {thrown} thrown again, or all {dice}, not {given}.",
                    thrown=count - len(kept),
                    dice=count,
                    given=len(roll.dice),
                ),
                code="wrong-number-of-dice",
            )
        self.check_whole(roll)
        if Counter(kept) - Counter(roll.dice):
            raise InputError(
                say(
                    "{dice} was kept, but is not in {roll}.",
                    dice=self._show(kept),
                    roll=self._show(roll.dice),
                ),
                code="not-in-roll",
            )
        return roll.dice

    def check_whole(self, roll: Roll) -> None:
        if len(roll.dice) != self.variant.dice:
            read_roll(show_dice(roll.dice, bool(roll.poker)), self.variant.dice, self.variant.name)

    def as_announced(self, entry: Entry) -> Entry:
        """The entry with its box's id, if a box was announced. It can name no other."""
        card = self.now.card
        if not (card and card.announced and isinstance(entry.box, str)):
            return entry
        box = box_to_fill(card, entry.box, self.variant.first_moment(self.now), self.poker)
        check_as_announced(card, box)
        return entry._replace(box=card.announced)

    def _entry(self, entry: Entry) -> Ruling:
        now, dice = self.now, entry.final.dice if entry.final else ()
        self.check_may_roll()
        if self.variant.must_show(now):
            cause = say("In the open, the first roll of {name} comes first.", name=self.players[1])
            raise InputError(cause, code="shown-roll-needed")
        if entry.final:
            self.check_whole(entry.final)
        move, moment = ending_of(entry, now.card, self._last_moments(entry), self.poker)
        if dice and moment == self.next_moment():
            return self._roll_and_move(dice, move)
        step = now.step_at(moment, dice)._replace(move=move, known="dice" if dice else "points")
        in_full = Entry(
            rolls_left=moment.rolls_left,
            final=Roll(dice) if dice else None,
            bonus_rolls_used=self.variant.first_moment(now).bonus - moment.bonus,
        )
        if isinstance(move, Score) and step.card:
            box = find_box(step.card.game, move.box)
            step = step._replace(card=card_that_ends_in(step.card, box, moment))
            in_full = in_full._replace(
                box=move.box, points=move.points, extra_bonus=move.extra_bonus
            )
        return Ruling((in_full,), self._with_step(now.steps, step))

    def _roll_and_move(self, dice: Dice, move: Move) -> Ruling:
        """An entry that leaves no roll out is a step like any other."""
        rolled = self._roll(Roll(dice))
        if rolled.situation.pending is None:
            return rolled
        moved = self._replace(now=rolled.situation).move(move)
        return Ruling(rolled.events + moved.events, moved.situation)

    def _last_moments(self, entry: Entry) -> tuple[Moment, ...]:
        """The moments at which an entered turn may have ended, the likeliest first."""
        possible = self._moments_after_using(entry.bonus_rolls_used)
        soonest, latest = possible[0], possible[-1]
        if entry.rolls_left is not None:
            left = whole(entry.rolls_left, say("Rolls left"), 0, soonest.rolls_left)
            return tuple(moment for moment in possible if moment.rolls_left == left)
        if soonest != latest and self.variant.needs_rolls_left(self.now):
            raise InputError(
                say("The rolls that were not used count in this game."),
                code="rolls-left-needed",
                fix=say("Add {argument}.", argument=Argument("rolls_left")),
            )
        return tuple(reversed(possible))

    def _moments_after_using(self, bonus_rolls: int) -> list[Moment]:
        """The moments still to come at which the turn has used so many, or no more than so far."""
        at_start, upcoming = self.variant.first_moment(self.now).bonus, self.next_moment()
        if bonus_rolls and not at_start:
            raise InputError(say("There is no bonus roll to use."), code="no-bonus-roll")
        used = whole(bonus_rolls, say("The bonus rolls used"), 0, at_start)
        in_hand = min(at_start - used, upcoming.bonus)
        return [moment for moment in upcoming.onward() if moment.bonus == in_hand]

    def _correction(self, given: Correction) -> Ruling:
        now, correction = self.now, self.checked_correction(given)
        seat, card = correction.seat, now.cards[correction.seat]
        right, fills = after_correction(card, now.fills[seat], correction)
        if right.total is None and self.variant.needs_totals:
            box = correction.instead_of or correction.box
            cause = say("The game was joined without the points in {box}.", box=box)
            raise InputError(cause, code="joined-without-points")
        is_playing = now.is_in_mid_turn and seat == now.seat
        has_same_rolls = (right.saved, right.bonus_rolls) == (card.saved, card.bonus_rolls)
        if card.announced in right.open:
            right = right.announce(card.announced)
        if is_playing and not (right.open and has_same_rolls and right.announced == card.announced):
            raise InputError(
                say("{player} is playing with that now.", player=self.players[seat]),
                code="turn-under-way",
                fix=say("End the turn first."),
            )
        steps = now.steps
        if is_playing and now.pending:
            steps = (*steps[:-1], now.pending._replace(card=card_at(right, now.pending.moment)))
        then = now._replace(
            cards=_with(now.cards, seat, right), fills=_with(now.fills, seat, fills), steps=steps
        )
        return Ruling((correction,), then if now.is_in_mid_turn else self._seated(then))

    def checked_correction(self, given: Correction) -> Correction:
        if not self.now.cards:
            raise InputError(
                say("{game} has no boxes.", game=self.variant.name),
                code="no-boxes",
                fix=say("Undo, and give the hand again."),
            )
        seat = whole(given.seat, say("The seat"), 0, self.now.seats - 1)
        card, points = self.now.cards[seat], checked_points(given.points)
        box = row_id(card.game, given.box, self.poker)
        instead_of = row_id(card.game, given.instead_of, self.poker) if given.instead_of else None
        if instead_of and (points is None or instead_of in card.open or box not in card.open):
            cause = say("A score can only move from a filled box to an open one.")
            raise InputError(cause, code="score-cannot-move")
        said_bonus = None if points is None else checked_points(given.extra_bonus)
        return Correction(seat, box, points, instead_of, said_bonus)

    def _with_step(self, earlier: tuple[Step, ...], step: Step) -> Situation:
        """The situation with this as its last step, whose move is legal."""
        seats, cards, fills, turns_done, seat, _, shown = self.now
        steps = (*earlier, step)
        if not step.ends_turn:
            return Situation(seats, cards, fills, turns_done, seat, steps, shown)
        if isinstance(step.move, Score):
            card = cards[seat]
            cards = _with(cards, seat, filled(card, step.move, step.moment))
            fills = _with(fills, seat, (*fills[seat], fill_of(card.game, step.move, step.dice)))
        return self._seated(Situation(seats, cards, fills, turns_done + 1, seat, steps, shown))

    def _seated(self, between_turns: Situation) -> Situation:
        return between_turns._replace(seat=self.variant.next_seat(between_turns))

    def _check_not_over(self) -> None:
        if self.variant.is_over(self.now):
            raise InputError(say("The game is over."), code="game-over")

    def _show(self, dice: Dice) -> str:
        return show_dice(dice, self.poker)


def _announced(now: Situation, move: Announce) -> Situation:
    """After an announcement the same roll waits for another move."""
    card, last = now.cards[now.seat].announce(move.box), now.steps[-1]
    then = now._replace(cards=_with(now.cards, now.seat, card))
    return then._replace(steps=(*now.steps, then.step_at(last.moment, last.dice)))


def _with(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*by_seat[:seat], value, *by_seat[seat + 1 :])
