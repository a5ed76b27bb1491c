"""Reading and writing the values of a rule file's keys."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.text import clean_name, listed, quoted, suggest, whole

MAX_POINTS = 1000
MAX_NAME = 60

#: Takes a value and the path of its key, and gives what the value means.
Reader = Callable[[Any, str], Any]

_NO_COLUMNS = "Games with several columns, such as Triple Yahtzee, Yamb and Balut, are not solved."
_ONLY_SIX_SIDES = "Only dice with six sides are solved."
#: What people ask for, as a key or as a game, that no rule file can say.
UNSOLVED = {
    **dict.fromkeys(("columns", "column", "multipliers"), _NO_COLUMNS),
    **dict.fromkeys(("triple-yahtzee", "triple-yatzy", "yamb", "jamb", "balut"), _NO_COLUMNS),
    **dict.fromkeys(("sides", "dice-sides", "die-sides"), _ONLY_SIX_SIDES),
}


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
        raise InputError(f"{path} must be a table, written [{path}], not {quoted(value)}.")
    for key in value:
        if keys is not None and key not in keys:
            fix = "Move it above the first [table]." if key in top_keys else suggest(key, keys)
            fix = UNSOLVED.get(key.replace("_", "-"), fix)
            raise InputError(f"unknown key {quoted(f'{path}.{key}'.lstrip('.'))}. {fix}")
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


def one_of(words: tuple[str, ...]) -> Reader:
    def read(value: object, path: str) -> str:
        if read_word(value) not in words:
            choices = listed(map(quoted, words), "or")
            raise InputError(f"{path} must be {choices}, not {quoted(value)}.")
        return str(read_word(value))

    return read


def read_word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def read_flag(value: object, path: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{path} must be true or false, not {quoted(value)}.")
    return value


def read_name(value: object, path: str) -> str:
    return clean_name(value, path, MAX_NAME)


def read_names(value: object, path: str, most: int) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) > most:
        raise InputError(f'{path} must be a list like ["chance"], of at most {most} names.')
    return tuple(read_name(item, f"Each name in {path}") for item in value)
