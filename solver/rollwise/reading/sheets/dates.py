"""Dates as people write them, so that games can be put in order."""

from __future__ import annotations

import re

from rollwise.rules.names import plain_words

#: How the months begin, in the languages of `names.toml` that are written in Latin letters.
_MONTHS = (
    "jan|ene|gen",
    "feb|f[eé]v",
    "m[aä]r|maart|mrt",
    "apr|avr|abr",
    "ma[yijg]|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ao[uû]|ago",
    "sep|set",
    "o[ckt]t|out",
    "nov",
    "d[eéi][cz]|des",
)
_MONTH = rf"(?:{'|'.join(_MONTHS)})[^\W\d]{{0,6}}\.?"
_YEAR = r"(?:19|20)\d\d"

TIME = re.compile(r"(?i)\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:Z|[-+]\d\d:\d\d)?")
DATE = re.compile(
    r"(?i)\b(?:[^\W\d]*(?:day|tag|dag),? |(?:mon|tue|wed|thu|fri|sat|sun),? )?"
    rf"(?:{_YEAR}[-./]\d\d?[-./]\d\d?|\d\d?([-./])\d\d?\1(?:{_YEAR}|\d\d)"
    rf"|\d\d?(?:\.|st|nd|rd|th)?[ -](?:de )?{_MONTH},?[ -](?:de )?{_YEAR}"
    rf"|\d\d?(?:\.|st|nd|rd|th)? {_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? {_YEAR})(?!\d)\.?"
    r"(?:,?[ T]\d\d?:\d\d[\d:.Z+-]*(?: ?[ap]m)?)?"
)


def sort_key(text: str, is_day_first: bool) -> tuple[int, ...] | None:
    """A date's year, month, day and time of day, or None if it cannot be read that way."""
    if text.isdecimal():
        return (int(text),)
    if not DATE.fullmatch(text):
        return None
    day_text, *clock = re.split(r"[ T](?=\d\d?:)", text, maxsplit=1)
    numbers = [int(number) for number in re.findall(r"\d+", day_text)]
    named = [
        number
        for word in plain_words(day_text)
        for number, month in enumerate(_MONTHS, 1)
        if re.match(month, word)
    ]
    if named and len(numbers) == 2:
        (day, year), month = numbers, named[-1]
    elif len(numbers) != 3:
        return None
    elif numbers[0] > 31:
        year, month, day = numbers
    elif is_day_first or "." in day_text:
        day, month, year = numbers
    else:
        month, day, year = numbers
    if month > 12 or day > 31:
        return None
    time = [int(number) for number in re.findall(r"\d+", "".join(clock))]
    if half := re.search(r"(?i)([ap])m$", text):
        time[0] = time[0] % 12 + (12 if half[1] in "pP" else 0)
    return (year % 100, month, day, *time)
