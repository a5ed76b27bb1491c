"""The two sweeps over the keep lattice, as straight-line machine code for a number of dice.

A loop would load an index for every vector, and the core is limited by its loads. Written out,
every address is a constant and most operands are still in a register, which is three times as
fast. The code is compiled once for each number of dice, and kernels call it by its address.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rollwise.kernel.compiler import c_function
from rollwise.kernel.vectors import LANES, maximum, operation
from rollwise.rules.lattice import lattice

#: Values kept for reuse. Ten leave room in the 16 registers of AVX2, and more gain nothing.
REGISTERS = 10

#: Each line is a keep to write and the keeps to read for it.
Program = list[tuple[int, list[int]]]


@cache
def sweeps(dice: int) -> tuple[Any, Any]:
    """The compiled `average` and `choose`. Each takes a pointer to the vectors of all keeps."""

    def average(values: Any) -> None:
        _sweep(values, dice, True)

    def choose(values: Any) -> None:
        _sweep(values, dice, False)

    signature = types.void(types.CPointer(types.float64))
    return c_function(average, signature), c_function(choose, signature)


@operation(types.none)
def run_sweep(builder: Any, address: Any, values: Any) -> None:
    function = ir.FunctionType(ir.VoidType(), [values.type])
    builder.call(builder.inttoptr(address, function.as_pointer()), [values])


def _mean(builder: Any, operands: list[Any]) -> Any:
    total = builder.fadd(reduce(builder.fadd, operands[:3]), reduce(builder.fadd, operands[3:]))
    return builder.fmul(total, ir.Constant(total.type, [1 / 6] * total.type.count))


def _best(builder: Any, operands: list[Any]) -> Any:
    return reduce(lambda a, b: maximum(builder, a, b), operands)


def _program(dice: int, averaging: bool) -> Program:
    keeps = lattice(dice)
    if averaging:
        return list(enumerate(keeps.larger.tolist()))[::-1]
    rows = enumerate(keeps.smaller.tolist())
    return [(keep, list(dict.fromkeys([keep, *smaller]))) for keep, smaller in rows if keep]


def _emit(
    builder: Any, values: Any, width: int, program: Program, combine: Callable[..., Any]
) -> None:
    register = ir.VectorType(ir.DoubleType(), width).as_pointer()
    barrier = ir.FunctionType(ir.VoidType(), [])

    def place(keep: int) -> Any:
        return builder.bitcast(builder.gep(values, [ir.IntType(64)(keep * LANES)]), register)

    reads: dict[int, list[int]] = {}
    for line, (_, sources) in reversed(list(enumerate(program))):
        for source in sources:
            reads.setdefault(source, []).append(line)
    held: dict[int, Any] = {}
    for keep, sources in program:
        for source in sources:
            reads[source].pop()
            if source not in held:
                held[source] = builder.load(place(source), align=8)
        held[keep] = combine(builder, [held[source] for source in sources])
        builder.store(held[keep], place(keep), align=8)
        # Without this, LLVM would hold every value for reuse and spill them all to the stack.
        builder.asm(barrier, "", "~{memory}", [], side_effect=True)
        # Belady's rule: keep the values that are read again soonest.
        soonest = sorted((reads[source][-1], source) for source in held if reads.get(source))
        held = {source: held[source] for _, source in soonest[:REGISTERS]}


def _type_sweep(_: Any, values: Any, dice: Any, averaging: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        features = context.codegen().magic_tuple()[2].split(",")
        width = 8 if "+avx512f" in features else 4 if "+avx" in features else 2
        program = _program(dice.literal_value, averaging.literal_value)
        combine = _mean if averaging.literal_value else _best
        # A narrower CPU sweeps one register's width at a time, so that it too can hold values.
        with cgutils.for_range(builder, ir.IntType(64)(LANES // width)) as loop:
            first = builder.gep(arguments[0], [builder.mul(loop.index, loop.index.type(width))])
            _emit(builder, first, width, program, combine)
        return context.get_dummy_value()

    return types.none(values, dice, averaging), generate


_sweep = intrinsic(prefer_literal=True)(_type_sweep)
