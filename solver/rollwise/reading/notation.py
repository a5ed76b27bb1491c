"""A card as one line of text: `ones=3, fours=12`, or `open=sixes+chance, upper=48, total=103`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, Sentence, say
from rollwise.base.text import quoted
from rollwise.cards.entries import Entry, given_twice
from rollwise.rules.files import built_in_ids
from rollwise.rules.names import own_box, plain
from rollwise.rules.rules import Rules

MAX_TYPED = 4096

# A comma or a semicolon ends an entry. So does a space between a value and the next "name=".
_BETWEEN = re.compile(r"[,;\n]|(?<=[=:])( ?(?:[-−]?[0-9]+|[xX-])) (?=[^,;\n=:]+[=:])")
_KEYWORD = re.compile(r"(?<=[^\s,;=:]) (?=(?:upper|total|saved|bonus-rolls) ?[=:])", re.IGNORECASE)
_SIGNED = re.compile(r"([^=:]+)[=:](.*)")
# A dash before the points stays with them, since only the box can tell whether it is a minus.
_SPACED = re.compile(r"(.*?\S) ((?:[-–—−] )?[-−]?[0-9]+(?:\.0*)?|[xX-])")


def typed_entries(text: str) -> list[Entry]:
    if len(text) > MAX_TYPED:
        raise InputError(
            say("A typed card has at most {most:,} characters.", most=MAX_TYPED),
            code="card-too-long",
        )
    text = re.sub(r"[^\S\n]+", " ", text).strip().strip("'\"“”‘’")
    if text.startswith("{"):
        return mapped_entries(read_json(text))
    entries: list[Entry] = []
    text = _BETWEEN.sub(lambda found: (found[1] or "") + "\n", _KEYWORD.sub("\n", text))
    parts = [part.strip() for part in text.split("\n") if part.strip()]
    for part in parts:
        match = _SIGNED.fullmatch(part) or _SPACED.fullmatch(part)
        if match:
            entries.append(Entry(match[1].strip(), match[2].strip()))
        elif entries and plain(entries[-1].name) == "open":
            entries[-1] = Entry("open", f"{entries[-1].value}+{part}")
        else:
            raise InputError(
                say("{given} has no points.", given=quoted(part)),
                code="no-points",
                fix=say(
                    "Write a card like ones=3, fours=12 "
                    "or like open=sixes+chance, upper=48, total=103."
                ),
            )
    return entries


def mapped_entries(card: Mapping[str, object]) -> list[Entry]:
    return [Entry(str(name), value) for name, value in card.items()]


@cache
def game_names() -> dict[str, str]:
    """The ids of the built-in games by plain name. Most also name the box for all alike."""
    return {plain(game): game for game in built_in_ids()}


def assumed_game(rules: Rules, entries: Iterable[Entry]) -> Sentence | None:
    """A remark that says which game was taken, if a box goes by the name of another."""
    for entry in entries:
        is_list = plain(entry.name) == "open"
        names = re.findall(r"\w+", str(entry.value)) if is_list else [entry.name]
        for name in names:
            other = game_names().get(plain(name))
            if other and other not in rules.id and own_box(rules, name) is None:
                return say(
                    "The card has a box called {name}, but is read as {game}. "
                    "If the game is {other}, say so with {argument}.",
                    name=quoted(name),
                    game=rules.name,
                    other=other,
                    argument=Argument("game"),
                )
    return None


def read_json(text: str) -> dict[str, object]:
    """A JSON object. A key given twice is an error, where JSON itself would drop one."""

    def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found: dict[str, object] = {}
        for key, value in pairs:
            if key in found:
                raise given_twice(quoted(key))
            found[key] = value
        return found

    try:
        data = json.loads(text, object_pairs_hook=unique)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            say("Not valid JSON: {why}.", why=str(error)[:100]), code="not-json"
        ) from None
    if not isinstance(data, dict):
        raise InputError(
            say("Expected a JSON object in braces, not {given}.", given=quoted(text)),
            code="not-a-json-object",
        )
    return data
