"""Users' text: reading it however it was saved, and quoting it safely in messages."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable

from rollwise.errors import InputError

MAX_FILE_BYTES = 1 << 20

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A small file's content. A larger one is refused without being read."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {printable(os.fspath(path))}: {cause}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{printable(os.fspath(path))} is larger than the limit of 1 MiB.")
    return data


def encoding_of(data: bytes) -> str:
    """The Unicode encoding that the start of a file shows: UTF-8 unless it says otherwise."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if 0 in data[:2] and len(data) > 1:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    """Text with plain line ends, from Unicode or from a Western Windows or Mac code page."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        # The right code page is the one that turns the most bytes into lower-case Nordic letters.
        readings = [data.decode(page, "replace") for page in ("cp1252", "mac-roman", "cp850")]
        text = max(readings, key=lambda reading: sum(map(reading.count, "åäöüßé")))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def read_text(path: str | os.PathLike[str]) -> str:
    return decode(read_bytes(path))


def printable(text: str) -> str:
    """The text with every control character spelled out, so it cannot steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def clean_name(name: object, what: str, longest: int) -> str:
    """A name with its spaces tidied, if it is safe to show."""
    text = " ".join(name.split()) if isinstance(name, str) else ""
    # The zero-width joiner is part of many emoji and of some scripts.
    if not (0 < len(text) <= longest and text.replace("\u200d", "").isprintable()):
        raise InputError(f"{what} must be 1 to {longest} printable characters, not {quoted(name)}.")
    return text


def quoted(value: object) -> str:
    """A short, safe quotation of something that a user wrote."""
    try:
        text = str(value)
    except (ValueError, RecursionError):
        text = "..."
    return f'"{printable(text if len(text) <= 40 else text[:37] + "...")}"'


def listed(items: Iterable[object], word: str = "and") -> str:
    """Items as in a sentence: "a, b and c"."""
    *rest, last = list(map(str, items)) or ["none"]
    return f"{', '.join(rest)} {word} {last}" if rest else last


def counted(count: int, thing: str, things: str | None = None) -> str:
    return f"{count:,} {thing if count == 1 else things or thing + 's'}"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a misspelt word most likely meant."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:60].lower(), list(choices), 1)), None)


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence with the nearest choice, or else with all of them."""
    choices = list(choices)
    close = nearest(word, choices)
    return f"Did you mean {close}?" if close else f"Use {listed(choices, 'or')}."


def whole(value: object, what: str, low: int, high: int) -> int:
    """The value as an int, or an error that gives the range."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        number: int = value.__index__()
        if low <= number <= high:
            return number
    raise InputError(f"{what} must be a whole number from {low} to {high:,}, not {quoted(value)}.")
