"""The engine that a visitor downloads: the runtime and our code, trimmed and compiled.

Pyodide's own start is mostly spent compiling Python's sources. Only the same Python can compile
them beforehand, so Node.js runs Pyodide once for that.
"""

from __future__ import annotations

import base64
import hashlib
import io
import re
import tarfile
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import rollwise
import rollwise_tables
from rollwise.base.progress import Progress
from rollwise.base.sentences import Worded, say
from rollwise_cli.site import runtime
from rollwise_tables import replacing

Files = dict[str, bytes]

HERE = Path(__file__).parent

_UNUSED_STANDARD = re.compile(
    r"(_pyrepl|__phello__|email|html|http|multiprocessing|sqlite3|unittest|wsgiref|xml|xmlrpc"
    r"|zoneinfo|ctypes/macholib|importlib/metadata)/"
    r"|(_pydatetime|_pyio|argparse|bdb|configparser|doctest|ftplib|imaplib|mailbox|optparse|pdb"
    r"|pickletools|plistlib|poplib|pydoc|smtplib|urllib/request|tarfile|ipaddress|pstats|trace"
    r"|modulefinder|mimetypes|wave|compileall|socketserver|stringprep|profile|symtable"
    r"|cmd|cProfile|filecmp|fileinput|getpass|netrc|pty|pyclbr|shelve|tabnanny|timeit|tracemalloc"
    r"|uuid|zipapp|_markupbase)\.py"
    # These are built into the interpreter as well.
    r"|(_collections_abc|codecs|ntpath|os|posixpath|site|zipimport|importlib/_bootstrap\w*)\.py"
    r"|encodings/(?!__init__|aliases|ascii|cp437|cp1252|latin_1|utf_|unicode_escape)"
)
_UNUSED_NUMPY = re.compile(
    r"numpy/(_pyinstaller|f2py|fft|polynomial|random|testing|linalg/lapack_lite)\b|.*/(tests|_examples)/"
    r"|.*_tests\.|.*(?<!\.py)(?<!\.so)$"
)
_UNUSED_OURS = re.compile(
    r"rollwise_cli/(wording/cheat_page|commands/|terminal/|web/|site/(?!__init__|browser))"
    r"|rollwise/(benchmark|gym|reading/sheets/|simulation/|store/shipped/points)"
)


def engine_files(progress: Progress) -> Files:
    """What the worker starts from, by the names that it knows them by."""
    pyodide = pyodide_files(progress)
    numpy = unzipped(runtime.fetched(runtime.NUMPY, progress))
    sources = {
        "stdlib": _without(_UNUSED_STANDARD, unzipped(pyodide["python_stdlib.zip"])),
        "numpy": _without(_UNUSED_NUMPY, numpy),
        "rollwise": _without(_UNUSED_OURS, _our_files()),
    }
    return {
        "loader": pyodide["pyodide.mjs"],
        "glue": pyodide["pyodide.asm.mjs"],
        "wasm": pyodide["pyodide.asm.wasm"],
        **_compiled({name: zipped(files) for name, files in sources.items()}, pyodide, progress),
    }


def pyodide_files(progress: Progress) -> Files:
    with tarfile.open(fileobj=io.BytesIO(runtime.fetched(runtime.PYODIDE, progress))) as archive:
        opened = ((Path(member.name).name, archive.extractfile(member)) for member in archive)
        return {name: file.read() for name, file in opened if file}


def licences(progress: Progress) -> bytes:
    """One text with the terms of everything in the runtime."""
    numpy = unzipped(runtime.fetched(runtime.NUMPY, progress))
    texts = files_in(HERE / "licences")
    texts |= {name: text for name, text in numpy.items() if ".dist-info/licenses/" in name}
    versions = {"pyodide": runtime.PYODIDE_VERSION, "numpy": runtime.NUMPY_VERSION}
    notice = texts.pop("notice.txt").decode().format(**versions).encode()
    return notice + b"".join(f"\n\n==== {name} ====\n\n".encode() + texts[name] for name in texts)


def files_in(folder: Path, pattern: str = "[!.]*") -> Files:
    paths = sorted(path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _our_files() -> Files:
    front_ends = Path(__file__).parents[1]
    packages = [Path(rollwise.__path__[0]), front_ends, Path(rollwise_tables.__path__[0])]
    return {
        f"{package.name}/{name}": data
        for package in packages
        for pattern in ("*.py", "*.toml", "*.rwt")
        for name, data in files_in(package, pattern).items()
    }


def _without(unused: re.Pattern[str], files: Files) -> Files:
    return {name: data for name, data in files.items() if not unused.match(name)}


def _compiled(archives: Files, pyodide: Files, progress: Progress) -> Files:
    """The archives with bytecode in place of each source. The last results are cached."""
    script = (HERE / "compile.cjs").read_bytes()
    compiler = runtime.PYODIDE.sha256.encode() + script
    cache = runtime.cache_folder()
    paths = {name: cache / f"{name}-{digest(compiler + archives[name])}.zip" for name in archives}
    done = {name: data for name in archives if (data := _whole_archive(paths[name]))}
    if missing := {f"{name}.zip": archives[name] for name in archives if name not in done}:
        command = [runtime.node_program("node"), "compile.cjs", *missing]
        progress(Worded(say("Compiling for the browser")), 0)
        with tempfile.TemporaryDirectory() as folder:
            for name, data in {**pyodide, **missing, "compile.cjs": script}.items():
                Path(folder, name).write_bytes(data)
            runtime.run(
                command, folder, say("Cannot run Pyodide."), say("Install Node.js 18 or later.")
            )
            for name in archives.keys() - done.keys():
                done[name] = Path(folder, f"{name}.zip").read_bytes()
                with replacing(paths[name]) as file:
                    file.write(done[name])
                for old in set(cache.glob(f"{name}-{'?' * 16}.zip")) - {paths[name]}:
                    old.unlink(missing_ok=True)
    return {name: done[name] for name in archives}


def _whole_archive(path: Path) -> bytes | None:
    # A damaged archive can fail in many ways, and all of them mean: compile it again.
    with suppress(Exception):
        data = path.read_bytes()
        unzipped(data)
        return data
    return None


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def integrity(data: bytes) -> str:
    """The checksum in the form that browsers take."""
    return f"sha256-{base64.b64encode(hashlib.sha256(data).digest()).decode()}"


def unzipped(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files: Files) -> bytes:
    """Uncompressed and undated: the same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()
