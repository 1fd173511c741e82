"""Markdown for the reference pages, read from the code so that it cannot go stale."""

import argparse
import ast
import functools
import importlib
from collections.abc import Iterator
from pathlib import Path

from labkit.course.chapters import Chapter

PACKAGES = ("xuhogg", "marvin", "labkit")


def commands() -> str:
    """Each command's own --help."""
    parts = []
    for package in PACKAGES:
        parts.append(f"## {package}")
        for name in importlib.import_module(f"{package}.__main__").COMMANDS:
            module = importlib.import_module(f"{package}.commands.{name.replace('-', '_')}")
            narrow = functools.partial(argparse.HelpFormatter, width=80)
            parser = argparse.ArgumentParser(
                f"{package} {name}", description=module.__doc__, formatter_class=narrow
            )
            parser.color = False  # type: ignore[attr-defined]  # newer Pythons colour the help
            module.add_arguments(parser)
            parts += [f"### {package} {name}", f"```text\n{parser.format_help()}```"]
    return "\n\n".join(parts)


def exercises(chapters: list[Chapter]) -> str:
    """A table of every exercise, with the name and the points that an assignment uses."""
    rows = ["| Exercise | Title | Name | Level | Points |", "|---|---|---|---|--:|"]
    for chapter in chapters:
        for task in chapter.tasks():
            exercise = task.exercise
            level = f"{exercise.level}, by hand" if exercise.choices else exercise.level
            cells = [task.number, task.title, f"`{exercise.name}`", level, str(exercise.points)]
            rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)


def api(package: str) -> str:
    """Every public signature and docstring of a package, module by module."""
    root = Path(importlib.import_module(package).__path__[0])
    parts = [f"# The {package} package"]
    for path in sorted(root.rglob("*.py"), key=lambda path: (path.parent, path.name)):
        names = path.relative_to(root.parent).with_suffix("").parts
        if {"commands", "exercises", "__main__"} & set(names):
            continue
        source = path.read_text(encoding="utf-8")
        tree = ast.parse(source)
        listing = [f'"""{ast.get_docstring(tree)}"""', *_outline(tree.body, source.split("\n"))]
        heading = ".".join(names).removesuffix(".__init__")
        parts += [f"## `{heading}`", "````python\n" + "\n\n".join(listing) + "\n````"]
    return "\n\n".join(parts)


def _outline(body: list[ast.stmt], lines: list[str]) -> Iterator[str]:
    """Definitions without their code; of a class, also the fields and the methods."""
    for node in body:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            continue
        if node.name.startswith("_") and not node.name.endswith("__"):
            continue
        first = min(part.lineno for part in [node, *node.decorator_list])
        if ast.get_docstring(node):
            text = "\n".join(lines[first - 1 : node.body[0].end_lineno])
        else:
            inner = [node.body[0], *getattr(node.body[0], "decorator_list", [])]
            head = lines[first - 1 : max(min(part.lineno for part in inner) - 1, node.lineno)]
            text = "\n".join(line for line in head if not line.lstrip().startswith("#"))
            text += " ..." if isinstance(node, ast.FunctionDef) and text.endswith(":") else ""
        if isinstance(node, ast.FunctionDef):
            yield text
            continue
        fields = [part for part in node.body if isinstance(part, ast.AnnAssign)]
        yield "\n".join([text, *("\n".join(lines[f.lineno - 1 : f.end_lineno]) for f in fields)])
        yield from _outline(node.body, lines)
