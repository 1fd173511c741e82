"""What a student calls: check, hint, solution and my_answers, for one package's exercises."""

import importlib
import pkgutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

from labkit.course.checking import examine
from labkit.course.display import show_markdown
from labkit.course.exercise import Exercise
from labkit.course.keeping import keep
from labkit.course.pipeline import substituted


class Workbook:
    """All the exercises in the modules of one package, found by name."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.hints_given: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Exercise]:
        for found in pkgutil.iter_modules(importlib.import_module(self.package).__path__):
            module = importlib.import_module(f"{self.package}.{found.name}")
            for value in vars(module).values():
                if isinstance(value, Exercise) and value.solution.__module__ == module.__name__:
                    yield value

    def __getitem__(self, name: str) -> Exercise:
        for exercise in self:
            if exercise.name == name:
                return exercise
        raise LookupError(f"{self.package} has no exercise called {name!r}")

    def check(self, name: str, answer: Any) -> None:
        """Try `answer` on fresh random inputs, say how it did, and keep it if it passed."""
        exercise = self[name]
        verdict = examine(exercise, answer)
        print(verdict.sentence(name))
        cells = getattr(sys.modules["__main__"], "In", None)  # those that IPython has run so far
        if verdict.state == "unsolved":
            print(f'  If you are stuck, run hint("{name}") or solution("{name}"), or read on.')
        elif verdict.state == "passed" and cells and not exercise.choices:
            print(" ", keep(exercise, cells))

    def hint(self, name: str) -> None:
        """Show one more hint each time it is called."""
        hints = self[name].hints
        self.hints_given[name] += 1
        given = hints[: self.hints_given[name]]
        lines = [f"**Hint {i} of {len(hints)}.** {text}" for i, text in enumerate(given, 1)]
        more = len(given) < len(hints)
        lines.append("Run this again for the next." if more else f'Next: `solution("{name}")`.')
        show_markdown("\n\n".join(lines))

    def solution(self, name: str) -> None:
        """Show the worked solution."""
        show_markdown(f"```python\n{self[name].worked()}\n```")

    def my_answers(self) -> AbstractContextManager[None]:
        """Inside `with my_answers():` the package calls your kept answers instead of its own."""
        return substituted([exercise for exercise in self if exercise.target])
