"""A player's card. It scores through the model's options, and so holds no rule of its own."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from rollwise.base.errors import InputError
from rollwise.base.notebook import html_table
from rollwise.base.sentences import BoxName, Sentence, one_of, say
from rollwise.base.text import whole
from rollwise.cards import columns
from rollwise.cards.moves import Announce, Score
from rollwise.cards.scorer import Scorer, scorer_of
from rollwise.model.budget import Moment, budget_of
from rollwise.model.options import armed_bit, bits_of, options
from rollwise.model.states import model_of
from rollwise.model.upper import upper_section
from rollwise.rules.describe import ORDER_RULES
from rollwise.rules.dice import DiceLike, read_roll, show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules, arming_box, boxes_before, has_columns, upper_count

MAX_SCORE = 100_000

_ROLLS_LEFT = say("Rolls left")


@dataclass(frozen=True, repr=False)
class Card:
    """A card of one game, made by `Game.card`. None stands for what the short form left out."""

    game: Rules
    #: The ids of the open boxes, in card order.
    open: tuple[str, ...]
    #: The points in each box, in card order: None if it is open or was not given.
    points: tuple[int | None, ...]
    #: The sum of the upper boxes. None if the card has columns, since each has its own.
    upper: int | None
    #: The score so far, with any bonus earned.
    total: int | None
    #: The extra bonuses earned, as far as they were given.
    extra_bonus: int = 0
    #: The rerolls that earlier turns left over, in a game that saves them.
    saved: int = 0
    bonus_rolls_spent: int = 0
    #: In the middle of a turn: the id of the box that was announced.
    announced: str | None = None

    @property
    def bonus_rolls(self) -> int:
        """The bonus rolls still in hand."""
        return self.game.bonus_rolls - self.bonus_rolls_spent

    @property
    def turn(self) -> int:
        """The number of the turn that is next, from 1."""
        return len(self.points) - len(self.open) + 1

    def fill(
        self,
        box: str,
        dice: DiceLike,
        rolls_left: int | None = None,
        *,
        bonus_rolls: int | None = None,
    ) -> Card:
        """A new card, with the roll scored in the box and any bonus added.

        `rolls_left` matters to first-roll scores and saved rerolls. By default none was used.
        `bonus_rolls` is how many are still in hand, if the turn spent any.
        """
        roll, poker = read_roll(dice, self.game.dice, self.game.name)
        now = moment_of(self, rolls_left)
        if bonus_rolls is not None:
            in_hand = whole(bonus_rolls, say("Bonus rolls in hand"), 0, self.bonus_rolls)
            if in_hand < self.bonus_rolls:
                # A bonus roll is spent only once the other rerolls are gone.
                whole(rolls_left or 0, say("After a bonus roll, rolls left"), 0, 0)
                now = Moment(in_hand, False, in_hand)
        number = box_to_fill(self, box, now, poker)
        return filled(self, scoring(self, number, roll, now), now)

    def announce(self, box: str) -> Card:
        """A new card, for the rest of a turn in which this box was announced."""
        return replace(self, announced=columns.box_to_announce(self, box))

    def __str__(self) -> str:
        """The card as `Game.card` reads it."""
        pairs = zip(self.game.boxes, self.points, strict=True)
        parts: list[tuple[str, object]] = [(box.id, points) for box, points in pairs]
        parts += [("extra-bonus", self.extra_bonus or None), ("saved", self.saved or None)]
        parts += [("bonus-rolls", self.bonus_rolls if self.game.bonus_rolls else None)]
        parts += [("announced", self.announced)]
        if self.points.count(None) > len(self.open) or self.total != boxes_total(self):
            is_open = ("open", "+".join(self.open) or "none")
            parts = [is_open, *parts, ("upper", self.upper), ("total", self.total)]
        return ", ".join(f"{name}={value}" for name, value in parts if value is not None)

    def __hash__(self) -> int:
        # Cards key caches on the way to every answer, so this leaves out the slow part: the game.
        return hash((self.open, self.points, self.total))

    def __repr__(self) -> str:
        return f"<Card {self.game.id}: {str(self) or 'empty'}>"

    def _repr_html_(self) -> str:
        rows: list[tuple[str, object]] = []
        for box, points in zip(self.game.boxes, self.points, strict=True):
            unknown = "" if box.id in self.open else "filled"
            rows.append((box.name, unknown if points is None else points))
        further = {
            "Upper boxes": self.upper if self.game.bonus.tiers else None,
            "Extra bonus": self.extra_bonus or None,
            "Total": self.total,
            "Saved rerolls": self.saved if self.game.save_rerolls else None,
            "Bonus rolls": self.bonus_rolls if self.game.bonus_rolls else None,
        }
        rows += [(name, value) for name, value in further.items() if value is not None]
        return html_table(self.game.name, ["Box", "Points"], rows)


def empty_card(rules: Rules) -> Card:
    ids, upper = tuple(box.id for box in rules.boxes), None if rules.columns else 0
    return Card(rules, ids, (None,) * len(ids), upper, 0)


def box_points(rules: Rules, box: int) -> list[int]:
    """The points that a box can hold, sorted."""
    if has_columns(rules):
        return columns.points_in_column(rules, box)
    return options(rules).box_points[box]


def box_to_fill(card: Card, name: str, now: Moment, poker: bool = False) -> int:
    """The number of the box with this name. It needs no column if only one can take it now."""
    fitting = columns.boxes_to_end_in(card, now) if card.game.columns else ()
    return find_box(card.game, name, poker, fitting)


def card_that_ends_in(card: Card, box: int, now: Moment) -> Card:
    """The card of a turn whose rolls were not told. If the box needed announcing, it was."""
    if now.first or box not in columns.boxes_to_announce(card, first_moment(card)):
        return card
    return replace(card, announced=card.game.boxes[box].id)


def announcements(card: Card, now: Moment) -> list[Announce]:
    return [Announce(card.game.boxes[box].id) for box in columns.boxes_to_announce(card, now)]


def may_keep(card: Card, now: Moment) -> bool:
    """Whether dice may be rerolled now. With no other box to fill, one must be announced first."""
    if now.can_keep and has_columns(card.game):
        return bool(columns.boxes_to_end_in(card, now.after_keep()))
    return now.can_keep


def first_moment(card: Card) -> Moment:
    """The moment of the first roll of the card's turn."""
    return _first_moment(card.game, len(card.open), card.saved, card.bonus_rolls_spent)


