"""A game in progress: how it opened, and the events since. All else is folded from those."""

from __future__ import annotations

import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import accumulate
from typing import NamedTuple

from rollwise.advice.advise import Advice
from rollwise.advice.hand import HandAdvice
from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence, Worded, all_of, say
from rollwise.base.text import MAX_SEED, whole
from rollwise.cards.card import Card
from rollwise.match.events import Correction, Entry, Event, Roll
from rollwise.match.moves import MoveLike
from rollwise.match.referee import Referee, Ruling, first_situation
from rollwise.match.seating import player_names, seat_bots
from rollwise.match.situation import Situation, Step
from rollwise.match.variants import Variant, variant
from rollwise.reading.game import CardLike, Game, GameLike
from rollwise.rules.dice import DiceLike
from rollwise.rules.hands import HouseRules
from rollwise.rules.lattice import Dice


class Opening(NamedTuple):
    """All that is settled before the first event."""

    variant: Variant
    players: tuple[str, ...]
    bots: tuple[str | None, ...]
    seed: int
    own_dice: bool
    cards: tuple[Card, ...]


@dataclass(frozen=True, repr=False)
class Match:
    """Made by `Match.start`. Whatever changes the game returns a new match."""

    opening: Opening
    events: tuple[Event, ...]
    #: Whether the dice are shown as poker faces: as they were last typed. No rule depends on it.
    poker: bool
    #: The fold of the events so far, so that one more event costs one step.
    situation: Situation = field(compare=False)

    @staticmethod
    def start(
        game: GameLike | HouseRules | Variant = None,
        players: Sequence[str] = ("You",),
        *,
        bots: Sequence[str | None] | None = None,
        seed: int | None = None,
        own_dice: bool = False,
        cards: Sequence[CardLike] | None = None,
    ) -> Match:
        """A new match of a scorecard game, or of "classic-poker" or its `HouseRules`.

        With `cards`, one for each player, it joins a game that is under way.
        """
        kind = variant(game)
        names = player_names(players, kind.players)
        seats = seat_bots(bots, len(names))
        seed = random.randrange(10**9) if seed is None else checked_seed(seed)
        opening = Opening(kind, names, seats, seed, own_dice, kind.cards(names, cards))
        return _opened(opening, kind.poker)

    @property
    def variant(self) -> Variant:
        """The game's name, id, dice and all else that depends on its kind."""
        return self.opening.variant

    @property
    def game(self) -> Game | HouseRules:
        """`HouseRules` stand for classic poker dice, where everyone has one turn and no card."""
        return self.opening.variant.game

    @property
    def players(self) -> tuple[str, ...]:
        return self.opening.players

    @property
    def bots(self) -> tuple[str | None, ...]:
        """For each seat, the bot that plays it, or None for a person."""
        return self.opening.bots

    @property
    def seed(self) -> int:
        return self.opening.seed

    @property
    def own_dice(self) -> bool:
        """Whether people roll real dice. Bots always roll from the seed."""
        return self.opening.own_dice

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.situation.cards

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.situation.steps

    @property
    def corrections(self) -> tuple[Correction, ...]:
        return tuple(event for event in self.events if isinstance(event, Correction))

    @property
    def turns_done(self) -> int:
        return self.situation.turns_done

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self.situation.seat

    @property
    def turn(self) -> int:
        """The number of the turn that is being played, from 1."""
        return self.situation.turn

    @property
    def pending(self) -> Step | None:
        """The roll that waits for a move."""
        return self.situation.pending

    @property
    def kept(self) -> Dice:
        """The dice that are held for the next roll."""
        return self.situation.kept

    @property
    def hands(self) -> tuple[Dice, ...]:
        """The hands that stand so far, in classic poker dice."""
        return self.situation.hands

    @property
    def shown(self) -> Dice:
        """In poker dice in the open: the second player's first roll."""
        return self.situation.shown

    @property
    def is_over(self) -> bool:
        return self.opening.variant.is_over(self.situation)

    @property
    def wants_dice(self) -> bool:
        """Whether the game waits for a person to say what their real dice show."""
        rolls_real_dice = self.own_dice and self.bots[self.seat] is None
        has_dice = self.pending is not None or self.situation.is_shown_roll_next
        return rolls_real_dice and not has_dice and not self.is_over

    @property
    def leaders(self) -> tuple[int, ...]:
        """The seats with the highest total or the best hand: the winners, once it is over."""
        return self.variant.leaders(self.situation)

    @property
    def result(self) -> Worded | None:
        """Who won and with what, in a sentence, once the game is over."""
        if not self.is_over:
            return None
        names = all_of(self.players[seat] for seat in self.leaders)
        best = self.standing(self.leaders[0])
        if len(self.players) == 1:
            return Worded(say("Game over with {best}.", best=best))
        if len(self.leaders) == 1:
            return Worded(say("The winner is {name} with {best}.", name=names, best=best))
        return Worded(say("A tie between {names} with {best}.", names=names, best=best))

    def standing(self, seat: int) -> Sentence | str:
        """The result of a player who has one so far: "212 points", or the name of a hand."""
        return self.variant.standing(self.situation, seat, self.poker)

    def roll(self, dice: DiceLike | None = None) -> Match:
        """Roll from the seed, or take real dice: all of them, or only those thrown again."""
        if dice is not None:
            return self.after(Roll.of(dice))
        referee = self.referee
        referee.check_may_roll()
        return self._ruled(referee.rolled(self._thrown(referee)), self.poker)

    def play(self, move: MoveLike) -> Match:
        """Make a move: a `Move`, words such as "44" or "fh", or a move's number."""
        return self._ruled(self.referee.move(move), self.poker)

    def enter(
        self,
        box: str | None = None,
        *,
        points: int | None = None,
        dice: DiceLike | None = None,
        extra_bonus: int | None = None,
        rolls_left: int | None = None,
        bonus_rolls_used: int = 0,
    ) -> Match:
        """End the turn without its rolls, by its box with the points, the final dice or both.

        Poker dice takes only the dice. A roll that waits for its move is dropped.
        """
        final = None if dice is None else Roll.of(dice)
        return self.after(Entry(box, points, extra_bonus, rolls_left, final, bonus_rolls_used))

    def correct(
        self,
        seat: int,
        box: str,
        points: int | None,
        *,
        instead_of: str | None = None,
        extra_bonus: int | None = None,
    ) -> Match:
        """Write in any box of any card, or in "extra-bonus" or "saved". None empties it.

        With `instead_of`, the score moves from that box, which was filled by mistake. The card's
        bonuses follow. `extra_bonus` is for points that may or may not have come with one.
        """
        return self.after(Correction(seat, box, points, instead_of, extra_bonus))

    def undo(self) -> Match:
        """Take back the last thing that a person did: a move, real dice or a correction."""
        for then, event in reversed(self.story):
            is_persons_turn = self.bots[then.seat] is None
            is_persons = then.wants_dice if isinstance(event, Roll) else is_persons_turn
            if is_persons or isinstance(event, Correction):
                return then
        raise InputError(say("There is nothing to undo."), code="nothing-to-undo")

    def advice(self, to_win: bool = False, progress: Progress | None = None) -> Advice | HandAdvice:
        """Advice on the pending roll: for points, or to win. Poker dice is always to win."""
        step = self.pending or self.referee.waiting_step()
        return self.opening.variant.advice(self.situation, step, to_win, self.poker, progress)

    def after(self, event: Event) -> Match:
        """The match with one more event, if the rules allow it."""
        if isinstance(event, Entry) and self.pending:
            entry = self.referee.as_announced(event)
            return self.without_steps_from(len(self.steps) - 1).after(entry)
        typed = event.final if isinstance(event, Entry) else event
        poker = typed.poker if isinstance(typed, Roll) and typed.poker is not None else self.poker
        # An entry's box is read in the faces of its dice, but a roll must match the dice kept.
        referee = self.referee._replace(poker=poker) if isinstance(event, Entry) else self.referee
        return self._ruled(referee.after(event), poker)

    @property
    def referee(self) -> Referee:
        return Referee(self.opening.variant, self.situation, self.opening.players, self.poker)

    @cached_property
    def story(self) -> tuple[tuple[Match, Event], ...]:
        """Each event, after the match as it was until then."""
        earlier = accumulate(self.events, Match.after, initial=_opened(self.opening, self.poker))
        return tuple((then, event) for event, then in zip(self.events, earlier, strict=False))

    def after_events(self, count: int) -> Match:
        """The match as it was after its first events."""
        return self.story[count][0] if count < len(self.events) else self

    def before_roll(self, number: int) -> Match:
        """The match as it was just before the roll of this step."""
        count = bisect_right(self.story, number, key=lambda pair: len(pair[0].steps))
        return self.after_events(count - 1)

    def before_move(self, number: int) -> Match:
        """The match as it was just before the move of this step, or its entry."""
        if number == self.situation.moves_made:
            return self
        count = bisect_right(self.story, number, key=lambda pair: pair[0].situation.moves_made)
        return self.after_events(count - 1)

    def without_steps_from(self, number: int) -> Match:
        """As if this step and the later ones had not been played. Corrections since then stay."""
        then = self.before_roll(number)
        since = self.events[len(then.events) :]
        return reduce(Match.after, [e for e in since if isinstance(e, Correction)], then)

    def renamed(self, players: Sequence[str]) -> Match:
        names = player_names(players, range(len(self.players), len(self.players) + 1))
        return replace(self, opening=self.opening._replace(players=names))

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"turn {self.turn}"
        return f"<Match {self.variant.id}: {', '.join(self.players)}; {state}>"

    def __getstate__(self) -> dict[str, object]:
        # The story is far larger than the match, and follows from it.
        return {name: value for name, value in vars(self).items() if name != "story"}

    def _ruled(self, ruling: Ruling, poker: bool) -> Match:
        return Match(self.opening, self.events + ruling.events, poker, ruling.situation)

    def _thrown(self, referee: Referee) -> Dice:
        """Each roll has its own stream, so a game goes on the same after an undo or a resume."""
        now, kind = self.situation, self.opening.variant
        if now.is_shown_roll_next:
            return now.shown
        # The roll that is shown is the first of the second turn.
        turn = 1 if kind.must_show(now) else now.turns_done
        stream = random.Random(f"{self.opening.seed}/{turn}/{referee.next_moment().rerolls}")
        kept = now.kept
        thrown = [1 + int(stream.random() * 6) for _ in range(kind.dice - len(kept))]
        return tuple(sorted([*kept, *thrown]))


def checked_seed(seed: object) -> int:
    return whole(seed, say("The seed"), 0, MAX_SEED)


def _opened(opening: Opening, poker: bool) -> Match:
    situation = first_situation(opening.variant, len(opening.players), opening.cards)
    return Match(opening, (), poker, situation)
