"""The library's messages, reworded for the command line."""

from __future__ import annotations

import re


def for_terminal(message: object) -> str:
    """The message with a flag wherever it names an argument."""
    return re.sub(r"`([a-z_]+)=`", lambda name: "--" + name[1].replace("_", "-"), str(message))
