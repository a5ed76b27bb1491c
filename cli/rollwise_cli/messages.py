"""The library's messages, reworded for the command line."""

from __future__ import annotations

import re

from rollwise.errors import RollwiseError


def for_terminal(message: object) -> str:
    """The message with a flag wherever it names an argument."""
    if isinstance(message, RollwiseError) and message.solve:
        message = f"{message.args[0]} To build it, run: {message.solve.command}"
    return re.sub(r"`([a-z_]+?)_?=`", lambda name: "--" + name[1].replace("_", "-"), str(message))
