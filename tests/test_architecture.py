import ast
import re

import pytest

import rollwise
from helpers import GAMES, ROOT

#: A module may import from its own layer and from those before it.
LAYERS = [
    "rollwise_tables",
    "rollwise.base",
    "rollwise.rules",
    "rollwise.model",
    "rollwise.native",
    "rollwise.cards",
    "rollwise.reading",
    "rollwise.store",
    "rollwise.tiles",
    "rollwise.goals",
    "rollwise.advice",
    "rollwise.match",
    "rollwise.records",
    "rollwise.batches",
    "rollwise.cheat_sheet",
    "rollwise.coach",
    "rollwise.simulation",
    "rollwise",
    "rollwise_cli.wording",
    "rollwise_cli.terminal",
    "rollwise_cli.views",
    "rollwise_cli.web",
    "rollwise_cli.site",
    "rollwise_cli.commands",
    "rollwise_cli",
]
SOURCES = {
    ".".join(path.relative_to(ROOT / top).with_suffix("").parts): path.read_text("utf-8")
    for top in ("solver", "cli", "tables")
    for path in (ROOT / top).rglob("*.py")
}


def layer(module):
    return next((n for n, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")), -1)


def imports(module):
    for node in ast.walk(ast.parse(SOURCES[module])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    upward = [(m, other) for m in SOURCES for other in imports(m) if layer(other) > layer(m)]
    assert upward == []
    assert len(SOURCES) > 50


def test_the_library_never_prints():
    library = [module for module in SOURCES if not module.startswith("rollwise_cli")]
    assert not [m for m in library if re.search(r"\bprint\(|\bsys\.std", SOURCES[m])]
    assert not {"click", "rich"} & {o.split(".")[0] for m in library for o in imports(m)}


@pytest.mark.parametrize("game", GAMES)
def test_no_code_branches_on_a_games_name(game):
    for module, source in SOURCES.items():
        tests = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Compare)]
        assert not any(f"'{game}'" in ast.unparse(test) for test in tests), module


def test_the_public_names_are_the_typed_and_the_documented_ones():
    typed = re.findall(r"(\w+) as \1\b", SOURCES["rollwise.__init__"])
    assert sorted(typed) == rollwise.__all__
    manual = (ROOT / "docs/library.md").read_text("utf-8")
    assert [name for name in rollwise.__all__ if f"`{name}" not in manual] == []
    assert all(getattr(rollwise, name) for name in rollwise.__all__)
