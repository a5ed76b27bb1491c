"""A card as one line of text: `ones=3, fours=12`, or `open=sixes+chance, upper=48, total=103`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache

from rollwise.base.errors import InputError
from rollwise.base.text import quoted
from rollwise.cards.entries import Entry
from rollwise.rules.files import built_in_ids
from rollwise.rules.names import own_box, plain
from rollwise.rules.rules import Rules

MAX_TYPED = 4096

# A comma or a semicolon ends an entry. So does a space between a value and the next "name=".
_BETWEEN = re.compile(r"[,;\n]|(?<=[=:])( ?(?:[-−]?[0-9]+|[xX-])) (?=[^,;\n=:]+[=:])")
_KEYWORD = re.compile(r"(?<=[^\s,;=:]) (?=(?:upper|total|saved) ?[=:])", re.IGNORECASE)
_SIGNED = re.compile(r"([^=:]+)[=:](.*)")
_SPACED = re.compile(r"(.*?\S)(?: [-–—])? ([-−]?[0-9]+(?:\.0*)?|[xX-])")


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


@cache
def game_names() -> dict[str, str]:
    """The ids of the built-in games by plain name. Most also name the box for all alike."""
    return {plain(game): game for game in built_in_ids()}


def assumed_game(rules: Rules, entries: Iterable[Entry]) -> str:
    """A line that says which game was taken, if a box goes by the name of another."""
    for entry in entries:
        is_list = plain(entry.name) == "open"
        for name in re.findall(r"\w+", str(entry.value)) if is_list else [entry.name]:
            other = game_names().get(plain(name))
            if other and other not in rules.id and own_box(rules, name) is None:
                return (
                    f"The card has a box called {quoted(name)}, but is read as {rules.name}. "
                    f"If the game is {other}, say so with `game=`."
                )
    return ""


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
