"""A cheat sheet as one page to print."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from rollwise_cli.wording import cheat_sheets as words

if TYPE_CHECKING:
    from rollwise import CheatSheet
    from rollwise.cheat_sheet.trial import Example

_STYLE = """
@page { margin: 14mm; }
body { max-width: 182mm; margin: 2em auto; padding: 0 1em; color: #000; background: #fff;
  font: 9pt/1.3 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.7em; margin: 0; }
h2 { font-size: 1.2em; margin: 1em 0 .4em; border-bottom: 1.5px solid; }
p { margin: 0 0 .45em; }
ol { margin: 0 0 .6em; padding-left: 2em; }
li { padding: .18em 0; border-bottom: 1px solid #ccc; }
li div { display: grid; grid-template-columns: 1fr auto; gap: 1em; align-items: center; }
.dice { font-size: 2em; line-height: .8; white-space: nowrap; }
.dice s { margin-left: .2em; color: #aaa; text-decoration: none; }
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


def page(sheet: CheatSheet) -> str:
    rules = "\n".join(map(_rule, sheet.keep_rules, sheet.examples))
    title, promise = escape(str(words.title(sheet))), escape(str(words.promise(sheet)))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{_STYLE}</style>
<h1>{title}</h1>
<p>{promise} Worked out exactly by Rollwise.</p>
<h2>{words.KEEP_TITLE}</h2>
{_each("p", sheet.keep_notes[:1])}
<ol class="rules">
{rules}
</ol>
<div class="notes">{_each("p", sheet.keep_notes[1:])}</div>
<h2>{words.BOX_TITLE}</h2>
<div class="boxes">
{_lists(sheet) if sheet.simple else _pars(sheet)}
</div>
<div class="notes">{_each("p", words.worst_blunder(sheet))}</div>
<script>{_FIT_THE_PAGE}</script>
</html>
"""


def _lists(sheet: CheatSheet) -> str:
    return "\n".join(
        f"<div>{_each('p', [note])}<ol>{_each('li', lines)}</ol></div>"
        for note, lines in words.box_lists(sheet)
    )


def _pars(sheet: CheatSheet) -> str:
    header, rows = words.par_table(sheet)
    body = "\n".join(f"<tr>{_each('th', row[:1])}{_each('td', row[1:])}</tr>" for row in rows)
    return f"""<table>
<thead><tr>{_each("th", header)}</tr></thead>
<tbody>
{body}
</tbody>
</table>
<div>{_each("p", sheet.box_notes)}</div>"""


def _each(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(text))}</{tag}>" for text in texts)


def _rule(sentence: str, example: Example | None) -> str:
    dice = ""
    if example:
        thrown = (Counter(example.roll) - Counter(example.keep)).elements()
        dice = f"{_faces(example.keep)}<s>{_faces(thrown)}</s>"
    return f'<li><div><span>{escape(sentence)}</span><span class="dice">{dice}</span></div></li>'


def _faces(dice: Iterable[int]) -> str:
    return "".join("⚀⚁⚂⚃⚄⚅"[die - 1] for die in dice)
