"""The names that players give to boxes. `names.toml` lists them, and their habits, by language."""

from __future__ import annotations

import os
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.sentences import all_of, one_of, say
from rollwise.base.text import nearest, quoted
from rollwise.rules.rules import Rules, one_column

#: The ids of the upper boxes, by face.
UPPER_IDS = ("ones", "twos", "threes", "fours", "fives", "sixes")

#: Only these may be cut short. With every language, few short beginnings would be clear.
_SHORTENED = ("english", "swedish", "german")
#: These put the article at the end of a word: chancen, huset.
_NORDIC = ("swedish", "norwegian-and-danish")
_POKER_BOXES = {
    "nines": "ones",
    "tens": "twos",
    "jacks": "threes",
    "queens": "fours",
    "kings": "fives",
}
#: Letters that have no accent to take off, as they are typed without the right keyboard.
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ı": "i", "đ": "d", "ø": "o", "æ": "ae"})


class _Listed(NamedTuple):
    name: str
    box: str
    language: str


@lru_cache(maxsize=4096)
def plain_words(name: str) -> tuple[str, ...]:
    """The words and numbers of a name, without case or accents."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    return tuple(re.findall(r"\d+|[^\W\d_]+", re.sub("[\u0300-\u036f]", "", letters)))


def plain(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(plain_words(name))


def ascii_outline(name: str) -> str:
    """What is left of a name in any code page: each character outside ASCII is a question mark."""
    outline = unicodedata.normalize("NFC", name).encode("ascii", "replace").decode()
    return re.sub(r"[^\w?]|_", "", outline).lower()


def _keys(name: str) -> list[str]:
    """What a name is matched by, best first. An outline needs some letters to go by."""
    has_outline = not name.isascii() and len(re.findall("[A-Za-z]", name)) > 1
    return [plain(name), ascii_outline(name)] if has_outline else [plain(name)]


@cache
def _file() -> dict[str, dict[str, str]]:
    with open(os.path.join(os.path.dirname(__file__), "names.toml"), "rb") as file:
        return tomllib.load(file)


@cache
def _listed() -> list[_Listed]:
    return [
        _Listed(name, box, language)
        for language, boxes in _file().items()
        if language != "habits"
        for box, names in boxes.items()
        for name in (box, *names.split(", "))
    ]


@cache
def _by_key() -> dict[str, list[str]]:
    """Box ids by plain name and by outline. A name of two boxes means the first that a game has."""
    boxes = defaultdict(list)
    for name, box, _ in _listed():
        for key in _keys(name):
            boxes[key].append(box)
    for name, box, language in _listed():
        if language in _NORDIC:
            for article in ("n", "na", "ne", "en", "et"):
                boxes[plain(name) + article].append(box)
    return dict(boxes)


@cache
def _senses() -> dict[str, str]:
    """What each of the words in `[habits]` stands for."""
    habits = _file()["habits"]
    return {plain(word): sense for sense, words in habits.items() for word in words.split(", ")}


def _sense(name: str) -> tuple[str, ...]:
    """What a name says, in any language and order: "Tre lika" and "3 of a kind" say the same."""
    senses = [_senses().get(word, word) for word in plain_words(name)]
    # An article alone could be a word of the sentence round the name.
    if senses and senses[-1] == "article":
        return ()
    return tuple(sorted(sense for sense in senses if sense != "article"))


@cache
def _by_sense() -> dict[tuple[str, ...], list[str]]:
    boxes = defaultdict(list)
    for name, box, _ in _listed():
        sense = _sense(name)
        is_number = len(sense) == 1 and sense[0].isdigit()
        if sense and not is_number:
            boxes[sense].append(box)
    return dict(boxes)


@cache
def _by_initials() -> dict[str, list[_Listed]]:
    names = defaultdict(list)
    for listed in _listed():
        names[_initials(listed.name)].append(listed)
    return dict(names)


def _initials(name: str) -> str:
    return "".join(word[0] for word in plain_words(name))


def _abbreviated(name: str) -> list[str]:
    """The box whose name of several words this shortens, as "K. Str." does, if there is one."""
    words = plain_words(name)
    if len(words) < 2 or max(map(len, words)) < 3 or not all(map(str.isalpha, words)):
        return []
    boxes = {
        listed.box
        for listed in _by_initials().get(_initials(name), [])
        if all(map(str.startswith, plain_words(listed.name), words))
    }
    return list(boxes) if len(boxes) == 1 else []


@cache
def common_names() -> dict[str, str]:
    """Box ids by plain name, whichever game has them."""
    return {plain(name): _by_key()[plain(name)][0] for name, _, _ in _listed()}


def is_foreign(name: str, id: str) -> bool:
    """Whether this is the box's name in a language other than English."""
    languages = {
        one.language for one in _listed() if (one.box, plain(one.name)) == (id, plain(name))
    }
    return bool(languages) and "english" not in languages and plain(name) != plain(id)


