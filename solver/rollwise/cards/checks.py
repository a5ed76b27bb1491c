"""Whether a card that someone wrote could have come from play."""

from __future__ import annotations

from dataclasses import replace

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, Listing, one_of, say
from rollwise.cards.card import (
    Card,
    box_points,
    boxes_total,
    could_hold,
    most_saved,
    possible_uppers,
    upper_bonus,
)
from rollwise.cards.columns import total_range
from rollwise.rules.describe import ORDER_RULES, box_name
from rollwise.rules.files import built_in_rules
from rollwise.rules.rules import (
    Rules,
    alike_box,
    boxes_before,
    column_boxes,
    columns_of,
    has_columns,
    order_at,
    upper_count,
)


def checked(card: Card, upper: int | None, total: int | None, is_short: bool) -> Card:
    """The card with its sums, given or worked out. `is_short` says that it lists its open boxes."""
    _check_order(card)
    _check_saved(card)
    _check_bonus_rolls(card)
    _check_extra_bonus(card)
    card = replace(card, upper=_upper(card, upper))
    return replace(card, total=_total(card, total, is_short))


def check_points(rules: Rules, box: int, points: int) -> None:
    possible = box_points(rules, box)
    if points in possible:
        return
    has_extra = rules.extra_bonus and box in _alike_boxes(rules) and points > possible[-1]
    raise InputError(
        say(
            "{box} cannot hold {points} in {game}: it is {possible}.",
            box=box_name(rules.boxes[box]),
            points=points,
            game=rules.name,
            possible=_spans(possible),
        ),
        code="impossible-points",
        fix=say("Give extra bonuses apart, as extra-bonus=N.") if has_extra else None,
    )


