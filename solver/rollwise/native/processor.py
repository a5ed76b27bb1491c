"""The processor that code is made for, and how many numbers go side by side on it."""

from __future__ import annotations

import os
import platform
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from rollwise.native.obstacles import llvm_lock, obstacle


class Processor(NamedTuple):
    triple: str
    name: str
    features: str

    def has(self, feature: str) -> bool:
        return f"+{feature}" in _listed(self.features)

    def has_integer_max(self, lanes: Lanes) -> bool:
        """Whether one instruction finds the larger of integers as wide as these numbers."""
        return self.has("avx2" if lanes.number == "float32" else "avx512f")

    @property
    def registers(self) -> int:
        return 32 if self.has("avx512f") else 16

    @property
    def vector_bytes(self) -> int:
        if self.has("avx512f"):
            return 64
        # ARM has twice the registers at half the width, and loads and stores them in pairs.
        is_arm = self.triple.startswith(("aarch64", "arm64"))
        return 32 if is_arm or "+avx" in self.features else 16

    def target_machine(self) -> Any:
        import llvmlite.binding as llvm

        # These are the relocations that LLVM's loader can resolve on each kind of processor.
        kinds = {"x86": "static", "ppc": "pic"}
        return llvm.Target.from_triple(self.triple).create_target_machine(
            self.name, self.features, reloc=kinds.get(self.triple[:3], "default"), jit=True
        )


@cache
def _listed(features: str) -> frozenset[str]:
    return frozenset(features.split(","))


@cache
def processor() -> Processor:
    """This machine's, unless numba's variables name another.

    All use of machine code starts here, so this is where it is refused if it cannot run.
    """
    if found := obstacle():
        raise found.refusal()
    with llvm_lock:
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        name, features = os.environ.get("NUMBA_CPU_NAME", llvm.get_host_cpu_name()), ""
        # LLVM cannot list the features on every system. The processor's name then serves.
        with suppress(RuntimeError):
            features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
        features = os.environ.get("NUMBA_CPU_FEATURES", features)
        return Processor(llvm.get_process_triple(), name, features)


def described() -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration), open("/proc/cpuinfo") as lines:
        name = next(line for line in lines if line.startswith("model name")).split(":")[1].strip()
    return f"{name} ({processor().name}, vectors of {8 * processor().vector_bytes} bits)"


class Lanes(NamedTuple):
    """A kind of vector: so many numbers of one type, each for a state of its own."""

    number: str
    width: int


def lanes_of(number: DTypeLike) -> Lanes:
    kind = np.dtype(number)
    return Lanes(kind.name, processor().vector_bytes // kind.itemsize)