def common_boxes(name: str) -> list[str]:
    """The ids of the boxes with this name in any game: by the lists, or else by habit."""
    for key in _keys(name):
        if key in _by_key():
            return _by_key()[key]
    return _by_sense().get(_sense(name)) or _abbreviated(name)


def face_named(word: str) -> int | None:
    """The face that a digit or a number word stands for."""
    sense = _senses().get(plain(word), plain(word))
    return int(sense) if sense in ("1", "2", "3", "4", "5", "6") else None


@lru_cache(maxsize=64)
def _own_names(rules: Rules) -> dict[str, int]:
    names: dict[str, int] = {}
    for number, box in enumerate(rules.boxes):
        for name in (box.name, *box.aliases):
            names |= dict.fromkeys(_keys(name), number)
    return names | {plain(box.id): number for number, box in enumerate(rules.boxes)}


def own_box(rules: Rules, name: str) -> int | None:
    """The number of the box that the rules themselves call so."""
    own = _own_names(rules)
    return next((own[key] for key in _keys(name) if key in own), None)


@lru_cache(maxsize=1024)
def exact_box(rules: Rules, name: str) -> int | None:
    """The number of the box with just this name. Common names yield to the game's own."""
    own = own_box(rules, name)
    if own is not None:
        return own
    if rules.columns:
        column, rest = split_column(rules, name)
        box = exact_box(one_column(rules), rest)
        return None if column is None or box is None else column * len(rules.column_boxes) + box
    ids = [box.id for box in rules.boxes]
    return next((ids.index(box) for box in common_boxes(name) if box in ids), None)


def find_column(rules: Rules, name: str) -> int | None:
    """The number of the column with just this name."""
    for number, column in enumerate(rules.columns):
        # A name such as "×2" has no letters, and a bare 2 would be a box.
        has_letters = not plain(name).isdigit() and plain(name) != ""
        if has_letters and plain(name) in (plain(column.id), plain(column.name)):
            return number
        if name.strip().casefold() in (column.id, column.name.casefold()):
            return number
    return None


def split_column(rules: Rules, name: str) -> tuple[int | None, str]:
    """The column, if one is named, and the box: from "free.ones", "Free ones" or "Ones (Free)"."""
    head, dot, tail = name.partition(".")
    if dot and find_column(rules, head) is not None:
        return find_column(rules, head), tail
    if exact_box(one_column(rules), name) is None:
        for gap in re.finditer(r"[\s.:/(_-]+", name):
            before, after = name[: gap.start()], name[gap.end() :]
            for column, box in ((before, after), (after.rstrip(") "), before)):
                if find_column(rules, column) is not None:
                    return find_column(rules, column), box
        begun = [n for n, column in enumerate(rules.columns) if column.id.startswith(head.lower())]
        if dot and head and len(begun) == 1:
            return begun[0], tail
    return (0 if len(rules.columns) == 1 else None), name


