"""All that differs between a scorecard game and poker dice, so that no caller has to ask."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rollwise.advice.advise import Advice, advice_at
from rollwise.advice.hand import HandAdvice, advise_hand, seats
from rollwise.base.errors import InputError, at
from rollwise.base.progress import Progress
from rollwise.base.sentences import Argument, Sentence, say, say_counted
from rollwise.base.text import quoted
from rollwise.cards.card import (
    Card,
    check_complete,
    empty_card,
    first_moment,
    scorings,
)
from rollwise.cards.moves import Score
from rollwise.goals.points import expected_score
from rollwise.match.situation import ShownHand, Situation, Step
from rollwise.model.budget import Moment, budget_of
from rollwise.reading.game import CardLike, Game, GameLike, game as find_game
from rollwise.rules import describe, hands
from rollwise.rules.dice import show_dice
from rollwise.rules.files import CLASSIC_POKER, built_in_ids, is_classic_poker, load_rules
from rollwise.rules.hands import HouseRules
from rollwise.rules.schema import data_of


class Variant(ABC):
    """A kind of game with its rules, as `Match.variant` gives it."""

    game: Game | HouseRules
    #: The rules of the card, if there is one.
    scorecard: Game | None
    #: The rules that rank the hands, if hands are played.
    house: HouseRules | None = None
    id: str
    name: str
    dice: int
    rolls: int
    #: What a review measures: "points", or in a "showdown" the share of the pot.
    goal: str
    #: In the goal's unit, the difference that is as hard to judge as one point.
    one_point: float
    #: Whether the dice are shown as poker faces, unless they are typed otherwise.
    poker: bool
    #: The numbers of players that it can have.
    players: range
    #: Whether the last player's first roll is on the table before the first player moves.
    is_open = False
    #: Whether everyone has only one turn.
    has_one_round = False
    #: What is wrong with a turn that was left open.
    unfinished_turn: Sentence
    #: Whether every card must tell its total.
    needs_totals = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and (type(self), self.game) == (type(other), other.game)

    def __hash__(self) -> int:
        return hash(self.game)

    def must_show(self, now: Situation) -> bool:
        """Whether the game waits for the roll that the last player shows."""
        return self.is_open and not now.shown

    def leaders(self, now: Situation) -> tuple[int, ...]:
        standings = self.standings(now)
        best = max(standings, default=None)
        return tuple(seat for seat, standing in enumerate(standings) if standing == best)

    def hands_on_show(self, now: Situation, poker: bool) -> list[ShownHand]:
        """The dice that lie on the table for all to beat."""
        return []

    @abstractmethod
    def sentences(self) -> list[Sentence]:
        """The rules in force, in words."""

    @abstractmethod
    def headers(self) -> dict[str, dict[str, Any]]:
        """What a record must say of the rules, beyond their id."""

    @abstractmethod
    def cards(self, players: Sequence[str], given: Sequence[CardLike] | None) -> tuple[Card, ...]:
        """The cards at the start."""

    @abstractmethod
    def next_seat(self, now: Situation) -> int:
        """Who begins the next turn."""

    @abstractmethod
    def is_over(self, now: Situation) -> bool: ...

    @abstractmethod
    def first_moment(self, now: Situation) -> Moment:
        """The rolls in hand after the first roll of this turn."""

    @abstractmethod
    def needs_rolls_left(self, now: Situation) -> bool:
        """Whether the rest of the game depends on the rerolls that this turn leaves unused."""

    @abstractmethod
    def standings(self, now: Situation) -> list[int]:
        """For each player who has a result so far, a number that is higher for a better one."""

    @abstractmethod
    def standing(self, now: Situation, seat: int, poker: bool) -> Sentence | str:
        """The result of a player who has one: "212 points", or the name of a hand."""

    @abstractmethod
    def position(self, now: Situation) -> dict[str, Any]:
        """What the player whose turn it is knows, with the keys of a link to it."""

    @abstractmethod
    def offers(self, step: Step) -> tuple[Score, ...]:
        """What the roll would earn in each box that it may fill."""

    @abstractmethod
    def advice(
        self, now: Situation, step: Step, to_win: bool, poker: bool, progress: Progress | None
    ) -> Advice | HandAdvice:
        """Every move for the step's roll, ranked."""

    @abstractmethod
    def value(self, now: Situation, seat: int, progress: Progress | None) -> float | None:
        """What the player can expect between their turns. None if only their moves tell."""


