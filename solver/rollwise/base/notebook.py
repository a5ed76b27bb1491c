"""Answers as tables in a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def html_table(caption: object, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Every cell is shown as text, since names come from users' files."""
    from html import escape

    def row(tag: str, cells: Sequence[object]) -> str:
        shown = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)
        return f"<tr>{shown}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return (
        f'<table class="tex2jax_ignore"><caption>{escape(str(caption))}</caption>'
        f"<thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def show_value(value: float, is_chance: bool) -> str:
    return f"{value:.2%}" if is_chance else f"{value:.2f}"
