"""A record's text, sorted into headers, lines of play, and what is only for people to read."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

from rollwise.base.errors import InputError, on_line
from rollwise.base.sentences import all_of, say
from rollwise.base.text import nearest, quoted
from rollwise.match.parser import CORRECT, FINAL
from rollwise.match.phrases import split_roll, turn_end_in
from rollwise.match.seating import HEADERS, name_key, without_direction_marks
from rollwise.match.variants import Variant
from rollwise.rules.files import built_in_ids, game_id

VERSIONS = (1, 2, 3)
MAX_TURN_LENGTH = 500
MAX_CARD_LENGTH = 8000
#: More than the longest game has, with a correction for every turn.
MAX_LINES = 4000
PERSON = "person"
CARD, SHOWS = "card", "shows"

#: Headers in which a # may be part of a name.
_HEADERS_WITH_NAMES = ("players", "rules", "house")
#: In the languages of the page.
_TURN_WORDS = "turn|round|runde|zug|ronda|turno|tour|manche|omgång|runda|raund|gediş"
_TURN_NUMBER = re.compile(rf"(?i)(\d+[.)]|({_TURN_WORDS}) ?#?\d+[:.)])\s+")
_SHORT_TURN_NUMBER = re.compile(r"(?i)(?:rd?|t) ?(\d+)[:.)]\s*")
# One letter may be a name, as in "plyers: A, B".
_ROLL = r"(?![a-z],(?: |[^\W\dtjqka]))[\W\dtjqka]+"
_VERBS = f"({FINAL}|{CARD}|{CORRECT}|{SHOWS}|scratch) .*"
_PLAY = re.compile(rf"(?i){_ROLL}[ ,;].*\w.*|{_VERBS}|[^,{{]+[ =(]-?\d[^,]*")


class Line(NamedTuple):
    number: int
    #: A header's key, or a player. Empty on a line that names nobody.
    name: str
    text: str

    @property
    def verb(self) -> str | None:
        """The word that begins a line that is not a turn."""
        word = self.text.partition(" ")[0].lower()
        return word if word in (CARD, CORRECT, SHOWS) else None

    @property
    def rest(self) -> str:
        return self.text.partition(" ")[2]


class Record(NamedTuple):
    headers: dict[str, Line]
    #: The first of them may be a title.
    lines: list[Line]
    #: Each begins with its #.
    comments: list[str]


def items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",")]


def read_lines(text: str) -> Record:
    record = Record({}, [], [])
    others: list[tuple[int, str]] = []
    text = without_direction_marks(text.lstrip("\ufeff"))
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        key, colon, value = map(str.strip, line.partition(":"))
        if line.startswith("#"):
            record.comments.append(line)
        elif colon and key.lower() in HEADERS:
            _add_header(record, Line(number, key, value))
        elif line:
            others.append((number, " ".join(line.split())))
    _check_length([number for number, _ in others])
    players = items(record.headers["players"].text) if "players" in record.headers else []
    has_short_numbers = _counts_up([line for _, line in others])
    for number, line in others:
        with on_line(number):
            name, play, comment = _split(line, players, has_short_numbers)
        record.lines.append(Line(number, name, play))
        if comment:
            record.comments.append(comment)
    return record


def _add_header(record: Record, line: Line) -> None:
    key = line.name.lower()
    if key in record.headers:
        with on_line(line.number):
            cause = say("{header} is given twice.", header=line.name)
            raise InputError(cause, code="header-twice", fix=say("A record holds one game."))
    if key not in _HEADERS_WITH_NAMES and (comment := re.search(r"\s(#.*)", line.text)):
        record.comments.append(comment[1])
        line = line._replace(text=line.text[: comment.start()].strip())
    record.headers[key] = line


def _check_length(numbers: list[int]) -> None:
    if len(numbers) > MAX_LINES:
        with on_line(numbers[MAX_LINES]):
            cause = say("A record has at most {most:,} lines of play.", most=MAX_LINES)
            raise InputError(cause, code="record-too-long")


def _counts_up(lines: list[str]) -> bool:
    """Labels like R1 and R2 number the rounds, unless they come round again as players do."""
    labels = [found[1] for line in lines if (found := _SHORT_TURN_NUMBER.match(line))]
    runs = [label for label, _ in groupby(labels)]
    return len(runs) == len(set(runs))


def _split(line: str, players: list[str], has_short_numbers: bool) -> tuple[str, str, str]:
    """A line's player, its play and its comment. A turn's number is dropped."""
    key, _, rest = line.partition(":")
    if re.match(r'\s*\{\s*"', rest):
        # JSON under a misspelt header, which may be long and has colons of its own.
        return key.strip(), rest.strip()[:MAX_TURN_LENGTH], ""
    if re.match(rf"(?i)(.{{1,50}}: ?)?{CARD} ", line):
        most, cause = (
            MAX_CARD_LENGTH,
            say("A card has at most {n:,} characters.", n=MAX_CARD_LENGTH),
        )
    else:
        most, cause = (
            MAX_TURN_LENGTH,
            say("A turn has at most {n:,} characters.", n=MAX_TURN_LENGTH),
        )
    if len(line) > most:
        raise InputError(cause, code="record-too-long")

    number = _TURN_NUMBER.match(line)
    if has_short_numbers and not number:
        number = _SHORT_TURN_NUMBER.match(line)
    # "1. Bob" or "R2" may be a player's whole name.
    if number and not _end_of_name(line, players):
        line = line[number.end() :]
    start = _start_of_comment(line, _end_of_name(line, players))
    name, _, play = line[:start].rpartition(":")
    return name.strip(), play.strip(), line[start:]


def _end_of_name(line: str, players: list[str]) -> int:
    """The place after the colon of the player with whom the line begins, or else 0."""
    keys = set(map(name_key, players))
    ends = [colon.end() for colon in re.finditer(":", line)]
    return max((end for end in ends if name_key(line[: end - 1].strip()) in keys), default=0)


def _start_of_comment(line: str, end_of_name: int) -> int:
    """A # after a space begins a comment, unless it is in a name, as in "Player #1: ..."."""
    for found in re.finditer(r"(?<=\s)#", line):
        before, after = line[: found.start()], line[found.start() :]
        follows_play = ":" in before or _PLAY.fullmatch(before.strip())
        if found.start() >= end_of_name and (follows_play or ":" not in after):
            return found.start()
    return len(line)


