"""The library's errors, worded for someone who has buttons and no command line."""

from __future__ import annotations

import re

from rollwise import RollwiseError

_SENTENCE = re.compile(r"(?<=[.?])\s+(?=[A-Z])")
#: A flag, an argument, a command or a variable of the environment.
_TECHNICAL = re.compile(r"--[a-z]|`[a-z_]+=`|\brollwise [a-z]|ROLLWISE_|command line")


def for_page(error: RollwiseError | str) -> str:
    """The message without the clauses that name a flag, an argument or a command."""
    sentences = []
    for sentence in _SENTENCE.split(str(error)):
        cause = sentence.split(": ")[0] + "." if _TECHNICAL.search(sentence) else sentence
        if not _TECHNICAL.search(cause) and not (cause != sentence and "run" in cause.split()[-1]):
            sentences.append(cause)
    return " ".join(sentences) or "Rollwise cannot answer that here."
