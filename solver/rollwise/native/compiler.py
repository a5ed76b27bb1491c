"""From a kernel in Python to an LLVM module.

This is the only file that imports numba, or knows how numba names and calls what it compiles. Much
of that is numba's private interface, so pyproject.toml allows only the versions that are tested.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

from rollwise.native import vectors
from rollwise.native.processor import Lanes, processor
from rollwise.native.vectors import Kind

_WORD, _LANE = ir.IntType(64), ir.IntType(32)

# In numba's convention, room for a result and for an exception come first.
_ENTRY = """
declare i32 @"{inner}"(i8*, i8*, i8*, i64, i64)

define i32 @"{name}"(i8* %job, i64 %start, i64 %stop) {{
  %result = alloca i8, i32 16, align 8
  %exception = alloca i8, i32 16, align 8
  %status = call i32 @"{inner}"(i8* %result, i8* %exception, i8* %job, i64 %start, i64 %stop)
  ret i32 %status
}}
"""


def compile_kernel(kernel: Callable[..., None], job: Kind) -> Any:
    """A module with the C function `int kernel(void *job, int64 start, int64 stop)`."""
    with global_compiler_lock:
        while vectors.INLINED:
            _let_kernels_call(vectors.INLINED.pop())
        compiled = _translated(kernel, (_type_of(job), types.int64, types.int64))
        inner, draft = compiled.fndesc.llvm_func_name, compiled.library._get_module_for_linking()
        module = llvm.parse_assembly(_ENTRY.format(inner=inner, name=kernel.__name__))
        module.triple, module.data_layout = draft.triple, draft.data_layout
        module.link_in(draft, preserve=True)
        _optimise(module)
        return module


def _optimise(module: Any) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    tuning.loop_interleaving = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(processor().target_machine(), tuning)
    passes.getModulePassManager().run(module, passes)


class _Draft(JITCodeLibrary):  # type: ignore[misc]
    """One function as it is translated.

    Numba would optimise each function and make machine code of it, and again for each caller. Only
    the whole kernel needs either.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._final_module.data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _translated(function: Callable[..., Any], takes: tuple[Any, ...]) -> Any:
    flags = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline = flags.no_rewrites = True
    # Kernels allocate nothing and raise nothing, so their code needs none of numba's run time.
    flags.nrt, flags.error_model, flags.boundscheck = False, "numpy", False
    draft = _Draft(cpu_target.target_context.codegen(), function.__name__)
    return compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        function,
        takes,
        None,
        flags,
        {},
        draft,
    )


def _let_kernels_call(function: Callable[..., Any]) -> None:
    @infer_global(function)
    class Call(AbstractTemplate):  # type: ignore[misc]
        def generic(self, takes: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            return _translated(function, tuple(takes)).signature

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = _translated(function, signature.args)
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, values)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: Lanes) -> None:
        self.lanes, self.number = lanes, getattr(types, lanes.number)
        super().__init__(f"Vector({lanes.width} x {lanes.number})")


