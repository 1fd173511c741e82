"""Property-based testing: try an answer on random inputs, and explain the smallest failure."""

import copy
import inspect
import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import labkit
from labkit.course.compare import difference, format_value, same
from labkit.course.exercise import Exercise
from labkit.course.forbidden_calls import forbidden_call

SIZES = [1] * 6 + [2] * 6 + [3] * 4 + [4] * 4


@dataclass(frozen=True)
class Verdict:
    """`state` is "passed", "unsolved" or "wrong"; `reason` says what went wrong."""

    state: str
    reason: str = ""

    def sentence(self, name: str) -> str:
        if self.state == "wrong":
            return f"✗ {name} is not right yet. {self.reason}"
        return f"✓ {name} is right." if self.state == "passed" else f"○ {name} is not solved yet."


def examine(exercise: Exercise, answer: Any, student: str = "", seed: int | None = None) -> Verdict:
    """Test `answer`, on fresh inputs unless a seed is given."""
    if exercise.inputs is None:
        return _examine_number(exercise, answer, student)
    if not callable(answer):
        return Verdict("wrong", f"`{exercise.name}` should be a function. Run its cell again.")
    rng = np.random.default_rng(seed)
    cases = [exercise.inputs(rng, n) for n in SIZES]
    for arguments in cases:
        handed = copy.deepcopy(arguments)
        result = _attempt(answer, handed)
        if isinstance(result, NotImplementedError):
            return Verdict("unsolved")
        complaint = _failure(exercise, result, arguments) or _mutation(handed, arguments)
        if complaint:
            with silence():
                hint = _known_mistake(exercise, answer, cases)
            return Verdict("wrong", _explain(exercise, complaint, hint, result, arguments))
    for arguments in cases:
        with silence():
            function = forbidden_call(exercise, answer, copy.deepcopy(arguments))
        if function:
            return Verdict("wrong", f"It calls the package's `{function}`. Write that part too.")
    return Verdict("passed")


@contextmanager
def silence() -> Iterator[None]:
    """Drop what an answer prints, where that would bury the verdict."""
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere:  # noqa: SIM117
        with redirect_stdout(nowhere), redirect_stderr(nowhere):
            yield


def _examine_number(exercise: Exercise, answer: Any, student: str) -> Verdict:
    if answer is ...:
        return Verdict("unsolved")
    if isinstance(answer, tuple):
        return Verdict("wrong", "Write one number, such as 1234.5: a comma makes it a tuple.")
    values = exercise.values(student)
    complaint = difference(answer, exercise(**values), exercise.tolerance, "Your answer")
    if complaint is None:
        return Verdict("passed")
    for hint, wrong in exercise.mistakes:
        if same(answer, wrong(**values), exercise.tolerance):
            return Verdict("wrong", f"{complaint}\nHint: {hint}")
    return Verdict("wrong", complaint)


def _attempt(function: Callable, arguments: tuple) -> Any:
    """The function's result, or the exception that it raised."""
    try:
        with np.errstate(all="ignore"):
            return function(*arguments)
    except (Exception, SystemExit) as error:
        return error
    except KeyboardInterrupt as interrupt:
        lines = [format_value(f"argument {i}", value) for i, value in enumerate(arguments, 1)]
        interrupt.args = ("\n".join(["Does a loop never end? It was still running on", *lines]),)
        raise


def _failure(exercise: Exercise, result: Any, arguments: tuple) -> str | None:
    if isinstance(result, BaseException):
        frames = traceback.extract_tb(result.__traceback__)
        own = [frame for frame in frames[1:] if frame.filename == frames[1].filename]
        where = f" in the line `{own[-1].line}`" if own and own[-1].line else ""
        return f"It raised {type(result).__name__}{where}: {result}"
    complaint = difference(result, exercise(*copy.deepcopy(arguments)), exercise.tolerance)
    if exercise.judge is None:
        return complaint
    verdict = _attempt(exercise.judge, (result, *arguments))
    if isinstance(verdict, BaseException):  # the result is too malformed for the judge to read
        return complaint or f"Your result is of the wrong kind: {verdict}"
    return verdict


def _mutation(after: tuple, before: tuple) -> str | None:
    for new, old in zip(after, before):
        if isinstance(old, np.ndarray) and not same(new, old, 1e-12):
            return "It changes an array that it was given, which the caller still needs. Copy it."
    return None


def _known_mistake(exercise: Exercise, answer: Callable, cases: list[tuple]) -> str | None:
    """The hint of the mistake that behaves as `answer` does on every case."""
    results = [_attempt(answer, copy.deepcopy(arguments)) for arguments in cases]

    def alike(result: Any, other: Any) -> bool:
        if isinstance(result, BaseException) or isinstance(other, BaseException):
            return type(result) is type(other)
        return same(result, other, exercise.tolerance)

    for hint, wrong in exercise.mistakes:
        if all(alike(r, _attempt(wrong, copy.deepcopy(a))) for r, a in zip(results, cases)):
            return hint
    return None


def _explain(
    exercise: Exercise, complaint: str, hint: str | None, result: Any, arguments: tuple
) -> str:
    lines = [complaint, *([f"Hint: {hint}"] if hint else []), "", "It fails on"]
    lines += example(exercise, arguments)
    if isinstance(result, BaseException):
        return "\n".join(lines)
    lines.append(format_value("yours", result))
    if exercise.gradient is not None:
        problem = _attempt(exercise.gradient, (result, *copy.deepcopy(arguments)))
        report = _attempt(labkit.check_gradient, problem) if isinstance(problem, tuple) else None
        if getattr(report, "mistakes", None):
            lines += ["", "The gradient checker says:", str(report)]
    return "\n".join(lines)


def example(exercise: Exercise, arguments: tuple) -> list[str]:
    """Lines that show the arguments by name, and then a right result."""
    names = inspect.signature(exercise.solution).parameters
    lines = [format_value(name, value) for name, value in zip(names, arguments)]
    return [*lines, format_value("right", exercise(*copy.deepcopy(arguments)))]
