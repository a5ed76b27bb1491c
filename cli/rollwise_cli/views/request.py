"""A question from the page. The library checks the values; this checks their types."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from rollwise import Game, HouseRules, InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise_cli.views.catalog import Catalog

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    catalog: Catalog
    keys: Mapping[str, object]
    progress: Progress | None

    def has(self, key: str) -> bool:
        return self.keys.get(key) is not None

    def get(self, key: str, *kinds: type) -> Any:
        """The key's value, or None if it was left out."""
        value = self.keys.get(key)
        if value is not None and type(value) not in kinds:
            raise _wrong_type(key, value)
        return value

    def need(self, key: str, *kinds: type) -> Any:
        if (value := self.get(key, *kinds)) is None:
            raise InputError(say("{key} is missing.", key=quoted(key)), code="missing-key")
        return value

    def flag(self, key: str) -> bool:
        return bool(self.get(key, bool))

    def each(self, key: str, kind: type) -> list[Any]:
        values = self.get(key, list) or []
        if any(type(value) is not kind for value in values):
            raise _wrong_type(key, values)
        return values

    def part(self, key: str) -> Request:
        """The object under this key."""
        return replace(self, keys=self.get(key, dict) or {})

    def parts(self, key: str) -> list[Request]:
        return [replace(self, keys=keys) for keys in self.each(key, dict)]

    def with_own_rules(self) -> Request:
        """A stored game brings its `rules`, so that it outlasts any change to what is offered."""
        if not self.has("rules"):
            return self
        catalog = self.catalog.carrying(self.need("game", str), self.need("rules", dict))
        return replace(self, catalog=catalog)

    def you(self) -> str:
        """What the page calls a player who gave no name, in its own language."""
        return self.get("you", str) or "You"

    def opponent(self) -> str:
        return self.get("opponent", str) or "Opponent"

    def game(self) -> Game:
        return self.catalog.game(self.get("game", str))

    def is_poker(self) -> bool:
        return isinstance(self.catalog.any_game(self.get("game", str)), HouseRules)

    def house(self) -> HouseRules:
        """The house rules that these keys state, as `house_keys` writes them."""
        return HouseRules(
            straights=self.get("straights", str) or "normal",
            kickers=not self.flag("no_kickers"),
            leader_sets_rolls=self.flag("leader_sets_rolls"),
            wild=self.get("wild", int),
            rolls=self.get("rolls", int) or HouseRules().rolls,
            in_the_open=self.flag("in_the_open"),
        )


def _wrong_type(key: str, value: object) -> InputError:
    return InputError(
        say("{key} cannot be {given}.", key=quoted(key), given=quoted(value)), code="wrong-type"
    )


def house_keys(house: HouseRules) -> Json:
    keys = dict(vars(house))
    return {"no_kickers": not keys.pop("kickers"), **keys}