def _box_in_a_column(rules: Rules, name: str, poker: bool, among: Collection[int]) -> int:
    own = own_box(rules, name)
    if own is not None and not poker:
        return own
    (column, rest), boxes = split_column(rules, name), len(rules.column_boxes)
    head, dot, tail = name.partition(".")
    is_dotted = column is None and dot and exact_box(one_column(rules), name) is None
    if is_dotted and exact_box(one_column(rules), tail) is not None:
        raise InputError(
            say("{game} has no column {name}.", game=rules.name, name=quoted(head)),
            code="unknown-column",
            fix=say("Its columns are {ids}.", ids=all_of(each.id for each in rules.columns)),
        )
    box = find_box(one_column(rules), rest, poker)
    if column is not None:
        return column * boxes + box
    in_each = range(box, len(rules.boxes), boxes)
    fits = [number for number in in_each if number in among] or in_each
    if len(fits) > 1:
        ids = one_of(rules.boxes[number].id for number in fits)
        raise InputError(
            say("{name} could be {boxes}.", name=quoted(name), boxes=ids), code="unclear-column"
        )
    return fits[0]


def find_box(rules: Rules, name: str, poker: bool = False, among: Collection[int] = ()) -> int:
    """The number of the box with this name, or of the only one whose name begins so.

    A name needs no column if it fits just one box `among` these.
    """
    if rules.columns:
        return _box_in_a_column(rules, name, poker, among)
    word = plain(name)
    if poker and word and "aces".startswith(word):
        raise InputError(
            say('With poker faces, "aces" could be ones or sixes.'),
            code="unclear-aces",
            fix=say("Write one of those."),
        )
    exact = exact_box(rules, _POKER_BOXES.get(word, name) if poker else name)
    if exact is not None:
        return exact
    if common_boxes(name):
        raise InputError(
            say("{game} has no box {name}.", game=rules.name, name=common_boxes(name)[0]),
            code="foreign-box",
        )
    for names in (_own_names(rules), _shortened_names(rules)):
        fits = sorted({number for known, number in names.items() if known.startswith(word)})
        if not fits or not word or word.isdigit():
            continue
        if len(fits) > 1:
            ids = one_of(rules.boxes[number].id for number in fits)
            raise InputError(
                say("{name} could be {boxes}.", name=quoted(name), boxes=ids), code="unclear-box"
            )
        return fits[0]
    raise no_such_box(rules, name)


def no_such_box(rules: Rules, name: str) -> InputError:
    """The error for an unknown name. It offers the nearest box, or else all of them."""
    close = nearest_box(rules, name)
    if close:
        fix = say("Did you mean {nearest}?", nearest=close)
    else:
        fix = say("Its boxes are {boxes}.", boxes=all_of(box.id for box in rules.boxes))
    cause = say("{game} has no box {name}.", game=rules.name, name=quoted(name))
    return InputError(cause, code="unknown-box", fix=fix)


def nearest_box(rules: Rules, name: str, likeness: float = 0.6) -> str | None:
    """The id of the box whose name this most likely misspells."""
    names = _all_names(rules)
    # Among all languages, almost any word is a little like some name.
    close = nearest(plain(name), names, max(likeness, 0.8))
    close = close or nearest(plain(name), _shortened_names(rules) | _own_names(rules), likeness)
    return rules.boxes[names[close]].id if close else None


@lru_cache(maxsize=64)
def _shortened_names(rules: Rules) -> dict[str, int]:
    return _numbered(rules, [listed for listed in _listed() if listed.language in _SHORTENED])


@lru_cache(maxsize=64)
def _all_names(rules: Rules) -> dict[str, int]:
    return _numbered(rules, _listed()) | _own_names(rules)


def _numbered(rules: Rules, names: list[_Listed]) -> dict[str, int]:
    """The numbers of the game's boxes, by those plain names that they have."""
    numbers = {box.id: number for number, box in enumerate(rules.boxes)}
    return {plain(name): numbers[box] for name, box, _ in names if box in numbers}
