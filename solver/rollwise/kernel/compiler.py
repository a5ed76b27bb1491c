"""How kernels are compiled and cached."""

from __future__ import annotations

import contextlib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.ccallback import CFunc
from numba.extending import register_jitable

from rollwise.kernel import states

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts, which would be atomic
# operations on arrays that all threads share.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

# Numba watches only a kernel's own file. With this in its name, any change here recompiles it.
_SOURCES = zlib.crc32(b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.glob("*.py"))))


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A cache whose faults, such as a full disk or a damaged file, cost only a compilation."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(*entry)


def _cached(compiled: Any, function: Callable[..., Any]) -> Any:
    function.__qualname__ += f"_{_SOURCES:08x}"
    with contextlib.suppress(RuntimeError):  # Raised when no folder is writable.
        compiled._cache = _OptionalCache(function)
    return compiled


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL."""
    return cast(F, _cached(numba.njit(nogil=True, **_OPTIONS)(function), function))


def c_function(function: Callable[..., None], signature: Any) -> Any:
    """Compile a function that kernels call by its `address`."""
    compiled = CFunc(function, (signature.args, signature.return_type), {}, dict(_OPTIONS))
    _cached(compiled, function).compile()
    return compiled


def inline(function: F) -> F:
    """Let kernels call a function, at no cost."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


for _function in (states.pack, states.unpack, states.allows, states.step):
    inline(_function)
