"""Flags that are given twice. Left to itself, click would take the last and drop the others."""

from __future__ import annotations

from copy import copy

import click

from rollwise.base.errors import InputError
from rollwise.base.sentences import say


def refuse_repeats(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Refuse two different values for a flag that takes one, here or in a subcommand."""
    ctx = click.Context(command, parent=parent, resilient_parsing=True)
    params = [copy(param) for param in command.params]
    takes_one = [
        param
        for param in params
        if isinstance(param, click.Option) and not (param.multiple or param.is_flag)
    ]
    for option in takes_one:
        option.multiple = True
    parser = click.Command(command.name, params=params).make_parser(ctx)
    given, rest, _ = parser.parse_args(list(arguments))
    for option in takes_one:
        if len(set(given.get(option.name or "", ()))) > 1:
            raise InputError(
                say("{flag} is given more than once, and takes one value.", flag=option.opts[0]),
                code="repeated-flag",
                fix=say("Give only the one that you mean."),
            )
    if isinstance(command, click.Group) and rest and (inner := command.get_command(ctx, rest[0])):
        refuse_repeats(inner, rest[1:], ctx)
