"""The promises of the book's map of the code."""

import ast
import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
RUNTIME = {"numpy", "matplotlib", "imageio", "imageio_ffmpeg", "PIL", "serial", "tqdm"}
COURSE = {"IPython", "ipywidgets", "nbformat", "nbgrader"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")[0]


@pytest.mark.parametrize("package", ["labkit", "marvin", "xuhogg"])
def test_a_package_imports_no_rival_and_no_framework(package):
    for path in (ROOT / package).rglob("*.py"):
        allowed = {package, "labkit", *sys.stdlib_module_names, *RUNTIME}
        allowed |= COURSE if "course" in path.relative_to(ROOT).parts else set()
        assert set(imported(path)) <= allowed, path


def test_xu_and_hoggs_path_stands_alone():
    """It imports only itself, and each module only those that the map puts before it."""
    page = (ROOT / "book" / "code-map.md").read_text(encoding="utf-8")
    table = page.split("## xuhogg\n")[1].split("\n\n")[0]
    path = re.findall(r"`(\w+)`", table)
    assert {"silhouette", "network", "forecast"} <= set(path)
    for k, name in enumerate(path):
        source = (ROOT / "xuhogg" / f"{name}.py").read_text(encoding="utf-8")
        assert set(re.findall(r"(?:from|import) xuhogg\.?(\w*)", source)) <= set(path[:k]), name


@pytest.mark.parametrize("package", ["marvin", "xuhogg"])
def test_the_map_names_every_module(package):
    page = (ROOT / "book" / "code-map.md").read_text(encoding="utf-8")
    section = page.split(f"## {package}\n")[1].split("\n## ")[0]
    paths = (ROOT / package).rglob("[!_]*.py")
    names = {path.stem for path in paths if path.parent.name not in ("commands", "exercises")}
    assert {name for name in names if f"`{name}`" not in section} == set()
