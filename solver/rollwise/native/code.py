"""Machine code, compiled once and kept on disk. Loading it needs llvmlite, but not numba.

The code's key is a hash of all that is baked into it. The key names the file, enters the file's
checksum, and ends the name of each function inside, so no code can pass for another.
"""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from rollwise.native.obstacles import compiler_failed, llvm_lock
from rollwise.native.processor import processor
from rollwise_tables.atomic import replacing

SUFFIX = ".rwc"
#: Each set of rules adds a file or two, and each upgrade strands them all, so the oldest go.
_MOST_FILES = 1000
_CHECKSUM_BYTES = 32
#: The kernels, and every source whose constants they may use.
BAKED_IN = ("native/**/*.py", "model/**/*.py", "rules/lattice.py")
#: Any other of numba's variables may change the code that it makes.
_HARMLESS = ("NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS")


def _toolchain() -> str:
    """A hash of the sources, the compilers' versions and numba's settings."""
    package = Path(__file__).parent.parent
    files = [path for pattern in BAKED_IN for path in sorted(package.glob(pattern))]
    for name in ("numba", "llvmlite"):
        # Asking numba for its version would import it, which takes longer than most solves.
        found = find_spec(name)
        if found and found.origin:
            files += Path(found.origin).parent.glob("_version.py")
    with suppress(OSError):
        files += Path().glob(".numba_config.yaml")
    settings = sorted(
        (name, value)
        for name, value in os.environ.items()
        if name.startswith("NUMBA_") and name not in _HARMLESS
    )
    # Numba compiles Python's bytecode, which differs between versions and under -O.
    python = sys.implementation.cache_tag, sys.flags.optimize
    parts = [repr((python, settings)).encode(), *(path.read_bytes() for path in files)]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


# Taken at import, with the sources that this process runs. If it fails, so does `obstacle`.
_TOOLCHAIN = ""
with suppress(ImportError):
    _TOOLCHAIN = _toolchain()
_loaded: dict[object, Code] = {}


class Code(NamedTuple):
    #: The address of each function.
    functions: dict[str, int]
    #: Owns the memory at those addresses.
    engine: Any


def machine_code(recipe: object, names: tuple[str, ...], write: Callable[[], Any]) -> Code:
    """The named functions of the LLVM module that `write` makes, if it has to be called.

    The recipe's `repr` must tell all that the module depends on, apart from this package.
    """
    code = _loaded.get(recipe)
    if code is None:
        with llvm_lock:
            code = _loaded.get(recipe) or _find(recipe, names, write)
            _loaded[recipe] = code
    return code


def folder() -> Path:
    """Not the folder of tables: those are for any machine, and are often shared."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    if chosen:
        return Path(chosen, "rollwise")
    import platformdirs

    return platformdirs.user_cache_path("rollwise-code", appauthor=False)


def _find(recipe: object, names: tuple[str, ...], write: Callable[[], Any]) -> Code:
    key = hashlib.sha256(repr((recipe, processor(), _TOOLCHAIN)).encode()).hexdigest()[:32]
    path = folder() / f"{key}{SUFFIX}"
    body = _read(path, key)
    if body is None:
        try:
            body = _object_file(write(), names, key)
        except MemoryError:
            raise
        except Exception as error:  # A broken compiler can raise anything.
            raise compiler_failed(error).refusal() from error
        with suppress(OSError):  # A full or read-only disk costs only another compilation.
            _save(path, _checksum(key, body) + body)
    return _load(body, names, key)


def _object_file(module: Any, names: tuple[str, ...], key: str) -> bytes:
    machine = processor().target_machine()
    # The layout also says how functions are named, which differs on macOS.
    module.triple, module.data_layout = processor().triple, str(machine.target_data)
    for name in names:
        module.get_function(name).name = f"{name}_{key}"
    return bytes(machine.emit_object(module))


def _load(body: bytes, names: tuple[str, ...], key: str) -> Code:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), processor().target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(body))
    engine.finalize_object()
    functions = {name: engine.get_function_address(f"{name}_{key}") for name in names}
    if not all(functions.values()):
        raise RuntimeError(f"The code {key} lacks one of {names}.")
    return Code(functions, engine)


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()


def _read(path: Path, key: str) -> bytes | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return body if checksum == _checksum(key, body) else None


def _save(path: Path, content: bytes) -> None:
    if _toolchain() != _TOOLCHAIN:
        return  # After an upgrade, a process that is still running may hold parts of two versions.
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)
    newest_first = sorted(path.parent.glob(f"*{SUFFIX}"), key=os.path.getmtime, reverse=True)
    for old in newest_first[_MOST_FILES:]:
        old.unlink()
