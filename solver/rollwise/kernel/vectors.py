"""Vectors of eight float64 lanes for numba. Only this file and `sweeps` speak to LLVM.

Numba's own vectoriser does poorly on loops that go through index tables, so kernels say what
they mean. LLVM lowers a vector to one AVX-512 register, two of AVX2, or four of SSE2 or NEON.
Arrays are taken as flat, and nothing here checks bounds.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from rollwise.rules.lattice import Floats

#: A cache line. The five-dice lattice in eight lanes (29 KB) just fits the smallest L1 caches.
LANES = 8

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INDEX = ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Vector")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Vector) -> None:
        super().__init__(manager, numba_type, _VECTOR)


register_model(Vector)(_VectorModel)


def vectors(count: int) -> Floats:
    """Scratch space for so many vectors, each on a cache line of its own."""
    raw = np.zeros((count + 1) * LANES)
    skip = -raw.__array_interface__["data"][0] % (8 * LANES) // 8
    return raw[skip : skip + count * LANES]


def operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn `emit(builder, *arguments)` into a function for kernels. Arrays arrive as pointers."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            def lower(kind: Any, value: Any) -> Any:
                if isinstance(kind, types.Array):
                    return context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Integer):
                    return context.cast(builder, value, kind, types.int64)
                return value

            kinds = enumerate(signature.args[0])
            value = emit(
                builder, *(lower(k, builder.extract_value(packed[0], n)) for n, k in kinds)
            )
            return context.get_dummy_value() if result is types.none else value

        def typer(_: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        typer.__name__ = emit.__name__
        return intrinsic(typer)

    return define


def _lanes_at(builder: Any, array: Any, index: Any) -> Any:
    lanes = ir.VectorType(array.type.pointee, LANES)
    return builder.bitcast(builder.gep(array, [index]), lanes.as_pointer())


@operation(types.int64)
def item(builder: Any, array: Any, index: Any) -> Any:
    """array[index] for unsigned integers, without the test for a negative index."""
    return builder.zext(builder.load(builder.gep(array, [index])), ir.IntType(64))


@operation(Vector())
def load(builder: Any, array: Any, index: Any) -> Any:
    """array[index : index + LANES], from float64 or float32."""
    lanes = builder.load(_lanes_at(builder, array, index), align=4)
    return lanes if lanes.type == _VECTOR else builder.fpext(lanes, _VECTOR)


@operation(types.none)
def store(builder: Any, array: Any, index: Any, vector: Any) -> None:
    builder.store(vector, _lanes_at(builder, array, index), align=8)


@operation(Vector())
def gather(builder: Any, array: Any, base: Any, offsets: Any, index: Any) -> Any:
    """array[base + offsets[index : index + LANES]], for unsigned offsets."""
    array, offsets = builder.gep(array, [base]), builder.gep(offsets, [index])
    vector = ir.Constant(_VECTOR, ir.Undefined)
    for lane in map(_INDEX, range(LANES)):
        offset = builder.zext(builder.load(builder.gep(offsets, [lane])), ir.IntType(64))
        vector = builder.insert_element(vector, builder.load(builder.gep(array, [offset])), lane)
    return vector


@operation(Vector())
def splat(builder: Any, number: Any) -> Any:
    """The number in every lane."""
    if isinstance(number.type, ir.IntType):
        number = builder.sitofp(number, ir.DoubleType())
    first = builder.insert_element(ir.Constant(_VECTOR, ir.Undefined), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INDEX, LANES), None))


def maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


larger = operation(Vector())(maximum)


@operation(Vector())
def where_at_least(builder: Any, a: Any, b: Any, value: Any) -> Any:
    """The value in the lanes where a >= b, and 0 in the others."""
    return builder.select(builder.fcmp_ordered(">=", a, b), value, ir.Constant(_VECTOR, None))


@operation(types.boolean)
def any_above(builder: Any, a: Any, b: Any) -> Any:
    lanes = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", lanes, lanes.type(0))


def _arithmetic(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    apply = operation(Vector())(lambda builder, a, b: getattr(builder, instruction)(a, b))

    def choose(a, b):  # type: ignore[no-untyped-def]  # Numba compares this with the lambda's.
        both = isinstance(a, Vector) and isinstance(b, Vector)
        return (lambda a, b: apply(a, b)) if both else None

    overload(symbol, jit_options={"forceinline": True})(choose)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
