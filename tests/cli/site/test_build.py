"""`rollwise site`: what it writes, what it leaves alone, and how it gets the runtime."""

import json
import os
import re
import shutil
import struct
import sys

import pytest

import rollwise
from helpers import ROOT, SEEDS
from rollwise_cli.site import build as site_build, runtime
from rollwise_cli.site.folder import MARKER, write_folder


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def offered(folder):
    [script] = folder.glob("files/page-*/contents.js")
    return json.loads(script.read_text().removeprefix("export default ").rstrip(";\n"))


@pytest.mark.usefixtures("build")
def test_by_default_a_site_has_every_game_whose_table_is_small():
    site = site_build.build_site([], lambda *_: None)
    ids = [game.id for game in site.games]
    assert ids[0] == "dice-poker"
    assert {"yahtzee", "yatzy", "yacht"} <= set(ids)
    assert "maxi-yatzy" not in ids
    # A tenth more than the 8.2 MB that it was before the page had columns and languages.
    assert site.first_visit <= 9.02e6
    assert max(map(len, site.files.values())) <= 25 * 2**20


def test_the_manifest_has_what_an_installed_app_needs(built):
    html = (built / "index.html").read_text("utf-8")
    path = built / re.search(r'rel="manifest" href="(.*?)"', html)[1]
    manifest = json.loads(path.read_bytes())
    assert manifest["name"] == manifest["short_name"] == "Rollwise"
    assert manifest["display"] == "standalone"
    for key in ("start_url", "scope"):
        assert (path.parent / manifest[key]).resolve() == built.resolve()
    for icon in manifest["icons"]:
        width, height = struct.unpack(">II", (path.parent / icon["src"]).read_bytes()[16:24])
        assert icon["sizes"] == f"{width}x{height}"
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in manifest["icons"]}
    assert any("maskable" in icon.get("purpose", "") for icon in manifest["icons"])
    # An iPhone takes its icon from the page.
    assert (built / re.search(r'rel="apple-touch-icon" href="(.*?)"', html)[1]).is_file()


def test_the_workflow_publishes_what_its_script_builds():
    workflow = (ROOT / ".github/workflows/pages.yml").read_text()
    [folder] = re.findall(r"run: bash \.ci/site (\S+)", workflow)
    assert f"path: {folder}\n" in workflow
    assert "bash .ci/site" in (ROOT / ".ci/run").read_text()


def test_poker_dice_alone_is_a_site_too(build, tmp_path):
    assert offered(build(tmp_path, "classic-poker"))["catalog"]["default"] == "classic-poker"


def test_a_site_names_no_path_of_this_machine_and_keeps_the_licences(built):
    files = contents(built)
    assert not [name for name, data in files.items() if str(SEEDS).encode() in data]
    assert not re.search(rb'(src|href)="(/|\w+:)', files["index.html"])
    for terms in (
        b"Mozilla Public License Version 2.0",
        b"PYTHON SOFTWARE FOUNDATION",
        b"NumPy Developers",
    ):
        assert terms in files["licences.txt"]


def test_solving_again_gives_the_same_site(build, tmp_path, tables):
    first = contents(build(tmp_path / "first", "yacht"))
    rollwise.solve("yacht", force=True)
    assert contents(build(tmp_path / "second", "yacht")) == first


@pytest.mark.parametrize(
    "name", ["index.html", "notes.txt", ".env", "files/a.bin", MARKER], ids=str
)
def test_a_folder_that_it_did_not_write_is_left_alone(cli, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    status, _, message = cli("site", tmp_path)
    assert (status, contents(tmp_path)) == (2, {os.path.normpath(name): b"mine"})
    assert "new or empty folder" in message
    assert "is a file" in cli("site", tmp_path / name)[2]


def test_a_new_version_removes_the_old_and_keeps_what_the_user_added(tmp_path):
    old, new = "0123456789abcdef", "fedcba9876543210"
    (tmp_path / ".git").mkdir()
    write_folder(tmp_path, {f"files/page-{old}/a.js": b"1", f"files/wasm-{old}.bin": b"1"})
    added = {"CNAME": b"mine", ".git/HEAD": b"mine", "files/photo.png": b"mine"}
    for name, data in added.items():
        (tmp_path / name).write_bytes(data)
    files = {f"files/page-{new}/a.js": b"2", "index.html": b"2"}
    write_folder(tmp_path, files)
    assert contents(tmp_path) == {**added, **files, MARKER: (tmp_path / MARKER).read_bytes()}


def test_a_site_of_format_1_can_be_written_over(tmp_path):
    shutil.copytree(SEEDS / "formats/site-1", tmp_path, dirs_exist_ok=True)
    write_folder(tmp_path, {"files/a": b"", "index.html": b"new"})
    assert (tmp_path / "index.html").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("game", "cause"), [("maxi-yatzy", "limit is 100 MB"), ("yatzee", "yahtzee")]
)
def test_a_game_that_cannot_be_had_is_refused_at_once(cli, tmp_path, game, cause):
    status, _, message = cli("site", tmp_path / "site", "--game", game)
    assert (status, cause in message, os.listdir(tmp_path)) == (2, True, [])


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    """No cached runtime and no programs. Returns a function that installs a stand-in for npm."""
    monkeypatch.setenv("ROLLWISE_RUNTIME", str(tmp_path / "runtime"))
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(code):
        (tmp_path / "npm").write_text(f"#!{sys.executable}\n{code}")
        (tmp_path / "npm").chmod(0o755)

    return install


@pytest.mark.parametrize(
    ("npm", "cause"),
    [
        (None, "needs npm, which is not on PATH. Install Node.js"),
        ("raise SystemExit('npm error network is down')", "network is down"),
        (f"open('{runtime.PYODIDE.file}', 'w').write('other')", "checksum"),
    ],
)
def test_without_a_sound_runtime_nothing_is_written(cli, bare_machine, tmp_path, npm, cause):
    if npm:
        bare_machine(npm)
    status, _, message = cli("site", tmp_path / "site")
    assert (status, cause in message) == (1, True)
    assert not (tmp_path / "site").exists()
    assert not os.listdir(tmp_path / "runtime")


def test_a_missing_pip_is_named(bare_machine, monkeypatch):
    monkeypatch.setattr(runtime, "find_spec", lambda _: None)
    with pytest.raises(rollwise.RollwiseError, match="needs pip"):
        runtime.fetched(runtime.NUMPY, print)


def test_a_cached_runtime_needs_no_client_unless_it_is_damaged(cli, built, request, tmp_path):
    shutil.copytree(runtime.cache_folder(), tmp_path / "runtime")
    request.getfixturevalue("bare_machine")
    assert cli("site", tmp_path / "site", "--game", "yacht")[0] == 0
    for pattern, client in [("stdlib-*.zip", "needs node"), ("pyodide-*", "needs npm")]:
        for path in tmp_path.glob(f"runtime/{pattern}"):
            path.write_bytes(path.read_bytes().replace(b"ab", b"ba"))
        assert client in cli("site", tmp_path / "site", "--game", "yacht")[2]
