"""A card as one line of text: `ones=3, fours=12`, or `open=sixes+chance, upper=48, total=103`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from rollwise.cards.entries import Entry
from rollwise.errors import InputError
from rollwise.rules.names import plain
from rollwise.text import quoted

MAX_TYPED = 4096

# A comma or a semicolon ends an entry. So does a space between a value and the next "name=".
_BETWEEN = re.compile(r"[,;\n]|(?<=[=:])( ?(?:[0-9]+|[xX-])) (?=[^,;\n=:]+[=:])")
_KEYWORD = re.compile(r"(?<=[^\s,;=:]) (?=(?:upper|total) ?[=:])", re.IGNORECASE)
_SIGNED = re.compile(r"([^=:]+)[=:](.*)")
_SPACED = re.compile(r"(.*?\S)(?: [-–—])? ([0-9]+(?:\.0*)?|[xX-])")


def typed_entries(text: str) -> list[Entry]:
    if len(text) > MAX_TYPED:
        raise InputError(f"A typed card has at most {MAX_TYPED:,} characters.")
    text = re.sub(r"[^\S\n]+", " ", text).strip().strip("'\"“”‘’")
    if text.startswith("{"):
        return mapped_entries(read_json(text))
    entries: list[Entry] = []
    text = _BETWEEN.sub(lambda found: (found[1] or "") + "\n", _KEYWORD.sub("\n", text))
    for part in filter(None, map(str.strip, text.split("\n"))):
        match = _SIGNED.fullmatch(part) or _SPACED.fullmatch(part)
        if match:
            entries.append(Entry(match[1].strip(), match[2].strip()))
        elif entries and plain(entries[-1].name) == "open":
            entries[-1] = Entry("open", f"{entries[-1].value}+{part}")
        else:
            raise InputError(
                f"{quoted(part)} has no points: write a card like ones=3, fours=12 "
                "or like open=sixes+chance, upper=48, total=103."
            )
    return entries


def mapped_entries(card: Mapping[str, object]) -> list[Entry]:
    return [Entry(str(name), value) for name, value in card.items()]


def read_json(text: str) -> dict[str, object]:
    """A JSON object. A key given twice is an error, where JSON itself would drop one."""

    def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found: dict[str, object] = {}
        for key, value in pairs:
            if key in found:
                raise InputError(f"{quoted(key)} is given twice: keep one.")
            found[key] = value
        return found

    try:
        data = json.loads(text, object_pairs_hook=unique)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"Not valid JSON: {str(error)[:100]}.") from None
    if not isinstance(data, dict):
        raise InputError(f"Expected a JSON object in braces, not {quoted(text)}.")
    return data
