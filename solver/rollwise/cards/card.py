"""A player's card. It scores through the model, and so holds no rule of its own."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from rollwise.base.errors import InputError
from rollwise.base.text import listed, whole
from rollwise.cards.moves import Score
from rollwise.model.options import Option, armed_bit, bits_of, legal_options, options
from rollwise.model.states import model_of
from rollwise.model.turn import Moment
from rollwise.model.upper import upper_section
from rollwise.rules.describe import ORDER_WORDS
from rollwise.rules.dice import DiceLike, read_roll, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules, arming_box, boxes_before, upper_count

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
    #: The rerolls that earlier turns left over, in a game that saves them.
    saved: int = 0

    @property
    def turn(self) -> int:
        """The number of the turn that is next, from 1."""
        return len(self.points) - len(self.open) + 1

    def fill(self, box: str, dice: DiceLike, rolls_left: int | None = None) -> Card:
        """A new card, with the roll scored in the box and any bonus added.

        `rolls_left` matters to first-roll scores and saved rerolls. By default none was used.
        """
        roll, poker = read_roll(dice, self.game.dice, self.game.name)
        left = moment_of(self, rolls_left).rerolls
        return filled(self, scoring(self, find_box(self.game, box, poker), roll, left), left)

    def __str__(self) -> str:
        """The card as `Game.card` reads it."""
        pairs = zip(self.game.boxes, self.points, strict=True)
        parts: list[tuple[str, object]] = [(box.id, points) for box, points in pairs]
        parts += [("extra-bonus", self.extra_bonus or None), ("saved", self.saved or None)]
        if self.points.count(None) > len(self.open) or self.total != boxes_total(self):
            is_open = ("open", "+".join(self.open) or "none")
            parts = [is_open, *parts, ("upper", self.upper), ("total", self.total)]
        return ", ".join(f"{name}={value}" for name, value in parts if value is not None)

    def __hash__(self) -> int:
        # Cards key caches on the way to every answer, so this leaves out the slow part: the game.
        return hash((self.open, self.points, self.total))

    def __repr__(self) -> str:
        return f"<Card {self.game.id}: {str(self) or 'empty'}>"


def empty_card(rules: Rules) -> Card:
    return Card(rules, tuple(box.id for box in rules.boxes), (None,) * len(rules.boxes), 0, 0)


def box_points(rules: Rules, box: int) -> list[int]:
    """The points that a box can hold, sorted."""
    return options(rules).box_points[box]


def rerolls(card: Card) -> int:
    """The rerolls in hand after the turn's first roll."""
    return card.game.rolls - 1 + card.saved


def moment_of(card: Card, rolls_left: int | None) -> Moment:
    """The point in the turn that someone asks about. The default is its first roll."""
    rules, in_hand = card.game, rerolls(card)
    if rolls_left is None:
        return Moment(in_hand, True)
    what, most = "Rolls left", in_hand
    if rules.save_rerolls:
        # Saved rerolls need not be on the card, unless they tell a first roll from a later one.
        if card.saved or any(box.first_roll for box in rules.boxes):
            what = f"With saved={card.saved}, rolls left"
        else:
            most = (rules.rolls - 1) * card.turn
    left = whole(rolls_left, what, 0, most)
    return Moment(left, left >= in_hand)


def _upper_bits(card: Card) -> int:
    return open_bits(card) & ((1 << upper_count(card.game)) - 1)


def upper_bonus(card: Card) -> int:
    """The upper bonus or penalty that the card shows."""
    upper = upper_section(card.game)
    subtotal = _subtotal(card) if card.upper is None else card.upper
    return int(upper.earned[_upper_bits(card), upper.index(subtotal)])


def has_secured_bonus(card: Card) -> bool | None:
    """Whether the upper bonus can no longer be lost, or None if the card does not tell."""
    upper = upper_section(card.game)
    subtotals = possible_uppers(card) if card.upper is None else [card.upper]
    answers = set(upper.is_secure[_upper_bits(card), upper.index(subtotals)].tolist())
    return bool(answers.pop()) if len(answers) == 1 else None


def boxes_total(card: Card) -> int:
    """What the points that were given add up to, bonuses included."""
    subtotal = sum(points or 0 for points in card.points[: upper_count(card.game)])
    boxes = sum(points or 0 for points in card.points)
    return boxes + upper_bonus(replace(card, upper=subtotal)) + card.extra_bonus


def could_hold(card: Card) -> list[list[int]]:
    """For each box, the points that it may have added so far."""
    rows = zip(card.game.boxes, card.points, options(card.game).box_points, strict=True)
    return [
        [points or 0] if points is not None or box.id in card.open else possible
        for box, points, possible in rows
    ]


