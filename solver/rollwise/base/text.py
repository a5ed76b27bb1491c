"""Users' text: reading it however it was saved, and quoting it safely in messages."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager

from rollwise.base.errors import InputError, at
from rollwise.base.sentences import Sentence, joined, one_of, say, verbatim

MAX_FILE_BYTES = 1 << 20

# The zero-width joiner and non-joiner are part of many emoji, and of scripts such as Persian.
_JOINERS = "\u200c\u200d"
_WITHOUT_JOINERS = str.maketrans("", "", _JOINERS)

# Latin-1 has a character for every byte, so a file in any other code page keeps its ASCII.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# Byte order marks, and the zeros that stand between the letters of UTF-16 that has no such mark.
_PADDING = str.maketrans("", "", "\ufeff\0")
MAX_SEED = 2**63 - 1


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A small file's content. A larger one is refused without being read."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            say("Cannot read {file}: {why}.", file=printable(os.fspath(path)), why=str(cause)),
            code="unreadable-file",
        ) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            say("{file} is larger than the limit of 1 MiB.", file=printable(os.fspath(path))),
            code="file-too-large",
        )
    return data


def decode(data: bytes) -> str:
    """Text with plain line ends, from Unicode or from a Western code page."""
    from charset_normalizer import from_bytes

    # Digits and symbols look like noise to the detector, so it gets no sample to judge, and takes
    # the first encoding that fits.
    matches = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    text = str(matches.best())
    return text.translate(_PADDING).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_text(path: str | os.PathLike[str]) -> str:
    return decode(read_bytes(path))


def in_file(path: str | os.PathLike[str]) -> AbstractContextManager[None]:
    """Give any bad input in the block this file as its place."""
    return at(verbatim(printable(os.fspath(path))))


def printable(text: str) -> str:
    """The text with every control character spelled out, so it cannot steer a terminal."""
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def clean_name(name: object, what: object, longest: int) -> str:
    """A name with its spaces tidied, if it is safe to show."""
    text = " ".join(name.split()) if isinstance(name, str) else ""
    visible = text.translate(_WITHOUT_JOINERS)
    if not (visible.strip() and visible.isprintable() and len(text) <= longest):
        raise InputError(
            say(
                "{what} must be 1 to {longest} printable characters, not {given}.",
                what=what,
                longest=longest,
                given=quoted(name),
            ),
            code="bad-name",
        )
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
    return joined(list(map(str, items)), word)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing if count == 1 else thing + 's'}"


def nearest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    """The choice that a misspelt word most likely meant, if their likeness is enough of 1."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:60].lower(), list(choices), 1, likeness)), None)


def suggest(word: str, choices: Iterable[str]) -> Sentence:
    """A fix with the nearest choice, or else with all of them."""
    choices = list(choices)
    close = nearest(word, choices)
    if close:
        return say("Did you mean {nearest}?", nearest=close)
    return say("Use {choices}.", choices=one_of(choices))


def whole(value: object, what: object, low: int, high: int) -> int:
    """The value as an int, or an error that gives the range. `what` is a key or a sentence."""
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        number: int = value.__index__()
        if low <= number <= high:
            return number
    raise InputError(
        say(
            "{what} must be a whole number from {low:,} to {high:,}, not {given}.",
            what=what,
            low=low,
            high=high,
            given=quoted(value),
        ),
        code="out-of-range",
    )
