"""The package has no import cycle, even through imports inside functions."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parents[1] / "percert"


def get_module_name(path):
    parts = path.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def find_imported_modules(path):
    package = get_module_name(path.with_name("__init__.py"))
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (resolve_name("." * node.level + name, package) for name in names)


def test_import_graph_is_acyclic():
    paths = PACKAGE_DIRECTORY.rglob("*.py")
    graph = {get_module_name(path): {*find_imported_modules(path)} for path in paths}
    order = [*TopologicalSorter(graph).static_order()]  # Raises CycleError.
    assert order.index("percert._native") < order.index("percert._result") < order.index("percert")
