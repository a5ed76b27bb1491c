"""Views answer with sentences. Here they become English, or data for the page to translate."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any

from rollwise.base.sentences import BoxName, Figure, Listing, Sentence, Voice, Worded
from rollwise.rules.rules import Rules
from rollwise_cli.views.names import Name, box_names, full_name, is_ours

_WORDS = Sentence | Worded | Figure | BoxName | Name | Listing
#: The places of a sentence that hold a name of that kind.
_NAMED_PLACES = {"game": "game", "column": "column", "columns": "column"}


class PageVoice(Voice):
    """For someone who has buttons, and no arguments or flags."""

    def argument(self, name: str) -> str:
        return name.replace("_", " ").strip()

    def spoken(self, data: Any) -> Any:
        """JSON data, with each sentence, figure and name in this voice."""
        if isinstance(data, _WORDS):
            return self.part(data)
        if isinstance(data, dict):
            return {key: self.spoken(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.spoken(value) for value in data]
        return data

    def part(self, value: object, place: str = "") -> object:
        return self.words(value)


class DataVoice(PageVoice):
    """Gives what `worded` in words.js reads. It needs the game to tell a box from its column."""

    def __init__(self, game: Rules | None) -> None:
        self._in_columns = {}
        if game and game.columns:
            self._in_columns = {box.id: full_name(game, n) for n, box in enumerate(game.boxes)}

    def part(self, value: object, place: str = "") -> object:
        if isinstance(value, Worded):
            return self.part(value.sentence)
        if isinstance(value, Sentence):
            values = {name: self.part(part, name) for name, part in value.parts}
            plural = {"plural": value.plural} if value.plural else {}
            return {"$say": value.text, "values": values, **plural}
        if isinstance(value, Listing):
            items = [self.part(item, place) for item in value.items]
            return {"$list": items, "joined_by": value.joined_by}
        if isinstance(value, Figure):
            return {"$figure": float(value.amount), "format": value.format}
        if isinstance(value, BoxName):
            return self._box(value)
        if isinstance(value, Real) and not isinstance(value, bool):
            return int(value) if isinstance(value, Integral) else float(value)
        name = (
            value
            if isinstance(value, Name)
            else Name(_NAMED_PLACES.get(place, ""), self.words(value))
        )
        return {"$say": name.text, "context": name.kind} if is_ours(name) else name.text

    def _box(self, box: BoxName) -> object:
        if box.id in self._in_columns:
            return self.part(self._in_columns[box.id])
        english = box_names().get(box)
        return {"$say": english, "context": "box"} if english else box.name
