"""Finding, reading and writing rule files."""

from __future__ import annotations

import json
import os
import tomllib
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

from rollwise.base.errors import InputError, RollwiseWarning, at
from rollwise.base.sentences import Sentence, say, verbatim
from rollwise.base.text import MAX_FILE_BYTES, in_file, printable, quoted, read_text, suggest
from rollwise.rules.checks import impossible_rules
from rollwise.rules.idle_keys import idle_keys
from rollwise.rules.keys import MAX_NAME, UNSOLVED, bad_rule
from rollwise.rules.rules import Rules
from rollwise.rules.schema import data_of, rules_from

DEFAULT_GAME = "dice-poker"
#: The one game without a card. Its rules are in `hands`.
CLASSIC_POKER = "classic-poker"
MAX_EXTENDS = 16
#: The id of rules that come from no file.
HOUSE_RULES = "house-rules"
#: No rule lies deeper in tables and lists than a set of dice in a box's `faces`.
_DEEPEST = 6

#: Every release has put these keys at the top of each whole file that it wrote.
_ALWAYS_WRITTEN = {"version", "name", "dice", "rolls", "joker", "extra-bonus", "boxes"}

_FOLDER = os.path.join(os.path.dirname(__file__), "games")


@cache
def built_in_ids() -> tuple[str, ...]:
    names = [name[:-5] for name in os.listdir(_FOLDER) if name.endswith(".toml")]
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_GAME, name)))


def built_in_rules() -> list[Rules]:
    return [_built_in(id) for id in built_in_ids()]


def game_id(name: str) -> str:
    """The id that a typed name would have: "Dice Poker" is dice-poker."""
    return "-".join(name.lower().replace("_", " ").split())


def is_classic_poker(name: str) -> bool:
    return game_id(name) in (CLASSIC_POKER, f"{CLASSIC_POKER}-dice")


def load_rules(game: str | os.PathLike[str], chain: tuple[str, ...] = ()) -> Rules:
    """The rules of a built-in game or of a file. `chain` holds the files that extend it."""
    name = os.fspath(game)
    if isinstance(game, str) and game_id(name) in built_in_ids():
        return _built_in(game_id(name))
    path = os.path.expanduser(name)
    if chain:
        path = os.path.join(os.path.dirname(chain[-1]), path)
    if not os.path.exists(path) and not name.lower().endswith(".toml"):
        raise _no_such_game(name, say("No game or rule file {given}.", given=quoted(name)))
    id = printable(os.path.splitext(os.path.basename(path))[0])[:MAX_NAME].strip()
    rules = _read(read_text(path), path, id or HOUSE_RULES, path, chain)
    if not chain:
        _warn_of_the_impossible(rules)
    return rules


def rules_extended_by(rules: Rules) -> Rules | None:
    """The game that a rule file extends, if it extends one."""
    parent = _parent(_parse(read_text(rules.source)))
    return None if parent is None else load_rules(parent, (rules.source,))


def mapped_rules(keys: Mapping[str, object]) -> Rules:
    """The rules of a mapping with a rule file's keys. It may extend a file, or a `Rules`."""
    data = _as_parsed(keys)
    base = data.get("extends")
    if not isinstance(base, Rules):
        parent = _parent(data)
        with at(verbatim("extends")):
            base = None if parent is None else load_rules(parent)
    rules = _checked(data, HOUSE_RULES, "", base)
    _warn_of_the_impossible(rules)
    return rules


def untrusted_rules(given: str | Mapping[str, object], id: str = HOUSE_RULES) -> Rules:
    """Rules from a stranger, as TOML or a mapping. They can extend a built-in game, but no file.

    What `load_rules` would warn of is left to the caller: see `checks.impossible_rules`.
    """
    if isinstance(given, str) and len(given) > MAX_FILE_BYTES:
        raise InputError(
            say("The rules are larger than the limit of 1 MiB."), code="file-too-large"
        )
    data = _parse(given.removeprefix("\ufeff")) if isinstance(given, str) else _as_parsed(given)
    parent = _parent(data)
    if parent is not None and game_id(parent) not in built_in_ids():
        with at(verbatim("extends")):
            raise _no_such_game(parent, say("No built-in game {given}.", given=quoted(parent)))
    base = None if parent is None else _built_in(game_id(parent))
    return _checked(data, printable(id)[:MAX_NAME].strip() or HOUSE_RULES, "", base)


