"""Straight-line machine code over an array of vectors, written in LLVM's own language.

A loop would load an index for every vector, and the core is limited by its loads. Written out,
every address is a constant and many operands are still in a register.

A step is nearly all maxima or nearly all sums, and a core may have separate units for each. So
some of either are written in a form that other units take. No form changes a bit of the result.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from rollwise.native.processor import Lanes, processor

#: With AVX-512, an instruction is shorter if its address is within half of this of a pointer.
_VECTORS_PER_POINTER = 256
#: So many terms with the same weight are added up before they are multiplied by it.
_TERMS_PER_PRODUCT = 6


#: The name of a register, or the index of a vector that is not loaded.
_Operand = str | int


class Line(NamedTuple):
    """values[target] is made from values[source], for each of the sources."""

    target: int
    sources: Sequence[int]


def best_of(name: str, lanes: Lanes, lines: Sequence[Line], as_integers: bool) -> str:
    """A function that gives each target the largest of its sources.

    Numbers may be compared `as_integers` if none is negative, but for -inf.
    """
    function = _Function(name, lanes, as_integers)
    for target, operands in function.read(lines):
        function.write(target, function.largest(operands))
    return function.text()


def mean_of_six(name: str, lanes: Lanes, lines: Sequence[Line]) -> str:
    """A function that gives each target the mean of its six sources."""
    function = _Function(name, lanes)
    for target, (a, b, c, d, e, f) in function.read(lines):
        first_half = function.add_on_multiplier(function.add(a, b), c)
        second_half = function.add_on_multiplier(function.add(d, e), f)
        function.write(target, function.sixth(function.add(first_half, second_half)))
    return function.text()


def mean_of_best(
    name: str,
    lanes: Lanes,
    lines: Sequence[Line],
    as_integers: bool,
    weights: Sequence[int],
    result: int,
) -> str:
    """A function that writes only the weighted mean of what `best_of` would write."""
    function = _Function(name, lanes, as_integers)
    to_come, so_far = Counter(weights), dict[int, str]()
    # Products are added in pairs, pairs of pairs and so on, which keeps rounding small.
    sums: list[str] = []
    products = 0
    for weight, (_, operands) in zip(weights, function.read(lines), strict=True):
        term = function.largest(operands)
        so_far[weight] = function.add(so_far[weight], term) if weight in so_far else term
        to_come[weight] -= 1
        if to_come[weight] % _TERMS_PER_PRODUCT == 0:
            total, pairs = function.times(so_far.pop(weight), weight), products
            while pairs % 2:
                total, pairs = function.add(sums.pop(), total), pairs // 2
            sums.append(total)
            products += 1
    function.write(result, function.over(reduce(function.add, reversed(sums)), sum(weights)))
    return function.text()


def module_of(*functions: str) -> Any:
    import llvmlite.binding as llvm

    return llvm.parse_assembly("".join(functions))


class _Function:
    """The text of a function as it grows. A vector in it is known by the name of its register."""

    def __init__(self, name: str, lanes: Lanes, as_integers: bool = False) -> None:
        self._lanes = lanes
        self._number = {"float32": "float", "float64": "double"}[lanes.number]
        self._vector = f"<{lanes.width} x {self._number}>"
        self._text = [f"define void @{name}({self._vector}* %values) nounwind {{"]
        self._held: dict[int, str] = {}
        self._pointers: dict[int, str] = {}
        self._as_integers = cycle([False, as_integers])
        self._one = self._hidden(self._vector, self._constant(1))

    def text(self) -> str:
        return "\n".join([*self._text, "ret void", "}\n"])

    def read(self, lines: Sequence[Line]) -> Iterator[tuple[int, list[_Operand]]]:
        """Each line's target and operands. Only those that are worth holding are loaded yet."""
        # The other registers are for constants and for results on their way.
        most_held = processor().registers * 5 // 8
        reads: dict[int, list[int]] = {}
        for number, line in reversed(list(enumerate(lines))):
            for source in line.sources:
                reads.setdefault(source, []).append(number)
        for target, sources in lines:
            for source in sources:
                reads[source].pop()
            # Belady's rule: hold the vectors that are read again soonest.
            at_hand = {*self._held, *sources, target}
            soonest = sorted((reads[each][-1], each) for each in at_hand if reads.get(each))
            to_hold = {each for _, each in soonest[:most_held]}
            for source in sources:
                if source in to_hold and source != target and source not in self._held:
                    self._held[source] = self._loaded(source)
            yield target, [self._held.get(source, source) for source in sources]
            self._held = {each: vector for each, vector in self._held.items() if each in to_hold}

    def largest(self, operands: list[_Operand]) -> str:
        in_registers_first = sorted(operands, key=lambda operand: isinstance(operand, int))
        return reduce(self._larger, in_registers_first[1:], self._loaded(in_registers_first[0]))

    def _loaded(self, operand: _Operand) -> str:
        """A load just before the only use of its vector becomes part of that instruction."""
        if isinstance(operand, str):
            return operand
        # Without `volatile`, LLVM would hold every vector and spill them to the stack.
        return self._emit(f"load volatile {self._vector}, {self._place(operand)}")

    def write(self, target: int, vector: str) -> None:
        self._held[target] = vector
        self._text.append(f"store volatile {self._vector} {vector}, {self._place(target)}")

    def _larger(self, a: str, operand: _Operand) -> str:
        b = self._loaded(operand)
        if not next(self._as_integers):
            return self._select("fcmp ogt", self._vector, a, b)
        bits = f"<{self._lanes.width} x i{8 * np.dtype(self._lanes.number).itemsize}>"
        a, b = (self._emit(f"bitcast {self._vector} {each} to {bits}") for each in (a, b))
        larger = self._select("icmp sgt", bits, a, b)
        return self._emit(f"bitcast {bits} {larger} to {self._vector}")

    def add(self, a: _Operand, b: _Operand) -> str:
        return self._emit(f"fadd {self._vector} {self._loaded(a)}, {self._loaded(b)}")

    def add_on_multiplier(self, a: str, b: _Operand) -> str:
        if not processor().has("fma"):
            return self.add(a, b)
        product = self._emit(f"fmul contract {self._vector} {a}, {self._one}")
        return self._emit(f"fadd contract {self._vector} {product}, {self._loaded(b)}")

    def times(self, vector: str, factor: float) -> str:
        return self._emit(f"fmul {self._vector} {vector}, {self._constant(factor)}")

    def over(self, vector: str, divisor: float) -> str:
        return self._emit(f"fdiv {self._vector} {vector}, {self._constant(divisor)}")

    def sixth(self, vector: str) -> str:
        if self._lanes.number == "float64":
            return self.times(vector, 1 / 6)
        # The nearest float32 to 1/6 is too large by 3e-8, which adds up over every die of a game.
        # 5/32 is exact, and leaves only a sixteenth of the whole to be rounded.
        return self.add(self.times(vector, 5 / 32), self.times(vector, 1 / 96))

    def _constant(self, number: float) -> str:
        bits = np.array(number, self._lanes.number).astype(np.float64).view(np.uint64)
        return "<" + ", ".join([f"{self._number} 0x{int(bits):016X}"] * self._lanes.width) + ">"

    def _place(self, index: int) -> str:
        block, within = divmod(index, _VECTORS_PER_POINTER)
        pointer, half = f"{self._vector}*", _VECTORS_PER_POINTER // 2
        if block not in self._pointers:
            middle = self._offset("%values", block * _VECTORS_PER_POINTER + half)
            self._pointers[block] = self._hidden(pointer, middle)
        return f"{pointer} {self._offset(self._pointers[block], within - half)}"

    def _offset(self, pointer: str, count: int) -> str:
        return self._emit(f"getelementptr {self._vector}, {self._vector}* {pointer}, i64 {count}")

    def _select(self, comparison: str, kind: str, a: str, b: str) -> str:
        above = self._emit(f"{comparison} {kind} {a}, {b}")
        return self._emit(f"select <{self._lanes.width} x i1> {above}, {kind} {a}, {kind} {b}")

    def _hidden(self, kind: str, value: str) -> str:
        """The same value, but LLVM does not know it and so cannot simplify it away."""
        place = self._emit(f"alloca {kind}")
        self._text.append(f"store volatile {kind} {value}, {kind}* {place}")
        return self._emit(f"load volatile {kind}, {kind}* {place}")

    def _emit(self, instruction: str) -> str:
        register = f"%v{len(self._text)}"
        self._text.append(f"{register} = {instruction}")
        return register
