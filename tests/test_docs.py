"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex

import pytest

from helpers import ROOT, SEEDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page: page.read_text("utf-8") for page in PAGES}
SESSIONS = [
    session
    for text in TEXTS.values()
    for session in re.findall(r"```console\n\$ rollwise (.*?)\n(.*?)```", text, re.DOTALL)
]


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[session[0] for session in SESSIONS])
def test_a_command_prints_what_is_shown(cli, monkeypatch, command, shown):
    monkeypatch.chdir(ROOT)
    status, out, _ = cli(*shlex.split(command))
    assert status == 0
    assert doctest.OutputChecker().check_output(shown, out, doctest.ELLIPSIS), out


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in TEXTS[p]], ids=lambda p: p.name)
def test_python_examples_run(page):
    how = {"module_relative": False, "optionflags": doctest.ELLIPSIS, "encoding": "utf-8"}
    failed, tried = doctest.testfile(str(page), **how)
    assert tried > failed == 0


@pytest.mark.parametrize("name", ["bots/greedy.py", "rules/our-rules.toml", "games/typed.txt"])
def test_a_file_that_is_shown_is_the_real_one(name):
    assert any((SEEDS / name).read_text() in text for text in TEXTS.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[target], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