def _as_parsed(keys: object) -> dict[str, Any]:
    """A mapping as the TOML parser would give it: in dicts with text for keys, and lists."""

    def parsed(value: object, depth: int) -> Any:
        if depth > _DEEPEST:
            raise bad_rule(say("The rules have tables or lists deeper than any rule needs."))
        if isinstance(value, Mapping):
            return {str(key): parsed(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [parsed(item, depth + 1) for item in value]
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    if not isinstance(keys, Mapping):
        raise bad_rule(say("Rules must be a table of keys, not {given}.", given=quoted(keys)))
    return dict(parsed(keys, 0))


def _parent(data: dict[str, Any]) -> str | None:
    parent = data.get("extends")
    if parent is not None and not isinstance(parent, str):
        raise bad_rule(
            say("extends must be a game or a file in quotes, not {given}.", given=quoted(parent))
        )
    return parent


def _checked(data: dict[str, Any], id: str, source: str, base: Rules | None) -> Rules:
    """As `rules_from`, for keys that a person may have typed: one with no effect is refused."""
    rules = rules_from(data, id, source, base)
    # Such a key may have been copied into a whole file that Rollwise wrote, which must open.
    may_be_ours = base is None and data.keys() >= _ALWAYS_WRITTEN
    for key, why in idle_keys(data, rules):
        cause, fix = say("{key} has no effect: {why}.", key=key, why=why), say("Remove it.")
        if not may_be_ours or key.endswith(".exact"):
            raise InputError(cause, code="idle-key", fix=fix)
        _warn(rules, RollwiseWarning(cause, code="idle-key", fix=fix))
    return rules


def _no_such_game(name: str, cause: Sentence) -> InputError:
    if game_id(name) in UNSOLVED:
        cause = say("No game {given}.", given=quoted(name))
        return InputError(cause, code="not-solved", fix=UNSOLVED[game_id(name)])
    if is_classic_poker(name):
        return InputError(
            say("Classic poker dice has no card: choose a game that has one, or ask about a hand."),
            code="no-card",
        )
    return InputError(cause, code="unknown-game", fix=suggest(name, built_in_ids()))


def _warn(rules: Rules, warning: RollwiseWarning) -> None:
    if rules.source:
        warning.put_within(verbatim(printable(rules.source)))
    warnings.warn(warning, stacklevel=1)


def _warn_of_the_impossible(rules: Rules) -> None:
    for doubt in impossible_rules(rules):
        _warn(rules, RollwiseWarning(doubt, code="impossible-rule"))


def _built_in_text(id: str) -> str:
    with open(os.path.join(_FOLDER, f"{id}.toml"), encoding="utf-8") as file:
        return file.read()


@cache
def _built_in(id: str) -> Rules:
    return _read(_built_in_text(id), os.path.join(_FOLDER, f"{id}.toml"), id, id, ())


def notes_on(rules: Rules) -> list[str]:
    """How tables differ in a built-in game: the comments that open its file."""
    lines = _built_in_text(rules.source).splitlines() if rules.source in built_in_ids() else []
    return [line.removeprefix("# ") for line in lines if line.startswith("# ")]


def _read(text: str, path: str, id: str, source: str, chain: tuple[str, ...]) -> Rules:
    with in_file(path):
        if os.path.realpath(path) in map(os.path.realpath, chain):
            raise bad_rule(say("extends goes round in a circle: extend a built-in game instead."))
        if len(chain) > MAX_EXTENDS:
            raise bad_rule(
                say("extends goes more than {most} files deep: merge some.", most=MAX_EXTENDS)
            )
        data = _parse(text)
        parent = _parent(data)
        with at(verbatim("extends")):
            base = None if parent is None else load_rules(parent, (*chain, path))
        return _checked(data, id, source, base)


def _parse(text: str) -> dict[str, Any]:
    # A longer line could hold a dotted key so deep that the TOML parser takes minutes.
    if any(line.count(".") > 200 for line in text.split("\n") if not line.startswith("#")):
        raise InputError(
            say("a line has more than 200 dots, which no rule needs."), code="not-toml"
        )
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Word processors curl quotes and harden spaces.
        straight = text.translate(str.maketrans("“”„‘’\u00a0", '"""\'\' '))
        if straight != text:
            return _parse(straight)
        raise InputError(
            say("not valid TOML: {why}.", why=printable(str(error)[:200])),
            code="not-toml",
            fix=say('Write lines like name = "Ours".'),
        ) from None


def toml_of(rules: Rules) -> str:
    """A whole rule file for these rules."""

    def lines(table: dict[str, Any], path: str) -> list[str]:
        # JSON and TOML spell numbers, booleans, lists and printable strings alike.
        found = [
            f"{key} = {json.dumps(value, ensure_ascii=False)}"
            for key, value in table.items()
            if not isinstance(value, dict)
        ]
        if found and path:
            found = ["", f"[{path[1:]}]", *found]
        for key, value in table.items():
            if isinstance(value, dict):
                found += lines(value, f"{path}.{key}")
        return found

    return "\n".join(lines(data_of(rules), "")) + "\n"
