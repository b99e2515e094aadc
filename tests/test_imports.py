"""No module of the package imports itself, directly or through others. `lint-imports` checks the package layers."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import shaderproof

PACKAGE_DIRECTORY = Path(shaderproof.__file__).parent
MODULE_PATHS = {
    ".".join(path.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE_DIRECTORY.rglob("*.py")
}


def walk_statements(node):
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from walk_statements(child)


def find_imports(path):
    """Yields the modules that a file imports, including imports in functions and under `TYPE_CHECKING`."""
    for node in walk_statements(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}:{node.lineno} has a relative import"
            submodules = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULE_PATHS else node.module for name in submodules)


def test_import_graph_is_acyclic():
    graph = {name: MODULE_PATHS.keys() & find_imports(path) for name, path in MODULE_PATHS.items()}
    assert "shaderproof.ir.nodes" in graph["shaderproof.ir.builder"]
    assert set(TopologicalSorter(graph).static_order()) == set(graph)  # a CycleError lists the modules of a cycle
