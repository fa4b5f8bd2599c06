"""The one direction of imports, and that a freezer can follow them."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import resolve_name
from pathlib import Path

import pytest

import dungeon
from support import ROOT

SOURCE = ROOT / "src" / "dungeon"

# Each part may import only itself and later ones. "" is the public package.
ORDER = [
    "__main__",
    "_cli",
    "_numba_hook",
    "_numba",
    "",
    "_api",
    "_plot",
    "_survival",
    "_play_batch",
    "_play",
    "_dask",
    "_min_cap",
    "_batch",
    "_backend",
    "_core",
    "_objects",
    "_fallback",
    "_solver",
    "_engine",
    "_decimals",
    "_results",
    "_input",
    "_names",
    "_machine",
]
CYTHON_IMPORT = re.compile(
    r"^ *(from +[\w.]+ +c?import +(?:\([^)]*\)|.*)|c?import +[\w.]+.*)", re.MULTILINE
)


def name_of(path, home=SOURCE):
    parts = *path.parent.relative_to(home.parent).parts, path.name.partition(".")[0]
    return ".".join(parts).removesuffix(".__init__")


def statements(path):
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        text = re.sub(r'""".*?"""', "", text, flags=re.DOTALL)
        text = "\n".join(CYTHON_IMPORT.findall(text)).replace("cimport", "import")
    return ast.walk(ast.parse(text))


def imported_by(path, modules):
    """The package's modules that a file imports or cimports, late imports included."""
    package, found = ".".join(path.parent.relative_to(SOURCE.parent).parts), set()
    for node in statements(path):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            inner = (f"{base}.{alias.name}" for alias in node.names)
            found |= {name if name in modules else base for name in inner}
    return found & modules


@pytest.fixture(scope="module")
def imports():
    paths = [path for path in SOURCE.rglob("*") if path.suffix in (".py", ".pyx", ".pxd")]
    graph = {name_of(path): set() for path in paths}
    for path in paths:
        graph[name_of(path)] |= imported_by(path, set(graph)) - {name_of(path)}
    return graph


def part_of(module):
    return [*module.split("."), ""][1]


def test_imports_go_one_way(imports):
    edges = {(part_of(user), part_of(used)) for user in imports for used in imports[user]}
    assert {("_api", "_dask"), ("_core", "_engine"), ("_objects", "_input")} <= edges
    assert [edge for edge in edges if ORDER.index(edge[0]) > ORDER.index(edge[1])] == []
    assert {user for user, used in edges if used == "_dask"} <= {"_api", "_dask"}
    assert {used for user, used in edges if user == "_cli"} <= {
        "_cli",
        "",
        "_names",
        "_survival",
    }


def test_there_is_no_cycle(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_cython_file_is_pasted_into_another():
    assert list(SOURCE.rglob("*.pxi")) == []
    for path in *SOURCE.rglob("*.pyx"), *SOURCE.rglob("*.pxd"):
        assert not re.search(r"^ *include ['\"]", path.read_text("utf-8"), re.MULTILINE)


def test_pyinstaller_finds_every_module_without_a_hook():
    """It cannot see what a compiled module imports, so Python files must name it all."""
    modulegraph = pytest.importorskip("PyInstaller.lib.modulegraph.modulegraph")
    home = Path(dungeon.__file__).parent
    graph = modulegraph.ModuleGraph([str(home.parent)])
    graph.import_hook("dungeon")
    found = {node.identifier for node in graph.nodes() if node.filename}
    files = [p for p in home.rglob("*") if p.name.endswith((".py", *EXTENSION_SUFFIXES))]
    modules = {name_of(path, home) for path in files}
    assert {name for name in modules - found if part_of(name) not in ORDER[:4]} == set()
