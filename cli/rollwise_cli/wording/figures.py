"""Figures as text, the same in every front end."""

from __future__ import annotations

from collections.abc import Callable


def percent(chance: float, digits: int = 2) -> str:
    """Never 0% or 100% unless it is so."""
    least = 10.0**-digits
    if 1e-12 < chance < least / 200:
        return f"<{least:.{digits}f}%"
    if 1e-12 < 1 - chance < least / 200:
        return f">{100 - least:.{digits}f}%"
    return f"{100 * chance:.{digits}f}%"


def points(value: float, digits: int = 2, sign: str = "") -> str:
    return f"{round(value, digits) + 0.0:{sign}.{digits}f}"


def figure(has_card: bool) -> Callable[..., str]:
    """How a value is shown: in points, or as a percentage of the pot."""
    return points if has_card else lambda share, **how: f"{points(100 * share, **how)}%"
