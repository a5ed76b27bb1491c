"""What a kernel can say beyond plain Python. `compiler` gives each of these its meaning.

Numba's own vectoriser does poorly on loops that go through index tables, so kernels say what they
mean. In a kernel an array is only its address: it has no length, a grid is read as
`grid[row][column]`, and nothing checks bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from rollwise.native.processor import Lanes

F = TypeVar("F", bound=Callable[..., Any])

_CACHE_LINE = 64

#: The functions that kernels may call.
INLINED: list[Callable[..., Any]] = []


class Kind(NamedTuple):
    """What compiled code knows of a field: `pointers` steps from it lead to a `base`."""

    #: The name of a number type, a kind of vector, or the named kinds of a tuple's fields.
    base: str | Lanes | tuple[tuple[str, Kind], ...]
    pointers: int = 0


def inline(function: F) -> F:
    """Let kernels call a function, at no cost."""
    INLINED.append(function)
    return function


class Vector(Protocol):
    """A number in each lane. A plain number on the right of an operator stands in every lane."""

    def __add__(self, other: Vector | float) -> Vector: ...
    def __sub__(self, other: Vector | float) -> Vector: ...
    def __mul__(self, other: Vector | float) -> Vector: ...


class Vectors:
    """An array of vectors."""

    def __init__(self, lanes: Lanes, numbers: NDArray[Any]) -> None:
        self.lanes, self.numbers = lanes, numbers

    @classmethod
    def zeros(cls, lanes: Lanes, count: int) -> Vectors:
        """No vector straddles two cache lines, and no other thread's memory shares one."""
        size = count * lanes.width * np.dtype(lanes.number).itemsize
        raw = np.zeros(size + 2 * _CACHE_LINE, np.uint8)
        skip = -raw.ctypes.data % _CACHE_LINE
        return cls(lanes, raw[skip : skip + size].view(lanes.number).reshape(count, lanes.width))

    def after(self, count: int) -> Vectors:
        return Vectors(self.lanes, self.numbers[count:])

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> Vector: ...
        def __setitem__(self, index: int, vector: Vector) -> None: ...


def width(lanes: Lanes) -> int:
    """The number of lanes, as a constant."""
    raise NotImplementedError


def splat(lanes: Lanes, number: float) -> Vector:
    """The number in every lane."""
    raise NotImplementedError


def load(lanes: Lanes, array: NDArray[Any], first: int) -> Vector:
    """array[first + lane]"""
    raise NotImplementedError


def load_between(
    lanes: Lanes, array: NDArray[Any], first: int, start: int, end: int, before: float, after: float
) -> Vector:
    """As `load`, but places before `start` and from `end` on are not read, and get those values."""
    raise NotImplementedError


def store(array: NDArray[Any], first: int, vector: Vector) -> None:
    """array[first + lane] = vector[lane]"""
    raise NotImplementedError


def gather(lanes: Lanes, array: NDArray[Any], base: int, steps: NDArray[Any], first: int) -> Vector:
    """array[base + steps[first + lane]], for unsigned steps."""
    raise NotImplementedError


def numbers(vectors: Vectors, index: int) -> NDArray[Any]:
    """The lanes of vectors[index], to read and write one at a time."""
    raise NotImplementedError


def backwards(vector: Vector) -> Vector:
    """The lanes from last to first."""
    raise NotImplementedError


def where_at_least(a: Vector, b: Vector, then: Vector, otherwise: Vector) -> Vector:
    """`then` in the lanes where a >= b, and `otherwise` in the others."""
    raise NotImplementedError


def larger(a: Vector, b: Vector) -> Vector:
    raise NotImplementedError


def add_product(total: Vector, a: Vector, b: Vector | float) -> Vector:
    """total + a * b, in one step on processors that have it."""
    raise NotImplementedError


def lane_sum(vector: Vector) -> float:
    raise NotImplementedError


def lane_max(vector: Vector) -> float:
    raise NotImplementedError


def any_above(vector: Vector, number: float) -> bool:
    raise NotImplementedError


def run(step: int, values: Vectors) -> None:
    """Call the straight-line code at this address."""
    raise NotImplementedError
