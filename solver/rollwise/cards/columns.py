"""What `cards.card` works out through the model of a game with columns."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, all_of, one_of, say
from rollwise.cards.moves import Score
from rollwise.model.budget import Moment
from rollwise.model.columns.cards import BITS, DIFFERENCE, UPPER, ColumnModel, column_model
from rollwise.model.upper import upper_section
from rollwise.rules.describe import ORDER_RULES, box_name
from rollwise.rules.lattice import Dice, Ints, lattice
from rollwise.rules.names import find_box
from rollwise.rules.rules import (
    Rules,
    arming_box,
    boxes_before,
    column_at,
    one_column,
    order_at,
    upper_count,
)


class Card(Protocol):
    """What is read here of a `cards.card.Card`."""

    @property
    def game(self) -> Rules: ...
    @property
    def open(self) -> tuple[str, ...]: ...
    @property
    def points(self) -> tuple[int | None, ...]: ...
    @property
    def upper(self) -> int | None: ...
    @property
    def announced(self) -> str | None: ...
    def __hash__(self) -> int: ...


class ColumnSums(NamedTuple):
    """What the points that were given come to in one column. Only `total` has its `times`."""

    upper: int
    upper_bonus: int
    #: None until all its boxes have points, and in a game without one.
    difference: int | None
    total: int


@lru_cache(maxsize=1024)
def points_in_column(rules: Rules, box: int) -> list[int]:
    """The points that a box of the card can hold, sorted."""
    model = column_model(rules)
    own = box % model.boxes
    fills = set(model.fill.tolist())
    if column_at(rules, box).rolls or one_column(rules).boxes[own].after:
        fills.update(model.missed.tolist())
    return sorted({int(model.points[fill]) for fill in fills if model.box[fill] == own})


def _columns(card: Card) -> list[tuple[int | None, ...]]:
    """[column][box]: its points."""
    boxes = column_model(card.game).boxes
    return [card.points[first : first + boxes] for first in range(0, len(card.points), boxes)]


def column_sums(card: Card) -> list[ColumnSums]:
    model, uppers, found = column_model(card.game), upper_count(card.game), []
    section, difference = upper_section(one_column(card.game)), model.parts[1]
    for times, points in zip(model.times.tolist(), _columns(card), strict=True):
        given = [(box, held) for box, held in enumerate(points) if held is not None]
        fills = [model.fill_with[each] for each in given]
        subtotal = sum(held for box, held in given if box < uppers)
        blank = sum(1 << box for box in range(uppers) if points[box] is None)
        bonus = int(section.earned[blank, section.index(subtotal)])
        state, paid = difference.start, 0
        for entry in difference.entry[fills].tolist():
            paid += int(difference.pays[state, entry])
            state = int(difference.after[state, entry])
        is_complete = card.game.difference is not None and not difference.open_boxes[state]
        total = times * (int(model.counted[fills].sum()) + bonus + paid)
        found.append(ColumnSums(subtotal, bonus, paid if is_complete else None, total))
    return found


def upper_bonuses(card: Card) -> int:
    """What the columns' upper bonuses and penalties add to the total."""
    bonuses = [sums.upper_bonus for sums in column_sums(card)]
    return int(column_model(card.game).times @ bonuses)


@lru_cache(maxsize=256)
def column_state(card: Card) -> Ints:
    """The card in its model. It must have the points that the rest of the game depends on."""
    rules, model = card.game, column_model(card.game)
    state, is_open = model.empty_card, set(card.open)
    left_out = []
    for number, (box, held) in enumerate(zip(rules.boxes, card.points, strict=True)):
        if box.id not in is_open:
            column, own = divmod(number, model.boxes)
            if held is None:
                left_out.append(number)
                held = points_in_column(rules, number)[0]
            state[column] = model.step(state[column], model.fill_with[own, held])[0]
    if card.upper is not None:
        section = upper_section(one_column(rules))
        bits = state[0, BITS] & ((1 << section.boxes) - 1)
        state[0, UPPER] = section.tally[bits, section.index(card.upper)]
    if needed := [rules.boxes[n].id for n in left_out if _matters(card, model, state, n)]:
        raise InputError(
            say("The rest of the game depends on the points in {boxes}.", boxes=all_of(needed)),
            code="needs-points",
            fix=say("Add them to the card, like {box}=N.", box=needed[0]),
        )
    state.flags.writeable = False
    return state


def _matters(card: Card, model: ColumnModel, state: Ints, box: int) -> bool:
    """Whether what is still to come depends on the points in a filled box."""
    column, own = divmod(box, model.boxes)
    if own == arming_box(card.game) and card.open:
        return True
    for place, part in zip((UPPER, DIFFERENCE), model.parts, strict=True):
        is_told = place == UPPER and card.upper is not None
        is_open = part.open_boxes[state[column, place]] > 0
        if own in part.box and is_open and part.pays.any() and not is_told:
            return True
    return False


def announced_box(card: Card) -> int | None:
    """The number of the box that is announced."""
    ids = (number for number, box in enumerate(card.game.boxes) if box.id == card.announced)
    return next(ids, None)


def boxes_to_announce(card: Card, now: Moment) -> list[int]:
    """The numbers of the boxes that may be announced now, in any game."""
    if not now.first or card.announced or not card.game.columns:
        return []
    may_announce = column_model(card.game).may_announce(column_state(card))
    return [int(box) for box in np.flatnonzero(may_announce)]


