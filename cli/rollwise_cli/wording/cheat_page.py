"""A cheat sheet as one page to print, and the words that the terminal shares with it."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from rollwise_cli.wording.figures import points

if TYPE_CHECKING:
    from rollwise import CheatSheet

KEEP_TITLE, BOX_TITLE = "What to keep", "Which box to fill"

_STYLE = """
@page { margin: 14mm; }
body { max-width: 182mm; margin: 2em auto; padding: 0 1em; color: #000; background: #fff;
  font: 9pt/1.3 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.7em; margin: 0; }
h2 { font-size: 1.2em; margin: 1em 0 .4em; border-bottom: 1.5px solid; }
p { margin: 0 0 .45em; }
ol { margin: 0 0 .6em; padding-left: 2em; }
li { padding: .18em 0; border-bottom: 1px solid #ccc; }
li div { display: grid; grid-template-columns: 1fr 10.5em; gap: 1em; }
li::marker { font-weight: bold; }
.notes { font-size: .9em; }
.boxes { display: flex; flex-wrap: wrap; gap: .5em 2em; align-items: start; }
.boxes div { flex: 1 14em; }
table { border-collapse: collapse; font-size: .9em; font-variant-numeric: tabular-nums; }
th, td { padding: .08em 0 .08em 1em; text-align: right; border-bottom: 1px solid #ccc; }
th:first-child { padding-left: 0; text-align: left; }
tbody th { font-weight: normal; }
@media print { body { margin: 0; padding: 0; max-width: none; } }
"""
# Only the browser knows its fonts. Within the margins, A4 is the narrower and Letter the shorter.
_FIT_THE_PAGE = """
const body = document.body, pageHeight = 245 * 96 / 25.4;
body.style.width = "182mm";
for (let size = 12; size > 3; size -= 0.25) {
  body.style.fontSize = size + "pt";
  if (body.offsetHeight <= pageHeight) break;
}
body.style.width = "";
"""


def title(sheet: CheatSheet) -> str:
    return f"{sheet.game.name}: a cheat sheet"


def promise(sheet: CheatSheet) -> str:
    # The three figures should add up as they are printed.
    loss = round(sheet.optimum, 2) - round(sheet.value, 2)
    gives_up = f"so it gives up {points(loss)} a game"
    return (
        f"Followed to the letter, it averages {points(sheet.value)} points. Best play averages "
        f"{points(sheet.optimum)}, {gives_up if loss > 0 else 'which is no more'}."
    )


def par_table(sheet: CheatSheet) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each box."""
    rows = [[box.name, *map(str, sheet.pars[box.id])] for box in sheet.game.boxes]
    has_two_pars = any(len(pars) > 1 for pars in sheet.pars.values())
    return ["Box", "Par, bonus in play", "Par, settled"] if has_two_pars else ["Box", "Par"], rows


def page(sheet: CheatSheet) -> str:
    header, rows = par_table(sheet)
    body = "\n".join(f"<tr>{_each('th', row[:1])}{_each('td', row[1:])}</tr>" for row in rows)
    rules = "\n".join(map(_rule, sheet.keep_rules))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title(sheet))}</title>
<style>{_STYLE}</style>
<h1>{escape(title(sheet))}</h1>
<p>{escape(promise(sheet))} Worked out exactly by Rollwise.</p>
<h2>{KEEP_TITLE}</h2>
{_each("p", sheet.keep_notes[:1])}
<ol>
{rules}
</ol>
<div class="notes">{_each("p", sheet.keep_notes[1:])}</div>
<h2>{BOX_TITLE}</h2>
<div class="boxes">
<table>
<thead><tr>{_each("th", header)}</tr></thead>
<tbody>
{body}
</tbody>
</table>
<div>{_each("p", sheet.box_notes)}</div>
</div>
<script>{_FIT_THE_PAGE}</script>
</html>
"""


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _rule(sentence: str) -> str:
    # A box's name may have a colon, but what to do has none.
    test, colon, action = sentence.rpartition(": ")
    parts = f"<span>{escape(test)}{colon}</span><b>{escape(action)}</b>"
    return f"<li><div>{parts}</div></li>"
