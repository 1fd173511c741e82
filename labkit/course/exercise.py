"""An exercise is its worked solution plus a decorator; the stub is derived from the two."""

import ast
import hashlib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from labkit.course.names import names_read

POINTS = {"warm-up": 1, "core": 2, "hard": 3}


@dataclass(eq=False)
class Exercise:
    """A function for the student to write or, if it has `choices`, a number to work out."""

    solution: Callable
    level: str
    hints: Sequence[str]
    tolerance: float
    inputs: Callable[[np.random.Generator, int], tuple] | None = None
    judge: Callable[..., str | None] | None = None
    gradient: Callable[..., tuple] | None = None
    choices: dict[str, Sequence] = field(default_factory=dict)
    mistakes: list[tuple[str, Callable]] = field(default_factory=list)
    target: Callable | None = None
    adapter: Callable | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.solution(*args, **kwargs)

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def points(self) -> int:
        return POINTS[self.level]

    def mistake(self, hint: str, wrong: Callable) -> None:
        """Give `hint` to any student whose answer behaves like the function `wrong`."""
        self.mistakes.append((hint, wrong))

    def replaces(self, target: Callable, adapter: Callable | None = None) -> None:
        """Let a passed answer take the place of the package's function `target`.

        If their signatures differ, the pipeline calls `adapter(answer, *target's arguments)`.
        """
        self.target, self.adapter = target, adapter

    def values(self, student: str) -> dict[str, Any]:
        """One of each parameter's choices, always the same for this student."""
        return {
            key: options[stable_hash(student.casefold(), self.name, key) % len(options)]
            for key, options in self.choices.items()
        }

    def given(self) -> dict[str, Any]:
        """The globals that the worked solution uses, which the student may use too."""
        scope = self.solution.__globals__
        return {name: scope[name] for name in sorted(names_read(self._source())) if name in scope}

    def stub(self, student: str = "") -> str:
        """The cell that the student fills in."""
        if self.choices:
            values = ", ".join(f"{key} = {value}" for key, value in self.values(student).items())
            return f"# Your values: {values}\n{self.name} = ...  # put your number here"
        source = self._source()
        docstring = ast.parse(source).body[0].body[0]  # type: ignore[attr-defined]
        head = "\n".join(source.splitlines()[: docstring.end_lineno])
        return f"{self._imports()}{head}\n    raise NotImplementedError  # your code goes here"

    def worked(self, student: str = "") -> str:
        """The same cell, solved."""
        source = self._imports() + self._source()
        if not self.choices:
            return source
        source = source.replace(f"def {self.name}(", "def working(", 1)
        arguments = ", ".join(f"{key}={value!r}" for key, value in self.values(student).items())
        return f"{source}\n\n\n{self.name} = working({arguments})"

    def _source(self) -> str:
        """The solution's text without its decorator."""
        source = inspect.getsource(self.solution)
        first = ast.parse(source).body[0].lineno
        return "\n".join(source.splitlines()[first - 1 :])

    def _imports(self) -> str:
        """Import lines for what is given. Every chapter has already imported NumPy."""
        plain: list[str] = []
        names: dict[str, list[str]] = {}
        for name, value in self.given().items():
            if not inspect.ismodule(value):
                named = getattr(value, "__name__", None) == name
                home = value.__module__ if named else self.solution.__module__
                names.setdefault(home, []).append(name)
            elif value is not np:
                plain.append(f"import {value.__name__}")
        lines = plain + [f"from {home} import {', '.join(names[home])}" for home in sorted(names)]
        return "\n".join(lines) + "\n\n\n" if lines else ""


def stable_hash(*words: str) -> int:
    """A number that depends only on the words, on every machine and version of Python."""
    return int.from_bytes(hashlib.sha256("\0".join(words).encode()).digest()[:8], "big")


def exercise(
    level: str,
    inputs: Callable[[np.random.Generator, int], tuple],
    hints: Sequence[str],
    *,
    tolerance: float = 1e-5,
    judge: Callable[..., str | None] | None = None,
    gradient: Callable[..., tuple] | None = None,
) -> Callable[[Callable], Exercise]:
    """Turn a worked solution into a "write this function" exercise.

    `level` is "warm-up", "core" or "hard". `inputs(rng, n)` draws one tuple of arguments, of a
    size that grows from n = 1 (small enough to read) to 4. An answer must match the solution
    within `tolerance`, unless there is a `judge(result, *arguments)`, which returns a complaint
    or None. `gradient(result, *arguments)` returns the (loss, params, grads) with which
    `labkit.check_gradient` can explain a wrong result.
    """
    return lambda solution: Exercise(solution, level, hints, tolerance, inputs, judge, gradient)


def question(
    level: str, choices: dict[str, Sequence], hints: Sequence[str], *, tolerance: float = 0.01
) -> Callable[[Callable], Exercise]:
    """Turn a formula into a pencil-and-paper question, with other values for each student."""
    return lambda solution: Exercise(solution, level, hints, tolerance, choices=choices)