class Scorecard(Variant):
    game: Game
    goal, one_point, poker = "points", 1.0, False
    players = range(1, hands.MAX_PLAYERS + 1)
    unfinished_turn = say("This turn does not end with a box.")

    def __init__(self, game: Game) -> None:
        self.game = self.scorecard = game
        self.id, self.name, self.dice, self.rolls = game.id, game.name, game.dice, game.rolls

    def sentences(self) -> list[Sentence]:
        return describe.rule_sentences(self.game)

    def headers(self) -> dict[str, dict[str, Any]]:
        is_built_in = self.id in built_in_ids() and vars(self.game) == vars(load_rules(self.id))
        return {} if is_built_in else {"rules": data_of(self.game)}

    def cards(self, players: Sequence[str], given: Sequence[CardLike] | None) -> tuple[Card, ...]:
        if given is None:
            return (empty_card(self.game),) * len(players)
        if isinstance(given, str) or not isinstance(given, Sequence) or len(given) != len(players):
            raise InputError(
                say("Each player needs a card."),
                code="cards-for-players",
                fix=say("Give {argument} a list with one for each.", argument=Argument("cards")),
            )
        return tuple(map(self._joining_card, players, given))

    def _joining_card(self, player: str, given: CardLike) -> Card:
        with at(say("The card of {player}", player=quoted(player))):
            card = self.game.card(given)
            if self.needs_totals and card.total is None:
                raise InputError(
                    say("The score so far is not known."),
                    code="total-needed",
                    fix=say("Add total=N to the card."),
                )
            if self.needs_totals and card.open:
                check_complete(card)
            return card

    def next_seat(self, now: Situation) -> int:
        # Whoever is behind catches up, so cards may also be filled in out of turn.
        turns = [card.turn for card in now.cards]
        return turns.index(min(turns))

    def is_over(self, now: Situation) -> bool:
        return not any(card.open for card in now.cards)

    def first_moment(self, now: Situation) -> Moment:
        return first_moment(now.cards[now.seat])

    def needs_rolls_left(self, now: Situation) -> bool:
        return budget_of(self.game).saves and len(now.cards[now.seat].open) > 1

    def standings(self, now: Situation) -> list[int]:
        return [card.total or 0 for card in now.cards]

    def standing(self, now: Situation, seat: int, poker: bool) -> Sentence:
        return say_counted("{count} point", "{count} points", now.cards[seat].total or 0)

    def position(self, now: Situation) -> dict[str, Any]:
        others = now.cards[now.seat + 1 :] + now.cards[: now.seat]
        card = now.pending.card if now.pending else now.card
        return {"card": str(card), "vs": list(map(str, others))}

    def offers(self, step: Step) -> tuple[Score, ...]:
        assert step.card is not None
        return tuple(scorings(step.card, step.dice, step.moment).values())

    def advice(
        self, now: Situation, step: Step, to_win: bool, poker: bool, progress: Progress | None
    ) -> Advice:
        assert step.card is not None
        others = self._rivals(now, step.seat) if to_win else ()
        return advice_at(step.card, tuple(sorted(step.dice)), step.moment, others, progress)

    def _rivals(self, now: Situation, seat: int) -> tuple[Card, ...]:
        """The other cards in playing order. While one is behind, there is no saying who leads."""
        earlier, turn, later = now.cards[:seat], now.cards[seat].turn, now.cards[seat + 1 :]
        have_moved = all(card.turn == turn + 1 for card in earlier)
        are_to_move = all(card.turn == turn for card in later)
        return later + earlier if have_moved and are_to_move else ()

    def value(self, now: Situation, seat: int, progress: Progress | None) -> float:
        return expected_score(now.cards[seat], progress)


class OneSeat(Scorecard):
    """A position that someone asks about. Only they play, and a card may leave out its sums."""

    needs_totals = False

    def next_seat(self, now: Situation) -> int:
        return 0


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


def variant(game: GameLike | HouseRules | Variant = None) -> Variant:
    """The variant of a scorecard game, or of "classic-poker" or its `HouseRules`."""
    if isinstance(game, Variant):
        return game
    if isinstance(game, str) and is_classic_poker(game):
        game = HouseRules()
    if isinstance(game, HouseRules):
        return PokerDice(game)
    return Scorecard(find_game(game))
