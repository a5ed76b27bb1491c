"""Figures as a player reads them: rounded, but still numbers, for a voice to write."""

from __future__ import annotations

import math
from collections.abc import Callable

from rollwise.base.sentences import Figure, Sentence, say
from rollwise.model.ties import CHANCE_TIE

Shown = Figure | Sentence

_UNSURE = 1e-6


def points(value: float, digits: int = 2, sign: str = "") -> Figure:
    # Adding 0.0 turns -0.0 into 0.0.
    return Figure(round(value, digits) + 0.0, f"{sign}.{digits}f")


def share(value: float, digits: int = 2, sign: str = "") -> Figure:
    return Figure(round(value, digits + 2) + 0.0, f"{sign}.{digits}%")


def percent(chance: float, digits: int = 2) -> Shown:
    """A chance, which is never shown as 0% or 100% unless it is so."""
    shown, step = share(chance, digits), 10.0 ** -(digits + 2)
    if shown.amount == 0 and chance > CHANCE_TIE:
        return say("<{figure}", figure=share(step, digits))
    if shown.amount == 1 and chance < 1 - CHANCE_TIE:
        return say(">{figure}", figure=share(1 - step, digits))
    return shown


def chance_within(chance: float, margin: float | None) -> Shown:
    """A chance, which has a margin if it is an estimate. That is never shown as 0% or 100%."""
    if margin is None:
        return percent(chance)
    return percent(min(max(chance, _UNSURE), 1 - _UNSURE), digits_within(margin))


def digits_within(margin: float) -> int:
    """The decimals of a percentage that such a margin leaves any meaning."""
    return 0 if margin > 0.005 else 1


def show_margin(margin: float) -> Figure:
    """Rounded up, so that it stays true."""
    digits = 0 if margin > 0.02 else 1
    return share(math.ceil(round(margin * 10 ** (digits + 2), 6)) / 10 ** (digits + 2), digits)


def often(chance: float) -> Shown:
    """A chance in whole percents, unless it is close to never or to always."""
    is_plain = 0.02 <= chance <= 0.99 or min(chance, 1 - chance) <= CHANCE_TIE
    return percent(chance, 0 if is_plain else 1)


def figure(has_card: bool) -> Callable[..., Figure]:
    """How a value is shown: in points, or as a share of the pot."""
    return points if has_card else share


def show_loss(loss: float, show: Callable[[float], Figure]) -> Shown:
    """A loss, which is never shown as nothing unless it is so."""
    if loss and show(loss) == show(0):
        return say("<{figure}", figure=least(show))
    return show(loss)


def least(show: Callable[[float], Figure]) -> Figure:
    """The smallest figure above 0 that can be shown so."""
    return next(shown for power in range(-6, 1) if (shown := show(10.0**power)).amount)


def apart(
    show: Callable[[float, int], Shown], one: float, other: float, digits: int
) -> tuple[Shown, Shown]:
    """Two values, with so many decimals or as many more as it takes to tell them apart."""
    enough = (more for more in range(digits, 5) if show(one, more) != show(other, more))
    digits = next(enough, digits)
    return show(one, digits), show(other, digits)
