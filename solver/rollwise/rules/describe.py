"""Rules in words."""

from __future__ import annotations

from collections.abc import Iterator

from rollwise.base.sentences import BoxName, Sentence, all_of, say, say_counted, verbatim
from rollwise.rules.boxes import KINDS, PIPS, Box
from rollwise.rules.rules import Column, Rules, alike_box, boxes_before, column_boxes, upper_count

#: Each order but "any", as a whole sentence.
ORDER_RULES = {
    "forced": say("Boxes are filled from the top of the card down."),
    "upper-first": say("All upper boxes are filled before any lower one."),
    "upward": say("Boxes are filled from the bottom of the card up."),
    "lower-first": say("All lower boxes are filled before any upper one."),
}
_ORDER_TRAITS = {
    "forced": say("forced order"),
    "upper-first": say("upper-first order"),
    "upward": say("upward order"),
    "lower-first": say("lower-first order"),
}
_JOKER_TRAITS = {
    "forced": say("forced joker"),
    "free": say("free joker"),
    "maximum": say("maximum joker"),
}


def box_name(box: Box) -> BoxName:
    return BoxName(box.id, box.name)


def traits(rules: Rules) -> Iterator[Sentence]:
    """The size of the game, and a few words for each rule that sets it apart."""
    yield _dice(rules.dice)
    if rules.count not in (None, rules.dice):
        yield say("{counted} counted", counted=rules.count)
    if rules.rolls != 3:
        yield _rolls(rules.rolls)
    if rules.last_turn_rolls:
        yield say("{rolls} in the last turn", rolls=_rolls(rules.last_turn_rolls))
    yield say_counted("{count} box", "{count} boxes", len(column_boxes(rules)))
    if rules.columns:
        yield say_counted("{count} column", "{count} columns", len(rules.columns))
    if len(rules.bonus.tiers) > 1:
        yield say_counted("{count} bonus tier", "{count} bonus tiers", len(rules.bonus.tiers))
    elif rules.bonus_points:
        yield say(
            "{points} at {threshold}", points=rules.bonus_points, threshold=rules.bonus_threshold
        )
    if rules.difference:
        yield say("a difference")
    if rules.extra_bonus:
        yield say("extra {points}", points=rules.extra_bonus)
    if rules.joker != "none":
        yield _JOKER_TRAITS[rules.joker]
    if rules.order != "any":
        yield _ORDER_TRAITS[rules.order]
    if rules.save_rerolls:
        yield say("saved rerolls")
    if rules.bonus_rolls:
        yield say_counted("{count} bonus roll", "{count} bonus rolls", rules.bonus_rolls)
    if any(box.first_roll for box in rules.boxes):
        yield say("first-roll scores")


def _dice(count: int) -> Sentence:
    return say_counted("{count} die", "{count} dice", count)


def _rolls(count: int) -> Sentence:
    return say_counted("{count} roll", "{count} rolls", count)


def box_needs(rules: Rules, box: Box) -> Sentence:
    """Such as "3 alike and 2 alike, of different faces"."""
    needs = KINDS[box.kind].words(box)
    if box.total:
        least, most = box.total
        total = say("a total of {total}", total=least)
        if least < most:
            total = say("a total of {least} to {most}", least=least, most=most)
        needs = (
            total if box.kind == "any" else say("{needs}, with {total}", needs=needs, total=total)
        )
    if box.after:
        needs = say("{needs}, after {box}", needs=needs, box=_named(rules, box.after))
    return needs


def _named(rules: Rules, id: str) -> BoxName:
    return next(box_name(box) for box in column_boxes(rules) if box.id == id)


def box_pays(box: Box) -> Sentence:
    """Such as "all the dice + 15"."""
    if box.points == "sum":
        pays = say("the dice that count") if box.counting.dice else say("all the dice")
    else:
        pays = say("those dice") if box.points == "matching" else verbatim(box.points)
    if box.plus:
        pays = say("{points} {change}", points=pays, change=_arithmetic(1, box.plus))
    if box.first_roll:
        change = _arithmetic(box.first_roll.times, box.first_roll.plus)
        pays = say("{points}, {change} on the first roll", points=pays, change=change)
    if box.miss:
        pays = say("{points}; {miss} if missed", points=pays, miss=box.miss)
    return pays


def _arithmetic(times: int, plus: int) -> str:
    steps = [f"x {times}"] if times != 1 else []
    if plus:
        steps.append(f"- {-plus}" if plus < 0 else f"+ {plus}")
    return " ".join(steps)


def rule_sentences(rules: Rules) -> list[Sentence]:
    """The turn, and then each further rule."""
    bonuses = [*_upper_bonus(rules), *_all_alike(rules)]
    return [
        _turn(rules),
        *_further_rules(rules),
        *_difference(rules),
        *(bonuses or [say("There is no bonus and no joker.")]),
    ]


def _turn(rules: Rules) -> Sentence:
    dice, rolls = _dice(rules.dice), _rolls(rules.rolls)
    if any(box.miss for box in rules.boxes):
        return say(
            "{dice} and up to {rolls} a turn. "
            "Each turn fills one box, even if the roll misses it. The highest total wins.",
            dice=dice,
            rolls=rolls,
        )
    return say(
        "{dice} and up to {rolls} a turn. "
        "Each turn fills one box, with 0 if the roll misses it. The highest total wins.",
        dice=dice,
        rolls=rolls,
    )


