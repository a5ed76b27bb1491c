"""What the single and the vector form share: the cards, the opponent, and how an episode starts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, all_of, say
from rollwise.base.text import quoted
from rollwise.batches.many_games import ManyGames
from rollwise.cards.card import Card, boxes_total, empty_card, possible_uppers
from rollwise.model.move_numbers import hold_count
from rollwise.reading.game import Game, GameLike, game as find_game, read_cards
from rollwise.rules.dice import show_dice
from rollwise.rules.lattice import Floats, Ints
from rollwise.simulation.policies import Policy, Question, player_of
from rollwise.store.points import points_table


class RenderModeError(InputError, TypeError):
    """Stable-Baselines3 asks for pictures first, and does without them after a TypeError."""


def checked_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi"):
        raise RenderModeError(
            say("There is no render mode {mode}.", mode=quoted(render_mode)),
            code="unknown-render-mode",
            fix=say('Give {argument} "ansi", or leave it out.', argument=Argument("render_mode")),
        )
    return render_mode


def worst_legal(values: Floats) -> Any:
    """The move that stands in for an illegal one, from values[..., move].

    Gymnasium's tools draw actions without the mask, so an illegal one cannot be an error. The
    worst legal move in its place ends every game, and never pays.
    """
    return np.where(values > -np.inf, values, np.inf).argmin(axis=-1)


class Episodes:
    """The agent's side of some games, and the opponent's side if there is one."""

    def __init__(
        self,
        game: GameLike,
        new_side: Callable[[Game], ManyGames],
        opponent: Policy | None,
        threads: int | None = None,
    ) -> None:
        self.game, self._threads = find_game(game), threads
        self.moves = hold_count(self.game.dice) + len(self.game.boxes)
        self._opponent = None if opponent is None else player_of(opponent, self.game, True, None)
        points_table(self.game)
        self._empty_card = empty_card(self.game)
        self.own = new_side(self.game)
        self.others = [] if opponent is None else [new_side(self.game)]
        self.sides = [self.own, *self.others]
        #: [game]: by how many turns the opponent is ahead when the agent moves, 0 or 1.
        self._head_start = np.zeros(len(self.own.all), np.int64)

    def start(
        self, rows: Ints, options: Mapping[str, Any] | None, rng: np.random.Generator
    ) -> None:
        """Begin these games with the cards that the options give, at the agent's turn."""
        card, vs = self._cards(options or {})
        self.own.start(rows, card)
        for other in self.others:
            other.start(rows, vs)
            if vs is None:
                self._head_start[rows] = rng.integers(2, size=len(rows))
            else:
                self._head_start[rows] = len(card.open) - len(vs.open)
        self.let_opponent_play(rng)

    def let_opponent_play(self, rng: np.random.Generator) -> None:
        """Until it is the agent's turn in every game that is not over."""
        if self._opponent is None:
            return
        [games] = self.others
        due = np.maximum(self.own.turns_left - self._head_start, 0)
        while len(rows := np.flatnonzero(games.turns_left > due)):
            games.roll(rows, rng)
            question = Question(games, rows, games.advice(rows, self._threads), [self.own], rng)
            games.play(rows, self._opponent.moves(question))

    def earned(self, rows: Any) -> Any:
        """The sum of the rewards so far: the total, or with an opponent the result at the end."""
        total = self.own.total[rows]
        if self._opponent is None:
            return total
        return np.sign(total - self.others[0].total[rows]) * (self.own.turns_left[rows] == 0)

    def shown(self, row: int) -> str:
        card, dice, rolls_left = self.own.position(row)
        roll = f"dice {show_dice(dice)}, rolls left {rolls_left}" if card.open else "game over"
        others = "".join(f', vs "{other.card(row)}"' for other in self.others)
        return f'{roll}, total {card.total}, card "{card}"{others}\n'

    def _cards(self, options: Mapping[str, Any]) -> tuple[Card, Card | None]:
        """The agent's first card, and the opponent's if it is given."""
        if not isinstance(options, Mapping):
            raise InputError(
                say("The options must be a mapping, not {given}.", given=quoted(options)),
                code="bad-options",
                fix=say("Give a card under the key {key}.", key=quoted("card")),
            )
        known = ["card", "vs"] if self.others else ["card"]
        for name in options:
            if name not in known:
                raise InputError(
                    say("This environment's reset has no option {name}.", name=quoted(name)),
                    code="unknown-option",
                    fix=say("It takes only {options}.", options=all_of(known)),
                )
        if not options:
            return self._empty_card, None
        card, others = read_cards(self.game, options.get("card"), options.get("vs"))
        if not card.open:
            raise InputError(
                say("The card is full."), code="card-full", fix=say("Leave a box open.")
            )
        if not others:
            return self._completed(card), None
        if len(others) > 1 or len(card.open) - len(others[0].open) not in (0, 1):
            raise InputError(
                say("The agent cannot be the next to play with these cards."),
                code="not-their-turn",
                fix=say("Give one opponent's card, with as many open boxes or one fewer."),
            )
        return self._completed(card), self._completed(others[0])

    def _completed(self, card: Card) -> Card:
        """The card with a number for each sum that it leaves out, where play does not need it."""
        if card.total is None and self.others:
            raise InputError(
                say("Who wins depends on each card's total."),
                code="needs-total",
                fix=say("Add total=N to the card."),
            )
        total = boxes_total(card) if card.total is None else card.total
        upper = possible_uppers(card)[0] if card.upper is None else card.upper
        return replace(card, upper=upper, total=total)
