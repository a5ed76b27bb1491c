"""All that differs between a scorecard game and poker dice, so that no caller has to ask."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rollwise.advice.advise import Advice, advise, score
from rollwise.advice.hand import HandAdvice, advise_hand, seats
from rollwise.base.errors import InputError, prefixed
from rollwise.base.progress import Progress
from rollwise.base.text import quoted
from rollwise.cards.card import Card, empty_card, rerolls, state_of
from rollwise.cards.moves import Score
from rollwise.goals.points import expected_score
from rollwise.match.steps import Step
from rollwise.reading.game import CardLike, Game, GameLike, game as find_game
from rollwise.rules import describe, hands
from rollwise.rules.dice import show_dice
from rollwise.rules.files import CLASSIC_POKER, built_in_ids, is_classic_poker, load_rules
from rollwise.rules.hands import HouseRules
from rollwise.rules.schema import data_of

if TYPE_CHECKING:
    from rollwise.match.match import Match


class Variant(ABC):
    """A kind of game, as `Match.variant` gives it."""

    game: Game | HouseRules
    #: The rules of the card, if there is one.
    scorecard: Game | None
    id: str
    name: str
    dice: int
    rolls: int
    #: What a review measures: "points", or in a "showdown" the share of the pot.
    goal: str
    #: Whether the dice are shown as poker faces, unless they are typed otherwise.
    poker: bool
    #: The numbers of players that it can have.
    players: range
    #: What ends a turn, in words.
    ending: str
    #: Whether the last player's first roll is on the table before the first player moves.
    is_open = False

    @abstractmethod
    def sentences(self) -> list[str]:
        """The rules in force, in words."""

    @abstractmethod
    def headers(self) -> dict[str, dict[str, Any]]:
        """What a record must say of the rules, beyond their id."""

    @abstractmethod
    def cards(self, players: Sequence[str], given: Sequence[CardLike] | None) -> tuple[Card, ...]:
        """The cards at the start."""

    @abstractmethod
    def next_seat(self, match: Match) -> int:
        """Who begins the next turn."""

    @abstractmethod
    def is_over(self, match: Match) -> bool: ...

    @abstractmethod
    def rerolls(self, match: Match) -> int:
        """The rerolls in hand after the first roll of this turn."""

    @abstractmethod
    def needs_rolls_left(self, match: Match) -> bool:
        """Whether the rest of the game depends on the rerolls that this turn leaves unused."""

    @abstractmethod
    def standings(self, match: Match) -> list[int]:
        """For each player who has a result so far, a number that is higher for a better one."""

    @abstractmethod
    def standing(self, match: Match, seat: int) -> str | None:
        """A player's result so far, in words: "212 points", or the name of a hand."""

    @abstractmethod
    def offers(self, step: Step) -> tuple[Score, ...]:
        """What the roll would earn in each box that it may fill."""

    @abstractmethod
    def advice(
        self, match: Match, step: Step, to_win: bool, progress: Progress | None
    ) -> Advice | HandAdvice:
        """Every move for the pending roll, ranked."""

    @abstractmethod
    def value(self, match: Match, seat: int, progress: Progress | None) -> float | None:
        """What the player can expect between their turns, if it is more than their last move."""


class Scorecard(Variant):
    game: Game
    goal, poker, ending = "points", False, "a box"
    players = range(1, hands.MAX_PLAYERS + 1)

    def __init__(self, game: Game) -> None:
        self.game = self.scorecard = game
        self.id, self.name, self.dice, self.rolls = game.id, game.name, game.dice, game.rolls

    def sentences(self) -> list[str]:
        return describe.sentences(self.game)

    def headers(self) -> dict[str, dict[str, Any]]:
        is_built_in = self.id in built_in_ids() and vars(self.game) == vars(load_rules(self.id))
        return {} if is_built_in else {"rules": data_of(self.game)}

    def cards(self, players: Sequence[str], given: Sequence[CardLike] | None) -> tuple[Card, ...]:
        if given is None:
            return (empty_card(self.game),) * len(players)
        if isinstance(given, str) or not isinstance(given, Sequence) or len(given) != len(players):
            raise InputError("`cards=` needs a list with a card for each player.")
        return tuple(map(self.joining_card, players, given))

    def joining_card(self, player: str, given: CardLike) -> Card:
        with prefixed(f"The card of {quoted(player)}: "):
            card = self.game.card(given)
            if card.total is None:
                raise InputError("the score so far is not known: add total=N.")
            if card.open:
                # This refuses a card that leaves out what the rest of the game depends on.
                state_of(card)
            return card

    def next_seat(self, match: Match) -> int:
        # Whoever is behind catches up, so cards may also be filled in out of turn.
        turns = [card.turn for card in match.cards]
        return turns.index(min(turns))

    def is_over(self, match: Match) -> bool:
        return not any(card.open for card in match.cards)

    def rerolls(self, match: Match) -> int:
        return rerolls(match.cards[match.seat])

    def needs_rolls_left(self, match: Match) -> bool:
        return self.game.save_rerolls and len(match.cards[match.seat].open) > 1

    def standings(self, match: Match) -> list[int]:
        return [card.total or 0 for card in match.cards]

    def standing(self, match: Match, seat: int) -> str:
        total = match.cards[seat].total
        return f"{total} point{'s' * (total != 1)}"

    def offers(self, step: Step) -> tuple[Score, ...]:
        return score(step.dice, card=step.card, rolls_left=step.rolls_left)

    def advice(self, match: Match, step: Step, to_win: bool, progress: Progress | None) -> Advice:
        later, earlier = match.cards[step.seat + 1 :], match.cards[: step.seat]
        turn = match.cards[step.seat].turn
        # While a card is behind, there is no saying who leads.
        in_step = all(c.turn == turn for c in later) and all(c.turn == turn + 1 for c in earlier)
        others = later + earlier if to_win and in_step else None
        return advise(
            step.dice, card=step.card, rolls_left=step.rolls_left, vs=others, progress=progress
        )

    def value(self, match: Match, seat: int, progress: Progress | None) -> float:
        return expected_score(match.cards[seat], progress)


