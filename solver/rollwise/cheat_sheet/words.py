"""A strategy in words, complete enough that two people who follow it make the same moves."""

from __future__ import annotations

from rollwise.base.text import listed
from rollwise.cheat_sheet.conditions import bonus_in_play
from rollwise.cheat_sheet.patterns import Among, Toward
from rollwise.cheat_sheet.strategy import KeepRule, Pars, Strategy
from rollwise.model.budget import budget_of
from rollwise.model.options import options
from rollwise.rules.rules import Rules, upper_count

_TIMES = {2: "double", 3: "triple", 4: "quadruple"}


def sure_sentence(rules: Rules, sure: tuple[int, ...]) -> str:
    boxes = listed((rules.boxes[box].name for box in sure), "or")
    extra = ", or earn an extra bonus" if rules.extra_bonus > 0 else ""
    return f"If the dice would score in {boxes}{extra}: stop."


def rule_sentence(rules: Rules, rule: KeepRule) -> str:
    have, action = rule.pattern.words(rules)
    tests = [*(condition.words(rules) for condition in rule.conditions), have]
    tests = [test for test in dict.fromkeys(tests) if test]
    if not tests:
        return f"With any other roll: {action}."
    # Commas keep "or" inside its own test.
    return f"If {', and '.join(tests)}: {action}."


def keep_notes(rules: Rules, strategy: Strategy) -> list[str]:
    """How to read the keep rules."""
    if not budget_of(rules).has_rerolls:
        return ["This game has no rerolls."]
    notes = [
        "While you have a reroll, follow the first rule that fits, and reroll the other dice. "
        "Start again from the top after each roll.",
        "If no rule fits, reroll every die. If a rule keeps every die, stop.",
        "Where a rule leaves a choice, keep the most dice. Of equal groups keep the higher face",
    ]
    patterns = [rule.pattern for rule in strategy.keep_rules]
    has_sets = any(isinstance(each, Toward | Among) and each.sets[1:] for each in patterns)
    notes[-1] += ", and of equal sets the one listed first." if has_sets else "."
    if sets := [each.sets[0] for each in patterns if isinstance(each, Toward)]:
        example = "-".join(map(str, sets[0]))
        notes.append(f"A set such as {example} takes just one die for each number in it.")
    if rules.wild:
        notes.append(
            f"Whatever these rules say, keep every {rules.wild}, since it is wild. Count "
            f"{rules.wild}s only where a rule asks what the dice make or what margin they have."
        )
    if rules.save_rerolls:
        notes.append("The rerolls that you have left include those that you saved.")
    if rules.bonus_rolls and rules.save_rerolls:
        notes.append("Count your bonus rolls as saved rerolls.")
    elif rules.bonus_rolls:
        notes.append(
            "With no reroll left, use a bonus roll as your last reroll if it is the last turn, or "
            f"if every margin is below {strategy.bonus_margin}."
        )
    if rules.order != "any":
        notes.append("A box is open until it is filled, even if its turn has not come.")
    return notes


def box_notes(rules: Rules, strategy: Strategy) -> list[str]:
    """How to read the pars."""
    assert isinstance(strategy.pars, Pars)
    extra = ", without any bonus," if rules.extra_bonus or rules.bonus.tiers else ""
    notes = [
        "When you stop or have no reroll left, fill the box with the highest margin, even if that "
        "is below 0. Of equal margins, take the box listed first.",
        f"A box's margin is the points that the dice would score there{extra} minus its par. "
        "Only boxes that the game lets you fill now have one.",
    ]
    if rules.order == "forced":
        notes[0] = (
            "When you stop or have no reroll left, fill the next box. "
            "Its par matters only where a rule above asks for a margin."
        )
    if bonus_in_play(rules).any():
        if times := _TIMES.get(strategy.pars.upper_weight):
            notes.append(f"While the bonus is in play, {times} the margin of each upper box.")
        notes.append(_bonus_note(rules))
    return notes


def _bonus_note(rules: Rules) -> str:
    thresholds = listed((tier.threshold for tier in rules.bonus.tiers), "or")
    if any(points[0] for points in options(rules).box_points[: upper_count(rules)]):
        test = f"could still end below {thresholds}, and could also end at that or more"
    else:
        test = f"is below {thresholds}, and the most in each open upper box would get it there"
    return f"The bonus is in play while your upper sum {test}. After that it is settled."
