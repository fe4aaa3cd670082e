"""Imports point one way."""

import ast
import graphlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FORBIDDEN = {
    "solver": ("game", "pygame", "scipy"),
    "game/table": ("game.sources", "game.storage", "game.view", "game.ui", "game.host", "game.cli", "pygame"),
    "game/sources": ("game.storage", "game.view", "game.ui", "game.host", "game.cli", "pygame"),
    "game/lead": ("game.storage", "game.view", "game.ui", "game.host", "game.cli", "pygame"),
    "game/storage": ("game.view", "game.ui", "game.cli", "pygame"),
    "game/view": ("game.ui", "game.cli"),
    "game/host": ("game.table", "game.view", "game.ui", "game.cli"),
    "game/ui": ("game.cli", "game.host.desktop", "game.host.browser"),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", FORBIDDEN)
def test_no_import_points_up(package):
    found = [(path.name, name) for path in (ROOT / package).rglob("*.py") for name in imports(path)]
    assert found
    assert [pair for pair in found if pair[1].startswith(FORBIDDEN[package])] == []


def test_no_module_imports_itself_by_any_road():
    """Imports inside functions and under TYPE_CHECKING count too."""
    paths = [path for package in ("game", "solver") for path in (ROOT / package).rglob("*.py")]
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }
    needs = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)}
        & modules.keys()
        for module, path in modules.items()
    }
    assert "game.ui.shell" in needs["game.ui.screen"]
    graphlib.TopologicalSorter(needs).prepare()  # raises CycleError, which names the circle