def _further_rules(rules: Rules) -> Iterator[Sentence]:
    if rules.count and rules.count < rules.dice:
        yield say_counted(
            "Only {count} of the dice counts: a box reads the one that scores most in it.",
            "Only {count} of the dice count: a box reads those that score most in it.",
            rules.count,
        )
    if rules.last_turn_rolls:
        yield say("A player's last turn has up to {rolls}.", rolls=_rolls(rules.last_turn_rolls))
    if rules.columns:
        yield from _columns(rules)
    elif rules.order != "any":
        yield ORDER_RULES[rules.order]
    if rules.save_rerolls:
        yield say("Rerolls that a turn does not use are saved for any later turn.")
    if rules.bonus_rolls:
        yield say_counted(
            "Each player has {count} bonus roll for the whole game: one more reroll, after any "
            "turn's free ones. It is worth nothing at the end.",
            "Each player has {count} bonus rolls for the whole game: more rerolls, after any "
            "turn's free ones, and any number in one turn. They are worth nothing at the end.",
            rules.bonus_rolls,
        )
    if rules.face_values != PIPS:
        yield say(
            "Where dice are added up, the faces from lowest to highest are worth {values}.",
            values=all_of(rules.face_values),
        )
    if rules.wild:
        yield say("A die that shows {face} is wild: it may be read as any face.", face=rules.wild)


def _columns(rules: Rules) -> Iterator[Sentence]:
    yield say_counted(
        "The card has {count} column: {columns}.",
        "The card has {count} columns: {columns}. Each has all the boxes, and is scored by itself.",
        len(rules.columns),
        columns=all_of(column.name for column in rules.columns),
    )
    for column in rules.columns:
        for rule in column_rules(rules, column):
            yield say("{column}: {rule}", column=column.name, rule=rule)


def column_rules(rules: Rules, column: Column) -> Iterator[Sentence]:
    """What sets a column apart from a free one."""
    order = column.order or rules.order
    if order != "any":
        yield ORDER_RULES[order]
    if column.times != 1:
        yield say("All that it earns is multiplied by {times}.", times=column.times)
    if column.announce:
        yield say(
            "A box is filled with the first roll, or is announced straight after that roll. "
            "The turn must then end in that box."
        )
    if column.rolls:
        yield say("A box is missed if the turn took more than {rolls}.", rolls=_rolls(column.rolls))


def _difference(rules: Rules) -> Iterator[Sentence]:
    if rules.difference is None:
        return
    high, low = _named(rules, rules.difference.high), _named(rules, rules.difference.low)
    if rules.difference.times:
        yield say(
            "Difference: {high} and {low} add nothing themselves. Once they and {times} are "
            "filled, {high} minus {low} is multiplied by the points in {times}, and is earned "
            "if it is above 0.",
            high=high,
            low=low,
            times=_named(rules, rules.difference.times),
        )
    else:
        yield say(
            "Difference: {high} and {low} add nothing themselves. Once both are filled, "
            "{high} minus {low} is earned if it is above 0.",
            high=high,
            low=low,
        )
    if rules.wild or rules.count not in (None, rules.dice):
        yield say("{low} reads the dice that score least in it.", low=low)


def _upper_bonus(rules: Rules) -> Iterator[Sentence]:
    if not rules.bonus.tiers:
        return
    (threshold, points), *higher = rules.bonus.tiers
    boxes, otherwise = (
        all_of(map(box_name, column_boxes(rules)[: upper_count(rules)])),
        rules.bonus.otherwise,
    )
    if not points and not higher:
        yield say(
            "Upper bonus: {points} if {boxes} end below {threshold}.",
            points=otherwise,
            boxes=boxes,
            threshold=threshold,
        )
        return
    terms = say(
        "{points} when {boxes} add up to {threshold}",
        points=points,
        boxes=boxes,
        threshold=threshold,
    )
    for tier in higher:
        terms = say("{terms}; {points} instead at {threshold}", terms=terms, **tier._asdict())
    if otherwise:
        terms = say("{terms}; {points} if they end lower", terms=terms, points=otherwise)
    yield say("Upper bonus: {terms}.", terms=terms)


def _all_alike(rules: Rules) -> Iterator[Sentence]:
    dice, box = rules.dice, box_name(column_boxes(rules)[alike_box(rules) or 0])
    if rules.extra_bonus:
        yield say(
            "Extra bonus: {points} for {dice} alike while {box} holds points.",
            points=rules.extra_bonus,
            dice=dice,
            box=box,
        )
    if rules.joker == "forced":
        yield say(
            "Joker: once {box} is filled, {dice} alike must go in its own upper box if that is "
            "open. If not, it must go in an open lower box, as a joker that meets whatever the "
            "box needs. With none open, it scores 0 in an upper box.",
            box=box,
            dice=dice,
        )
        if upper_count(rules) and alike_box(rules) in boxes_before(rules, 0):
            yield say("While the order bars its own upper box, such a roll scores as usual.")
    elif rules.joker == "free":
        yield say(
            "Joker: once {box} is filled, {dice} alike may go in any open box. If its own upper "
            "box is filled, it is a joker that meets whatever a lower box needs.",
            box=box,
            dice=dice,
        )
    elif rules.joker == "maximum":
        yield say(
            "Joker: while {box} holds points, {dice} alike may go in any open box, and scores "
            "the most that the box can hold.",
            box=box,
            dice=dice,
        )
    if len(rules.columns) > 1 and rules.extra_bonus:
        yield say(
            "The extra bonus needs points in {box} in every column, and is multiplied like the "
            "box that takes the roll.",
            box=box,
        )
    if len(rules.columns) > 1 and rules.joker != "none":
        yield say("For the joker, a box is filled only once it is filled in every column.")