class PokerDice(Variant):
    """Everyone has one turn and no card."""

    game: HouseRules
    id, name, dice, scorecard = CLASSIC_POKER, hands.NAME, hands.DICE, None
    goal, poker, ending = "showdown", True, "stand"

    def __init__(self, house: HouseRules) -> None:
        self.game, self.rolls, self.is_open = house, house.rolls, house.in_the_open
        self.players = range(2, (2 if house.in_the_open else hands.MAX_PLAYERS) + 1)

    def sentences(self) -> list[str]:
        return hands.sentences(self.game)

    def headers(self) -> dict[str, dict[str, Any]]:
        keys, usual = asdict(self.game), asdict(HouseRules())
        for key in hands.LATER_KEYS:
            if keys[key] == usual[key]:
                del keys[key]
        return {} if self.game == HouseRules() else {"house": keys}

    def cards(self, players: Sequence[str], given: Sequence[CardLike] | None) -> tuple[Card, ...]:
        if given:
            raise InputError(f"{self.name} has no cards to go on from.")
        return ()

    def next_seat(self, match: Match) -> int:
        return match.turns_done % len(match.players)

    def is_over(self, match: Match) -> bool:
        return match.turns_done == len(match.players)

    def rerolls(self, match: Match) -> int:
        if not (self.game.leader_sets_rolls and match.turns_done):
            return self.rolls - 1
        unused = [step.rolls_left for step in match.steps if step.seat == 0][-1]
        return self.rolls - 1 - unused

    def needs_rolls_left(self, match: Match) -> bool:
        return self.game.leader_sets_rolls and not match.turns_done

    def standings(self, match: Match) -> list[int]:
        return [hands.strength(self.game, hand) for hand in match.hands]

    def standing(self, match: Match, seat: int) -> str | None:
        if seat >= len(match.hands):
            return None
        return hands.hand_name(self.game, match.hands[seat], match.poker)

    def offers(self, step: Step) -> tuple[Score, ...]:
        return ()

    def question(self, match: Match, step: Step) -> dict[str, Any]:
        """The arguments of `advise_hand` for the pending roll."""
        leaders, is_capped = match.leaders, self.game.leader_sets_rolls and match.turns_done
        return {
            "dice": show_dice(step.dice, match.poker),
            "rolls_left": step.rolls_left,
            "beat": show_dice(match.hands[leaders[0]], match.poker) if leaders else None,
            "tied": len(leaders) or None,
            "players_after": len(match.players) - 1 - step.seat,
            "leader_took": self.rerolls(match) + 1 if is_capped else None,
            "house": self.game,
            "vs": show_dice(match.shown, match.poker) if match.shown and not leaders else None,
        }

    def advice(
        self, match: Match, step: Step, to_win: bool, progress: Progress | None
    ) -> HandAdvice:
        return advise_hand(**self.question(match, step))

    def value(self, match: Match, seat: int, progress: Progress | None) -> float | None:
        if match.is_over:
            return (seat in match.leaders) / len(match.leaders)
        return None if match.steps else seats(len(match.players), house=self.game).shares[seat]


def variant(game: GameLike | HouseRules = None) -> Variant:
    """The variant of a scorecard game, or of "classic-poker" or its `HouseRules`."""
    if isinstance(game, str) and is_classic_poker(game):
        game = HouseRules()
    if isinstance(game, HouseRules):
        return PokerDice(game)
    return Scorecard(find_game(game))
