"""The library's messages, reworded for the command line."""

from __future__ import annotations

import re
from collections.abc import Mapping

from rollwise.base.errors import RollwiseError


def for_terminal(message: object, names: Mapping[str, str] | None = None) -> str:
    """The message with a flag wherever it names an argument, unless `names` has other words."""
    if isinstance(message, RollwiseError) and message.solve:
        message = f"{message.args[0]} To build it, run: {message.solve.command}"

    def name(argument: re.Match[str]) -> str:
        return (names or {}).get(argument[1], "--" + argument[1].replace("_", "-"))

    return re.sub(r"`([a-z_]+?)_?=`", name, str(message))