class _Job(types.Type):  # type: ignore[misc]
    """The address of a word for each field."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(f"Job({fields})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return f"Job{self._code}", ()


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Vector) -> None:
        number = manager.lookup(kind.number).get_value_type()
        super().__init__(manager, kind, ir.VectorType(number, kind.lanes.width))


@register_model(_Job)
class _JobModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Job) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


def _type_of(kind: Kind) -> Any:
    if kind.pointers:
        return types.CPointer(_type_of(Kind(kind.base, kind.pointers - 1)))
    if isinstance(kind.base, str):
        return getattr(types, kind.base)
    if isinstance(kind.base, Lanes):
        return _Vector(kind.base)
    return _Job({name: _type_of(field) for name, field in kind.base})


@infer_getattr
class _JobFields(AttributeTemplate):  # type: ignore[misc]
    key = _Job

    def generic_resolve(self, job: _Job, name: str) -> Any:
        return job.fields.get(name)


@lower_getattr_generic(_Job)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, job: _Job, words: Any, name: str) -> Any:
    kind = context.get_value_type(job.fields[name])
    if isinstance(kind, ir.VectorType):  # `lanes` is there for its type alone.
        return kind(None)
    word = builder.gep(words, [_WORD(list(job.fields).index(name))])
    field = builder.load(builder.bitcast(word, kind.as_pointer()))
    # A job does not change while it runs, so LLVM may keep its fields in registers.
    field.set_metadata("invariant.load", builder.module.add_metadata([]))
    return field


def _meaning(function: Any, result: Callable[..., Any], *takes: Any) -> Callable[[Any], Any]:
    """Give a function its code, `emit(builder, *arguments)`, and its type, `result(*types)`."""

    def define(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.cast(builder, value, kind, types.int64)
                if isinstance(kind, types.Integer)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            value = emit(builder, *arguments)
            return context.get_dummy_value() if signature.return_type is types.none else value

        type_callable(function)(lambda _: result)
        lower_builtin(function, *(takes or [types.VarArg(types.Any)]))(lower)
        return emit

    return define


def _convert(builder: Any, value: Any, kind: Any) -> Any:
    """A number or a vector, as the same in another floating type."""
    have, want = getattr(value.type, "element", value.type), getattr(kind, "element", kind)
    if have == want:
        return value
    if isinstance(have, ir.IntType):
        return builder.sitofp(value, kind)
    if have == ir.FloatType():
        return builder.fpext(value, kind)
    return builder.fptrunc(value, kind)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_LANE, len(order))(order))


@_meaning(vectors.width, lambda lanes: types.int64)
def _width(builder: Any, lanes: Any) -> Any:
    return _WORD(lanes.type.count)


@_meaning(vectors.splat, lambda lanes, number: lanes)
def _splat(builder: Any, lanes: Any, number: Any) -> Any:
    if number.type == lanes.type:
        return number
    first = builder.insert_element(lanes, _convert(builder, number, lanes.type.element), _LANE(0))
    return _shuffle(builder, first, [0] * lanes.type.count)


@_meaning(vectors.load, lambda lanes, array, first: lanes)
def _load(builder: Any, lanes: Any, array: Any, first: Any) -> Any:
    kind = ir.VectorType(array.type.pointee, lanes.type.count).as_pointer()
    vector = builder.load(builder.bitcast(builder.gep(array, [first]), kind), align=1)
    return _convert(builder, vector, lanes.type)


@_meaning(vectors.load_between, lambda lanes, array, first, start, end, before, after: lanes)
def _load_between(
    builder: Any, lanes: Any, array: Any, first: Any, start: Any, end: Any, before: Any, after: Any
) -> Any:
    count = lanes.type.count
    each = ir.VectorType(_LANE, count)(list(range(count)))

    def is_from(place: Any) -> Any:
        lane = builder.trunc(builder.sub(place, first), _LANE)
        spread = _shuffle(builder, builder.insert_element(each, lane, _LANE(0)), [0] * count)
        return builder.icmp_signed(">=", each, spread)

    is_after = is_from(end)
    is_read = builder.and_(is_from(start), builder.not_(is_after))
    outside = builder.select(is_after, *(_splat(builder, lanes, n) for n in (after, before)))
    place = builder.bitcast(builder.gep(array, [first]), lanes.type.as_pointer())
    arguments = [place, _LANE(1), is_read, outside]
    kind = ir.FunctionType(lanes.type, [argument.type for argument in arguments])
    name = f"llvm.masked.load.v{count}{lanes.type.element.intrinsic_name}"
    return builder.call(builder.module.declare_intrinsic(name, fnty=kind), arguments)


@_meaning(vectors.store, lambda array, first, vector: types.none)
def _store(builder: Any, array: Any, first: Any, vector: Any) -> None:
    place = builder.bitcast(builder.gep(array, [first]), vector.type.as_pointer())
    builder.store(vector, place, align=1)


@_meaning(vectors.gather, lambda lanes, array, base, steps, first: lanes)
def _gather(builder: Any, lanes: Any, array: Any, base: Any, steps: Any, first: Any) -> Any:
    array, steps = builder.gep(array, [base]), builder.gep(steps, [first])
    vector = ir.VectorType(array.type.pointee, lanes.type.count)(None)
    for lane in map(_LANE, range(lanes.type.count)):
        step = builder.zext(builder.load(builder.gep(steps, [lane])), _WORD)
        vector = builder.insert_element(vector, builder.load(builder.gep(array, [step])), lane)
    return _convert(builder, vector, lanes.type)


@_meaning(vectors.numbers, lambda array, index: types.CPointer(array.dtype.number))
def _numbers(builder: Any, array: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), array.type.pointee.element.as_pointer())


@_meaning(vectors.backwards, lambda vector: vector)
def _backwards(builder: Any, vector: Any) -> Any:
    return _shuffle(builder, vector, list(reversed(range(vector.type.count))))


@_meaning(vectors.where_at_least, lambda a, b, then, otherwise: then)
def _where_at_least(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">=", a, b), then, otherwise)


@_meaning(vectors.larger, lambda a, b: a)
def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_meaning(vectors.add_product, lambda total, a, b: total)
def _add_product(builder: Any, total: Any, a: Any, b: Any) -> Any:
    product = builder.fmul(a, _splat(builder, a, b), flags=["contract"])
    return builder.fadd(total, product, flags=["contract"])


def _fold(builder: Any, vector: Any, join: Callable[[Any, Any], Any]) -> Any:
    """Join the vector's two halves, again and again, down to one number."""
    while half := vector.type.count // 2:
        low, high = (list(range(start, start + half)) for start in (0, half))
        vector = join(_shuffle(builder, vector, low), _shuffle(builder, vector, high))
    return builder.extract_element(vector, _LANE(0))


@_meaning(vectors.lane_sum, lambda vector: vector.number)
def _lane_sum(builder: Any, vector: Any) -> Any:
    return _fold(builder, vector, builder.fadd)


@_meaning(vectors.lane_max, lambda vector: vector.number)
def _lane_max(builder: Any, vector: Any) -> Any:
    return _fold(builder, vector, lambda a, b: _larger(builder, a, b))


@_meaning(vectors.any_above, lambda vector, number: types.boolean)
def _any_above(builder: Any, vector: Any, number: Any) -> Any:
    above = builder.fcmp_ordered(">", vector, _splat(builder, vector, number))
    bits = builder.bitcast(above, ir.IntType(vector.type.count))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


@_meaning(vectors.run, lambda step, values: types.none)
def _run(builder: Any, step: Any, values: Any) -> None:
    function = ir.FunctionType(ir.VoidType(), [values.type])
    builder.call(builder.inttoptr(step, function.as_pointer()), [values])


def _arithmetic(symbol: Any, instruction: str) -> None:
    @_meaning(symbol, lambda a, b: a if isinstance(a, _Vector) else None, _Vector, types.Any)
    def _(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, instruction)(a, _splat(builder, a, b))


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
