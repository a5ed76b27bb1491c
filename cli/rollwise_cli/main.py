"""The `rollwise` command: finding a subcommand, and turning each failure into one message."""

from __future__ import annotations

import gc
import io
import os
import sys
import warnings
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from typing import NoReturn

import click

import rollwise
from rollwise.base.errors import InputError, RollwiseError, RollwiseWarning
from rollwise.base.remarks import remarks_to
from rollwise.base.sentences import say, verbatim
from rollwise.base.text import listed, quoted, suggest
from rollwise_cli.commands._repeats import refuse_repeats
from rollwise_cli.terminal.messages import error_json, for_terminal
from rollwise_cli.terminal.output import fail, note, say_json

#: The commands by what people want to do. One that is not listed goes under "More".
_SECTIONS = {
    "Ask about a position": ("advise", "odds", "score", "hand"),
    "Play, or keep the score": ("play", "serve", "site", "games"),
    "Get better": ("review", "practice", "cheatsheet"),
    "Build bots and tables": ("simulate", "solve", "tables", "bench"),
}


class _Commands(click.Group):
    """Imports only the command that is run, which keeps the start quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(os.path.join(os.path.dirname(__file__), "commands"))
        return sorted(name[:-3] for name in files if name.endswith(".py") and name[0] != "_")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = self.list_commands(ctx)
        others = [name for name in names if not any(name in some for some in _SECTIONS.values())]
        room = formatter.width - max(map(len, names)) - 6
        for title, some in (_SECTIONS | {"More": tuple(others)}).items():
            commands = [(name, self.get_command(ctx, name)) for name in some if name in names]
            rows = [(name, found.get_short_help_str(room)) for name, found in commands if found]
            if rows:
                with formatter.section(title):
                    formatter.write_dl([(name.ljust(10), text) for name, text in rows])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            command: click.Command = import_module(f"rollwise_cli.commands.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        fix = suggest(cmd_name, names)
        if cmd_name[:1].isdigit():
            fix = say("Try: rollwise advise {dice}", dice=cmd_name[:20])
        raise InputError(
            say("There is no command {name}.", name=quoted(cmd_name)),
            code="unknown-command",
            fix=fix,
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            refuse_repeats(command, arguments, ctx)
        return name, command, arguments


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(rollwise.__version__, prog_name="rollwise")
def cli() -> None:
    """Exact best play for Dice Poker, poker dice, Yahtzee, Yatzy, Kniffel and your own rules.

    \b
    Examples:
      rollwise advise 13244
      rollwise advise 22355 --game yahtzee --card "ones=3, fours=12"
      rollwise hand AAK109 --beat KKQQJ
      rollwise play --bot medium --coach
    """


def main() -> NoReturn:
    # Our matrices are small: BLAS threads would only slow the start and crowd the solver's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing numpy would set off dozens of collections, with nothing to collect.
    gc.set_threshold(100_000)
    _prepare_streams()
    status = run(sys.argv[1:])
    if status == 0:
        gc.freeze()  # Nor is a last collection worth waiting for.
        sys.exit(0)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    # After Ctrl-C a thread may still be compiling, and a normal exit would wait for it.
    os._exit(status)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The shell closed it.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    # A sheet may be read many times over, and a batch may give the same names on every line.
    note_once = lru_cache(maxsize=256)(note)
    try:
        with warnings.catch_warnings(), remarks_to(lambda remark: note_once(for_terminal(remark))):
            warnings.simplefilter("default", RollwiseWarning)
            warnings.showwarning = lambda message, *_, **__: note(
                f"Warning: {for_terminal(message)}"
            )
            status = cli.main(arguments or ["--help"], "rollwise", standalone_mode=False)
            return status if isinstance(status, int) else 0
    except SystemExit as stop:  # From shell completion, or from a reader that closed the pipe.
        return stop.code if isinstance(stop.code, int) else 1
    except (click.Abort, KeyboardInterrupt):
        note("Stopped.")
        return 130
    except click.exceptions.NoArgsIsHelpError as asked:
        click.echo(asked.format_message())
        return 0
    except (click.UsageError, RollwiseError, MemoryError, OSError) as failure:
        error = _as_ours(failure)
        if "--json" in arguments:
            with suppress(OSError):
                say_json(error_json(error))
        return fail(error)


def _as_ours(failure: click.UsageError | RollwiseError | MemoryError | OSError) -> RollwiseError:
    if isinstance(failure, RollwiseError):
        return failure
    if isinstance(failure, click.UsageError):
        where = failure.ctx.command_path if failure.ctx else "rollwise"
        return InputError(
            verbatim(failure.format_message() + _whose_flag(failure)),
            code="usage",
            fix=say("See `{command} --help`.", command=where),
        )
    if isinstance(failure, MemoryError):
        return RollwiseError(
            say("Out of memory."),
            code="out-of-memory",
            fix=say("Close other programs, or ask about a later position."),
        )
    cause = f"{failure.strerror or failure}"
    if failure.filename:
        cause += f": {failure.filename}"
    return RollwiseError(verbatim(f"{cause}."), code="system")


def _whose_flag(error: click.UsageError) -> str:
    """A flag that belongs to one or two other commands is no misspelling."""
    if not (isinstance(error, click.NoSuchOption) and (ctx := error.ctx)):
        return ""
    commands = filter(None, (cli.get_command(ctx, name) for name in cli.list_commands(ctx)))
    owners = [
        f"`rollwise {command.name}`"
        for command in commands
        if any(error.option_name in flag.opts for flag in command.params)
    ]
    return f" {error.option_name} goes with {listed(owners)}." if 0 < len(owners) <= 2 else ""