def title_of(record: Record, kind: Variant) -> str | None:
    """The record's first line, if nobody could have meant it as a turn or a header."""
    if not record.lines:
        return None
    first, header_numbers = record.lines[0], [line.number for line in record.headers.values()]
    if first.name or any(number < first.number for number in header_numbers):
        return None
    if _has_dice(first.text, kind) or re.fullmatch(_VERBS, first.text.lower()):
        return None
    if game_id(first.text) in built_in_ids():
        return first.text
    entry = turn_end_in(first.text, kind.scorecard, kind.poker)
    # The name of a game can be that of a box, and may be followed by a year.
    gives_points = entry is not None and entry.points is not None and entry.points < 1000
    word = re.split(r"[ =]", first.text)[0].lower()
    begins_with_a_game = game_id(first.text).startswith(built_in_ids())
    lacks_its_colon = word in HEADERS and word not in record.headers and not begins_with_a_game
    if gives_points or lacks_its_colon:
        return None
    # With no header to set it apart, a line with a number or a box may be a turn with a slip.
    may_be_a_turn = entry is not None or re.search(r"\d", first.text)
    return None if may_be_a_turn and not record.headers else first.text


def _has_dice(text: str, kind: Variant) -> bool:
    """Whether the text begins with a whole roll, or does something with dice."""
    roll, _ = split_roll(text, kind.dice)
    faces = re.findall(r"(?i)10|[1-69tjqka⚀-⚅]", roll)
    return len(faces) >= kind.dice or bool(
        re.search(r"(?i)\b(keep|hold|reroll|stand|scratch\w*)\b", text)
    )


def lines_of_play(record: Record, kind: Variant) -> list[Line]:
    lines = record.lines[1:] if title_of(record, kind) else record.lines
    if not lines and not record.headers:
        with on_line(1):
            fix = say("Write a turn like `13244 keep 44, 44156 fours`.")
            raise InputError(say("The record holds no game."), code="empty-record", fix=fix)
    if lines:
        players = items(record.headers["players"].text) if "players" in record.headers else []
        with on_line(lines[0].number):
            _check_for_misspelt_header(lines, players)
    return lines


def _check_for_misspelt_header(lines: list[Line], players: list[str]) -> None:
    """The first line is meant as a header if it holds no play, and its name never returns."""
    line, *others = lines
    word = re.split(r"[ =]", line.text)[0].lower()
    if not line.name and word in HEADERS:
        raise InputError(
            say("{header} needs a colon after it, as in `{header}:`.", header=word),
            code="not-a-header",
            fix=say("If the line is a title, begin it with #."),
        )
    names = set(map(name_key, ["", *players, *(other.name for other in others)]))
    is_last_roll = not others and re.fullmatch(rf"(?i){_ROLL}", line.text)
    is_play = not line.text.startswith("{") and (is_last_roll or _PLAY.fullmatch(line.text))
    if is_play or not line.text or name_key(line.name) in names:
        return
    fix = say("The headers are {headers}. A comment begins with #.", headers=all_of(HEADERS))
    if close := nearest(line.name, HEADERS):
        fix = say("Did you mean {nearest}?", nearest=close)
    cause = say(
        "{name} is not a header, and {text} is not a turn.",
        name=quoted(line.name),
        text=quoted(line.text),
    )
    raise InputError(cause, code="not-a-header", fix=fix)


def comments_in(text: str, kind: Variant) -> list[str]:
    """What a person wrote beside the game, as lines for the top of a record."""
    record = read_lines(text)
    title = title_of(record, kind)
    return [f"# {title}", *record.comments] if title else record.comments
