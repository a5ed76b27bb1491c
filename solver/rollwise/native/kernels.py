"""Calling a kernel: a plain function `kernel(job, start, stop)`, run as machine code.

A job is a NamedTuple of arrays, vectors, numbers and other such tuples. It crosses over as one
word for each field. The kernel is compiled for the kinds of those fields, and never their values,
so one compilation serves every game.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from rollwise.native.code import machine_code
from rollwise.native.processor import Lanes
from rollwise.native.vectors import Kind, Vectors

Job = TypeVar("Job", bound=tuple[Any, ...])

#: It returns 0 unless it failed.
_KERNEL = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)


def bind(kernel: Callable[[Job, int, int], None], job: Job) -> Callable[[int, int], None]:
    """The compiled kernel, ready to run on this job without the GIL."""
    held: list[object] = [job]
    kind, address = _lay_out(job, held)

    def write() -> Any:
        from rollwise.native.compiler import compile_kernel

        return compile_kernel(kernel, kind)

    code = machine_code((kernel.__module__, kernel.__name__, kind), (kernel.__name__,), write)
    function = _KERNEL(code.functions[kernel.__name__])

    def call(start: int, stop: int, _alive: object = held) -> None:
        if function(address, start, stop):
            raise RuntimeError(f"The kernel {kernel.__name__} failed.")

    return call


def _lay_out(value: Any, held: list[object]) -> tuple[Kind, int]:
    """A field's kind and its word. Whatever a word points to goes in `held`."""
    if isinstance(value, np.ndarray):
        return Kind(value.dtype.type.__name__, value.ndim), _address(value, held)
    if isinstance(value, Vectors):
        return Kind(value.lanes, 1), value.numbers.ctypes.data
    if isinstance(value, Lanes):
        return Kind(value), 0
    if isinstance(value, tuple):
        kinds, words = zip(*(_lay_out(field, held) for field in value), strict=True)
        names = type(value)._fields  # type: ignore[attr-defined]
        return Kind(tuple(zip(names, kinds, strict=True))), _address(np.array(words), held)
    if isinstance(value, float):
        return Kind("float64"), int(np.float64(value).view(np.int64))
    return Kind("int64"), int(value)


def _address(array: np.ndarray[Any, Any], held: list[object]) -> int:
    if not (array.flags.c_contiguous and array.dtype.isnative and array.ndim in (1, 2)):
        raise TypeError("A kernel takes plain rows and grids only.")
    held.append(array)
    if array.ndim == 1:
        return array.ctypes.data
    rows = array.ctypes.data + np.arange(len(array)) * (array.shape[1] * array.itemsize)
    return _address(rows, held)
