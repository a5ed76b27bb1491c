"""The compiler is fenced in, and Rollwise does what it can where the compiler cannot run."""

import ast
import json
import os
import re
import subprocess
import sys
import tomllib
from typing import NamedTuple

import pytest
from pytest import approx

import rollwise
from helpers import ROOT
from rollwise.native import code, obstacles
from rollwise.native.kernels import bind

PACKAGE = ROOT / "solver/rollwise"
SOURCES = [path for top in ("solver", "cli", "tables") for path in (ROOT / top).rglob("*.py")]


def imports(path):
    text = path.read_text("utf-8")
    for node in ast.walk(ast.parse(text)) if re.search("numba|native", text) else ():
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_one_module_knows_numba_and_the_key_covers_every_kernel():
    used = {path: set(imports(path)) for path in SOURCES}
    with_numba = [path for path in used if "numba" in {name.split(".")[0] for name in used[path]}]
    assert with_numba == [PACKAGE / "native/compiler.py"]

    baked = {path for pattern in code.BAKED_IN for path in PACKAGE.glob(pattern)}
    makers = {f"rollwise.native.{name}" for name in ("code", "kernels", "vectors")}
    kernels = [path for path in used if used[path] & makers]
    ours = {name for path in kernels for name in used[path] if name.startswith("rollwise.")}
    needed = {ROOT / "solver" / f"{name.replace('.', '/')}.py" for name in ours}
    needed = {path for path in needed if path.exists() and path.parent.name != "base"}
    assert len(kernels) > 5
    assert needed | set(kernels) <= baked


def test_the_compilers_versions_are_bounded():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for name in ("numba", "llvmlite"):
        assert any(re.fullmatch(rf"{name}>=[\d.]+,<[\d.]+", n) for n in project["dependencies"])


#: Linux's own switch behind systemd's MemoryDenyWriteExecute, for this one process.
NO_EXECUTABLE_MEMORY = """
import ctypes
if sys.platform != "linux" or ctypes.CDLL(None).prctl(65, 1, 0, 0, 0):
    sys.exit(77)
"""
BROKEN = """
from importlib.machinery import SourceFileLoader as Loader
load = Loader.exec_module
def fail(loader, module):
    if module.__name__ == "%s":
        raise OSError("half installed")
    load(loader, module)
Loader.exec_module = fail
"""
QUESTIONS = """
import json, warnings, rollwise
from rollwise_cli.main import run
with warnings.catch_warnings(record=True) as warned:
    value = rollwise.solve("dice-poker", force=True).value
    chance = rollwise.advise("11223", card="open=full-house, total=100", target=101).moves[0].value
print(json.dumps([value, chance, [warning.message.code for warning in warned]]), flush=True)
asked = "odds", "solve --goal duel", "solve --game yatzy --goal target --up-to 300"
print([run(arguments.split()) for arguments in asked])
"""


@pytest.mark.parametrize(
    ("start", "why", "is_code_stored"),
    [
        ("sys.modules['numba'] = None", "Numba is not installed", True),
        ("os.environ['NUMBA_DISABLE_JIT'] = '1'", "Unset NUMBA_DISABLE_JIT", True),
        (NO_EXECUTABLE_MEMORY, "forbids executable memory", True),
        (BROKEN % "llvmlite.binding", "half installed", True),
        (BROKEN % "numba", "half installed", False),
    ],
    ids=["missing", "switched off", "no executable memory", "broken llvmlite", "broken numba"],
)
def test_without_the_compiler_numpy_answers_and_the_rest_is_refused(
    tables, tmp_path, start, why, is_code_stored
):
    if is_code_stored:
        rollwise.solve("dice-poker", force=True)
    variables = {} if is_code_stored else {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", f"import os, sys\n{start}\n{QUESTIONS}"]
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=120
    )
    if done.returncode == 77:
        pytest.skip("needs Linux 6.3")
    answers, statuses = done.stdout.splitlines()
    warned = [] if is_code_stored else ["no-compiler"]
    # With two pairs kept, one die has two tries for two faces.
    assert json.loads(answers) == [approx(229.6384995505), approx(1 - (4 / 6) ** 2), warned]
    errors = [line for line in done.stderr.splitlines() if not line.startswith(("Solv", "Work"))]
    assert (statuses, len(errors)) == ("[1, 1, 1]", 3)
    assert all("needs the compiled solver" in error and why in error for error in errors)


class _Job(NamedTuple):
    count: int


def _cannot_be_compiled(job, start, stop):
    os.getcwd()


def test_a_failed_compile_is_one_clear_error_and_numpy_takes_over(tables, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "code"))
    monkeypatch.setattr(obstacles, "_failure", None)
    with pytest.raises(rollwise.TooLargeError, match=r"compiler failed \(TypingError") as failure:
        bind(_cannot_be_compiled, _Job(1))
    assert (failure.value.code, "\n" in str(failure.value)) == ("no-compiler", False)
    assert not (tmp_path / "code").exists()
    assert rollwise.solve("dice-poker").value == approx(229.6384995505)
    assert rollwise.solve_cost("yahtzee").seconds > 5
