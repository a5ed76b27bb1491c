"""What a simple sheet may say, and its words. They ask for no sums, and can be translated."""

from __future__ import annotations

from rollwise.base.sentences import Sentence, one_of, say
from rollwise.cheat_sheet.conditions import AnyOpen, Condition, IsNext
from rollwise.cheat_sheet.patterns import (
    Alike,
    AlikeForUpper,
    Among,
    ForNextUpper,
    Made,
    Pairs,
    Pattern,
    Toward,
)
from rollwise.cheat_sheet.strategy import KeepRule
from rollwise.model.budget import budget_of
from rollwise.model.options import options
from rollwise.rules.describe import box_name
from rollwise.rules.lattice import FACES, Dice
from rollwise.rules.names import find_box
from rollwise.rules.rules import Rules


def allows(part: Pattern | Condition) -> bool:
    match part:
        case Alike(faces=faces) | AlikeForUpper(faces=faces):
            return len(faces) == len(FACES)
        case Pairs(least=least, lowest=lowest):
            return (least, lowest) == (2, 1)
        case AnyOpen(boxes=boxes, wanted=wanted):
            return wanted and len(boxes) <= 2
        case Among(least=least, sets=sets):
            return least == len(sets) == 1
    return isinstance(part, Toward | Made | ForNextUpper | IsNext)


def sure_sentence(rules: Rules, sure: tuple[int, ...]) -> Sentence:
    boxes = one_of(box_name(rules.boxes[box]) for box in sure)
    if rules.extra_bonus > 0:
        return say("Stop if the dice would score in {boxes}, or earn an extra bonus.", boxes=boxes)
    return say("Stop if the dice would score in {boxes}.", boxes=boxes)


def rule_sentence(rules: Rules, rule: KeepRule) -> Sentence:
    advice = _pattern_sentence(rules, rule.pattern)
    if not rule.conditions:
        return advice
    [condition] = rule.conditions
    assert isinstance(condition, AnyOpen | IsNext)
    boxes = one_of(box_name(rules.boxes[box]) for box in condition.boxes)
    if isinstance(condition, IsNext):
        return say("When the turn is for {boxes}: {advice}", boxes=boxes, advice=advice)
    return say("While {boxes} is open: {advice}", boxes=boxes, advice=advice)


def _pattern_sentence(rules: Rules, pattern: Pattern) -> Sentence:
    match pattern:
        case Alike(least=1):
            return say("Keep the face that you have most of.")
        case Alike(least=least):
            return say("Keep {least} or more alike.", least=least)
        case AlikeForUpper(least=1):
            return say("Of the faces whose upper box is open, keep the one that you have most of.")
        case AlikeForUpper(least=least):
            return say("Keep {least} or more alike if their upper box is open.", least=least)
        case ForNextUpper():
            return say("Keep only the dice for the first open upper box.")
        case Pairs():
            return say("Keep two pairs, with any more dice of their faces.")
        case Toward(least=least, sets=sets) if all(len(some) == least for some in sets):
            return say("Keep {sets}.", sets=one_of(map(_dashed, sets)))
        case Toward(least=least, sets=sets):
            listing = one_of(map(_dashed, sets))
            return say("Keep {least} or more of {sets}.", least=least, sets=listing)
        case Among(sets=[faces]):
            return say("Keep every {faces}.", faces=one_of(faces))
        case Made(box=box):
            return say(
                "Stop if {box} is open and the dice make it.", box=box_name(rules.boxes[box])
            )
    raise AssertionError(pattern)


def _dashed(dice: Dice) -> str:
    return "-".join(map(str, dice))


def keep_notes(rules: Rules) -> list[Sentence]:
    if not budget_of(rules).has_rerolls:
        return [say("This game has no rerolls.")]
    notes = [
        say("After each roll, follow the first rule that fits, and reroll the other dice."),
        say("If none fits, reroll everything. If you keep every die, stop."),
        say("Given a choice, keep the most dice, then the higher face or the set named first."),
    ]
    if rules.wild:
        notes.append(say("Always keep every {face}, which is wild.", face=rules.wild))
    if rules.bonus_rolls and not rules.save_rerolls:
        notes.append(say("Use a bonus roll when no box to take fits, or in the last turn."))
    return notes


def box_notes() -> list[Sentence]:
    return [
        say("At the end of the turn, take the first of these boxes that is open and fits."),
        say("If none fits, use up the first open one of these, whatever it scores."),
    ]


def wanted_line(rules: Rules, id: str, least: int) -> Sentence:
    number = find_box(rules, id)
    box = rules.boxes[number]
    scores = [points for points in options(rules).box_points[number] if points > box.miss]
    if least <= min(scores, default=least) and box.kind not in ("face", "any"):
        return say("{box}, if the dice score there", box=box_name(box))
    return say("{box} for {points} or more", box=box_name(box), points=least)
