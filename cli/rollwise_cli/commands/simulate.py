from __future__ import annotations

import importlib
import os
import runpy
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

import click

import rollwise
from rollwise.base.errors import InputError
from rollwise.base.sentences import command_line, paragraph, say, say_counted
from rollwise.base.text import printable, quoted
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.answers import show_distribution
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.terminal.output import note, points, say_json, tell, write
from rollwise_cli.terminal.waiting import with_progress

if TYPE_CHECKING:
    from rollwise.match.moves import Mistake
    from rollwise.simulation.simulate import Estimate, PolicyResult, Simulation


@click.command("simulate")
@click.option(
    "--policy",
    "policies",
    multiple=True,
    metavar="NAME|MODULE:FUNCTION",
    help="easy, medium, cheatsheet, points, perfect (the default) or your own. Give two to play "
    "each other.",
)
@click.option(
    "--program",
    "programs",
    multiple=True,
    metavar="COMMAND",
    help="A program in any language, which answers a line of JSON for each move. It counts as a "
    "policy.",
)
@click.option(
    "--time-limit",
    type=float,
    default=10,
    metavar="SECONDS",
    help="How long a program may take over an answer.  [default: 10]",
)
@click.option("--record", type=click.Path(), metavar="FOLDER", help="Keep each game as a record.")
@click.option(
    "--games",
    "-n",
    type=int,
    metavar="N",
    help="[default: 10,000; 1,000 if asked one position at a time; 20 when perfect plays to win, "
    "or in a game with columns unless perfect plays alone]",
)
@options.seed
@options.game
@options.threads
@options.as_json
def command(
    policies: tuple[str, ...],
    programs: tuple[str, ...],
    time_limit: float,
    record: str | None,
    games: int | None,
    seed: int | None,
    game: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Play many games with a policy, and grade it.

    Your own policy is a Python function of the card, the dice and the rolls left that returns a
    move, or a function of arrays of `positions` that returns their moves' numbers. `points` is
    best play for points. So is `perfect`, but against an opponent it plays to win, which is slow.

    \b
    Examples:
      rollwise simulate --game yahtzee --games 100000
      rollwise simulate --policy bot.py:move
      rollwise simulate --policy points --policy medium
      rollwise simulate --program "python bot.py" --record games
    """
    if len(policies + programs) > 2:
        raise InputError(
            say("At most two can play."),
            code="too-many-policies",
            fix=say("Give --policy or --program once, or twice in all to play each other."),
        )
    rules = rollwise.game(game)
    how: dict[str, Any] = {"games": games, "seed": seed or 0, "game": rules, "threads": threads}
    how |= {"program": programs, "time_limit": time_limit, "record": record}
    # What a policy prints is no part of the result.
    with redirect_stdout(sys.stderr), _stopping_in_order(bool(programs)):
        loaded = [_load(policy) for policy in policies]
        result = with_progress(lambda show: rollwise.simulate(*loaded, **how, progress=show), rules)
    named = zip(result.policies, programs + policies or ["perfect"], strict=True)
    result = result._replace(policies=tuple(p._replace(name=printable(name)) for p, name in named))
    if as_json:
        say_json(result.to_json())
        return
    _show(result, rules.name, game)
    if record is not None:
        tell()
        tell(
            say_counted(
                "Wrote {count} record to {folder}.",
                "Wrote {count:,} records to {folder}.",
                result.games,
                folder=printable(record),
            )
        )


@contextmanager
def _stopping_in_order(has_programs: bool) -> Iterator[None]:
    """Ctrl-C names the position. Programs would outlive other signals, so those then act alike."""
    names = ("SIGTERM", "SIGHUP") if has_programs else ()
    endings = [each for each in signal.Signals if each.name in names]
    # What the caller ignores, as nohup does, stays ignored.
    fatal = [each for each in endings if signal.getsignal(each) == signal.SIG_DFL]
    for each in fatal:
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt as stop:
        for line in getattr(stop, "__notes__", ()):
            note(line)
        raise
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def _load(policy: str) -> Any:
    source, colon, name = policy.rpartition(":")
    if not colon:
        return policy
    is_file = source.endswith(".py")
    if is_file and not os.path.isfile(source):
        raise InputError(
            say("Cannot load the policy: there is no file {file}.", file=printable(source)),
            code="policy-not-loaded",
        )
    sys.path[:0] = [os.path.dirname(os.path.abspath(source)), os.getcwd()]
    try:
        names = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except (Exception, SystemExit) as error:
        raise InputError(
            say("Cannot load the policy {name}: {why}.", name=quoted(source), why=repr(error)),
            code="policy-not-loaded",
        ) from None
    if not callable(names.get(name)):
        raise InputError(
            say("{source} has no function {name}.", source=quoted(source), name=quoted(name)),
            code="policy-not-loaded",
        )
    return names[name]


def _with_margin(estimate: Estimate, scale: int = 1, unit: str = "") -> str:
    margin = "" if estimate.margin is None else f" +/- {points(scale * estimate.margin)}{unit}"
    return f"{points(scale * estimate.mean)}{unit}{margin}"


def _show(result: Simulation, name: str, game: str | None) -> None:
    """`game` is what --game was given, which the commands that follow up must be given too."""
    heading = say_counted(
        "{game}, {count} game with seed {seed}.",
        "{game}, {count:,} games with seed {seed}.",
        result.games,
        game=name,
        seed=result.seed,
    )
    tell(heading, bold=True)
    best = points(result.optimum)
    if result.optimum_margin:
        margin = points(result.optimum_margin)
        learned = say("Learned play averages {best} +/- {margin}.", best=best, margin=margin)
        tell(paragraph([learned, say("All figures are estimates, with 95% margins.")]))
    else:
        tell(say("Best play averages {best}. The rest are estimates, with 95% margins.", best=best))
    for policy in result.policies:
        tell()
        _show_figures(policy)
        if policy.costliest:
            tell()
            tell(say("Its costliest positions:"))
        for mistake in policy.costliest:
            _show_mistake(mistake, game)


def _show_figures(policy: PolicyResult) -> None:
    about = {"policy": policy.name, "score": _with_margin(policy.score)}
    heading = say("{policy} averages {score}.", **about)
    if policy.wins:
        wins = _with_margin(policy.wins, 100, "%")
        heading = say("{policy} averages {score}, and wins {wins}.", **about, wins=wins)
    tell(heading, bold=True)
    skill = _with_margin(policy.skill)
    tell(say("Without luck (the optimum minus its mean loss): {skill}.", skill=skill))
    show_distribution(policy.scores)


def _show_mistake(mistake: Mistake, game: str | None) -> None:
    from rollwise.match.moves import legal_move
    from rollwise.rules.dice import show_dice
    from rollwise_cli.wording.words import move_name

    loss, card, dice, left, *moves = mistake
    played, best = (move_name(legal_move(move, card, dice, left), card.game) for move in moves)
    words = say(
        "{loss} lost by {played}, where {best} is best:",
        loss=points(loss),
        played=played,
        best=best,
    )
    tell(f"  {for_terminal(words)}")
    command = ["rollwise", "advise", show_dice(dice, between=""), "-r", str(left)]
    if game is not None:
        command += ["--game", printable(game)]
    # A command that is broken across lines cannot be pasted.
    write(f'    {command_line(command)} --card "{card}"')
