"""Straight-line machine code over an array of vectors, written in LLVM's own language.

A loop would load an index for every vector, and the core is limited by its loads. Written out,
every address is a constant and many operands are still in a register.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from rollwise.native.processor import Lanes

#: Vectors kept for reuse. This leaves room in the 16 registers of AVX2, and more gain nothing.
_REGISTERS = 12


class Line(NamedTuple):
    """values[target] is made from values[source], for each of the sources."""

    target: int
    sources: Sequence[int]


def best_of(name: str, lanes: Lanes, lines: Sequence[Line]) -> str:
    """A function that gives each target the largest of its sources."""
    function = _Function(name, lanes)
    for target, operands in function.read(lines):
        function.write(target, reduce(function.larger, operands))
    return function.text()


def mean_of_six(name: str, lanes: Lanes, lines: Sequence[Line]) -> str:
    """A function that gives each target the mean of its six sources."""
    function = _Function(name, lanes)
    for target, operands in function.read(lines):
        total = function.add(reduce(function.add, operands[:3]), reduce(function.add, operands[3:]))
        function.write(target, function.sixth(total))
    return function.text()


def mean_of_best(
    name: str, lanes: Lanes, lines: Sequence[Line], weights: Sequence[int], result: int
) -> str:
    """A function that writes only the weighted mean of what `best_of` would write."""
    function = _Function(name, lanes)
    # Terms are added in pairs, pairs of pairs and so on, which keeps rounding small.
    sums: list[str] = []
    for number, (_, operands) in enumerate(function.read(lines)):
        term = function.times(reduce(function.larger, operands), weights[number])
        pairs = number
        while pairs % 2:
            term, pairs = function.add(sums.pop(), term), pairs // 2
        sums.append(term)
    function.write(result, function.over(reduce(function.add, reversed(sums)), sum(weights)))
    return function.text()


def module_of(*functions: str) -> Any:
    import llvmlite.binding as llvm

    return llvm.parse_assembly("".join(functions))


class _Function:
    """The text of a function as it grows. A vector in it is known by the name of its register."""

    def __init__(self, name: str, lanes: Lanes) -> None:
        self._lanes = lanes
        self._number = {"float32": "float", "float64": "double"}[lanes.number]
        self._vector = f"<{lanes.width} x {self._number}>"
        self._text = [f"define void @{name}({self._vector}* %values) nounwind {{"]
        self._held: dict[int, str] = {}

    def text(self) -> str:
        return "\n".join([*self._text, "ret void", "}\n"])

    def read(self, lines: Sequence[Line]) -> Iterator[tuple[int, list[str]]]:
        """Each line's target and operands. Only those that are not still held are loaded."""
        reads: dict[int, list[int]] = {}
        for number, line in reversed(list(enumerate(lines))):
            for source in line.sources:
                reads.setdefault(source, []).append(number)
        for target, sources in lines:
            for source in sources:
                reads[source].pop()
                if source not in self._held:
                    # Without `volatile`, LLVM would hold every vector and spill them to the stack.
                    place = self._place(source)
                    self._held[source] = self._emit(f"load volatile {self._vector}, {place}")
            yield target, [self._held[source] for source in sources]
            # Belady's rule: hold the vectors that are read again soonest.
            soonest = sorted((reads[held][-1], held) for held in self._held if reads.get(held))
            self._held = {held: self._held[held] for _, held in soonest[:_REGISTERS]}

    def write(self, target: int, vector: str) -> None:
        self._held[target] = vector
        self._text.append(f"store volatile {self._vector} {vector}, {self._place(target)}")

    def larger(self, a: str, b: str) -> str:
        above = self._emit(f"fcmp ogt {self._vector} {a}, {b}")
        test = f"<{self._lanes.width} x i1> {above}"
        return self._emit(f"select {test}, {self._vector} {a}, {self._vector} {b}")

    def add(self, a: str, b: str) -> str:
        return self._emit(f"fadd {self._vector} {a}, {b}")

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
        address = self._emit(f"getelementptr {self._vector}, {self._vector}* %values, i64 {index}")
        return f"{self._vector}* {address}"

    def _emit(self, instruction: str) -> str:
        register = f"%v{len(self._text)}"
        self._text.append(f"{register} = {instruction}")
        return register
