"""Rules in words."""

from __future__ import annotations

from rollwise.rules.boxes import KINDS, Box
from rollwise.rules.hands import HouseRules, ranks
from rollwise.rules.rules import Rules, alike_box, upper_count
from rollwise.text import counted, listed

_JOKERS = {
    "forced": "must go in its own upper box if that is open. If not, it must go in an open lower "
    "box, as a joker that meets whatever the box needs. With none open, it scores 0 in an "
    "upper box.",
    "free": "may go in any open box. If its own upper box is filled, it is a joker that meets "
    "whatever a lower box needs.",
}


def summary(rules: Rules) -> str:
    parts = [counted(rules.dice, "die", "dice"), counted(len(rules.boxes), "box", "boxes")]
    parts += [f"{rules.bonus_points} at {rules.bonus_threshold}"] if rules.bonus_points else []
    parts += [f"extra {rules.extra_bonus}"] if rules.extra_bonus else []
    return ", ".join(parts + ([f"{rules.joker} joker"] if rules.joker != "none" else []))


def box_words(box: Box) -> tuple[str, str]:
    """What the box needs, and what it pays."""
    pays: dict[int | str, str] = {"sum": "all the dice", "matching": "those dice"}
    return KINDS[box.kind].words(box), pays.get(box.points, str(box.points))


def sentences(rules: Rules) -> list[str]:
    """The turn, and then each bonus."""
    found = [
        f"{counted(rules.dice, 'die', 'dice')} and up to {counted(rules.rolls, 'roll')} a turn. "
        "Each turn fills one box, with 0 if the roll misses it. The highest total wins."
    ]
    if rules.bonus_points:
        uppers = listed(box.name for box in rules.boxes[: upper_count(rules)])
        found.append(
            f"Upper bonus: {rules.bonus_points} when {uppers} add up to {rules.bonus_threshold}."
        )
    alike = rules.boxes[alike_box(rules) or 0].name
    if rules.extra_bonus:
        found.append(
            f"Extra bonus: {rules.extra_bonus} for {rules.dice} alike while {alike} holds points."
        )
    if rules.joker != "none":
        found.append(f"Joker: once {alike} is filled, {rules.dice} alike {_JOKERS[rules.joker]}")
    return found if found[1:] else [*found, "There is no bonus and no joker."]


def classic_poker() -> list[str]:
    return [
        "Five dice show 9, 10, J, Q, K and A. Each player in turn has up to three rolls.",
        f"The best hand wins: {', '.join(ranks(HouseRules())[::-1])}. Equal hands split the pot.",
        "Within a rank the groups count first, by size and then by face, and then the spare dice.",
    ]
