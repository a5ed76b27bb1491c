import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from string import Formatter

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
    "rollwise.gym",
    "rollwise",
    "rollwise_cli.wording",
    "rollwise_cli.terminal",
    "rollwise_cli.views",
    "rollwise_cli.web",
    "rollwise_cli.site",
    "rollwise_cli.commands",
    "rollwise_cli",
]
#: A cheat sheet's rules are put together from English clauses.
ENGLISH_ONLY = ("rollwise.cheat_sheet.words", "rollwise_cli.wording.cheat_page")
PATHS = {
    ".".join(path.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__"): path
    for top in ("solver", "cli", "tables")
    for path in (ROOT / top).rglob("*.py")
}
SOURCES = {module: path.read_text("utf-8") for module, path in PATHS.items()}


@cache
def nodes(module):
    """Every node, so nothing hides in a function or under TYPE_CHECKING."""
    return list(ast.walk(ast.parse(SOURCES[module])))


def layer(module):
    return next((n for n, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")), -1)


def imports(module):
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in SOURCES else node.module


def test_imports_run_one_way():
    upward = [(m, other) for m in SOURCES for other in imports(m) if layer(other) > layer(m)]
    assert upward == []
    assert len(SOURCES) > 50


def test_every_package_has_a_layer():
    packages = {module for module, path in PATHS.items() if path.name == "__init__.py"}
    assert {name for name in packages if name.count(".") < 2} == set(LAYERS)


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set(imports(module)) & set(SOURCES) for module in SOURCES}
    assert set(TopologicalSorter(graph).static_order()) == set(SOURCES)


def test_the_library_never_prints():
    library = [module for module in SOURCES if not module.startswith("rollwise_cli")]
    assert not [m for m in library if re.search(r"\bprint\(|\bsys\.std", SOURCES[m])]
    assert not {"click", "rich"} & {o.split(".")[0] for m in library for o in imports(m)}


def test_no_code_branches_on_a_games_name():
    for module in SOURCES:
        for test in (node for node in nodes(module) if isinstance(node, ast.Compare)):
            constants = [node.value for node in ast.walk(test) if isinstance(node, ast.Constant)]
            assert not set(constants) & set(GAMES), f"{module}:{test.lineno}"


def test_the_public_names_are_the_typed_and_the_documented_ones():
    typed = re.findall(r"(\w+) as \1\b", SOURCES["rollwise"])
    assert sorted(typed) == rollwise.__all__
    manual = (ROOT / "docs/library.md").read_text("utf-8")
    assert [name for name in rollwise.__all__ if f"`{name}" not in manual] == []
    assert all(getattr(rollwise, name) for name in rollwise.__all__)


def calls(names):
    for module in SOURCES:
        for node in nodes(module):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names:
                yield f"{module}:{node.lineno}", node


def kinds_of_problem():
    classes = [node for m in SOURCES for node in nodes(m) if isinstance(node, ast.ClassDef)]
    found = {"Problem"}
    for _ in range(4):
        found |= {kind.name for kind in classes if found & set(map(ast.unparse, kind.bases))}
    return found - {"Problem"}


def is_plain_text(node):
    return isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp)


def test_every_error_has_a_sentence_and_a_code():
    faults = []
    for where, call in calls(kinds_of_problem()):
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        code = keywords.get("code")
        if not call.args or is_plain_text(call.args[0]):
            faults.append(f"{where} has no sentence")
        if code is None and call.func.id != "TableNeededError":
            faults.append(f"{where} has no code")
        if isinstance(code, ast.Constant) and not re.fullmatch(r"[a-z]+(-[a-z]+)*", code.value):
            faults.append(f"{where} has a code of another form")
    assert faults == []


def test_every_sentence_is_a_literal_whose_places_are_named_and_filled():
    faults, count = [], 0
    for where, call in calls({"say", "say_counted", "pattern"}):
        given = {keyword.arg for keyword in call.keywords}
        if call.func.id == "say_counted":
            given.add("count")
        for text in call.args[:2]:
            count += 1
            if not isinstance(text, ast.Constant):
                faults.append(f"{where} is not a literal")
                continue
            places = {place for _, place, _, _ in Formatter().parse(text.value)} - {None}
            if not all(place.isidentifier() for place in places):
                faults.append(f"{where} has a place with no name")
            if call.func.id != "pattern" and None not in given and places - given:
                faults.append(f"{where} leaves a place empty")
    assert faults == []
    assert count > 500


def test_no_sentence_for_a_player_is_an_f_string():
    """The command line stays in English, but the page shows what the library and the views say."""
    faults = []
    for_programmers = [part for _, call in calls({"RuntimeError"}) for part in call.args]
    for module in SOURCES:
        if not module.startswith(("rollwise.", "rollwise_cli.wording", "rollwise_cli.views")):
            continue
        if module.startswith(ENGLISH_ONLY):
            continue
        for text in (node for node in nodes(module) if isinstance(node, ast.JoinedStr)):
            shape = "".join(p.value if isinstance(p, ast.Constant) else "X" for p in text.values)
            if re.fullmatch(r"[^\\]*[a-z]{2} [^\\]*[.?!]", shape) and text not in for_programmers:
                faults.append(f"{module}:{text.lineno}")
    assert faults == []
