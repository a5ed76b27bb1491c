"""Printing: the answer to standard output, and everything else to standard error."""

from __future__ import annotations

import errno
import json
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import click

from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.text import printable
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.wording.figures import percent as percent, points as points


def is_terminal(stream: Any) -> bool:
    return stream is not None and bool(stream.isatty())


def width() -> int:
    """The terminal's columns. A pipe has no edge."""
    with suppress(OSError, ValueError):
        if is_terminal(sys.stdout):
            return max(os.get_terminal_size(sys.stdout.fileno()).columns or 80, 20)
    return 10**6


def styled(text: str, **style: Any) -> str:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain or not is_terminal(sys.stdout) else click.style(text, **style)


def symbol(fancy: str, plain: str) -> str:
    """The fancy text if the output's encoding has it."""
    try:
        fancy.encode(sys.stdout.encoding or "ascii")
    except (UnicodeError, LookupError):
        return plain
    return fancy


def write(line: str = "") -> None:
    try:
        click.echo(line, file=sys.stdout)  # Naming the stream keeps its encoding.
    except OSError as error:
        # That is how Windows says that the reader has left, which is no failure to report.
        if error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from None
        raise


def tell(message: object = "", **style: Any) -> None:
    """Text or a sentence, broken between words where the terminal is too narrow."""
    text = for_terminal(message)
    lines = [text]
    if len(text) >= width():
        import textwrap

        lines = textwrap.wrap(text, width() - 1, break_on_hyphens=False, break_long_words=False)
    for line in lines:
        write(styled(line, **style) if style else line)


def note(message: object) -> None:
    with suppress(OSError):
        click.echo(for_terminal(message), file=sys.stderr)


def exit_status(error: RollwiseError) -> int:
    return 2 if isinstance(error, InputError) else 1


def fail(error: RollwiseError) -> int:
    """Report the error, and return the exit status for it."""
    note(f"Error: {printable(for_terminal(error))}")
    return exit_status(error)


def say_json(data: object) -> None:
    write(json.dumps(data))


def table(titles: Sequence[object], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """A table whose first `left` columns are text and whose others are figures."""
    header = list(map(for_terminal, titles))
    lines = [header, *(list(map(for_terminal, row)) for row in rows)]
    sizes = [max(map(_cells, column)) for column in zip(*lines, strict=True)]
    is_roomy = sum(sizes) + 3 * len(sizes) <= width()
    indent, gap = ("  ", "   ") if is_roomy else ("", " ")
    write()
    if sum(sizes) + len(sizes) > width() + 1:
        # Too narrow for columns: one short paragraph for each row.
        for first, *rest in lines[1:]:
            pairs = zip(header[1:], rest, strict=True)
            label = f"{header[0]} {first.strip()}" if first.strip().isdigit() else first
            tell(f"{label}: " + ", ".join(f"{name} {cell}".strip() for name, cell in pairs if cell))
        return
    for line in lines if any(header) else lines[1:]:
        padded = [
            cell + " " * (size - _cells(cell)) if n < left else " " * (size - _cells(cell)) + cell
            for n, (cell, size) in enumerate(zip(line, sizes, strict=True))
        ]
        text = indent + gap.join(padded).rstrip()
        write(styled(text, dim=True) if line is header else text)


def _cells(text: str) -> int:
    """The columns that text takes on a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
