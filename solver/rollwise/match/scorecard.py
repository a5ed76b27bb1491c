"""Games in which each player fills a card."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rollwise.advice.advise import Advice, advice_at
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
from rollwise.match.situation import Situation, Step
from rollwise.match.variant import Variant
from rollwise.model.budget import Moment, budget_of
from rollwise.reading.game import CardLike, Game
from rollwise.rules import describe, hands
from rollwise.rules.files import built_in_ids, load_rules
from rollwise.rules.schema import data_of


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