@lru_cache(maxsize=1024)
def _first_moment(rules: Rules, turns_left: int, saved: int, bonus_rolls_spent: int) -> Moment:
    return budget_of(rules).first_moment(turns_left, saved, rules.bonus_rolls - bonus_rolls_spent)


def moment_of(card: Card, rolls_left: int | None) -> Moment:
    """The moment that someone asks about. The default is the turn's first roll."""
    rules, first = card.game, first_moment(card)
    if rolls_left is None:
        return first
    what, most = _ROLLS_LEFT, first.rolls_left
    if rules.save_rerolls:
        # Saved rerolls need not be on the card, unless they tell a first roll from a later one.
        if card.saved or any(box.first_roll for box in rules.boxes):
            what = say("With saved={saved}, rolls left", saved=card.saved)
        else:
            most += most_saved(card)
    return first.with_rolls_left(whole(rolls_left, what, 0, most))


def card_at(card: Card, now: Moment) -> Card:
    """The card in the middle of its turn.

    It has the bonus rolls that are still in hand, and any saved rerolls that it left out.
    """
    if not (card.game.save_rerolls or card.game.bonus_rolls):
        return card
    left_out = max(budget_of(card.game).saved(now) - first_moment(card).rolls_left, 0)
    spent = card.game.bonus_rolls - now.bonus
    return replace(card, saved=card.saved + left_out, bonus_rolls_spent=spent)


def most_saved(card: Card) -> int:
    """The most rerolls that the card's turns so far can have saved."""
    return budget_of(card.game).most_saved(len(card.points), card.turn - 1)


