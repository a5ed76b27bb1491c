"""Reading and writing the values of a rule file's keys."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.sentences import Sentence, one_of, say
from rollwise.base.text import clean_name, quoted, suggest, whole

MAX_POINTS = 1000
MAX_NAME = 60
MAX_ROLLS = 5
MAX_TIMES = 10

#: Takes a value and the path of its key, and gives what the value means.
Reader = Callable[[Any, str], Any]

ONLY_SIX_SIDES = say("Only dice with six sides are solved.")
_NO_ROW_POINTS = say("Balut's points for rows are not solved.")
#: What people ask for, as a key or as a game, that no rule file can say.
UNSOLVED = {
    **dict.fromkeys(("balut", "rows", "row-points", "row-bonus"), _NO_ROW_POINTS),
    **dict.fromkeys(("sides", "dice-sides", "die-sides", "faces"), ONLY_SIX_SIDES),
}


def bad_rule(cause: Sentence, fix: Sentence | None = None, code: str = "bad-rule") -> InputError:
    return InputError(cause, code=code, fix=fix)


class Key(NamedTuple):
    """A key whose name, with _ for -, is that of a field."""

    read: Reader
    #: Whether a written file has the key even where it has its default.
    always: bool = False


def check_keys(
    value: object, path: str, keys: Collection[str] | None = None, top_keys: Collection[str] = ()
) -> dict[str, Any]:
    """The value as a table with none but these keys. `top_keys` belong above all tables."""
    if not isinstance(value, dict):
        raise bad_rule(
            say(
                "{key} must be a table, written [{key}], not {given}.",
                key=path,
                given=quoted(value),
            )
        )
    for key in value:
        if keys is not None and key not in keys:
            cause = say("unknown key {key}.", key=quoted(f"{path}.{key}".lstrip(".")))
            if unsolved := UNSOLVED.get(key.replace("_", "-")):
                raise InputError(cause, code="not-solved", fix=unsolved)
            fix = say("Move it above the first [table].") if key in top_keys else suggest(key, keys)
            raise InputError(cause, code="unknown-key", fix=fix)
    return value


def fields_from(table: Mapping[str, Any], path: str, keys: Mapping[str, Key]) -> dict[str, Any]:
    return {
        name.replace("-", "_"): key.read(table[name], f"{path}.{name}".lstrip("."))
        for name, key in keys.items()
        if name in table
    }


def data_from(holder: object, default: object, keys: Mapping[str, Key]) -> dict[str, Any]:
    data = {}
    for name, key in keys.items():
        value, usual = (getattr(each, name.replace("-", "_")) for each in (holder, default))
        if key.always or value != usual:
            data[name] = as_data(value)
    return data


def as_data(value: Any) -> Any:
    """A field's value in tables and lists."""
    if hasattr(value, "_asdict"):
        return value._asdict()
    return list(map(as_data, value)) if isinstance(value, tuple) else value


def number(low: int, high: int) -> Reader:
    return lambda value, path: whole(value, path, low, high)


read_signed = number(-MAX_POINTS, MAX_POINTS)


def word_among(words: tuple[str, ...]) -> Reader:
    def read(value: object, path: str) -> str:
        if read_word(value) not in words:
            choices = one_of(map(quoted, words))
            raise bad_rule(
                say(
                    "{key} must be {choices}, not {given}.",
                    key=path,
                    choices=choices,
                    given=quoted(value),
                )
            )
        return str(read_word(value))

    return read


def number_or_false(low: int, high: int) -> Reader:
    """`false` undoes the key of a game that is extended."""

    def read(value: object, path: str) -> int | None:
        if value is False:
            return None
        return whole(value, say("{key}, unless false,", key=path), low, high)

    return read


def read_word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def read_flag(value: object, path: str) -> bool:
    if not isinstance(value, bool):
        raise bad_rule(
            say("{key} must be true or false, not {given}.", key=path, given=quoted(value))
        )
    return value


def read_name(value: object, path: str | Sentence) -> str:
    return clean_name(value, path, MAX_NAME)


def read_id_or_false(value: object, path: str) -> str | None:
    return None if value is False else read_name(read_word(value), path)


def read_names(value: object, path: str, most: int) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) > most:
        raise bad_rule(
            say(
                '{key} must be a list like ["chance"], of at most {most} names.',
                key=path,
                most=most,
            )
        )
    return tuple(read_name(item, say("Each name in {key}", key=path)) for item in value)


def check_id(id: str, table: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id) or id.isdigit() or len(id) > MAX_NAME:
        raise bad_rule(
            say("{table}.{given} is not an id.", table=table, given=quoted(id)),
            say("Write it like two-pairs: lower case and hyphens."),
        )
