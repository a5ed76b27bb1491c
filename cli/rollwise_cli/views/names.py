"""Which names of games, boxes and columns the page may translate: those that Rollwise gave them.

Any other name is a player's own, and stays as it was typed.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import rollwise
from rollwise import HouseRules
from rollwise.base.sentences import BoxName, Sentence, say
from rollwise.coach.review import GRADES
from rollwise.match.variants import variant
from rollwise.rules.boxes import Box
from rollwise.rules.describe import box_name
from rollwise.rules.names import is_foreign, plain
from rollwise.rules.rules import Rules, column_at, column_boxes

#: The columns that the page offers for house rules, beside those of the built-in games.
_MORE_COLUMNS = ("First roll",)


class Name(NamedTuple):
    """A name outside a sentence. Its kind is its context in a catalogue."""

    kind: str
    text: str

    def __format__(self, format_spec: str) -> str:
        return self.text


@cache
def box_names() -> dict[tuple[str, str], str]:
    """The English name for each id and name that a box has in a built-in game."""
    return {
        (box.id, box.name): _in_english(box, game)
        for game in rollwise.games()
        for box in column_boxes(game)
    }


def _in_english(box: Box, game: Rules) -> str:
    """The box that a game is named after keeps its name, as Kniffel does."""
    usual = box.id.replace("-", " ").capitalize()
    if box.name == game.name:
        return box.name
    return usual if is_foreign(box.name, box.id) or plain(box.name) == plain(usual) else box.name


@cache
def all_names() -> frozenset[Name]:
    games = rollwise.games()
    by_kind = {
        "game": [variant(HouseRules()).name, *(game.name for game in games)],
        "box": box_names().values(),
        "column": [*_MORE_COLUMNS, *(column.name for game in games for column in game.columns)],
        "grade": GRADES,
    }
    return frozenset(Name(kind, text) for kind, texts in by_kind.items() for text in texts)


def full_name(game: Rules, box: int) -> Sentence | BoxName:
    """A box's name. With columns it has two parts, which are translated by themselves."""
    own = box_name(column_boxes(game)[box % len(column_boxes(game))])
    if not game.columns:
        return own
    return say("{box} ({column})", box=own, column=column_at(game, box).name)


def is_ours(name: Name) -> bool:
    return bool(name.kind) and name in all_names()
