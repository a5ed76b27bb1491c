"""Sentences as data: a whole text with named places, and the values that go in them.

    say("{box} is already filled.", box=BoxName("fours", "Fours"))

The text is always a literal, so that gettext's tools can gather it for translators. A `Voice` turns
the sentence into words. Each front end has its own, since one has flags where another has buttons.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from string import Formatter
from typing import Any, NamedTuple, Self


class Sentence(NamedTuple):
    """Made by `say` or `say_counted`. Its `str` is in the library's voice."""

    text: str
    #: Each value is text, a number, a sentence, or one of the other kinds in this module.
    parts: tuple[tuple[str, Any], ...] = ()
    #: The text for when the value `count` is not 1.
    plural: str | None = None

    @property
    def values(self) -> dict[str, Any]:
        return dict(self.parts)

    def filled(self, **values: object) -> Sentence:
        """A `pattern` with values in its places."""
        return self._replace(parts=tuple(values.items()))

    def __str__(self) -> str:
        return LIBRARY.words(self)


def say(text: str, /, **values: object) -> Sentence:
    """A place may give a number's format: `{n:,}`, `{loss:.1f}`, `{gain:+.1f}` or `{share:.0%}`."""
    return Sentence(text, tuple(values.items()))


def say_counted(one: str, many: str, count: int, /, **values: object) -> Sentence:
    """A sentence whose grammar depends on a number, which has the place `{count}`."""
    return Sentence(one, (("count", count), *values.items()), many)


def pattern(text: str, plural: str | None = None, /) -> Sentence:
    """A sentence for a table of them, whose places are `filled` later."""
    return Sentence(text, (), plural)


def verbatim(text: object) -> Sentence:
    """Text that is not ours to word or translate, such as a file's name."""
    return Sentence("{text}", (("text", str(text)),))


def paragraph(sentences: Iterable[Sentence]) -> Sentence:
    """Whole sentences, one after another."""
    return Sentence("{text}", (("text", Listing(tuple(sentences), None)),))


class Worded(str):
    """Text for a public name that is a `str`. A front end words its `sentence` instead."""

    sentence: Sentence

    def __new__(cls, sentence: Sentence, english: str | None = None) -> Self:
        text = super().__new__(cls, english or str(sentence))
        text.sentence = sentence
        return text


class Figure(NamedTuple):
    """A number whose format, such as ".1f" or ".2%", is not known when its sentence is written."""

    amount: float
    format: str

    def __str__(self) -> str:
        return format(self.amount, self.format)


class BoxName(NamedTuple):
    """A box, by which a translation can find the name on its own country's cards."""

    id: str
    name: str

    def __str__(self) -> str:
        return self.name


class Argument(NamedTuple):
    """An argument of the library, such as "rolls_left". On the command line it is a flag."""

    name: str


class Command(NamedTuple):
    """A command, a flag or a variable of the environment: of use only to someone with a shell."""

    text: str


class Solve(NamedTuple):
    """A solve for the reader to run."""

    game: str
    goal: str = "points"
    up_to: int | None = None
    force: bool = False

    def given(self) -> dict[str, object]:
        """The arguments that differ from their defaults."""
        pairs = self._asdict().items()
        return {name: value for name, value in pairs if value != self._field_defaults.get(name)}

    @property
    def command(self) -> str:
        words = ["rollwise", "solve"]
        for name, value in self.given().items():
            words.append("--" + name.replace("_", "-"))
            if value is not True:
                words.append(str(value))
        return command_line(words)


class Listing(NamedTuple):
    """Values as a sentence lists them. Made by `all_of` or `one_of`."""

    items: tuple[object, ...]
    #: "and" or "or". The sentences of a paragraph have None.
    joined_by: str | None


def all_of(items: Iterable[object]) -> Listing:
    """Reads as "a, b and c"."""
    return Listing(tuple(items), "and")


def one_of(items: Iterable[object]) -> Listing:
    """Reads as "a, b or c"."""
    return Listing(tuple(items), "or")


def leaves(value: object) -> Iterator[object]:
    """Every value in a sentence, however deep in other sentences and listings it lies."""
    if isinstance(value, Sentence):
        for _, part in value.parts:
            yield from leaves(part)
    elif isinstance(value, Listing):
        for item in value.items:
            yield from leaves(item)
    else:
        yield value


class Voice(Formatter):
    """Words sentences in English, for someone who calls the library."""

    def words(self, value: object) -> str:
        return self.format_field(value, "")

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Sentence):
            values = value.values
            text = value.plural if value.plural and values["count"] != 1 else value.text
            return self.vformat(text, (), values)
        if isinstance(value, Worded):
            return self.words(value.sentence)
        if isinstance(value, Listing):
            items = [self.format_field(item, format_spec) for item in value.items]
            return joined(items, value.joined_by)
        if isinstance(value, Figure):
            return self.format_field(value.amount, value.format)
        if isinstance(value, BoxName):
            return value.name
        if isinstance(value, Command):
            return value.text
        if isinstance(value, Argument):
            return self.argument(value.name)
        if isinstance(value, Solve):
            return self.solve(value)
        return format(value, format_spec)

    def argument(self, name: str) -> str:
        return f"`{name}=`"

    def solve(self, solve: Solve) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in solve.given().items())
        return f"rollwise.solve({arguments})"


LIBRARY = Voice()


def joined(items: list[str], word: str | None) -> str:
    if word is None:
        return " ".join(items)
    if not items:
        return "none"
    *others, last = items
    return f"{', '.join(others)} {word} {last}" if others else last


def command_line(words: list[str]) -> str:
    """A command as this system's shell reads it."""
    if sys.platform == "win32":
        # Only double quotes hide a space or an & from cmd, and no path there can hold one.
        return " ".join(w if re.fullmatch(r"[\w.:/\\+=~-]+", w) else f'"{w}"' for w in words)
    import shlex

    return shlex.join(words)
