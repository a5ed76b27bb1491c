"""What a solve may use: threads, memory and a cluster."""

from __future__ import annotations

import re
import unicodedata
from numbers import Real
from typing import NamedTuple

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, say
from rollwise.base.text import quoted

_SIZE = r"(\d{1,20}(?:[.,]\d{0,20})?|\.\d{1,20}) ?(?:([kmgt])(i)?)?(b|bytes?)?"
_ADDRESS = r"(\w+://)?([\w.-]+|\[[\da-fA-F:.]+\]):(\d{1,5})"
#: Under this, a number without a unit was hardly meant as bytes.
_LEAST_BYTES = 1_000_000


class Resources(NamedTuple):
    threads: int | None = None
    #: In bytes, for each process.
    memory: int | None = None
    #: The address of a Dask scheduler.
    scheduler: str | None = None


def read_resources(threads: int | None, memory: object, scheduler: object) -> Resources:
    from rollwise.native.threads import thread_count

    if threads is not None and scheduler is not None:
        raise InputError(
            say("On a cluster, each worker uses the threads that it was started with."),
            code="threads-with-scheduler",
            fix=say(
                "Leave out {threads} or {scheduler}.",
                threads=Argument("threads"),
                scheduler=Argument("scheduler"),
            ),
        )
    return Resources(
        None if threads is None else thread_count(threads),
        None if memory is None else read_size(memory),
        None if scheduler is None else _read_address(scheduler),
    )


def read_size(size: object) -> int:
    """Bytes, from a number of them or from text such as 500MB, 1.5 GiB or 2g."""
    if isinstance(size, Real) and _LEAST_BYTES <= float(size) < 1e30:
        return int(float(size))
    text = " ".join(unicodedata.normalize("NFKC", str(size)).lower().split())
    found = re.fullmatch(_SIZE, text)
    if not found:
        raise InputError(
            say("{given} is not a size.", given=quoted(size)),
            code="bad-size",
            fix=say("Give {argument} such as 500MB or 1.5GB.", argument=Argument("memory")),
        )
    digits, prefix, is_binary, unit = found.groups()
    if re.search(r",\d{3}$", digits):
        raise InputError(
            say("The comma in {given} can be read in two ways.", given=quoted(size)),
            code="ambiguous-comma",
            fix=say("Leave it out."),
        )
    number = float(digits.replace(",", "."))
    if not (prefix or unit) and number < _LEAST_BYTES:
        raise InputError(
            say(
                "The size of memory needs a unit, such as {digits}MB or {digits}GB.", digits=digits
            ),
            code="size-without-unit",
        )
    power = "kmgt".index(prefix) + 1 if prefix else 0
    count: int = round(number * (1024 if is_binary else 1000) ** power)
    if count < _LEAST_BYTES:
        raise InputError(
            say("No solve fits in {given}.", given=quoted(size)),
            code="tiny-size",
            fix=say("Give {argument} in MB or GB.", argument=Argument("memory")),
        )
    return count


def _read_address(address: object) -> str:
    text = address.strip().rstrip("/") if isinstance(address, str) else ""
    found = re.fullmatch(_ADDRESS, text)
    if not found or not 0 < int(found[3]) < 65536 or text.startswith(("http:", "https:")):
        raise InputError(
            say("{given} is not the address of a Dask scheduler.", given=quoted(address)),
            code="bad-address",
            fix=say(
                "Give {argument} as the scheduler prints it, such as tcp://HOST:8786.",
                argument=Argument("scheduler"),
            ),
        )
    return text
