from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import click

import rollwise
from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.sentences import say
from rollwise.base.text import counted, printable, read_text
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.output import fail, say_json, table, tell
from rollwise_cli.terminal.waiting import with_progress

#: Runs on a quiet machine differ by less than this.
_NOISE = 1.15


class _Figure(NamedTuple):
    """Less is better."""

    amount: float
    show: Callable[[float], str]


@click.command("bench")
@options.threads
@click.option("--compare", metavar="OLD.json", help="Compare with an earlier `bench --json`.")
@options.as_json
def command(threads: int | None, compare: str | None, as_json: bool) -> int:
    """Time the solver on this machine.

    \b
    Examples:
      rollwise bench --json > before.json
      rollwise bench --compare before.json
    """
    old = _read(compare) if compare else None
    new = with_progress(lambda show: rollwise.bench(threads=threads, progress=show))
    before = _figures(old) if old else {}
    now = _figures(new)
    ratios = {name: now[name].amount / before[name].amount for name in now if name in before}
    if as_json:
        slower = [name for name, ratio in ratios.items() if ratio > _NOISE]
        say_json(new | ({"ratios": ratios, "regressions": slower} if old else {}))
    else:
        _show(new, ratios, before)
    if old and old["signature"] != new["signature"]:
        cause = say("The results differ: the signature was {old}.", old=old["signature"])
        return fail(RollwiseError(cause, code="results-differ"))
    return 0


def _read(path: str) -> dict[str, Any]:
    from rollwise.benchmark import VERSION
    from rollwise.reading.notation import read_json

    text = read_text(path)
    try:
        old: dict[str, Any] = read_json(text)
        is_ours = old["version"] == VERSION and str(old["signature"]).isalnum()
        if is_ours and all(0 < figure.amount < 1e18 for figure in _figures(old).values()):
            return old
    except (InputError, KeyError, TypeError, AttributeError, ArithmeticError, ValueError):
        pass
    raise InputError(
        say(
            "{file} is not what this version's `rollwise bench --json` writes.",
            file=printable(path),
        ),
        code="not-a-benchmark",
    )


def _figures(run: dict[str, Any]) -> dict[str, _Figure]:
    found = {
        f"Solve {game}, {counted(int(threads), 'thread')}": _Figure(
            seconds, lambda amount: f"{amount * 1e3:,.1f} ms"
        )
        for game, solve in run["solves"].items()
        for threads, seconds in solve["seconds_by_threads"].items()
    }
    found["One query"] = _Figure(run["query_seconds"], lambda amount: f"{amount * 1e6:,.0f} us")
    found["Batch advice"] = _Figure(1 / run["batch_per_second"], lambda each: f"{1 / each:,.0f}/s")
    if run["peak_memory"]:
        found["Peak memory"] = _Figure(run["peak_memory"], lambda size: f"{size / 2**20:,.0f} MiB")
    return found


def _show(run: dict[str, Any], ratios: dict[str, float], before: dict[str, _Figure]) -> None:
    tell(f"{run['cpu']}, {counted(run['threads'], 'thread')}", bold=True)
    tell(", ".join(f"{name} {version}" for name, version in run["versions"].items()))
    tell(f"Compiling, or loading compiled code, took {run['compile_seconds']:.2f} s.")
    rows = [
        [
            game,
            f"{solve['value']:.10f}",
            f"{solve['states']:,}",
            f"{solve['states_per_second']:,.0f}",
            f"{solve['seconds_by_threads']['1'] / solve['seconds']:.2f}x",
        ]
        for game, solve in run["solves"].items()
    ]
    table(["Game", "Value", "States", "States/s", "Scaling"], rows)
    rows = [[name, show(amount)] for name, (amount, show) in _figures(run).items()]
    if before:
        rows = [[name, now, *_comparison(before.get(name), ratios.get(name))] for name, now in rows]
    table(["Measure", "Now", "Before", "Cost"] if before else ["Measure", "Now"], rows)
    tell()
    tell(f"Signature: {run['signature']}")


def _comparison(old: _Figure | None, ratio: float | None) -> list[str]:
    if old is None or ratio is None:
        return ["", ""]
    change = f"{ratio - 1:+.0%}"
    return [old.show(old.amount), f"REGRESSION {change}" if ratio > _NOISE else change]
