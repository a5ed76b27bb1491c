"""Python and numpy for the browser: fetched by the usual package clients, checked, and cached."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import platformdirs

from rollwise.base.errors import RollwiseError
from rollwise.base.progress import Progress
from rollwise.base.sentences import Sentence, Worded, paragraph, say
from rollwise_tables import replacing

PYODIDE_VERSION = "314.0.8"
#: No release of numpy has a wheel for WebAssembly yet. Take 2.6.0 when it is out.
NUMPY_VERSION = "2.6.0rc1"
_PLATFORM = "pyemscripten_2026_0_wasm32"


class Package(NamedTuple):
    name: str
    file: str
    sha256: str
    #: The command that puts the file in the current folder.
    command: Callable[[], list[str]]


def node_program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise RollwiseError(
        say("Building a site needs {program}, which is not on PATH.", program=name),
        code="missing-program",
        fix=say(
            "Install Node.js with npm: `apt install npm`, `brew install node` or `winget install "
            "OpenJS.NodeJS.LTS`."
        ),
    )


def _npm_pack() -> list[str]:
    return [node_program("npm"), "pack", f"pyodide@{PYODIDE_VERSION}", "--ignore-scripts"]


def _pip_download() -> list[str]:
    # Environments that uv or pipx made have no pip of their own.
    own = [sys.executable, "-m", "pip"] if find_spec("pip") else None
    other = shutil.which("pip3") or shutil.which("pip")
    if not (pip := own or ([other] if other else None)):
        raise RollwiseError(
            say("Building a site needs pip."),
            code="missing-program",
            fix=say("Install it with `{python} -m ensurepip`.", python=sys.executable),
        )
    wheel = ["--only-binary", ":all:", "--platform", _PLATFORM, "--python-version", "3.14"]
    quietly = ["--no-input", "--disable-pip-version-check"]
    return [*pip, "download", f"numpy=={NUMPY_VERSION}", "--no-deps", *wheel, *quietly]


PYODIDE = Package(
    f"Pyodide {PYODIDE_VERSION}",
    f"pyodide-{PYODIDE_VERSION}.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    _npm_pack,
)
NUMPY = Package(
    f"numpy {NUMPY_VERSION}",
    f"numpy-{NUMPY_VERSION}-cp314-cp314-{_PLATFORM}.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    _pip_download,
)


def cache_folder() -> Path:
    usual = platformdirs.user_cache_path("rollwise", appauthor=False) / "runtime"
    folder = Path(os.environ.get("ROLLWISE_RUNTIME") or usual).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def fetched(package: Package, progress: Progress) -> bytes:
    """The package's file, from the cache if a sound copy is there."""
    cached = cache_folder() / package.file
    if data := _if_sound(cached, package):
        return data
    command = package.command()
    progress(Worded(say("Fetching {package}", package=package.name)), 0)
    with tempfile.TemporaryDirectory() as folder:
        run(
            command,
            folder,
            say("Cannot fetch {package}.", package=package.name),
            say("Check the network and try again."),
        )
        data = _if_sound(Path(folder, package.file), package)
    if not data:
        raise RollwiseError(
            say(
                "The download of {package} does not have the expected checksum, so it was not "
                "used.",
                package=package.name,
            ),
            code="bad-download",
            fix=say("Try again, or check the registry that npm and pip are set to use."),
        )
    with replacing(cached) as file:
        file.write(data)
    return data


def _if_sound(path: Path, package: Package) -> bytes | None:
    data = path.read_bytes() if path.exists() else b""
    return data if hashlib.sha256(data).hexdigest() == package.sha256 else None


def run(command: Sequence[str], folder: str, failure: Sentence, fix: Sentence) -> None:
    ended = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    if ended.returncode:
        lines = ended.stderr.decode(errors="replace").strip().splitlines()
        cause = " ".join([line for line in lines if "error" in line.lower()][:3] or lines[-1:])
        cause = cause[:400] or f"status {ended.returncode}"
        raise RollwiseError(
            failure,
            code="program-failed",
            fix=paragraph([fix, say("The cause: {cause}", cause=cause)]),
        )