def _upper_bits(card: Card) -> int:
    return open_bits(card) & ((1 << upper_count(card.game)) - 1)


def upper_bonus(card: Card) -> int:
    """The upper bonus or penalty that the card shows."""
    if has_columns(card.game):
        return columns.upper_bonuses(card)
    upper = upper_section(card.game)
    subtotal = _subtotal(card) if card.upper is None else card.upper
    return int(upper.earned[_upper_bits(card), upper.index(subtotal)])


def has_secured_bonus(card: Card) -> bool | None:
    """Whether the upper bonus can no longer be lost, or None if the card does not tell."""
    if has_columns(card.game):
        return None
    upper = upper_section(card.game)
    subtotals = possible_uppers(card) if card.upper is None else [card.upper]
    answers = set(upper.is_secure[_upper_bits(card), upper.index(subtotals)].tolist())
    return bool(answers.pop()) if len(answers) == 1 else None


def boxes_total(card: Card) -> int:
    """What the points that were given add up to, bonuses included."""
    if has_columns(card.game):
        return sum(sums.total for sums in columns.column_sums(card)) + card.extra_bonus
    subtotal = sum(points or 0 for points in card.points[: upper_count(card.game)])
    boxes = sum(points or 0 for points in card.points)
    return boxes + upper_bonus(replace(card, upper=subtotal)) + card.extra_bonus


def could_hold(card: Card) -> list[list[int]]:
    """For each box, the points that it may have added so far."""
    return [
        [points or 0] if points is not None or box.id in card.open else box_points(card.game, n)
        for n, (box, points) in enumerate(zip(card.game.boxes, card.points, strict=True))
    ]


def possible_uppers(card: Card) -> list[int]:
    subtotals = {0}
    for possible in could_hold(card)[: upper_count(card.game)]:
        subtotals = {subtotal + points for subtotal in subtotals for points in possible}
    return sorted(subtotals)


def open_bits(card: Card) -> int:
    return sum(map(_bit_of_each_box(card.game).__getitem__, card.open))


@lru_cache(maxsize=64)
def _bit_of_each_box(rules: Rules) -> dict[str, int]:
    return {box.id: 1 << number for number, box in enumerate(rules.boxes)}


def is_armed(card: Card) -> bool:
    """Whether the box for all alike holds points, as far as the rest of the game depends on it."""
    rules, arming = card.game, arming_box(card.game)
    if arming is None or not card.open or rules.boxes[arming].id in card.open:
        return False
    points = card.points[arming]
    if points is not None or card.extra_bonus:
        return bool(card.extra_bonus) or (points or 0) > 0
    if cause := _depends_on_arming(card, _box_name(rules, arming)):
        possible = box_points(rules, arming)
        fix = say(
            "Add {id}={most} or {id}={least} to the card.",
            id=rules.boxes[arming].id,
            most=possible[-1],
            least=possible[0],
        )
        raise InputError(cause, code="needs-all-alike", fix=fix)
    return False


def _depends_on_arming(card: Card, alike: BoxName) -> Sentence | None:
    """What depends on the points in the box for all alike, if anything still does."""
    rules = card.game
    if rules.extra_bonus:
        return say("The extra bonus depends on what {box} holds.", box=alike)
    for box in rules.boxes:
        if box.after and box.id in card.open:
            waiting = BoxName(box.id, box.name)
            return say("{waiting} depends on what {box} holds.", waiting=waiting, box=alike)
    if rules.joker == "maximum":
        return say("The joker depends on what {box} holds.", box=alike)
    return None


def _box_name(rules: Rules, box: int) -> BoxName:
    return BoxName(rules.boxes[box].id, rules.boxes[box].name)


def _subtotal(card: Card) -> int:
    """The sum of the upper boxes, or a sum that plays as it must."""
    if card.upper is not None or not card.game.bonus.tiers:
        return card.upper or 0
    upper, subtotals = upper_section(card.game), possible_uppers(card)
    if len(set(upper.tally[_upper_bits(card), upper.index(subtotals)].tolist())) > 1:
        raise InputError(
            say("The upper bonus depends on the sum of ones to sixes."),
            code="needs-upper",
            fix=say("Add upper=N to the card."),
        )
    return subtotals[0]


