"""A game in progress, from the first roll to the result."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rollwise.advice.advise import Advice
from rollwise.advice.hand import HandAdvice
from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.text import listed, whole
from rollwise.cards.card import Card, filled
from rollwise.cards.corrections import corrected, row_id
from rollwise.cards.entries import MAX_SCORE
from rollwise.cards.moves import Keep, Score, Stand
from rollwise.match.entered import RollsLeftError, Said, ending_move
from rollwise.match.history import (
    time_of,
    undone,
    with_card,
    without_pending_roll,
)
from rollwise.match.moves import MoveLike, legal_move, real_roll
from rollwise.match.seating import player_names, seat_bots
from rollwise.match.steps import Correction, Step
from rollwise.match.variants import Variant, variant
from rollwise.reading.game import CardLike, GameLike
from rollwise.rules.dice import DiceLike, read_roll, show_dice
from rollwise.rules.hands import HouseRules
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules

MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Match:
    """Made by `Match.start`. Whatever changes the game returns a new match."""

    #: `HouseRules` stand for classic poker dice, where everyone has one turn and no card.
    game: Rules | HouseRules
    players: tuple[str, ...]
    #: For each seat, the bot that plays it, or None for a person.
    bots: tuple[str | None, ...]
    seed: int
    #: Whether people roll real dice. Bots always roll from the seed.
    own_dice: bool
    cards: tuple[Card, ...]
    #: Whether the dice are shown as poker faces.
    poker: bool
    steps: tuple[Step, ...] = ()
    turns_done: int = 0
    corrections: tuple[Correction, ...] = ()
    #: In poker dice in the open: the second player's first roll, which is made before all else.
    shown: Dice = ()

    @staticmethod
    def start(
        game: GameLike | HouseRules = None,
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
        seed = random.randrange(10**9) if seed is None else whole(seed, "`seed=`", 0, MAX_SEED)
        first_cards = kind.cards(names, cards)
        done = sum(card.turn - 1 for card in first_cards)
        return Match(kind.game, names, seats, seed, own_dice, first_cards, kind.poker, (), done)

    @cached_property
    def variant(self) -> Variant:
        """The game's name, id, dice and all else that depends on its kind."""
        return variant(self.game)

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        if self._in_mid_turn:
            return self.steps[-1].seat
        return 1 if self._must_show else self.variant.next_seat(self)

    @property
    def turn(self) -> int:
        """The number of the turn that is being played, from 1."""
        if self._in_mid_turn:
            return self.steps[-1].turn
        return self.cards[self.seat].turn if self.cards else 1

    @property
    def is_over(self) -> bool:
        return self.variant.is_over(self)

    @property
    def pending(self) -> Step | None:
        """The roll that waits for a move."""
        return self.steps[-1] if self.steps and self.steps[-1].move is None else None

    @property
    def wants_dice(self) -> bool:
        """Whether the game waits for a person to say what their real dice show."""
        is_person = self.own_dice and self.bots[self.seat] is None
        return is_person and not (self.is_over or self.pending or self._has_shown)

    @property
    def kept(self) -> Dice:
        """The dice that are held for the next roll."""
        move = self.steps[-1].move if self.steps else None
        return move.dice if isinstance(move, Keep) else ()

    @property
    def hands(self) -> tuple[Dice, ...]:
        """The hands that stand so far, in classic poker dice."""
        return tuple(step.dice for step in self.steps if isinstance(step.move, Stand))

    @property
    def leaders(self) -> tuple[int, ...]:
        """The seats with the highest total or the best hand: the winners, once it is over."""
        standings = self.variant.standings(self)
        return tuple(seat for seat, standing in enumerate(standings) if standing == max(standings))

    @property
    def result(self) -> str | None:
        """Who won and with what, in a sentence, once the game is over."""
        if not self.is_over:
            return None
        winners = [self.players[seat] for seat in self.leaders]
        opening = f"{'A tie between' if winners[1:] else 'The winner is'} {listed(winners)}"
        standing = self.variant.standing(self, self.leaders[0])
        return f"{opening if self.players[1:] else 'Game over'} with {standing}."

    def roll(self, dice: DiceLike | None = None) -> Match:
        """Roll from the seed, or take real dice: all of them, or only those thrown again."""
        self._check_not_over()
        if self.pending:
            waiting = show_dice(self.pending.dice, self.poker)
            raise InputError(f"{waiting} needs a move before the next roll: say what was kept.")
        if dice is None:
            roll, poker = self._thrown(), self.poker
        else:
            roll, poker = real_roll(dice, self.kept, self.poker, self.variant)
        if self._must_show:
            return replace(self, shown=roll, poker=poker)
        if self._has_shown and sorted(roll) != sorted(self.shown):
            raise InputError(f"The first roll was {show_dice(self.shown, self.poker)}.")
        step = Step(self.seat, self.turn, self._card, roll, self._next_rolls_left)
        rolled = replace(self, steps=(*self.steps, step), poker=poker)
        return rolled.play(Stand()) if step.must_stand else rolled

    def play(self, move: MoveLike) -> Match:
        """Make a move: a `Keep`, `Score` or `Stand`, words such as "44" or "fh", or a number."""
        step = self._waiting()
        move = legal_move(move, step.card, step.dice, step.rolls_left, self.poker)
        return replace(self, steps=self.steps[:-1])._after(step._replace(move=move))

    def enter(
        self,
        box: str | None = None,
        *,
        points: int | None = None,
        dice: DiceLike | None = None,
        extra_bonus: int | None = None,
        rolls_left: int | None = None,
    ) -> Match:
        """End the turn without its rolls, by its box with the points, the final dice or both.

        Poker dice takes only the dice. A roll that waits for its move is dropped.
        """
        self._check_not_over()
        if self._must_show:
            raise InputError(f"In the open, the first roll of {self.players[1]} comes first.")
        match = without_pending_roll(self)
        roll: Dice = ()
        if dice is not None:
            roll, poker = read_roll(dice, self.variant.dice, self.variant.name)
            match = replace(match, poker=poker) if isinstance(dice, str) else match
        said = Said(box, points, extra_bonus)
        move, left = ending_move(said, match._card, roll, match._unused(rolls_left), match.poker)
        if roll and left == match._next_rolls_left:
            # No roll was left out, so this is a step like any other.
            rolled = match.roll(roll)
            return rolled.play(move) if rolled.pending else rolled
        step = Step(match.seat, match.turn, match._card, roll, left, move)
        return match._after(step._replace(known="dice" if roll else "points"))

    def correct(
        self, seat: int, box: str, points: int | None, *, instead_of: str | None = None
    ) -> Match:
        """Write in any box of any card, or in "extra-bonus" or "saved". None empties it.

        With `instead_of`, the score moves from that box, which was filled by mistake.
        """
        if not self.cards:
            raise InputError(f"{self.variant.name} has no boxes: undo, and give the hand again.")
        card = self.cards[seat := whole(seat, "`seat=`", 0, len(self.players) - 1)]
        box = row_id(card.game, box, self.poker)
        instead_of = row_id(card.game, instead_of, self.poker) if instead_of else None
        points = None if points is None else whole(points, "Points", -MAX_SCORE, MAX_SCORE)
        right = corrected(card, box, points, instead_of)
        if instead_of and (points is None or instead_of in card.open or box not in card.open):
            raise InputError("A score can only move from a filled box to an open one.")
        if right.total is None:
            raise InputError(f"The game was joined without the points in {instead_of or box}.")
        is_playing = self._in_mid_turn and seat == self.seat
        if is_playing and (not right.open or right.saved != card.saved):
            raise InputError(f"{self.players[seat]} is playing with that now: end the turn first.")
        correction = Correction(seat, box, points, instead_of, card, time_of(self))
        match = replace(self, corrections=(*self.corrections, correction))
        return with_card(match, seat, right)

    def undo(self) -> Match:
        """Take back the last thing that a person did: a move, real dice or a correction."""
        return undone(self)

    def advice(self, to_win: bool = False, progress: Progress | None = None) -> Advice | HandAdvice:
        """Advice on the pending roll: for points, or to win. Poker dice is always to win."""
        return self.variant.advice(self, self._waiting(), to_win, progress)

    @property
    def _card(self) -> Card | None:
        return self.cards[self.seat] if self.cards else None

    @property
    def _in_mid_turn(self) -> bool:
        return bool(self.steps) and not self.steps[-1].ends_turn

    @property
    def _must_show(self) -> bool:
        return not self.steps and not self.shown and self.variant.is_open

    @property
    def _has_shown(self) -> bool:
        """Whether the next roll is the one that is on the table already."""
        return bool(self.shown) and self.seat == 1 and self.steps[-1].seat == 0

    @property
    def _next_rolls_left(self) -> int:
        if self.steps and isinstance(self.steps[-1].move, Keep):
            return self.steps[-1].rolls_left - 1
        return self.variant.rerolls(self)

    def _thrown(self) -> Dice:
        if self._has_shown:
            return self.shown
        # Each roll has its own stream, so a game goes on the same after an undo or a resume.
        turn = 1 if self._must_show else self.turns_done
        stream = random.Random(f"{self.seed}/{turn}/{self._next_rolls_left}")
        thrown = [1 + int(stream.random() * 6) for _ in range(self.variant.dice - len(self.kept))]
        return tuple(sorted([*self.kept, *thrown]))

    def _unused(self, rolls_left: int | None) -> tuple[int, ...]:
        """The rerolls that an entered turn may have left unused, the likeliest first."""
        most = self._next_rolls_left
        if rolls_left is not None:
            return (whole(rolls_left, "Rolls left", 0, most),)
        if most and self.variant.needs_rolls_left(self):
            raise RollsLeftError(
                "The rolls that were not used count in this game: add `rolls_left=`."
            )
        return (0, most) if most else (0,)

    def _after(self, step: Step) -> Match:
        """The match with one more step, whose move is legal."""
        done = self.turns_done + step.ends_turn
        match = replace(self, steps=(*self.steps, step), turns_done=done)
        if isinstance(step.move, Score):
            return with_card(
                match, step.seat, filled(self.cards[step.seat], step.move, step.rolls_left)
            )
        return match

    def _check_not_over(self) -> None:
        if self.is_over:
            raise InputError("The game is over.")

    def _waiting(self) -> Step:
        self._check_not_over()
        if self.pending is None:
            raise InputError("Roll the dice first.")
        return self.pending
