"""A game in progress, from the first roll to the result."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rollwise.advice.advise import Advice, advise
from rollwise.advice.hand import HandAdvice, advise_hand
from rollwise.cards.card import Card, empty_card, filled
from rollwise.cards.game import GameLike, game as find_game
from rollwise.cards.moves import Keep, Move, Score, Stand
from rollwise.coach.moves import MoveLike, legal_move
from rollwise.errors import InputError
from rollwise.progress import Progress
from rollwise.rules import hands
from rollwise.rules.dice import DiceLike, read_dice, read_roll, show_dice
from rollwise.rules.files import CLASSIC_POKER, game_id
from rollwise.rules.hands import HouseRules
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules
from rollwise.text import clean_name, quoted, suggest, whole

BOTS = ("easy", "medium", "perfect")
MAX_SEATS = hands.MAX_PLAYERS
MAX_PLAYER_NAME = 40
MAX_SEED = 2**63 - 1
#: The headers of a record. No player can have such a name.
HEADERS = ("version", "game", "rules", "house", "players", "bots", "seed", "dice")


class Step(NamedTuple):
    """A roll, and the move made with it, if any yet. Turns count from 1 for each player."""

    seat: int
    turn: int
    #: The card at the start of the turn. None in classic poker dice.
    card: Card | None
    dice: Dice
    rolls_left: int
    move: Move | None = None


@dataclass(frozen=True)
class Match:
    """Made by `Match.start`. `roll`, `play` and `undo` each return a new match."""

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

    @staticmethod
    def start(
        game: GameLike | HouseRules = None,
        players: Sequence[str] = ("You",),
        *,
        bots: Sequence[str | None] | None = None,
        seed: int | None = None,
        own_dice: bool = False,
    ) -> Match:
        """A new match of a scorecard game, or of "classic-poker" or its `HouseRules`."""
        if isinstance(game, str) and game_id(game) == CLASSIC_POKER:
            game = HouseRules()
        rules = game if isinstance(game, HouseRules) else find_game(game)
        is_classic = isinstance(rules, HouseRules)
        whole(len(players), "The number of players", 1 + is_classic, MAX_SEATS)
        names = tuple(map(_name, players))
        if len({name.casefold() for name in names}) < len(names):
            raise InputError("Two players have the same name: give each their own.")
        seats = tuple(bots or [None] * len(names))
        if len(seats) != len(names):
            raise InputError("bots needs an entry for each player.")
        for bot in seats:
            if bot is not None and bot not in BOTS:
                raise InputError(f"There is no bot {quoted(bot)}. {suggest(bot, BOTS)}")
        seed = random.randrange(10**9) if seed is None else whole(seed, "seed", 0, MAX_SEED)
        cards = () if isinstance(rules, HouseRules) else (empty_card(rules),) * len(names)
        return Match(rules, names, seats, seed, own_dice, cards, is_classic)

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self.turns_done % len(self.players)

    @property
    def is_over(self) -> bool:
        return not self.cards[-1].open if self.cards else self.turns_done == len(self.players)

    @property
    def pending(self) -> Step | None:
        """The roll that waits for a move."""
        return self.steps[-1] if self.steps and self.steps[-1].move is None else None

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
        if isinstance(self.game, HouseRules):
            scores = [hands.strength(self.game, hand) for hand in self.hands]
        else:
            scores = [card.total or 0 for card in self.cards]
        return tuple(seat for seat, score in enumerate(scores) if score == max(scores))

    def roll(self, dice: DiceLike | None = None) -> Match:
        """Roll from the seed, or take real dice: all of them, or only those thrown again."""
        self._check_not_over()
        if self.pending:
            waiting = show_dice(self.pending.dice, self.poker)
            raise InputError(f"{waiting} needs a move before the next roll: say what was kept.")
        last = self.steps[-1] if self.steps else None
        left = last.rolls_left - 1 if last and isinstance(last.move, Keep) else self._rolls() - 1
        count, poker = dice_count(self.game), self.poker
        if dice is None:
            # Each roll has its own stream, so a game goes on the same after an undo or a resume.
            stream = random.Random(f"{self.seed}/{self.turns_done}/{left}")
            thrown = [1 + int(stream.random() * 6) for _ in range(count - len(self.kept))]
            roll = tuple(sorted([*self.kept, *thrown]))
        else:
            roll, typed_poker = read_dice(dice)
            if self.kept and isinstance(dice, str) and typed_poker != poker:
                kept = show_dice(self.kept, poker)
                raise InputError(f"{kept} was kept: write this roll in the same kind of faces.")
            if len(roll) + len(self.kept) == count:
                roll = self.kept + roll
            elif self.kept and len(roll) != count:
                again = count - len(self.kept)
                raise InputError(f"Give the {again} thrown again, or all {count}, not {len(roll)}.")
            else:
                roll, _ = read_roll(dice, count, game_name(self.game))
            poker = typed_poker if isinstance(dice, str) else poker
            if Counter(self.kept) - Counter(roll):
                kept = show_dice(self.kept, poker)
                raise InputError(f"{kept} was kept, but is not in {show_dice(roll, poker)}.")
        card = self.cards[self.seat] if self.cards else None
        step = Step(self.seat, self.turns_done // len(self.players) + 1, card, roll, left)
        rolled = replace(self, steps=(*self.steps, step), poker=poker)
        return rolled.play(Stand()) if card is None and not left else rolled

    def play(self, move: MoveLike) -> Match:
        """Make a move, given as a `Keep`, `Score` or `Stand`, or in words such as "44" or "fh"."""
        step = self._waiting()
        move = legal_move(move, step.card, step.dice, step.rolls_left, self.poker)
        cards = list(self.cards)
        if isinstance(move, Score):
            cards[step.seat] = filled(cards[step.seat], move)
        return replace(
            self,
            cards=tuple(cards),
            steps=(*self.steps[:-1], step._replace(move=move)),
            turns_done=self.turns_done + (not isinstance(move, Keep)),
        )

    def undo(self) -> Match:
        """Take back the last thing that a person did: a move, or typing real dice."""
        for number, step in reversed(list(enumerate(self.steps))):
            if self.bots[step.seat] is None:
                if step.move is not None and (step.card is not None or step.rolls_left):
                    return before(self, number).roll(step.dice)
                if self.own_dice:
                    return before(self, number)
        raise InputError("There is nothing to undo.")

    def advice(self, to_win: bool = False, progress: Progress | None = None) -> Advice | HandAdvice:
        """Advice on the pending roll: for points, or to win. Poker dice is always to win."""
        step = self._waiting()
        if isinstance(self.game, HouseRules):
            leaders = self.leaders
            return advise_hand(
                show_dice(step.dice, self.poker),
                rolls_left=step.rolls_left,
                beat=show_dice(self.hands[leaders[0]], self.poker) if leaders else None,
                tied=len(leaders) or None,
                players_after=len(self.players) - 1 - step.seat,
                leader_took=self._rolls() if leaders and self.game.leader_sets_rolls else None,
                house=self.game,
            )
        others = self.cards[step.seat + 1 :] + self.cards[: step.seat] if to_win else None
        return advise(
            step.dice, card=step.card, rolls_left=step.rolls_left, vs=others, progress=progress
        )

    def _rolls(self) -> int:
        if not isinstance(self.game, HouseRules):
            return self.game.rolls
        is_capped = self.game.leader_sets_rolls and self.turns_done
        return sum(step.seat == 0 for step in self.steps) if is_capped else hands.ROLLS

    def _check_not_over(self) -> None:
        if self.is_over:
            raise InputError("The game is over.")

    def _waiting(self) -> Step:
        self._check_not_over()
        if self.pending is None:
            raise InputError("Roll the dice first.")
        return self.pending


def before(match: Match, number: int) -> Match:
    """The match as it was before the roll of this step."""
    cards = list(match.cards)
    for step in reversed(match.steps[number:]):
        if step.card is not None:
            cards[step.seat] = step.card
    step = match.steps[number]
    turns = (step.turn - 1) * len(match.players) + step.seat
    return replace(match, cards=tuple(cards), steps=match.steps[:number], turns_done=turns)


def dice_count(game: Rules | HouseRules) -> int:
    return hands.DICE if isinstance(game, HouseRules) else game.dice


def game_name(game: Rules | HouseRules) -> str:
    return hands.NAME if isinstance(game, HouseRules) else game.name


def id_of(game: Rules | HouseRules) -> str:
    return CLASSIC_POKER if isinstance(game, HouseRules) else game.id


def _name(typed: str) -> str:
    name = clean_name(typed, "A player's name", MAX_PLAYER_NAME)
    if "," in name or name.startswith("#") or name.lower().split(":")[0].strip() in HEADERS:
        raise InputError(f"{quoted(name)} would be misread in a game record: choose another name.")
    return name
