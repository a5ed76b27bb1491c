"""Rules in words."""

from __future__ import annotations

from rollwise.base.text import counted, listed
from rollwise.rules.boxes import KINDS, Box
from rollwise.rules.rules import Rules, alike_box, upper_count

_JOKERS = {
    "forced": "must go in its own upper box if that is open. If not, it must go in an open lower "
    "box, as a joker that meets whatever the box needs. With none open, it scores 0 in an "
    "upper box.",
    "free": "may go in any open box. If its own upper box is filled, it is a joker that meets "
    "whatever a lower box needs.",
    "maximum": "may go in any open box, and scores the most that the box can hold.",
}
ORDER_WORDS = {
    "forced": "boxes are filled from the top of the card down",
    "upper-first": "all upper boxes are filled before any lower one",
}


def summary(rules: Rules) -> str:
    """The size of the game, and a few words for each rule that sets it apart."""
    tiers = rules.bonus.tiers
    parts = {
        counted(rules.dice, "die", "dice"): True,
        counted(rules.rolls, "roll"): rules.rolls != 3,
        counted(len(rules.boxes), "box", "boxes"): True,
        f"{rules.bonus_points} at {rules.bonus_threshold}": rules.bonus_points and not tiers[1:],
        f"{len(tiers)} bonus tiers": tiers[1:],
        f"extra {rules.extra_bonus}": rules.extra_bonus,
        f"{rules.joker} joker": rules.joker != "none",
        f"{rules.order} order": rules.order != "any",
        "saved rerolls": rules.save_rerolls,
        "first-roll scores": any(box.first_roll for box in rules.boxes),
    }
    return ", ".join(words for words, applies in parts.items() if applies)


def box_words(box: Box) -> tuple[str, str]:
    """What the box needs, and what it pays."""
    needs = KINDS[box.kind].words(box)
    if box.total:
        total = "a total of " + " to ".join(map(str, dict.fromkeys(box.total)))
        needs = total if box.kind == "any" else f"{needs}, with {total}"
    if box.after:
        needs += f", after {box.after}"
    words: dict[int | str, str] = {"sum": "all the dice", "matching": "those dice"}
    pays = words.get(box.points, str(box.points)) + _added(box.plus)
    if box.first_roll:
        times = f" x {box.first_roll.times}" if box.first_roll.times != 1 else ""
        pays += f",{times}{_added(box.first_roll.plus)} on the first roll"
    return needs, pays + (f"; {box.miss} if missed" if box.miss else "")


def _added(points: int) -> str:
    return f" {'-' if points < 0 else '+'} {abs(points)}" if points else ""


def sentences(rules: Rules) -> list[str]:
    """The turn, and then each further rule."""
    missed = "even if" if any(box.miss for box in rules.boxes) else "with 0 if"
    found = [
        f"{counted(rules.dice, 'die', 'dice')} and up to {counted(rules.rolls, 'roll')} a turn. "
        f"Each turn fills one box, {missed} the roll misses it. The highest total wins."
    ]
    if rules.order in ORDER_WORDS:
        found.append(f"{ORDER_WORDS[rules.order].capitalize()}.")
    if rules.save_rerolls:
        found.append("Rerolls that a turn does not use are saved for any later turn.")
    if rules.wild:
        found.append(f"A die that shows {rules.wild} is wild: it may be read as any face.")
    bonuses = _bonus_sentences(rules)
    return found + (bonuses or ["There is no bonus and no joker."])


def _bonus_sentences(rules: Rules) -> list[str]:
    found, alike = [], rules.boxes[alike_box(rules) or 0].name
    if rules.bonus.tiers:
        uppers = listed(box.name for box in rules.boxes[: upper_count(rules)])
        parts = [f"{rules.bonus_points} when {uppers} add up to {rules.bonus_threshold}"]
        parts += [f"{tier.points} instead at {tier.threshold}" for tier in rules.bonus.tiers[1:]]
        parts += [f"{rules.bonus.otherwise} if they end lower"] if rules.bonus.otherwise else []
        if not rules.bonus_points and not rules.bonus.tiers[1:]:
            parts = [f"{rules.bonus.otherwise} if {uppers} end below {rules.bonus_threshold}"]
        found.append(f"Upper bonus: {'; '.join(parts)}.")
    if rules.extra_bonus:
        found.append(
            f"Extra bonus: {rules.extra_bonus} for {rules.dice} alike while {alike} holds points."
        )
    if rules.joker != "none":
        when = (
            f"while {alike} holds points" if rules.joker == "maximum" else f"once {alike} is filled"
        )
        found.append(f"Joker: {when}, {rules.dice} alike {_JOKERS[rules.joker]}")
    return found