def box_to_announce(card: Card, name: str) -> str:
    """The id of the box with this name, if it may be announced."""
    rules = card.game
    if not any(column.announce for column in rules.columns):
        cause = say("{game} has no announcements.", game=rules.name)
        raise InputError(cause, code="no-announcements")
    if card.announced:
        raise _already_announced(card)
    in_such_columns = [n for n in range(len(rules.boxes)) if column_at(rules, n).announce]
    is_open = [n for n in in_such_columns if rules.boxes[n].id in card.open]
    number = find_box(rules, name, among=is_open or in_such_columns)
    box = rules.boxes[number]
    if number not in in_such_columns:
        raise InputError(
            say("{box} cannot be announced.", box=box_name(box)),
            code="not-for-announcing",
            fix=say(
                "Choose a box in {columns}.",
                columns=one_of(column.name for column in rules.columns if column.announce),
            ),
        )
    if box.id not in card.open:
        raise InputError(
            say("{box} is already filled.", box=box_name(box)),
            code="box-filled",
            fix=say("Choose an open box."),
        )
    _check_in_order(card, number)
    return box.id


def _already_announced(card: Card) -> InputError:
    box = box_name(card.game.boxes[announced_box(card) or 0])
    cause = say("{box} was announced, so the turn must end there.", box=box)
    return InputError(cause, code="box-announced")


def _check_in_order(card: Card, box: int) -> None:
    rules = card.game
    waiting = [n for n in boxes_before(rules, box) if rules.boxes[n].id in card.open]
    if waiting:
        raise InputError(
            say(
                "{box} cannot be filled while {skipped} is open. {rule}",
                box=box_name(rules.boxes[box]),
                skipped=box_name(rules.boxes[waiting[0]]),
                rule=ORDER_RULES[order_at(rules, box)],
            ),
            code="out-of-order",
        )


def check_as_announced(card: Card, box: int) -> None:
    if card.announced not in (None, card.game.boxes[box].id):
        raise _already_announced(card)


def check_column_allows(card: Card, box: int, now: Moment) -> None:
    """Refuse an open box that its column does not let the turn end in."""
    check_as_announced(card, box)
    _check_in_order(card, box)
    if box not in boxes_to_end_in(card, now):
        raise InputError(
            say(
                "{box} was not announced, so it can only take the first roll.",
                box=box_name(card.game.boxes[box]),
            ),
            code="not-announced",
        )


def boxes_to_end_in(card: Card, now: Moment) -> list[int]:
    """The boxes in which the turn may end at this moment, whatever the dice."""
    boxes = column_model(card.game).may_end_in(column_state(card), now, announced_box(card))
    return [int(box) for box in np.flatnonzero(boxes)]


def column_scorings(card: Card, roll: Dice, now: Moment) -> dict[int, Score]:
    """By the number of the ending, in card order."""
    model, state = column_model(card.game), column_state(card)
    options = model.by_roll[int(now.first), :, lattice(model.dice).roll_number(roll)]
    endings = model.endings(state, now, model.may_end_in(state, now, announced_box(card)))
    legal = sorted(set(endings[:, options].ravel().tolist()) - {model.no_ending})
    if card.open and not legal:
        raise InputError(
            say("On this card the dice can be rerolled only after a box is announced."),
            code="needs-announcement",
            fix=say("Say which with {announced}.", announced=Argument("announced")),
        )
    return {ending: column_score(card, ending) for ending in legal}


def column_score(card: Card, ending: int) -> Score:
    model, state = column_model(card.game), column_state(card)
    column, fill = divmod(ending, model.fills)
    upper_bonus, difference = (
        int(part.pays[state[column, place], part.entry[fill]])
        for place, part in enumerate(model.parts, UPPER)
    )
    box, extra = int(model.box_of_ending[ending]), int(model.extra[fill])
    rule = card.game.difference
    own_id = one_column(card.game).boxes[box % model.boxes].id
    return Score(
        box=card.game.boxes[box].id,
        points=int(model.points[fill]),
        joker=bool(model.joker[fill]),
        upper_bonus=upper_bonus,
        extra_bonus=extra if extra and model.whole_bits(state) & model.armed else 0,
        difference=difference,
        times=int(model.times[column]),
        counts=rule is None or own_id not in (rule.high, rule.low),
    )


def total_range(card: Card) -> tuple[int, int]:
    """Bounds on the total of a card that leaves out some points, without extra bonuses."""
    rules, model = card.game, column_model(card.game)
    bonuses = [0, rules.bonus.otherwise, *(tier.points for tier in rules.bonus.tiers)]
    least = min(bonuses) * int(model.times.sum())
    most = (max(bonuses) + int(model.parts[1].pays.max())) * int(model.times.sum())
    for number, (box, held) in enumerate(zip(rules.boxes, card.points, strict=True)):
        if box.id not in card.open:
            column, own = divmod(number, model.boxes)
            possible = points_in_column(rules, number) if held is None else [held]
            counted = model.counted[[model.fill_with[own, points] for points in possible]]
            least += int(model.times[column] * counted.min())
            most += int(model.times[column] * counted.max())
    return least, most
