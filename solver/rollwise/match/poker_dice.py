"""Classic poker dice, in which the best hand wins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rollwise.advice.hand import HandAdvice, advise_hand, seats
from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence, say
from rollwise.cards.card import (
    Card,
)
from rollwise.cards.moves import Score
from rollwise.match.situation import ShownHand, Situation, Step
from rollwise.match.variant import Variant
from rollwise.model.budget import Moment
from rollwise.reading.game import CardLike
from rollwise.rules import hands
from rollwise.rules.dice import show_dice
from rollwise.rules.files import CLASSIC_POKER
from rollwise.rules.hands import HouseRules


class PokerDice(Variant):
    """Everyone has one turn and no card."""

    game: HouseRules
    id, name, dice, scorecard = CLASSIC_POKER, hands.NAME, hands.DICE, None
    goal, one_point, poker = "showdown", 0.02, True
    has_one_round = True
    unfinished_turn = say("This turn does not end with stand.")

    def __init__(self, house: HouseRules) -> None:
        self.game = self.house = house
        self.rolls, self.is_open = house.rolls, house.in_the_open
        self.players = range(2, (2 if house.in_the_open else hands.MAX_PLAYERS) + 1)

    def sentences(self) -> list[Sentence]:
        return hands.house_sentences(self.game)

    def headers(self) -> dict[str, dict[str, Any]]:
        keys, usual = asdict(self.game), asdict(HouseRules())
        for key in hands.LATER_KEYS:
            if keys[key] == usual[key]:
                del keys[key]
        return {} if self.game == HouseRules() else {"house": keys}

    def cards(self, players: Sequence[str], given: Sequence[CardLike] | None) -> tuple[Card, ...]:
        if given:
            cause = say("{game} has no cards to go on from.", game=self.name)
            raise InputError(cause, code="no-boxes")
        return ()

    def next_seat(self, now: Situation) -> int:
        return 1 if self.must_show(now) else now.turns_done % now.seats

    def is_over(self, now: Situation) -> bool:
        return now.turns_done == now.seats

    def first_moment(self, now: Situation) -> Moment:
        return Moment(self._rolls(now) - 1, first=True)

    def _rolls(self, now: Situation) -> int:
        if not (self.game.leader_sets_rolls and now.turns_done):
            return self.rolls
        leader_stands = next(step for step in now.steps if step.ends_turn)
        return self.rolls - leader_stands.rolls_left

    def needs_rolls_left(self, now: Situation) -> bool:
        return self.game.leader_sets_rolls and not now.turns_done

    def standings(self, now: Situation) -> list[int]:
        return [hands.strength(self.game, hand) for hand in now.hands]

    def standing(self, now: Situation, seat: int, poker: bool) -> Sentence | str:
        return hands.hand_name(self.game, now.hands[seat], poker)

    def hands_on_show(self, now: Situation, poker: bool) -> list[ShownHand]:
        dice_by_seat = dict(enumerate(now.hands))
        if now.shown:
            dice_by_seat.setdefault(1, now.shown)
        return [
            ShownHand(seat, dice, hands.hand_name(self.game, dice, poker), seat < now.turns_done)
            for seat, dice in dice_by_seat.items()
        ]

    def position(self, now: Situation) -> dict[str, Any]:
        seat = {"beat": None, "facing": None, "tied": 1, "after": now.seats - 1 - now.seat}
        if leaders := self.leaders(now):
            best = sorted(now.hands[leaders[0]])
            return seat | {"beat": best, "tied": len(leaders), "took": self._rolls(now)}
        return seat | {"facing": sorted(now.shown) or None}

    def offers(self, step: Step) -> tuple[Score, ...]:
        return ()

    def advice(
        self, now: Situation, step: Step, to_win: bool, poker: bool, progress: Progress | None
    ) -> HandAdvice:
        leaders = self.leaders(now)
        return advise_hand(
            show_dice(step.dice, poker),
            rolls_left=step.rolls_left,
            beat=show_dice(now.hands[leaders[0]], poker) if leaders else None,
            tied=len(leaders) or None,
            players_after=now.seats - 1 - step.seat,
            leader_took=self._rolls(now) if leaders and self.game.leader_sets_rolls else None,
            house=self.game,
            vs=show_dice(now.shown, poker) if now.shown and not leaders else None,
        )

    def value(self, now: Situation, seat: int, progress: Progress | None) -> float | None:
        if self.is_over(now):
            winners = self.leaders(now)
            return 1 / len(winners) if seat in winners else 0.0
        return None if now.steps else seats(now.seats, house=self.game).shares[seat]
