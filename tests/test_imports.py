"""No modules of treeviz import one another in a circle. Imports in functions and under TYPE_CHECKING count too."""

import ast
from graphlib import CycleError, TopologicalSorter

from helpers import ROOT


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imported_modules(source, package, modules):
    """Return those of `modules` that some source code imports. `package` is what its relative imports start from."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = node.module
            if node.level:
                base = ".".join(filter(None, [package.rsplit(".", node.level - 1)[0], node.module]))
            for alias in node.names:
                submodule = f"{base}.{alias.name}"
                names.add(submodule if submodule in modules else base)
    return names & set(modules)


def circle_in(graph):
    """Return the modules of one circle, each importing the next, or an empty list if there is no circle."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_no_modules_import_one_another_in_a_circle():
    paths = {module_name(path): path for path in (ROOT / "treeviz").rglob("*.py")}
    graph = {
        name: imported_modules(path.read_bytes(), module_name(path.with_name("__init__.py")), paths)
        for name, path in paths.items()
    }
    assert "treeviz.engine.splits" in graph["treeviz.engine.tree"]
    assert circle_in(graph) == []


def test_a_circle_is_found_however_its_imports_are_written():
    sources = {
        "p.a": "def f():\n    import p.b",
        "p.b": "if TYPE_CHECKING:\n    from p.c import C",
        "p.c": "from p import d",
        "p.d": "from .a import f",
    }
    graph = {name: imported_modules(source, "p", sources) for name, source in sources.items()}
    assert set(circle_in(graph)) == set(sources)
