"""Markdown for the reference pages, read from the code so that it cannot go stale."""

import argparse
import functools
import importlib
import inspect
import textwrap
from annotationlib import Format
from collections.abc import Callable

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
    """The signature and docstring of each name in a package's `__all__`."""
    module = importlib.import_module(package)
    parts = [f"# The {package} package", module.__doc__ or ""]
    for name in module.__all__:
        parts += [f"## `{package}.{name}`", _described(name, thing := getattr(module, name))]
        for member in vars(thing) if inspect.isclass(thing) else ():
            if not member.startswith("_") and callable(method := getattr(thing, member)):
                parts.append(_described(f"{name}.{member}", method))
    return "\n\n".join(parts)


def _described(name: str, function: Callable) -> str:
    signature = inspect.signature(function, annotation_format=Format.STRING)
    heading = name + signature.format(max_width=80, quote_annotation_strings=False)
    return f"````text\n{heading}\n\n{textwrap.indent(inspect.getdoc(function) or '', '    ')}\n````"
