"""What a solve may use: threads, memory and a cluster."""

from __future__ import annotations

import re
import unicodedata
from numbers import Real
from typing import NamedTuple

from rollwise.base.errors import InputError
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
            "`threads=` is for a solve on this machine. With `scheduler=`, each worker uses "
            "the threads that it was started with."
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
        raise InputError(f"`memory=` is a size such as 500MB or 1.5GB, not {quoted(size)}.")
    digits, prefix, is_binary, unit = found.groups()
    if re.search(r",\d{3}$", digits):
        raise InputError(f"The comma in {quoted(size)} can be read in two ways: leave it out.")
    number = float(digits.replace(",", "."))
    if not (prefix or unit) and number < _LEAST_BYTES:
        raise InputError(f"`memory=` needs a unit, such as {digits}MB or {digits}GB.")
    power = "kmgt".index(prefix) + 1 if prefix else 0
    count: int = round(number * (1024 if is_binary else 1000) ** power)
    if count < _LEAST_BYTES:
        raise InputError(f"No solve fits in {quoted(size)}: give `memory=` in MB or GB.")
    return count


def _read_address(address: object) -> str:
    text = address.strip().rstrip("/") if isinstance(address, str) else ""
    found = re.fullmatch(_ADDRESS, text)
    if not found or not 0 < int(found[3]) < 65536 or text.startswith(("http:", "https:")):
        raise InputError(
            "`scheduler=` is the address that a Dask scheduler prints as it starts, such as "
            f"tcp://HOST:8786, not {quoted(address)}."
        )
    return text
