"""Checks of a rule file's keys against each other."""

from __future__ import annotations

from collections.abc import Iterator

from rollwise.base.sentences import Sentence, one_of, say
from rollwise.base.text import quoted
from rollwise.rules.boxes import Box, extreme_points, points_by_roll
from rollwise.rules.keys import MAX_POINTS, bad_rule
from rollwise.rules.rules import (
    Rules,
    alike_box,
    column_boxes,
    columns_of,
    has_columns,
    upper_count,
)


def check_together(rules: Rules) -> None:
    """Refuse keys that contradict each other, and mixes that are not solved."""
    if rules.count and rules.count > rules.dice:
        raise bad_rule(
            say("count is {count}, but dice is only {dice}.", count=rules.count, dice=rules.dice),
            say("Set count = false to let all the dice count."),
        )
    if rules.extra_bonus or rules.joker != "none":
        _check_jokers(rules)
    has_single_rolls = 1 in (rules.rolls, rules.last_turn_rolls)
    if rules.bonus_rolls and has_single_rolls and any(box.first_roll for box in rules.boxes):
        # With no rolls left either way, a position would not tell a first roll from a bonus roll.
        raise bad_rule(
            say("bonus-rolls cannot be combined with first-roll where a turn has only one roll."),
            say("Give each turn two rolls or more, or set bonus-rolls = 0."),
            "bonus-rolls-with-one-roll",
        )
    if has_columns(rules):
        _check_columns(rules)
    for box in rules.boxes:
        _check_box(rules, box)


def _check_columns(rules: Rules) -> None:
    own_key = "columns" if rules.columns else "difference"
    for key, is_set, off in (
        ("save-rerolls", rules.save_rerolls, "false"),
        ("bonus-rolls", rules.bonus_rolls, "0"),
    ):
        if is_set:
            raise bad_rule(
                say("{key} together with {other} is not solved.", key=key, other=own_key),
                say("Set {key} = {value}.", key=key, value=off),
                "carried-rolls-with-columns",
            )
    # Such a joker could be forced into a box that its column does not allow.
    for column in columns_of(rules):
        is_limited = column.announce or (column.order or rules.order) != "any"
        if is_limited and rules.joker == "forced":
            raise bad_rule(
                say(
                    'With {key}, joker = "forced" is not solved beside an order or announce.',
                    key=own_key,
                ),
                say('Set joker = "free".'),
                "forced-joker-with-columns",
            )


def _check_jokers(rules: Rules) -> None:
    turn_off = say('Set joker = "none" and extra-bonus = 0.')
    if rules.wild:
        cause = say("wild cannot be combined with a joker or an extra-bonus.")
        raise bad_rule(cause, turn_off, "joker-not-possible")
    if rules.count not in (None, rules.dice):
        cause = say("count cannot be combined with a joker or an extra-bonus.")
        raise bad_rule(cause, turn_off, "joker-not-possible")
    if alike_box(rules) is None:
        raise bad_rule(
            say(
                "joker and extra-bonus need a box for all dice alike (groups = [{dice}]).",
                dice=rules.dice,
            ),
            say('Add one, or set joker = "none" and extra-bonus = 0.'),
            "joker-without-its-box",
        )


def _check_box(rules: Rules, box: Box) -> None:
    points = max(extreme_points(box, rules.dice), key=abs)
    if abs(points) > MAX_POINTS:
        raise bad_rule(
            say(
                "boxes.{id} could score {points:,}, "
                "but a box scores from {least:,} to {most:,} in all.",
                id=box.id,
                points=points,
                least=-MAX_POINTS,
                most=MAX_POINTS,
            ),
            say("Change its points, plus or first-roll."),
        )
    alike = alike_box(rules)
    if box.after and (alike is None or not box.id != box.after == rules.boxes[alike].id):
        raise bad_rule(
            say(
                "boxes.{id}.after can only name another box, the one for all dice alike "
                "(groups = [{dice}]), not {given}.",
                id=box.id,
                dice=rules.count or rules.dice,
                given=quoted(box.after),
            )
        )


def impossible_rules(rules: Rules) -> Iterator[Sentence]:
    """Rules that no roll can ever meet. The game can still be played."""
    scores = {box: points_by_roll(box, rules.dice, rules.wild) for box in column_boxes(rules)}
    dead = [box.id for box, points in scores.items() if (points == min(box.miss, 0)).all()]
    if dead:
        yield say("no roll can score in {boxes}.", boxes=one_of(dead))
    uppers = rules.boxes[: upper_count(rules)]
    most = sum(points_by_roll(box, rules.dice, rules.wild, True).max() for box in uppers)
    if rules.bonus.tiers and most < rules.bonus.tiers[-1].threshold:
        yield say(
            "the upper boxes cannot reach {threshold}.", threshold=rules.bonus.tiers[-1].threshold
        )
