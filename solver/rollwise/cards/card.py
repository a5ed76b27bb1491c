"""A player's card."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from rollwise.cards.moves import Score
from rollwise.errors import InputError
from rollwise.rules.dice import DiceLike, read_roll, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.names import find_box
from rollwise.rules.options import Option, legal_options, options, sums
from rollwise.rules.rules import Rules, alike_box, upper_count
from rollwise.text import listed

# Making a frozen value takes longer than finding it again, and advice makes one for every box.
_shared_score = lru_cache(maxsize=4096)(Score)
#: Every roll of a turn asks about the same card, so what follows from a card is kept for a while.
for_a_turn = lru_cache(maxsize=256)


@dataclass(frozen=True, repr=False)
class Card:
    """A card of one game, made by `Game.card`. None stands for what the short form left out."""

    game: Rules
    #: The ids of the open boxes, in card order.
    open: tuple[str, ...]
    #: The points in each box, in card order: None if it is open or was not given.
    points: tuple[int | None, ...]
    #: The sum of the upper boxes.
    upper: int | None
    #: The score so far, with any bonus earned.
    total: int | None
    #: The extra bonuses earned, as far as they were given.
    extra_bonus: int = 0

    @property
    def turn(self) -> int:
        """The number of the turn that is next, from 1."""
        return len(self.points) - len(self.open) + 1

    def fill(self, box: str, dice: DiceLike) -> Card:
        """A new card, with the roll scored in the box and any bonus added."""
        roll, poker = read_roll(dice, self.game.dice, self.game.name)
        return filled(self, scoring(self, find_box(self.game, box, poker), roll))

    def __str__(self) -> str:
        """The card as `Game.card` reads it."""
        pairs = zip(self.game.boxes, self.points, strict=True)
        parts: list[tuple[str, object]] = [(box.id, points) for box, points in pairs]
        parts.append(("extra-bonus", self.extra_bonus or None))
        if self.points.count(None) > len(self.open) or self.total != boxes_total(self):
            is_open = ("open", "+".join(self.open) or "none")
            parts = [is_open, *parts, ("upper", self.upper), ("total", self.total)]
        return ", ".join(f"{name}={value}" for name, value in parts if value is not None)

    def __repr__(self) -> str:
        return f"<Card {self.game.id}: {str(self) or 'empty'}>"


def empty_card(rules: Rules) -> Card:
    return Card(rules, tuple(box.id for box in rules.boxes), (None,) * len(rules.boxes), 0, 0)


def upper_bonus(rules: Rules, upper: int) -> int:
    return rules.bonus_points if upper >= rules.bonus_threshold else 0


def boxes_total(card: Card) -> int:
    """What the points that were given add up to, bonuses included."""
    upper = sum(points or 0 for points in card.points[: upper_count(card.game)])
    boxes = sum(points or 0 for points in card.points)
    return boxes + upper_bonus(card.game, upper) + card.extra_bonus


def could_hold(card: Card) -> list[list[int]]:
    """For each box, the points that it may have added so far."""
    rows = zip(card.game.boxes, card.points, options(card.game).holds, strict=True)
    return [
        [points or 0] if points is not None or box.id in card.open else holds
        for box, points, holds in rows
    ]


@for_a_turn
def open_bits(card: Card) -> int:
    return sum(1 << number for number, box in enumerate(card.game.boxes) if box.id in card.open)


def is_armed(card: Card) -> bool:
    """Whether another roll of all alike would earn the extra bonus."""
    trigger = alike_box(card.game) if card.game.extra_bonus and card.open else None
    if trigger is None or card.game.boxes[trigger].id in card.open:
        return False
    if card.points[trigger] is None and not card.extra_bonus:
        box, best = card.game.boxes[trigger], options(card.game).holds[trigger][-1]
        raise InputError(
            f"The extra bonus depends on what {box.name} holds: "
            f"add {box.id}={best} or {box.id}=0 to the card."
        )
    return bool(card.points[trigger] or card.extra_bonus)


@for_a_turn
def bonus_need(card: Card) -> int:
    """The upper points still needed for the bonus, or 0 if it is already won or out of reach."""
    rules = card.game
    if not rules.bonus_points:
        return 0
    rows = zip(rules.boxes[: upper_count(rules)], options(rules).holds, strict=False)
    reach = sum(holds[-1] for box, holds in rows if box.id in card.open)
    subtotals = [card.upper] if card.upper is not None else possible_uppers(card)
    needs = {rules.bonus_threshold - subtotal for subtotal in subtotals}
    needs = {need if 0 < need <= reach else 0 for need in needs}
    if len(needs) > 1:
        raise InputError(
            "The upper bonus depends on the sum of ones to sixes: "
            "add upper=N to the card (or --upper N)."
        )
    return needs.pop()


def possible_uppers(card: Card) -> list[int]:
    made = sums(could_hold(card)[: upper_count(card.game)])
    return [subtotal for subtotal in range(made.bit_length()) if made >> subtotal & 1]


def scorings(card: Card, roll: Dice) -> dict[int, Score]:
    """The boxes that the roll may fill and what each earns, by option number, in card order."""
    legal = legal_options(card.game, open_bits(card), roll)
    need = bonus_need(card)
    return {number: _score(card, option, need) for number, option in legal}


def scoring(card: Card, box: int, roll: Dice) -> Score:
    """What the roll earns in one box, or the reason why it may not go there."""
    rules = card.game
    if rules.boxes[box].id not in card.open:
        raise InputError(f"{rules.boxes[box].name} is already filled: choose an open box.")
    legal = {option.box: option for _, option in legal_options(rules, open_bits(card), roll)}
    if box not in legal:
        allowed = listed((rules.boxes[number].id for number in legal), "or")
        raise InputError(f"By the joker rule, {show_dice(roll)} must go in {allowed}.")
    return _score(card, legal[box], bonus_need(card) if box < upper_count(rules) else 0)


def _score(card: Card, option: Option, need: int) -> Score:
    box = card.game.boxes[option.box]
    bonus = card.game.bonus_points if box.kind == "face" and 0 < need <= option.points else 0
    extra = option.extra if option.extra and is_armed(card) else 0
    return _shared_score(box.id, option.points, option.joker, bonus, extra)


def filled(card: Card, score: Score) -> Card:
    """The card after a move that `scoring` or `scorings` gave."""
    number = [box.id for box in card.game.boxes].index(score.box)
    upper = score.points if number < upper_count(card.game) else 0
    gain = score.points + score.upper_bonus + score.extra_bonus
    return Card(
        card.game,
        tuple(box for box in card.open if box != score.box),
        (*card.points[:number], score.points, *card.points[number + 1 :]),
        None if card.upper is None else card.upper + upper,
        None if card.total is None else card.total + gain,
        card.extra_bonus + score.extra_bonus,
    )
