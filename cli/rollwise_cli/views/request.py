"""A question from the page. The library checks the values; this checks their types."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rollwise import Game, HouseRules, InputError, Match
from rollwise.progress import Progress
from rollwise.text import quoted
from rollwise_cli.views.catalog import Catalog

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    catalog: Catalog
    keys: Mapping[str, object]
    progress: Progress | None

    def get(self, key: str, *kinds: type) -> Any:
        """The key's value, or None if it was left out."""
        value = self.keys.get(key)
        if value is not None and type(value) not in kinds:
            raise InputError(f"{quoted(key)} cannot be {quoted(value)}.")
        return value

    def need(self, key: str, *kinds: type) -> Any:
        if (value := self.get(key, *kinds)) is None:
            raise InputError(f"{quoted(key)} is missing.")
        return value

    def flag(self, key: str) -> bool:
        return bool(self.get(key, bool))

    def game(self) -> Game:
        return self.catalog.game(self.get("game", str))

    def match(self) -> Match:
        return self.catalog.match(self.need("record", str), self.get("game", str))

    def house(self) -> HouseRules:
        return HouseRules(
            straights=self.get("straights", str) or "normal",
            kickers=not self.flag("no_kickers"),
            leader_sets_rolls=self.flag("leader_sets_rolls"),
            wild=self.get("wild", int),
        )
