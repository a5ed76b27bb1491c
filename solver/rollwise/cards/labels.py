"""What the label of a row on a score sheet stands for."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from rollwise.rules.names import common_names, exact_box, plain
from rollwise.rules.rules import Rules

#: Names of games, which head a sheet as often as they name a box.
BRANDS = ("yahtzee", "yatzy", "maxiyatzy", "kniffel", "yacht")
MAX_LABEL = 80
#: Plain words in the heading of a part of the card.
SECTION = re.compile(r"upper|lower|section|top|bottom|ober|unter|teil|ovre|nedre|[ck]ombination")
#: Plain names of columns that hold numbers, but a player's points only if nothing else does.
ASIDE = re.compile(
    r"max(imum|points|score)?|value|worth|possible|wert|(running)?total|summ?[ae]?|dice|roll"
)

_KINDS = {
    "open": r"open",
    "extra": r"(yahtzee|yatzy|kniffel|extra)bonus(es|se)?"
    r"|(bonus|extra|zusatz)(yahtzee|yatzy|kniffel)s?",
    "bonus": r"(upper|section|oberer?|ovre)*bonus((bei|if|at|vid|for|ab|om|over|\d).*|points)?",
    "sum": r".*(total|summ[ae]|gesamt|ergebnis).*|(upper|lower|final)?(section|sum|score)+"
    r"|upper|lower|sumof.*|(oberer|unterer)teil",
    "player": r"(player|name|spelare|namn|spieler)s?",
    "counter": r"no|nr|id|row|index|turn|round|runde|omgang",
    "title": r"(game|date|day|year|week|table|page|version|spiel|datum|spel"
    r"|box|category|kategori|kategorie)(no|nr|number)?|.*(night|abend|kvall)",
    "remark": r"(note|comment|remark|kommentar|anmerkung|notiz|anteckning)(s|en|ar|er|e)?"
    r"|howtoscore",
}


class Label(NamedTuple):
    """`kind` is "box", one of the keys above, or "" if unknown. A box may be another game's."""

    kind: str
    box: str = ""
    #: The label without its numbering and its hints.
    name: str = ""


@lru_cache(maxsize=1024)
def read_label(rules: Rules, text: str) -> Label:
    if not text or len(text) > MAX_LABEL:
        return Label("")
    # Printed sheets number their rows and add hints: "9. Full house (25)".
    for name in dict.fromkeys([text, re.sub(r"^\d+[.)]\s+|\(.*\)|\[.*\]", "", text).strip()]):
        number = exact_box(rules, name)
        box = common_names().get(plain(name)) if number is None else rules.boxes[number].id
        if box:
            return Label("box", box, name)
    word = plain(name)
    return Label(next((kind for kind in _KINDS if re.fullmatch(_KINDS[kind], word)), ""), "", name)


def boxes_named(rules: Rules, text: str) -> set[str]:
    """The plain names of boxes among the words of a text."""
    words = re.findall(r"[^\W\d_]+|\d+", text[:400])
    runs = (" ".join(words[n : n + size]) for n in range(len(words)) for size in (1, 2, 3, 4))
    return {plain(run) for run in runs if exact_box(rules, run) is not None}