def _spans(numbers: list[int]) -> Listing:
    """Sorted numbers as a choice: "0 or 5 to 30"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    choices: list[object] = []
    for run in runs:
        if len(run) > 2:
            choices.append(say("{low} to {high}", low=run[0], high=run[-1]))
        else:
            choices += run
    return one_of(choices)


def _check_order(card: Card) -> None:
    rules = card.game
    for number, box in enumerate(rules.boxes):
        if box.id in card.open:
            continue
        skipped = [n for n in boxes_before(rules, number) if rules.boxes[n].id in card.open]
        if skipped:
            raise InputError(
                say(
                    "{box} cannot be filled while {skipped} is open in {game}. {rule}",
                    box=box_name(rules.boxes[number]),
                    skipped=box_name(rules.boxes[skipped[0]]),
                    rule=ORDER_RULES[order_at(rules, number)],
                    game=rules.name,
                ),
                code="filled-out-of-order",
            )
        has_scored = card.points[number] not in (None, box.miss)
        if not (box.after and has_scored):
            continue
        alike = _alike_boxes(rules)[number // len(column_boxes(rules))]
        if max(could_hold(card)[alike]) <= 0:
            raise InputError(
                say(
                    "{box} can only hold {points} until {first} holds points.",
                    box=box_name(rules.boxes[number]),
                    points=box.miss,
                    first=box_name(rules.boxes[alike]),
                ),
                code="scored-too-soon",
            )


def _check_saved(card: Card) -> None:
    rules = card.game
    if card.saved and not rules.save_rerolls:
        raise InputError(
            say("{game} does not save rerolls.", game=rules.name),
            code="no-saved-rerolls",
            fix=say("Leave saved out of the card."),
        )
    most = most_saved(card)
    if not 0 <= card.saved <= most:
        raise InputError(
            say(
                "saved cannot be {saved}: the turns so far can save 0 to {most}.",
                saved=card.saved,
                most=most,
            ),
            code="impossible-saved",
        )


def _check_bonus_rolls(card: Card) -> None:
    rules = card.game
    if card.bonus_rolls and not rules.bonus_rolls:
        raise InputError(
            say("{game} has no bonus rolls.", game=rules.name),
            code="no-bonus-rolls",
            fix=say(
                "Name the game with {argument}: {games}.",
                argument=Argument("game"),
                games=one_of(game.id for game in built_in_rules() if game.bonus_rolls),
            ),
        )
    if not 0 <= card.bonus_rolls <= rules.bonus_rolls:
        raise InputError(
            say(
                "bonus-rolls cannot be {given}: a player of {game} has 0 to {most} in hand.",
                given=card.bonus_rolls,
                game=rules.name,
                most=rules.bonus_rolls,
            ),
            code="impossible-bonus-rolls",
        )


def _alike_boxes(rules: Rules) -> range:
    """The box for all alike in each column."""
    alike = alike_box(rules)
    return range(0) if alike is None else range(alike, len(rules.boxes), len(column_boxes(rules)))


def _most_extra(card: Card) -> int:
    """Every filled box but those for all alike may have earned an extra bonus."""
    rules, alike = card.game, _alike_boxes(card.game)
    if not rules.extra_bonus or any(max(could_hold(card)[box]) <= 0 for box in alike):
        return 0
    times = max(column.times for column in columns_of(rules))
    return rules.extra_bonus * times * (card.turn - 1 - len(alike))


def _check_extra_bonus(card: Card) -> None:
    rules, extra = card.game, card.extra_bonus
    if not extra:
        return
    if not rules.extra_bonus:
        raise InputError(
            say("{game} has no extra bonus.", game=rules.name),
            code="no-extra-bonus",
            fix=say(
                "Name the game with {argument}: {games}.",
                argument=Argument("game"),
                games=one_of(game.id for game in built_in_rules() if game.extra_bonus),
            ),
        )
    if extra % rules.extra_bonus or not 0 <= extra <= _most_extra(card):
        raise InputError(
            say(
                "extra-bonus cannot be {points} on this card: it is {each} for each box "
                "filled with {dice} alike after their own box has scored.",
                points=extra,
                each=rules.extra_bonus,
                dice=rules.dice,
            ),
            code="impossible-extra-bonus",
        )


def _upper(card: Card, given: int | None) -> int | None:
    if card.game.columns:
        if given is not None:
            raise InputError(
                say("In {game}, each column has an upper sum of its own.", game=card.game.name),
                code="upper-in-columns",
                fix=say("Give the points of the upper boxes instead."),
            )
        return None
    possible = possible_uppers(card)
    if given is not None and given not in possible:
        raise InputError(
            say(
                "upper cannot be {upper}: the filled upper boxes add up to {possible}.",
                upper=given,
                possible=_spans(possible),
            ),
            code="impossible-upper",
        )
    return possible[0] if len(possible) == 1 else given


def _total(card: Card, given: int | None, is_short: bool) -> int | None:
    shows_every_box = card.points.count(None) == len(card.open)
    if shows_every_box and (given is None or not is_short):
        total = boxes_total(card)
        if given not in (None, total):
            raise InputError(
                say("total is {given}, but the boxes add up to {total}.", given=given, total=total),
                code="total-differs",
                fix=say(
                    "Correct it, or list the open boxes with open= (open=none for a finished card)."
                ),
            )
        return total
    least, most = _total_range(card)
    if given is not None and not least <= given <= most:
        raise InputError(
            say(
                "total cannot be {given}: the filled boxes and bonuses make {least} to {most}.",
                given=given,
                least=least,
                most=most,
            ),
            code="impossible-total",
        )
    return given


def _total_range(card: Card) -> tuple[int, int]:
    """The least and the most that a card in short form can have scored."""
    if has_columns(card.game):
        least, most = total_range(card)
        return least + card.extra_bonus, most + _most_extra(card)
    subtotals = possible_uppers(card) if card.upper is None else [card.upper]
    with_bonus = [subtotal + upper_bonus(replace(card, upper=subtotal)) for subtotal in subtotals]
    least, most = min(with_bonus) + card.extra_bonus, max(with_bonus) + _most_extra(card)
    uppers = upper_count(card.game)
    for points, possible in zip(card.points[uppers:], could_hold(card)[uppers:], strict=True):
        # A box that is filled but not given may have been counted as 0.
        least += min(*possible, 0) if points is None else points
        most += max(*possible, 0) if points is None else points
    return least, most
