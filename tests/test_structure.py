"""The package's layout, read from its source and without importing it."""

import ast
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = "spacy_smerti"
# From the top. A folder imports from its own layer and those below.
LAYERS = ["cli", "evaluation training jobs", "files review", "pipeline", "papers", "tasks", "models", "english", "core"]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer.split()}


class Sources:
    def __init__(self, root):
        self.trees, self._packages = {}, {}
        for file in sorted(root.rglob("*.py")):
            parts = file.relative_to(root.parent).with_suffix("").parts
            name = ".".join(parts).removesuffix(".__init__")
            self.trees[name], self._packages[name] = ast.parse(file.read_text("utf-8")), ".".join(parts[:-1])
        self.imports = {name: set(self._imported(name)) - {name} for name in self.trees}

    def _imported(self, name):
        """Wherever the statement stands: those in functions and under TYPE_CHECKING count."""
        for node in ast.walk(self.trees[name]):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), self._packages[name])
                yield from (f"{base}.{a.name}" if f"{base}.{a.name}" in self.trees else base for a in node.names)

    def nodes(self):
        return ((name, node) for name, tree in self.trees.items() for node in ast.walk(tree))

    def importers_of(self, pattern, *, homes):
        pairs = ((name, other) for name, imports in self.imports.items() for other in sorted(imports))
        return [
            f"{a} imports {b}" for a, b in pairs if folder_of(a) not in homes and re.match(rf"({pattern})(\.|$)", b)
        ]


def folder_of(module):
    """Empty for the package's own `__init__`, which stands above all layers."""
    return [*module.split("."), ""][1]


def import_circles(sources):
    try:
        TopologicalSorter(sources.imports).prepare()
    except CycleError as error:
        return [" imports ".join(reversed(error.args[1]))]
    return []


def upward_imports(sources):
    depth = {name: DEPTH[folder_of(name)] if folder_of(name) else -1 for name in sources.trees}
    pairs = ((name, other) for name, imports in sources.imports.items() for other in sorted(imports & depth.keys()))
    return [f"{name} imports {other}" for name, other in pairs if depth[other] < depth[name]]


def repeated_class_names(sources):
    homes = defaultdict(list)
    for name, node in sources.nodes():
        if isinstance(node, ast.ClassDef):
            homes[node.name].append(name)
    return [f"{name} is in {' and '.join(modules)}" for name, modules in homes.items() if len(modules) > 1]


def torch_imports(sources):
    return sources.importers_of("torch|transformers|spacy_transformers", homes=("models", "papers"))


# Each rule, with a package that breaks it.
RULES = {
    import_circles: {"core/a.py": "def f():\n    from . import b", "core/b.py": "from .a import f"},
    upward_imports: {"core/a.py": "if TYPE_CHECKING:\n    from ..cli.b import B", "cli/b.py": ""},
    repeated_class_names: {"core/a.py": "class A: ...", "cli/b.py": "class A: ..."},
    torch_imports: {"tasks/a.py": "from torch.nn import Module"},
}


@pytest.fixture(scope="module")
def sources():
    return Sources(Path(__file__).parents[1] / PACKAGE)


@pytest.mark.parametrize("breaches", RULES)
def test_the_package_has_no(breaches, sources):
    found = breaches(sources)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("breaches", RULES)
def test_the_rule_finds_a_breach(breaches, tmp_path):
    for name, code in RULES[breaches].items():
        (tmp_path / PACKAGE / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / PACKAGE / name).write_text(code)
    assert len(breaches(Sources(tmp_path / PACKAGE))) == 1