def check_complete(card: Card) -> None:
    """Refuse a card that leaves out something that the rest of the game depends on."""
    if has_columns(card.game):
        columns.column_state(card)
    elif card.open:
        is_armed(card)
        _subtotal(card)


def state_of(card: Card) -> int:
    """The number of the card's state in its model."""
    bits = open_bits(card)
    if is_armed(card):
        bits |= armed_bit(card.game)
    return int(model_of(card.game).state(bits, _subtotal(card), card.saved + card.bonus_rolls))


def _legal(card: Card, scorer: Scorer, bits: int, roll: Dice, now: Moment) -> list[int]:
    """The roll's options. The card need tell whether it is armed only if that matters to them."""
    legal = scorer.legal(bits, roll, now.first)
    if not scorer.ask_if_armed.isdisjoint(legal) and is_armed(card):
        return scorer.legal(bits | armed_bit(card.game), roll, now.first)
    return legal


def _scores(card: Card, scorer: Scorer, bits: int, legal: list[int]) -> dict[int, Score]:
    """What each of these options earns. They are legal on the card, and in card order."""
    scores = {option: scorer.plain[option] for option in legal}
    if legal and legal[0] < scorer.upper_options:
        for option, bonus in scorer.upper_bonuses(bits, _subtotal(card), legal):
            scores[option] = replace(scores[option], upper_bonus=bonus)
    for option in scorer.extras.keys() & legal:
        if is_armed(card):
            scores[option] = replace(scores[option], extra_bonus=scorer.extras[option])
    return scores


def score_of(card: Card, option: int) -> Score:
    """What an option that is legal on the card earns."""
    if has_columns(card.game):
        return columns.column_score(card, option)
    return _scores(card, scorer_of(card.game), open_bits(card), [option])[option]


def scorings(card: Card, roll: Dice, now: Moment) -> dict[int, Score]:
    """The boxes that the roll may fill and what each earns, by option number, in card order."""
    if has_columns(card.game):
        return columns.column_scorings(card, roll, now)
    scorer, bits = scorer_of(card.game), open_bits(card)
    return _scores(card, scorer, bits, _legal(card, scorer, bits, roll, now))


def scoring(card: Card, box: int, roll: Dice, now: Moment) -> Score:
    """What the roll earns in one box, or the reason why it may not go there."""
    rules, legal = card.game, scorings(card, roll, now).values()
    for score in legal:
        if score.box == rules.boxes[box].id:
            return score
    if rules.boxes[box].id not in card.open:
        raise InputError(
            say("{box} is already filled.", box=_box_name(rules, box)),
            code="box-filled",
            fix=say("Choose an open box."),
        )
    if rules.columns:
        columns.check_column_allows(card, box, now)
    allowed = one_of(score.box for score in legal)
    if open_bits(card) & bits_of(boxes_before(rules, box)):
        raise InputError(
            ORDER_RULES[rules.order],
            code="out-of-order",
            fix=say("Choose {boxes}.", boxes=allowed),
        )
    raise InputError(
        say("By the joker rule, {dice} must go in {boxes}.", dice=show_dice(roll), boxes=allowed),
        code="joker-rule",
    )


def filled(card: Card, score: Score, now: Moment) -> Card:
    """The card after a move that `scoring` or `scorings` gave for this moment."""
    number = [box.id for box in card.game.boxes].index(score.box)
    upper = score.points if number < upper_count(card.game) else 0
    return Card(
        card.game,
        tuple(box for box in card.open if box != score.box),
        (*card.points[:number], score.points, *card.points[number + 1 :]),
        None if card.upper is None else card.upper + upper,
        None if card.total is None else card.total + score.gain,
        card.extra_bonus + score.times * score.extra_bonus,
        budget_of(card.game).saved(now),
        card.game.bonus_rolls - now.bonus,
    )
