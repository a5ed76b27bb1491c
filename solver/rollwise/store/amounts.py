"""Sizes and times as values in a sentence: each reads as words, and keeps its number."""

from __future__ import annotations

import math

from rollwise.base.sentences import Figure, Sentence, Worded, say

_SIZES = [("PB", 1e15), ("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)]
_MINUTE, _HOUR, _DAY, _YEAR = 60, 3600, 86_400, 31_557_600


class Amount(Worded):
    #: Bytes or seconds.
    number: float


def _amount(number: float, words: Sentence) -> Amount:
    amount = Amount(words)
    amount.number = number
    return amount


def show_bytes(size: float) -> Amount:
    unit, scale = next((pair for pair in _SIZES if size >= pair[1]), _SIZES[-1])
    figure = Figure(size / scale, ",.1f" if size < 10 * scale else ",.0f")
    return _amount(size, say("{size} {unit}", size=figure, unit=unit))


def show_least(size: float) -> Amount:
    """The size rounded up to two digits, so that what is shown is enough."""
    step = 10 ** (len(str(int(size))) - 2)
    return show_bytes(math.ceil(size / step) * step)


def show_seconds(seconds: float) -> Amount:
    return _amount(seconds, _in_the_best_unit(seconds))


def _in_the_best_unit(seconds: float) -> Sentence:
    if seconds >= 2 * _YEAR:
        return say("{years:,.0f} years", years=seconds / _YEAR)
    if seconds >= 2 * _DAY:
        return say("{days:,.0f} days", days=seconds / _DAY)
    if seconds >= 2 * _HOUR:
        return say("{hours:,.0f} hours", hours=seconds / _HOUR)
    if seconds >= 2 * _MINUTE:
        return say("{minutes:,.0f} minutes", minutes=seconds / _MINUTE)
    return say("{seconds} s", seconds=Figure(max(seconds, 0.01), ".0f" if seconds >= 10 else ".2g"))