def possible_uppers(card: Card) -> list[int]:
    subtotals = {0}
    for possible in could_hold(card)[: upper_count(card.game)]:
        subtotals = {subtotal + points for subtotal in subtotals for points in possible}
    return sorted(subtotals)


@for_a_turn
def open_bits(card: Card) -> int:
    return bits_of(number for number, box in enumerate(card.game.boxes) if box.id in card.open)


def is_armed(card: Card) -> bool:
    """Whether the box for all alike holds points, as far as the rest of the game depends on it."""
    rules, arming = card.game, arming_box(card.game)
    if arming is None or not card.open or rules.boxes[arming].id in card.open:
        return False
    points = card.points[arming]
    if points is not None or card.extra_bonus:
        return bool(card.extra_bonus) or (points or 0) > 0
    waiting = [box.name for box in rules.boxes if box.after and box.id in card.open]
    depends = ["The extra bonus"] * bool(rules.extra_bonus) + waiting
    depends += ["The joker"] * (rules.joker == "maximum")
    if not depends:
        return False
    box, (least, *_, most) = rules.boxes[arming], box_points(rules, arming) * 2
    raise InputError(
        f"{depends[0]} depends on what {box.name} holds: "
        f"add {box.id}={most} or {box.id}={least} to the card."
    )


def _subtotal(card: Card) -> int:
    """The sum of the upper boxes, or a sum that plays as it must."""
    if card.upper is not None or not card.game.bonus.tiers:
        return card.upper or 0
    upper, subtotals = upper_section(card.game), possible_uppers(card)
    if len(set(upper.column[_upper_bits(card), upper.index(subtotals)].tolist())) > 1:
        raise InputError(
            "The upper bonus depends on the sum of ones to sixes: add upper=N to the card."
        )
    return subtotals[0]


@for_a_turn
def state_of(card: Card, rolls_left: int = 0) -> int:
    """The card's state in its model, with at least so many rerolls in hand."""
    rules = card.game
    bits = open_bits(card) | (armed_bit(rules) * is_armed(card))
    saved = max(card.saved, rolls_left - (rules.rolls - 1))
    return int(model_of(rules).state(bits, _subtotal(card), saved))


@for_a_turn
def _upper_bonuses(card: Card) -> list[int]:
    """For each option, the upper bonus that it would earn."""
    model = model_of(card.game)
    column = model.column(model.state(open_bits(card), _subtotal(card)))
    bonuses: list[int] = model.bonus[:, column].take(model.effect).tolist()
    return bonuses


def _legal(card: Card, roll: Dice, rolls_left: int | None) -> list[tuple[int, Option]]:
    """The roll's options. The card need tell whether it is armed only if that matters to them."""
    rules, bits = card.game, open_bits(card)
    first, armed = rolls_left is None or rolls_left >= rerolls(card), armed_bit(rules)
    legal = legal_options(rules, bits, roll, first)
    if armed and any(option.mask & armed for _, option in legal) and is_armed(card):
        return legal_options(rules, bits | armed, roll, first)
    return legal


def score_of(card: Card, option: int) -> Score:
    """What an option that is legal on the card earns."""
    known = options(card.game).all[option]
    bonus = _upper_bonuses(card)[option] if known.box < upper_count(card.game) else 0
    return _score(card, known, bonus)


def _score(card: Card, option: Option, upper_bonus: int) -> Score:
    box, _, _, _, points, extra, joker = option
    extra_bonus = extra if extra and is_armed(card) else 0
    return _shared_score(card.game.boxes[box].id, points, joker, upper_bonus, extra_bonus)


def scorings(card: Card, roll: Dice, rolls_left: int | None = None) -> dict[int, Score]:
    """The boxes that the roll may fill and what each earns, by option number, in card order."""
    legal, bonuses = _legal(card, roll, rolls_left), _upper_bonuses(card)
    return {number: _score(card, option, bonuses[number]) for number, option in legal}


def scoring(card: Card, box: int, roll: Dice, rolls_left: int | None = None) -> Score:
    """What the roll earns in one box, or the reason why it may not go there."""
    rules, legal = card.game, _legal(card, roll, rolls_left)
    for number, option in legal:
        if option.box == box:
            return score_of(card, number)
    if rules.boxes[box].id not in card.open:
        raise InputError(f"{rules.boxes[box].name} is already filled: choose an open box.")
    allowed = listed((rules.boxes[option.box].id for _, option in legal), "or")
    if open_bits(card) & bits_of(boxes_before(rules, box)):
        raise InputError(f"In {rules.name}, {ORDER_WORDS[rules.order]}: choose {allowed}.")
    raise InputError(f"By the joker rule, {show_dice(roll)} must go in {allowed}.")


def filled(card: Card, score: Score, rolls_left: int = 0) -> Card:
    """The card after a move that `scoring` or `scorings` gave, with so many rerolls unused."""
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
        rolls_left * card.game.save_rerolls,
    )
